"""Stimuli and published values."""
