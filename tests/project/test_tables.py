"""A project while Open table… changes the table, in a notebook and under the command."""

from contextlib import contextmanager

import pandas as pd
import pytest

import termlens
from termlens.app.job import Job
from termlens.app.page import resume
from termlens.app.run import Run
from termlens.engine.hosts import OWN_APP
from termlens.project.contents import read_project
from termlens.widgets.explorer import Explorer
from tests.panels import ask, open_table, shown
from tests.project.test_saving import score, scores

pytestmark = pytest.mark.filterwarnings("ignore::termlens.ProjectWarning")

WINE = pd.DataFrame({"notes": [f"A dry red wine, number {n}." for n in range(40)], "price": 9})


@pytest.fixture
def command(months, tmp_path, tmp_path_factory, monkeypatch, drafts_folder):
    monkeypatch.setenv(OWN_APP, "")
    months[0].to_parquet(tmp_path / "jan.parquet")

    @contextmanager
    def running(**options):
        job, _ = Job(str(tmp_path / "jan.parquet"), **options).checked()
        Run(job, str(tmp_path_factory.mktemp("run") / "table")).offer()
        yield

    return running


def page():
    return Explorer(resume())


def test_an_unrelated_table_leaves_the_project_as_it_was(full, df, path):
    path.write_bytes(full[1])
    ex = termlens.explorer(df, project=path)
    open_table(ex, WINE.to_parquet(), "red wine.parquet")
    score(ex, dry=5)
    assert path.read_bytes() == full[1]
    assert "work.red-wine.json" in shown(ex.panels.project)["notes"][0]
    assert scores(path.with_name("work.red-wine.json"))["dry"] == 5
    ex.undo()
    ex.undo()
    assert shown(ex.panels.project)["file"] == "work.json"
    score(ex, zonk=1)
    assert scores(path)["zonk"] == 1
    for each in (ex, termlens.explorer(df, project=path)):
        assert each.to_frame()["prediction"].equals(full[0].to_frame()["prediction"])


def test_a_role_whose_column_is_absent_for_a_month_comes_back(months, path):
    ex = termlens.explorer(months[0], outcome="churned", by="region", project=path)
    open_table(ex, months[1].drop(columns="churned").to_parquet(), "feb.parquet")
    score(ex, zonk=1)
    assert (ex.outcome, read_project(path).roles["outcome"]) == (None, "churned")
    open_table(ex, months[1].to_parquet(), "mar.parquet")
    assert ex.outcome == "churned"
    ex.undo()
    assert (ex.outcome, read_project(path).roles["outcome"]) == (None, "churned")


@pytest.mark.parametrize("renamed", [False, True])
def test_the_first_command_still_gives_its_predictions(renamed, command, months, path):
    with command(project=str(path), roles={"outcome": "churned"}):
        ex = page()
        before = ex.to_frame()["prediction"]
        other = months[1].rename(columns={"text": "comment"}) if renamed else WINE
        open_table(ex, other.to_parquet(), "other.parquet")
    with command(project=str(path), roles={"outcome": "churned"}):
        assert page().to_frame()["prediction"].equals(before)


def test_a_reload_returns_to_the_table_and_its_work_and_a_new_run_offers_it(command):
    with command():
        score(page(), zonk=1)
        ex = page()
        assert (ex.workspace.state.table.name, "zonk" in ex.lexicon) == ("jan.parquet", True)
        open_table(ex, WINE.to_parquet(), "wine.parquet")
        score(ex, zork=5)
        again = page()
        assert (again.workspace.state.table.name, again.text) == ("wine.parquet", "notes")
        assert "zork" in again.lexicon
    with command():
        ex = page()
        (offer,) = ask(ex.panels.project, "list_drafts", in_browser=[])
        assert offer["offered"] and "zonk" not in ex.lexicon
        ask(ex.panels.project, "restore_from_disk", id=offer["id"])
        assert dict(ex.lexicon.changes.sentiment) == {"zonk": 1}
        open_table(ex, WINE.to_parquet(), "wine.parquet")
        ex.undo()
        assert page().workspace.state.table.name == "jan.parquet"
