"""Whether one word is among another's neighbours."""

import numpy as np

from semrep.composition.predication import nearest_to_predicates
from semrep.options import NeighborhoodOptions
from semrep.spaces.base import Space
from semrep.spaces.measures import Texts


def nearest_others(space: Space, words: Texts, n: int) -> np.ndarray:
    """The ids of each word's n nearest neighbours, itself aside."""
    terms = space.terms(words)
    ids, cosines = nearest_to_predicates(space, terms, terms, NeighborhoodOptions(m=n))
    return ids[:, ~np.isnan(cosines).any(axis=0)]


def neighbor_ranks(space: Space, neighbors: np.ndarray, words: Texts) -> np.ndarray:
    """The place of each word in its row of neighbours, from 1; NaN if it is not there."""
    matches = neighbors == space.terms(words).indices[:, np.newaxis]
    return np.where(matches.any(axis=1), matches.argmax(axis=1) + 1, np.nan)
