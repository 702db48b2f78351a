"""The documents that hold a term, or match what was typed in the search box."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints
from termlens.engine.basics import corpus, has_text, rows_with, term_counts
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.filters import Filter, Highlights
from termlens.text.cleaning import MERGED
from termlens.text.matching import find_phrase, positions_of
from termlens.text.tokens import words_of

LONGEST_SEARCH = 500
_PART = re.compile(r'(-(?=[\w"“]))?(?:["“]([^"”]*)["”]?|(\S+))')


@dataclass(frozen=True)
class Hits:
    rows: Bools
    runs: Highlights


def _hits(now: Snapshot, first: Ints, last: Ints) -> Hits:
    return Hits(rows_with(corpus(now), first), Highlights(first, last))


@derived_many
def term_hits(now: Snapshot, term: str) -> Hits:
    """A term under any of its spellings; anything else, such as a suggested phrase, as written."""
    try:
        counts = term_counts(now)
    except ValueError:  # with no terms at all, words can still be looked for
        return phrase_hits(now, term)
    if (column := counts.column(term)) < 0:
        return phrase_hits(now, term)
    found = counts.occurrences(column)
    return Hits(np.diff(found.offsets) > 0, Highlights(found.first, found.last))


@derived_many
def phrase_hits(now: Snapshot, phrase: str) -> Hits:
    found = find_phrase(corpus(now), words_of(phrase.replace(MERGED, ""), now.state.language))
    return _hits(now, found.starts, found.starts + found.lengths - 1)


@derived_many
def _word_hits(now: Snapshot, typed: str) -> Hits:
    """A word with the spellings merged with it; an unknown word, or one with *, as a beginning."""
    texts, words = corpus(now), words_of(typed, now.state.language)
    if len(words) != 1:
        return phrase_hits(now, typed)
    known = texts.word_id(words[0])
    if typed.endswith("*") or known < 0:
        wanted = np.asarray(pc.starts_with(texts.word_array, words[0]))
    else:
        wanted = np.arange(len(texts.kinds)) == known
        if now.state.terms.stemming != "none":
            wanted[_merged_with(now, known)] = True
    positions = positions_of(texts.ids, wanted[texts.fold])
    return _hits(now, positions, positions)


def _merged_with(now: Snapshot, word: int) -> Ints:
    try:
        units = term_counts(now).units.of_form[: len(corpus(now).kinds)]
    except ValueError:
        return np.empty(0, np.intp)
    return np.flatnonzero((units == units[word]) & (units >= 0))


@dataclass(frozen=True)
class Search(Filter):
    """Every word must occur; "quoted words" exactly so, and a -word must not."""

    LABEL = "Search: {query}"
    query: str

    def __post_init__(self) -> None:
        if len(self.query) > LONGEST_SEARCH:
            raise ValueError(f"A search can have {LONGEST_SEARCH} characters at most. Shorten it.")

    def mask(self, now: Snapshot) -> Bools:
        mask = has_text(now).copy()
        for wanted, hits in self._parts(now):
            mask &= hits.rows == wanted
        return mask

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        runs = [hits.runs for wanted, hits in self._parts(now) if wanted]
        if not runs:
            return None
        return Highlights(
            np.concatenate([run.first for run in runs]), np.concatenate([run.last for run in runs])
        )

    def _parts(self, now: Snapshot) -> list[tuple[bool, Hits]]:
        return [
            (not minus, _word_hits(now, word) if word else phrase_hits(now, quoted))
            for minus, quoted, word in _PART.findall(self.query)
            if quoted or word
        ]


@dataclass(frozen=True)
class HasPhrase(Filter):
    """Documents with some words in a row, as given, whatever the term rules make of them."""

    LABEL = "“{phrase}”"
    phrase: str

    def mask(self, now: Snapshot) -> Bools:
        return phrase_hits(now, self.phrase).rows

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return phrase_hits(now, self.phrase).runs
