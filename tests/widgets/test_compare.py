import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from termlens import Codebook, compare_groups, explorer, mean_by_group, net_promoter, sample_data
from termlens.analyses.compare.outputs import tables
from tests.panels import Refused, ask, shown

VIEWS = [
    {"view": "terms"},
    {"view": "sentiment"},
    {"view": "map", "kind": "code"},
    {"view": "map", "scores": True},
    {"view": "nps", "kind": "code"},
    {"view": "time", "split": "lines"},
    {"view": "time", "subject": "volume", "split": "map"},
    {"view": "time", "subject": "code"},
    {"view": "changes", "after": ["2025-03-10", "2025-05-20"]},
    {"view": "changes", "change": "sentiment"},
]


@pytest.fixture(scope="module")
def df():
    df = sample_data()
    return df.assign(weight=df.weight.where(df.index % 9 > 0, 0), age=df.index % 60 + 18)


def start(df, **roles):
    ex = explorer(df, "text", **({"by": "region", "date": "date", "weight": "weight"} | roles))
    ex.codebook = Codebook({"Refund": "refund", "App": "app"})
    return ex


@pytest.fixture(scope="module")
def shared(df):
    return start(df)


@pytest.fixture
def ex(shared):
    ask(shared.panels.toolbar, "clear_selection")
    ask(shared.panels.compare, "reset")
    return shared


def view(ex, **options):
    return shown(ex.panels.compare, **options)["shown"]


def rows(ex, table="table", **options):
    return view(ex, **options)[table]["rows"]


def listed(ex):
    """The number of selected documents, once the browser has drawn and highlighted them."""
    shown(ex.panels.documents)
    return shown(ex.panels.toolbar)["selected"]


def test_a_marked_term_lists_its_documents_and_agrees_with_the_function(ex, df):
    row = rows(ex, group="North")[0]
    ask(ex.panels.compare, "pick_term", term=row["term"], group="North")
    assert listed(ex) == row["documents"] and set(ex.selected.region) == {"North"}
    assert rows(ex)[0] == row  # the panel does not filter itself
    terms = compare_groups(df.text, df.region, vectorizer=ex.vectorizer, weights=df.weight).terms
    expected = terms.set_index(["group", "term"]).loc["North", row["term"]]
    assert (row["share"], row["logworth"]) == pytest.approx((expected.share, expected.logworth))


def test_it_opens_on_the_group_with_the_most_marked_terms(ex, df):
    opening = view(ex)["marked"]
    assert opening == max(view(ex, group=name)["marked"] for name in set(df.region)) >= 5


def test_the_selection_is_set_against_the_rest(ex):
    assert "Search, filter" in shown(ex.panels.compare, selection=True)["problem"]
    ex.term = "refund"
    first, second = rows(ex)[:2]
    assert first["term"].startswith("refund") and (first["share"], first["share_elsewhere"]) == (
        1,
        0,
    )
    ask(ex.panels.compare, "pick_term", term=second["term"], group="Selection")
    assert listed(ex) == second["documents"]


def test_sentiment_by_group_is_weighted_and_follows_filters(ex, df):
    ask(ex.panels.filters, "toggle_value", column="channel", value="Phone")
    found = pd.DataFrame(rows(ex, view="sentiment"))
    phone = df.assign(score=ex.sentiment.scores).query("channel == 'Phone'")
    expected = mean_by_group(phone.score, phone.region, weights=phone.weight)
    np.testing.assert_allclose(found[["estimate", "low"]], expected[["estimate", "low"]])
    ask(ex.panels.compare, "pick_group", group=found.group[0])
    assert listed(ex) == found.documents[0]


@pytest.mark.parametrize(
    "options", [{"kind": "code"}, {"kind": "topic"}, {"kind": "feature"}, {"scores": True}]
)
def test_a_cell_of_the_heat_map_lists_its_documents(ex, options):
    for row in rows(ex, view="map", **options)[:3]:
        ask(ex.panels.compare, "pick_group", group=row["group"], item=row["item"])
        assert listed(ex) == row["documents"]


def test_net_promoter_score_and_points(ex, df):
    found = view(ex, view="nps", kind="code")
    expected = net_promoter(df.rating, weights=df.weight)
    assert found["overall"]["estimate"] == pytest.approx(expected.score)
    costliest = found["points"]["rows"][0]
    ask(ex.panels.compare, "pick_group", item=costliest["mention"])
    assert costliest["points"] < 0 and listed(ex) == costliest["documents"]


@pytest.mark.parametrize(
    "subject", ["sentiment", "volume", "nps", "term", "feature", "code", "topic"]
)
@pytest.mark.parametrize("period, split", [("week", "none"), ("quarter", "map")])
def test_a_point_of_a_trend_lists_its_documents(ex, subject, period, split):
    if subject in ("term", "feature"):
        setattr(ex, subject, "delivery")
    found = rows(ex, view="time", subject=subject, period=period, split=split)
    row = max(found, key=lambda row: row.get("having", row["documents"]))
    ask(ex.panels.compare, "pick_period", date=row["period"], period=period, group=row["group"])
    assert listed(ex) == row.get("having", row.get("with_text", row["documents"])) > 0
    assert row.get("having") != row["documents"] and rows(ex) == found


def test_brushing_filters_whole_periods(ex, df):
    view(ex, view="time")
    ask(ex.panels.compare, "brush", ends=["2025-05-20 10:11:12.5", "2025-02-27"], period="month")
    assert view(ex)["brushed"] == ["2025-03", "2025-05"]
    assert ex.selected.index.equals(df.index[df.date.between("2025-03-01", "2025-05-31")])
    ask(ex.panels.compare, "brush", ends=None, period="month")
    assert len(ex.selected) == len(df)


@pytest.mark.parametrize("change", ["terms", "sentiment"])
def test_a_change_lists_its_documents_on_each_side(ex, change):
    row = rows(ex, view="changes", change=change, after=["2025-03-10", "2025-05-20"])[0]
    for side in ("before", "after"):
        ask(ex.panels.compare, "pick_change", term=row["term"], side=side)
        assert listed(ex) == row[f"documents_{side}"]


def test_numbers_are_banded_and_rare_values_merged(ex):
    bands = rows(ex, view="sentiment", by="age")
    assert [row["group"] for row in bands[:2]] == ["18 to 29", "30 to 41"]
    assert view(ex, by="id")["table"]["total"] <= 60


@pytest.fixture(scope="module")
def rescaled(df):
    return start(df.assign(weight=df.weight * 1024))


@pytest.mark.parametrize("options", VIEWS)
def test_charts_are_valid_and_the_scale_of_the_weights_is_nothing(ex, rescaled, options):
    ask(rescaled.panels.compare, "reset")
    found = view(ex, **options)
    assert go.Figure(found["chart"]).data
    assert found == view(rescaled, **options)


@pytest.mark.parametrize("options", VIEWS)
def test_an_empty_selection_and_a_bare_table_get_a_message(ex, options):
    ask(ex.panels.toolbar, "search", query="zzzz")
    assert "Remove a filter" in shown(ex.panels.compare, **options)["problem"]
    bare = shown(explorer(pd.DataFrame({"text": ["good tea", "tea"]})).panels.compare, **options)
    assert "problem" in bare or bare["shown"]["overall"]["documents"] == 1


@pytest.mark.parametrize(
    "cells",
    [
        [np.nan] * 30,
        [np.inf, 1.5] * 15,
        np.arange(30) + 10**17,
        [[1], [2]] * 15,
        [1, "a", None] * 10,
        pd.cut(range(30), 3),
    ],
)
def test_any_column_can_form_groups(cells):
    table = pd.DataFrame(
        {"text": ["good tea", "bad tea", "tea"] * 10, "odd": cells}, index=[5] * 30
    )
    content = shown(explorer(table, "text", by="odd").panels.compare, view="sentiment")
    if "problem" in content:
        assert "is blank" in content["problem"]
    else:
        groups = [row["group"] for row in content["shown"]["table"]["rows"]]
        assert len(set(groups)) == len(groups) > 1


def test_users_text_stays_text_in_charts(df):
    ex = start(df.assign(region=df.region + "<b>%{x}"))
    ex.panels.compare.shade([("2024", "2024-06", "<i>sale")])
    for options in VIEWS:
        chart = view(ex, **options)["chart"]
        drawn = str([chart["layout"], [trace | {"customdata": 0} for trace in chart["data"]]])
        assert "<b>%{x}" not in drawn and "<i>" not in drawn


def test_unclear_dates_are_asked_about():
    ex = explorer(
        pd.DataFrame({"text": ["good tea", "bad tea"], "on": ["01/02/2021", "01/03/2021"]})
    )
    assert shown(ex.panels.compare, view="time", period="month")["unclear_date"] == "01/02/2021"
    ask(ex.panels.compare, "set_day_first", day_first=True)
    assert [row["label"] for row in rows(ex)] == ["2021-02", "2021-03"]


def test_shading_is_an_edit_that_can_be_undone(ex):
    ask(ex.panels.compare, "add_shade", first="2024-11", last="2024-12", label="Christmas")
    (shape,) = view(ex, view="time")["chart"]["layout"]["shapes"]
    assert (shape["x0"], shape["x1"]) == ("2024-11-01", "2025-01-01")
    ex.undo()
    assert not view(ex)["chart"]["layout"].get("shapes")
    with pytest.raises(Refused, match="not a date"):
        ask(ex.panels.compare, "add_shade", first="soon", last="")


def test_a_read_only_explorer_compares_but_keeps_to_its_columns(df):
    ex = start(df, editable=False, columns=["channel"])
    assert rows(ex, view="sentiment", by="channel")[0]["group"] in set(df.channel)
    assert shown(ex.panels.compare, by="product")["options"]["by"] == "region"
    with pytest.raises(Refused, match="read-only"):
        ask(ex.panels.compare, "add_shade", first="2024", last="2024")


def test_the_workbook_gets_a_table_for_each_role(ex):
    found = ex.workspace.current(tables)
    assert list(found) == [
        "Marked terms",
        "Sentiment by group",
        "Sentiment over time",
        "Volume over time",
    ]
    assert found["Marked terms"].marked.all()


@pytest.mark.parametrize("kind", ["terms", "code", "topic"])
def test_a_change_is_split_by_group_and_lists_its_documents(kind):
    ex = explorer(sample_data(600), date="date", by="region")
    ex.codebook = Codebook({"Late": "late or delay*", "Price": "price*"})
    row = shown(ex.panels.compare, view="changes", change=kind)["shown"]["table"]["rows"][0]
    assert row["within"] + row["mix"] == pytest.approx(
        100 * (row["share_after"] - row["share_before"])
    )
    ask(ex.panels.compare, "pick_change", term=row["term"], side="after")
    assert shown(ex.panels.toolbar)["selected"] == row["documents_after"] > 0
    assert "mix" not in shown(ex.panels.compare, within="")["shown"]["table"]["rows"][0]
    within = shown(ex.panels.compare, change="sentiment", within="region")["shown"]["within"]
    assert within["low"] < within["estimate"] < within["high"]
