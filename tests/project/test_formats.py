"""Projects as released versions wrote them. The rows are from the synthetic sample."""

import shutil

import pandas as pd
import pytest

import termlens
from termlens.workspace.project.contents import VERSION
from tests.panels import shown
from tests.project.curation import ROLES
from tests.project.fixture import FILES

# Such a file comes to have an earlier release and lexicon, and rightly says so.
pytestmark = pytest.mark.filterwarnings("ignore::termlens.ProjectWarning")


@pytest.fixture(params=range(1, VERSION + 1))
def opened(request, path):
    scored = pd.read_csv(
        FILES / f"format-{request.param}-scored.csv", keep_default_na=False, na_values=""
    )
    shutil.copy(FILES / f"format-{request.param}.json", path)
    given = ["text", "reason", "weight", *ROLES.values()]
    return termlens.explorer(scored[given], project=path), scored.drop(columns=given)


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
    found = ex.to_frame()[expected.columns]
    numbers = expected.select_dtypes("number").columns
    pd.testing.assert_frame_equal(found[numbers].astype(float), expected[numbers].astype(float))
    for name in expected.columns.difference(numbers):
        assert (
            found[name].astype("string").fillna("").tolist() == expected[name].fillna("").tolist()
        )
