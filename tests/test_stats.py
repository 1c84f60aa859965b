"""Expected values come from SciPy, statsmodels, or the definition worked out the slow way."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as formulas
from scipy import stats as scipy_stats
from scipy.spatial.distance import pdist, squareform

from semrep import stats
from semrep.errors import UntestableError
from semrep.stats.jackknife import paired_difference
from semrep.verdicts import verdict


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("n", "shift"), [(2, 1), (5, 0.5), (40, -0.3), (5000, 3)])
def test_paired(rng, n, shift):
    a, b = rng.normal(shift, size=n), rng.normal(size=n)
    effect, test = stats.paired(a, b), scipy_stats.ttest_rel(a, b)
    assert (effect.estimate * n**0.5, effect.p) == pytest.approx((test.statistic, test.pvalue))
    tails = scipy_stats.nct.sf(test.statistic, n - 1, np.array(effect.bounds) * n**0.5)
    np.testing.assert_allclose(tails, [0.025, 0.975, 0.05, 0.95], atol=1e-6)


def test_paired_averages_clusters_first(rng):
    table = pd.DataFrame(
        {"a": rng.normal(size=30), "b": rng.normal(size=30), "c": rng.integers(0, 7, 30)}
    )
    means = table.groupby("c").mean()
    assert stats.paired(table.a, table.b, table.c).p == pytest.approx(
        scipy_stats.ttest_rel(means.a, means.b).pvalue
    )


def test_contrast_of_few_items_is_the_t_test(rng):
    values, first = rng.normal(size=11), np.arange(11) < 4
    assert stats.contrast(values, first).p == pytest.approx(
        scipy_stats.ttest_ind(values[first], values[~first]).pvalue
    )


def test_correlations(rng):
    x, z = rng.normal(size=(2, 25))
    y = x + z + rng.normal(size=25)
    expected = scipy_stats.pearsonr(x, y)
    assert (stats.correlation(x, y).estimate, *stats.correlation(x, y).interval) == pytest.approx(
        (expected.statistic, *expected.confidence_interval())
    )
    assert stats.correlation(x, y.round(), ranks=True).estimate == pytest.approx(
        scipy_stats.spearmanr(x, y.round()).statistic
    )
    fit = formulas.ols("y ~ x + z", pd.DataFrame({"x": x, "y": y, "z": z})).fit()
    t = fit.tvalues["x"]
    assert stats.partial_correlation(x, y, pd.DataFrame({"z": z})).estimate == pytest.approx(
        t / np.sqrt(t**2 + fit.df_resid)
    )


def test_the_jackknife_equals_recomputing_without_each_cluster(rng):
    x, y, clusters = rng.normal(size=60), rng.normal(size=60), np.arange(60) % 9
    left_out = [np.arctanh(np.corrcoef(x[clusters != c], y[clusters != c])[0, 1]) for c in range(9)]
    margin = scipy_stats.t.ppf(0.975, 8) * np.sqrt(8 * np.var(left_out))
    center = np.arctanh(np.corrcoef(x, y)[0, 1])
    assert stats.correlation(x, y, clusters).interval == pytest.approx(
        np.tanh([center - margin, center + margin])
    )


def test_share():
    expected = scipy_stats.binomtest(9, 10).proportion_ci()
    assert stats.share([1] * 9 + [0]).interval == pytest.approx(
        (expected.low - 0.5, expected.high - 0.5)
    )


def test_separation_agrees_with_every_permutation(rng):
    groups = np.array([0, 0, 0, 1, 1, 2, 2])
    distances = pdist(rng.normal(size=(7, 3)) + groups[:, None] * 0.6)

    def gap(labels):
        same = pdist(np.array(labels)[:, None]) == 0
        return (distances[~same].mean() - distances[same].mean()) / distances.std()

    effect = stats.separation(squareform(distances), groups, rng)
    exact = np.mean([gap(labels) >= gap(groups) - 1e-9 for labels in set(permutations(groups))])
    assert effect.estimate == pytest.approx(gap(groups))
    assert effect.p == pytest.approx(2 * min(exact, 1 - exact), abs=0.06)


def _crossed(rng):
    item, person = np.divmod(np.arange(15 * 20), 20)
    rating = rng.normal(size=15)[item] + rng.normal(size=20)[person] + rng.normal(size=300)
    return stats.correlation(rng.normal(size=15)[item], rating, (item, person))


def _clustered(rng):
    cluster = np.arange(120) // 5
    x, y, z = rng.normal(size=(3, 24))[:, cluster] + rng.normal(size=(3, 120))
    return x, y, z, cluster


def _many_small_groups(rng):
    return stats.separation(squareform(pdist(rng.normal(size=(39, 4)))), np.arange(39) % 13, rng)


NULL_EFFECTS = {
    "five pairs": lambda rng: stats.paired(*rng.normal(size=(2, 5))),
    "crossed correlation": _crossed,
    "clustered contrast": lambda rng: (lambda x, y, z, c: stats.contrast(x, c < 8, c))(
        *_clustered(rng)
    ),
    "difference": lambda rng: (lambda x, y, z, c: stats.correlation_difference((x, z), (y, z), c))(
        *_clustered(rng)
    ),
    "separation": _many_small_groups,
}


@pytest.mark.parametrize("name", NULL_EFFECTS)
def test_false_positives_are_near_five_percent(name, rng):
    intervals = [NULL_EFFECTS[name](rng).interval for _ in range(400)]
    assert 0.015 <= np.mean([low > 0 or high < 0 for low, high in intervals]) <= 0.085


def test_the_interval_between_spaces_is_paired_and_calibrated(rng):
    misses, widths = [], []
    for _ in range(300):
        shared = rng.normal(0.8, size=40)
        a, b = (stats.paired(shared + rng.normal(0, 0.2, 40), np.zeros(40)) for _ in range(2))
        low, high = paired_difference(a.estimate - b.estimate, a.leave_outs, b.leave_outs)
        misses.append(low > 0 or high < 0)
        widths.append((high - low) / np.ptp(a.interval))
    assert 0.015 <= np.mean(misses) <= 0.085 and np.mean(widths) < 0.5


@pytest.mark.parametrize(
    ("low", "high", "published", "absence", "expected"),
    [
        (0.1, 0.7, 0.6, False, "replicated"),
        (0.7, 0.9, 0.6, False, "replicated"),
        (0.1, 0.2, np.nan, False, "replicated"),
        (0.1, 0.5, 0.6, False, "weaker"),
        (-0.1, 0.5, 0.6, False, "not_replicated"),
        (-0.1, 0.7, 0.6, False, "inconclusive"),
        (-0.1, 0.1, np.nan, False, "inconclusive"),
        (-0.5, -0.1, 0.6, False, "contradicted"),
        (0.01, 0.09, np.nan, True, "replicated"),
        (0.01, 0.3, np.nan, True, "contradicted"),
        (-0.05, 0.3, np.nan, True, "inconclusive"),
    ],
)
def test_the_verdict_rule(low, high, published, absence, expected):
    effect = stats.Effect(
        (low + high) / 2, "r", 9, "", bounds=(low, high, low + 0.005, high - 0.005)
    )
    assert verdict(effect, published, absence) == expected


def test_examples_hold_or_fail():
    assert [verdict(stats.higher(a, 0.2)) for a in (0.3, 0.2, [0.3, 0.1])] == [
        "holds",
        "fails",
        "fails",
    ]
    assert [verdict(stats.about_equal(a, 0.2)) for a in (0.3, 0.31)] == ["holds", "fails"]


@pytest.mark.parametrize(
    "test",
    [
        lambda: stats.paired([1], [0]),
        lambda: stats.paired([1, 2], [0, 1]),
        lambda: stats.correlation([1, 1, 1, 1], [1, 2, 3, 4]),
        lambda: stats.correlation([1, 2, 3, 5], [1, 2, 3, 4], list("aabb")),
        lambda: stats.higher(np.nan, 0),
    ],
)
def test_too_little_is_untestable_and_never_a_number(test):
    with pytest.raises(UntestableError):
        test()
