"""Norms of what people produce: free associates and category members."""

import io
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from semrep.corpus.download import fetch

STRONG = 0.10  # the least share of people who give an associate
TYPICAL = 25  # how many of a category's most produced words make semantic pairs
CALIPER = 0.5  # the greatest mismatch in log10 frequency, for prime and for target
LANDMARKS = 5  # the most landmark pairs for each meaning of a homonym


@cache
def _usf() -> pd.DataFrame:
    lines = (line for path in fetch("usf") for line in path.read_text("latin-1").splitlines())
    rows = [cells for line in lines if len(cells := line.lower().split(", ")) > 24]
    wanted = {
        0: "cue",
        1: "associate",
        4: "people",
        5: "strength",
        14: "cue_count",
        23: "associate_count",
    }
    table = pd.DataFrame(rows)[list(wanted)].rename(columns=wanted)
    for column in list(wanted.values())[2:]:
        table[column] = pd.to_numeric(table[column], errors="coerce")
    return table.dropna(subset="people").reset_index(drop=True)  # the headers have no number


def ranked_associates() -> pd.DataFrame:
    """Every pair, ranked within its cue by how many people gave it. Ties share the best rank."""
    norms = _usf()
    ranks = norms.groupby("cue").people.rank(method="min", ascending=False)
    return norms[["cue", "associate"]].assign(rank=ranks)


@cache
def _battig() -> pd.DataFrame:
    table = pd.read_csv(fetch("battig")[0], usecols=["category", "word"], keep_default_na=False)
    return table[table.word.str.strip() != ""].drop_duplicates()


def category_members() -> pd.DataFrame:
    """The words that are in one category only."""
    return _battig().drop_duplicates("word", keep=False).assign(set="battig")


def lund_conditions() -> pd.DataFrame:
    """The three conditions of the priming study, built from the norms and matched on frequency.

    Both words of every pair are in the category norms.

    - associated: at least 10% give the target to the prime, they share no category, and neither
      is a word in the name of the other's category (as in trout-fish).
    - both: as many do, and they share a category.
    - semantic: both are among a category's first 25 words and are cues of the association norms,
      and neither is listed for the other.

    From the strongest down, each associated pair takes the pair of either other condition that is
    nearest in the log Kucera-Francis frequencies of prime and target. It is left out if either is
    off by more than .5. No word is used twice in a condition.
    """
    norms, members = _usf(), _battig()
    categories = members.groupby("word").category.agg(set).to_dict()
    counts = dict(zip(norms.associate, norms.associate_count, strict=True))
    counts |= dict(zip(norms.cue, norms.cue_count, strict=True))
    listed, cues = set(zip(norms.cue, norms.associate, strict=True)), set(norms.cue)
    strong = norms[
        (norms.strength >= STRONG) & norms.cue.isin(categories) & norms.associate.isin(categories)
    ]
    strong = strong.sort_values("strength", ascending=False, kind="stable")
    pairs = list(zip(strong.cue, strong.associate, strict=True))
    kinds = {word: {word, *" ".join(names).split()} for word, names in categories.items()}
    pools = {
        "associated": [
            (a, b)
            for a, b in pairs
            if not (categories[a] & categories[b] or a in kinds[b] or b in kinds[a])
        ],
        "both": [(a, b) for a, b in pairs if categories[a] & categories[b]],
        "semantic": [
            (a, b)
            for _, words in members.groupby("category", sort=False).word
            for a, b in permutations((w for w in words.head(TYPICAL) if w in cues), 2)
            if (a, b) not in listed and (b, a) not in listed
        ],
    }
    words = {name: np.array(pool) for name, pool in pools.items()}
    logs = {
        name: np.log10([[1 + counts[w] for w in pair] for pair in pool])
        for name, pool in pools.items()
    }
    free: dict[str, Any] = {name: ~np.isnan(logs[name]).any(axis=1) for name in pools}
    rows = []
    for index, wanted in enumerate(logs["associated"]):
        gaps = {
            name: np.where(free[name], np.abs(logs[name] - wanted).max(axis=1), np.inf)
            for name in pools
        }
        chosen = {name: int(gap.argmin()) for name, gap in gaps.items()} | {"associated": index}
        if free["associated"][index] and all(
            gaps[name][i] <= CALIPER for name, i in chosen.items()
        ):
            for name, i in chosen.items():
                rows.append((name, *pools[name][i], *logs[name][i]))
                free[name] &= ~np.isin(words[name], pools[name][i]).any(axis=1)
    return pd.DataFrame(
        rows, columns=["condition", "prime", "target", "prime_log_count", "target_log_count"]
    )


def homonym_contexts() -> pd.DataFrame:
    """For each of a homonym's first two meanings, its first associate is the context.

    The meaning's next associates, up to five, are the appropriate landmarks, and those of the other
    meaning the inappropriate ones. Only associates that all three raters agreed on are used.
    """
    text = fetch("homonym_associates")[0].read_text("latin-1")
    table = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
    meanings = table[["Meaning_R1", "Meaning_R2", "Meaning_R3"]]
    agreed = table[(meanings.nunique(axis=1) == 1) & meanings.Meaning_R1.str.isdigit()]
    agreed = agreed[(agreed["associate (continued)"] == "") & (agreed.associate != agreed.probe)]
    rows = []
    for homonym, associates in agreed.drop_duplicates(["probe", "associate"]).groupby("probe"):
        lists = [list(words) for _, words in associates.groupby("Meaning_R1").associate][:2]
        for (context, *own), (_, *other) in permutations(lists, 2):
            rows += [
                (homonym, context, *marks) for marks in zip(own[:LANDMARKS], other, strict=False)
            ]
    return pd.DataFrame(rows, columns=["homonym", "context", "appropriate", "inappropriate"])
