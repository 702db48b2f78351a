"""A fitted model says what it was fitted on, and changes only when the user asks."""

import json
import threading

import numpy as np
import pandas as pd
import pytest

import termlens
from termlens.analyses.codes import machine_coding
from termlens.analyses.drivers import results as drivers_results
from termlens.analyses.drivers.settings import SETTINGS
from termlens.core.progress import report
from tests.panels import ask, open_table, shown

SAMPLE = termlens.sample_data(1200)
JAN, FEB = SAMPLE[:700], SAMPLE[700:].reset_index(drop=True)
WINE = pd.DataFrame({"text": ["ripe cherry and soft oak", "crisp green apple"] * 20, "points": 88})


def csv(table):
    return table.to_csv(index=False).encode()


def listed(ex):
    return shown(ex.panels.toolbar)["selected"]


def fit_note(panel):
    return shown(panel)["fit"]


@pytest.fixture
def ex():
    opened = termlens.explorer(JAN, outcome="churned")
    yield opened
    opened.close()


class Gate:
    """Holds a slow function at its start until it is opened."""

    def __init__(self, monkeypatch, module, name):
        self.reached, self.opened, slow = (
            threading.Event(),
            threading.Event(),
            getattr(module, name),
        )

        def held(*arguments):
            self.reached.set()
            while not self.opened.wait(0.01):
                report("Waiting…")
            return slow(*arguments)

        monkeypatch.setattr(module, name, held)


def send(panel, action, **arguments):
    """As ``ask``, without waiting. Gives the list that the reply will join."""
    replies = []
    panel.send = lambda reply, buffers=None: "progress" in reply or replies.append(reply)
    panel._handle_custom_msg({"id": "1", "action": action, "arguments": arguments}, [])
    return replies


def test_next_months_file_gets_this_months_models(tmp_path):
    ex = termlens.explorer(JAN, outcome="churned", project=tmp_path / "p.json")
    shown(ex.panels.drivers), shown(ex.panels.topics, view="clusters")
    january, expected = ex.to_frame(), ex.apply(FEB)
    open_table(ex, csv(FEB), "feb.csv")
    for panel in (ex.panels.drivers, ex.panels.topics):
        assert "of an earlier table" in fit_note(panel)["fitted"]
        assert fit_note(panel)["changed"] == "Changed since: the table."
    added = list(expected.columns.difference(FEB.columns))
    pd.testing.assert_frame_equal(ex.to_frame()[added], expected[added])
    pd.testing.assert_frame_equal(
        termlens.load_results(tmp_path / "p.json", JAN).to_frame(), january
    )

    ask(ex.panels.terms, "add_stop_words", terms=["app"])
    assert fit_note(ex.panels.drivers)["changed"] == "Changed since: the table and the word lists."
    ex.outcome = "rating"
    assert fit_note(ex.panels.drivers)["changed"] is None
    ex.outcome = "churned"
    np.testing.assert_allclose(ex.to_frame()["prediction"], expected["prediction"])
    ask(ex.panels.drivers, "refit")
    assert ex.drivers.summary["rows"] <= len(FEB)
    ex.undo()
    np.testing.assert_allclose(ex.to_frame()["prediction"], expected["prediction"])


def test_a_delivery_without_its_outcome_is_still_predicted(ex):
    expected = ex.apply(FEB)["prediction"]
    open_table(ex, csv(FEB.drop(columns="churned")), "feb.csv")
    np.testing.assert_allclose(ex.to_frame()["prediction"], expected)


def test_an_unrelated_table_gets_no_model_and_undo_brings_them_back(ex):
    january = ex.to_frame()
    open_table(ex, csv(WINE), "wine.csv")
    assert "prediction" not in ex.to_frame()
    ex.undo()
    pd.testing.assert_frame_equal(ex.to_frame(), january)


def test_a_fit_on_a_selection_keeps_its_rows_and_says_when_others_are_selected(ex):
    drivers, filters = ex.panels.drivers, ex.panels.filters
    ask(filters, "toggle_value", column="region", value="North")
    ask(drivers, "refit", on="selection")
    north, rows = listed(ex), ex.drivers.summary["rows"]
    assert rows <= (JAN["region"] == "North").sum()
    for value in ("North", "South"):
        ask(filters, "toggle_value", column="region", value=value)
    note = fit_note(drivers)
    assert note["fitted"].startswith(f"Fitted on {north} documents") and "North" in note["fitted"]
    assert "selected now" in note["changed"] and note["refits"] == ["all", "selection"]

    word = ex.drivers.terms["term"][0]
    ask(ex.panels.terms, "add_stop_words", terms=[word])
    assert word not in set(ex.drivers.terms["term"])
    ask(drivers, "set_target", levels=["No"])
    assert (ex.drivers.target, ex.drivers.summary["rows"]) == ("No", rows)


def test_a_split_topic_has_parts_no_larger_than_itself(ex):
    topics = ex.panels.topics
    size = shown(topics)["cards"]["cards"][0]["documents"]
    ask(topics, "pick_topic", topic=0)
    ask(topics, "refit", on="selection")
    ask(topics, "set_topics", n=3)
    content = shown(topics)
    assert content["fit"]["fitted"].startswith(f"Fitted on {size} documents (Topic: ")
    parts = [card["documents"] for card in content["cards"]["cards"]]
    assert len(parts) == 3 and sum(parts) + content["cards"]["unplaced"] == size
    ask(topics, "pick_topic", topic=1)
    assert listed(ex) == parts[1]
    assert ex.to_frame()["topic"].count() == sum(parts)


def test_a_saved_selection_quotes_no_document(ex, tmp_path):
    row = int(JAN["text"].str.len().idxmax())
    ask(ex.panels.topics, "more_like_this", row=row)
    ask(ex.panels.topics, "refit", on="selection")
    ex.save(tmp_path / "p.json")
    assert " ".join(JAN["text"][row].split()[:4]) not in (tmp_path / "p.json").read_text("utf-8")


def test_controls_follow_the_state_during_a_fit_and_after_cancel(ex, monkeypatch):
    panel = ex.panels.drivers
    shown(panel)
    gate = Gate(monkeypatch, drivers_results, "fit")
    send(panel, "watch")
    send(panel, "set_input", kind="controls", name="region", on=True)
    assert gate.reached.wait(60)
    assert panel.content["recipe"]["controls"] == ["region"]
    send(panel, "set_input", kind="controls", name="channel", on=True)
    assert SETTINGS.of(ex.workspace.state).recipe.controls == ("channel", "region")
    send(panel, "cancel")
    assert ex.workspace.worker.wait(60) and panel.status["phase"] == "cancelled"
    gate.opened.set()
    send(panel, "watch")
    ex.outcome = "rating"
    assert ex.workspace.worker.wait(60)
    assert (panel.status["phase"], panel.content["outcome"]) == ("ready", "rating")
    assert "controlling for channel and region" in panel.content["facts"][0]


def test_a_slow_action_is_refused_once_its_table_has_gone(ex, monkeypatch):
    ask(ex.panels.codes, "import_column", column="reason")
    gate = Gate(monkeypatch, machine_coding, "trained")
    replies = send(ex.panels.codes, "train")
    assert gate.reached.wait(60)
    opener = ex.panels.open_table
    opener.preview("wine.csv", csv(WINE))
    opener.confirm(["text"])
    gate.opened.set()
    assert ex.workspace.worker.wait(60)
    assert "changed meanwhile" in replies[0]["error"]
    assert shown(ex.panels.codes, view="coder")["coder"] is None


def test_the_coder_says_when_the_hand_codes_have_changed(ex):
    codes = ex.panels.codes
    ask(codes, "import_column", column="reason")
    ask(codes, "set_model", model="linear")
    ask(codes, "train")
    assert shown(codes, view="coder")["coder"]["fit"]["changed"] is None
    ask(
        codes, "pick", row=int(JAN.index[JAN["reason"].isna() & JAN["text"].notna()][0]), name="App"
    )
    assert shown(codes)["coder"]["fit"]["changed"] == "Changed since: the hand codes."


@pytest.mark.parametrize("name", ["airline_tweets", "clothing_reviews"])
def test_names_outlast_one_more_topic(data, name):
    ex = termlens.explorer(data(name)[:6000], "text")
    for topic in range(10):
        ask(ex.panels.topics, "rename", topic=topic, name=f"Theme {topic}")
    ask(ex.panels.topics, "set_topics", n=11)
    assert shown(ex.panels.topics)["lost"] == []


def test_a_lost_name_can_be_given_to_any_topic(ex):
    panel = ex.panels.topics
    terms = shown(panel)["cards"]["cards"][0]["terms"]
    ask(panel, "rename", topic=0, name="Mine")
    ask(ex.panels.terms, "add_stop_words", terms=terms)
    assert shown(panel)["lost"] == ["Mine"]
    ask(panel, "rename", topic=3, name="Mine")
    assert (shown(panel)["lost"], ex.topics.names[3]) == ([], "Mine")


def test_a_picked_cluster_follows_a_refit_and_the_tree_follows_a_filter(ex):
    panel = ex.panels.topics
    first = shown(panel, view="clusters")["clusters"]["table"]["rows"][1]
    ask(panel, "pick_cluster", cluster=1)
    ask(ex.panels.terms, "add_stop_words", terms=[first["terms"].split(", ")[0]])
    ask(ex.panels.filters, "toggle_value", column="region", value="North")
    content = shown(panel)["clusters"]
    (picked,) = (row for row in content["table"]["rows"] if row["picked"])
    assert 0 < listed(ex) == picked["documents"]
    assert f"Cluster {picked['cluster']}" in shown(ex.panels.documents)["filters"]
    assert content["figure"]["data"][1]["hovertext"][picked["number"]].startswith(f"{listed(ex)}:")


def test_a_calibration_row_keeps_the_filters_and_goes_with_the_outcome(ex):
    ask(ex.panels.filters, "toggle_value", column="region", value="North")
    north = listed(ex)
    row = shown(ex.panels.drivers, view="accuracy")["view"]["table"]["rows"][0]
    ask(ex.panels.drivers, "pick_bin", rows=row["rows"], number=row["number"])
    assert len(shown(ex.panels.documents)["filters"]) == 2
    ex.outcome = None
    assert shown(ex.panels.documents)["total"] == north


def test_searches_and_choices_do_not_carry_over_to_another_table(ex):
    terms, documents = ex.panels.terms, ex.panels.documents
    ask(terms, "page_table", name="terms", paging={"search": "deliv"})
    assert '"search": "deliv"' in json.dumps(shown(terms))
    shown(documents, order="random", strata="region"), shown(ex.panels.topics, view="scree", up=4)
    before = terms.status["table"]
    open_table(ex, csv(WINE), "wine.csv")
    assert '"search": "deliv"' not in json.dumps(shown(terms)) and terms.status["table"] != before
    assert shown(documents)["options"]["strata"] is None
    assert (ex.panels.topics.options.view, ex.panels.topics.options.up) == ("scree", 1)


def test_exports_depend_on_the_state_and_not_on_the_cache(ex):
    assert ex.topics.names
    whole = ex.to_frame()
    ex.workspace.cache.clear()
    pd.testing.assert_frame_equal(ex.to_frame(), whole)


def test_changing_a_result_in_place_changes_no_export(ex):
    whole, terms = ex.to_frame(), ex.drivers.terms
    for table, column in ((ex.drivers.documents, "prediction"), (ex.sentiment.documents, "score")):
        table.loc[:, column] = 0.0
    ex.drivers.terms.drop(index=0, inplace=True)
    pd.testing.assert_frame_equal(ex.to_frame(), whole)
    pd.testing.assert_frame_equal(ex.drivers.terms, terms)


def test_one_document_is_not_all_documents(ex):
    ex.vectorizer = termlens.Vectorizer(min_docs=1)
    ex.vectorizer = termlens.Vectorizer(min_docs=1.0)
    assert type(ex.vectorizer.min_docs) is float


def test_an_observer_may_wait_for_an_edit_on_another_thread(ex):
    def observer(_):
        other = threading.Thread(target=setattr, args=(ex, "by", "region"))
        other.start()
        other.join(20)
        seen.append(ex.by)

    seen = []
    ex.observe(observer, "outcome")
    ex.outcome = "rating"
    assert seen == ["region"]
