"""Within each set of words, distances between categories are compared with distances within them.
Every word is in many distances, so they are not independent: the paper's ANOVA is shown, but the
verdict rests on permuting the category labels. A word labelled "a/b" is left out of the test and
placed on the line from category a (0) to category b (1)."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from semrep.errors import UntestableError
from semrep.options import DistanceOptions
from semrep.spaces.base import Space
from semrep.stats import Effect, observed, separation
from semrep.study import Example, Study, label, phrase, plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FIGURES = {
    "semantic": "figure_2",
    "grammatical": "figure_3",
    "determiners": "figure_4",
    "verb_forms": "figure_5",
}
MOST_CATEGORIES_DRAWN, MOST_WORDS_DRAWN = 8, 56

study = Study(
    title="Semantic and grammatical categories",
    source="Burgess (1998), Figures 2 to 5 and note 3",
    columns=[
        label("set", "Words that are scaled and tested together"),
        label("category", "The word's category; a/b for a word between two others"),
        phrase("word"),
    ],
    key=["word"],
    options=DistanceOptions,
    departures=[
        "The figures' words are not in the text, but for the ten determiners, sketch, building, "
        "seen, praised and flattered. The others are model-written to fit its description.",
        "Figure 3's caption says locations where the text says prepositions. Both are included.",
        "'Straddling' two classes is taken as lying in the middle half between them.",
    ],
)


def is_between(items: pd.DataFrame) -> np.ndarray:
    """Whether a category is "a/b", where a and b are categories too."""
    names = set(items.category)
    between = [name for name in names if name.count("/") == 1 and set(name.split("/")) <= names]
    return items.category.isin(between).to_numpy()


@study.measure
def measure(space: Space, items: pd.DataFrame, options: DistanceOptions) -> dict[str, Any]:
    measures = pd.DataFrame(np.nan, items.index, ["within", "between", "position"])
    for _, words in items.groupby("set"):
        distances, categories = (
            space.distance_matrix(words.word, options.r),
            words.category.to_numpy(),
        )
        codes, plain = pd.factorize(categories)[0], ~is_between(words)
        same = codes[:, np.newaxis] == codes
        others = ~np.eye(len(words), dtype=bool)

        def mean_distance(to: np.ndarray) -> np.ndarray:
            with np.errstate(invalid="ignore"):
                return np.sum(distances, axis=1, where=to) / to.sum(axis=1)  # noqa: B023

        measures.loc[words.index, "within"] = mean_distance(same & others & plain)
        measures.loc[words.index, "between"] = mean_distance(~same & plain)
        for name in set(categories[~plain]):
            first, second = (categories == side for side in name.split("/"))
            lean = mean_distance(first & others) - mean_distance(second & others)
            position = (lean - lean[first].mean()) / (lean[second].mean() - lean[first].mean())
            measures.loc[words.index[categories == name], "position"] = position[categories == name]
    return dict(measures)


@study.claim("Categories lie apart: {}", paper="Reliable by ANOVA", each="set", primary=True)
def apart(
    space: Space, items: pd.DataFrame, options: DistanceOptions, rng: np.random.Generator
) -> Effect:
    words = items[~is_between(items)]
    return separation(space.distance_matrix(words.word, options.r), words.category, rng)


@study.claim("'sketch' and 'building' straddle nouns and verbs", paper="Seen in Figure 3")
def ambiguous_words_straddle(example: Example) -> Effect:
    positions = example(["sketch", "building"], measure="position")
    summary = "at {:.2f} and {:.2f}, from nouns (0) to verbs (1)".format(*positions)
    off_center = np.abs(positions - 0.5).max()
    return observed(off_center <= 0.25, off_center, summary, "gap", 2)


@study.claim("'seen' has moved to the past tenses", paper="Seen in Figure 5")
def seen_migrates(example: Example) -> Effect:
    position = example("seen", measure="position")
    summary = f"at {position:.2f}, from participles (0) to past tenses (1)"
    return observed(position > 0.5, position, summary, "position")


@study.table("Note 3's ANOVA of distances within and between categories. Its p is too small.")
def note_3_anova(space: Space, items: pd.DataFrame, options: DistanceOptions) -> pd.DataFrame:
    from statsmodels.stats.oneway import anova_oneway

    rows = []
    for name, words in items[~is_between(items)].groupby("set", sort=False):
        distances, codes = (
            space.distance_matrix(words.word, options.r),
            pd.factorize(words.category)[0],
        )
        same, once = codes[:, np.newaxis] == codes, np.tri(len(words), k=-1, dtype=bool)
        within, between = distances[once & same], distances[once & ~same]
        if min(len(within), len(between)) > 1:
            test = anova_oneway([within, between], use_var="equal")
            means = {
                "set": name,
                "words": len(words),
                "within": within.mean(),
                "between": between.mean(),
            }
            rows.append(means | {"F": test.statistic, "df": int(test.df_denom), "p": test.pvalue})
    if not rows:
        raise UntestableError("No set has two categories with two words each.")
    return pd.DataFrame(rows)


@study.figure(
    "Two-dimensional scaling of the set: {}.", each="set", names=FIGURES, inches=(6.5, 4.4)
)
def scaling(space: Space, items: pd.DataFrame, options: DistanceOptions, axes: "Axes") -> None:
    if len(items) > MOST_WORDS_DRAWN:
        drawn = items.category.unique()[:MOST_CATEGORIES_DRAWN]
        some = (
            items[items.category.isin(drawn)]
            .groupby("category")
            .head(MOST_WORDS_DRAWN // len(drawn))
        )
        axes.set_title(f"The first words of {len(drawn)} categories: {len(some)} of {len(items):,}")
        items = some
    if len(items) < 3:
        raise UntestableError("Scaling takes at least three words.")
    plots.word_map(axes, space.distance_matrix(items.word, options.r), items.word, items.category)


study.untestable(
    "au_sorting",
    "The scaling of implicit-causality verbs resembles people's sorting of them",
    "Au's (1986) sorting data are not public.",
)
study.untestable(
    "cop_arrested",
    "Noun-verb distances predict the cost of reading 'the cop arrested ...'",
    "The reading times of Burgess and Lund (1997) are not public.",
)
