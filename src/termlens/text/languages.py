"""Stop words, stems and lemmas for each language."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from importlib import resources

from termlens.core.errors import InputError
from termlens.text import snowball

# Those with a stemmer, and a list of non-answers.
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
OTHER = "und"  # the standard code for a language that is not determined
# Those that can be told apart.
NAMES = LANGUAGES | {
    "am": "Amharic", "ar": "Arabic", "az": "Azerbaijani", "be": "Belarusian", "bg": "Bulgarian",
    "bn": "Bengali", "ca": "Catalan", "cs": "Czech", "el": "Greek", "et": "Estonian",
    "eu": "Basque", "fa": "Persian", "fi": "Finnish", "gu": "Gujarati", "he": "Hebrew",
    "hi": "Hindi", "hr": "Croatian", "hu": "Hungarian", "hy": "Armenian", "id": "Indonesian",
    "is": "Icelandic", "ja": "Japanese", "ka": "Georgian", "kn": "Kannada", "ko": "Korean",
    "ku": "Kurdish", "lo": "Lao", "lt": "Lithuanian", "lv": "Latvian", "ml": "Malayalam",
    "mr": "Marathi", "ms": "Malay or Indonesian", "or": "Odia", "pa": "Punjabi", "pl": "Polish",
    "sk": "Slovak", "sl": "Slovene", "sq": "Albanian", "sr": "Serbian", "ta": "Tamil",
    "te": "Telugu", "th": "Thai", "tl": "Tagalog", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu",
    "vi": "Vietnamese", "yo": "Yoruba", "zh": "Chinese", OTHER: "Another language",
}  # fmt: skip
LONGEST_WORD = 60  # anything longer is no word of any language, and is left as it is

_CODES = {name.lower(): code for code, name in NAMES.items()} | {"nb": "no", "malay": "ms"}
_KNOWN = ", ".join(LANGUAGES)


def check_language(language: object) -> str:
    """The code of a language given as "de", "de-AT" or "German"."""
    code = re.split("[-_]", language.lower())[0] if isinstance(language, str) else ""
    code = _CODES.get(code, code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise ValueError(f"language is {language!r}; give a code such as one of {_KNOWN}.")
    return code


def name_of(language: str) -> str:
    return NAMES.get(language, language)


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's built-in stop words, if it has any."""
    name = "ms" if language == "id" else language
    path = resources.files("termlens.text") / "stop_words" / f"{name}.txt"
    return frozenset(path.read_text(encoding="utf-8").split() if path.is_file() else ())


def any_stop_words(languages: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(stop_words, languages))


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
        return lambda word: word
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
        raise InputError(
            f"language is {language!r}, which has no lemmas. Pass stemming='none'.",
            f"There are no dictionary forms for {name_of(language)}. "
            "Change “Stemming” under Term settings, in the Terms panel.",
        ) from None
    return lambda word: lemmatize(word, code).lower()
