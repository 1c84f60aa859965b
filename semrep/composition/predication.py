"""The predication algorithm of Kintsch (2001)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from semrep import parallel
from semrep.composition.network import activations
from semrep.options import NeighborhoodOptions, PredicationOptions
from semrep.spaces.base import Space
from semrep.spaces.measures import Terms, Texts

NONE_SELECTED = "(none qualified)"


@dataclass
class Neighborhoods:
    """A row of m neighbours for each predicate. Cosines are NaN where the space ran out."""

    ids: np.ndarray
    with_predicate: np.ndarray
    with_argument: np.ndarray


@dataclass
class Predications:
    """Sentence vectors as sums of words, and a row of selected neighbours for each."""

    space: Space
    terms: Terms
    selection: Neighborhoods

    @property
    def selected(self) -> list[list[str]]:
        """The selected words of each sentence, the most relevant first."""
        chosen = ~np.isnan(self.selection.with_argument)
        rows = zip(self.selection.ids, chosen, strict=True)
        return [[self.space.words[i] for i in ids[mask]] for ids, mask in rows]

    @property
    def selected_text(self) -> list[str]:
        return [" ".join(words) or NONE_SELECTED for words in self.selected]


def threshold(space: Space) -> float:
    """The mean cosine of random pairs, plus two standard deviations."""
    return float(space.random_cosines.mean() + 2 * space.random_cosines.std())


def _is_among(ids: np.ndarray, terms: Terms) -> np.ndarray:
    """Whether each id is a word of the term in its row."""
    starts = np.arange(len(ids)) * terms.shape[1]
    members = np.repeat(starts, np.diff(terms.indptr)) + terms.indices
    return np.isin(starts[:, np.newaxis] + ids, members)


def nearest_to_predicates(
    space: Space, predicates: Terms, arguments: Terms, options: NeighborhoodOptions
) -> tuple[np.ndarray, np.ndarray]:
    """The ids and cosines of each predicate's m nearest words, less those that are ruled out."""
    ruled_out = [] if options.argument_as_neighbor else [arguments]
    ruled_out += [] if options.predicate_as_neighbor else [predicates]
    spare = sum(int(np.diff(terms.indptr).max(initial=0)) for terms in ruled_out)
    ids, cosines = space.neighborhoods(predicates, options.m + spare, options.min_frequency)
    for terms in ruled_out:
        cosines[_is_among(ids, terms)] = np.nan
    order = np.argsort(np.isnan(cosines), axis=1, kind="stable")[:, : options.m]
    return np.take_along_axis(ids, order, 1), np.take_along_axis(cosines, order, 1)


def neighborhoods(
    space: Space, predicates: Texts, arguments: Texts, options: NeighborhoodOptions
) -> Neighborhoods:
    """Each predicate's neighbours, with their cosines to its argument."""
    predicates, arguments = space.terms(predicates), space.terms(arguments)
    ids, cosines = nearest_to_predicates(space, predicates, arguments, options)
    with_argument = np.where(np.isnan(cosines), np.nan, space.word_cosines(arguments, ids))
    return Neighborhoods(ids, cosines, with_argument)


def _select(
    space: Space,
    predicates: Terms,
    arguments: Terms,
    options: PredicationOptions,
    rng: np.random.Generator | None,
) -> tuple[Neighborhoods, np.ndarray]:
    """The k selected neighbours of each predicate, and their weights."""
    if rng:
        ids, with_predicate = nearest_to_predicates(space, predicates, arguments, options)
        relevance = rng.random(ids.shape) + 0 * with_predicate  # NaN stays NaN
        near = Neighborhoods(ids, with_predicate, relevance)
    else:
        near = neighborhoods(space, predicates, arguments, options)
        relevance = near.with_argument.copy()
        if options.selection == "product":
            relevance *= near.with_predicate
    weighted = options.weighting == "activation" and not rng
    weights = activations(relevance) if weighted else np.ones(relevance.shape)
    if options.threshold and not rng:
        relevance[~(np.minimum(near.with_predicate, near.with_argument) >= threshold(space))] = (
            np.nan
        )
    relevance[weights == 0] = np.nan
    best = np.argsort(-relevance, axis=1, kind="stable")[:, : options.k]  # NaN sorts last

    def of_best(values: np.ndarray) -> np.ndarray:
        return np.take_along_axis(values, best, 1)

    unless_none = 0 * of_best(relevance)
    cosines = (of_best(side) + unless_none for side in (near.with_predicate, near.with_argument))
    return Neighborhoods(of_best(near.ids), *cosines), of_best(weights) + unless_none


def scaled(space: Space, terms: Terms, options: PredicationOptions) -> Terms:
    """With `unit_length`, the same sums of words that each have length 1."""
    if not options.unit_length:
        return terms
    weights = terms.data / space.word_lengths[terms.indices]
    return Terms((weights, terms.indices, terms.indptr), terms.shape)


def _step(
    space: Space,
    predicates: Terms,
    arguments: Terms,
    options: PredicationOptions,
    rng: np.random.Generator | None,
) -> Predications:
    """Predicate where both terms have words; elsewhere the one that has stands alone."""
    both = (np.diff(predicates.indptr) > 0) & (np.diff(arguments.indptr) > 0)
    verbs, nouns = (predicates, arguments) if both.all() else (predicates[both], arguments[both])
    chosen, chosen_weights = _select(space, verbs, nouns, options, rng)

    def spread(values: np.ndarray, filler: Any) -> np.ndarray:
        every_row = np.full((len(both), values.shape[1]), filler)
        every_row[both] = values
        return every_row

    ids, weights = spread(chosen.ids, 0), spread(chosen_weights, np.nan)
    used = ~np.isnan(weights)
    offsets = parallel.offsets_of(used.sum(axis=1))
    total = arguments + scaled(
        space, Terms((weights[used], ids[used], offsets), arguments.shape), options
    )
    if options.include_predicate:
        total = total + predicates
    elif not both.all():
        total = total + sparse.diags_array((~both).astype(float)).tocsr() @ predicates
    cosines = (spread(side, np.nan) for side in (chosen.with_predicate, chosen.with_argument))
    return Predications(space, total, Neighborhoods(ids, *cosines))


def predicate_all(
    space: Space,
    predicates: Texts,
    arguments: Texts,
    options: PredicationOptions,
    objects: Texts | None = None,
    rng: np.random.Generator | None = None,
) -> Predications:
    """Predicate each predicate of its argument.

    Where there is an object, the verb is predicated of it first, and that sum of the argument.
    With `rng`, the k words are drawn from the neighbourhood at random: a baseline.
    """
    options.check()
    verbs, subjects = (scaled(space, space.terms(t), options) for t in (predicates, arguments))
    if objects is None or not (objects := space.terms(objects)).nnz:
        return _step(space, verbs, subjects, options, rng)
    first = _step(space, verbs, scaled(space, objects, options), options, rng)
    second = _step(space, first.terms, subjects, options, rng)
    steps = zip(vars(first.selection).values(), vars(second.selection).values(), strict=True)
    return Predications(space, second.terms, Neighborhoods(*map(np.hstack, steps)))


@dataclass
class Predication:
    """One sentence: its `vector`, and the neighbours that were `selected`."""

    vector: np.ndarray
    selected: list[str]
    _batch: Predications

    def similarity(self, landmark: str) -> float:
        """The sentence's cosine with a word or phrase."""
        space = self._batch.space
        return float(space.cosines(self._batch.terms, space.term(landmark))[0])

    def __repr__(self) -> str:
        return f"Predication(selected={self.selected})"


def predicate(
    space: Space, predicate: str, argument: str, object: str | None = None, **options: Any
) -> Predication:
    """The meaning of a predicate as it applies to an argument (Kintsch, 2001).

    Of the predicate's `m` nearest neighbours, the `k` nearest to the argument are added to both.

    Parameters
    ----------
    space
        Any space.
    predicate, argument
        Words or phrases.
    object
        For subject-verb-object, the object; `argument` is then the subject.
    **options
        `m` (20), `k` (5), `include_predicate`, `threshold`, `selection`, `weighting`,
        `unit_length`, `predicate_as_neighbor`, `argument_as_neighbor`, `min_frequency`.

    Examples
    --------
    >>> import semrep
    >>> sentence = predicate(semrep.load("lsa"), "ran", "horse", m=20, k=5)
    >>> len(sentence.selected), sentence.vector.shape
    (5, (300,))
    """
    batch = predicate_all(
        space,
        space.term(predicate),
        space.term(argument),
        PredicationOptions().changed(options),
        space.term(object) if object else None,
    )
    return Predication(space.vectors(batch.terms)[0], batch.selected[0], batch)
