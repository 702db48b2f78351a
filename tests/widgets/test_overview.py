"""The Overview: planted findings are told, and none is invented."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from termlens import Codebook, explorer
from termlens.analyses.overview.story import story
from termlens.compare.mentions import Mentions
from termlens.core.dependence import INDEPENDENT
from tests.panels import ask, shown

SAID = {
    "Luggage": ["they lost my luggage", "my luggage was ruined", "luggage came fine, thanks"],
    "Delays": ["an awful delay", "the delay was long"],
    "Food": ["the meal was lovely", "a tasty meal"],
    "Seats": ["my seat was by the window", "the seat was grey"],
    "Crew": ["the crew wore blue", "the crew spoke twice"],
}
BOOK = Codebook(dict(zip(SAID, ["luggage", "delay", "meal", "seat", "crew"], strict=True)))
ROLES = {"by": "airline", "date": "date", "outcome": "left"}
TESTED = ["group", "change", "driver"]


def flights(n=3000, seed=0):
    """Luggage is commoner at Avia, delays rise, and those who mention seats leave."""
    rng = np.random.default_rng(seed)
    airline, day = rng.choice(["Avia", "Bluebird", "Corsair"], n), rng.integers(0, 360, n)
    odds = np.ones((n, len(SAID)))
    odds[airline == "Avia", 0], odds[day >= 180, 1] = 3, 2.5
    theme = (np.log(odds) + rng.gumbel(size=odds.shape)).argmax(axis=1)
    said = [rng.choice(list(SAID.values())[each]) for each in theme]
    return pd.DataFrame(
        {
            "text": [f"On trip {row} {each}" for row, each in enumerate(said)],
            "airline": airline,
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"),
            "left": np.where(rng.random(n) < np.where(theme == 3, 0.5, 0.2), "Yes", "No"),
        }
    )


@pytest.fixture
def opened():
    made = []

    def open_(df, book=BOOK, **roles):
        made.append(explorer(df, "text", **roles))
        made[-1].codebook = book
        return made[-1]

    yield open_
    for each in made:
        each.close()


def test_a_planted_group_change_and_driver_are_each_the_first_of_their_kind(opened):
    df = flights()
    found = opened(df, **ROLES).findings
    first = found.drop_duplicates("kind").set_index("kind")["sentence"]
    luggage, avia, seat = (
        df["text"].str.contains("luggage"),
        df["airline"] == "Avia",
        df["text"].str.contains("seat"),
    )
    assert (
        "“Luggage”" in first["group"] and f"for Avia ({luggage[avia].mean():.1%}" in first["group"]
    )
    assert "“Delays” rose" in first["change"]
    assert f"is Yes for {(df['left'][seat] == 'Yes').mean():.1%}" in first["driver"]
    assert found["theme"][found["kind"] == "driver"].tolist() == ["Seats"]
    assert found["kind"][0] == "size" and len(found) <= 10


def test_with_no_codes_the_proposed_themes_carry_the_findings_and_can_be_kept(opened):
    ex = opened(flights(), Codebook(), **ROLES)
    before = ex.findings
    assert "uggage" in " ".join(before["sentence"][before["kind"] == "group"])
    assert not any("theme" in column for column in ex.to_frame())
    ask(ex.panels.overview, "keep_themes")
    assert ex.codebook.codes and ex.findings["sentence"].tolist() == before["sentence"].tolist()


def test_shuffled_columns_give_no_finding_even_when_each_row_is_there_twice(opened):
    df, invented = flights(1000), 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        table = df.assign(**{name: rng.permutation(df[name]) for name in ROLES.values()})
        table = pd.concat([table] * (1 + seed % 2), ignore_index=True)
        invented += opened(table, **ROLES).findings["kind"].isin(TESTED).any()
    assert invented <= 1


def test_what_a_column_or_a_changing_mix_explains_is_not_told(opened):
    df, rng = flights(6000), np.random.default_rng(1)
    avia = (df["airline"] == "Avia").to_numpy()
    df["left"] = np.where(rng.random(len(df)) < np.where(avia, 0.6, 0.1), "Yes", "No")
    late = rng.random(len(df)) < np.where(avia, 0.9, 0.3)
    df["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(late * 200, "D")
    assert not opened(df, **ROLES).findings["kind"].isin(["change", "driver"]).any()
    blind = opened(df.drop(columns="airline"), outcome="left").findings
    assert {"change", "driver"} <= set(blind["kind"])


def test_a_click_lists_what_was_counted_and_leaves_the_overview_as_it_was(opened):
    ex = opened(flights(), **ROLES)
    content = shown(ex.panels.overview)
    for place, finding in enumerate(content["findings"]):
        ask(ex.panels.overview, "list_finding", sentence=finding["sentence"])
        assert shown(ex.panels.documents)["total"] == finding["documents"]
        again = shown(ex.panels.overview)
        assert again["findings"][place]["picked"] and again["table"] == content["table"]
        if finding["panel"] == "compare":
            assert "problem" not in shown(ex.panels.compare, **finding["options"])
    row = content["table"]["rows"][0]
    ask(ex.panels.overview, "list_theme", name=row["theme"])
    assert shown(ex.panels.documents)["total"] == row["documents"]
    ask(ex.panels.toolbar, "search", query="luggage")
    assert [each["theme"] for each in shown(ex.panels.overview)["table"]["rows"]] == ["Luggage"]


def test_quotes_agree_in_sign_and_columns_are_offered(opened):
    df = flights()
    ex = opened(df)
    content = shown(ex.panels.overview)
    quotes = {each["theme"]: each["quote"] for each in content["details"]}
    assert "luggage" in quotes["Luggage"] and "thanks" not in quotes["Luggage"]
    assert {"role": "by", "column": "airline"} in content["offers"]
    assert {"role": "outcome", "column": "left"} in content["offers"]
    pages = ex.workspace.current(story)
    assert len({page.key for page in pages}) == len(pages) > 3


@pytest.mark.parametrize("texts", [["n/a", ""], ["Only one answer"], ["a b", "c d", "e f", "g h"]])
def test_a_table_too_small_for_themes_says_what_was_read(opened, texts):
    ex = opened(pd.DataFrame({"text": texts}), Codebook())
    assert ex.findings.empty and f" {len(texts)} row" in shown(ex.panels.overview)["read"][0]
    assert ex.workspace.current(story)[-1].key == "read"


def test_the_gap_between_means_is_never_surer_than_welchs_test():
    rng = np.random.default_rng(0)
    has = rng.random((2000, 6)) < 0.3
    values = rng.normal(size=2000) * (1 + has[:, 0]) + 0.3 * has[:, 1]
    z = Mentions.of(values, sparse.csr_array(has), None, INDEPENDENT).deviates()
    welch = [stats.ttest_ind(values[each], values[~each], equal_var=False)[0] for each in has.T]
    assert (np.abs(z) <= np.abs(welch) + 1e-9).all()
    np.testing.assert_allclose(z, welch, rtol=0.06)


def test_no_airline_stands_out_in_a_theme_just_by_being_named(opened, data):
    ex = opened(data("airline_tweets"), Codebook(), by="airline")
    assert "United" in ex.findings.query("theme == 'Baggage'")["sentence"].str.cat()
    ask(ex.panels.overview, "keep_themes")
    assert not [code.rule for code in ex.codebook.codes if "united" in code.rule]


def test_working_ahead_on_a_thread_changes_nothing(monkeypatch):
    contents = []
    for rows in (1, 10**9):
        monkeypatch.setattr("termlens.analyses.overview.panel.WORTH_A_THREAD", rows)
        ex = explorer(flights(900), "text", **ROLES)
        contents.append(shown(ex.panels.overview))
        ex.term = "luggage"
        contents.append(shown(ex.panels.overview))
        ex.close()
    assert contents[:2] == contents[2:]
    assert contents[0]["documents"] > contents[1]["documents"] > 0


def test_the_overview_loads_no_library_for_fitting():
    code = """
import sys, termlens
ex = termlens.explorer(termlens.sample_data(300), by="reason")
ex.panels.overview.show()
ex.workspace.worker.wait()
assert ex.panels.overview.content["details"]
heavy = {"sklearn", "numba", "scipy.linalg", "scipy.optimize", "scipy.stats", "onnxruntime"}
print(*heavy & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
