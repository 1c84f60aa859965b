"""Nearest neighbours, found in batches and remembered."""

from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache

from semrep import limits, parallel
from semrep.errors import SemrepError
from semrep.progress import progress
from semrep.spaces.measures import Terms, as_cosines

if TYPE_CHECKING:
    from semrep.spaces.base import Space

_SCORES_AT_ONCE = 1 << 24
_REMEMBERED_NEIGHBORS = 16_000_000
# A single-precision scan picks the candidates and double precision ranks them, so the result
# does not depend on the batch. The scan's error is well within this margin.
_MARGIN = 5e-5


Key = tuple[bytes, bytes, int]  # a term's words and weights, and the least frequency
Memory = LRUCache[Key, tuple[np.ndarray, np.ndarray]]


def _size(neighborhood: tuple[np.ndarray, np.ndarray]) -> int:
    return len(neighborhood[0]) + 50


def new_memory() -> Memory:
    return LRUCache(_REMEMBERED_NEIGHBORS, getsizeof=_size)


def nearest(
    space: "Space", terms: Terms, n: int, min_frequency: int
) -> tuple[np.ndarray, np.ndarray]:
    """Ids and cosines, nearest first. Of equals, the term's own word leads, then frequency."""
    if n < 1:
        raise SemrepError(f"The number of neighbours must be at least 1, not {n}.")
    eligible = _eligible(space, min_frequency)
    n = min(n, int(eligible.sum()))
    limits.check(terms.shape[0] * n, limits.NEIGHBOR_CELLS, "neighbours in all")
    ids, cosines = np.empty((terms.shape[0], n), np.int64), np.empty((terms.shape[0], n))
    wanted: dict[Key, list[int]] = {}
    indices = terms.indices.astype(np.int64)
    for row in range(terms.shape[0]):
        cells = slice(terms.indptr[row], terms.indptr[row + 1])
        key = (indices[cells].tobytes(), terms.data[cells].tobytes(), min_frequency)
        known = space.remembered_neighbors.get(key)
        if known and len(known[0]) >= n:
            ids[row], cosines[row] = known[0][:n], known[1][:n]
        else:
            wanted.setdefault(key, []).append(row)
    if not wanted:
        return ids, cosines

    keys = list(wanted)
    batch = max(32, _SCORES_AT_ONCE // len(space) // 32 * 32)
    with progress("Finding neighbours", len(keys), quick=len(keys) <= batch) as advance:
        for span in parallel.spans(len(keys), batch):
            searched = _search(space, terms[[wanted[key][0] for key in keys[span]]], n, eligible)
            for key, neighborhood in zip(keys[span], searched, strict=True):
                space.remembered_neighbors[key] = neighborhood
                ids[wanted[key]], cosines[wanted[key]] = neighborhood
            advance(span.stop - span.start)
    return ids, cosines


def _eligible(space: "Space", min_frequency: int) -> np.ndarray:
    eligible = space.word_lengths > 0
    if min_frequency:
        if space.frequencies is None:
            raise SemrepError("Imported vectors have no frequencies. Leave out min_frequency=.")
        eligible &= space.frequencies >= min_frequency
    if not eligible.any():
        raise SemrepError(f"No word occurs {min_frequency} times. Lower min_frequency=.")
    return eligible


def _search(
    space: "Space", terms: Terms, n: int, eligible: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    dots, lengths = space.cross_dots(terms), space.lengths(terms)
    inverse = (1 / np.where(eligible, space.word_lengths, 1)).astype(np.float32)
    barred = np.flatnonzero(~eligible)

    def candidates(row: int) -> np.ndarray:
        scores = dots[row] * inverse
        scores[barred] = -np.inf
        floor = np.partition(scores, -n)[-n] - _MARGIN * lengths[row]
        return np.flatnonzero(scores >= np.float32(floor))

    groups = parallel.each(
        lambda rows: [candidates(row) for row in range(rows.start, rows.stop)],
        parallel.spans(len(dots)),
    )
    near = [ids for group in groups for ids in group]
    offsets = parallel.offsets_of(list(map(len, near)))
    exact = np.split(space.word_dots(terms, offsets, np.concatenate(near)), offsets[1:-1])
    neighborhoods = []
    for row, ids in enumerate(near):
        cosines = as_cosines(exact[row], lengths[row] * space.word_lengths[ids])
        own = terms.indices[terms.indptr[row] : terms.indptr[row + 1]][:1]
        order = np.lexsort((ids != own if len(own) else ids, -cosines))[:n]
        neighborhoods.append((ids[order], cosines[order]))
    return neighborhoods
