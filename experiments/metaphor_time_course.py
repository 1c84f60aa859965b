"""The network holds the neighbours of the vehicle. Its input comes from the topic, for the
metaphor, or from a literal property. Each cycle adds the net input to the activations, cuts them
off at zero and scales them to unit length, until none changes by .001. After a neutral prime all
nodes start equally active; after a related prime they start where the other sentence left them."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from semrep.composition.network import settle
from semrep.composition.predication import nearest_to_predicates
from semrep.options import NeighborhoodOptions
from semrep.spaces.base import Space
from semrep.stats import Effect, higher, paired
from semrep.study import Example, Study, note, phrase, plots
from semrep.study.sentences import beside

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CYCLES = ("metaphor", "metaphor_primed", "literal_sentence", "literal_primed")

study = Study(
    title="The time course of metaphors",
    source="Kintsch (2001), Metaphors, and Kintsch (2000)",
    columns=[
        note("sentence"),
        phrase("argument", "The metaphor's topic"),
        phrase("predicate", "Its vehicle"),
        phrase("literal", "A literal property of the vehicle"),
    ],
    key=["argument"],
    options=NeighborhoodOptions,
    departures=[
        "The paper gives no update rule, so only the directions compare, not the numbers of "
        "cycles.",
        "Any uneven start can slow such a network. So there is a control in which the prime's "
        "activations are shuffled over the nodes.",
        "Only lawyer, shark and swim are the paper's; the other literal properties are "
        "model-written.",
    ],
)


@study.measure
def measure(
    space: Space, items: pd.DataFrame, options: NeighborhoodOptions, rng: np.random.Generator
) -> dict[str, Any]:
    topics, properties = space.terms(items.argument), space.terms(items.literal)
    ids, cosines = nearest_to_predicates(
        space, space.terms(items.predicate), topics + properties, options
    )
    figurative, literal = (
        space.word_cosines(side, ids) + 0 * cosines for side in (topics, properties)
    )
    after_metaphor, metaphor = settle(figurative, np.ones(ids.shape))
    after_literal, literal_sentence = settle(literal, np.ones(ids.shape))
    return {
        "metaphor": metaphor,
        "metaphor_primed": settle(figurative, after_literal)[1],
        "metaphor_shuffled_prime": settle(figurative, rng.permuted(after_literal, axis=1))[1],
        "literal_sentence": literal_sentence,
        "literal_primed": settle(literal, after_metaphor)[1],
        "literal_shuffled_prime": settle(literal, rng.permuted(after_metaphor, axis=1))[1],
    }


@study.claim("'Sharks can swim' slows 'My lawyer is a shark'", primary=True)
def literal_prime_slows(example: Example) -> Effect:
    return higher(
        example("lawyer", measure="metaphor_primed"), example("lawyer", measure="metaphor")
    )


@study.claim("'My lawyer is a shark' slows 'Sharks can swim'", primary=True)
def metaphor_prime_slows(example: Example) -> Effect:
    return higher(
        example("lawyer", measure="literal_primed"), example("lawyer", measure="literal_sentence")
    )


@study.claim("Literal primes slow metaphors")
def literal_primes_slow(items: pd.DataFrame) -> Effect:
    return paired(items.metaphor_primed, items.metaphor, items.predicate)


@study.claim("Metaphors slow literal sentences")
def metaphor_primes_slow(items: pd.DataFrame) -> Effect:
    return paired(items.literal_primed, items.literal_sentence, items.predicate)


@study.claim("A related prime slows more than the same activations, shuffled", primary=True)
def beyond_any_prime(items: pd.DataFrame) -> Effect:
    related = (items.metaphor_primed + items.literal_primed) / 2
    shuffled = (items.metaphor_shuffled_prime + items.literal_shuffled_prime) / 2
    return paired(related, shuffled, items.predicate)


@study.table("Cycles to settle.")
def cycles(items: pd.DataFrame) -> pd.DataFrame:
    controls = ("metaphor_shuffled_prime", "literal_shuffled_prime")
    return beside(items, "argument", "predicate", "literal", *CYCLES, *controls)


@study.figure("Mean cycles to settle, with standard errors.", inches=(6.0, 2.8))
def settling(items: pd.DataFrame, axes: "Axes") -> None:
    primes = ["Neutral prime", "Related prime", "Shuffled prime"]
    columns = {
        "Metaphor": [*CYCLES[:2], "metaphor_shuffled_prime"],
        "Literal sentence": [*CYCLES[2:], "literal_shuffled_prime"],
    }
    both = pd.concat(
        {name: items[names].set_axis(primes, axis=1) for name, names in columns.items()}
    )
    plots.mean_bars(axes, both, both.index.get_level_values(0), "Cycles")


study.untestable(
    "comprehension_times",
    "People take longer on a metaphor after a literal prime, and the reverse",
    "The times of Glucksberg et al. (1997) and Gernsbacher et al. (1995) are not public.",
)
