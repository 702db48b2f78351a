"""Named word lists, counted in each document."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Ints
from termlens.core.inputs import check_choice
from termlens.core.progress import report
from termlens.sentiment.lexicon import MAX_TERM_LENGTH
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.matching import Matches, longest_first, positions_of
from termlens.text.tokens import words_of

WILDCARD = "*"
MOST_CATEGORIES = 1000
MEASURES = ("count", "proportion")

_STAND_IN = "ǂ"  # a letter, so that the tokeniser keeps a wildcard inside its word


@dataclass(frozen=True)
class Categories:
    """Word lists by name. An entry is a word or several, in which ``*`` stands for any letters."""

    lists: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.lists, Mapping):
            raise TypeError(
                f"categories is {self.lists!r:.80}; give a dict such as {{'money': ['refund*']}}."
            )
        if len(self.lists) > MOST_CATEGORIES:
            raise ValueError(
                f"categories has {len(self.lists):,} lists; keep at most {MOST_CATEGORIES:,}."
            )
        checked = {name: _checked(name, entries) for name, entries in self.lists.items()}
        object.__setattr__(self, "lists", checked)

    def __len__(self) -> int:
        return len(self.lists)

    def with_lists(self, lists: Mapping[str, Iterable[str]]) -> "Categories":
        """A copy with these lists added, or put in place of those of the same name."""
        return Categories(self.lists | {name: _checked(name, lists[name]) for name in lists})

    def without(self, name: str) -> "Categories":
        return Categories({other: words for other, words in self.lists.items() if other != name})


def _checked(name: object, entries: object) -> tuple[str, ...]:
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f"A category is named {name!r:.80}; give each one a name in words.")
    if isinstance(entries, str) or not isinstance(entries, Iterable):
        raise TypeError(f"The category {name!r} is {entries!r:.80}; give a list of words.")
    listed = sorted(entries, key=str) if isinstance(entries, set | frozenset) else list(entries)
    for entry in listed:
        if not isinstance(entry, str) or not entry.strip("* ") or len(entry) > MAX_TERM_LENGTH:
            raise ValueError(
                f"The category {name!r} has the entry {entry!r:.80}; give a word or expression, "
                f"such as 'refund*', of at most {MAX_TERM_LENGTH} characters."
            )
    return tuple(dict.fromkeys(listed))


def count_categories(
    texts: Texts, categories: "Categories | Mapping[str, Iterable[str]]", measure: str = "count"
) -> pd.DataFrame:
    """A column for each category and a row for each text, ready to be used as ``covariates``.

    A place in the text counts once in a category, however many of its entries match there.
    ``"proportion"`` divides by the words in the document, and is missing where there are none.
    """
    check_choice("measure", measure, MEASURES)
    lists = categories.lists if isinstance(categories, Categories) else categories
    lists = Categories(lists).lists  # type: ignore[arg-type]
    corpus = as_corpus(texts)
    words = WordFinder(corpus.words)
    columns: dict[str, Ints] = {}
    for name, entries in lists.items():
        report("Counting categories…", len(columns) / len(lists))
        starts = find_entries(corpus, entries, words).starts
        columns[name] = np.diff(np.searchsorted(starts, corpus.offsets))
    counts = pd.DataFrame(columns, index=corpus.index)
    return counts if measure == "count" else as_proportions(counts, corpus)


def as_proportions(counts: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    sizes = np.diff(corpus.offsets)
    return counts.div(np.where(sizes > 0, sizes, np.nan), axis=0)


class WordFinder:
    """Finds which of some words fit a pattern with wildcards."""

    def __init__(self, words: Iterable[str]) -> None:
        listed = list(words)
        self._order = sorted(range(len(listed)), key=listed.__getitem__)
        self._sorted = [listed[number] for number in self._order]

    def find(self, pattern: str) -> list[int]:
        """The positions of the words that fit."""
        pieces = pattern.split(WILDCARD) if _has_wildcard(pattern) else [pattern]
        start = bisect_left(self._sorted, pieces[0])
        stop = bisect_left(self._sorted, pieces[0] + ("\U0010ffff" if pieces[1:] else "\0"))
        if not any(pieces[1:]):
            return self._order[start:stop]
        return [self._order[at] for at in range(start, stop) if _fits(self._sorted[at], pieces)]


def _has_wildcard(entry: str) -> bool:
    """The star of an emoticon such as ":*" is no wildcard."""
    return WILDCARD in entry and (entry == WILDCARD or any(map(str.isalnum, entry)))


def _fits(word: str, pieces: list[str]) -> bool:
    """Whether a word that begins with the first piece has the rest in turn, and no more."""
    at = len(pieces[0])
    for piece in pieces[1:-1]:
        if (at := word.find(piece, at)) < 0:
            return False
        at += len(piece)
    return word.endswith(pieces[-1], at)


def _patterns(entry: str, language: str) -> list[str]:
    if not _has_wildcard(entry):
        return list(words_of(entry, language))
    words = words_of(entry.replace(WILDCARD, _STAND_IN), language)
    return [word.replace(_STAND_IN, WILDCARD) for word in words]


def find_entries(
    corpus: Corpus, entries: Iterable[str], words: WordFinder | None = None
) -> Matches:
    """Where the entries of one category stand, in order and with no overlap."""
    words = words or WordFinder(corpus.words)

    def spellings(patterns: Iterable[str]) -> Bools:
        fits = np.zeros(len(corpus.kinds), bool)
        fits[[word for pattern in patterns for word in words.find(pattern)]] = True
        return fits[corpus.fold]

    def matches(starts: Ints, length: int) -> Matches:
        return Matches(starts, np.full(len(starts), length), np.zeros(len(starts), np.int32))

    parsed = [_patterns(entry, corpus.language) for entry in entries]
    singles = spellings(patterns[0] for patterns in parsed if len(patterns) == 1)
    found = [matches(positions_of(corpus.ids, singles), 1)]
    longer = [patterns for patterns in parsed if len(patterns) > 1]
    if not longer:
        return found[0]
    openings = positions_of(corpus.ids, spellings(patterns[0] for patterns in longer))
    opening_ids = corpus.ids[openings]
    for first, *rest in longer:
        starts = openings[spellings([first])[opening_ids]]
        for step, pattern in enumerate(rest):
            starts = starts[corpus.marks[starts + step] == 0]
            starts = starts[spellings([pattern])[corpus.ids[starts + step + 1]]]
        found.append(matches(starts, len(rest) + 1))
    return longest_first(Matches(*map(np.concatenate, zip(*found, strict=True))), len(corpus.ids))
