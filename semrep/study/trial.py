"""One study on one space: its items measured, and its functions given what they ask for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache

from semrep.errors import SemrepError, UnknownWordError, UntestableError, unknown
from semrep.options import SpaceOptions
from semrep.spaces.catalog import SpaceSource
from semrep.study.catalog import Entry
from semrep.study.definition import Part, needs
from semrep.study.stimuli import Stimuli

_REMEMBERED_ROWS = 400_000
_REMEMBERED_CLAIMS = 1000
_SHOWN_REASONS = 4

Dropped = dict[str, dict[int, str]]  # for `items` and `examples`, the reason for each dropped row


@dataclass
class Setup:
    """A study's stimuli on a space. Trials that differ in other options share one."""

    entry: Entry
    stimuli: dict[str, Stimuli]
    source: SpaceSource
    also_dropped: Dropped = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.space = self.source.load()
        self.dropped: Dropped = {
            table: self.also_dropped.get(table, {}) | stimuli.unusable(self.space)
            for table, stimuli in self.stimuli.items()
        }
        self.usable = {
            table: stimuli.usable(self.space, list(self.dropped[table]))
            for table, stimuli in self.stimuli.items()
        }
        self.measured: LRUCache[str, pd.DataFrame] = LRUCache(
            _REMEMBERED_ROWS, getsizeof=lambda items: len(items) + 100
        )
        self.remembered: LRUCache[Any, dict[str, Any]] = LRUCache(_REMEMBERED_CLAIMS)

    @cached_property
    def counts(self) -> Any:
        return self.source.window_counts()

    def dropped_table(self) -> pd.DataFrame:
        """Each dropped item's row in its file, its words as typed, and the reason."""
        rows = []
        for table, stimuli in self.stimuli.items():
            names = [column.name for column in stimuli.word_columns if column.name in stimuli.given]
            typed = stimuli.given.loc[sorted(self.dropped[table]), names]
            for row, *words in typed.itertuples():
                rows.append((table, row, " / ".join(filter(None, words)), self.dropped[table][row]))
        return pd.DataFrame(rows, columns=["table", "row", "words", "reason"])

    def missing(self, table: str, rows: Any) -> str:
        """Why some of these rows were dropped."""
        dropped = self.dropped[table]
        causes = (cause for row in rows if row in dropped for cause in dropped[row].split("; "))
        distinct = list(dict.fromkeys(causes))
        more = len(distinct) - _SHOWN_REASONS
        return "; ".join(distinct[:_SHOWN_REASONS]) + (f"; and {more} more" if more > 0 else "")


class Trial:
    def __init__(self, setup: Setup, options: Any) -> None:
        self.setup, self.options = setup, options
        self.study = setup.entry.study
        self.is_papers_own = setup.entry.uses_own_stimuli(options)

    def at(self, changes: Mapping[str, Any]) -> "Trial":
        """The same trial with other options."""
        if not changes:
            return self
        if set(changes) & set(SpaceOptions.specs()):
            raise SemrepError("A study cannot change its space. Sweep over spaces instead.")
        return Trial(self.setup, self.options.changed(changes))

    @cached_property
    def key(self) -> str:
        return repr(self.options)

    def measured(self, table: str = "items") -> pd.DataFrame:
        """The usable `items` or `examples`, with the study's measures."""
        key, items = table + self.key, self.setup.usable[table]
        if key not in self.setup.measured:
            if items.empty:
                every_row = self.setup.dropped[table]
                raise UntestableError(f"No item is left: {self.setup.missing(table, every_row)}.")
            try:
                self.options.check()
            except SemrepError as error:
                raise UntestableError(str(error)) from None
            measure = self.study.measures.get(table)
            new = self.call(measure, **{table: items.copy}) if measure else {}
            # The measures come straight after the stimuli, and the bookkeeping last.
            added, split = (
                pd.DataFrame(dict(new), items.index),
                len(self.setup.stimuli[table].columns),
            )
            parts = [items.iloc[:, :split], added, items.iloc[:, split:]]
            self.setup.measured[key] = pd.concat(parts, axis=1)
        return self.setup.measured[key]

    def reported(self, table: str = "items") -> pd.DataFrame:
        """The rows of items.csv: the file's own text, and measures if there can be any."""
        try:
            items = self.measured(table)
        except UntestableError:
            items = self.setup.usable[table]
        return self.setup.stimuli[table].as_given(items)

    def _counts(self) -> Any:
        if self.setup.counts is None:
            raise UntestableError("Window counts need the space's corpus, which is not at hand.")
        return self.setup.counts

    def call(self, function: Callable[..., Any], **makers: Callable[[], Any]) -> Any:
        """Call one of the study's functions. `makers` give the supplies particular to this call."""
        usual: dict[str, Callable[[], Any]] = {
            "space": lambda: self.setup.space,
            "options": lambda: self.options,
            "examples": lambda: self.measured("examples"),
            "counts": self._counts,
            "rng": lambda: np.random.default_rng(self.options.seed),
        }
        makers = usual | makers
        for name in needs(function):
            if name not in makers:
                raise unknown(f"parameter of {function.__name__},", name, makers)
        try:
            return function(**{name: makers[name]() for name in needs(function)})
        except UnknownWordError as error:
            raise UntestableError(str(error)) from None

    def apply(self, part: Part, rows: pd.Index, **makers: Callable[[], Any]) -> Any:
        """Call a claim's or an exhibit's function on these items."""
        if part.only and self.setup.space.model not in part.only[0].split():
            raise UntestableError(part.only[1])

        def remeasure(**changes: Any) -> pd.DataFrame:
            measured = self.at(changes).measured()
            if rows.empty:
                raise UntestableError("No item is left.")
            return measured if len(rows) == len(measured) else measured.loc[rows]

        return self.call(part.function, items=remeasure, remeasure=lambda: remeasure, **makers)

    def instances(self, part: Part) -> Iterator[tuple[str | None, pd.Index]]:
        """The value of `each` and the stimulus rows, for every time that the part applies."""
        if part.is_about_paper and not self.is_papers_own:
            return
        table = self.setup.stimuli["items"].table
        if callable(part.where):
            table = table[np.asarray(self.call(part.where, items=lambda: table))]
        elif part.where:
            masks = [table[name].isin(np.atleast_1d(wanted)) for name, wanted in part.where.items()]
            table = table[np.all(masks, axis=0)]
        if part.each:
            groups = table[table[part.each] != ""].groupby(part.each, sort=False).groups
            yield from ((str(value), rows) for value, rows in groups.items())
        elif not table.empty:
            yield None, table.index

    def kept(self, rows: pd.Index) -> pd.Index:
        """Those of these stimulus rows that were not dropped."""
        dropped = self.setup.dropped["items"]
        return rows[~rows.isin(list(dropped))] if dropped else rows
