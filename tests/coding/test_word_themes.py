"""Themes by words are about subjects, and have the names that a person would give them."""

import numpy as np
import pytest

from termlens import Corpus, propose_codebook
from termlens.coding.proposals.near_copies import without_near_copies
from termlens.coding.proposals.sample import draw_sample


def answers(*subjects, each=60):
    """For each subject, answers with two of its phrases in a random order."""
    rng = np.random.default_rng(0)
    return [
        ", ".join(rng.choice(phrases.split("|"), 2, replace=False))
        for phrases in subjects
        for _ in range(each)
    ]


PARKING = "the parking was full|there is no parking|a ticket for parking"
SOUP = "the soup was cold|there was salt in my soup|a bowl of soup"


@pytest.mark.parametrize(
    "vague",
    [
        "it was two hours|for a week or a month|ten minutes at a time",
        "it is so cute|it was really great|they are the best and amazing",
        "the people there|a lot of stuff|that was the problem",
        "this hotel is the worst|the best hotel|what a hotel",
        "it was honestly so|they literally did|we seriously were",
    ],
)
def test_words_with_no_subject_make_no_theme(vague):
    texts = answers(PARKING, SOUP, vague)
    book = propose_codebook(texts, 3)
    assert {"Parking", "Soup"} <= set(book.names)
    assert not book.apply(texts)[120:].any(axis=None)


def test_a_vague_word_is_a_subject_where_it_is_the_whole_answer():
    texts = ["time"] * 30 + ["the people"] * 20 + ["parking"] * 20
    assert set(propose_codebook(texts, 3).names) == {"Time", "People", "Parking"}


def test_answers_of_vague_words_alone_still_have_themes():
    texts = ["great"] * 30 + ["awful"] * 20
    assert sorted(propose_codebook(texts, 2).apply(texts).sum()) == [20, 30]


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        ("my bag|the suitcase|our luggage|a bag", "Baggage"),
        ("the purple|the yellow|a brown|the color", "Colour"),
        ("it runs small|it runs large|the size|the fit", "Fit and sizing"),
        ("we were on standby|I am on standby|they had us on standby", "On standby"),
        ("the towel|our towels|some towels", "Towels"),
    ],
)
def test_a_theme_has_a_name_that_people_use(subject, name):
    assert name in propose_codebook(answers(PARKING, SOUP, subject), 3).names


def kept(texts):
    corpus = Corpus(texts)
    sample = draw_sample(corpus, np.ones(len(texts), bool), None)
    return [texts[row] for row in without_near_copies(corpus, sample).rows]


def test_near_copies_count_once_and_common_wording_does_not():
    copies = [f"tag{n} RT our llamas wear pyjamas now" for n in range(20)]
    common = [f"tag{n} on hold for an hour" for n in range(20)]
    words = ["on", "hold", "for", "an", "hour"]
    others = [f"{word} {n}" for word in words for n in range(40)]
    left = kept(others + copies + common)
    assert len(set(left) & set(copies)) == 1
    assert set(left) >= {*others, *common}


def test_set_sentences_are_kept_where_most_answers_have_them():
    texts = [f"tag{n} the parcel came a day late" for n in range(40)]
    assert len(kept(texts)) == 40


def test_two_opposite_themes_are_both_found():
    assert set(propose_codebook(["price"] * 30 + ["staff"] * 20, 2).names) == {"Price", "Staff"}


def test_words_with_nothing_in_common_make_no_theme_together():
    # Too few topics for the subjects, which people mention independently of each other.
    rng = np.random.default_rng(0)
    nouns = ["kettle", "invoice", "garden", "violin", "ferry", "pillow", "tennis", "cheese"]
    said = [[f"{noun} {noun[:3]}{tail}" for tail in ("ok", "um", "ix")] for noun in nouns]
    texts = [
        ". ".join(rng.choice(said[at]) for at in rng.choice(8, 2, replace=False)) + f". {row}"
        for row in range(2500)
    ]
    for code in propose_codebook(texts, 3).codes:
        assert sum(noun[:3] in code.rule for noun in nouns) == 1, code.rule
