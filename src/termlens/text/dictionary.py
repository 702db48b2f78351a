"""The word forms of a language, from the dictionaries that simplemma ships."""

from collections.abc import Callable, Mapping
from functools import lru_cache


@lru_cache(maxsize=2)
def word_forms(language: str) -> Mapping[str, str]:
    """Each known form with its lemma, capitals kept; empty if the language has no dictionary."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary("nb" if language == "no" else language)
    except ValueError:
        return {}


def in_dictionary(language: str) -> Callable[[str], bool]:
    """A test of whether a folded word is a known word or name of the language."""
    forms = word_forms(language)
    if not forms:
        raise ValueError(
            f"language is {language!r}, which has no dictionary to tell rare words from "
            "misspelled ones. Merge spellings with recodes instead."
        )
    return lambda word: forms.get(word) is not None or forms.get(word.capitalize()) is not None
