"""Reviewing, combining and importing in the Codes panel lose nobody's work."""

import numpy as np
import pandas as pd
import pytest

from termlens import Codebook, explorer
from termlens.coding.codebook_file import codebook_json
from tests.coding.planted import survey
from tests.panels import ask, shown


@pytest.fixture(scope="module")
def df():
    texts, codes = survey(300, noise=0.15)
    return pd.DataFrame(
        {
            "id": np.arange(300) + 100,
            "email": [f"user{n}@example.org" for n in range(300)],
            "store_id": np.arange(300) % 9,
            "spend": np.arange(300) % 70 / 3,
            "text": texts.where(texts.index > 1, "the same words"),
            "truth": codes,
            "sample": codes.where(codes.index < 150),
            "begun": ["a", "b", *[None] * 298],
        }
    )


@pytest.fixture
def ex(df):
    made = explorer(df, "text", id="id")
    yield made
    made.close()


@pytest.fixture
def accepted(ex):
    panel = ex.panels.codes
    ask(panel, "import_column", column="sample")
    ask(panel, "set_model", model="linear")
    ask(panel, "train")
    ask(panel, "accept", accepted=True)
    return ex


def codes_of(ex):
    return ex.to_frame()["codes"].fillna("")


def page(ex):
    shown(ex.panels.codes)
    return {each["row"]: each["detail"] for each in shown(ex.panels.documents)["documents"]}


def test_training_again_keeps_the_coder_accepted(accepted):
    before = codes_of(accepted)
    ask(accepted.panels.codes, "train")
    assert (before != "").sum() > 250
    assert codes_of(accepted).equals(before)


def test_a_key_on_a_models_code_keeps_it_and_the_list_holds_still(accepted):
    panel = accepted.panels.codes
    ask(panel, "allow_several", allowed=True)
    ask(panel, "list_source", source="model")
    shown(accepted.panels.documents, page=1)
    before = page(accepted)
    (first, second, third), given = list(before)[:3], codes_of(accepted)
    ask(panel, "pick", row=first, name=given[first])
    ask(panel, "pick", row=second, name="new")
    ask(panel, "refuse", row=third, name=given[third])
    after = page(accepted)
    assert list(after) == list(before)
    assert after[first]["codes"] == [{"name": given[first], "source": "person"}]
    assert codes_of(accepted)[[second, third]].tolist() == [f"{given[second]}|new", ""]
    ask(panel, "list_source", source="model")
    assert not {first, second, third} & set(accepted.selected.index)


def test_combined_codes_keep_the_coders_answers_through_a_rename(accepted):
    panel, before = accepted.panels.codes, codes_of(accepted)
    sources = accepted.to_frame()["code_source"]
    ask(panel, "combine_codes", name="speed", into="staff", rule="", description="")
    ask(panel, "save_code", was="staff", name="speed", rule="", group="")
    assert codes_of(accepted).equals(before.replace("staff", "speed"))
    assert accepted.to_frame()["code_source"].equals(sources)


def test_deleting_says_how_many_decisions_go(ex):
    panel = ex.panels.codes
    for row in (2, 3, 4):
        ask(panel, "pick", row=row, name="a" if row < 4 else "b")
    assert [code["decisions"] for code in shown(panel)["codes"]] == [2, 1]
    assert ask(panel, "delete_code", name="a") == 2


@pytest.mark.parametrize("other", ["email", "truth", None])
def test_another_id_column_shows_the_same_hand_codes(ex, other):
    panel = ex.panels.codes
    for row, name in enumerate("abc"):
        ask(panel, "pick", row=row, name=name)
    before = codes_of(ex)
    ex.id = other
    assert codes_of(ex).equals(before)
    ask(panel, "pick", row=1, name="c")
    ex.id = "id"
    assert codes_of(ex)[:3].tolist() == ["a", "b|c", "c"]


def test_only_columns_that_may_hold_codes_are_offered(ex):
    assert shown(ex.panels.codes)["columns"] == ["truth", "sample", "begun"]


def test_a_disagreement_shows_what_each_coding_gave(ex, df):
    ask(ex.panels.codes, "list_disagreements", first="truth", second="begun")
    assert page(ex)[1]["codings"] == [
        {"by": "truth", "codes": [df["truth"][1]]},
        {"by": "begun", "codes": ["b"]},
    ]


def test_a_file_with_no_conflict_is_joined_at_once(ex):
    ex.codebook = Codebook({"Price": "price"})
    said = ask(ex.panels.codes, "import_codebook", b"name\nPrice\nStaff\n", name="list.csv")
    assert "New codes: 1." in said
    assert ex.codebook == Codebook({"Price": "price", "Staff": ""})


@pytest.mark.parametrize("kind", ["codebook", "project"])
def test_a_colleagues_work_is_joined_once_its_conflicts_are_settled(ex, df, kind, tmp_path):
    colleague = explorer(df, "text", id="email", project=tmp_path / "hers.json")
    for who, rule, names in (ex, "", "aab "), (colleague, "zzz", "abab"):
        who.codebook = Codebook({"a": rule, "b": ""}, multiple=False)
        for row, name in enumerate(names.strip(), 2):
            ask(who.panels.codes, "pick", row=row, name=name)
    data = codebook_json(colleague.codebook)
    colleague.close()
    data = (tmp_path / "hers.json").read_bytes() if kind == "project" else data

    panel, mine = ex.panels.codes, ex.codebook
    ask(panel, "import_codebook", data, name="hers.json")
    rows = shown(panel)["conflicts"]["table"]["rows"]
    assert [(row["about"], row["ours"], row["theirs"]) for row in rows] == [
        (df["text"][3], "a", "b"),
        (df["text"][4], "b", "a"),
    ]
    ask(panel, "settle", side="theirs", key=rows[0]["key"])
    assert (ask(panel, "finish_import"), ex.codebook) == ("", mine)
    ask(panel, "settle", side="ours")
    assert "by hand: 1. Your answers with changed codes: 1." in ask(panel, "finish_import")
    assert codes_of(ex)[2:6].tolist() == list("abbb")
    assert ex.codebook.code("a").rule == "zzz"
    ex.undo()
    assert ex.codebook == mine

    (tmp_path / "file.json").write_bytes(data)
    conflicts = panel.import_codes(tmp_path / "file.json", prefer="theirs")
    assert conflicts["text"].tolist() == df["text"][3:5].tolist()
    assert codes_of(ex)[2:6].tolist() == list("abab")
