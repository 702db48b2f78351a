import io

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from termlens import Vectorizer, explorer, find_topics, sample_data
from termlens.analyses.topics.colouring import colouring
from termlens.analyses.topics.results import fitted
from termlens.charts.topics import topic_sizes
from tests.panels import Refused, ask, shown

VIEWS = ["cards", "map", "clusters", "network", "scree"]


@pytest.fixture(scope="module")
def table():
    return sample_data(3000)


@pytest.fixture
def ex(table):
    opened = explorer(table, "text")
    yield opened
    opened.close()


@pytest.fixture
def panel(ex):
    return ex.panels.topics


def listed(ex):
    return shown(ex.panels.documents)["total"]


def marked(ex):
    """The highlighted words of each listed document."""
    return [
        ["".join(s["parts"]) for p in each["passages"] for s in p["segments"] if s["match"]]
        for each in shown(ex.panels.documents)["documents"]
    ]


def test_the_explorers_topics_are_those_of_find_topics(ex, table):
    pd.testing.assert_frame_equal(ex.topics.documents, find_topics(table.text).documents)


@pytest.mark.parametrize("term", [None, "delivery"])
def test_a_card_lists_the_documents_that_it_counts(ex, panel, term):
    ex.term = term
    before, everyone = shown(panel)["cards"], listed(ex)
    assert sum(card["documents"] for card in before["cards"]) + before["unplaced"] == everyone
    for topic, card in enumerate(before["cards"]):
        ask(panel, "pick_topic", topic=topic)
        assert listed(ex) == card["documents"]
        assert shown(panel)["cards"] == before | {"picked": topic}
        if card["sentiment"] is not None:
            scores = ex.sentiment.documents.score[ex.selected.index]
            assert card["sentiment"] == pytest.approx(scores.mean())
    ask(panel, "pick_topic", topic=None)
    assert listed(ex) == before["unplaced"]


def test_a_terms_colour_is_the_weighted_mean_of_its_documents(ex, table):
    ex.weight = "weight"
    now = ex.workspace.snapshot()
    having = fitted(now).counts.matrix[:, [0]].toarray().ravel() > 0
    expected = np.average(table.rating[having], weights=table.weight[having])
    assert colouring(now, "terms", "column:rating").values[0] == pytest.approx(expected)


def test_shares_are_weighted(ex, panel, table):
    ex.weight = "weight"
    weights = table.weight[table.text.fillna("").str.strip() != ""]
    expected = weights[ex.topics.main_topic == "topic_1"].sum() / weights.sum()
    assert shown(panel)["cards"]["cards"][0]["share"] == pytest.approx(expected, rel=0.01)


def test_a_passage_opens_its_document_first(ex, panel):
    row = shown(panel)["cards"]["cards"][0]["passages"][1]["row"]
    ask(panel, "pick_topic", topic=0, lead=row)
    assert shown(ex.panels.documents)["documents"][0]["row"] == row
    assert all(marked(ex))


def test_a_name_stays_with_its_topic_or_is_reported_lost(ex, panel):
    terms = shown(panel)["cards"]["cards"][0]["terms"]
    ask(panel, "pick_topic", topic=0)
    ask(panel, "rename", topic=0, name=" Mine ")
    assert ex.topics.names[0] == "Mine"
    assert shown(ex.panels.documents)["filters"] == ["Topic: Mine"]
    ex.vectorizer = ex.vectorizer.set_params(extra_stop_words=[t.rstrip("·") for t in terms])
    assert "Mine" not in ex.topics.names
    assert shown(panel)["lost"] == ["Mine"]
    assert listed(ex) == 0
    ask(panel, "forget_name", name="Mine")
    assert shown(panel)["lost"] == []
    ex.undo()
    ex.undo()
    assert ex.topics.names[0] == "Mine"
    ask(panel, "rename", topic=0, name="")
    assert "Mine" not in ex.topics.names


def test_a_lasso_takes_the_documents_that_are_not_drawn(ex, panel):
    drawn = shown(panel, view="map", across=2, up=4)["map"]
    ask(panel, "lasso", x=[-9, -1e-6, -1e-6, -9], y=[-9, -9, 9, 9])
    assert drawn["drawn"] < drawn["total"]
    assert ex.selected.index.equals(ex.topics.documents.query("topic_3 < -1e-6").index)
    ask(panel, "clear_pick")
    quarters = drawn["table"]["rows"]
    assert sum(row["documents"] for row in quarters) == listed(ex)
    ask(panel, "pick_corner", number=2)
    assert listed(ex) == quarters[2]["documents"]


def test_score_ranges_on_two_topics_both_apply(ex, panel):
    shown(panel)
    ask(ex.panels.filters, "set_result_range", result="topic_1", low=0.01)
    ask(ex.panels.filters, "set_result_range", result="topic_2", high=-0.001)
    ask(panel, "rename", topic=0, name="Mine")
    expected = ex.topics.documents.query("topic_1 >= 0.01 and topic_2 <= -0.001")
    assert len(expected) and ex.selected.index.equals(expected.index)
    assert shown(panel, view="map")["map"]["ranges"][0]["low"] == 0.01
    with pytest.raises(Refused, match="ends before"):
        ask(ex.panels.filters, "set_result_range", result="topic_1", high=0.0)
    ask(panel, "set_topics", n=5)
    assert shown(ex.panels.documents)["filters"] == []


def test_a_lasso_round_terms_lists_their_documents(ex, panel):
    shown(panel, view="map", of="terms")
    strongest = ex.topics.terms.topic_1.nlargest(3)
    edge = float(strongest.iloc[1:].mean())
    ask(panel, "lasso", x=[edge, 99, 99, edge], y=[-99, -99, 99, 99])
    rows = shown(panel)["map"]["table"]["rows"]
    assert {row["term"] for row in rows} == set(strongest.index[:2])
    assert all(marked(ex))
    ask(panel, "pick_term", term=rows[0]["term"])
    assert listed(ex) == rows[0]["documents"]
    assert shown(panel)["map"]["near"]


@pytest.mark.parametrize("of", ["documents", "terms"])
def test_every_colouring_is_a_valid_chart(panel, of):
    for colour, _ in shown(panel, view="map", of=of)["map"]["colours"]:
        content = shown(panel, colour=colour)["map"]
        assert (content["colour"], content["problem"]) == (colour, None)
        points = [trace for trace in go.Figure(content["figure"]).data if trace.mode == "markers"]
        assert sum(len(trace.x) for trace in points) == content["drawn"]


@pytest.mark.parametrize("of", ["documents", "terms"])
def test_a_cluster_lists_the_documents_that_it_counts(ex, panel, of):
    ask(panel, "set_clusters", k=4)
    rows = shown(panel, view="clusters", of=of)["clusters"]["table"]["rows"]
    assert len(rows) == 4
    for row in rows:
        ask(panel, "pick_cluster", cluster=row["number"])
        assert listed(ex) == row["documents"]


def test_a_link_lists_the_documents_that_it_counts(ex, panel):
    link = shown(panel, view="network", window=3)["network"]["table"]["rows"][0]
    ask(panel, "pick_link", term=link["term"], other=link["other"])
    assert listed(ex) == link["documents"]
    assert all(len(words) >= 2 for words in marked(ex))
    matrix = pd.read_csv(io.BytesIO(ask(panel, "download_matrix").data), index_col=0)
    assert matrix.loc[link["term"], link["other"]] > 0


def test_more_like_this_starts_with_the_document_and_its_nearest(ex, panel):
    ask(panel, "more_like_this", row=1)
    rows = [each["row"] for each in shown(ex.panels.documents)["documents"]]
    assert rows[:6] == [1, *ex.topics.nearest_documents(1, 5).document]


def test_saved_columns_replay_row_by_row_on_another_table(ex, table):
    assert "topic" not in ex.to_frame()
    scores = list(ex.topics.documents)
    whole = ex.to_frame()
    assert list(whole) == [*table, "sentiment", *scores, "topic", "cluster"]
    empty = int(np.flatnonzero(table.text.isna())[0])
    for rows in (list(range(len(table))), [7], [empty]):
        pd.testing.assert_frame_equal(ex.apply(table.iloc[rows]), whole.iloc[rows])


def test_topics_within_a_selection_are_kept_until_a_refit(ex, panel):
    everywhere = ex.topics.names
    ex.term = "delivery"
    assert ex.topics.names == everywhere
    ask(panel, "refit", on="selection")
    assert shown(panel)["fit"]["fitted"] == f"Fitted on {listed(ex):,} documents (delivery)."
    assert ex.topics.names != everywhere
    ask(panel, "refit")
    assert ex.topics.names == everywhere


@pytest.mark.parametrize(
    "texts", [["wine"], ["red wine"] * 4, ["<b>x</b> %{y} $red$ wine", None, "the", "a bread"]]
)
def test_every_view_of_a_tiny_table(texts):
    ex = explorer(pd.DataFrame({"text": texts}), "text")
    for term in (None, "absent"):
        ex.term = term
        for view in VIEWS:
            for of in ("documents", "terms"):
                content = shown(ex.panels.topics, view=view, of=of)
                assert "hold only" in content["notes"][0]
                assert view == "cards" or go.Figure(content[view]["figure"]).data
    assert go.Figure(topic_sizes(ex.topics).to_dict()).data
    ex.close()


def test_no_terms_is_explained_beside_the_controls(ex, panel):
    ex.vectorizer = Vectorizer(min_docs=10**6)
    assert "Fewest documents" in shown(panel)["problem"]


def test_a_read_only_page_picks_but_does_not_edit_or_see_other_columns(table):
    ex = explorer(table, "text", editable=False, columns=["region"])
    panel = ex.panels.topics
    with pytest.raises(Refused, match="read-only"):
        ask(panel, "rename", topic=0, name="Mine")
    content = shown(panel, view="map", colour="column:rating")["map"]
    assert content["colour"] == "topic"
    assert "column:rating" not in dict(content["colours"])
    ex.close()


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("pick_topic", {"topic": 99}),
        ("rename", {"topic": 99, "name": "x"}),
        ("more_like_this", {"row": 10**6}),
        ("lasso", {"x": [0, 1, 2], "y": [0, 1, 2, 3]}),
    ],
)
def test_a_bad_request_gets_a_plain_message(panel, action, arguments):
    with pytest.raises(Refused, match="give"):
        ask(panel, action, **arguments)
