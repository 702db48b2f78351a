import numpy as np
import pandas as pd
import pytest
from scipy import stats

from termlens import Lexicon, changing_terms, explain_change, score_sentiment, trend

LEXICON = Lexicon(sentiment={"good": 50, "late": -60, "rude": -80}, negators=["not"])


@pytest.fixture(scope="module")
def log():
    rng = np.random.default_rng(0)
    year = np.repeat([2020, 2021, 2022], 400)
    rates = {"good": 0.5, "not good": 0.1, "rude": 0.1, "late": np.where(year == 2022, 0.5, 0.1)}
    rates["fax"] = np.where(year == 2020, 0.3, 0.02)
    texts = pd.Series("parcel", range(1200))
    for phrase, rate in rates.items():
        texts += np.where(rng.random(1200) < rate, f". {phrase}", "")
    dates = [f"{day} June {y}" for y, day in zip(year, rng.integers(1, 29, 1200), strict=True)]
    columns = {"text": texts, "date": dates, "year": year}
    return pd.DataFrame(columns | {"weight": rng.lognormal(0, 0.5, 1200)})


def test_rising_terms_come_first_and_falling_ones_last(log):
    table = changing_terms(log.text, log.date, weights=log.weight)
    moved = table[table.direction != "steady"]
    assert moved[["term", "direction"]].to_numpy().tolist() == [
        ["late", "rising"],
        ["fax", "falling"],
    ]
    assert moved.index.tolist() == [0, len(table) - 1]
    parcel = table.set_index("term").loc["parcel"]
    assert abs(parcel.documents_before - parcel.documents_after) < 25


@pytest.mark.parametrize(
    "periods, sizes",
    [
        ({"before": 2020, "after": "2021"}, [400, 400]),
        ({"after": 2022}, [800, 400]),
        ({"before": ("2019-01", "2020-06")}, [400, 800]),
    ],
)
def test_periods_choose_the_documents(log, periods, sizes):
    table = changing_terms(log.text, log.date, **periods).set_index("term")
    assert table.loc["parcel", ["documents_before", "documents_after"]].tolist() == sizes


@pytest.mark.parametrize("aggregate", ["mean", "minmax"])
def test_the_phrases_add_up_to_the_change(log, aggregate):
    sentiment = score_sentiment(log.text, LEXICON, aggregate=aggregate)
    found = explain_change(sentiment, log.date, before=2021, after=2022, weights=log.weight)
    scored = log.assign(score=sentiment.scores).dropna()
    means = {y: np.average(rows.score, weights=rows.weight) for y, rows in scored.groupby("year")}
    assert found.change == pytest.approx(means[2022] - means[2021])
    assert found.phrases.points.sum() == pytest.approx(found.change)
    top = found.phrases.iloc[0]
    assert top.term == "late" and top.points < 0
    assert top.documents_after == log.query("year == 2022").text.str.contains("late").sum()


def test_the_interval_is_welchs(log):
    sentiment = score_sentiment(log.text, LEXICON)
    found = explain_change(sentiment, log.date, after=2022)
    late = (log.year == 2022).to_numpy()
    welch = stats.ttest_ind(
        sentiment.scores[late], sentiment.scores[~late], equal_var=False, nan_policy="omit"
    )
    np.testing.assert_allclose([found.low, found.high], welch.confidence_interval())


@pytest.mark.parametrize(
    "periods, message",
    [
        ({"before": (2020, 2021), "after": (2021, 2022)}, "overlap"),
        ({"after": 2030}, "'after' has no documents"),
        ({"before": "soon"}, "before holds 'soon'"),
    ],
)
def test_bad_periods_are_explained(log, periods, message):
    with pytest.raises(ValueError, match=message):
        changing_terms(log.text, log.date, **periods)


def test_one_day_and_unscored_text_are_explained():
    with pytest.raises(ValueError, match="all on one day"):
        changing_terms(["tea", "milk"], ["2021-03-04"] * 2)
    with pytest.raises(ValueError, match="'after' has a sentiment score"):
        explain_change(score_sentiment(["good", "tea"], LEXICON), [2020, 2021])
    with pytest.raises(TypeError, match="result of score_sentiment"):
        explain_change(["good"], [2020])


def shifting(seed, planted=0.0):
    """One shop always says "parking" more, and grows from a tenth of the rows to most of them."""
    rng = np.random.default_rng(seed)
    after = np.arange(3000) >= 1500
    big = rng.random(3000) < np.where(after, 0.7, 0.1)
    parking = rng.random(3000) < np.where(big, 0.4, 0.05)
    queue = rng.random(3000) < 0.1 + planted * after
    texts = [
        f"visit {n}" + " parking" * int(p) + " queue" * int(q)
        for n, (p, q) in enumerate(zip(parking, queue, strict=True))
    ]
    dates = np.where(after, "2024-06-01", "2024-01-01")
    return pd.DataFrame(
        {"text": texts, "date": dates, "shop": big, "parking": parking, "after": after}
    )


def test_a_shift_in_the_mix_of_groups_is_no_change():
    found = []
    for seed in range(20):
        df = shifting(seed, planted=0.08)
        terms = changing_terms(df["text"], df["date"], by=df["shop"]).set_index("term")
        found.append(terms["direction"][["parking", "queue"]] != "steady")
    assert np.mean(found, axis=0)[0] <= 0.1 and np.mean(found, axis=0)[1] >= 0.85
    assert changing_terms(df["text"], df["date"]).iloc[0][["term", "direction"]].tolist() == [
        "parking",
        "rising",
    ]

    row = terms.loc["parking"]
    assert row["within"] + row["mix"] == pytest.approx(row["share_after"] - row["share_before"])
    tables = [pd.crosstab(~each["after"], ~each["parking"]) for _, each in df.groupby("shop")]
    a, b, c, d = np.array([each.to_numpy().ravel() for each in tables]).T
    n = a + b + c + d
    mantel_haenszel = ((a * (c + d) - c * (a + b)) / n).sum() / ((a + b) * (c + d) / n).sum()
    assert row["within"] == pytest.approx(mantel_haenszel)


def test_an_airline_that_enters_late_raises_no_term_of_its_own(data):
    df = data("airline_tweets")
    plain, like = (
        changing_terms(df["text"], df["date"], by=by).set_index("term")
        for by in (None, df["airline"])
    )
    assert plain.loc["aa", "direction"] == "rising" and like.loc["aa", "direction"] == "steady"
    assert like.loc["aa", "mix"] > abs(like.loc["aa", "within"])


def test_two_periods_are_not_smoothed():
    found = trend(
        ["2024-01-05"] * 40 + ["2024-02-05"] * 40, [0.0, 1] * 20 + [5.0, 6] * 20, period="month"
    )
    assert found.reach == 0 and found.table["smooth"].tolist() == [0.5, 5.5]
