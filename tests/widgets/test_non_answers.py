import pandas as pd
import pytest

from termlens import Codebook, answer_keys, explorer
from termlens.analyses.codes.filters import HasCode
from tests.panels import ask, shown

TEXTS = ["None", "none.", "Don't know", "Rude staff", "Great food", "Pass", None]


@pytest.fixture
def ex(tmp_path):
    made = explorer(pd.DataFrame({"text": TEXTS}), "text", project=tmp_path / "project.json")
    yield made
    made.close()


def listed(ex):
    return [document["row"] for document in shown(ex.panels.documents)["documents"]]


def test_the_toolbar_counts_and_lists_them(ex):
    content = shown(ex.panels.toolbar)
    assert (content["documents"], content["nonAnswers"]["count"]) == (3, 3)
    assert [*map(tuple, content["nonAnswers"]["wordings"])] == [("none", 2), ("don't know", 1)]
    ask(ex.panels.toolbar, "show_non_answers")
    assert listed(ex) == [0, 1, 2]


def test_an_edited_list_is_undone_saved_replayed_and_scripted(ex, tmp_path):
    ask(ex.panels.toolbar, "set_non_answers", entries=[" pass ", "", "great food"])
    assert ex.non_answers == ["pass", "great food"]
    ex.undo()
    assert "no comment" in ex.non_answers
    ex.redo()
    new = pd.DataFrame({"text": ["Great food!", "Great staff"]})
    assert ex.apply(new)["sentiment"].isna().tolist() == [True, False]
    names = {"df": new}
    exec(ex.to_script(), names)
    assert names["result"]["sentiment"].isna().tolist() == [True, False]
    ex.close()
    again = explorer(new, project=tmp_path / "project.json")
    assert again.non_answers == ["pass", "great food"]
    again.close()


def test_a_hand_coded_one_stays_under_its_code(ex):
    ex.codebook = Codebook({"Unsure": ""}).decide(answer_keys(TEXTS)[2:3], {"Unsure": True})
    assert ex.to_frame()["code: Unsure"].tolist()[:4] == [0, 0, 1, 0]
    ex.workspace.filter(HasCode("Unsure"))
    assert listed(ex) == [2]


def test_asides_are_dimmed_and_highlights_stay_aligned():
    text = "> so good\nI donâ€™t recommend it\n> lovely\nAwful\n\nRegards,\nJo"
    ex = explorer([text])
    (document,) = shown(ex.panels.documents)["documents"]
    segments = [("".join(each["parts"]), each) for each in document["passages"][0]["segments"]]
    assert "".join(words for words, _ in segments) == text.replace("â€™", "’")
    dimmed = [words for words, each in segments if each["left_out"]]
    assert dimmed == ["> so good", "> lovely", "Regards,\nJo"]
    assert [words for words, each in segments if each["score"]] == ["don’t recommend", "Awful"]
    ex.close()
