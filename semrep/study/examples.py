"""Looking up the measures of a paper's worked examples."""

from math import isnan, nan
from typing import Any

import numpy as np

from semrep.errors import SemrepError, UntestableError
from semrep.study.definition import PUBLISHED
from semrep.study.trial import Trial


class Lookup:
    """What a claim gets as `example`. It notes which rows and options the claim used.

    `example("The horse ran", "gallop", measure="centroid", m=50)` gives one value, and a list as
    the last key gives one for each. With `published`, the values are the paper's.
    """

    def __init__(self, trial: Trial, published: bool = False) -> None:
        self.trial, self.published = trial, published
        self.table = "examples" if "examples" in trial.setup.stimuli else "items"
        self.rows: list[int] = []
        self.fixed: set[str] = set()

    def __call__(self, *key: Any, measure: str = "predication", **changes: Any) -> Any:
        if isinstance(key[-1], list | tuple):
            values = [self(*key[:-1], last, measure=measure, **changes) for last in key[-1]]
            return np.array(values)
        setup = self.trial.setup
        stimuli = setup.stimuli[self.table].table
        matches = [
            stimuli[c].to_numpy() == k for c, k in zip(self.trial.study.key, key, strict=False)
        ]
        found = stimuli.index[np.all(matches, axis=0)]
        if found.empty:
            raise SemrepError(f"The stimuli of {setup.entry.name} have no example {key}.")
        row = min(found, key=setup.dropped[self.table].__contains__)
        self.rows.append(row)
        self.fixed |= set(changes)
        if self.published:
            value = stimuli.at[row, PUBLISHED + measure] if PUBLISHED + measure in stimuli else nan
            if changes or isnan(value):
                raise UntestableError("The paper prints no value.")
            return value
        if row in setup.dropped[self.table]:
            raise UntestableError(
                f"The example cannot be used: {setup.missing(self.table, [row])}."
            )
        return self.trial.at(changes).measured(self.table).at[row, measure]
