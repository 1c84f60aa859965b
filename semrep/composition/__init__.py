"""From word vectors to sentence vectors."""
