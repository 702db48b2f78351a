"""An analysis that is added in one module and one line is at home everywhere."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import termlens
from termlens.analyses import ANALYSES
from tests.panels import ask, shown
from tests.widgets import length
from tests.widgets.length import LENGTH, LengthAnalysis

DF = termlens.sample_data(400).dropna(subset="text").reset_index(drop=True)
LETTERS = DF["text"].str.len().astype(float)


@pytest.fixture
def ex():
    ANALYSES.append(LengthAnalysis())
    opened = termlens.explorer(
        DF.assign(long=LETTERS > 70), outcome="long", by="region", date="date"
    )
    opened.workspace.edit("Count letters", lambda state: LENGTH.update(state, unit="letters"))
    yield opened
    opened.close()
    ANALYSES.pop()


def test_it_can_be_filtered_and_sorted(ex):
    assert ["length", "Length"] in shown(ex.panels.filters)["found"]
    ask(ex.panels.filters, "set_result_range", result="length", low=40, high=60)
    assert ex.selected.index.equals(DF.index[LETTERS.between(40, 60)])
    content = shown(ex.panels.documents, order="-length")
    assert ["-length", "Highest length first"] in content["orders"]
    listed = LETTERS[[each["row"] for each in content["documents"]]]
    assert listed.iloc[0] == 60 and listed.is_monotonic_decreasing


def test_it_can_be_compared_by_group_and_over_time(ex):
    documents = ex.sentiment.corpus.n_tokens > 0
    rows = shown(ex.panels.compare, view="sentiment", measure="length")["shown"]["table"]["rows"]
    expected = LETTERS[documents].groupby(DF["region"]).mean()
    assert {row["group"]: row["estimate"] for row in rows} == pytest.approx(expected.to_dict())
    trend = shown(ex.panels.compare, view="time", subject="length", period="year")["shown"]
    yearly = LETTERS[documents].groupby(DF["date"].dt.year).mean()
    assert [row["estimate"] for row in trend["table"]["rows"]] == pytest.approx(yearly.tolist())


def test_it_predicts_and_is_exported_saved_and_replayed(ex, tmp_path):
    ask(ex.panels.drivers, "set_recipe", changes={"predictors": ["length"], "words": False})
    assert ex.drivers.drivers["term"].tolist() == ["Length"]
    whole = ex.to_frame()
    assert whole["length"].tolist() == LETTERS.tolist()
    ex.to_excel(tmp_path / "a.xlsx")
    assert pd.read_excel(tmp_path / "a.xlsx", "Documents")["length"].tolist() == LETTERS.tolist()

    ex.save(tmp_path / "a.json")
    names = {"df": ex.workspace.state.table.frame}
    exec(ex.to_script(), names)
    reopened = termlens.explorer(DF[:50].assign(long=False), project=tmp_path / "a.json")
    for again in (reopened.to_frame(), ex.apply(DF[:50]), names["result"][:50]):
        np.testing.assert_allclose(
            again[["length", "prediction"]], whole[["length", "prediction"]][:50]
        )


def test_the_manual_shows_this_very_module():
    manual = (Path(__file__).parents[2] / "docs/architecture.md").read_text("utf-8")
    assert Path(length.__file__).read_text("utf-8") in re.findall(
        r"```py\w*\n(.*?)```", manual, re.S
    )
