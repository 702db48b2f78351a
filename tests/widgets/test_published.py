import json
import threading

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import termlens
from termlens.analyses.topics import results as topic_results
from termlens.drivers import select
from termlens.engine.hosts import OWN_APP
from tests.panels import ask, shown
from tests.project.curation import curated, written
from tests.widgets.visitor import Visitor

SAMPLE = termlens.sample_data(200)
DF = SAMPLE.assign(
    diagnosis=[f"classified{row % 3}" for row in SAMPLE.index],
    salary=SAMPLE.index + 731_049_265_000,
    memo=[f"classified note number {row} on file" for row in SAMPLE.index],
).set_axis([f"classified-index-{row}" for row in SAMPLE.index])
HIDDEN = ["diagnosis", "salary", "memo"]
WORDS = ["delivery", "Refunds", "Support", "region", "West", "2024-03"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    path = tmp_path_factory.mktemp("published") / "work.json"
    curated(SAMPLE).save(path)
    return path


@pytest.fixture
def published(monkeypatch):
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    monkeypatch.delenv(OWN_APP, raising=False)


def test_a_published_project_is_not_refitted(project, published, monkeypatch):
    monkeypatch.setattr(select, "select_terms", pytest.fail)
    monkeypatch.setattr(topic_results, "fit_topics", pytest.fail)
    ex = termlens.explorer(SAMPLE, project=project, columns=SAMPLE.columns)
    assert ex.topics.names[0] == "First"
    assert ex.to_frame()["prediction"].notna().all()


def test_visitors_change_neither_the_file_nor_each_other(project, published):
    before = project.read_bytes()
    one, other = (termlens.explorer(DF, project=project) for _ in range(2))
    ask(one.panels.lexicon, "set_entry", term="zonk", list="sentiment", value=5)
    assert shown(one.panels.project)["kept"] == "browser"
    assert "zonk" in one.lexicon
    assert "zonk" not in other.lexicon
    assert [file.read_bytes() for file in project.parent.iterdir()] == [before]


def test_a_published_app_never_starts_a_project(tmp_path, published):
    with pytest.raises(ValueError, match="does not exist"):
        termlens.explorer(DF, project=tmp_path / "absent.json")
    assert not list(tmp_path.iterdir())


def test_only_role_columns_and_listed_ones_are_served(project, published, monkeypatch):
    def columns(**arguments):
        return set(shown(termlens.explorer(DF, **arguments).panels.toolbar)["kinds"])

    assert columns(text="text") == {"text"}
    roles = {"text", "churned", "date", "region", "row number", "rating"}
    assert columns(project=project, columns=["channel"]) == {*roles, "channel"}
    monkeypatch.setenv(OWN_APP, "1")
    assert columns(text="text") == set(DF.columns)


def test_no_action_gives_away_a_hidden_column(project, published):
    greedy = json.loads(project.read_bytes())
    greedy["roles"] |= {"by": "diagnosis", "weight": "salary"}
    greedy["questions"].append("memo")
    greedy["drivers"]["recipe"]["controls"] = ["diagnosis"]
    ex = termlens.explorer(DF, project=project)
    visitor = Visitor(ex, [*HIDDEN, *HIDDEN, *WORDS], [json.dumps(greedy).encode()])
    leaks = [
        request
        for request, *received in visitor.tour()
        if any(secret in str(received) for secret in ("classified", "731049265", "731,049,265"))
    ]
    assert not leaks


def test_a_model_that_controls_for_a_hidden_column_is_not_handed_out(tmp_path, monkeypatch):
    ex = termlens.explorer(DF, "text", outcome="churned")
    ask(ex.panels.drivers, "set_recipe", changes={"controls": ["diagnosis"]})
    ex.save(path := tmp_path / "work.json")
    assert b"classified" in path.read_bytes()
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    visitor = Visitor(termlens.explorer(DF, project=path), WORDS)
    visitor.panels = {name: visitor.panels[name] for name in ("project", "drivers", "share")}
    assert not [request for request, *received in visitor.tour() if "classified" in str(received)]


def test_no_action_edits_or_exports_rows_when_read_only(project, published):
    ex = termlens.explorer(DF, project=project, editable=False)
    before, texts = written(ex.workspace.state), pd.Series(DF["text"].dropna().unique())
    long = texts[texts.str.len() > 60].str[:60]
    faults, refused = [], 0
    for request, reply, download, seen in Visitor(ex, [*WORDS, *HIDDEN, "text", "id"]).tour():
        refused += "read-only" in reply.get("error", "")
        quoted = sum(text in download for text in long)
        # A report quotes a few passages, as the page does.
        if quoted > (len(long) // 2 if "share.report" in request else 0) or "SYN-" in download:
            faults.append(f"{request} exports rows")
        if ex.workspace.done or "classified" in f"{reply}{download}{seen}":
            faults.append(f"{request} edits or leaks")
            ex.workspace.done.clear()
    assert not faults
    assert refused > 50
    assert written(ex.workspace.state) == before


def test_hand_codes_apply_without_the_ids_that_only_the_project_names(project, published):
    ex = termlens.explorer(DF, project=project)
    expected = termlens.load_results(project, DF).to_frame()
    assert (expected["code_source"] == "person").any()
    assert ex.to_frame()["codes"].equals(expected["codes"])
    files = [
        ask(ex.panels.project, "download"),
        ask(ex.panels.share, "script"),
        ask(ex.panels.share, "rows", format="csv"),
        ask(ex.panels.codes, "export_codebook"),
        ask(ex.panels.codes, "export_columns"),
    ]
    assert not [each.name for each in files if b"SYN-" in each.data]
    assert "SYN-" not in str(ask(ex.panels.documents, "row", row=0))
    named = termlens.explorer(DF, project=project, id="id")
    assert "SYN-" in str(ask(named.panels.documents, "row", row=0))


def test_an_executed_notebook_stores_no_document(tmp_path):
    cells = ["import termlens\nex = termlens.explorer(termlens.sample_data(200))\nex"]
    cells += ["ex.panels.documents", "ex.term = 'delivery'\nex.workspace.worker.wait()"]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    stored = notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"]["state"]
    contents = [each["state"]["content"] for each in stored.values() if "content" in each["state"]]
    assert len(contents) > 10 and not any(contents)
    assert "rows have text" in notebook.cells[0].outputs[0].data["text/plain"]


def test_an_apps_overview_waits_for_its_page_and_for_the_documents(monkeypatch):
    monkeypatch.setenv(OWN_APP, "1")
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    ex, go, drawn = termlens.explorer(termlens.sample_data(30)), threading.Event(), []
    ex.panels.documents.render = lambda *_: drawn.append(go.wait() and "documents") or {}
    ex.panels.overview.render = lambda *_: drawn.append("overview") or {}
    ex._repr_mimebundle_()
    assert ex.panels.overview.status["phase"] == "stale"
    ex.panels.overview.show()
    assert not ex.workspace.worker.wait(0.05, key=ex.panels.overview)
    go.set()
    ex.workspace.worker.wait()
    assert drawn == ["documents", "overview"]
