import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import Corpus, Vectorizer, explorer
from termlens.coding.matching import rule_matches
from termlens.text.queries import Matcher
from termlens.text.search_syntax import parse_search
from tests.panels import ask, shown

TEXTS = [
    "Oil & gas prices rose",
    "oil and gas fell; aid came",
    "Gas, then oil",
    "Y2K-related costs at the café",
    "y2k was well made, the cafe said",
    "A well-made e-mail from AT&T",
    "No email. Late, again! Not working",
    "The OR was apart from R & D :)",
    "naïve covid-19 plans, 10-20 days",
]


def found(ex, query):
    ask(ex.panels.toolbar, "search", query=query)
    return ex.selected.index.tolist()


@pytest.fixture(scope="module")
def ex():
    return explorer(TEXTS)


@pytest.mark.parametrize(
    "queries, expected",
    [
        (["oil & gas", "oil AND gas", "oil and gas", "+oil +gas", "oil && gas"], [0, 1, 2]),
        (['"oil & gas"', '"oil and gas"', "“oil&gas”", "'oil & gas'", '"oil & gas'], [0, 1]),
        (["rose OR fell", "rose or fell", "rose|fell", "(rose || fell", "rose OR fell OR"], [0, 1]),
        (
            ["oil -rose", "oil NOT rose", "oil AND NOT rose", "oil !rose", 'oil -"prices rose"'],
            [1, 2],
        ),
        (["oil -(rose OR fell)", "rose OR then -prices", "then NEAR/1 gas"], [2]),
        (["oil (rose OR y2k)", "rose NEAR oil", "pric*"], [0]),
        (["y2k", "Y2K", "cafe", "café", "CAFÉ", "cafés", '"the cafe"', "caf*"], [3, 4]),
        (['"café"', "y2k-related", '"y2k related costs"', "related", "relat*"], [3]),
        (["well-made", '"well made"', "made"], [4, 5]),
        (["email", "e-mail"], [5, 6]),
        (["at&t", "AT & T", '"made email"'], [5]),
        (['"Late, again!"', '"email. Late"', "not working", "late,"], [6]),
        (["OR", '"or"', "R&D", "r & d", ":)"], [7]),
        (["naive", "covid19", "covid", "10-20"], [8]),
        (["AI", "pric", '"a part"', '"gas oil"', "1020", "t", "$"], []),
    ],
)
def test_what_people_type(ex, queries, expected):
    assert {query: found(ex, query) for query in queries} == dict.fromkeys(queries, expected)


def test_code_rules_find_the_same_words():
    corpus = Corpus(TEXTS)
    for rule, expected in {"y2k": [3, 4], "cafe": [3, 4], "well made": [4, 5]}.items():
        assert rule_matches(corpus, rule).nonzero()[0].tolist() == expected


def test_a_languages_own_letters_count_where_they_are_typed():
    ex = explorer(["schon da", "sehr schön", "die Straße"], language="de")
    assert [found(ex, each) for each in ("schön", '"schon"', "strasse")] == [[1], [0], [2]]


@given(st.lists(st.sampled_from([*"()\"'-|&*!· é", " OR ", " NOT ", " NEAR ", "oil", "a-b"])))
def test_nothing_typed_is_an_error(pieces):
    tree = parse_search("".join(pieces), "en", {("oil", "oil")}, lambda phrase: phrase)
    matcher = Matcher(corpus := Corpus(TEXTS))
    assert matcher.rows(tree)[corpus.rows_of(matcher.evidence(tree).first)].all()


def test_search_follows_merges():
    texts = ["my lawyer", "two attorneys", "lawyer-client talk", "id theft", "identity theft"]
    ex = explorer([*texts, "theft of identity"])
    ask(ex.panels.terms, "merge", terms=["lawyer"], into="attorney")
    ask(ex.panels.terms, "merge", terms=["id theft"], into="identity theft")
    assert found(ex, "attorney") == found(ex, "lawyer") == found(ex, "attorney·") == [0, 1, 2]
    assert found(ex, '"lawyer"') == [0, 2]
    assert found(ex, "identity theft") == found(ex, '"identity theft"') == [3, 4]
    assert found(ex, "id theft OR talk") == [2, 3, 4]
    assert found(ex, '"id theft"') == [3]
    assert found(ex, "theft -attorney") == [3, 4, 5]


@pytest.mark.parametrize("seed", range(6))
def test_after_random_merges_a_count_is_what_a_click_and_a_search_list(seed):
    draw = random.Random(seed)
    things = ["fee", "fees", "loan", "bank", "lawyer", "id theft", "credit card", "red tape"]
    documents = [draw.choices([*things, "the", "other"], k=3) for _ in range(40)]
    ex = explorer([", ".join(each) for each in documents])
    ex.vectorizer = Vectorizer(stemming="combine", phrases=things[-3:])
    panel, uses = ex.panels.terms, sum(each in things for row in documents for each in row)
    for _ in range(6):
        terms = [row["term"] for row in shown(panel)["terms"]["rows"]]
        into = draw.choice([*things, "other", "the", "cost", "new name"])
        ask(
            panel, "merge", terms=draw.sample(terms, min(len(terms), draw.randint(1, 2))), into=into
        )
        rows = shown(panel)["terms"]["rows"]
        assert sum(row["count"] for row in rows) == uses
        for row in rows:
            ask(panel, "pick_term", term=row["term"])
            clicked = ex.selected.index.tolist()
            ask(panel, "pick_term", term=None)
            assert found(ex, row["term"]) == clicked
            assert len(clicked) == row["documents"]
            assert shown(panel, view="context")["context"]["total"] == row["count"]
            found(ex, "")
        shown(panel, view="list")


@pytest.mark.parametrize("stemming", ["none", "combine"])
def test_an_acronym_in_capitals_is_not_the_everyday_word(stemming):
    texts = ["The IT desk", "it is fine", "A US-based firm", "Tell us", "It broke", "IT SUPPORT"]
    ex = explorer(texts, language="en")
    ex.vectorizer = Vectorizer(stemming=stemming)
    for query, rows in {"IT": [0, 5], "US": [2], "it": [0, 1, 4, 5], "US OR fine": [1, 2]}.items():
        assert found(ex, query) == rows
    ask(ex.panels.terms, "merge", terms=["IT"], into="computing")
    assert 1 not in found(ex, "computing")
    assert 0 in found(ex, "computing")
