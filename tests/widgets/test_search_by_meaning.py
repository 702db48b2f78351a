"""Search, More like this and synonyms, with the real English model."""

import pandas as pd
import pytest

import termlens
from tests.panels import Refused, ask, shown

ON_HOLD = [
    "I was on hold for ages before anyone answered my call",
    "Spent an hour in the telephone queue",
    "They kept me waiting on the phone",
]
OTHERS = [
    "The sofa is great",
    "The couch is awful",
    "Our sofa was terrible, and the couch was good",
    "My suitcase never came",
    "Lovely soup and a fine dessert",
    "The parking is cheap",
    "A friendly waiter",
    "https://example.com/a",
    "Three on Monday, four on Sunday",
]


@pytest.fixture
def ex(english_model):
    made = termlens.explorer(pd.DataFrame({"text": [*ON_HOLD, *OTHERS, None]}), meaning=True)
    yield made
    made.close()


def rows(ex, query=None):
    if query:
        ask(ex.panels.toolbar, "search", query=query)
    return [each["row"] for each in shown(ex.panels.documents)["documents"]]


def test_plain_words_are_found_by_meaning_with_their_own_matches_first(ex):
    first, *rest = rows(ex, "kept waiting on the phone")
    assert (first, set(rest)) == (2, {0, 1})
    assert shown(ex.panels.toolbar)["chips"][0]["label"].startswith("Search by meaning")
    assert rows(ex, "luggage") == [6]
    assert rows(ex, "quantum field theory") == []
    ask(ex.panels.meaning, "turn_off")
    assert rows(ex, "kept waiting on the phone") == [2]


@pytest.mark.parametrize(
    "query", ['"waiting on the phone"', "phone", "waiting phon*", "phone or fax"]
)
def test_quotes_operators_and_a_word_that_is_there_keep_to_the_words(ex, query):
    assert rows(ex, query) == [2]


def test_more_like_this_needs_no_shared_word(ex):
    ask(ex.panels.topics, "more_like_this", row=1)
    first, *rest = rows(ex)
    assert (first, set(rest[:2])) == (1, {0, 2})
    with pytest.raises(Refused, match="none is like it"):
        ask(ex.panels.topics, "more_like_this", row=10)


def test_synonyms_are_suggested_and_merged(ex):
    def suggested():
        groups = shown(ex.panels.terms, view="synonyms")["synonyms"]["groups"]
        return groups and list(map(set, groups))

    assert {"sofa", "couch"} in suggested()
    assert not any({"three", "monday"} & each for each in suggested())
    assert not any(
        {"good", "great"} & each and {"awful", "terrible"} & each for each in suggested()
    )
    features = shown(ex.panels.features, synonyms=True)["found"]["synonyms"]["groups"]
    assert list(map(set, features)) == [{"sofa", "couch"}]
    ask(ex.panels.terms, "merge", terms=["sofa", "couch"], into="sofa")
    assert {"sofa", "couch"} not in suggested()
    ask(ex.panels.meaning, "turn_off")
    assert suggested() is None
