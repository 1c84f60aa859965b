"""Sums of words, and the arithmetic of cosines and distances."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

HAL_LENGTH = 666.0
DECIMALS = 13  # cosines are rounded, so that equal ones tie and a word's own is exactly 1

# A batch of weighted sums of words: a row for each sum and a column for each word. Phrases,
# centroids and predications are all such sums, so none needs its long vector written out.
Terms = sparse.csr_array
Texts = Terms | Iterable[str]


def row_sums(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    return np.bincount(rows, values, len(offsets) - 1)


def as_cosines(dots: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Dot products over products of lengths. A vector of length zero has no cosine."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(lengths > 0, dots / lengths, np.nan).round(DECIMALS).clip(-1, 1)


def euclidean(cosines: np.ndarray) -> np.ndarray:
    """The distance between vectors of length 666 that have these cosines."""
    return HAL_LENGTH * np.sqrt(2 - 2 * cosines)
