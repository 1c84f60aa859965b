"""Correlations, and differences between them."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from semrep.errors import UntestableError
from semrep.stats.effect import QUANTILES, Effect, floats, require
from semrep.stats.jackknife import clusterings, jackknife, leave_out

_NO_SPREAD = 1e-10
_SPEARMAN_VARIANCE = 1.06  # relative to Pearson's (Fieller, Hartley & Pearson, 1957)


def _moments(x: Any, y: Any, ranks: bool) -> np.ndarray:
    """1, x, y, xx, yy and xy for each row; all zero where either value is missing."""
    pairs = np.stack([floats(x), floats(y)], axis=1)
    present = ~np.isnan(pairs).any(axis=1)
    require(int(present.sum()), 4)
    pairs = pairs[present]
    if pairs.std(axis=0).min() <= _NO_SPREAD:
        raise UntestableError("One of the two measures is the same for every item.")
    if ranks:
        pairs = pd.DataFrame(pairs).rank().to_numpy()
    a, b = ((pairs - pairs.mean(axis=0)) / pairs.std(axis=0)).T
    moments = np.zeros((len(present), 6))
    moments[present] = np.stack([np.ones(len(a)), a, b, a * a, b * b, a * b], axis=1)
    return moments


def _r(sums: np.ndarray) -> np.ndarray:
    n, x, y, xx, yy, xy = sums.T
    spreads = np.stack([xx - x * x / n, yy - y * y / n])
    spreads[spreads < 1e-9] = np.nan
    return ((xy - x * y / n) / np.sqrt(spreads.prod(axis=0))).clip(-1, 1)


def _fisher(r: Any) -> np.ndarray:
    return np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12))


def correlation(x: Any, y: Any, cluster: Any = None, ranks: bool = False) -> Effect:
    """Pearson's r or, with `ranks`, Spearman's rho. Pairs with a NaN are left out.

    The interval is Fisher's or, with `cluster` labels (a tuple of two if crossed), a jackknife's
    on Fisher's scale.
    """
    moments = _moments(x, y, ranks)
    present = moments[:, 0] > 0
    moments, ways = moments[present], [way[present] for way in clusterings(cluster, x)]
    r, n = float(_r(moments.sum(axis=0))), len(moments)
    if cluster is None:
        error = np.sqrt((_SPEARMAN_VARIANCE if ranks else 1) / (n - 3))
        bounds = _fisher(r) + special.ndtri(QUANTILES) * error
        p = float(2 * special.ndtr(-abs(_fisher(r)) / error))
        leave_outs, method = [leave_out(moments, _r, ways[0])], "Fisher's interval"
    else:
        bounds, p, leave_outs, method = jackknife(moments, _r, ways, _fisher)
    unit = "rho" if ranks else "r"
    return Effect(r, unit, n, "", method, tuple(np.tanh(bounds)), p, leave_outs=leave_outs)


def partial_correlation(x: Any, y: Any, controls: pd.DataFrame, cluster: Any = None) -> Effect:
    """The correlation of x and y once both are regressed on the controls."""
    from statsmodels.regression.linear_model import OLS

    design = np.column_stack([np.ones(len(controls)), floats(controls)])
    present = ~np.isnan(np.column_stack([floats(x), floats(y), design])).any(axis=1)
    require(int(present.sum()), design.shape[1] + 4)
    residuals = np.full((2, len(design)), np.nan)
    for residual, values in zip(residuals, (x, y), strict=True):
        residual[present] = OLS(floats(values)[present], design[present]).fit().resid
    return correlation(pd.Series(residuals[0], controls.index), residuals[1], cluster)


def correlation_difference(
    higher: tuple[Any, Any], lower: tuple[Any, Any], cluster: Any = None, ranks: bool = False
) -> Effect:
    """The correlation of one pair of columns less that of another.

    All four have the same rows. To compare two groups of rows, set the others to NaN.
    """
    moments = np.hstack([_moments(*higher, ranks), _moments(*lower, ranks)])
    present = moments[:, [0, 6]].any(axis=1)
    moments, ways = moments[present], [way[present] for way in clusterings(cluster, higher[0])]
    bounds, p, leave_outs, method = jackknife(
        moments, lambda sums: _r(sums[..., :6]) - _r(sums[..., 6:]), ways
    )
    first, second = _r(moments.sum(axis=0).reshape(2, 6))
    unit = "rho" if ranks else "r"
    return Effect(
        float(first - second),
        f"{unit} difference",
        len(moments),
        f"{unit} {first:.2f} against {second:.2f}",
        method,
        tuple(bounds),
        p,
        leave_outs=leave_outs,
    )
