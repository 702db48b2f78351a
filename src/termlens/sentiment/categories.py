"""Named word lists, counted in each document."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import BLOCK, Bools, Ints, ranges, row_blocks
from termlens.core.inputs import check_choice
from termlens.core.progress import report
from termlens.sentiment.forms import runs_of
from termlens.sentiment.lists import MAX_TERM_LENGTH, fold_term
from termlens.sentiment.wildcards import WILDCARD, has_wildcard, word_finder
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.matching import longest_first, positions_of
from termlens.text.tokens import END
from termlens.text.trie import Matches

MOST_CATEGORIES = 1000
MOST_SHOWN = 20  # lists in a repr
MEASURES = ("count", "proportion")

_STAND_IN = "ǂ"  # a letter, so that the tokeniser keeps a wildcard inside its word


@dataclass(frozen=True)
class Categories:
    """Named word lists, for ``count_categories``. Every edit gives a new object.

    Parameters
    ----------
    lists : dict of str to list of str, optional
        Up to 1,000 names, each with its entries. An entry is a word or several, and ``*``
        stands for any letters. They are kept, as tuples, in the attribute ``lists``.

    Examples
    --------
    >>> from termlens import Categories, count_categories
    >>> categories = Categories({"money": ["refund*", "credit card"]})
    >>> count_categories(["Refunded to my credit card", "Thanks"], categories)
       money
    0      2
    1      0
    """

    lists: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    if TYPE_CHECKING:  # any iterables are taken, and held as tuples

        def __init__(self, lists: Mapping[str, Iterable[str]] = ...) -> None: ...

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

    def __repr__(self) -> str:
        lists = [f"{name!r}: {reprlib.repr(entries)}" for name, entries in self.lists.items()]
        shown = lists if len(lists) <= MOST_SHOWN else [*lists[:MOST_SHOWN], "..."]
        return "Categories({" + ", ".join(shown) + "})"

    def with_lists(self, lists: Mapping[str, Iterable[str]]) -> Categories:
        """Add some lists, or put them in place of those of the same name.

        Parameters
        ----------
        lists : dict of str to list of str
            Each name, with its entries.

        Returns
        -------
        Categories
            An edited copy.

        Examples
        --------
        >>> from termlens import Categories
        >>> Categories({"money": ["fee"]}).with_lists({"money": ["price"], "time": ["late"]})
        Categories({'money': ('price',), 'time': ('late',)})
        """
        return Categories(self.lists | {name: _checked(name, lists[name]) for name in lists})

    def with_entries(self, lists: Mapping[str, Iterable[str]]) -> Categories:
        """Add entries to some lists, starting any list that is new.

        Parameters
        ----------
        lists : dict of str to list of str
            Each name, in any case, with the entries to add.

        Returns
        -------
        Categories
            An edited copy.

        Examples
        --------
        >>> from termlens import Categories
        >>> Categories({"money": ["fee"]}).with_entries({"Money": ["price"]})
        Categories({'money': ('fee', 'price')})
        """
        merged = dict(self.lists)
        names = {fold_term(name): name for name in merged}
        for given, entries in lists.items():
            added = _checked(given, entries)
            name = given if given in merged else names.setdefault(fold_term(given), given)
            merged[name] = (*merged.get(name, ()), *added)
        return Categories(merged)

    def without(self, name: str) -> Categories:
        """Remove a list.

        Parameters
        ----------
        name : str
            It is ignored if there is no such list.

        Returns
        -------
        Categories
            An edited copy.

        Examples
        --------
        >>> from termlens import Categories
        >>> Categories({"money": ["fee"], "time": ["late"]}).without("time")
        Categories({'money': ('fee',)})
        """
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
    texts: Texts,
    categories: Categories | Mapping[str, Iterable[str]],
    measure: Literal["count", "proportion"] = "count",
) -> pd.DataFrame:
    """Count the words of each category in each text.

    A place in the text counts once in a category, however many of its entries match there.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    categories : Categories or dict of str to list of str
        Each name, with its entries. An entry is a word or several, and ``*`` stands for any
        letters.
    measure : {"count", "proportion"}, default "count"
        "proportion" divides by the words in the text, and is NaN where there are none.

    Returns
    -------
    DataFrame
        A column for each category, with the texts' index. It can serve as the ``covariates`` or
        ``predictors`` of ``select_terms``.

    Examples
    --------
    >>> from termlens import count_categories
    >>> lists = {"money": ["refund*", "credit card"], "time": ["late", "wait*"]}
    >>> count_categories(["Still waiting for a refund to my credit card", "Late"], lists)
       money  time
    0      2     1
    1      0     1
    """
    check_choice("measure", measure, MEASURES)
    lists = categories.lists if isinstance(categories, Categories) else categories
    lists = Categories(lists).lists
    corpus = as_corpus(texts)
    found = _locate(corpus, list(lists.values()))
    totals = np.zeros((len(corpus), len(lists)), np.int64)
    members = sparse.csr_array(found.singles.T, dtype=np.int32)
    for rows in row_blocks(corpus.offsets, 8 * BLOCK):
        report("Counting categories…", rows.start / max(len(corpus), 1))
        bounds = corpus.offsets[rows.start : rows.stop + 1]
        ids = corpus.ids[bounds[0] : bounds[-1]]
        parts = np.ones(len(ids), np.int32), ids, (bounds - bounds[0]).astype(np.int32)
        uses = sparse.csr_array(parts, (len(bounds) - 1, len(corpus.fold)))
        totals[rows] = (uses @ members).toarray()
    for column, runs in enumerate(found.runs):
        inside = ranges(runs.starts, runs.lengths)
        counted = inside[found.singles[column, corpus.ids[inside]]]
        np.add.at(totals[:, column], corpus.rows_of(runs.starts), 1)
        np.subtract.at(totals[:, column], corpus.rows_of(counted), 1)
    counts = pd.DataFrame(totals, index=corpus.index, columns=list(lists))
    return counts if measure == "count" else as_proportions(counts, corpus)


def as_proportions(counts: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    sizes = np.diff(corpus.offsets)
    return counts.div(np.where(sizes > 0, sizes, np.nan), axis=0)


class _Pattern(NamedTuple):
    word: str  # perhaps with wildcards
    after_mark: bool  # the entry has punctuation before it, so the text may have too


def _patterns(entry: str, language: str) -> list[_Pattern]:
    masked = entry.replace(WILDCARD, _STAND_IN) if has_wildcard(entry) else entry
    return [
        _Pattern(word.replace(_STAND_IN, WILDCARD), after_mark=place == 0)
        for run in runs_of(masked, language)
        for place, word in enumerate(run)
    ]


@dataclass(frozen=True)
class _Located:
    """For each category, the spellings that its one-word entries fit, and its longer matches."""

    singles: Bools
    runs: list[Matches]


def _locate(corpus: Corpus, lists: Sequence[Iterable[str]]) -> _Located:
    words = word_finder(corpus)

    def spellings(patterns: Iterable[_Pattern]) -> Bools:
        fits = np.zeros(len(corpus.kinds), bool)
        fits[[word for pattern in patterns for word in words.find(pattern.word)]] = True
        return fits[corpus.fold]

    parsed = [[_patterns(entry, corpus.language) for entry in entries] for entries in lists]
    longer = [[patterns for patterns in entries if len(patterns) > 1] for entries in parsed]
    openings = positions_of(corpus.ids, spellings(each[0] for own in longer for each in own))
    opening_ids = corpus.ids[openings]

    def run(patterns: list[_Pattern]) -> Matches:
        starts = openings[spellings(patterns[:1])[opening_ids]]
        for step, pattern in enumerate(patterns[1:]):
            marks = corpus.marks[starts + step]
            starts = starts[(marks & END if pattern.after_mark else marks) == 0]
            starts = starts[spellings([pattern])[corpus.ids[starts + step + 1]]]
        return _matches(starts, len(patterns))

    singles = np.zeros((len(lists), len(corpus.fold)), bool)
    runs = []
    for number, entries in enumerate(parsed):
        report("Finding categories…", number / len(lists))
        singles[number] = spellings(patterns[0] for patterns in entries if len(patterns) == 1)
        runs.append(_without_overlap(corpus, map(run, longer[number])))
    return _Located(singles, runs)


def _matches(starts: Ints, length: int) -> Matches:
    return Matches(starts, np.full(len(starts), length), np.zeros(len(starts), np.int32))


def _without_overlap(corpus: Corpus, found: Iterable[Matches]) -> Matches:
    return longest_first(Matches.join([_matches(np.empty(0, np.intp), 1), *found]), len(corpus.ids))


def find_entries(corpus: Corpus, entries: Iterable[str]) -> Matches:
    """Where the entries of one category stand, in order and with no overlap."""
    found = _locate(corpus, [entries])
    singles = _matches(positions_of(corpus.ids, found.singles[0]), 1)
    return _without_overlap(corpus, [singles, *found.runs])


def documents_with_stems(corpus: Corpus, stems: Sequence[str]) -> Ints:
    """In how many documents each of some entries such as "refund*" stands."""
    finder = word_finder(corpus)
    fitting = [finder.find(stem) for stem in stems]
    words = np.fromiter(chain.from_iterable(fitting), np.intp)
    owners = np.repeat(np.arange(len(stems)), [*map(len, fitting)])
    fits = sparse.csr_array(
        (np.ones(len(words), bool), (words, owners)), (len(corpus.kinds), len(stems))
    )
    places = positions_of(corpus.ids, np.isin(corpus.fold, words))
    cells = corpus.rows_of(places), corpus.fold[corpus.ids[places]]
    uses = sparse.csr_array((np.ones(len(places), bool), cells), (len(corpus), len(corpus.kinds)))
    counts: Ints = np.bincount((uses @ fits).indices, minlength=len(stems))
    for number, stem in enumerate(stems):
        if " " in stem:
            counts[number] = len(np.unique(corpus.rows_of(find_entries(corpus, [stem]).starts)))
    return counts
