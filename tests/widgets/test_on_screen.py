"""What an analyst reads and downloads: headings, quotes, scales and messages."""

import io

import numpy as np
import pandas as pd
import pytest

from termlens import Vectorizer, explorer, sample_data
from termlens.charts.topics_map import MapPoints, Scale, score_map
from termlens.engine.paging import Column, Paging, Tables
from tests.panels import ask, shown

FRUIT = pd.DataFrame(
    {
        "name": ["pear", "plum", "fig"],
        "n": [1, 3, 2],
        "share": [0.105, None, 0.5],
        "place": range(3),
    }
)
COLUMNS = [
    Column("name", "Fruit"),
    Column("n", "Docs", "count"),
    Column("share", "Share", "percent"),
]


@pytest.fixture(scope="module")
def ex():
    opened = explorer(sample_data(600), "text")
    yield opened
    opened.close()


def test_a_download_has_every_page_of_the_table_as_it_is_shown():
    tables = Tables({"fruit": Paging(sort="n", search="P")})
    tables("fruit", FRUIT, COLUMNS, size=1)
    lines = tables.download("fruit", True).data.decode("utf-8-sig").splitlines()
    assert lines == ['Fruit,Docs,"Share, %"', "plum,3,", "pear,1,10.5"]


@pytest.mark.parametrize("of_rows", [False, True])
def test_the_page_is_told_which_tables_a_reader_cannot_download(of_rows):
    assert Tables({})("fruit", FRUIT, COLUMNS, of_rows=of_rows)["of_rows"] is of_rows


def test_the_scree_agrees_with_its_table_and_its_download(ex):
    scree = shown(ex.panels.topics, view="scree")["scree"]
    bars, rows = scree["figure"]["data"][0], scree["table"]["rows"]
    assert bars["customdata"] == [row["number"] for row in rows]
    saved = pd.read_csv(io.BytesIO(ask(ex.panels.topics, "download_table", name="variance").data))
    np.testing.assert_allclose(100 * np.array(bars["y"]), saved["Variance explained, %"])


@pytest.mark.parametrize(
    ("first", "last", "tick"),
    [
        ("2001-06-01", "2020-01-01", "2005"),
        ("2015-01-10", "2015-07-01", "Mar 2015"),
        ("2015-02-17", "2015-02-23", "20 Feb 2015"),
        ("2015-02-17 08:00", "2015-02-17 14:00", "17 Feb 10:00"),
        ("1960-02-17", "1960-02-17", "17 Feb 00:00"),
    ],
)
def test_dates_on_the_maps_scale_read_as_dates(first, last, tick):
    days = (pd.date_range(first, last, 50) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    points = MapPoints(np.arange(50), np.zeros((50, 2)), np.ones(50, bool), [""] * 50)
    chart = score_map(points, Scale(days.to_numpy(), "date", dated=True), ("a", "b"))
    assert tick in chart.to_plotly_json()["data"][-1]["marker"]["colorbar"]["ticktext"]


@pytest.mark.parametrize("of", ["documents", "terms"])
def test_a_map_coloured_by_date_has_that_scale(ex, of):
    drawn = shown(ex.panels.topics, view="map", of=of, colour="column:date")["map"]["figure"]
    assert any("ticktext" in each.get("marker", {}).get("colorbar", {}) for each in drawn["data"])


def test_quotes_are_shown_as_they_are_read():
    ex = explorer(["R&amp;D &lt;3 the cafÃ© &amp; its good fee"] * 2)
    ex.term = "fee"
    (passage,) = shown(ex.panels.documents)["documents"][0]["passages"]
    parts = [("".join(each["parts"]), each["match"]) for each in passage["segments"]]
    assert "".join(text for text, _ in parts) == "R&D <3 the café & its good fee"
    assert [text for text, match in parts if match] == ["fee"]
    for panel, view in ((ex.panels.terms, "context"), (ex.panels.sentiment, "documents")):
        content = str(shown(panel, view=view))
        assert "café & its" in content
        assert "&amp;" not in content
    ex.close()


@pytest.mark.parametrize(
    ("column", "first"),
    [
        ("country", ["Zambia", "Country A"]),
        ("visits", ["1", "2"]),
        ("tier", ["Country A", "Country B"]),
    ],
)
def test_many_groups_are_listed_largest_first_unless_they_have_an_order(column, first):
    countries = [f"Country {letter}" for letter in "ABCDEFGHIJ"] * 2 + ["Zambia"] * 40
    frame = pd.DataFrame({"text": "good value", "country": countries, "nps": np.arange(60) % 11})
    frame["visits"] = pd.factorize(frame["country"])[0] + 1
    frame["tier"] = pd.Categorical(countries, ordered=True)
    ex = explorer(frame, "text", by=column, rating="nps")
    for view in ("nps", "sentiment"):
        rows = shown(ex.panels.compare, view=view)["shown"]["table"]["rows"]
        assert [row["group"] for row in rows[:2]] == first
    ex.close()


def test_a_program_is_told_of_arguments_and_the_page_of_controls():
    texts = ["red apple", "green pear"]
    with pytest.raises(ValueError, match="min_docs=5"):
        Vectorizer(min_docs=5).fit(texts)
    ex = explorer(texts)
    ex.vectorizer = Vectorizer(min_docs=5)
    problem = shown(ex.panels.terms)["problem"]
    assert "“Fewest documents”" in problem
    assert "min_docs" not in problem
    ex.close()


def test_an_outcome_with_too_many_values_does_not_ask_for_a_target():
    frame = pd.DataFrame({"text": "good value", "shop": [f"shop {n}" for n in range(400)] * 2})
    ex = explorer(frame, "text", outcome="shop")
    problem = shown(ex.panels.drivers)["problem"]
    assert "400 different values" in problem
    assert "target" not in problem
    ex.close()


def test_an_empty_selection_is_not_blamed_on_the_dates():
    ex = explorer(sample_data(100), "text", date="date")
    ask(ex.panels.toolbar, "search", query="zzzz")
    for view in ("time", "changes"):
        assert shown(ex.panels.compare, view=view)["problem"].startswith("No documents are")
    ex.close()


def test_the_cards_download_has_plain_headings(ex):
    shown(ex.panels.topics, view="cards")
    saved = pd.read_csv(io.BytesIO(ask(ex.panels.topics, "download_table", name="topics").data))
    assert list(saved)[:3] == ["Topic", "Documents", "Share, %"]


def test_a_period_that_ends_before_it_starts_is_explained(ex):
    content = shown(ex.panels.compare, view="changes", before=["2025-03-01", "2025-01-31"])
    assert "runs from 2025-03-01 to 2025-01-31" in content["problem"]
