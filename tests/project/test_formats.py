"""Projects as released versions wrote them. The rows are from the synthetic sample."""

import json
import shutil

import pandas as pd
import pytest

import termlens
from termlens.analyses.codes.settings import CODING
from termlens.analyses.compare.settings import COMPARE
from termlens.analyses.sentiment.settings import SENTIMENT
from tests.panels import shown
from tests.project.curation import ROLES
from tests.project.fixture import FILES, GIVEN, unpack

# Such a file comes to have an earlier release and lexicon, and rightly says so.
pytestmark = pytest.mark.filterwarnings("ignore::termlens.ProjectWarning")


@pytest.fixture(params=[1, 2, 3])
def opened(request, path):
    scored = pd.read_csv(
        FILES / f"format-{request.param}-scored.csv", keep_default_na=False, na_values=""
    )
    shutil.copy(FILES / f"format-{request.param}.json", path)
    return termlens.explorer(scored[GIVEN], project=path), scored.drop(columns=GIVEN)


def test_the_work_is_all_there(opened):
    ex, _ = opened
    state = ex.workspace.state
    assert {role: getattr(state, role) for role in ROLES} == ROLES
    assert "honest" in state.terms.extra_stop_words
    assert state.terms.phrases == ("customer service",)
    assert state.terms.recodes["package"] == "parcel"
    assert ex.lexicon.entry("très 😀") == ("sentiment", 12.5)
    assert ex.lexicon.entry("mega") == ("intensifier", 1.5)
    assert state.categories.lists == {"money": ("refund*", "fee")}
    assert SENTIMENT.of(state).groups == {"shipping": ("delivery", "courier")}
    assert COMPARE.of(state).shaded[0].label == "Strike"
    assert ex.codebook.code("Refunds").rule == "refund*"
    assert ex.codebook.decisions
    assert ex.topics.names[0] == "First"
    for panel in vars(ex.panels).values():
        assert shown(panel)


def test_new_rows_get_the_numbers_they_got_then(opened):
    ex, expected = opened
    assert {"sentiment", "prediction", "topic_1", "cluster", "codes"} <= set(expected)
    assert_same(ex.to_frame(), expected)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_kind_of_model_gives_the_numbers_it_gave_then(version, path):
    for stored in unpack("models", version):
        path.write_text(stored["project"], "utf-8")
        scored = pd.DataFrame(**stored["scored"])
        results = termlens.load_results(path, scored[GIVEN])
        found = results.to_frame().join(CODING.of(results.state).coder.predict(scored["text"]))
        assert_same(found, scored.drop(columns=GIVEN))


def assert_same(found, expected):
    """Sentiment is scored anew by today's rules, and a model that reads it moves with it."""
    expected = expected.drop(columns=expected.filter(regex="^sentiment").columns)
    if "prediction" in expected:
        spread = expected["prediction"].std()
        assert (found["prediction"] - expected["prediction"]).abs().median() < 1e-6 * spread
        expected = expected.drop(columns="prediction")
    if "topic" in expected:  # a document with no clear topic now has none, or a lower one
        same = found["topic"].astype("string").fillna("") == expected["topic"].fillna("")
        assert (same | found["topic"].isna()).mean() > 0.9 and same.mean() > 0.4
        expected = expected.drop(columns="topic")
    numbers = expected.select_dtypes("number").columns
    pd.testing.assert_frame_equal(found[numbers].astype(float), expected[numbers].astype(float))
    for name in expected.columns.difference(numbers):
        assert (
            found[name].astype("string").fillna("").tolist() == expected[name].fillna("").tolist()
        )


@pytest.mark.parametrize("lexicon", ["general", "finance"])
def test_a_project_goes_on_scoring_with_its_own_copy_of_the_built_in(lexicon, path):
    stored = unpack("defaults", 1)["projects"][lexicon]
    path.write_text(stored, "utf-8")
    ex = termlens.explorer(termlens.sample_data(50), project=path)
    assert ex.lexicon.base == lexicon
    assert ex.lexicon.sentiment == json.loads(stored)["built_in_lexicons"][lexicon]["sentiment"]


@pytest.mark.parametrize("kind", ["themes", "selection", "second question"])
def test_a_released_project_with_two_questions_opens_whole(kind, path):
    stored = unpack("questions", 1)[kind]
    path.write_text(stored["project"], "utf-8")
    scored, old = pd.DataFrame(**stored["scored"]), json.loads(stored["project"])
    given = [*GIVEN, "more"]
    for _ in range(2):  # the second time, from the file as this release saved it
        ex = termlens.explorer(scored[given], project=path)
        assert_same(ex.to_frame(), scored.drop(columns=given))
        assert (ex.text, ex.topics.names[0]) == (old["text"], "First")
        assert ("a selection" in shown(ex.panels.drivers)["fit"]["fitted"]) == (kind == "selection")
        codebook, shown_first = ex.codebook, ex.text
        ex.text = "text" if shown_first == "more" else "more"
        assert ex.codebook == codebook and codebook.decisions
        assert CODING.of(ex.workspace.state).accepted
        ex.text = shown_first
        ex.by = None if ex.by else "region"
        assert json.loads(path.read_bytes())["version"] == 3
