"""Each question has its own codebook and models. Word lists are shared, and exports cover all."""

import pandas as pd
import pytest

import termlens
from termlens import Codebook
from tests.panels import ask

SAMPLE = termlens.sample_data(600)
OTHER = "Why [not]? What else should we know about it/us?"
DF = SAMPLE[:300].assign(**{OTHER: SAMPLE["text"][300:].to_numpy()})


@pytest.fixture
def ex():
    opened = termlens.explorer(DF, ["text", OTHER], outcome="churned")
    opened.codebook = Codebook({"Price": "price*"})
    ask(opened.panels.topics, "set_topics", n=3)
    opened.text = OTHER
    opened.codebook = Codebook({"Late": "late"})
    opened.lexicon = opened.lexicon.with_sentiment({"fee": -30})
    assert len(opened.topics) == 10
    opened.text = "text"
    yield opened
    opened.close()


def test_they_are_kept_apart_through_undo_and_reopening(ex, tmp_path):
    ex.save(tmp_path / "p.json")
    for each in (ex, termlens.explorer(DF, project=tmp_path / "p.json")):
        assert (each.codebook.names, len(each.topics)) == (["Price"], 3)
        assert each.lexicon.sentiment["fee"] == -30
        each.text = OTHER
        assert (each.codebook.names, len(each.topics)) == (["Late"], 10)
    ex.codebook = Codebook({"Slow": "slow"})
    ask(ex.panels.toolbar, "switch_question", column="text")
    ex.undo()
    assert (ex.text, ex.codebook.names) == ("text", ["Price"])
    ex.text = OTHER
    assert ex.codebook.names == ["Late"]


def test_exports_and_replay_cover_every_question(ex, tmp_path):
    whole = ex.to_frame()
    ex.text = OTHER
    second = ex.to_frame()
    for name in ("sentiment", "prediction", "topic", "code: Late"):
        assert whole[f"{OTHER}: {name}"].equals(second[name])
    ex.text = "text"
    pd.testing.assert_frame_equal(ex.apply(DF), whole)
    assert list(ex.apply(DF[["text"]])) == [
        name for name in whole if name == "text" or not (name in DF or name.startswith(OTHER))
    ]
    names = {"df": DF}
    exec(ex.to_script(), names)
    pd.testing.assert_frame_equal(names["result"], whole)

    ex.to_excel(tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", sheet_name=None)
    assert [each["Code"][0] for name, each in sheets.items() if name.endswith("Codes")] == [
        "Price",
        "Late",
    ]
    ex.to_html(tmp_path / "a.html")
    assert f"<h2>{OTHER}: Codes</h2>" in (tmp_path / "a.html").read_text("utf-8")


def test_a_script_with_an_accepted_coder_needs_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ex = termlens.explorer(SAMPLE.assign(reason=SAMPLE["reason"][:400]), "text")
    ask(ex.panels.codes, "import_column", column="reason")
    ask(ex.panels.codes, "set_model", model="linear")
    ask(ex.panels.codes, "train")
    ask(ex.panels.codes, "set_accuracy", accuracy=0.5)
    ask(ex.panels.codes, "accept", accepted=True)
    names = {"df": SAMPLE}
    exec(ask(ex.panels.share, "script").data.decode(), names)
    assert (names["result"]["code_source"] == "model").any()
    assert names["result"]["codes"].equals(ex.to_frame()["codes"])
