"""From a form to answers: each a table, perhaps a chart, and the command that gives the same."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from semrep import limits, queries
from semrep.errors import SemrepError, unknown
from semrep.explore import charts
from semrep.formats.tables import column_key, pasted_rows
from semrep.options import PredicationOptions
from semrep.report.tables import as_text
from semrep.spaces.base import Space

Form = Mapping[str, str]
MOST_NEIGHBORS, MOST_MATRIX_WORDS, MOST_LANDMARKS, MOST_M, MOST_SUGGESTIONS = 100, 150, 30, 1500, 8

_SIMPLE = {"object": "", "m": "20", "k": "5", "include_predicate": "true", "threshold": "false"}
_METAPHOR = _SIMPLE | {"m": "500", "include_predicate": "false", "threshold": "true"}


def _example(predicate: str, argument: str, landmarks: str, settings: Form) -> dict[str, str]:
    return {"predicate": predicate, "argument": argument, "landmarks": landmarks, **settings}


EXAMPLES = {
    "The horse ran": _example("ran", "horse", "gallop, dissolve", _SIMPLE),
    "The color ran": _example("ran", "color", "gallop, dissolve", _SIMPLE),
    "The bridge collapsed": _example("collapsed", "bridge", "break down, failure, race", _SIMPLE),
    "A pelican is a bird": _example("bird", "pelican", "sings beautifully, eat fish, sea", _SIMPLE),
    "My lawyer is a shark": _example(
        "shark", "lawyer", "justice, crime, shark, fish, viciousness", _METAPHOR
    ),
    "My surgeon is a butcher": _example("butcher", "surgeon", "scalpel, axe", _METAPHOR),
    "The hunter shot the deer": _example(
        "shot", "hunter", "hunter dead, deer dead", _SIMPLE | {"object": "deer", "k": "3"}
    ),
    "The pupil of the eye": _example(
        "eye", "pupil", "opening, learner", _SIMPLE | {"m": "50", "k": "3"}
    ),
}


@dataclass
class Answer:
    space: str
    command: str
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: Sequence[str] = ()
    chart: Any = None
    selected: str = ""

    @property
    def shown(self) -> pd.DataFrame:
        """The cells as the command line prints them."""
        noted = (self.table.iloc[:, -1] != "").any()
        return as_text(self.table if noted else self.table.iloc[:, :-1], 4)


def defaults(view: str, spaces: Sequence[str]) -> dict[str, str]:
    return {"space": spaces[0]} | {
        "neighbors": {"word": "", "n": "20", "beside": spaces[1] if len(spaces) > 1 else ""},
        "similarity": {"text": "", "layout": "pairs"},
        "predicate": _example("", "", "", _SIMPLE),
    }[view]


def _space(spaces: Mapping[str, Space], name: str) -> Space:
    if name not in spaces:
        raise unknown("space", name, spaces)
    return spaces[name]


def _command(name: str, words: Iterable[str], **options: Any) -> str:
    # A space before a word keeps one like a=b or --x from being read as an option.
    plain = [f" {word}" if "=" in word or word.startswith("-") else word for word in words]
    return shlex.join(["semrep", name, *plain, *(f"{n}={v}" for n, v in options.items() if v)])


def _suggestions(space: Space, texts: Iterable[str]) -> list[str]:
    vocabulary = space.vocabulary
    words = dict.fromkeys(word for text in texts if text for word in vocabulary.unknown(text))
    return list(map(vocabulary.explain, list(words)[:MOST_SUGGESTIONS]))


def neighbors(spaces: Mapping[str, Space], form: Form) -> list[Answer]:
    text, answers = form["word"].strip(), []
    if not (form["n"].isdecimal() and 1 <= float(form["n"]) <= MOST_NEIGHBORS):
        raise SemrepError(f"The number of neighbours must be from 1 to {MOST_NEIGHBORS}.")
    for name in dict.fromkeys(filter(None, [form["space"], form["beside"]])):
        space = _space(spaces, name)
        if not text:
            continue
        answer = Answer(
            name,
            _command("neighbors", [text], n=form["n"], space=name),
            notes=_suggestions(space, [text]),
        )
        if not answer.notes:
            answer.table = queries.neighbors(space, [text], int(form["n"])).drop(columns="query")
            answer.chart = charts.word_map(space, text, answer.table.word.tolist())
        answers.append(answer)
    return answers


def similarity(spaces: Mapping[str, Space], form: Form) -> list[Answer]:
    space, rows = _space(spaces, form["space"]), pasted_rows(form["text"])
    if rows and [column_key(cell) for cell in rows[0][1][:2]] in (["word1", "word2"], ["word"]):
        rows = rows[1:]
    if not rows:
        return []
    if form["layout"] == "matrix":
        texts = list(dict.fromkeys(cell for _, cells in rows for cell in cells if cell))
        limits.check(len(texts), MOST_MATRIX_WORDS, "words for a matrix on this page")
        command, table = "matrix", queries.matrix(space, texts)
    else:
        pairs = [cells[0].split() if len(cells) == 1 else cells[:2] for _, cells in rows]
        for (number, _), pair in zip(rows, pairs, strict=True):
            if len(pair) != 2:
                raise SemrepError(
                    f"Line {number} is not a pair. Put a tab or a comma between its two sides."
                )
        texts = [text for pair in pairs for text in pair]
        command, table = "similarity", queries.similarity(space, texts[::2], texts[1::2])
    return [
        Answer(
            form["space"],
            _command(command, texts, space=form["space"]),
            table,
            _suggestions(space, texts),
        )
    ]


def predicate(spaces: Mapping[str, Space], form: Form) -> list[Answer]:
    space = _space(spaces, form["space"])
    roles = {role: form[role].strip() for role in ("predicate", "argument", "object")}
    if not (roles["predicate"] and roles["argument"]):
        return []
    settings = {name: form[name] for name in _SIMPLE if name != "object"}
    limits.check(PredicationOptions().changed(settings).m, MOST_M, "neighbours for this page")
    marks = [mark.strip() for mark in form["landmarks"].split(",") if mark.strip()]
    limits.check(len(marks), MOST_LANDMARKS, "landmarks for this page")
    command = _command(
        "predicate",
        filter(None, roles.values()),
        landmarks=",".join(marks),
        **settings,
        space=form["space"],
    )
    answer = Answer(form["space"], command, notes=_suggestions(space, [*roles.values(), *marks]))
    if all(text in space for text in roles.values() if text):
        table = queries.landmarks(
            space, pd.DataFrame(roles | {"landmark": marks or [""]}), **settings
        )
        answer.selected = table.selected[0]
        if marks:
            answer.table = table.drop(columns=[*roles, "selected"], errors="ignore")
            answer.chart = charts.landmark_bars(answer.table)
    return [answer]


VIEWS: dict[str, Callable[[Mapping[str, Space], Form], list[Answer]]] = {
    "neighbors": neighbors,
    "similarity": similarity,
    "predicate": predicate,
}
