"""The commands that ask a space a question."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from semrep import limits, queries
from semrep.cli.arguments import takes
from semrep.cli.output import print_table
from semrep.composition.rules import RULES
from semrep.errors import SemrepError, existing
from semrep.formats.tables import read_lines, read_table, with_extras
from semrep.formats.text import decode, open_bytes
from semrep.formats.write import write_table
from semrep.options import (
    CompositionOptions,
    DistanceOptions,
    Options,
    OutputOptions,
    SpaceOptions,
    option,
)
from semrep.progress import log
from semrep.spaces.base import Space
from semrep.spaces.catalog import load_with
from semrep.storage import new_file


@dataclass(kw_only=True)
class Words(Options):
    words: str | None = option(
        None, "A file with a word or phrase on each line, or a column 'word'"
    )


@dataclass(kw_only=True)
class Count(Words):
    n: int = option(20, "How many neighbours", least=1, most=limits.NEIGHBORS)


@dataclass(kw_only=True)
class Neighbors(Count):
    min_frequency: int = option(0, "Neighbours must occur this often in the corpus", least=0)


@dataclass(kw_only=True)
class Pairs(DistanceOptions):
    pairs: str | None = option(None, "A file with the columns word1 and word2")


@dataclass(kw_only=True)
class Matrix(Words):
    r: float | None = option(
        None, "Give Minkowski distances with this exponent, not cosines", least=0.1
    )


@dataclass(kw_only=True)
class Text(Options):
    file: str | None = option(None, "A file of running text")


@dataclass(kw_only=True)
class Landmarks(Options):
    landmarks: str | None = option(None, "Words or phrases to compare with, with commas between")
    rule: str = option("predication", "How to compose", choices=RULES)
    sentences: str | None = option(
        None, "A file with the columns predicate and argument, and maybe object and landmark"
    )


def _texts(typed: list[str], file: str | None, space: Space, example: str) -> list[str]:
    """The typed words and the file's. A lone typed word must be known."""
    if len(typed) == 1 and not file:
        space.term(typed[0])
    texts = typed + (read_lines(file, "word", limits.QUERY_ROWS) if file else [])
    if not texts:
        raise SemrepError(f"Give a word or a file, as in: semrep {example} horse, or words=FILE.")
    return texts


def _deliver(table: pd.DataFrame, output: OutputOptions) -> None:
    noted = table.iloc[:, -1] != ""
    if output.out:
        with new_file(output.out, output.overwrite) as scratch:
            write_table(table, scratch, Path(output.out).suffix)
        print(f"Wrote {len(table):,} row(s) to {output.out}.")
    else:
        print_table(table if noted.any() else table.iloc[:, :-1])
    if noted.any():
        log.info("%s row(s) have unknown words; the note column names them.", f"{noted.sum():,}")


def _beside(answer: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    """The answer, with the file's other columns before its note."""
    roles = ("word1", "word2", "predicate", "argument", "object", "landmark")
    extra = given.drop(columns=list(roles), errors="ignore").reset_index(drop=True)
    joined = with_extras(answer, extra)
    return joined[[*joined.columns.drop("note"), "note"]]


@takes(Neighbors, OutputOptions, SpaceOptions)
def neighbors(
    typed: list[str], asked: Neighbors, output: OutputOptions, where: SpaceOptions
) -> None:
    space = load_with(where)
    texts = _texts(typed, asked.words, space, "neighbors")
    table = queries.neighbors(space, texts, asked.n, asked.min_frequency)
    _deliver(table if len(texts) > 1 or output.out else table.drop(columns="query"), output)


@takes(Pairs, OutputOptions, SpaceOptions)
def similarity(typed: list[str], asked: Pairs, output: OutputOptions, where: SpaceOptions) -> None:
    if len(typed) % 2 or bool(typed) == bool(asked.pairs):
        raise SemrepError(
            "Give two words, or pairs=FILE. Put quotes around a phrase: semrep similarity 'ice "
            "cream' cake."
        )
    pairs = pd.DataFrame({"word1": typed[::2], "word2": typed[1::2]})
    if asked.pairs:
        pairs = read_table(asked.pairs, ["word1", "word2"], limit=limits.QUERY_ROWS)
    space = load_with(where)
    for text in typed if len(typed) == 2 else ():
        space.term(text)
    _deliver(_beside(queries.similarity(space, pairs.word1, pairs.word2, asked.r), pairs), output)


@takes(Words, DistanceOptions, OutputOptions, SpaceOptions)
def one_to_many(
    typed: list[str],
    asked: Words,
    metric: DistanceOptions,
    output: OutputOptions,
    where: SpaceOptions,
) -> None:
    if len(typed) + bool(asked.words) < 2 or not typed:
        raise SemrepError(
            "Give a word and then others, as in: semrep one-to-many horse gallop porch."
        )
    space = load_with(where)
    space.term(typed[0])
    _deliver(
        queries.one_to_many(space, typed[0], _texts(typed[1:], asked.words, space, ""), metric.r),
        output,
    )


@takes(Matrix, OutputOptions, SpaceOptions)
def matrix(typed: list[str], asked: Matrix, output: OutputOptions, where: SpaceOptions) -> None:
    space = load_with(where)
    _deliver(
        queries.matrix(space, _texts(typed, asked.words, space, "matrix dog"), asked.r), output
    )


@takes(Words, OutputOptions, SpaceOptions)
def length(typed: list[str], asked: Words, output: OutputOptions, where: SpaceOptions) -> None:
    space = load_with(where)
    _deliver(queries.length(space, _texts(typed, asked.words, space, "length")), output)


@takes(Count, OutputOptions, SpaceOptions)
def density(typed: list[str], asked: Count, output: OutputOptions, where: SpaceOptions) -> None:
    space = load_with(where)
    _deliver(queries.density(space, _texts(typed, asked.words, space, "density"), asked.n), output)


@takes(Text, OutputOptions, SpaceOptions)
def coherence(typed: list[str], asked: Text, output: OutputOptions, where: SpaceOptions) -> None:
    if asked.file:
        with open_bytes(existing(asked.file, "file")) as file:
            typed = [*typed, decode(file.read(), asked.file)[0]]
    table = queries.coherence(load_with(where), "\n\n".join(typed))
    _deliver(table, output)
    if table.cosine.notna().any():
        print(f"Mean coherence: {table.cosine.mean():.4f}")


@takes(Landmarks, CompositionOptions, OutputOptions, SpaceOptions)
def predicate(
    typed: list[str],
    asked: Landmarks,
    how: CompositionOptions,
    output: OutputOptions,
    where: SpaceOptions,
) -> None:
    if len(typed) not in ((0,) if asked.sentences else (2, 3)):
        raise SemrepError(
            "Give a predicate, its argument and any object, as in: semrep predicate ran horse."
        )
    how.check()
    sentences = pd.DataFrame([dict(zip(("predicate", "argument", "object"), typed, strict=False))])
    if asked.sentences:
        sentences = read_table(
            asked.sentences,
            ["predicate", "argument"],
            ["object", "landmark"],
            limit=limits.STIMULUS_ROWS,
        )
    marks = [mark.strip() for mark in (asked.landmarks or "").split(",") if mark.strip()]
    if marks and "landmark" in sentences:
        raise SemrepError(f"'{asked.sentences}' has landmarks of its own. Leave out landmarks=.")
    if marks:
        sentences = sentences.merge(pd.DataFrame({"landmark": marks}), how="cross")
    elif "landmark" not in sentences and asked.rule != "predication":
        raise SemrepError(
            f"rule={asked.rule} selects no words, so give landmarks=a,b to compare with."
        )
    space = load_with(where)
    for text in typed:
        space.term(text)
    table = _beside(queries.landmarks(space, sentences, asked.rule, **how.flat()), sentences)
    if typed and marks and not output.out:
        if "selected" in table:
            print(f"Selected: {table.selected[0]}\n")
        table = table.drop(columns=["predicate", "argument", "object", "selected"], errors="ignore")
    _deliver(table, output)
