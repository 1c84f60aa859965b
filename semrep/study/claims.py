"""From a trial to its rows of claims.csv."""

from collections.abc import Iterator
from math import isnan, nan
from typing import Any

import numpy as np
import pandas as pd

from semrep.errors import SemrepError, UntestableError
from semrep.stats.effect import Effect
from semrep.study.definition import PUBLISHED, Claim, needs
from semrep.study.stimuli import SOURCE, USER, main_source
from semrep.study.trial import Trial
from semrep.verdicts import verdict

SUBSETS = {"reliable": "Without unreliable items", "published_items": "Published items only"}
_RESULT = {"estimate": nan, "ci_low": nan, "ci_high": nan, "n": 0, "verdict": "untestable"}
BLANK_ROW: dict[str, Any] = {
    "experiment": "",
    "claim": "",
    "space": "",
    "published": nan,
    **_RESULT,
    SOURCE: "",
    "primary": False,
    "statement": "",
    "unit": "",
    "p": nan,
    "published_result": "",
    "our_result": "",
    "test_on_published": "",
    "method": "",
    "reason": "",
    "dropped": 0,
    "unreliable": 0,
    "fixed_options": "",
    **{f"{name}_{subset}": blank for subset in SUBSETS for name, blank in _RESULT.items()},
}


class _Lookup:
    """The `example` supply. `example("horse ran", "gallop", measure="centroid", m=50)` gives one
    value; a list as the last key gives one for each. It notes which rows and options it used."""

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


def _on_published(trial: Trial, claim: Claim, rows: pd.Index) -> Effect | None:
    """The same test on the values that the paper prints."""
    if (
        not trial.is_papers_own
        or claim.at
        or not (claim.printed or "example" in needs(claim.function))
    ):
        return None
    table = trial.setup.stimuli["items"].table.loc[rows]
    table = table.rename(columns=lambda name: name.removeprefix(PUBLISHED))
    try:
        return trial.call(claim.function, items=lambda: table, example=lambda: _Lookup(trial, True))
    except UntestableError:
        return None


def _result(effect: Effect, claim: Claim, size: float) -> dict[str, Any]:
    values = (effect.estimate, *effect.interval, effect.n, verdict(effect, size, claim.absence))
    return dict(zip(_RESULT, values, strict=True))


def _published(trial: Trial, claim: Claim, rows: pd.Index) -> dict[str, Any]:
    """What the paper found. A user's own items have no published result."""
    if trial.options.stimuli or trial.setup.entry.borrows_method:
        return {}
    known = {"published": claim.size, "published_result": claim.paper}
    if effect := _on_published(trial, claim, rows):
        known["published_result"] = claim.paper or effect.summary
        if effect.holds is None:
            known["published"] = effect.estimate if isnan(claim.size) else claim.size
            known["test_on_published"] = str(effect)
    return known


def _own_source(trial: Trial) -> str:
    """The source of a claim that rests on no item."""
    return "published" if trial.setup.entry.is_built_in else USER


def _once(compute: Any, trial: Trial, claim: Claim, rows: pd.Index, *key: str) -> dict[str, Any]:
    """Many cells of a sweep share a published result, or a claim that fixes the swept option."""
    remembered, name = trial.setup.remembered, (compute, claim.name, rows.to_numpy().tobytes(), key)
    if name not in remembered:
        remembered[name] = compute(trial, claim, rows)
    return remembered[name]


def _tested(trial: Trial, claim: Claim, rows: pd.Index) -> dict[str, Any]:
    row, setup = BLANK_ROW | _once(_published, trial, claim, rows), trial.setup
    lookup, kept, fixed = _Lookup(trial), trial.kept(rows), set(claim.at)
    effect = None
    try:
        effect = trial.apply(claim, kept, example=lambda: lookup)
    except UntestableError as error:
        missing = "" if lookup.rows else setup.missing("items", rows)
        said = not missing or missing in str(error) or (claim.only and str(error) == claim.only[1])
        row["reason"] = str(error) if said else f"{error} Dropped: {missing}."
    table, used = (lookup.table, pd.Index(lookup.rows).unique()) if lookup.rows else ("items", rows)
    if not lookup.rows and not {"items", "remeasure"} & set(needs(claim.function)):
        used = rows[:0]  # the claim is about the space itself
    usable = setup.usable[table]
    items = usable if used.equals(usable.index) else usable.loc[used[used.isin(usable.index)]]
    sources = setup.stimuli[table].table[SOURCE][used] if items.empty else items[SOURCE]
    row |= {
        SOURCE: main_source(sources) if len(used) else _own_source(trial),
        "dropped": len(used) - len(items),
        "unreliable": int(items["unreliable"].sum()),
        "fixed_options": " ".join(sorted(fixed | lookup.fixed)),
    }
    if effect is None:
        return row
    if not isinstance(effect, Effect):
        raise SemrepError(f"The claim {claim.name} must return an effect from semrep.stats.")
    whole = _result(effect, claim, row["published"])
    row |= whole | {"unit": effect.unit, "p": effect.p, "our_result": effect.summary}
    row |= {"method": effect.method, "leave_outs": effect.leave_outs}

    masks = (~items["unreliable"].to_numpy(bool), items[SOURCE].to_numpy() == "published")
    for subset, mask in zip(SUBSETS, masks, strict=True):
        result = whole if mask.all() else _RESULT
        if mask.any() and not mask.all() and not lookup.rows:
            try:
                result = _result(trial.apply(claim, items.index[mask]), claim, row["published"])
            except UntestableError:
                result = _RESULT | {"n": int(mask.sum())}
        row |= {f"{name}_{subset}": value for name, value in result.items()}
    return row


def claim_rows(trial: Trial) -> Iterator[dict[str, Any]]:
    """A row for each claim. Those with an interval carry `leave_outs` too, for comparisons."""
    where = {"experiment": trial.setup.entry.name, "space": trial.setup.source.name}
    for claim in trial.study.claims:
        at = trial.at(claim.at)
        for value, rows in trial.instances(claim):
            yield (
                _once(_tested, at, claim, rows, at.key)
                | where
                | {
                    "claim": claim.name
                    if value is None
                    else f"{claim.name}_{value.replace(' ', '_')}",
                    "statement": claim.worded(value),
                    "primary": claim.primary,
                }
            )
    if trial.is_papers_own:
        for name, (statement, reason) in trial.study.untestables.items():
            yield (
                BLANK_ROW
                | where
                | {
                    "claim": name,
                    "statement": statement,
                    "reason": reason,
                    SOURCE: _own_source(trial),
                }
            )
