"""A language from its script and its stop words, where the ELD detector cannot be installed."""

from functools import cache

import regex

from termlens.text.languages import NAMES, stop_words

LEAST_STOP_WORDS = 2

# The languages of each script. The first is taken where no stop word says otherwise.
_SCRIPTS = {
    "Arabic": "ar fa ur ku", "Armenian": "hy", "Bengali": "bn", "Cyrillic": "ru uk bg be sr",
    "Devanagari": "hi mr", "Ethiopic": "am", "Georgian": "ka", "Greek": "el", "Gujarati": "gu",
    "Gurmukhi": "pa", "Hangul": "ko", "Hebrew": "he", "Kannada": "kn", "Lao": "lo",
    "Malayalam": "ml", "Oriya": "or", "Tamil": "ta", "Telugu": "te", "Thai": "th",
}  # fmt: skip
NOT_LATIN = frozenset(["ja", "zh", *" ".join(_SCRIPTS.values()).split()])


def rough_language(text: str, usual: str) -> str | None:
    """The language that some words are plainly in, if that is not the ``usual`` one."""
    if not text.isascii() and (languages := _of_script(text)):
        return None if usual in languages else languages[0]
    words = set(text.lower().split())
    found = {code: words & listed for code, listed in _latin_stop_words().items()}
    own = words & stop_words(usual)
    best = max(found, key=lambda code: (len(found[code]), code == "en"))
    is_plain = len(found[best] - own) >= max(LEAST_STOP_WORDS, 2 * len(own - found[best]) + 1)
    return best if is_plain else None


def _of_script(text: str) -> list[str]:
    """The languages of the script that most letters are in; none if that is Latin."""
    latin = len(regex.findall(r"\p{Latin}", text))
    kana = len(regex.findall(r"[\p{Hiragana}\p{Katakana}]", text))
    if 2 * (kana + len(regex.findall(r"\p{Han}", text))) > latin:  # each is worth two letters
        return ["ja"] if kana else ["zh", "ja"]
    counts = {script: len(regex.findall(rf"\p{{{script}}}", text)) for script in _SCRIPTS}
    script = max(counts, key=counts.__getitem__)
    return _SCRIPTS[script].split() if counts[script] > latin else []


@cache
def _latin_stop_words() -> dict[str, frozenset[str]]:
    return {code: stop_words(code) for code in NAMES if code not in NOT_LATIN and code != "id"}
