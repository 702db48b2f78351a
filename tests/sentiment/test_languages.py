"""Each language's folder: its files load, and its model-labelled sentences get their signs."""

from pathlib import Path

import numpy as np
import pytest

from termlens import Corpus, Lexicon, score_sentiment
from termlens.sentiment.built_ins import BUILT_IN
from termlens.sentiment.wordlists import cue_lists

OTHERS = [language for language in BUILT_IN.values() if language != "en"]
SIGNS = {"+": 1, "-": -1, "0": 0}


def sentences(language):
    lines = (Path(__file__).parent / "languages" / f"{language}.txt").read_text("utf-8")
    return [(line[2:], SIGNS[line[0]]) for line in lines.splitlines() if line[:1] in SIGNS]


@pytest.mark.parametrize("language", OTHERS)
def test_sentences_get_their_signs(language):
    texts, signs = zip(*sentences(language), strict=True)
    scores = np.nan_to_num(score_sentiment(Corpus(texts, language)).scores)
    wrong = np.flatnonzero(np.sign(scores) != signs)
    assert [(texts[row], round(scores[row])) for row in wrong] == []


@pytest.mark.parametrize("language", OTHERS)
def test_a_built_in_is_named_by_its_language(language):
    texts = [text for text, _ in sentences(language)]
    expected = score_sentiment(Corpus(texts, language))
    assert expected.lexicon == Lexicon.builtin(language)
    for given in (texts, Corpus(texts)):
        np.testing.assert_array_equal(score_sentiment(given, language).scores, expected.scores)
    np.testing.assert_array_equal(score_sentiment(texts, expected.lexicon).scores, expected.scores)
    assert score_sentiment(["😍"], language).scores[0] > 0


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("file", ["neighbours", "nouns"])
def test_lists_of_single_words_have_no_expressions(language, file):
    lists = cue_lists(language, file)
    assert [word for words in lists.values() for word in words if " " in word] == []
