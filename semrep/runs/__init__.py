"""Runs, sweeps and comparisons: from options to results."""
