"""A project that was saved before every score of its built-in lexicon changed."""

import json

import pandas as pd
import pytest

import termlens
from termlens import Lexicon, ProjectWarning
from tests.panels import ask

TEXTS = ["It looks like rain.", "Super slow, and a fee.", "Well, it was not good."]
EDITS = {"fee": -30}


@pytest.fixture
def earlier(path):
    today = Lexicon.builtin()
    made = termlens.explorer(TEXTS, lexicon="general", project=path)
    made.lexicon = today.with_sentiment(EDITS).without(["cheap"])
    made.close()
    scores = {term: score * 0.9 for term, score in today.sentiment.items()}
    old = today.with_sentiment(scores).as_built_in()
    project = json.loads(path.read_text("utf-8").replace(today.version, old.version))
    project["built_in_lexicons"]["general"]["sentiment"] = scores
    path.write_text(json.dumps(project))
    with pytest.warns(ProjectWarning, match="has changed.*may differ"):
        ex = termlens.explorer(TEXTS, lexicon="general", project=path)
    yield ex
    ex.close()


def test_it_knows_its_base_and_its_edits(earlier):
    lexicon = earlier.lexicon
    assert (lexicon.base, lexicon.changes.sentiment, lexicon.removed) == (
        "general",
        EDITS,
        {"cheap"},
    )
    assert earlier.sentiment.documents["phrases"][0] == 0  # the rules still discard this "like"


def test_the_new_version_can_be_taken_and_given_back(earlier):
    before = earlier.lexicon
    ask(earlier.panels.project, "update_lexicon")
    assert earlier.lexicon == Lexicon.builtin().with_sentiment(EDITS).without(["cheap"])
    earlier.undo()
    assert earlier.lexicon == before


def test_its_script_makes_the_same_lexicon(earlier):
    names = {"df": pd.DataFrame({earlier.text: TEXTS})}
    exec(earlier.to_script(), names)
    assert names["lexicon"] == earlier.lexicon
