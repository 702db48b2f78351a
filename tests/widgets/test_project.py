import json
import os
from dataclasses import asdict
from types import SimpleNamespace

import IPython
import pytest

import termlens
from termlens.project import draft_folder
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
    stored = [{"label": label, "saved": 0} for label in labels]
    found = ask(ex.panels.project, "list_drafts", in_browser=stored)
    return {one.pop("id"): one for one in found if not one["on_disk"]}


@pytest.fixture
def run_cell(monkeypatch, drafts_folder):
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
    assert verdicts(termlens.explorer(DF[["text"]][:50].add_prefix("x")), *labels) == {}


def test_a_draft_with_nothing_new_is_not_offered():
    label, _ = draft_of(edited(termlens.explorer(DF)))
    assert verdicts(edited(termlens.explorer(DF)), label) == {}
    ex = termlens.explorer(DF)
    assert verdicts(ex, label)[label["id"]]["same_data"]
    assert verdicts(ex, asdict(Author().label(ex.workspace.state, "all undone", False))) == {}


def offers(ex):
    return [one for one in ask(ex.panels.project, "list_drafts", in_browser=[]) if one["offered"]]


def test_a_notebook_keeps_its_draft_on_disk_and_gets_it_back_with_a_new_column(
    run_cell, drafts_folder
):
    run_cell("first cell")
    ex = termlens.explorer(DF, outcome="churned")
    assert len(ex.drivers.terms) and not drafts_folder.exists()
    edited(ex).close()
    assert os.name == "nt" or drafts_folder.stat().st_mode & 0o077 == 0

    run_cell("another cell")
    wider = termlens.explorer(DF.assign(extra=1))
    (offer,) = offers(wider)
    ask(wider.panels.project, "restore_from_disk", id=offer["id"])
    ask(wider.panels.project, "answer_offers", ids=[offer["id"]])
    assert "zonk" in wider.lexicon
    assert offers(wider) == []
    ask(wider.panels.project, "delete_draft", id=offer["id"])
    with pytest.raises(Refused, match="deleted"):
        ask(wider.panels.project, "restore_from_disk", id=offer["id"])


def test_only_the_newest_drafts_are_kept(run_cell, drafts_folder, monkeypatch):
    monkeypatch.setattr(draft_folder, "MOST_DRAFTS", 2)
    run_cell("a")
    for number in range(4):
        edited(termlens.explorer(DF), zonk=number)
    kept = [json.loads(each.path.read_bytes()) for each in draft_folder.drafts()]
    assert sorted(each["lexicon"]["sentiment"]["zonk"] for each in kept) == [2, 3]
    assert len(list(drafts_folder.iterdir())) == 4


def test_a_draft_that_cannot_be_written_does_not_stop_the_work(run_cell, drafts_folder):
    drafts_folder.write_text("in the way")
    run_cell("a")
    ex = edited(termlens.explorer(DF))
    assert "zonk" in ex.lexicon
    assert "No draft could be kept" in shown(ex.panels.project)["notes"][0]


def test_scripts_and_visitors_neither_write_nor_see_drafts_on_disk(run_cell, monkeypatch):
    edited(termlens.explorer(DF))
    assert draft_folder.drafts() == []
    run_cell("a")
    edited(termlens.explorer(DF))
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    monkeypatch.delenv("TERMLENS_OPEN", raising=False)
    visitor = edited(termlens.explorer(DF), other=1)
    (own,) = draft_folder.drafts()
    assert ask(visitor.panels.project, "list_drafts", in_browser=[]) == []
    with pytest.raises(Refused):
        ask(visitor.panels.project, "restore_from_disk", id=own.label.id)
