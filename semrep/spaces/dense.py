"""Spaces with a few hundred dimensions: LSA, and imported vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from semrep import parallel
from semrep.errors import SemrepError
from semrep.spaces.base import Space
from semrep.spaces.measures import DECIMALS, Terms, Texts

_ROWS_IN_CACHE = 512
_WORDS_WORTH_A_LOOP = 24
_NEGLIGIBLE = 1e-5


def zero_rounding_noise(vectors: np.ndarray, scales: np.ndarray) -> None:
    """Zero the rows that are negligible beside their scale.

    A word whose passages the dimensions ignore is left with rounding error, which has cosines too.
    """
    vectors[np.einsum("ij,ij->i", vectors, vectors) < (_NEGLIGIBLE * scales) ** 2] = 0


class DenseSpace(Space):
    """A row of `matrix` for each word.

    Examples
    --------
    >>> space = DenseSpace(["cat", "dog"], [[1, 0], [1, 1]])
    >>> round(space.similarity("cat", "dog"), 3)
    0.707
    """

    def __init__(
        self,
        words: Sequence[str],
        matrix: Any,
        frequencies: np.ndarray | None = None,
        provenance: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(words, frequencies, provenance)
        self.matrix = np.ascontiguousarray(matrix, np.float32)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise SemrepError(f"{len(self.words)} words need a matrix with as many rows.")

    @property
    def dimensions(self) -> int:
        return self.matrix.shape[1]

    @cached_property
    def word_lengths(self) -> np.ndarray:
        def squares(rows: slice) -> np.ndarray:
            return np.einsum("ij,ij->i", self.matrix[rows], self.matrix[rows], dtype=float)

        return np.sqrt(np.concatenate(parallel.each(squares, parallel.spans(len(self)))))

    def _sums(self, terms: Terms, rows: slice) -> np.ndarray:
        offsets = terms.indptr[rows.start : rows.stop + 1]
        cells = slice(offsets[0], offsets[-1])
        words = self.matrix[terms.indices[cells]]
        if (np.diff(offsets) == 1).all():
            return words * terms.data[cells, np.newaxis]
        weights = (terms.data[cells], np.arange(len(words)), offsets - offsets[0])
        return Terms(weights, (len(offsets) - 1, len(words))) @ words

    def vectors(self, texts: Texts) -> np.ndarray:
        terms = self.terms(texts)
        return self._sums(terms, slice(0, terms.shape[0]))

    def word_dots(self, terms: Terms, offsets: np.ndarray, ids: np.ndarray) -> np.ndarray:
        dots = np.empty(len(ids))

        def fill(rows: slice) -> None:
            sums, bounds = self._sums(terms, rows), offsets[rows.start : rows.stop + 1]
            if bounds[-1] - bounds[0] > _WORDS_WORTH_A_LOOP * len(sums):
                for vector, start, stop in zip(sums, bounds, bounds[1:], strict=False):
                    dots[start:stop] = np.einsum("ij,j->i", self.matrix[ids[start:stop]], vector)
                return
            cells, sizes = slice(bounds[0], bounds[-1]), np.diff(bounds)
            repeated = sums if (sizes == 1).all() else np.repeat(sums, sizes, axis=0)
            dots[cells] = np.einsum("ij,ij->i", self.matrix[ids[cells]], repeated)

        parallel.each(fill, parallel.balanced(offsets, 1 + len(ids) // (4 * _ROWS_IN_CACHE)))
        return dots

    def similarity(self, a: str, b: str) -> float:
        # People call this in loops, where setting up a batch of one costs twenty times the product.
        first, second = self.vocabulary.known.get(a), self.vocabulary.known.get(b)
        if first is None or second is None:
            return super().similarity(a, b)
        dot = self.matrix[first].astype(float).dot(self.matrix[second])
        return round(float(dot / (self.word_lengths[first] * self.word_lengths[second])), DECIMALS)

    def cross_dots(self, terms: Terms, ids: np.ndarray | None = None) -> np.ndarray:
        if ids is None:
            return self.vectors(terms).astype(np.float32) @ self.matrix.T
        return self.vectors(terms) @ self.matrix[ids].T

    def norms(self, terms: Terms, r: float) -> np.ndarray:
        norms = np.empty(terms.shape[0])

        def fill(rows: slice) -> None:
            sizes = np.abs(self._sums(terms, rows))
            # Dividing by the largest keeps high powers from overflowing.
            largest = sizes.max(axis=1, initial=1e-300)
            norms[rows] = largest * ((sizes / largest[:, np.newaxis]) ** r).sum(axis=1) ** (1 / r)

        parallel.each(fill, parallel.spans(len(norms), _ROWS_IN_CACHE))
        return norms

    def element_variances(self) -> np.ndarray:
        return self.matrix.var(axis=0, dtype=float)

    def _with(self, matrix: np.ndarray, kept: str) -> "DenseSpace":
        provenance = self.provenance | {kept: matrix.shape[1]}
        return DenseSpace(self.words, matrix, self.frequencies, provenance)

    def reduced(self, elements: int) -> "DenseSpace":
        return self._with(self.matrix[:, np.sort(self.most_variable(elements))], "elements")

    def first(self, dimensions: int) -> "DenseSpace":
        """The space of the first dimensions, which for LSA is the one trained with that many."""
        if dimensions > self.dimensions:
            raise SemrepError(
                f"This space has {self.dimensions} dimensions, too few for {dimensions}. "
                f"Use lsa.dimensions={self.dimensions} or less."
            )
        if dimensions == self.dimensions:
            return self
        matrix = self.matrix[:, :dimensions].copy()
        zero_rounding_noise(matrix, self.word_lengths)
        return self._with(matrix, "dimensions")

    def arrays(self) -> dict[str, np.ndarray]:
        return {"vectors": self.matrix}
