import numpy as np
import pandas as pd
import pytest

from termlens import explorer, mean_by_group
from tests.compare.test_templates import LETTER, prose
from tests.panels import ask, shown


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    texts = [prose(rng, 6) + rng.choice([" good", " bad"]) for _ in range(200)]
    texts += [LETTER.format(prose(rng, 1), 3, prose(rng, 2)) for _ in range(40)]
    columns = {"text": texts, "date": pd.date_range("2020-01-01", periods=240), "id": range(240)}
    return pd.DataFrame(columns | {"side": rng.choice(["a", "b"], 240)})


def test_a_template_is_listed_picked_and_counted_once(table, tmp_path):
    ex = explorer(table, date="date")
    panel = ex.panels.templates
    (row,) = shown(panel)["table"]["rows"]
    assert (row["documents"], row["first_date"], row["trend"]) == (40, "2020-07-19", "rising")
    ask(panel, "pick", number=1)
    assert list(ex.selected.index) == list(range(200, 240))
    assert "library in […] stays" in shown(panel)["chosen"]["text"]
    assert shown(ex.panels.documents)
    ask(panel, "count_once", once=True)
    assert list(ex.selected.index) == list(range(201))
    assert shown(panel)["copies"] == 40
    assert "template" not in ex.to_frame()
    ex.save(tmp_path / "project.json")
    assert "nowhere else nearby" not in (tmp_path / "project.json").read_text("utf-8")


def test_a_templates_own_rise_is_evidence_but_its_words_are_not(table):
    panel = explorer(table, date="date").panels.compare
    changes = shown(panel, view="changes")["shown"]
    assert changes["rising"] == 0
    assert "240 rows count as about 201" in changes["dependence"][0]
    assert not shown(panel, view="time", subject="template")["shown"]["notes"]


def test_repeated_rows_and_ids_are_pointed_out(table):
    assert shown(explorer(table, id="id").panels.repeats)["rows"] == 0
    assert shown(explorer(["Too slow"] * 9).panels.repeats)["rows"] == 0
    again = pd.concat([table, table[:30], table[30:35].assign(side="c")], ignore_index=True)
    ex = explorer(again, id="id")
    assert [shown(ex.panels.repeats)[key] for key in ("rows", "ids", "id")] == [30, 5, "id"]
    ask(ex.panels.repeats, "list_repeated", what="rows")
    assert len(ex.selected) == 60
    ask(ex.panels.repeats, "count_once")
    assert len(ex.selected) == 245


@pytest.mark.parametrize("role", ["unit", "id"])
def test_a_unit_or_a_repeated_id_reaches_the_panels_and_the_project(table, role, tmp_path):
    table = table[:200].assign(person=np.arange(200) // 4, won=np.arange(200) // 4 % 2)
    ex = explorer(table, by="side", outcome="won", **{role: "person"})
    rows = shown(ex.panels.compare, view="sentiment")["shown"]["table"]["rows"]
    expected = mean_by_group(ex.sentiment.scores, table.side, unit=table.person)
    assert [row["low"] for row in rows] == pytest.approx(list(expected.low))
    assert any("200 rows count as about 50" in note for note in ex.drivers.notes)
    ex.save(tmp_path / "project.json")
    assert (
        getattr(explorer(table, project=tmp_path / "project.json").workspace.state, role)
        == "person"
    )
