"""Projects as released versions wrote them. The rows are from the synthetic sample."""

import shutil

import pandas as pd
import pytest

import termlens
from termlens.engine.project.contents import VERSION
from tests.panels import shown
from tests.project.curation import ROLES
from tests.project.fixture import FILES, GIVEN, LEXICONS, terms_of, unpack

# Such a file comes to have an earlier release and lexicon, and rightly says so.
pytestmark = pytest.mark.filterwarnings("ignore::termlens.ProjectWarning")


@pytest.fixture(params=range(1, VERSION + 1))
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
    assert state.sentiment.groups == {"shipping": ("delivery", "courier")}
    assert state.compare.shaded[0].label == "Strike"
    assert ex.codebook.code("Refunds").rule == "refund*"
    assert ex.codebook.decisions
    assert ex.topics.names[0] == "First"
    for panel in vars(ex.panels).values():
        assert shown(panel)


def test_new_rows_get_the_numbers_they_got_then(opened):
    ex, expected = opened
    assert {"sentiment", "prediction", "topic_1", "cluster", "codes"} <= set(expected)
    assert_same(ex.to_frame(), expected)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_kind_of_model_gives_the_numbers_it_gave_then(version, path):
    for stored in unpack("models", version):
        path.write_text(stored["project"], "utf-8")
        scored = pd.DataFrame(**stored["scored"])
        results = termlens.load_results(path, scored[GIVEN])
        found = results.to_frame().join(results.state.coding.coder.predict(scored["text"]))
        assert_same(found, scored.drop(columns=GIVEN))


def assert_same(found, expected):
    numbers = expected.select_dtypes("number").columns
    pd.testing.assert_frame_equal(found[numbers].astype(float), expected[numbers].astype(float))
    for name in expected.columns.difference(numbers):
        assert (
            found[name].astype("string").fillna("").tolist() == expected[name].fillna("").tolist()
        )


MOVED = "Stored projects would get other numbers. See 'Changing a rule' in docs/file-formats.md."


@pytest.fixture(scope="module", params=range(1, VERSION + 1))
def defaults(request):
    return unpack("defaults", request.param)


@pytest.mark.parametrize("lexicon", LEXICONS)
def test_the_context_rules_score_as_they_did_then(lexicon, defaults, path):
    path.write_text(defaults["projects"][lexicon], "utf-8")
    ex = termlens.explorer(pd.DataFrame({"text": defaults["texts"]}), project=path)
    expected = pd.DataFrame(**defaults["scores"][lexicon], index=defaults["texts"], dtype=float)
    found = ex.to_frame().set_index("text")[expected.columns]
    moved = ((found - expected).abs() > 1e-6) | (found.isna() != expected.isna())
    assert expected.count().min() > 500
    assert found.index[moved.any(axis="columns")].tolist() == [], MOVED


def test_tokens_stop_words_and_stems_are_what_they_were_then(defaults):
    for language, expected in defaults["terms"].items():
        found = terms_of(list(expected), termlens.Vectorizer(language, stemming="all"))
        assert dict(zip(expected, found, strict=True)) == expected, MOVED
