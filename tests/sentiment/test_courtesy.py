import numpy as np
import pandas as pd
import pytest

from termlens import Corpus, Lexicon, score_sentiment
from tests.sentiment.test_rules import EXPECTED, read_cases

# Model-written, and tuned to: a regression set.
CASES = pd.DataFrame(read_cases("tests/sentiment/courtesy_sentences.jsonl"))


@pytest.mark.parametrize("kind", CASES["kind"].unique())
def test_polite_words_are_read_as_they_are_meant(kind):
    cases = CASES[CASES["kind"] == kind]
    scores = np.nan_to_num(score_sentiment(cases["text"]).scores)
    rows = zip(cases["text"], cases["expect"], scores, strict=True)
    assert not [text for text, expect, score in rows if not EXPECTED[expect](score)]


def test_a_request_does_not_reach_into_the_next_document():
    texts = ["Please send it.", "Thanks.", "Is it here?", "Thank you"]
    alone = [score_sentiment([text]).scores[0] for text in texts]
    np.testing.assert_array_equal(score_sentiment(texts).scores, alone)


def test_an_edit_to_closing_thanks_equals_a_fresh_run():
    corpus = Corpus(CASES["text"])
    for lexicon in (Lexicon.builtin().with_sentiment({"thanks": 9}), Lexicon.builtin()):
        live, fresh = (score_sentiment(each, lexicon).scores for each in (corpus, CASES["text"]))
        np.testing.assert_array_equal(live, fresh)


def test_a_users_own_score_for_thanks_stands():
    lexicon = Lexicon.builtin().with_sentiment({"thanks": 30})
    assert score_sentiment(["Please send it. Thanks"], lexicon).scores[0] == 30
