"""Which language an exploration reads its text in, and which rows are in others."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools
from termlens.engine.basics import corpus, has_text
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter
from termlens.engine.language_settings import LANGUAGE
from termlens.engine.state import State, with_rules
from termlens.sentiment.lexicon import Lexicon
from termlens.text.column_language import column_languages
from termlens.text.languages import check_language, name_of

MIXED_SHARE = 0.01  # of the documents in other languages, from which a column counts as mixed


def found_languages(state: State) -> list[str]:
    return column_languages(*map(state.table.column, state.questions))


def with_language(state: State, language: str) -> State:
    """To name a language that the text does not show is to overrule the detector for every row."""
    if (code := check_language(language)) == state.language:
        return state
    return _read_as(state, code, found_languages(state))


def with_found_language(state: State) -> State:
    found = found_languages(state)
    return _read_as(state, found[0], found)


def with_first_language(state: State, language: str | None, lexicon: Lexicon | None) -> State:
    """A built-in ``lexicon`` that was asked for stays, unless the text is in another language."""
    if language is not None:
        state = _read_as(state, check_language(language), found_languages(state))
        return state if lexicon is None else replace(state, lexicon=lexicon)
    if lexicon is None or lexicon.origin is None:
        state = with_found_language(state)
        return state if lexicon is None else replace(state, lexicon=lexicon)
    found, own = found_languages(state), lexicon.origin.language
    # English is also what is found where nothing can be told.
    return _read_as(state, own if own in found or found == ["en"] else found[0], [own, *found])


def _read_as(state: State, language: str, found: list[str]) -> State:
    state = with_rules(state, replace(state.terms, language=language))
    return LANGUAGE.update(state, by_row=language in found)


@dataclass(frozen=True)
class LanguageCount:
    code: str
    name: str
    documents: int


@derived
def language_counts(now: Snapshot) -> list[LanguageCount]:
    """The column's own language, and then the others that any document is in, commonest first."""
    codes, numbers = corpus(now).language_codes, corpus(now).language_numbers
    counts = np.bincount(numbers[has_text(now)], minlength=len(codes)).tolist()
    return [
        LanguageCount(code, name_of(code), count)
        for code, count in zip(codes, counts, strict=True)
        if count or code == codes[0]
    ]


def language_names(now: Snapshot) -> "pd.Series[str]":
    """The name of each row's language, missing where there is no text."""
    names = np.array([*map(name_of, corpus(now).language_codes)], object)
    return pd.Series(names[corpus(now).language_numbers], dtype="string").where(has_text(now))


def is_mixed(now: Snapshot) -> bool:
    if (settled := LANGUAGE.part(now, "mixed")) is not None:
        return bool(settled)
    own, *others = (each.documents for each in language_counts(now))
    return sum(others) > MIXED_SHARE * (own + sum(others))


@dataclass(frozen=True)
class InLanguage(Filter):
    SLOT = "language"
    code: str

    @property
    def label(self) -> str:
        return f"Language: {name_of(self.code)}"

    def mask(self, now: Snapshot) -> Bools:
        texts = corpus(now)
        rows: Bools = (np.array(texts.language_codes) == self.code)[texts.language_numbers]
        return rows & has_text(now)
