import fnmatch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termlens import Codebook, Corpus, Vectorizer
from termlens.coding.matching import rule_matches, rule_places
from termlens.coding.syntax import DEEPEST_NESTING, LONGEST_RULE, RuleError, parse, quote

TEXTS = [
    "The price was too high",
    "Costs rose, but customer service was kind",
    "Ask the customer. Service is slow",
    None,
    "I am not happy and I don’t care",
    "$25 fee, up 5% :)",
    "Delayed again, and more delays",
]
CORPUS = Corpus(TEXTS)


def rows(rule, corpus=CORPUS):
    return np.flatnonzero(rule_matches(corpus, rule)).tolist()


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("", []),
        ("PRICE", [0]),
        ("price OR cost*", [0, 1]),
        ("price, cost*", [0, 1]),
        ("cost", []),
        ("*ice", [0, 1, 2]),
        ("customer service", [1]),
        ("“customer service”", [1]),
        ("customer and service", [1, 2]),
        ("customer not slow", [1]),
        ("not customer", [0, 4, 5, 6]),
        ('"not happy"', [4]),
        ("price or customer and kind", [0, 1]),
        ("(price or customer) and kind", [1]),
        ("high near/3 price", [0]),
        ("high near/2 price", []),
        ("high near costs", []),
        ("price near price", []),
        ("price * too", [0]),
        ('"rose, but"', [1]),
        ("rose but", []),
        ("don't", [4]),
        ("$*", [5]),
        ("*%", [5]),
        ('":)"', [5]),
        ("delaying·", [6]),
        ("p.i*", []),
    ],
)
def test_what_a_rule_matches(rule, expected):
    assert rows(rule) == expected


def test_rules_are_tokenised_in_the_language_of_the_texts():
    corpus = Corpus(["L'hôtel était très cher", "un hôpital"], "fr")
    assert rows("l'hôt* near CHER", corpus) == [0]


def test_only_the_words_that_made_the_match_are_highlighted():
    places = rule_places(CORPUS, "(customer service not slow) or (price and cheap)")
    (start,), (end,) = CORPUS.spans(*places)
    assert TEXTS[1][start:end] == "customer service"


@pytest.mark.parametrize(
    ("rule", "start", "says"),
    [
        ("price or", 6, "missing after or"),
        ("a and or b", 6, "missing before or"),
        ("a and (b or c", 6, "never closed"),
        ("a) or b", 1, "closes nothing"),
        ('a or "b c', 5, "never closed"),
        ('"a" b', 4, "Put and, or"),
        ("a & b", 2, "not a word"),
        ("a near/0 b", 2, "distance"),
        ("a near (b and c)", 2, "near joins"),
        ("()", 1, "missing"),
    ],
)
def test_a_bad_rule_says_where(rule, start, says):
    with pytest.raises(RuleError, match=says) as raised:
        parse(rule)
    assert raised.value.start == start
    assert f"character {start + 1}" in str(raised.value)


@pytest.mark.parametrize("rule", ["(" * 5_000 + "a", "not " * 4_000 + "a", "a near " * 2_000 + "a"])
def test_deep_nesting_is_refused(rule):
    with pytest.raises(RuleError, match="nest"):
        parse(rule)


def test_limits_leave_room():
    assert rows("(" * DEEPEST_NESTING + "price" + ")" * DEEPEST_NESTING) == [0]
    assert rows(" or ".join(["price", *(f"w{n}" for n in range(2_000))])) == [0]
    with pytest.raises(RuleError, match="characters"):
        parse("a" * (LONGEST_RULE + 1))


@pytest.mark.parametrize("phrase", ["and", "not happy", "$25", ":)", "don't"])
def test_a_quoted_term_finds_itself(phrase):
    assert rows(quote(phrase))


PIECES = [
    "and",
    "or",
    "not",
    "near",
    "near/2",
    "(",
    ")",
    '"',
    ",",
    "*",
    "·",
    "price",
    "c*",
    "\\",
    "[",
]


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=4), max_size=8),
    st.sampled_from([" ", ""]),
)
def test_any_rule_gives_matches_or_a_placed_error(pieces, gap):
    rule = gap.join(pieces)
    try:
        matched = rule_matches(CORPUS, rule)
    except RuleError as error:
        assert 0 <= error.start <= error.end <= len(rule)
    else:
        assert matched[CORPUS.rows_of(rule_places(CORPUS, rule).first)].all()


def spans(words, phrase):
    return [
        (start, start + len(phrase) - 1)
        for start in range(len(words) - len(phrase) + 1)
        if all(map(fnmatch.fnmatch, words[start:], phrase))
    ]


def phrase_rule(phrase):
    return " ".join(phrase), lambda words: bool(spans(words, phrase))


def near_rule(left, right, distance):
    def holds(words):
        pairs = [(a, b) for a in spans(words, left) for b in spans(words, right)]
        return any(0 < b[0] - a[1] <= distance or 0 < a[0] - b[1] <= distance for a, b in pairs)

    return f"{' '.join(left)} near/{distance} {' '.join(right)}", holds


def combined(operator, a, b):
    judge = {
        "and": lambda x, y: x and y,
        "or": lambda x, y: x or y,
        "not": lambda x, y: x and not y,
    }
    return f"({a[0]}) {operator} ({b[0]})", lambda words: judge[operator](a[1](words), b[1](words))


PHRASES = st.lists(
    st.sampled_from(["ab", "ac", "cb", "d", "a*", "*b", "zz"]), min_size=1, max_size=3
)
RULES = st.recursive(
    st.builds(phrase_rule, PHRASES) | st.builds(near_rule, PHRASES, PHRASES, st.integers(1, 3)),
    lambda inner: st.builds(combined, st.sampled_from(["and", "or", "not"]), inner, inner),
    max_leaves=5,
)
RNG = np.random.default_rng(3)
WORDS = [RNG.choice(["ab", "ac", "cb", "d", "e"], RNG.integers(0, 9)).tolist() for _ in range(80)]
RANDOM = Corpus([" ".join(words) for words in WORDS])


@settings(max_examples=200)
@given(RULES)
def test_matching_agrees_with_a_plain_reading_of_each_answer(rule):
    text, holds = rule
    assert rule_matches(RANDOM, text).tolist() == [holds(words) for words in WORDS]


MERGES = {"delivry": "delivery", "shipping": "delivery", "grey": "gray", "colour": "color"}
MERGES |= {"id theft": "identity theft", "usa": "us", "etc": ""}
MERGED_TEXTS = ["late delivry", "Shipping was late", "delivery", "grey colour", "ID theft", "us"]


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("delivery", [0, 1, 2]),
        ("shipping", [0, 1, 2]),
        ("deliver*", [0, 1, 2]),
        ("ship*", [1]),
        ('"delivery"', [2]),
        ("late delivery", [0]),
        ("delivery near late", [0, 1]),
        ("late and not delivery", []),
        ("gray color or etc", [3]),
        ("identity theft", [4]),
        ('"identity theft"', [4]),
        ("identity", []),
        ("usa", []),
    ],
)
def test_rules_follow_the_merges_of_the_word_lists(rule, rows):
    vectorizer = Vectorizer(recodes=MERGES)
    given = Codebook({"A": rule}).apply(MERGED_TEXTS, vectorizer=vectorizer)["A"]
    assert given[given > 0].index.tolist() == rows
