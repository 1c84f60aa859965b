"""Claims about single examples, which hold or fail and have no interval."""

from typing import Any

import numpy as np

from semrep.errors import UntestableError
from semrep.stats.effect import Effect, floats, number

SAME_COSINE = 0.1  # cosines this close count as "about the same"


def observed(holds: Any, value: float, summary: str, unit: str = "value", n: int = 1) -> Effect:
    """An example with a criterion of its own."""
    if np.isnan(value):
        raise UntestableError("The example has no value in this space.")
    return Effect(float(value), unit, n, summary, holds=bool(holds))


def _against(a: np.ndarray, b: np.ndarray) -> str:
    gaps = np.abs(a - b)
    shown = "{:.3f}".format if ((gaps > 1e-10) & (gaps < 0.01)).any() else number
    return f"{', '.join(map(shown, a.ravel()))} against {', '.join(map(shown, b.ravel()))}"


def higher(larger: Any, smaller: Any) -> Effect:
    """Holds if each value in `larger` is above its partner. The estimate is the least margin."""
    a, b = floats(larger), floats(smaller)
    margins = (a - b).round(10)
    return observed(margins.min() > 0, margins.min(), _against(a, b), "margin", margins.size)


def about_equal(first: Any, second: Any, within: float = SAME_COSINE) -> Effect:
    """Holds if each value is within `within` of its partner. The estimate is the widest gap."""
    a, b = floats(first), floats(second)
    gaps = np.abs(a - b).round(10)
    return observed(gaps.max() <= within, gaps.max(), _against(a, b), "gap", gaps.size)
