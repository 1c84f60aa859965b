"""Every rule for composing a predicate with its argument.

Those other than predication are from Mitchell & Lapata (2008, 2010).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from semrep.composition.predication import predicate_all, scaled
from semrep.errors import unknown
from semrep.options import CompositionOptions
from semrep.spaces.base import Space
from semrep.spaces.measures import Terms, Texts, as_cosines

Rule = Callable[[np.ndarray, np.ndarray, CompositionOptions], np.ndarray]


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, b)[:, np.newaxis]


def vector_cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The cosine of each row with its partner."""
    return as_cosines(_dot(a, b), np.sqrt(_dot(a, a) * _dot(b, b)))[:, 0]


def _weighted(p: np.ndarray, a: np.ndarray, options: CompositionOptions) -> np.ndarray:
    weight = 0.05 if options.argument_weight is None else options.argument_weight
    return options.predicate_weight * p + weight * a


def _combined(p: np.ndarray, a: np.ndarray, options: CompositionOptions) -> np.ndarray:
    added = options.predicate_weight * p + (options.argument_weight or 0) * a
    return added + options.product_weight * p * a


_ELEMENTWISE: dict[str, Rule] = {
    "centroid": lambda p, a, _: p + a,
    "weighted": _weighted,
    "multiply": lambda p, a, _: p * a,
    "combined": _combined,
    "dilation": lambda p, a, options: _dot(a, a) * p + (options.stretch - 1) * _dot(a, p) * a,
    "convolution": lambda p, a, _: np.fft.irfft(np.fft.rfft(p) * np.fft.rfft(a), p.shape[1]),
}
RULES = ("predication", *_ELEMENTWISE)


@dataclass
class Sentences:
    """A batch of sentences by their roles. A row may lack its predicate or its object."""

    predicates: Terms
    arguments: Terms
    objects: Terms

    @classmethod
    def of(
        cls, space: Space, predicates: Texts | None, arguments: Texts, objects: Texts | None = None
    ) -> "Sentences":
        arguments = space.terms(arguments)
        nothing = Terms(arguments.shape)
        others = (nothing if role is None else space.terms(role) for role in (predicates, objects))
        return cls(next(others), arguments, next(others))

    def __getitem__(self, rows: slice) -> "Sentences":
        return Sentences(self.predicates[rows], self.arguments[rows], self.objects[rows])


def _joined(
    rule: Rule, first: np.ndarray, second: np.ndarray, options: CompositionOptions
) -> np.ndarray:
    """Apply the rule, but let a vector without a partner stand alone."""
    both = first.any(axis=1) & second.any(axis=1)
    result = first + second
    result[both] = rule(first[both], second[both], options)
    return result


def rule_vectors(
    space: Space, rule: str, sentences: Sentences, options: CompositionOptions
) -> np.ndarray:
    """The sentences' vectors. A verb joins its object first, and then its subject."""
    if rule not in RULES:
        raise unknown("rule", rule, RULES)
    roles = (sentences.predicates, sentences.arguments, sentences.objects)
    if rule == "predication":
        return space.vectors(predicate_all(space, *roles[:2], options, roles[2]).terms)
    verbs, subjects, objects = (space.vectors(scaled(space, role, options)) for role in roles)
    join = _ELEMENTWISE[rule]
    return _joined(join, _joined(join, verbs, objects, options), subjects, options)


def rule_cosines(
    space: Space, rule: str, first: Sentences, second: Sentences, options: CompositionOptions
) -> np.ndarray:
    """The cosine of each sentence with its partner, both composed by the rule."""
    cosines = np.empty(first.arguments.shape[0])
    for span in space.dense_spans(len(cosines)):
        a, b = (rule_vectors(space, rule, side[span], options) for side in (first, second))
        cosines[span] = vector_cosines(a, b)
    return cosines


def compose(
    space: Space,
    predicate: str,
    argument: str,
    object: str | None = None,
    *,
    rule: str = "centroid",
    **options: Any,
) -> np.ndarray:
    """The vector of a predicate p and an argument a, by one of the rules.

    Parameters
    ----------
    rule
        centroid: `p + a`. weighted: `0.95 p + 0.05 a`. multiply: `p * a`, element by element.
        combined: `0.95 p + 0.05 p * a`. dilation: `(a.a) p + (stretch - 1) (a.p) a`.
        convolution: circular. predication: see `predicate`.
    **options
        `predicate_weight`, `argument_weight`, `product_weight`, `stretch`, and predication's.

    Examples
    --------
    >>> from semrep.spaces.dense import DenseSpace
    >>> space = DenseSpace(["ran", "horse"], [[1, 2], [3, 4]])
    >>> compose(space, "ran", "horse", rule="multiply").tolist()
    [3.0, 8.0]
    """
    roles = (space.term(predicate), space.term(argument), space.term(object) if object else None)
    sentence = Sentences.of(space, *roles)
    return rule_vectors(space, rule, sentence, CompositionOptions().changed(options))[0]
