import json
from dataclasses import asdict
from types import SimpleNamespace

import IPython
import pytest

import termlens
from termlens.project.drafts import Author
from tests.panels import Refused, ask, shown

DF = termlens.sample_data(200)


def edited(ex, **terms):
    ex.lexicon = ex.lexicon.with_sentiment(terms or {"zonk": -9})
    return ex


def draft_of(ex):
    reply = ask(ex.panels.project, "draft", known=[])
    return reply["label"], "".join(text for _, text in reply["pieces"]).encode()


def verdicts(ex, *labels):
    return {one.pop("id"): one for one in ask(ex.panels.project, "sort_drafts", drafts=labels)}


@pytest.fixture
def run_cell(monkeypatch):
    """Start a run of a notebook cell, as the kernel would describe it."""
    shell, runs = SimpleNamespace(), iter(range(100))
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)

    def run(cell):
        shell.parent_header = {"header": {"msg_id": next(runs)}, "metadata": {"cellId": cell}}

    return run


def test_a_downloaded_project_opens_as_one_edit_that_can_be_undone():
    file = ask(edited(termlens.explorer(DF, outcome="churned")).panels.project, "download")
    assert json.loads(file.data)["drivers_model"]["fits"]
    ex = edited(termlens.explorer(DF), mine=5)
    ask(ex.panels.project, "open_file", file.data, name=file.name)
    assert (ex.outcome, dict(ex.lexicon.changes.sentiment)) == ("churned", {"zonk": -9})
    ex.undo()
    assert (ex.outcome, dict(ex.lexicon.changes.sentiment)) == (None, {"mine": 5})


def test_opening_over_a_project_file_sets_the_earlier_work_aside(tmp_path):
    _, file = draft_of(edited(termlens.explorer(DF)))
    ex = edited(termlens.explorer(DF, project=tmp_path / "a.json"), mine=5)
    with pytest.raises(Refused, match=r"b\.json is damaged"):
        ask(ex.panels.project, "open_file", file[:-9], name="b.json")
    ask(ex.panels.project, "open_file", file, name="b.json")
    earlier, current = (json.loads(each.read_bytes()) for each in sorted(tmp_path.iterdir()))
    assert earlier["lexicon"]["sentiment"] == {"mine": 5}
    assert current["lexicon"]["sentiment"] == {"zonk": -9}


def test_a_project_for_another_column_opens_on_the_text_on_screen():
    _, file = draft_of(edited(termlens.explorer(DF)))
    ex = termlens.explorer(DF.rename(columns={"text": "comment"}))
    ask(ex.panels.project, "open_file", file, name="a.json")
    assert "zonk" in ex.lexicon
    assert "now reads “comment”" in shown(ex.panels.project)["notes"][0]
    ask(ex.panels.project, "dismiss_notes")
    assert shown(ex.panels.project)["notes"] == []


def test_a_draft_sends_only_what_changed():
    ex = edited(termlens.explorer(DF))
    known = [key for key, _ in ask(ex.panels.project, "draft", known=[])["pieces"]]
    pieces = ask(edited(ex, other=3).panels.project, "draft", known=known)["pieces"]
    (sent,) = [text for _, text in pieces if text is not None]
    assert sent.startswith('  "lexicon"')


def test_a_draft_holds_no_document_and_no_search():
    ex = termlens.explorer(DF)
    row = DF["text"].str.len().idxmax()
    ask(ex.panels.codes, "pick", row=int(row), name="Long")
    ask(ex.panels.toolbar, "search", query="searchedfor")
    label, file = draft_of(ex)
    assert b'"Long"' in file
    assert label["summary"] == "1 code, 1 coded answer"
    for private in (DF["text"][row][:30], "searchedfor"):
        assert private not in file.decode() + str(label)


def test_a_cell_is_offered_its_own_draft_and_not_its_neighbours(run_cell):
    run_cell("a")
    first, second = edited(termlens.explorer(DF), one=1), edited(termlens.explorer(DF), two=2)
    run_cell("b")
    third = edited(termlens.explorer(DF), three=3)
    labels = [draft_of(ex)[0] for ex in (first, second, third)]
    assert labels[0]["id"] not in verdicts(first, *labels)

    def offered(ex):
        found = verdicts(ex, *labels)
        return [label["id"] in found and found[label["id"]]["offered"] for label in labels]

    run_cell("a")
    assert offered(termlens.explorer(DF)) == [True, False, False]
    assert offered(termlens.explorer(DF[:50])) == [False, True, False]
    assert offered(termlens.explorer(DF)) == [False, False, False]
    third.close()
    run_cell("b, cut and pasted")
    assert offered(termlens.explorer(DF)) == [False, False, True]
    assert offered(termlens.explorer(DF[:50])) == [False, False, False]
    assert verdicts(termlens.explorer(DF[["text"]]), *labels) == {}


def test_a_draft_with_nothing_new_is_not_offered():
    label, _ = draft_of(edited(termlens.explorer(DF)))
    assert verdicts(edited(termlens.explorer(DF)), label) == {}
    ex = termlens.explorer(DF)
    assert verdicts(ex, label)[label["id"]]["same_data"]
    assert verdicts(ex, asdict(Author().label(ex.workspace.state, "all undone", False))) == {}
