import numpy as np
import pandas as pd
import pytest

from termlens import Code, Codebook, compare_groups, explorer
from termlens.core.confounding import _Retest
from termlens.core.strata import Breakdown, Outcomes, Strata
from tests.panels import ask, shown

N = 2000
WORDS = [f"{a}{b}x" for a in "bcdfghjklm" for b in ("a", "e", "i", "o", "u", "ar", "or", "um")]


def filler(rng, lengths):
    return pd.Series([" ".join(rng.choice(WORDS, length)) for length in lengths])


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(3)
    north, late = rng.random((2, N)) < [[0.5], [0.3]]
    left = rng.random(N) < 0.2 + 0.3 * north + 0.25 * late
    text = filler(rng, [8] * N) + np.where(late, " late", "")
    text += np.where(rng.random(N) < 0.05 + 0.6 * north, " harbour", "")
    return pd.DataFrame(
        {
            "text": text,
            "left": left,
            "shop": np.where(north, "North", "South"),
            "branch": rng.integers(100, size=N) * 2 + north,
            "day": np.where(north, "2024-03-15", "2024-04-15"),
            "response": np.where(left, "Closed", "Open"),
            "stars": (4 - 2 * left + rng.integers(-1, 2, N)),
            "v7": np.where(late, "Delivery", "Other"),
        }
    )


@pytest.mark.parametrize("column", ["shop", "branch", "day"])
def test_a_column_explains_its_stand_in_and_no_real_driver(table, column):
    df = table[["text", "left", "response", "stars", "v7", column]]
    ex = explorer(df, "text", outcome="left")
    assert ex.drivers.terms.set_index("term")["explained_by"].dropna().to_dict() == {
        "harbour": column
    }
    assert list(ex.drivers.drivers["term"]) == ["late"]
    content = shown(ex.panels.drivers)
    assert content["facts"][0].startswith("1 of")
    assert content["standIns"][0]["note"].startswith(f"By {column}, the rate of left")
    ask(ex.panels.drivers, "control_for", name=column)
    assert list(ex.drivers.terms.query("q_value < 0.05")["term"]) == ["late"]
    late = ex.drivers.drivers.iloc[0]
    assert late["impact_low"] < 25 < late["impact_high"] < 35
    ex.by = "left"
    compared = shown(ex.panels.compare)["shown"]
    compared = shown(ex.panels.compare, group=compared["groups"][1])["shown"]
    assert compared["marked"] == 1
    assert "“harbour” only stands in" in compared["stand_ins"][0]
    ex.close()


def test_a_hidden_column_is_not_read(table):
    ex = explorer(table, "text", outcome="left", columns=["stars"])
    assert set(ex.drivers.drivers["term"]) == {"late", "harbour"}
    ex.close()


@pytest.mark.parametrize(("short", "long"), [((3, 25), (8, 40)), ((4, 8), (30, 40))])
def test_a_group_that_only_writes_more_has_only_its_own_term(short, long):
    rng = np.random.default_rng(1)
    more = np.arange(N) % 2 == 1
    texts = filler(rng, np.where(more, rng.integers(*long, N), rng.integers(*short, N)))
    texts += np.where(more & (rng.random(N) < 0.2), " late", "")
    assert list(compare_groups(texts, more).marked["term"]) == ["late"]


def test_codes_are_the_candidates_until_terms_are_chosen(table):
    codebook = Codebook([Code("Delay", "late"), Code("Place", "harbour")])
    ex = explorer(table[["text", "left", "shop"]], "text", outcome="left")
    ex.codebook = codebook
    assert set(ex.drivers.terms["term"]) == {"Code: Delay", "Code: Place"}
    assert list(ex.drivers.drivers["term"]) == ["Code: Delay"]
    ask(ex.panels.drivers, "control_for", name="shop")
    assert len(ex.drivers.terms) == 2
    ask(ex.panels.drivers, "set_recipe", changes={"words": True, "predictors": []})
    assert list(ex.drivers.drivers["term"]) == ["late"]
    ex.close()


def test_the_retest_is_mantel_and_haenszels():
    from scipy import sparse
    from statsmodels.stats.contingency_tables import StratifiedTable

    rng = np.random.default_rng(2)
    codes = rng.integers(6, size=500)
    x, y = (rng.random((2, 500)) < 0.2 + codes / 10) * 1.0
    outcomes = Outcomes(sparse.csr_array(y[:, None]), np.ones(500))
    breakdown = Breakdown(outcomes, Strata("shop", codes, list("abcdef")))
    z = _Retest(sparse.csr_array(x[:, None]), outcomes, None).deviates(breakdown)
    tables = [pd.crosstab(x[codes == at], y[codes == at]).to_numpy() for at in range(6)]
    assert z.item() ** 2 == pytest.approx(StratifiedTable(tables).test_null_odds().statistic)
