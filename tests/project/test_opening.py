import json

import pandas as pd
import pytest

import termlens
from termlens import Lexicon, ProjectWarning
from tests.panels import ask, shown

pytestmark = pytest.mark.filterwarnings("error::termlens.ProjectWarning")


@pytest.fixture
def saved(full, path):
    path.write_bytes(full[1])
    return path


def test_the_same_data_gives_the_same_results_and_leaves_the_file_alone(full, saved, df):
    ex = termlens.explorer(df, project=saved)
    pd.testing.assert_frame_equal(ex.to_frame(), full[0].to_frame())
    assert ex.workspace.worker.wait(60)
    assert saved.read_bytes() == full[1]


def test_topics_that_were_only_looked_at_are_saved_and_exported_again(df, path):
    ex = termlens.explorer(df)
    assert len(ex.topics.names)
    ask(ex.panels.terms, "add_stop_words", terms=["app"])
    ex.save(path)
    assert "topic_1" in ex.to_frame()
    pd.testing.assert_frame_equal(termlens.explorer(df, project=path).to_frame(), ex.to_frame())
    pd.testing.assert_frame_equal(termlens.load_results(path, df).to_frame(), ex.to_frame())


def test_on_the_same_data_models_go_on_following_edits(saved, df):
    ex = termlens.explorer(df.copy(), project=saved)
    assert "app" in set(ex.drivers.terms["term"])
    ask(ex.panels.terms, "add_stop_words", terms=["app"])
    assert "app" not in set(ex.drivers.terms["term"])


def test_next_months_data_keeps_the_models_until_a_refit(full, saved, months):
    first, both = full[0], pd.concat(months, ignore_index=True)
    for _ in range(2):  # the second time, from the file as the first saved it
        ex = termlens.explorer(both, project=saved)
        ask(ex.panels.terms, "add_stop_words", terms=["app"])
        past = ex.to_frame()[: len(months[0])]
        pd.testing.assert_frame_equal(past, first.to_frame())
        pd.testing.assert_frame_equal(ex.drivers.terms, first.drivers.terms)
    ask(ex.panels.drivers, "refit")
    assert ex.drivers.terms["documents"].sum() > first.drivers.terms["documents"].sum()


def test_an_edit_after_reopening_does_not_lose_the_models(full, saved, months):
    ex = termlens.explorer(months[0], project=saved)
    ask(ex.panels.compare, "add_shade", first="2024-05", last="")
    later = termlens.explorer(months[1], project=saved)
    pd.testing.assert_frame_equal(later.to_frame(), full[0].apply(months[1]))


def test_a_missing_text_column_is_named_and_text_puts_it_right(saved, months):
    renamed = months[1].rename(columns={"text": "comment"})
    with pytest.raises(ValueError, match=r"column 'text', which this table lacks.*text=.*comment"):
        termlens.explorer(renamed, project=saved)
    ex = termlens.explorer(renamed, "comment", project=saved)
    assert ex.lexicon.sentiment["fee"] == -30
    assert ex.topics.names[0] == "First"


def test_another_missing_role_is_reported_and_stays_in_the_file(full, saved, months):
    with pytest.warns(ProjectWarning, match="outcome column “churned” is not in this table"):
        ex = termlens.explorer(months[1].drop(columns="churned"), project=saved)
    assert "“churned”" in shown(ex.panels.project)["notes"][0]
    assert ex.to_frame()["prediction"].equals(full[0].apply(months[1])["prediction"])
    ex.lexicon = ex.lexicon.with_sentiment({"late": -5})
    assert termlens.explorer(months[1], project=saved).outcome == "churned"


def test_a_cell_run_again_does_not_undo_edits(df, path):
    def cell():
        return termlens.explorer(df, outcome="churned", lexicon="finance", project=path)

    ex = cell()
    ex.outcome, ex.lexicon = "rating", ex.lexicon.with_sentiment({"zonk": -9})
    again = cell()
    assert (again.outcome, again.lexicon) == ("rating", ex.lexicon)


def test_a_changed_argument_wins_and_keeps_the_edits(df, path):
    ex = termlens.explorer(df, by="region", lexicon=Lexicon({"a": 1, "b": 2}), project=path)
    ex.lexicon = ex.lexicon.with_sentiment({"zonk": -9}).without(["b"])
    termlens.explorer(df, by="channel", lexicon=Lexicon({"a": 5, "b": 2}), project=path)
    bare = termlens.explorer(df, project=path)
    assert (bare.by, bare.lexicon) == ("channel", Lexicon({"a": 5, "zonk": -9}))
    finance = termlens.explorer(df, lexicon="finance", project=path).lexicon
    assert (finance.base, finance.sentiment["zonk"]) == ("finance", -9)


def test_a_language_is_remembered(df, path):
    termlens.explorer(df, language="de", project=path)
    assert termlens.explorer(df, project=path).vectorizer.language == "de"
    assert termlens.explorer(df, language="fr", project=path).vectorizer.language == "fr"


@pytest.mark.parametrize("named", [None, "general"])
def test_entries_stand_still_when_the_built_in_lexicon_changes(named, df, path):
    ex, new = termlens.explorer(df, lexicon=named, project=path), Lexicon.builtin("general")
    ex.lexicon = new.with_sentiment({"fee": -30})
    # The file as an earlier termlens, with other entries, would have written it.
    old = new.with_sentiment({"great": -5, "delivery": 40}).without(["slow"]).as_built_in()
    project = json.loads(path.read_text("utf-8").replace(new.version, old.version))
    project["built_in_lexicons"]["general"]["sentiment"] = dict(old.sentiment)
    path.write_text(json.dumps(project))
    before = termlens.score_sentiment(df["text"], old.with_sentiment({"fee": -30})).documents

    for number in range(2):  # an edit saves the file again, which must not forget the old one
        with pytest.warns(ProjectWarning, match=r"has changed.*differ: 3\)"):
            ex = termlens.explorer(df, lexicon=named, project=path)
        pd.testing.assert_frame_equal(ex.sentiment.documents, before)
        ex.lexicon = ex.lexicon.with_sentiment({"zonk": number})
    assert json.loads(path.read_bytes())["lexicon"]["sentiment"] == {"fee": -30, "zonk": 1}

    ask(ex.panels.project, "update_lexicon")
    assert ex.lexicon == new.with_sentiment({"fee": -30, "zonk": 1})
    assert not ex.sentiment.documents.equals(before)
    assert termlens.explorer(df, project=path, editable=False).lexicon == ex.lexicon
    ex.undo()
    with pytest.warns(ProjectWarning, match="has changed"):
        ex = termlens.explorer(df, lexicon=named, project=path)
    pd.testing.assert_frame_equal(ex.sentiment.documents, before)


def test_another_releases_project_says_so_and_keeps_its_models(full, path, df):
    path.write_bytes(full[1].replace(termlens.__version__.encode() + b'"', b'0.0.1"', 1))
    with pytest.warns(ProjectWarning, match="saved by termlens 0.0.1"):
        ex = termlens.explorer(df, project=path)
    assert "kept as it was" in shown(ex.panels.drivers)["fit"]["fitted"]
