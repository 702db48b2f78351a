import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse, stats
from statsmodels.stats.proportion import proportion_confint

from termlens import mean_by_group, net_promoter
from termlens.compare.estimates import column_shares, mean_table, share_table, sums


@pytest.fixture
def survey():
    rng = np.random.default_rng(1)
    ratings = rng.binomial(10, 0.75, 600).astype(float)
    ratings[::17] = np.nan
    columns = {"rating": ratings, "weight": rng.lognormal(0, 0.8, 600)}
    return pd.DataFrame(columns | {"region": rng.choice(list("abc"), 600, p=[0.6, 0.35, 0.05])})


def sandwich(values, weights):
    """A weighted mean and its linearised error, as a regression on a constant."""
    fit = sm.WLS(np.asarray(values, float), np.ones(len(values)), np.asarray(weights))
    fit = fit.fit(cov_type="HC1")
    return fit.params[0], fit.bse[0]


@pytest.mark.parametrize("as_share", [False, True])
def test_weighted_estimates_and_errors_match_statsmodels(survey, as_share):
    survey = survey.dropna()
    values = survey.rating > 7 if as_share else survey.rating
    table = mean_by_group(values, survey.region, weights=survey.weight).set_index("group")
    for region, rows in survey.groupby("region"):
        found = table.loc[region]
        expected = sandwich(values[rows.index], rows.weight)
        np.testing.assert_allclose([found.estimate, found.standard_error], expected, rtol=1e-10)
        assert found.documents == len(rows)
        assert found.weighted_base == pytest.approx(rows.weight.sum() / survey.weight.mean())
        assert found.effective_base == pytest.approx(
            rows.weight.sum() ** 2 / (rows.weight**2).sum()
        )
    assert table.small_base.tolist() == [False, False, True]


def test_unweighted_intervals_are_students_and_wilsons():
    values = np.arange(12.0) ** 2
    expected = stats.t.interval(0.95, 11, values.mean(), stats.sem(values))
    np.testing.assert_allclose(mean_table(sums(values))[["low", "high"]].iloc[0], expected)
    for k in (0, 3, 12):
        found = share_table(sums(np.arange(12) < k))[["low", "high"]].iloc[0]
        np.testing.assert_allclose(found, proportion_confint(k, 12, method="wilson"), atol=1e-12)


def test_intervals_cover_under_informative_weights():
    rng = np.random.default_rng(2)
    runs, size = 3000, 150
    heavy = rng.random(runs * size) < 0.2
    weights, groups = np.where(heavy, 4.0, 1.0), np.repeat(np.arange(runs), size)
    flags = rng.random(runs * size) < np.where(heavy, 0.2, 0.04)
    for table, truth in (
        (mean_table(sums(rng.normal(heavy * 2.0), weights, groups, runs)), 1.0),
        (share_table(sums(flags, weights, groups, runs)), 0.12),
    ):
        assert 0.935 < ((table.low <= truth) & (truth <= table.high)).mean() < 0.975


@pytest.mark.parametrize("factor", [1e-9, 7, 1e9])
def test_scaling_the_weights_changes_nothing(survey, factor):
    for table in (
        lambda w: mean_by_group(survey.rating, survey.region, weights=w),
        lambda w: net_promoter(survey.rating, survey.region, weights=w).groups,
    ):
        pd.testing.assert_frame_equal(table(survey.weight), table(survey.weight * factor))


def test_empty_and_single_groups_have_no_false_precision():
    table = mean_table(sums(np.array([5.0, np.nan, 9]), np.array([1, 1, 0.0]), np.arange(3), 3))
    assert table.documents.tolist() == [1, 0, 0]
    assert table.estimate.isna().tolist() == [False, True, True] and table.low.isna().all()


def test_column_shares():
    matrix = sparse.csr_array(np.array([[2, 0], [1, 1], [0, 5]]))
    shares = column_shares(matrix, np.array([1.0, 3, 9]), np.array([True, True, False]))
    assert shares.tolist() == [1, 0.75]


@pytest.mark.parametrize("weight, fault", [(-1, "negative"), (None, "missing")])
def test_bad_weights_are_explained(weight, fault):
    with pytest.raises(ValueError, match=f"weights is {fault}"):
        mean_by_group([1, 2], weights=[1, weight])


def test_groups_keep_their_own_order_and_blanks_come_last():
    by = pd.Categorical(["low", "high", " ", None], ["low", "unused", "high", " "])
    assert mean_by_group([1, 2, 3, 4], by).group.tolist() == ["low", "high", "(blank)"]
    assert len(mean_by_group([1, 2, 3], [1, "a", [2]])) == 3


def test_net_promoter_matches_its_definition(survey):
    rated = survey.dropna()
    votes = 100 * (rated.rating >= 9) - 100 * (rated.rating <= 6)
    found = net_promoter(survey.rating, survey.region, weights=survey.weight)
    score, error = sandwich(votes, rated.weight)
    np.testing.assert_allclose([found.score, found.standard_error], [score, error], rtol=1e-10)
    np.testing.assert_allclose(
        [found.low, found.high], score + 1.96 * error * np.r_[-1, 1], atol=0.3
    )
    groups = found.groups
    np.testing.assert_allclose(100 * (groups.promoters - groups.detractors), groups.estimate)


def test_a_few_promoters_do_not_make_a_certain_score():
    found = net_promoter([10] * 5)
    assert found.score == found.high == 100 and found.low < 30


def test_points_of_each_mention(survey):
    rng = np.random.default_rng(3)
    mentions = pd.DataFrame(
        {
            "noise": rng.random(600) < 0.3,
            "wait": (survey.rating < 7) & (rng.random(600) < 0.5),
            "none": 0,
        }
    )
    found = net_promoter(survey.rating, mentions=mentions, weights=survey.weight)
    wait = found.points.iloc[0]
    those, others = (
        net_promoter(rows.rating, weights=rows.weight).score
        for rows in (survey[mentions.wait], survey[~mentions.wait])
    )
    assert wait.mention == "wait" and wait.low < wait.difference < wait.high < 0
    np.testing.assert_allclose(
        [wait.difference, wait.points], [those - others, found.score - others]
    )
    assert found.points.query("q_value < 0.05").mention.tolist() == ["wait"]


def test_random_rare_mentions_are_seldom_significant(survey):
    rng = np.random.default_rng(4)
    alarms = 0
    for _ in range(60):
        mentions = pd.DataFrame(rng.random((600, 20)) < np.geomspace(0.003, 0.3, 20))
        points = net_promoter(survey.rating, mentions=mentions, weights=survey.weight).points
        alarms += (points.q_value < 0.05).any()
    assert alarms <= 5


@pytest.mark.parametrize("rating", [11, -4, 7.5, "nine-ish"])
def test_ratings_off_the_scale_are_refused(rating):
    with pytest.raises(ValueError, match="ratings holds"):
        net_promoter([9, rating])
