import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import Corpus, suggest_names, suggest_phrases
from termlens.text.rules import TermRules

WORDS = st.lists(st.sampled_from(["red", "wine", "of", "red,", "wine."]), max_size=14)


@given(st.lists(WORDS.map(" ".join), max_size=8))
def test_phrases_match_a_plain_count(texts):
    clauses = [clause.split() for text in texts for clause in re.split("[,.]", text)]
    seen = Counter(
        " ".join(words[at : at + n])
        for words in clauses
        for n in (2, 3, 4)
        for at in range(len(words) - n + 1)
        if "of" not in (words[at], words[at + n - 1])
    )
    expected = {
        phrase: [sum(text.count(phrase) for text in texts), sum(phrase in text for text in texts)]
        for phrase, count in seen.items()
        if count > 1
    }
    table = suggest_phrases(Corpus(texts)).set_index("phrase")
    assert table[["count", "documents"]].T.to_dict("list") == expected
    assert table["count"].is_monotonic_decreasing


def test_association_prefers_words_that_keep_together():
    corpus = Corpus(["pinot noir"] * 8 + ["good wine"] * 10 + ["good", "wine"] * 40)
    assert suggest_phrases(corpus)["phrase"][0] == "good wine"
    table = suggest_phrases(corpus, by="association")
    assert table["phrase"][0] == "pinot noir"
    assert table["association"].tolist() == pytest.approx([16 / 26, 20 / 110])


def test_rules_and_private_words_leave_phrases_out():
    corpus = Corpus(["late fee. wire transfer. call a@b.com. XXXX bank. credit card"] * 3)
    rules = TermRules(phrases=("Late Fee",), extra_stop_words=("wire",))
    assert suggest_phrases(corpus, rules)["phrase"].tolist() == ["credit card"]


def test_names_are_whole_and_counted_in_any_case():
    texts = [
        "Under the Fair Credit Reporting Act I wrote to Bank of America in San Francisco.",
        "The Fair Credit Reporting Act binds Bank of America. THIS IS WRONG. Called Monday.",
        "San Francisco is far. THIS IS WRONG. Called Monday. I called san francisco.",
        *["The Customer Service desk", "customer service", "poor customer service"] * 2,
    ]
    table = suggest_names(Corpus(texts))
    assert table[["name", "count", "documents"]].to_numpy().tolist() == [
        ["San Francisco", 3, 2],
        ["Bank of America", 2, 2],
        ["Fair Credit Reporting Act", 2, 2],
    ]
    assert len(suggest_names(Corpus(texts), TermRules(phrases=("san francisco",)))) == 2


@pytest.mark.parametrize("texts", [[], [None], ["One"], ["no capitals here"]])
def test_nothing_to_suggest(texts):
    assert suggest_phrases(Corpus(texts)).empty
    assert suggest_names(Corpus(texts)).empty


def test_names_follow_the_stop_list_from_one_call_to_the_next():
    corpus = Corpus(["Bank of North Wales called.", "Acme Steel Works called."] * 2)

    def names(*stop_words):
        table = suggest_names(corpus, TermRules(extra_stop_words=stop_words))
        return dict(zip(table["name"], table["count"], strict=True))

    assert names() == {"Acme Steel Works": 2, "Bank of North Wales": 2}
    assert names("bank", "acme") == {"North Wales": 2, "Steel Works": 2}
    assert names() == {"Acme Steel Works": 2, "Bank of North Wales": 2}
