"""Whatever a browser sends, the kernel gives a result or a clear error, and carries on."""

import random

import pytest

import termlens
from tests.panels import ask, shown
from tests.project.curation import curated, written
from tests.widgets.visitor import ODD, Visitor

DF = termlens.sample_data(200)
WORDS = ["delivery", "fee", "Refunds", "Support", "region", "rating", "date", "West", "2024-03"]


@pytest.fixture
def ex(tmp_path):
    return curated(DF, project=tmp_path / "work.json")


@pytest.mark.parametrize(("seed", "odd"), [(0, 0.0), (1, 0.3)])
def test_made_up_requests_get_a_result_or_a_clear_error(seed, odd, ex, tmp_path, caplog):
    bystander = tmp_path / "bystander.csv"
    bystander.write_text("term,score\nneverserved,5\n")
    words = [*WORDS, "a (b", str(bystander), str(tmp_path / "new.csv")]
    files = [b"", b"\xff\0\x80", b"term,score\nzonk,5\n", b"{}", str(bystander).encode()]
    faults, results = [], 0
    for request, reply, download, seen in Visitor(ex, words, files, odd, seed).tour():
        results += "error" not in reply
        assert "neverserved" not in f"{reply}{download}{seen}", request
        faults += [f"{request}: {each.exc_info[1]!r}" for each in caplog.records if each.exc_info]
        caplog.clear()
    assert not faults
    assert results > 150
    assert {file.name for file in tmp_path.iterdir()} == {"work.json", bystander.name}
    table = ex.workspace.state.table.frame
    again = termlens.explorer(table, project=tmp_path / "work.json")
    assert written(again.workspace.state) == written(ex.workspace.state)


def test_malformed_messages_are_answered_and_change_nothing():
    ex, pick = termlens.explorer(DF), random.Random(0).choice
    visitor, before = Visitor(ex, WORDS), ex.workspace.state
    names = ["close", "save", "render", "workspace", "__class__", "_receive", "keeper.save", *ODD]
    for _ in range(500):
        message = {
            "id": pick(["1", "1", *ODD]),
            "action": pick(names),
            "arguments": pick([{}, *ODD]),
        }
        panel = pick(list(visitor.panels.values()))
        reply, _ = visitor.send(
            panel, pick([message, message, pick(ODD)]), [b"x"] * pick([0, 1, 2])
        )
        assert reply["error"]
    assert ex.workspace.state is before
    ask(ex.panels.toolbar, "select_term", term="delivery")
    assert 0 < shown(ex.panels.toolbar)["selected"] < len(DF)


def test_a_browser_cannot_write_a_trait():
    ex = termlens.explorer(DF, editable=False)
    for panel in (ex, *vars(ex.panels).values()):
        state = {"editable": True, "outcome": "churned", "_esm": "alert(1)"}
        panel._handle_msg(
            {"content": {"data": {"method": "update", "state": state}}, "buffers": []}
        )
        assert not panel.editable
        assert "alert(1)" not in panel._esm
    assert ex.outcome is None
