"""Semantic spaces: their interface, their files and their cache."""
