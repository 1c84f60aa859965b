"""Compiled loops over HAL's sparse rows."""

import numpy as np

from semrep.native import compiled

# A matrix is passed as its (offsets, columns, values).
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


@compiled
def _cells(matrix: Rows, row: int) -> range:
    return range(np.uint64(matrix[0][row]), np.uint64(matrix[0][row + 1]))


@compiled
def stack_transpose(counts: Rows, first: int, stop: int, stacked: Rows) -> None:
    """For the words `first` to `stop`, write the row of counts and then the column."""
    size = len(counts[0]) - 1
    cursors = stacked[0][:-1] + np.diff(counts[0])
    for row in range(size):
        for cell in _cells(counts, row):
            column = np.uint32(counts[1][cell])
            if first <= row < stop:
                at = np.uint64(stacked[0][row] - counts[0][row]) + cell
                stacked[1][at], stacked[2][at] = column, counts[2][cell]
            if first <= column < stop:
                at = np.uint64(cursors[column])
                stacked[1][at], stacked[2][at] = size + row, counts[2][cell]
                cursors[column] += 1


@compiled
def column_totals(matrix: Rows, scales: np.ndarray, power: int, size: int) -> np.ndarray:
    """Each column's sum of `(scale * value) ** power`; power 0 counts its cells."""
    totals = np.zeros(size)
    for row, scale in enumerate(scales):
        for cell in _cells(matrix, row):
            value = scale * matrix[2][cell]
            totals[np.uint32(matrix[1][cell])] += (1.0, value, value * value)[power]
    return totals


@compiled
def ppmi(counts: Rows, column_shares: np.ndarray, first: int, stop: int, out: np.ndarray) -> None:
    """`max(0, log2(count / expected count))` for the rows `first` to `stop`."""
    for row in range(first, stop):
        total = counts[2][counts[0][row] : counts[0][row + 1]].sum()
        for cell in _cells(counts, row):
            ratio = counts[2][cell] / (total * column_shares[counts[1][cell]])
            out[cell] = np.log2(ratio) if ratio > 1 else 0


@compiled
def row_lengths(matrix: Rows, first: int, lengths: np.ndarray) -> None:
    for row in range(len(lengths)):
        total = 0.0
        for cell in _cells(matrix, first + row):
            total += np.float64(matrix[2][cell]) ** 2
        lengths[row] = np.sqrt(total)


@compiled
def add_term(matrix: Rows, terms: Rows, term: int, vector: np.ndarray) -> None:
    """Add a weighted sum of rows to a dense vector."""
    for part in _cells(terms, term):
        weight = terms[2][part]
        for cell in _cells(matrix, terms[1][part]):
            vector[np.uint32(matrix[1][cell])] += weight * matrix[2][cell]


@compiled
def word_dots(matrix: Rows, size: int, terms: Rows, first: int, stop: int, wanted: Rows) -> None:
    """Fill the values of `wanted` with each term's dot products with the rows listed for it."""
    vector = np.zeros(size)
    for term in range(first, stop):
        add_term(matrix, terms, term, vector)
        for slot in _cells(wanted, term):
            row = wanted[1][slot]
            columns = matrix[1][matrix[0][row] : matrix[0][row + 1]]
            values = matrix[2][matrix[0][row] : matrix[0][row + 1]]
            even = odd = 0.0  # two sums, so that each addition need not wait for the last
            for cell in range(0, len(columns) - 1, 2):
                even += vector[np.uint32(columns[np.uint64(cell)])] * values[np.uint64(cell)]
                odd += vector[np.uint32(columns[np.uint64(cell + 1)])] * values[np.uint64(cell + 1)]
            if len(columns) % 2:
                even += vector[columns[-1]] * values[-1]
            wanted[2][slot] = even + odd
        for part in _cells(terms, term):
            for cell in _cells(matrix, terms[1][part]):
                vector[np.uint32(matrix[1][cell])] = 0


@compiled
def norms(matrix: Rows, size: int, terms: Rows, first: int, r: float, out: np.ndarray) -> None:
    """The r-norm of each term from `first` on."""
    vector, sizes = np.zeros(size), np.empty(size + 1)
    for term in range(first, first + len(out)):
        add_term(matrix, terms, term, vector)
        count, largest = 0, 1e-300
        for part in _cells(terms, term):
            for cell in _cells(matrix, terms[1][part]):
                column = np.uint32(matrix[1][cell])
                sizes[count], vector[column] = abs(vector[column]), 0
                largest = max(largest, sizes[count])
                count += sizes[count] > 0
        shares = sizes[:count] / largest  # so that high powers do not overflow
        out[term - first] = largest * (shares if r == 1 else shares**r).sum() ** (1 / r)
