"""First answers on the command line, batches against gensim, and the explorer's answers."""

import statistics
import subprocess
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np
from gensim.models import KeyedVectors
from harness import SEMREP, Cost, call, faster, heading, process, report, within

import semrep
from semrep import queries

PAIRS, NEIGHBORHOODS, REQUESTS = 100_000, 5_000, 20


def first_answers() -> None:
    heading("First answers")
    within("semrep --help", process(*SEMREP, "--help"), 0.3)
    within("semrep neighbors horse", process(*SEMREP, "neighbors", "horse"), 1)
    within(
        "semrep neighbors horse space=hal", process(*SEMREP, "neighbors", "horse", "space=hal"), 3
    )


def batches(rng: np.random.Generator) -> None:
    heading("Batches")
    lsa, hal = semrep.load("lsa"), semrep.load("hal")
    first, second = rng.choice(lsa.words, (2, PAIRS)).tolist()
    words = rng.choice(lsa.words, NEIGHBORHOODS, replace=False).tolist()
    peer = KeyedVectors(lsa.dimensions)
    peer.add_vectors(lsa.words, lsa.vectors(lsa.words))
    peer.fill_norms()
    hal.similarity("horse", "gallop")  # loading is not part of a batch
    jobs = {
        f"{PAIRS:,} pairs": (
            lambda space: queries.similarity(space, first, second),
            lambda: [peer.similarity(a, b) for a, b in zip(first, second, strict=True)],
        ),
        f"{NEIGHBORHOODS:,} neighbourhoods": (
            lambda space: queries.neighbors(space, words, 20),
            lambda: [peer.most_similar(word, topn=20) for word in words],
        ),
    }
    for name, (ours, theirs) in jobs.items():
        # Once each, for a second time would find the neighbourhoods remembered.
        report(f"{name}, gensim", rival := call(theirs, 1)[0])
        faster(f"{name}, LSA", call(lambda job=ours: job(lsa), 1)[0], [rival], 2)
        report(f"{name}, HAL", call(lambda job=ours: job(hal), 1)[0])


def explorer(rng: np.random.Generator) -> None:
    heading("The explorer: the median answer to new words, over HTTP")
    words = iter(rng.permutation(semrep.load("lsa").words[100:5000]).tolist())
    forms = {
        "neighbors": lambda: {"word": next(words), "beside": ""},
        "similarity": lambda: {
            "text": "\n".join(f"{next(words)}\t{next(words)}" for _ in range(50))
        },
        "predicate": lambda: (
            {name: next(words) for name in ("predicate", "argument", "landmarks")} | {"m": 500}
        ),
    }
    with subprocess.Popen(
        [*SEMREP, "explore", "space=lsa,hal"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        try:
            address = server.stdout.readline().split()[2]
            for space, target in (("lsa", 0.1), ("hal", 0.3)):
                for view, form in forms.items():
                    urls = [
                        f"{address}{view}?{urlencode(form() | {'space': space})}"
                        for _ in range(REQUESTS)
                    ]
                    times = [
                        call(lambda url=url: urlopen(url).read(), 1)[0].seconds for url in urls
                    ]
                    within(
                        f"{view}, {space} (slowest {max(times):.3f} s)",
                        Cost(statistics.median(times)),
                        target,
                    )
        finally:
            server.terminate()


if __name__ == "__main__":
    first_answers()
    batches(np.random.default_rng(0))
    explorer(np.random.default_rng(1))
