import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse

from termlens import (
    changing_terms,
    compare_groups,
    fit_coder,
    fit_network,
    mean_by_group,
    net_promoter,
    select_terms,
    trend,
)
from termlens.core.dependence import Repeats, read_units

WORDS = np.array([a + b + c for a in "bdgklmprst" for b in "aeiou" for c in ("lo", "ra", "ki")])


def answers(rng, rows, words=5):
    return pd.Series([" ".join(each) for each in rng.choice(WORDS, (rows, words))])


def clustered(y, x, unit, weights=1.0):
    options = {"groups": unit, "use_correction": False}
    return sm.WLS(y, x, weights).fit(cov_type="cluster", cov_kwds=options)


@pytest.fixture
def panel():
    rng = np.random.default_rng(0)
    unit = rng.integers(80, size=900)
    y = rng.normal(size=80)[unit] + rng.normal(size=900)
    columns = {"unit": unit, "y": y, "group": rng.integers(3, size=900)}
    dates = np.datetime64("2020-01") + columns["group"]
    return pd.DataFrame(columns | {"weight": rng.lognormal(0, 0.5, 900), "date": dates})


@pytest.mark.parametrize("weighted", [False, True])
def test_errors_of_means_and_trends_match_statsmodels(panel, weighted):
    weights = panel.weight if weighted else None
    means = mean_by_group(panel.y, panel.group, weights=weights, unit=panel.unit)
    periods = trend(panel.date, panel.y, period="month", weights=weights, unit=panel.unit).table
    for group, rows in panel.groupby("group"):
        fit = sm.WLS(rows.y, np.ones(len(rows)), rows.weight if weighted else 1.0).fit(
            cov_type="cluster", cov_kwds={"groups": rows.unit}
        )
        for table in (means, periods):
            assert table.estimate[group] == pytest.approx(fit.params.item())
            assert table.standard_error[group] == pytest.approx(fit.bse.item())
    assert "Rows of one unit" in means.attrs["notes"][0]


def test_a_smoothed_trend_allows_for_units_that_span_periods(panel):
    table = trend(panel.date, panel.y, period="month", reach=1, unit=panel.unit).table
    kernel = np.where(panel.group == 1, 1, 0.5)
    expected = mean_by_group(panel.y, weights=kernel, unit=panel.unit).iloc[0]
    assert (table.smooth_low[1], table.smooth_high[1]) == pytest.approx(
        (expected.low, expected.high)
    )


def test_the_error_of_nps_matches_statsmodels(panel):
    ratings = (7 + 2 * panel.y).round().clip(0, 10)
    votes = 100.0 * (ratings >= 9) - 100.0 * (ratings <= 6)
    fit = sm.OLS(votes, np.ones(900)).fit(cov_type="cluster", cov_kwds={"groups": panel.unit})
    mentions = pd.DataFrame({"even": panel.unit % 2 == 0})
    found = net_promoter(ratings, mentions=mentions, unit=panel.unit)
    assert found.standard_error == pytest.approx(fit.bse.item())
    assert (found.high - found.low) / 3.92 == pytest.approx(fit.bse.item(), rel=0.05)
    gap = clustered(votes, sm.add_constant(mentions * 1.0), panel.unit).bse["even"]
    assert (found.points.high - found.points.low).item() / 3.92 == pytest.approx(gap, rel=0.15)


@pytest.mark.parametrize("binary", [False, True])
def test_errors_of_drivers_match_statsmodels(binary):
    rng = np.random.default_rng(1)
    unit = np.repeat(np.arange(600), 5)
    has = pd.DataFrame({"steady": rng.random(600)[unit] < 0.4, "passing": rng.random(3000) < 0.4})
    y = 1.5 * rng.normal(size=600)[unit] + rng.normal(size=3000)
    y = (y > 0) * 1.0 if binary else y
    model = (sm.Logit if binary else sm.OLS)(y, sm.add_constant(has * 1.0))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": unit}, disp=False)
    found = select_terms(
        [f"note {n}" for n in range(3000)], y, predictors=has, words=False, unit=unit
    )
    terms = found.terms.set_index("term").loc[has.columns]
    np.testing.assert_allclose((terms.high - terms.low) / 3.92, fit.bse[has.columns], rtol=0.08)


def test_variance_ratios_match_the_dense_covariance(panel):
    rng = np.random.default_rng(2)
    present, w = (rng.random((900, 4)) < 0.3) * 1.0, panel.weight.to_numpy()
    found = Repeats(panel.unit.to_numpy()).dependence(panel.y.to_numpy())
    assert np.median(found.correlation) == pytest.approx(0.5, abs=0.1)
    covariance = np.equal.outer(found.clusters, found.clusters) * found.correlation
    np.fill_diagonal(covariance, 1)
    z = w[:, None] * (present - np.average(present, 0, w))
    expected = np.diag(z.T @ covariance @ z) / (z**2).sum(0)
    np.testing.assert_allclose(found.variance_ratios(sparse.csr_array(present), w), expected)


@pytest.mark.parametrize("words", [5, 30])
@pytest.mark.parametrize("times", [2, 3, 8])
def test_entering_every_row_again_adds_no_evidence(words, times):
    rng = np.random.default_rng(3)
    texts, outcome = answers(rng, 600, words), pd.Series(rng.random(600) < 0.5)
    again = [each.repeat(times).reset_index(drop=True) for each in (texts, outcome)]
    once, found = compare_groups(texts, outcome), compare_groups(*again)
    one, other = (each.terms.set_index(["group", "term"]).logworth for each in (once, found))
    np.testing.assert_allclose(other[one.index], one, atol=1e-6)
    assert not once.notes
    assert f"{600 * times:,} rows count as about 600" in found.notes[0]
    dates = np.where(again[1], "2020-01-01", "2021-01-01")
    assert (changing_terms(again[0], dates).direction == "steady").all()
    drivers = select_terms(*again)
    assert drivers.drivers.empty
    assert drivers.summary["effective_rows"] == pytest.approx(600)
    assert drivers.held_out.score < 0.58


@pytest.mark.parametrize("rate", [0.6, 1.0])
@pytest.mark.parametrize("times", [1, 2])
def test_many_people_with_one_short_answer_are_separate_evidence(rate, times):
    rng = np.random.default_rng(4)
    texts = np.repeat([*answers(rng, 1000), *["Too expensive"] * 300], times)
    outcome = np.repeat(rng.random(1300) < np.repeat([0.3, rate], [1000, 300]), times)
    assert "expensive" in set(compare_groups(texts, outcome).marked.term)
    found = select_terms(texts, outcome)
    assert "expensive" in set(found.drivers.term)
    assert found.summary["effective_rows"] == pytest.approx(1300, rel=0.01)


def test_a_form_that_everyone_fills_in_does_not_make_them_one():
    rng = np.random.default_rng(5)
    filled = answers(rng, 1500, 3)
    outcome = rng.random(1500) < np.where(filled.str.contains("balo|dera|gulo"), 0.9, 0.3)
    texts = answers(rng, 1, 25).str.replace("a", "y")[0] + " " + filled
    found = select_terms(texts, outcome)
    assert {"balo", "dera", "gulo"} <= set(found.drivers.term)
    assert found.held_out.score > 0.5


def test_a_persons_habits_of_speech_are_no_finding():
    rng = np.random.default_rng(6)
    unit = np.repeat(np.arange(150), 10)
    texts = answers(rng, 150, 2)[unit].to_numpy() + " " + answers(rng, 1500, 4)
    outcome = (rng.random(150) < 0.5)[unit]
    assert len(compare_groups(texts, outcome).marked) > 10
    assert compare_groups(texts, outcome, unit=unit).marked.empty
    found = select_terms(texts, outcome, unit=unit)
    assert found.drivers.empty
    assert found.held_out.score < 0.62


def test_copies_and_units_do_not_flatter_the_coder():
    rng = np.random.default_rng(7)
    unit = np.repeat(np.arange(120), 3)
    copies, codes = answers(rng, 120)[unit].to_numpy(), rng.choice(["a", "b"], 120)[unit]
    assert fit_coder(copies, codes, model="linear").accuracy < 0.65
    habits = copies + " " + answers(rng, 360, 1)
    assert fit_coder(habits, codes, model="linear").accuracy > 0.8
    assert fit_coder(habits, codes, model="linear", unit=unit).accuracy < 0.65


def test_the_network_learns_nothing_from_repeated_units():
    rng = np.random.default_rng(8)
    unit = np.repeat(np.arange(150), 12)
    codes = pd.DataFrame((rng.random((150, 12)) < 0.3)[unit]).add_prefix("code ")
    outcome = rng.integers(2, size=150)[unit]
    assert fit_network(codes, outcome).blanket
    found = fit_network(codes, outcome, unit=unit)
    assert (found.n_rows, found.blanket, found.levels) == (150, [], (0, 1))


def test_a_missing_or_blank_unit_stands_alone():
    units = read_units(["a", None, " ", "a ", "", 7], 6)
    assert list(Repeats(units).dependence(np.arange(6.0)).groups) == [0, 1, 2, 0, 3, 4]
    with pytest.raises(ValueError, match="unit has 2 rows"):
        mean_by_group([1, 2, 3], unit=[1, 1])


def test_thinning_keeps_one_of_each_copy():
    texts = np.repeat(np.arange(200), 3)
    kept = Repeats(texts=texts).dependence(texts % 2).thinned()
    assert list(texts[kept]) == list(range(200))
