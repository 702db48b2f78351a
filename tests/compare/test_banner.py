import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from statsmodels.api import OLS, WLS, add_constant
from statsmodels.stats.multitest import multipletests

from termlens.compare.banner import Corrected, banner_of, break_down
from termlens.compare.estimates import wilson_interval
from termlens.compare.grouping import Groups, answer_groups
from termlens.core.dependence import INDEPENDENT, Repeats


def part(has, column, weights=None, repeats=INDEPENDENT, corrected=None):
    groups = answer_groups(pd.Series(column))
    return break_down(sparse.csr_array(has * 1.0), groups, weights, repeats, corrected)


def banner(has, columns, weights=None, repeats=INDEPENDENT):
    everyone = Groups(np.zeros(len(has), np.intp), pd.Index(["Total"]))
    total = break_down(sparse.csr_array(has * 1.0), everyone, weights)
    parts = {name: part(has, column, weights, repeats) for name, column in columns.items()}
    return banner_of(total, parts)


def ticks(random, n, chance=0.55):
    boxes = np.array(["App", "Phone", "Shop"])
    return np.array(["; ".join(boxes[row]) for row in random.random((n, 3)) < chance], object)


def test_letters_are_fishers_tests_under_one_false_discovery_rate():
    random = np.random.default_rng(0)
    columns = {"a": random.choice(list("xyz"), 900), "b": random.choice(list("pq"), 900)}
    lift = (columns["a"] == "y")[:, None] * np.linspace(0, 0.25, 8)
    has = random.random((900, 8)) < 0.15 + lift
    found = banner(has, columns)
    assert found.columns["letter"].tolist() == ["", *"ABCDE"]
    rows = [None, *(column == each for column in columns.values() for each in np.unique(column))]
    tests = [(item, a, b) for item in range(8) for a, b in [(1, 2), (1, 3), (2, 3), (4, 5)]]
    p = []
    for item, *sides in tests:
        table = [np.bincount(has[rows[side], item], minlength=2) for side in sides]
        p.append(min(2 * min(stats.fisher_exact(table, way)[1] for way in ("less", "greater")), 1))
    expected = np.full(found.letters.shape, "", object)
    for (item, *sides), clear in zip(tests, multipletests(p, 0.05, "fdr_bh")[0], strict=True):
        low, high = sorted(sides, key=lambda side: has[rows[side], item].mean())
        expected[item, high] += f" {' ABCDE'[low]}" * int(clear)
    assert found.letters.tolist() == [[cell.strip() for cell in row] for row in expected]
    assert found.letters[-1, 2] == "A C"


def test_weighted_shares_and_tests_agree_with_a_robust_regression():
    random = np.random.default_rng(1)
    side, weights = random.random(8000) < 0.4, random.lognormal(0, 0.6, 8000)
    has = random.random((8000, 1)) < 0.3 + 0.06 * side[:, None]
    found = part(has, side, weights)
    fit = WLS(has[:, 0] * 1.0, add_constant(side * 1.0), weights).fit(cov_type="HC0")
    np.testing.assert_allclose(found.share[:, 0], np.cumsum(fit.params))
    assert -found.z[0, 0] == pytest.approx(fit.tvalues[1], rel=0.05)
    kish = weights[side].sum() ** 2 / (weights[side] ** 2).sum()
    assert found.bases["effective_base"][1] == pytest.approx(kish)


def test_overlapping_groups_agree_with_a_regression_clustered_by_row():
    random = np.random.default_rng(2)
    column = ticks(random, 9000, 0.7)
    app, phone = (pd.Series(column).str.contains(box).to_numpy() for box in ("App", "Phone"))
    has = random.random((9000, 1)) < 0.3 + 0.08 * app[:, None]
    rows = np.concatenate([np.flatnonzero(phone), np.flatnonzero(app)])
    is_app = np.arange(len(rows)) >= phone.sum()
    fit = OLS(has[rows, 0] * 1.0, add_constant(is_app * 1.0))
    z = fit.fit(cov_type="cluster", cov_kwds={"groups": rows}).tvalues[1]
    assert part(has, column).z[0, 0] == pytest.approx(z, rel=0.05)
    assert z > 1.5 * fit.fit().tvalues[1]


@pytest.mark.parametrize("design", ["plain", "weighted", "units"])
def test_shuffled_columns_seldom_earn_a_letter(design):
    random, runs, marked = np.random.default_rng(3), 100, 0
    units = np.arange(600) // (6 if design == "units" else 1)
    n, repeats = units[-1] + 1, Repeats(units) if design == "units" else INDEPENDENT
    for _ in range(runs):
        has = (random.random((n, 6)) < np.linspace(0.03, 0.5, 6))[units]
        columns = {"a": random.choice(list("wxyz"), n)[units], "b": ticks(random, n)[units]}
        weights = random.lognormal(0, 0.9, n) if design == "weighted" else None
        marked += (banner(has, columns, weights, repeats).letters != "").any()
    assert marked <= 0.05 * runs


def test_a_small_base_is_shown_but_not_tested():
    column = np.repeat(["big", "few", "large"], [100, 20, 100])
    found = banner((column != "big")[:, None], {"size": column})
    assert found.columns["small_base"].tolist() == [False, False, True, False]
    assert found.share[0].tolist() == [120 / 220, 0, 1, 1]
    assert found.letters[0].tolist() == ["", "", "", "A"]


def test_corrected_shares_are_tested_at_their_own_precision():
    column = np.repeat(list("abc"), 2000)
    has = (np.arange(6000) % 100 < np.repeat([20, 30, 40], 2000))[:, None]
    share = np.array([[0.25], [0.35], [np.nan]])
    found = part(has, column, corrected=Corrected(share, *wilson_interval(share, share * 0 + 100)))
    assert found.share[:, 0].tolist() == [0.25, 0.35, 0.4]
    tail = stats.fisher_exact([[25, 75], [35, 65]], "less")[1]
    assert found.z[0, 0] == pytest.approx(stats.norm.ppf(tail), abs=0.01)
    assert np.isnan(found.z[1:]).all()


def test_letters_go_on_past_z():
    column = np.arange(28 * 40) // 40
    found = banner((column == 0)[:, None], {"many": column})
    assert found.letters[0, 1].endswith("Y Z AA AB")
