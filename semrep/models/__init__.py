"""From a tokenised corpus to HAL's counts or LSA's vectors."""
