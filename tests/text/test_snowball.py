import random
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from nltk.stem.snowball import SnowballStemmer

from termlens import Corpus
from termlens.text import porter2
from termlens.text.dictionary import word_forms
from termlens.text.languages import LANGUAGES, reducer, stop_words
from termlens.text.snowball import stemmer
from termlens.text.stemming import stems_of, word_stems


@pytest.mark.parametrize("code", LANGUAGES)
def test_stems_are_nltks(code):
    name = LANGUAGES[code].lower()
    words = [word + end for word in stop_words(code) for end in ("", "s", "ing", "mente", "ами")]
    assert [*map(stemmer(name), words)] == [*map(SnowballStemmer(name).stem, words)]


def test_stems_of_a_whole_vocabulary_are_nltks():
    rng = random.Random(0)
    letters = "aeiouybdlstwxgc'-"
    endings = [
        *[*porter2._STEP_2, *porter2._STEP_3, *porter2._STEP_4, *letters],
        *["ed", "ing", "ly", "s", "ies", "ied", "eed", "sses", "at", "bl", "iz", "tt", "ll"] * 3,
    ]
    invented = [
        "".join(rng.choices(letters, k=rng.randint(0, 4)) + rng.choices(endings, k=1 + turn % 3))
        for turn in range(30_000)
    ]
    real = [word.lower() for word in word_forms("en")][::9]
    odd = [
        "skies",
        "news",
        "outings",
        "generously",
        "cafés",
        "late fees",
        "4ths",
        "long" * 20 + "s",
    ]
    words = [*invented, *real, *odd]
    found = stems_of(pa.array(words, pa.large_string()), "en").to_pylist()
    assert found == [*map(reducer("en", False), words)]


def test_stemming_imports_nothing_heavy():
    program = """
import sys
from termlens.text.languages import reducer
print(reducer("en", False)("late fees"), {"nltk", "sklearn", "scipy.stats"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "late fee set()\n"


def test_stems_and_lemmas_are_filled_in_as_they_are_asked_for():
    corpus = Corpus(["running mice", "ran quickly", "runs"])
    for lemmas in (False, True):
        for words in (np.array([2, 0]), np.arange(len(corpus.words))):
            expected = [*map(reducer("en", lemmas), corpus.words[words])]
            assert word_stems(corpus, words, lemmas).to_pylist() == expected
