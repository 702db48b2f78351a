import pytest

from termlens import Corpus, suggest_spellings
from termlens.text.rules import TermRules

COMMON = ["received this account payment, definitely from Martin: trial sweetness flow"] * 30


def merges(texts, language="en", **rules):
    table = suggest_spellings(Corpus(texts, language), TermRules(language, **rules))
    return dict(zip(table["word"], table["term"], strict=True))


def test_slips_are_merged_into_the_common_term():
    assert merges([*COMMON, "recieved htis acount paymnt definately"]) == {
        "recieved": "received",
        "htis": "this",
        "acount": "account",
        "paymnt": "payment",
        "definately": "definitely",
    }


def test_real_words_coinages_and_names_are_left_alone():
    assert not merges([*COMMON, "the trail form receiver accounts, flowy, ask Martyn defiantly"])


def test_a_word_is_not_offered_twice_or_when_it_is_common():
    assert not merges([*COMMON, "recieved"], recodes={"recieved": "received"})
    assert not merges([*COMMON, *["recieved"] * 20])


def test_a_missing_accent_is_a_slip_but_not_towards_another_word():
    texts = [*["développement révolte"] * 9, "developpement recolte"]
    assert merges(texts, "fr") == {"developpement": "développement"}


def test_no_words():
    assert not merges([None])


def test_a_language_with_no_dictionary_is_refused():
    with pytest.raises(ValueError, match="no dictionary"):
        merges(["moni"], "ny", stop_words=None)


def test_two_words_run_together_are_no_misspelling_of_a_third():
    texts = [*["none notice allot account"] * 9, *["no one is not nice a lot"] * 12, "count"]
    assert merges([*texts, "noone notnice alot acount"]) == {"acount": "account"}
