"""Hydra configs: one YAML for each study."""
