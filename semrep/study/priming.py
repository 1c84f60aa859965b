"""Related pairs against the same targets with other primes."""

import numpy as np
import pandas as pd

from semrep.spaces.base import Space

MOST_CONTROLS = 50  # other primes for each target, so that the cost grows with the items only


class PrimedPairs:
    """Items with a `prime`, a `target` and a `condition`, within which primes are exchanged."""

    def __init__(self, space: Space, items: pd.DataFrame) -> None:
        self.primes, self.targets = space.terms(items.prime), space.terms(items.target)
        pairings = []
        for members in items.groupby("condition").indices.values():
            ring = np.random.default_rng(0).permutation(members)
            steps = np.arange(1, min(len(ring), MOST_CONTROLS + 1))
            others = ring[(np.arange(len(ring))[:, np.newaxis] + steps) % len(ring)]
            pairings.append([np.repeat(ring, len(steps)), others.ravel()])
        rows, controls = np.hstack(pairings)
        # The target itself is no control, and nor is a word that primes it in another row.
        numbers = pd.factorize(np.concatenate([items.prime, items.target]))[0]
        prime, target = numbers.reshape(2, -1)
        listed = np.isin(
            prime[controls] * len(numbers) + target[rows], prime * len(numbers) + target
        )
        keep = ~listed & (prime[controls] != target[rows])
        self.rows, self.controls = rows[keep], controls[keep]

    def distances(self, space: Space, r: float) -> dict[str, np.ndarray]:
        """`related` and mean `unrelated` distances, in any space with the same vocabulary."""
        related = space.distances(self.targets, self.primes, r)
        others = pd.Series(space.distances(self.targets[self.rows], self.primes[self.controls], r))
        unrelated = others.groupby(self.rows).mean().reindex(range(len(related)))
        return {"related": related, "unrelated": unrelated.to_numpy()}
