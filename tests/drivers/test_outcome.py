import numpy as np
import pandas as pd
import pytest

from termlens import select_terms
from termlens.drivers.outcome import as_target, read_outcome

NAN = np.nan


@pytest.mark.parametrize(
    ("values", "target", "label", "expected"),
    [
        (["Yes", "no ", "YES", "N", None, "Yes"], None, "Yes", [1, 0, 1, 0, NAN, 1]),
        (["Yes", "No", ""], "no", "No", [0, 1, NAN]),
        (["Yes", "No"], True, "Yes", [1, 0]),
        ([True, False, None], None, "True", [1, 0, NAN]),
        (pd.array([1, 0, None], "Int64"), False, "0", [0, 1, NAN]),
        (["ja", "nein", "ja"], None, "ja", [1, 0, 1]),
        (["stayed", "left", "stayed"], None, "left", [0, 1, 0]),
        (pd.Categorical(["a", "b", "c", "c"]), ["a", "b"], "a or b", [1, 1, 0, 0]),
        ([0, 6, 7, 10], (0, 6), "0 to 6", [1, 1, 0, 0]),
        ([0, 6, 7, 10], "0-6", "0 to 6", [1, 1, 0, 0]),
        ([1, 3, 4, 5, NAN], "top two", "4 to 5", [0, 0, 1, 1, NAN]),
        ([1, 3, 4, 5], [1, 5], "1 or 5", [1, 0, 0, 1]),
        (["1", "3", "5"], None, None, [1, 3, 5]),
        (["1", 3, "5", "Don't know", "-"], None, None, [1, 3, 5, NAN, NAN]),
        (["0 - Not at all", "7", "10 (Very likely)"], None, None, [0, 7, 10]),
        (["0 - Not at all", "7", "10 = Very"], "10 = Very", "10", [0, 0, 1]),
        (["1", "3", "Refused"], "refused", "Refused", [0, 0, 1]),
        (["1 - Fees", "2 - Delays", "2 - Delays", "3 - Staff"], None, "2 - Delays", [0, 1, 1, 0]),
        (["NA", "unknown", "NA"], None, "unknown", [0, 1, 0]),
    ],
)
def test_outcomes_are_read(values, target, label, expected):
    outcome = read_outcome(pd.Series(values), as_target(target))
    assert outcome.target == label
    np.testing.assert_array_equal(outcome.values, expected)


@pytest.mark.parametrize(
    ("values", "target", "message"),
    [
        (["Yes", "yes"], None, "single class"),
        ([3, 3], None, "single class"),
        ([1, 2, 3], (7, 9), "single class"),
        ([None, None], None, "missing in every row"),
        (["a", "b"], "c", "target is 'c'"),
        ([1, 2, 3], "high", "target is 'high'"),
        ([1, np.inf], None, "infinite"),
        ([f"id{n}" for n in range(200)], None, "200 different values"),
    ],
)
def test_unusable_outcomes_are_explained(values, target, message):
    with pytest.raises(ValueError, match=message):
        read_outcome(pd.Series(values), as_target(target))


def test_each_category_stands_against_the_rest(planted):
    texts, has, _, _ = planted
    labels = np.select([has["bola"] > 0, has["bino"] > 0], ["red", "green"], "blue")
    found = select_terms(texts, labels)
    assert found.target == "blue"
    best = {
        level: each.terms.query("effect > 0")["term"].iloc[0]
        for level, each in found.categories.items()
    }
    assert (best["red"], best["green"]) == ("bola", "bino")
