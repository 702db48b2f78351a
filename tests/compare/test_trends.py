import numpy as np
import pandas as pd
import pytest

from termlens import mean_by_group, trend
from termlens.compare.trends import calendar_of

FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


@pytest.fixture(scope="module")
def log():
    rng = np.random.default_rng(0)
    dates = pd.Timestamp("1968-11-20") + pd.to_timedelta(rng.integers(0, 1e8, 4000), "s")
    columns = {
        "date": dates,
        "score": rng.normal(0, 30, 4000),
        "shop": rng.choice(["a", "b"], 4000),
    }
    return pd.DataFrame(columns | {"weight": rng.lognormal(0, 0.5, 4000)})


@pytest.mark.parametrize("period", FREQUENCIES)
def test_periods_match_pandas(log, period):
    table = trend(log.date, log.score, period=period, by=log.shop, weights=log.weight).table
    starts = log.date.dt.to_period(FREQUENCIES[period]).dt.start_time
    totals = (
        log.assign(score=log.score * log.weight)
        .groupby(["shop", starts])[["score", "weight"]]
        .sum()
    )
    found = table.dropna(subset="estimate")
    assert list(zip(found.group, found.period, strict=True)) == totals.index.tolist()
    np.testing.assert_allclose(found.estimate, totals.score / totals.weight)


@pytest.mark.parametrize("values", [None, [1.0, 3, 5], [True, False, False]])
def test_an_empty_period_is_a_gap(values):
    table = trend(["5 Jan 2021", "2021-01-09", "March 2021"], values, period="month").table
    assert table.documents.tolist() == [2, 0, 1]
    assert table.estimate.isna().tolist() == table.smooth.isna().tolist() == [False, True, False]


def test_volume_counts_documents_with_a_poisson_interval():
    row = trend(["2021-01-05"] * 100).table.iloc[0]
    np.testing.assert_allclose([row.estimate, row.low, row.high], [100, 82.2, 121.6], atol=0.1)


def test_the_smoother_is_a_kernel_weighted_mean_within_each_group(log):
    table = trend(
        log.date, log.score, period="month", by=log.shop, weights=log.weight, reach=2
    ).table
    months_away = (log.date.dt.year - 1968) * 12 + log.date.dt.month - 12
    weights = log.weight * (1 - months_away.abs() / 3).clip(0)
    expected = mean_by_group(log.score, log.shop, weights=weights).iloc[1]
    found = table.set_index(["group", "period"]).loc["b", pd.Timestamp("1968-12")]
    assert found.smooth == pytest.approx(expected.estimate)
    assert found.smooth_high == pytest.approx(expected.high, abs=0.02)


def test_noise_is_smoothed_more_than_signal(log):
    wave = log.score + 60 * np.sin(log.date.dt.month * np.pi / 3)
    assert (
        trend(log.date, wave, period="week").reach < trend(log.date, log.score, period="week").reach
    )


@pytest.mark.parametrize(
    "step, count, period",
    [("10min", 1500, "day"), ("h", 8000, "week"), ("D", 800, "month"), ("YS", 9, "year")],
)
def test_the_period_suits_the_dates(step, count, period):
    assert trend(pd.date_range("2001", periods=count, freq=step)).period == period


def test_labels():
    times = np.array(["2021-03-25", "2021-04-02"], "M8[s]")
    assert calendar_of(times, "quarter").labels == ["2021 Q1", "2021 Q2"]
    assert calendar_of(times, "week").labels == ["2021-03-22", "2021-03-29"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"period": "monthly"}, "period is 'monthly'"),
        ({"values": ["tea", "milk"]}, "values holds 'tea'"),
        ({"reach": -1}, "reach is -1"),
        ({"dates": [None, None]}, "no dates"),
        ({"dates": ["01/02/2021", "03/04/2021"]}, "whether day or month"),
        ({"dates": ["1600", "2100"] * 10, "by": range(20), "period": "day"}, "the limit"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        trend(**({"dates": ["2021", "2022"]} | arguments))
