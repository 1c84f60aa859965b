"""In "Korea is like China", China is predicated of Korea. How much of a word is kept is the cosine
of that sentence with the word alone. The word with the longer vector should keep more, and words of
like length, or unrelated ones, about the same."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from semrep.experiments.lsa_properties import LSA_ONLY
from semrep.options import PredicationOptions
from semrep.spaces.base import Space
from semrep.stats import Effect, about_equal, higher, paired
from semrep.study import Example, Study, phrase, plots, sentences

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PAIRS_DRAWN = 6

study = Study(
    title="Asymmetric similarity",
    source="Kintsch (2001), Judgments of Similarity",
    columns=[phrase("word1"), phrase("word2")],
    key=["word1", "word2"],
    options=PredicationOptions,
    departures=[
        "The paper gives no parameters. These are its settings for similarity, with and without "
        "the predicate's own vector.",
        "A sum that holds credit cards, ten times as long as buttons, cannot have the printed "
        "cosine of .07 with it. So only the paper's differences are tested, not its values.",
    ],
)


@study.measure
def measure(
    space: Space, items: pd.DataFrame, options: PredicationOptions, rng: np.random.Generator
) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "length1": space.lengths(items.word1),
        "length2": space.lengths(items.word2),
    }
    for argument, predicate in (("word1", "word2"), ("word2", "word1")):
        composed = sentences.Composed(space, options, rng, items[predicate], items[argument])
        columns |= composed.cosines(f"{argument}_kept", items[argument])
        columns[f"selected_for_{argument}"] = composed.selected
    return columns


def kept(example: Example, *pair: str) -> list[float]:
    return [example(*pair, measure=name) for name in ("word2_kept", "word1_kept")]


@study.claim(
    "'China is like Korea' changes China less than the reverse changes Korea", primary=True
)
def korea_china(example: Example) -> Effect:
    return higher(*kept(example, "korea", "china"))


@study.claim("For 'buttons' and 'pennies' the order hardly matters (within .1)")
def buttons_pennies(example: Example) -> Effect:
    return about_equal(*kept(example, "buttons", "pennies"))


@study.claim("For 'buttons' and 'credit cards' the order hardly matters (within .1)")
def buttons_credit_cards(example: Example) -> Effect:
    return about_equal(*kept(example, "buttons", "credit cards"))


for claim in list(study.claims):
    study.claim(
        f"{claim.text}, without the predicate's vector",
        name=f"{claim.name}_without_predicate",
        at={"include_predicate": False},
    )(claim.function)


@study.claim("'China' has a longer vector than 'Korea'", only=LSA_ONLY)
def china_is_longer(example: Example) -> Effect:
    return higher(*(example("korea", measure=name) for name in ("length2", "length1")))


@study.claim("The word with the longer vector keeps more", paper="Stated", only=LSA_ONLY)
def longer_keeps_more(items: pd.DataFrame) -> Effect:
    first_is_longer = items.length1 > items.length2
    longer = items.word1_kept.where(first_is_longer, items.word2_kept)
    return paired(longer, items.word2_kept.where(first_is_longer, items.word1_kept), items.word1)


@study.table("How much of each word is kept when it is likened to the other.")
def comparisons(items: pd.DataFrame) -> pd.DataFrame:
    measures = ("length1", "length2", "word1_kept", "word2_kept")
    return sentences.beside(
        items, "word1", "word2", *measures, "selected_for_word1", "selected_for_word2"
    )


@study.table("Predication and its baselines.")
def baselines(items: pd.DataFrame) -> pd.DataFrame:
    return sentences.baseline_table(items, "word2_kept", "word1_kept", items.word1)


@study.figure("How much of each word is kept, for the first pairs.", inches=(6.0, 2.8))
def kept_by_pair(items: pd.DataFrame, axes: "Axes") -> None:
    first = items.head(MOST_PAIRS_DRAWN)
    table = first[["word1_kept", "word2_kept"]].set_axis(["First word", "Second word"], axis=1)
    plots.bars(axes, table.set_axis(first.word1 + ", " + first.word2), "Cosine with the word alone")
