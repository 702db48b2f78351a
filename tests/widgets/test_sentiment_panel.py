import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from termlens import Lexicon, explorer, sample_data
from termlens.analyses.sentiment import outputs
from tests.panels import Refused, ask, shown


@pytest.fixture(scope="module")
def df():
    table = sample_data(400)
    return table.assign(w=np.linspace(0.5, 2, len(table))).set_axis([7] * len(table))


@pytest.fixture
def ex(df):
    made = explorer(df, rating="rating")
    yield made
    made.close()


def listed(ex):
    return shown(ex.panels.documents)["total"]


def test_each_number_of_the_summary_lists_its_documents(ex):
    panel = ex.panels.sentiment
    ask(ex.panels.toolbar, "search", query="the")
    summary = shown(panel)["summary"]
    for row in summary["groups"]["rows"]:
        ask(panel, "pick_group", group=row["group"])
        assert listed(ex) == row["documents"]
    bars = summary["histogram"]["data"][0]
    go.Figure(summary["histogram"])
    for centre, count in zip(bars["x"], bars["y"], strict=True):
        ask(panel, "pick_scores", low=centre, high=centre)
        assert listed(ex) == count
    ask(panel, "pick_scores", low=-6, high=-500)
    brushed = shown(panel)["summary"]
    assert brushed["groups"]["rows"] == summary["groups"]["rows"]
    assert listed(ex) == sum(bars["y"][:10]) == sum(brushed["histogram"]["data"][1]["y"])
    for row in brushed["terms"]["rows"][:3]:
        ask(panel, "pick_term", term=row["term"])
        assert listed(ex) == row["documents"]


def test_weights_reach_the_mean(ex, df):
    ex.weight = "w"
    scores = ex.sentiment.scores
    scored = ~np.isnan(scores)
    row = shown(ex.panels.sentiment)["summary"]["groups"]["rows"][0]
    assert row["weighted_base"] == pytest.approx(df["w"][scored].sum() / df["w"].mean())
    assert row["mean"] == pytest.approx(np.average(scores[scored], weights=df["w"][scored]))


def test_weights_reach_the_histogram_and_the_terms():
    texts = ["good", "very good, good", "bad", "awful"]
    lexicon = Lexicon({"good": 40, "bad": -50, "awful": -90}, intensifiers={"very": 2})
    table = pd.DataFrame({"text": texts, "w": [50, 10, 20, 0]})
    ex = explorer(table, "text", weight="w", lexicon=lexicon)
    ask(ex.panels.sentiment, "set_rules", rules="basic")
    good, awful, _ = shown(ex.panels.sentiment)["summary"]["terms"]["rows"]
    assert (good["count"], good["documents"], awful["mean"]) == (3, 2, None)
    assert good["mean"] == pytest.approx(np.average([40, 80, 40], weights=[5, 1, 1]))
    assert good["effective_base"] == pytest.approx(36 / 26)
    exported = outputs.tables(ex.workspace.snapshot())["Sentiment terms"]
    assert exported["mean"][0] == pytest.approx(good["mean"])
    ask(ex.panels.sentiment, "pick_scores", low=40, high=40)
    every, chosen = shown(ex.panels.sentiment)["summary"]["histogram"]["data"]
    heights = {x: y for x, y in zip(every["x"], every["y"], strict=True) if y}
    assert heights == pytest.approx({-50: 1, 40: 2.5, 60: 0.5})
    assert sum(chosen["y"]) == pytest.approx(2.5)
    assert listed(ex) == 1


@pytest.mark.parametrize(("weight", "small"), [(None, [False, True]), ("w", [True, True])])
def test_small_bases_are_marked_by_their_effective_size(weight, small):
    texts = ["The food was good."] * 30 + ["The waiter was rude."] * 29
    table = pd.DataFrame({"text": texts, "stars": [1] * 30 + [2] * 29, "w": [3] + [1] * 58})
    ex = explorer(table, "text", rating="stars", weight=weight)
    summary = shown(ex.panels.sentiment)["summary"]
    for rows in (
        summary["groups"]["rows"][1:3],
        summary["terms"]["rows"],
        shown(ex.panels.sentiment, view="agreement")["agreement"]["result"]["levels"]["rows"],
        shown(ex.panels.features)["found"]["table"]["rows"],
    ):
        assert [row["small_base"] for row in rows] == small
    ex.feature = "food"
    assert shown(ex.panels.features)["about"]["base"]["small_base"] == small[0]


def test_the_document_table_shows_its_arithmetic():
    lexicon = Lexicon({"good": 60, "fine": 20, "bad": -50})
    ex = explorer(["good, fine, bad", None, "a table"], lexicon=lexicon)
    ask(ex.panels.sentiment, "set_rules", rules="basic")
    first, third = shown(ex.panels.sentiment, view="documents")["documents"]["table"]["rows"]
    assert [first[name] for name in ("score", "positive_sum", "negative_mean")] == [10, 80, -50]
    assert first["steps"]["positive_mean"][-1] == "Mean: +80.0 ÷ 2 = +40"
    assert (third["row"], third["score"]) == (3, None)
    ask(ex.panels.sentiment, "pick_row", row=3)
    assert ex.selected["text"].tolist() == ["a table"]
    ask(ex.panels.sentiment, "set_aggregate", aggregate="minmax")
    assert ex.sentiment.aggregate == "minmax"


def test_agreement_and_its_queues(ex, df):
    panel = ex.panels.sentiment
    result = shown(panel, view="agreement")["agreement"]["result"]
    go.Figure(result["chart"])
    both = pd.DataFrame({"score": ex.sentiment.scores, "rating": df["rating"].to_numpy(float)})
    assert result["pearson"] == pytest.approx(both.corr().iloc[0, 1])
    level = result["bars"][0]
    ask(panel, "pick_rating", name=level["rating"], low=level["low"], high=level["high"])
    assert listed(ex) == level["documents"]
    for queue in result["queues"][::-1]:
        ask(panel, "pick_queue", side=queue["side"])
        assert listed(ex) == queue["documents"]
    standard = both.dropna().apply(lambda column: (column - column.mean()) / column.std())
    worst = (standard["score"] - standard["rating"]).abs().idxmax()
    assert shown(ex.panels.documents)["documents"][0]["row"] == worst


def test_a_column_that_is_no_rating_is_explained_beside_the_control():
    ex = explorer(pd.DataFrame({"text": ["good day", "bad day"], "g": ["a", "b"]}), rating="g")
    agreement = shown(ex.panels.sentiment, view="agreement")["agreement"]
    assert "“g” has values such as 'a'" in agreement["problem"]


@pytest.mark.parametrize("texts", [["table"], ["good"], ["good", None]])
def test_every_view_draws_with_little_or_nothing_selected(texts):
    ex = explorer(texts, lexicon=Lexicon({"good": 60}))
    for query in ("", "absent"):
        ask(ex.panels.toolbar, "search", query=query)
        for view in ("summary", "documents", "agreement"):
            assert view in shown(ex.panels.sentiment, view=view)
        for view in ("sentiment", "negator", "changes", "suggestions", "categories", "rules"):
            assert "table" in shown(ex.panels.lexicon, view=view)["view"]
        ex.feature = "absent"
        assert shown(ex.panels.features)["about"]["mean"] is None
        ex.feature = None


def test_a_read_only_explorer_keeps_its_rows_and_settings(df):
    panel = explorer(df, editable=False).panels.sentiment
    shown(panel, view="documents")
    with pytest.raises(Refused, match="read-only"):
        ask(panel, "download_table", name="document scores")
    with pytest.raises(Refused, match="read-only"):
        ask(panel, "set_rules", rules="basic")
