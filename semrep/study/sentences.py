"""What every predication study shares: the baselines, and sentences against landmarks."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from semrep.composition.predication import Predications, predicate_all, scaled
from semrep.errors import UntestableError
from semrep.options import PredicationOptions
from semrep.spaces.base import Space
from semrep.spaces.measures import Terms, Texts
from semrep.stats import Effect, paired
from semrep.study.columns import note, phrase
from semrep.study.definition import PUBLISHED

# Predication and its baselines, by the prefix of their columns.
RULES = {
    "": "Predication",
    "centroid_": "Centroid",
    "predicate_alone_": "Predicate alone",
    "argument_alone_": "Argument alone",
    "random_": "Random neighbours",
}
LANDMARK_COLUMNS = (
    note("sentence"),
    phrase("predicate", optional=True),
    phrase("argument"),
    phrase("object", optional=True),
    phrase("landmark"),
)
LANDMARK_KEY = ("sentence", "landmark")


class Composed:
    """Sentences composed by predication and by each baseline."""

    def __init__(
        self,
        space: Space,
        options: PredicationOptions,
        rng: np.random.Generator,
        predicates: Texts,
        arguments: Texts,
        objects: Texts | None = None,
    ) -> None:
        self.space = space
        verbs, subjects = space.terms(predicates), space.terms(arguments)
        objects = Terms(verbs.shape) if objects is None else space.terms(objects)
        self.predications: Predications = predicate_all(space, verbs, subjects, options, objects)
        sums = (
            self.predications.terms,
            scaled(space, verbs + subjects + objects, options),
            verbs,
            subjects + objects,
            predicate_all(space, verbs, subjects, options, objects, rng).terms,
        )
        self.by_rule = dict(zip(RULES, sums, strict=True))

    @property
    def selected(self) -> list[str]:
        return self.predications.selected_text

    def cosines(self, name: str, landmarks: "Composed | Texts") -> dict[str, np.ndarray]:
        """A column for each rule. A landmark that is a sentence is composed by the same rule."""
        others = (
            landmarks.by_rule
            if isinstance(landmarks, Composed)
            else dict.fromkeys(RULES, self.space.terms(landmarks))
        )
        return {rule + name: self.space.cosines(self.by_rule[rule], others[rule]) for rule in RULES}

    def between_halves(self, name: str) -> dict[str, np.ndarray]:
        """Like `cosines`, for the first half of the sentences with the second."""
        count = self.predications.terms.shape[0] // 2
        sums = sparse.vstack(list(self.by_rule.values()), format="csr")
        firsts = np.flatnonzero(np.arange(sums.shape[0]) // count % 2 == 0)
        cosines = self.space.cosines(sums[firsts], sums[firsts + count]).reshape(-1, count)
        return {rule + name: row for rule, row in zip(RULES, cosines, strict=True)}


def measure_landmarks(
    space: Space, examples: pd.DataFrame, options: PredicationOptions, rng: np.random.Generator
) -> dict[str, Any]:
    """The measure for LANDMARK_COLUMNS: a column named after each rule, and the selected words."""
    composed = Composed(
        space, options, rng, examples.predicate, examples.argument, examples["object"]
    )
    cosines = composed.cosines("", examples.landmark)
    selected = np.where(examples.predicate == "", "", composed.selected)
    return {rule[:-1] or "predication": values for rule, values in cosines.items()} | {
        "selected": selected
    }


def profile(
    examples: pd.DataFrame, sentences: Any, landmarks: Any = None, measure: str = "predication"
) -> pd.DataFrame:
    """One measure, with a row for each landmark and a column for each sentence."""
    rows = examples[examples.sentence.isin(sentences)]
    rows = rows if landmarks is None else rows[rows.landmark.isin(landmarks)]
    if rows.empty:
        raise UntestableError("The space lacks the words of this example.")
    table = rows.pivot(index="landmark", columns="sentence", values=measure)
    return table.loc[rows.landmark.unique(), rows.sentence.unique()].rename_axis(columns=None)


def beside(items: pd.DataFrame, *names: str) -> pd.DataFrame:
    """These columns, each after the paper's values for it where there are any."""
    wanted = [column for name in names for column in (PUBLISHED + name, name) if column in items]
    table = items[wanted]
    return table.loc[:, (table.notna() & (table != "")).any()]


def worked_examples(examples: pd.DataFrame) -> pd.DataFrame:
    """The table for LANDMARK_COLUMNS."""
    return beside(examples, "sentence", "landmark", "predication", "centroid", "selected")


def effect_cells(effect: Effect, name: str = "") -> dict[str, Any]:
    """An effect as cells of a table, headed by its unit unless a name is given."""
    low, high = effect.interval
    return {name or effect.unit: effect.estimate, "ci_low": low, "ci_high": high}


def by_rule(cells: Callable[[str], dict[str, Any]]) -> pd.DataFrame:
    """A row for predication and for each baseline, from a function of its column prefix."""
    rows = []
    for rule, name in RULES.items():
        rows.append({"rule": name})
        with suppress(UntestableError):
            rows[-1] |= cells(rule)
    return pd.DataFrame(rows)


def baseline_table(
    items: pd.DataFrame, higher: str, lower: str, cluster: Any = None
) -> pd.DataFrame:
    """The paired test under predication and under each baseline."""

    def means(rule: str) -> dict[str, Any]:
        a, b = items[rule + higher], items[rule + lower]
        return {higher: a.mean(), lower: b.mean(), "count": f"{(a - b > 1e-10).sum()} of {len(a)}"}

    tests = by_rule(lambda r: effect_cells(paired(items[r + higher], items[r + lower], cluster)))
    return by_rule(means).merge(tests)


def panels(items: pd.DataFrame, first: str, second: str) -> dict[str, pd.DataFrame]:
    """Two measures as published, by predication and by centroid, for `plots.slopes`."""
    prefixes = {"Published": PUBLISHED, "Predication": "", "Centroid": "centroid_"}
    return {
        title: items[[prefix + first, prefix + second]].set_axis([first, second], axis=1)
        for title, prefix in prefixes.items()
        if prefix + first in items
    }
