"""Stop words, stems and lemmas for each language."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import resources

from termlens.text import snowball

LANGUAGES = {
    "da": "Danish",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "nl": "Dutch",
    "no": "Norwegian",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sv": "Swedish",
}
LONGEST_WORD = 60  # anything longer is no word of any language, and is left as it is

_CODES = {name.lower(): code for code, name in LANGUAGES.items()} | {"nb": "no"}
_KNOWN = ", ".join(LANGUAGES)


def check_language(language: object) -> str:
    """The code of a language given as "de", "de-AT" or "German"."""
    code = re.split("[-_]", language.lower())[0] if isinstance(language, str) else ""
    code = _CODES.get(code, code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise ValueError(f"language is {language!r}; give a code such as one of {_KNOWN}.")
    return code


@cache
def stop_words(language: str) -> frozenset[str]:
    if language not in LANGUAGES:
        raise ValueError(
            f"language is {language!r}, which has no built-in stop words (these do: {_KNOWN}). "
            "Pass your own list as stop_words, or stop_words=None."
        )
    path = resources.files("termlens.text") / "stop_words" / f"{language}.txt"
    return frozenset(path.read_text(encoding="utf-8").split())


@cache
def reducer(language: str, lemmas: bool) -> Callable[[str], str]:
    """A function from a folded word or phrase to its stem or lemma, which remembers its answers."""
    reduce = _lemmatiser(language) if lemmas else _stemmer(language)

    def is_word(word: str) -> bool:
        return len(word) <= LONGEST_WORD and word.replace("'", "").replace("-", "").isalpha()

    @lru_cache(maxsize=1 << 20)
    def reduce_each(phrase: str) -> str:
        words = phrase.split(" ")
        return " ".join([(is_word(word) and reduce(word)) or word for word in words])

    return reduce_each


def _stemmer(language: str) -> Callable[[str], str]:
    if language not in LANGUAGES:
        raise ValueError(
            f"language is {language!r}, which has no stemmer (these do: {_KNOWN}). "
            "Pass stemming='none' or 'lemma'."
        )
    stem = snowball.stemmer(LANGUAGES[language].lower())
    if language == "ro":  # NLTK knows only the older letters, with a cedilla
        older, newer = str.maketrans("șț", "şţ"), str.maketrans("şţ", "șț")
        return lambda word: stem(word.translate(older)).translate(newer)
    return stem


def _lemmatiser(language: str) -> Callable[[str], str]:
    from simplemma import lemmatize

    code = "nb" if language == "no" else language
    try:
        lemmatize("a", code)
    except ValueError:
        raise ValueError(
            f"language is {language!r}, which has no lemmas. Pass stemming='none'."
        ) from None
    return lambda word: lemmatize(word, code).lower()
