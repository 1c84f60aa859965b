"""Semantic spaces: their interface, and training, storing and finding them."""
