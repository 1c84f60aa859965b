"""Priming is the distance of a target from the other primes of its condition, less that from its
own prime. Pairs are semantic only, associated only, or both. The paper reports priming for the two
semantic conditions and none for association alone, so the primary test is the interaction."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from semrep.options import DistanceOptions
from semrep.spaces.base import Space
from semrep.stats import Effect, contrast, paired
from semrep.study import Study, label, phrase, plots
from semrep.study.priming import PrimedPairs
from semrep.study.stimuli import SOURCE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SEMANTIC = {"condition": ["semantic", "both"]}

study = Study(
    title="Semantic and associative priming",
    source="Burgess (1998), Table 3, after Lund, Burgess and Atchley (1995)",
    columns=[
        label("condition", "How the pair is related", "semantic", "associated", "both"),
        phrase("prime"),
        phrase("target"),
    ],
    options=DistanceOptions,
    departures=[
        "The paper prints 9 of Chiarello et al.'s (1990) pairs. The other 135 are model-written, "
        "and "
        "were checked against the association norms of Nelson, McEvoy and Schreiber (1998).",
        "Each target is compared with the other primes of its condition (up to 50), not with one.",
    ],
)


@study.measure
def measure(space: Space, items: pd.DataFrame, options: DistanceOptions) -> dict[str, Any]:
    distances = PrimedPairs(space, items).distances(space, options.r)
    return distances | {"priming": distances["unrelated"] - distances["related"]}


@study.claim(
    "Semantic pairs prime more than pairs that are only associated",
    paper="Priming in both semantic conditions, none for association",
    primary=True,
)
def interaction(items: pd.DataFrame) -> Effect:
    return contrast(items.priming, items.condition != "associated", items.target)


@study.claim("Semantic-only pairs prime", paper="Robust", where={"condition": "semantic"})
def semantic(items: pd.DataFrame) -> Effect:
    return paired(items.unrelated, items.related, items.target)


study.claim(
    "Semantic and associated pairs prime", name="both", paper="Robust", where={"condition": "both"}
)(semantic)
study.claim(
    "Pairs that are only associated do not prime",
    name="associated",
    paper="No priming",
    where={"condition": "associated"},
    absence=True,
)(semantic)


@study.table("The pairs that the paper prints.", where={SOURCE: "published"})
def table_3(items: pd.DataFrame) -> pd.DataFrame:
    return items[["condition", "prime", "target", "related", "unrelated", "priming"]]


@study.table("Mean distances by condition.")
def means(items: pd.DataFrame) -> pd.DataFrame:
    by_condition = items.groupby("condition", sort=False)
    table = by_condition[["related", "unrelated", "priming"]].mean()
    return table.assign(pairs=by_condition.size()).reset_index()


@study.figure("Mean priming, with its standard error.", inches=(4.2, 3.0))
def priming(items: pd.DataFrame, axes: "Axes") -> None:
    plots.mean_bars(axes, items[["priming"]], items.condition, "Unrelated less related distance")


study.untestable(
    "lexical_decisions",
    "People's lexical decisions are primed in all three conditions",
    "The response times are not public. The study spp_priming uses other people's.",
)
study.untestable(
    "visual_neglect",
    "Patients with neglect show semantic-only priming from unseen primes",
    "The data of Cushman, Burgess and Maxfield (1993) are not public.",
)
