import io
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from termlens import Codebook, explorer
from termlens.analyses.codes import machine_coding as codes_module
from termlens.analyses.codes import outputs
from termlens.analyses.codes.filters import HasCode
from termlens.engine.cache import Snapshot
from termlens.engine.table import Table
from tests.coding.planted import survey
from tests.panels import Refused, ask, open_table, shown

BOOK = Codebook({"Money": {"price": "price or expensive"}, "staff": "rude or waiter"})


@pytest.fixture(scope="module")
def df():
    texts, codes = survey(400, noise=0.15)
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(400) + 100,
            "text": texts.where(texts.index != 7),
            "truth": codes,
            "sample": codes.where(codes.index < 200),
            "leaves": np.where(
                rng.random(400) < np.where(codes == "price", 0.85, 0.15), "Yes", "No"
            ),
        }
    ).set_axis(np.arange(400) // 2)


@pytest.fixture
def ex(df):
    made = explorer(df, "text", id="id", outcome="leaves")
    yield made
    made.close()


def listed(ex, action=None, **arguments):
    if action:
        ask(ex.panels.codes, action, **arguments)
    return shown(ex.panels.documents)["total"]


def codes_of(ex):
    return ex.workspace.current(outputs.columns)["codes"].fillna("")


def train(ex):
    ask(ex.panels.codes, "set_model", model="linear")
    ask(ex.panels.codes, "train")
    return shown(ex.panels.codes, view="coder")["coder"]


def test_a_rule_counts_and_lists_as_it_is_typed(ex, df):
    panel = ex.panels.codes
    assert ask(panel, "try_rule", rule="😀 or (price")["parts"] == ["😀 or ", "(", "price"]
    matches = df["text"].str.contains("price").sum()
    assert listed(ex, "try_rule", rule="pric*") == matches == shown(panel)["draft"]["matches"]
    assert all(each["matches"] == 1 for each in shown(ex.panels.documents)["documents"])
    assert ex.codebook == Codebook()
    assert listed(ex, "close_rule") == 399


def test_every_count_in_the_codebook_lists_its_answers(ex):
    ex.codebook, ex.term = BOOK, "today"
    ask(ex.panels.codes, "pick", row=int(ex.selected["id"].iloc[0]) - 100, name="other")
    content = shown(ex.panels.codes)
    *rows, uncoded = content["table"]["rows"]
    assert [row["code"] for row in rows] == ["Money", "price", "staff", "other"]
    for row in rows:
        assert (
            listed(ex, "list_code", name=row["code"], group=row["kind"] == "group")
            == row["answers"]
        )
    assert listed(ex, "list_queue") == uncoded["answers"] == content["sources"]["uncoded"]
    for source in ("person", "rule"):
        assert listed(ex, "list_source", source=source) == content["sources"][source] > 0


def test_coding_by_hand_and_the_queue_holding_still(ex):
    panel, ex.codebook = ex.panels.codes, BOOK
    shown(panel)
    waiting = listed(ex, "list_queue")
    row = shown(ex.panels.documents)["documents"][0]["row"]
    for name in ("price", "staff", "price"):
        ask(panel, "pick", row=row, name=name)
    first = shown(ex.panels.documents)["documents"][0]
    assert (first["row"], first["detail"]["codes"]) == (
        row,
        [{"name": "staff", "source": "person"}],
    )
    assert listed(ex, "list_queue") == waiting - 1
    ask(panel, "take_back", row=row)
    assert ex.codebook == BOOK
    ex.undo()
    assert codes_of(ex)[row] == "staff"


def test_a_decision_made_before_the_id_was_chosen_can_be_added_to_and_taken_back(ex):
    ex.workspace.set("No id", id=None)
    ask(ex.panels.codes, "pick", row=0, name="a")
    ex.workspace.set("Id", id="id")
    ask(ex.panels.codes, "pick", row=0, name="b")
    assert codes_of(ex)[0] == "a|b"
    ask(ex.panels.codes, "take_back", row=0)
    assert not ex.codebook.decisions


def test_codes_from_terms_a_selection_and_a_proposal(ex):
    panel, ex.term = ex.panels.codes, "rude"
    documents = listed(ex)
    assert ask(panel, "code_from_selection") == "rude"
    assert ask(panel, "code_from_terms", terms=["rude", "slow"], name="rude") == "rude 2"
    ex.term = None
    assert listed(ex, "list_code", name="rude") == documents
    assert ex.codebook.code("rude 2").rule == "rude or slow"
    assert ask(panel, "propose") == ask(panel, "keep_proposed") == len(ex.codebook.codes) - 2 > 0


@pytest.mark.parametrize(
    ("pick", "arguments"), [("topic", {"topic": 0}), ("cluster", {"cluster": 1})]
)
def test_a_code_from_a_topic_or_a_cluster_comes_close_to_its_answers(ex, pick, arguments):
    shown(ex.panels.topics)
    ask(ex.panels.topics, f"pick_{pick}", **arguments)
    members = listed(ex)
    name = ask(ex.panels.codes, "code_from_selection")
    both, matched = listed(ex, "list_code", name=name), codes_of(ex).eq(name).sum()
    assert 2 * both / (members + matched) > 0.55


def test_training_accepting_and_replaying(ex, df):
    panel = ex.panels.codes
    ask(panel, "import_column", column="sample")
    coder = train(ex)
    assert (codes_of(ex) != "").sum() == 200
    assert listed(ex, "list_confident") == coder["confident"] > 150
    for row, cells in enumerate(coder["confusion"]["counts"]):
        for column in np.flatnonzero(cells).tolist():
            assert listed(ex, "list_confused", row=row, column=column) == cells[column]
    assert listed(ex, "list_coder_term", term="rude") == df["text"].str.contains("rude").sum()

    ask(panel, "accept", accepted=True)
    table = ex.workspace.current(outputs.columns)
    by_model = table["code_source"].eq("model").fillna(False).to_numpy(bool)
    assert by_model.sum() == coder["confident"]
    assert (table["codes"][by_model].to_numpy() == df["truth"][by_model].to_numpy()).mean() > 0.85
    for rows in ([399, 5, 250], [7]):
        state = replace(ex.workspace.state, table=Table.of(df.iloc[rows]))
        replayed = outputs.columns(Snapshot(state))
        pd.testing.assert_frame_equal(replayed, table.iloc[rows].reset_index(drop=True))

    ask(panel, "save_code", was="price", name="Cost", rule="", group="")
    assert codes_of(ex).tolist() == table["codes"].fillna("").replace("price", "Cost").tolist()
    assert set(ex.workspace.current(outputs.tables)["Coder terms"]["code"]) == {
        "Cost",
        "speed",
        "staff",
    }


def test_a_coder_is_not_credited_with_learning_the_rules(ex):
    ex.codebook = BOOK
    coder = train(ex)
    assert coder["fromRules"]
    assert coder["accuracy"] < 0.7
    assert coder["confident"] == 0


def test_an_edit_made_during_training_is_kept(ex, monkeypatch):
    def interrupted(now):
        ex.codebook = ex.codebook.with_code("late")
        return trained(now)

    trained = codes_module.trained
    monkeypatch.setattr(codes_module, "trained", interrupted)
    ask(ex.panels.codes, "import_column", column="sample")
    assert train(ex)["answers"] == 199
    assert "late" in ex.codebook.names


def test_training_with_nothing_coded_says_what_to_do(ex):
    with pytest.raises(Refused, match="examples of at least two codes"):
        ask(ex.panels.codes, "train")


def test_the_network_its_what_if_and_its_answers(ex):
    panel = ex.panels.codes
    ask(panel, "import_column", column="truth")
    network = shown(panel, view="network")["network"]
    assert network["nodes"] == ["price"]
    assert listed(ex, "list_node", name="price") == network["influence"]["rows"][0]["answers"]
    assert listed(ex, "list_classified", row=1, column=0) == network["confusion"]["counts"][1][0]
    ask(panel, "suppose", name="price", state=True)
    assert shown(panel)["network"]["chances"][1]["chance"] == pytest.approx(0.85, abs=0.06)
    ex.workspace.select(term="today", filters=())
    assert shown(panel)["network"]["rows"] == 399
    ask(panel, "refit_network", on="selection")
    assert shown(panel)["network"]["rows"] == ex.selected["text"].count() < 399
    ask(panel, "refit_network", on="all")
    assert "expensive" in shown(panel, source="terms")["network"]["nodes"]
    ex.outcome = "id"
    assert shown(panel)["network"]["target"] == "over 299.5"
    ex.outcome = None
    assert "Choose an outcome" in shown(panel)["problem"]


def test_a_refitted_network_keeps_its_rows_until_another_table_is_opened(df):
    half = np.arange(len(df)) < 250
    table = df.assign(text=df["text"] + np.where(half, " happy", " sad"))
    ex, alone = (explorer(rows, "text", outcome="leaves") for rows in (table, table[half]))
    ex.codebook = alone.codebook = BOOK
    panel = ex.panels.codes
    assert not shown(panel, view="network")["fit"]["refits"]
    with pytest.raises(Refused, match="Select some documents"):
        ask(panel, "refit_network", on="selection")
    ex.term = "happy"
    ask(ex.panels.sentiment, "pick_group", group="all")
    assert shown(panel)["fit"]["refits"] == ["selection"]
    ask(panel, "refit_network", on="selection")
    part = shown(panel)
    assert "happy" in part["fit"]["fitted"]
    assert part["fit"]["refits"] == ["all"]
    network = part["network"]
    assert network == shown(alone.panels.codes, view="network")["network"]

    ex.feature = "waiter"  # which changes the documents that have a score
    assert shown(panel)["network"] == network
    ask(ex.panels.toolbar, "clear_selection")
    assert listed(ex, "list_classified", row=1, column=0) == network["confusion"]["counts"][1][0]
    node = network["influence"]["rows"][0]
    assert listed(ex, "list_node", name=node["code"]) == node["answers"]
    open_table(ex, table[:300].to_csv(index=False).encode(), name="next.csv")
    assert "happy" not in shown(panel)["fit"]["fitted"]


def test_agreement_lists_the_answers_that_differ(ex):
    ex.codebook = BOOK
    ask(ex.panels.codes, "pick", row=0, name="other")
    found = shown(ex.panels.codes, view="agreement", second="truth")["agreement"]
    assert listed(ex, "list_disagreements", first=None, second="truth") == found["differing"] == 1
    assert 0.95 < found["kappa"] < 1


def test_downloads_and_uploads(ex):
    panel, ex.codebook = ex.panels.codes, BOOK
    ask(panel, "pick", row=0, name="=1+1")
    table = pd.read_csv(io.BytesIO(ask(panel, "export_columns").data))
    assert table.columns[:4].tolist() == ["id", "text", "codes", "code_source"]
    assert (table["code: =1+1"].sum(), len(table)) == (1, 400)
    assert not table["codes"].str.startswith("=").any()
    saved, before = ask(panel, "export_codebook").data, ex.codebook
    ex.codebook = Codebook()
    ask(panel, "import_codebook", saved, name="codebook.json")
    assert ex.codebook == before


def test_charts_are_valid_and_keep_names_as_text(ex):
    panel = ex.panels.codes
    ask(panel, "import_column", column="sample")
    ask(panel, "save_code", was="price", name="<b>%{x}", rule="", group="")
    charts = [shown(panel)["chart"], train(ex)["chart"], shown(panel)["coder"]["curve"]]
    for chart in [*charts, shown(panel, view="network")["network"]["chart"]]:
        assert "<b>" not in go.Figure(chart).to_json().replace("\\u003c", "<").replace(
            "\\u003e", ">"
        )


def test_a_read_only_page_can_look_but_not_edit(df):
    ex = explorer(df, "text", editable=False, columns=["text"])
    ex.codebook = BOOK
    assert listed(ex, "list_code", name="staff") > 0
    assert shown(ex.panels.codes, view="agreement", first="truth")["first"] is None
    for action in ("train", "propose", "export_columns", "export_codebook"):
        with pytest.raises(Refused, match="read-only"):
            ask(ex.panels.codes, action)
    ex.close()


@pytest.mark.parametrize("model", ["blend", "knn"])
def test_a_project_keeps_the_coder_and_no_answer(df, tmp_path, model):
    path = tmp_path / "survey.json"
    ex = explorer(df, "text", id="id", project=path)
    ask(ex.panels.codes, "import_column", column="sample")
    ask(ex.panels.codes, "set_model", model=model)
    ask(ex.panels.codes, "train")
    ask(ex.panels.codes, "accept", accepted=True)
    before, coder = codes_of(ex), shown(ex.panels.codes, view="coder")["coder"]
    ex.close()
    saved = path.read_text(encoding="utf-8")
    assert not any(text in saved for text in df["text"].dropna())

    later = explorer(df[::-1].drop(columns="sample"), project=path)
    assert codes_of(later).tolist() == before[::-1].tolist()
    again = shown(later.panels.codes, view="coder")["coder"]
    assert again["fit"]["changed"] == "Changed since: the table."
    assert again | {"fit": None} == coder | {"fit": None}
    later.close()


def test_a_merge_in_the_word_lists_reaches_the_rules():
    ex = explorer(pd.DataFrame({"text": ["late delivery", "slow delivry", "nice staff"]}))
    ex.codebook = Codebook({"Delivery": "delivery"})
    assert shown(ex.panels.codes)["sources"]["rule"] == 1
    ex.workspace.set(
        "Merge", terms=replace(ex.workspace.state.terms, recodes={"delivry": "delivery"})
    )
    assert shown(ex.panels.codes)["sources"]["rule"] == 2
    now = ex.workspace.snapshot()
    assert HasCode("Delivery").highlights(now, np.arange(3)).first.tolist() == [1, 3]
    assert ex.apply(pd.DataFrame({"text": ["no delivry"]})).filter(like="Delivery").to_numpy().all()
    ex.close()
