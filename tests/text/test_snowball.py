import subprocess
import sys

import pytest
from nltk.stem.snowball import SnowballStemmer

from termlens.text.languages import LANGUAGES, stop_words
from termlens.text.snowball import stemmer


@pytest.mark.parametrize("code", LANGUAGES)
def test_stems_are_nltks(code):
    name = LANGUAGES[code].lower()
    words = [word + end for word in stop_words(code) for end in ("", "s", "ing", "mente", "ами")]
    assert [*map(stemmer(name), words)] == [*map(SnowballStemmer(name).stem, words)]


def test_stemming_imports_nothing_heavy():
    program = """
import sys
from termlens.text.languages import reducer
print(reducer("en", False)("late fees"), {"nltk", "sklearn", "scipy.stats"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "late fee set()\n"
