"""From files to a stream of token ids."""
