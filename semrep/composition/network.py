"""The integration network of Kintsch (2001), who gives no update rule.

The argument excites each neighbour of the predicate by their cosine, and the neighbours inhibit
one another just enough to cancel the excitation on the whole. One step of that fits the paper's
Table 1; `settle` repeats the step from any starting state. The last axis holds the neighbours,
and NaN marks a place without one.
"""

import numpy as np

TOLERANCE = 0.001
_MOST_CYCLES = 1000


def _unit(values: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(values, axis=-1, keepdims=True)
    return values / np.where(lengths > 0, lengths, 1)


def net_input(cosines: np.ndarray) -> np.ndarray:
    """Excitation less inhibition, scaled so that its positive part has unit length."""
    present = ~np.isnan(cosines)
    mean = np.nansum(cosines, axis=-1, keepdims=True) / present.sum(axis=-1, keepdims=True).clip(1)
    net = np.where(present, cosines - mean, 0).round(12)
    lengths = np.linalg.norm(net.clip(0), axis=-1, keepdims=True)
    return net / np.where(lengths > 0, lengths, 1)


def activations(cosines: np.ndarray) -> np.ndarray:
    """The settled state: `max(0, cos - mean cos)`, at unit length.

    >>> activations(np.array([0.5, 0.4, 0.0, -0.1])).round(2).tolist()
    [0.83, 0.55, 0.0, 0.0]
    """
    return net_input(cosines).clip(0)


def settle(cosines: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Repeat `state = unit(max(0, state + net input))` until no node changes by the tolerance.

    Returns the final states, and the cycles that each took.
    """
    net, state = net_input(cosines), _unit(np.where(np.isnan(cosines), 0, start))
    cycles, moving = np.zeros(net.shape[:-1], int), np.ones(net.shape[:-1], bool)
    while moving.any() and cycles.max() < _MOST_CYCLES:
        following = np.where(moving[..., np.newaxis], _unit((state + net).clip(0)), state)
        cycles += moving
        moving &= np.abs(following - state).max(axis=-1) >= TOLERANCE
        state = following
    return state, cycles
