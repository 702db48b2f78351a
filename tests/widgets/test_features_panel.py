import numpy as np
import plotly.graph_objects as go
import pytest

from termlens import explorer, sample_data, score_sentiment
from termlens.analyses.sentiment import outputs
from tests.panels import Refused, ask, shown

TEXTS = [
    "The food was great but the waiter was rude.",
    "The waitress was lovely. The food was bland.",
    "The food arrived on a tray.",
    "The waiter was slow.",
] * 3


def table(ex):
    return {row["feature"]: row for row in shown(ex.panels.features)["found"]["table"]["rows"]}


def test_each_count_lists_its_documents():
    ex = explorer(sample_data(400))
    ask(ex.panels.toolbar, "search", query="was")
    ask(ex.panels.sentiment, "pick_group", group="negative")
    found = table(ex)
    go.Figure(shown(ex.panels.features)["found"]["chart"])
    assert len(found) > 3
    for name, row in list(found.items())[:4]:
        for side in ("positive", "negative", None):
            ask(ex.panels.features, "pick", feature=name, side=side)
            assert len(ex.selected) == row[side or "documents"]
        assert table(ex) == found
        said = shown(ex.panels.features)["about"]["terms"]["rows"][0]
        ask(ex.panels.sentiment, "pick_term", term=said["term"])
        assert len(ex.selected) == said["documents"]


def test_choosing_a_feature_rescores_every_panel():
    ex = explorer(TEXTS)
    ex.feature = "waiter"
    about = shown(ex.panels.features)["about"]
    assert {row["term"] for row in about["terms"]["rows"]} == {"rude", "slow"}
    assert shown(ex.panels.sentiment)["summary"]["groups"]["rows"][0]["mean"] == about["mean"] < 0
    assert all(document["score"] < 0 for document in shown(ex.panels.documents)["documents"])


def test_a_group_stands_for_its_members_and_becomes_a_column():
    ex = explorer(TEXTS)
    panel = ex.panels.features
    ask(panel, "set_group", name="team", terms=["Waiter", " waitress", ""])
    ask(panel, "set_columns", features=["team", "food"], on=True)
    ex.feature = "team"
    ask(panel, "set_group", name="staff", terms=["waiter", "waitress"], old_name="team")
    assert ex.feature == "staff"
    assert table(ex)["staff"]["documents"] == len(ex.selected) == 9
    assert "waiter" not in table(ex)

    columns = ex.to_frame().drop(columns="text")
    assert columns.columns.tolist() == ["sentiment", "sentiment_staff", "sentiment_food"]
    for name, feature in zip(columns, [None, ["waiter", "waitress"], "food"], strict=True):
        np.testing.assert_allclose(columns[name], score_sentiment(TEXTS, feature=feature).scores)
    assert "staff" in outputs.tables(ex.workspace.snapshot())["Features"]["feature"].tolist()

    with pytest.raises(Refused, match="already a group"):
        ask(panel, "set_group", name="staff", terms=["tray"])
    ask(panel, "remove_group", name="staff")
    assert ex.feature is None
    assert "sentiment_staff" not in ex.to_frame()
    ex.undo()
    assert "staff" in table(ex)


def test_a_feature_needs_a_word():
    with pytest.raises(Refused, match="at least one word"):
        ask(explorer(TEXTS).panels.features, "pick", feature="...")
