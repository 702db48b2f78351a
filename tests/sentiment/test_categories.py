from fnmatch import fnmatchcase

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import Categories, Corpus, count_categories
from termlens.sentiment.categories import find_entries

TEXTS = pd.Series(
    ["Refunded my credit card, no refund fee", None, "credit. Cards :*", "thanks a lot"],
    index=list("wxyz"),
)


def test_counts_keep_the_index_and_count_each_place_once():
    lists = {"money": ["refund*", "refund", "credit card*", "card"], "warm": ["thank* a *", ":*"]}
    counts = count_categories(TEXTS, lists)
    assert counts.to_dict("list") == {"money": [3, 0, 0, 0], "warm": [0, 0, 1, 1]}
    assert counts.index.equals(TEXTS.index)


def test_proportions_are_missing_without_words():
    shares = count_categories(TEXTS, Categories({"money": ("*fund*",)}), "proportion")["money"]
    np.testing.assert_allclose(shares, [2 / 7, np.nan, 0, 0])


@given(
    st.lists(st.text("ab ", max_size=20), min_size=1),
    st.lists(st.text("ab*", min_size=1, max_size=4).filter(lambda entry: entry.strip("*"))),
)
def test_wildcards_match_like_fnmatch(texts, entries):
    expected = [
        sum(any(fnmatchcase(word, entry) for entry in entries) for word in text.split())
        for text in texts
    ]
    assert count_categories(texts, {"c": entries})["c"].tolist() == expected


@pytest.mark.parametrize("lists", [{"a": "refund"}, {"": ["x"]}, {"a": ["*"]}, {"a": [3]}, ["a"]])
def test_bad_lists_are_refused(lists):
    with pytest.raises((TypeError, ValueError), match="categor"):
        count_categories(TEXTS, lists)


@given(
    st.lists(st.text("ab ,", max_size=20)),
    st.lists(st.sampled_from(["a", "b*", "a b", "a a", "b* a *", "ab b"])),
)
def test_counts_equal_what_is_highlighted(texts, entries):
    corpus = Corpus(texts)
    rows = corpus.rows_of(find_entries(corpus, entries).starts)
    counts = count_categories(corpus, {"other": ["a"], "c": entries})["c"]
    assert counts.tolist() == np.bincount(rows, minlength=len(texts)).tolist()
