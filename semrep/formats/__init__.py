"""Files as other programs save them."""
