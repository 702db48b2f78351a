import json
from pathlib import Path

import numpy as np
import pytest

from termlens import Corpus, Lexicon, score_sentiment
from termlens.sentiment.rules import Rule

ROOT = Path(__file__).parents[2]
EXPECTED = {
    "positive": lambda score: score > 5,
    "negative": lambda score: score < -5,
    "not_positive": lambda score: score <= 0,
    "not_negative": lambda score: score >= 0,
    "neutral": lambda score: abs(score) <= 5,
}


def read_cases(path):
    return [json.loads(line) for line in (ROOT / path).read_text("utf-8").splitlines()]


def failing(cases):
    """The texts of the cases that fail. Those of one lexicon are scored in one call."""
    failed = []
    for name in {case.get("lexicon", "general") for case in cases}:
        own = [case for case in cases if case.get("lexicon", "general") == name]
        texts = [text for case in own for text in (case["text"], case.get("above"))]
        scores = np.nan_to_num(score_sentiment(texts, name).scores).reshape(-1, 2)
        failed += [
            case["text"]
            for case, (score, other) in zip(own, scores, strict=True)
            if not (score > other if "above" in case else EXPECTED[case["expect"]](score))
        ]
    return failed


@pytest.mark.parametrize("case", read_cases("tests/cases/sentiment.jsonl"), ids=lambda c: c["text"])
def test_shared_cases(case):
    assert not failing([case])


def test_regression_sentences():
    """The lexicon and rules were tuned to these, so they guard behaviour and measure nothing."""
    cases = read_cases("tests/sentiment/regression_sentences.jsonl")
    failed = failing(cases)
    assert len(failed) <= 0.05 * len(cases), failed


@pytest.mark.parametrize(
    ("rule", "text", "lexicon"),
    [
        (Rule.NEGATED_PRAISE, "It lacks charm.", "general"),
        (Rule.NEGATED_SUPERLATIVE, "It is not amazing.", "general"),
        (Rule.NEGATED_FAINT_PRAISE, "It is not fixed.", "general"),
        (Rule.EVENT, "There was grief.", "general"),
        (Rule.NEGATED_FAULT, "It is not dirty.", "general"),
        (Rule.LONE_NEGATOR, "There were no towels.", "general"),
        (Rule.UNSURPASSED, "I couldn't be prouder.", "general"),
        (Rule.TOO, "It is too blue.", "general"),
        (Rule.DIRECTION, "The portions were tiny.", "general"),
        (Rule.DIRECTION_REVERSED, "Costs rose.", "general"),
        (Rule.DIRECTION_UNCLEAR, "It declined.", "finance"),
        (Rule.FIGURE_UP, "The loss was $2 million, against $3 million.", "finance"),
        (Rule.FIGURE_DOWN, "The loss was $2 million, against a profit of $1 million.", "finance"),
        (Rule.FIGURE_DOWN, "The result was EUR -2.1 mn, against EUR 1.4 mn.", "finance"),
        (Rule.FIGURE_UP, "Sales were EUR 1.1 billion, against EUR 870 million.", "finance"),
        (Rule.DIRECTION_UNCLEAR, "It slipped to a pretax loss.", "finance"),
        (Rule.WISH, "I wish it were quiet.", "general"),
        (Rule.CONDITION, "Ring if it is dirty.", "general"),
        (Rule.HOPE, "Maybe it is clean.", "general"),
        (Rule.EARLIER, "At first it seemed dirty.", "general"),
        (Rule.TOPIC, "It is a story of cruelty.", "general"),
        (Rule.THAN, "It is more blue than lovely.", "general"),
        (Rule.QUESTION, "Is it clean?", "general"),
        (Rule.NAME, "We drove to Pleasant Valley.", "general"),
        (Rule.IRONY, "Thanks for ruining it.", "general"),
        (Rule.BEFORE_CONTRAST, "It is lovely. However, it is blue.", "general"),
        (Rule.OVERRULED, "It is lovely but blue.", "general"),
        (Rule.CONCESSION, "Although it is lovely, it is blue.", "general"),
        (Rule.AFTERTHOUGHT, "It is blue, though it is lovely.", "general"),
    ],
)
def test_a_phrase_names_its_rule(rule, text, lexicon):
    phrase = score_sentiment([text], Lexicon.builtin(lexicon)).phrases.iloc[
        -1 if "lacks" in text else 0
    ]
    assert rule.label in phrase["rules"].split(", ")
    assert rule.label in phrase["arithmetic"]


def test_a_verdict_outweighs_its_subject():
    verdict, event = score_sentiment(["A powerful look into grief.", "There was grief."]).scores
    assert verdict > 5
    assert event < -30


def test_the_manual_gives_every_rule_its_numbers():
    manual = (ROOT / "docs/methods/sentiment.md").read_text("utf-8")
    missing = [r for r in Rule if f"| {r.label} | {r.factor:g} | {r.weight:g} |" not in manual]
    assert not missing


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("like", "It looks like rain."),
        ("card", "I paid by credit card."),
        ("well", "Well, we left."),
        ("super", "It is super slow."),
        ("too", "I came too."),
        ("not", "It is not Tuesday."),
        ("rose", "A rose."),
        ("costs", "Costs rose."),
        ("blue", "It is too blue."),
        ("blue", "Call if it is blue."),
        ("valley", "We drove to Green Valley Road."),
    ],
)
@pytest.mark.parametrize("name", ["general", "finance"])
def test_a_word_that_the_user_scores_is_scored(term, text, name):
    phrases = score_sentiment([text], Lexicon.builtin(name).with_sentiment({term: -77})).phrases
    assert phrases.query("term == @term")[["base"]].to_numpy().tolist() == [[-77]]
    assert phrases.query("term == @term")["score"].item() < 0


def test_no_rule_makes_a_phrase_under_a_lexicon_of_ones_own():
    texts = ["There were no towels.", "It is too blue.", "Costs rose."]
    assert np.isnan(score_sentiment(texts, Lexicon({"good": 50}, negators=["no"])).scores).all()


def test_a_score_of_zero_turns_a_rule_word_off():
    lexicon = Lexicon.builtin().with_sentiment({"too": 0, "rose": 0})
    assert np.isnan(score_sentiment(["It is too blue.", "Costs rose."], lexicon).scores).all()


def test_a_language_with_no_built_in_needs_a_lexicon_and_gets_no_english_rules():
    corpus = Corpus(["Dat was niet zeer goed.", "Die reis was goed.", "I wish goed"], "nl")
    with pytest.raises(ValueError, match=r"lexicon.*Dutch"):
        score_sentiment(corpus)
    scores = score_sentiment(corpus, Lexicon({"goed": 60}, {"zeer": 1.5}, ["niet"])).scores
    assert scores.tolist() == [60 * Rule.NEGATED_PRAISE.factor, 60, 60]


def test_plainly_foreign_strings_are_not_scored_as_english():
    texts = ["Die Reise war gut, und das Essen ist auch besser als in der Stadt, die ich kenne."]
    assert score_sentiment(texts).lexicon.base == "de"
    assert score_sentiment(texts).scores[0] > 0
    assert score_sentiment(texts, "general").scores[0] > 0
    assert score_sentiment(Corpus(texts, by_row=False)).scores[0] < 0


def test_french_elision_in_an_entry():
    corpus = Corpus(["J’adore ce film", "Ce n’est pas génial"], "fr")
    lexicon = Lexicon({"j'adore": 80, "génial": 70}, negators=["pas"])
    assert score_sentiment(corpus, lexicon, rules="basic").scores.tolist() == [80, -70]
