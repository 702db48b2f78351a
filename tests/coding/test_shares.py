import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from termlens import estimate_shares, sample_data
from termlens.coding.labels import Labels
from termlens.coding.shares import corrected_shares
from termlens.compare.grouping import Groups

SIZE = 4000


def population(rng):
    """A common and a rare code, and a model that overstates one in the first group only."""
    group = (rng.random(SIZE) < 0.3) * 1
    truth = rng.random((SIZE, 2)) < np.array([0.3, 0.03]) * (1 + group[:, None])
    chances = (0.6 * truth + 0.2 * rng.random(truth.shape) + 0.2 * (group == 0)[:, None]).clip(0, 1)
    return Groups(group, pd.Index(["a", "b"])), truth, chances


@pytest.mark.parametrize("weighted", [False, True])
def test_a_biased_model_gives_intervals_that_cover_and_beat_the_sample(weighted):
    rng, covered, errors = np.random.default_rng(0), [], []
    for _ in range(150):
        groups, truth, chances = population(rng)
        weight = rng.uniform(0.3, 2, SIZE) * (1 + truth[:, 0]) if weighted else np.ones(SIZE)
        rows = rng.choice(SIZE, 300, replace=False)
        found = corrected_shares(Labels(("x", "y"), rows, truth[rows]), chances, groups, weight)
        inside = [np.flatnonzero(groups.codes == group) for group in (0, 1)]
        real = np.concatenate([np.average(truth[each], 0, weight[each]) for each in inside])
        own = [np.intersect1d(each, rows) for each in inside]
        alone = np.concatenate([np.average(truth[each], 0, weight[each]) for each in own])
        covered.append((found["low"] <= real) & (real <= found["high"]))
        errors.append([abs(found["share"] - real), abs(alone - real)])
    assert np.mean(covered, axis=0).min() >= 0.9
    corrected, alone = np.mean(errors, axis=0)
    assert (corrected < alone).all()


def test_with_nothing_to_learn_it_is_the_samples_wilson_interval():
    codes = ["Price"] * 30 + ["Staff"] * 10 + [None] * 60
    found = estimate_shares(["the same words in every answer"] * 100, codes).set_index("code")
    expected = [0.75, *proportion_confint(30, 40, method="wilson")]
    np.testing.assert_allclose(found.loc["Price", ["share", "low", "high"]], expected, atol=0.01)


def test_groups_weights_and_a_group_with_no_sample():
    df = sample_data(900).dropna(subset=["reason", "text"]).reset_index(drop=True)
    codes = df["reason"].where((df.index % 2 == 0) & (df["region"] != "West"))
    found = estimate_shares(df["text"], codes, weights=df["weight"], by=df["region"])
    assert found.loc[found["group"] == "West", "share"].isna().all()
    north, rows = found[found["group"] == "North"], df[df["region"] == "North"]
    for code, low, high in north[["code", "low", "high"]].to_numpy():
        has = rows["reason"].str.split("|").map(lambda given, code=code: code in given)
        assert low <= np.average(has, weights=rows["weight"]) <= high
    with pytest.raises(ValueError, match="no coded rows"):
        estimate_shares(df["text"], [None] * len(df))
