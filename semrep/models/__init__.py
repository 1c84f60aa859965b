"""From a tokenised corpus to a HAL or LSA space."""
