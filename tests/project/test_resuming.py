"""A reopened project scores its rows with its saved fits, but only while they are up to date."""

import json

import pandas as pd
import pytest

import termlens
from termlens.engine.model import Model
from tests.panels import ask


@pytest.fixture
def fitted(monkeypatch):
    """The names of the models that are fitted."""
    names, fit = [], Model._fitted

    def noted(model, now):
        names.append(model.name)
        return fit(model, now)

    for analysis in termlens.explorer(["a"]).workspace.state.analyses:
        for model in analysis.models:
            monkeypatch.setattr(model._live, "_compute", noted.__get__(model))
    return names


@pytest.fixture
def saved(full, path):
    path.write_bytes(full[1])
    return path


def test_the_columns_are_the_same_and_nothing_is_fitted(full, saved, months, fitted):
    old, new = months
    expected = full[0].to_frame(), full[0].apply(new)
    fitted.clear()
    ex = termlens.explorer(old, project=saved)
    ask(ex.panels.report, "set_title", title="Monthly")
    for again in (ex, termlens.explorer(old, project=saved)):
        pd.testing.assert_frame_equal(again.to_frame(), expected[0])
        pd.testing.assert_frame_equal(again.apply(new), expected[1])
    assert not fitted
    assert len(ex.topics) and fitted == ["topics"]  # the models are still live


@pytest.mark.parametrize("where", ["before closing", "after opening", "in the file"])
def test_after_an_edit_the_models_are_fitted_again(where, saved, df, fitted):
    if where == "in the file":
        project = json.loads(saved.read_bytes())
        project["terms"]["extra_stop_words"].append("refund")
        saved.write_text(json.dumps(project))
    ex = termlens.explorer(df, project=saved)
    if where != "in the file":
        ask(ex.panels.terms, "add_stop_words", terms=["refund"])
    if where == "before closing":
        ex = termlens.explorer(df, project=saved)
    ex.to_frame()
    assert sorted(fitted) == ["clusters", "drivers", "topics"]


def test_each_question_resumes_with_fits_on_a_selection(df, path, fitted):
    df = df[:200].assign(more=df["text"][200:400].to_numpy())
    ex = termlens.explorer(df, ["text", "more"], outcome="rating", project=path)
    ask(ex.panels.filters, "toggle_value", column="churned", value="No")
    ask(ex.panels.topics, "refit", on="selection")
    assert len(ex.topics)
    ask(ex.panels.drivers, "set_recipe", changes={"predictors": ["topics"], "controls": ["region"]})
    ask(ex.panels.drivers, "refit", on="selection")
    ex.text = "more"
    ex.save(path)
    expected = ex.to_frame()
    fitted.clear()
    pd.testing.assert_frame_equal(termlens.explorer(df, project=path).to_frame(), expected)
    assert not fitted
