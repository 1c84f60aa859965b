"""What every test returns."""

from dataclasses import dataclass, field
from math import nan
from typing import Any

import numpy as np

from semrep.errors import UntestableError

# Intervals are computed at 95%, and at 90% for two one-sided tests of equivalence.
QUANTILES = np.array([0.025, 0.975, 0.05, 0.95])

LeaveOut = dict[str, float]  # the estimate without each cluster, by the cluster's name


@dataclass(frozen=True)
class Effect:
    """An estimate with its interval or, for a single example, whether the claim holds."""

    estimate: float
    unit: str
    n: int
    summary: str
    method: str = "one example"
    bounds: tuple[float, ...] = (nan, nan, nan, nan)  # at QUANTILES
    p: float = nan
    holds: bool | None = None
    leave_outs: list[LeaveOut] = field(default_factory=list, repr=False)

    @property
    def interval(self) -> tuple[float, ...]:
        """The 95% interval."""
        return self.bounds[:2]

    def __str__(self) -> str:
        if self.holds is not None:
            return self.summary
        low, high = self.interval
        return f"{self.unit} = {self.estimate:.2f} [{low:.2f}, {high:.2f}], {p_text(self.p)}"


def p_text(p: float) -> str:
    return "p < .001" if p < 0.001 else f"p = {p:.3f}".replace("0.", ".")


def number(value: float) -> str:
    """A value as the papers print them."""
    return (
        f"{value:,.0f}" if abs(value) >= 100 or (value % 1 == 0 and value > 1) else f"{value:.2f}"
    )


def require(count: int, fewest: int, what: str = "items") -> None:
    if count < fewest:
        raise UntestableError(f"The test needs at least {fewest} {what}, and there are {count}.")


def floats(values: Any) -> np.ndarray:
    return np.asarray(values, dtype=float)
