"""A short list of English words that mean much the same, or are kinds of one thing."""

from functools import cache
from importlib import resources

from termlens.text.languages import reducer


@cache
def word_families() -> dict[str, str]:
    """From the forms of each leading word to its other words, both with spaces between."""
    text = (resources.files(__package__) / "word_families.txt").read_text(encoding="utf-8")
    return dict(line.split(": ") for line in text.splitlines() if not line.startswith("#"))


def family_of(word: str) -> str | None:
    """The leading forms of the family that a word is in."""
    return _by_stem().get(reducer("en", False)(word))


@cache
def _by_stem() -> dict[str, str]:
    stem = reducer("en", False)
    return {
        stem(word): forms
        for forms, kinds in word_families().items()
        for word in f"{forms} {kinds}".split()
    }
