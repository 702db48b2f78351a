"""Which terms stand near each other, counted in a sliding window of the cleaned text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import islice
from operator import add
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy import sparse

import termlens
from termlens.core.arrays import (
    BLOCK,
    Bools,
    Floats,
    Ints,
    Result,
    by_rows,
    distinct,
    offsets_of,
    row_blocks,
)
from termlens.core.inputs import check_choice, check_count
from termlens.core.matrices import with_data
from termlens.core.progress import report
from termlens.core.tallies import column_counts
from termlens.text.cleaning import Occurrences
from termlens.text.corpus import Texts
from termlens.text.counts import TermCounts
from termlens.text.rules import TermRules
from termlens.topics.fitting import count_for_topics
from termlens.topics.settings import WIDEST_WINDOW, Measure

MOST_DENSE_TERMS = 5_000
STEPS_AT_A_TIME = 16


@dataclass(frozen=True, eq=False, repr=False)
class Cooccurrence:
    """Which terms stand near each other, from ``count_cooccurrence``. Start with ``pairs``.

    Attributes
    ----------
    terms : Index
        The terms, those in most documents first.
    counts : scipy.sparse.csr_array
        Terms by terms: how many pairs of places, one for each, fit in a window together. It is
        symmetric, with an empty diagonal.
    window : int
        As given.
    measure : str
        As given.

    Examples
    --------
    >>> from termlens import count_cooccurrence
    >>> texts = ["The late fee was unfair", "Another late fee", "A late parcel"]
    >>> count_cooccurrence(texts, window=2)
    <Cooccurrence: 4 terms, window 2, count>
    """

    terms: pd.Index
    counts: sparse.csr_array
    window: int
    measure: Measure

    def __repr__(self) -> str:
        return f"<Cooccurrence: {len(self.terms):,} terms, window {self.window}, {self.measure}>"

    @cached_property
    def association(self) -> sparse.csr_array:
        """The measure, as a sparse matrix.

        Returns
        -------
        scipy.sparse.csr_array
            Terms by terms, with a value wherever the count is above 0.

        Examples
        --------
        >>> from termlens import count_cooccurrence
        >>> texts = ["The late fee was unfair", "Another late fee", "A late parcel"]
        >>> near = count_cooccurrence(texts, window=2, measure="dice")
        >>> near.terms[:2].tolist(), round(float(near.association[0, 1]), 2)
        (['late', 'fee'], 0.67)
        """
        pairs = self.counts.tocoo()
        totals = self.counts.sum(axis=1).astype(float)
        values = _measured(
            self.measure,
            pairs.data.astype(float),
            totals[pairs.row],
            totals[pairs.col],
            totals.sum(),
        )
        return with_data(self.counts, values)

    @property
    def pairs(self) -> pd.DataFrame:
        """Each pair of terms that occurs, once.

        Returns
        -------
        DataFrame
            Strongest first: the ``term``, the ``other``, their ``count``, and the measure as
            ``association``.

        Examples
        --------
        >>> from termlens import count_cooccurrence
        >>> texts = ["The late fee was unfair", "Another late fee", "A late parcel"]
        >>> count_cooccurrence(texts, window=2).pairs.head(2)
           term   other  count  association
        0  late     fee      2          2.0
        1  late  parcel      1          1.0
        """
        pairs, values = self.counts.tocoo(), self.association.data
        once = np.flatnonzero(pairs.row < pairs.col)
        once = once[np.lexsort([-pairs.data[once], -values[once]])]
        return pd.DataFrame(
            {
                "term": self.terms[pairs.row[once]],
                "other": self.terms[pairs.col[once]],
                "count": pairs.data[once],
                "association": values[once],
            }
        )

    def to_frame(self) -> pd.DataFrame:
        """Give the measure as a square table, for up to 5,000 terms.

        Returns
        -------
        DataFrame
            Terms by terms. A pair that never occurs has 0, or -1 for "npmi", or NaN for "pmi"
            and "log_likelihood".

        Examples
        --------
        >>> from termlens import count_cooccurrence
        >>> texts = ["The late fee was unfair", "Another late fee", "A late parcel"]
        >>> count_cooccurrence(texts, window=2, max_terms=3).to_frame()
                late  fee  parcel
        term
        late     0.0  2.0     1.0
        fee      2.0  0.0     0.0
        parcel   1.0  0.0     0.0
        """
        if len(self.terms) > MOST_DENSE_TERMS:
            raise ValueError(
                f"There are {len(self.terms):,} terms, and a square table takes up to "
                f"{MOST_DENSE_TERMS:,}. Use .pairs, or lower max_terms."
            )
        unseen = {"pmi": np.nan, "npmi": -1.0, "log_likelihood": np.nan}.get(self.measure, 0.0)
        square = np.full(self.counts.shape, unseen)
        square[self.counts.nonzero()] = self.association.data
        return pd.DataFrame(square, self.terms, self.terms.rename(None))


def count_cooccurrence(
    texts: Texts,
    window: int = 5,
    *,
    measure: Measure = "count",
    vectorizer: termlens.Vectorizer | TermRules | None = None,
    max_terms: int | None = 1000,
) -> Cooccurrence:
    """Count the pairs of terms that stand near each other.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    window : int, default 5
        How many consecutive terms of a document a pair must fit in, from 2 (side by side) to
        100. Stop words take no place.
    measure : {"count", "pmi", "npmi", "dice", "log_likelihood"}, default "count"
        With c a pair's count, r and s its terms' row sums and T the matrix's sum: c; log2(c T /
        r s); that over log2(T / c); 2 c / (r + s); or G squared, negative where the pair is
        rarer than chance.
    vectorizer : Vectorizer, optional
        What counts as a term. By default, words with their forms combined.
    max_terms : int or None, default 1000
        Count only this many terms, those in most documents.

    Returns
    -------
    Cooccurrence
        Its ``pairs`` lists the pairs, and ``to_frame`` gives the square table.

    Examples
    --------
    >>> from termlens import count_cooccurrence, sample_data
    >>> near = count_cooccurrence(sample_data()["text"], window=2, measure="log_likelihood")
    >>> near.pairs[["term", "other", "count"]].head(3)
           term    other  count
    0     build  quality    135
    1  espresso  machine    134
    2    office    chair    121
    """
    check_count("window", window, 2, WIDEST_WINDOW)
    check_choice("measure", measure, get_args(Measure))
    if max_terms is not None:
        check_count("max_terms", max_terms)
    counts = count_for_topics(texts, vectorizer)
    columns = commonest(counts, documents_with(counts), max_terms)
    return cooccurrence_of(counts, columns, window, measure)


def documents_with(counts: TermCounts, rows: Bools | None = None) -> Ints:
    """How many of the marked rows, or of all, have each term."""
    return (
        counts.n_documents
        if rows is None
        else column_counts(counts.matrix, np.flatnonzero(rows))[1]
    )


def commonest(counts: TermCounts, documents: Ints | Floats, n: int | None) -> Ints:
    """The ``n`` words and declared phrases in most documents; n-grams have no single place."""
    of_units = counts.columns[: len(counts.units.keys)]
    columns = np.unique(of_units[of_units >= 0])
    columns = columns[documents[columns] > 0]
    return columns[np.argsort(-documents[columns], kind="stable")[:n]]


def cooccurrence_of(
    counts: TermCounts, columns: Ints, window: int, measure: Measure, rows: Bools | None = None
) -> Cooccurrence:
    size = len(columns)
    key_type: Any = np.int32 if size * size < 2**31 else np.int64

    def count(uses: _Uses) -> Any:
        terms, found = uses.terms.astype(key_type), sparse.csr_array((size, size), dtype=np.int64)
        steps = (terms.take(left) * size + terms.take(right) for left, right in uses.pairs())
        while keys := list(islice(steps, STEPS_AT_A_TIME)):
            cells, times = np.unique(np.concatenate(keys), return_counts=True)
            found += sparse.csr_array((times, np.divmod(cells, size)), found.shape)
        return found

    total = reduce(add, _in_blocks(count, counts, columns, window, rows))
    both = (total + total.T).tocsr()
    both.sort_indices()
    terms = pd.Index(counts.vocabulary.terms[columns].tolist(), name="term")
    return Cooccurrence(terms, both, window, measure)


def pair_occurrences(counts: TermCounts, one: int, other: int, window: int) -> Occurrences:
    """Every place where one of two columns stands within a window of the other."""

    def paired(uses: _Uses) -> Ints:
        ends: Ints = distinct(np.concatenate([end for pair in uses.pairs() for end in pair]))
        return uses.at.take(ends)

    at = np.concatenate([*_in_blocks(paired, counts, np.array([one, other]), window, None)])
    cleaned = counts.cleaned
    return Occurrences(
        cleaned.ids[at], cleaned.first[at], cleaned.last[at], np.searchsorted(at, cleaned.offsets)
    )


def pair_documents(counts: TermCounts, pairs: Ints, window: int, rows: Bools | None) -> Ints:
    """For each row of two columns, how many documents have the two within a window."""
    columns, ends = np.unique(pairs, return_inverse=True)
    one, other = ends.reshape(-1, 2).T
    size, n_pairs = len(columns), len(pairs)
    pair_of = np.full((size, size), -1, np.int32)
    pair_of[one, other] = pair_of[other, one] = np.arange(n_pairs)

    def count(uses: _Uses) -> Ints:
        keys = []
        for left, right in uses.pairs():
            pair = pair_of.take(uses.terms.take(left) * size + uses.terms.take(right))
            known = np.flatnonzero(pair >= 0)
            keys.append(uses.documents.take(left.take(known)) * n_pairs + pair.take(known))
        return np.bincount(distinct(np.concatenate(keys)) % max(n_pairs, 1), minlength=n_pairs)

    total: Ints = reduce(add, _in_blocks(count, counts, columns, window, rows))
    return total


class _Uses(NamedTuple):
    """Uses of some terms in a block of documents, and where each is ``at`` in the cleaned text."""

    terms: Ints
    documents: Ints
    at: Ints
    window: int

    def pairs(self) -> Iterator[tuple[Ints, Ints]]:
        """The uses of two different terms that share a window, by how many uses apart they are."""
        line = self.at + self.documents * self.window  # with a window's gap between documents
        for step in range(1, self.window):
            near = line[step:] - line[:-step] < self.window
            left = np.flatnonzero(near & (self.terms[step:] != self.terms[:-step]))
            yield left, left + step
            if not near.any():
                break


def _in_blocks(
    work: Callable[[_Uses], Result],
    counts: TermCounts,
    columns: Ints,
    window: int,
    rows: Bools | None,
) -> Iterator[Result]:
    """``work`` on the uses of some columns in each block of the marked rows, or of all."""
    cleaned = counts.cleaned
    numbers = np.full(len(counts.vocabulary) + 1, -1, np.int32)
    numbers[columns] = np.arange(len(columns))
    numbers[-1] = -1  # for terms outside the vocabulary, which a caller may have asked for

    def on_block(documents: Ints, lengths: Ints, positions: Ints) -> Result:
        terms = numbers.take(cleaned.ids.take(positions))
        used = np.flatnonzero(terms >= 0)
        of = np.repeat(documents, lengths).take(used)
        return work(_Uses(terms.take(used), of, positions.take(used), window))

    chosen = np.arange(len(counts.corpus)) if rows is None else np.flatnonzero(rows)
    for batch in row_blocks(offsets_of(np.diff(cleaned.offsets)[chosen]), 8 * BLOCK):
        report("Counting pairs of terms…", batch.start / max(len(chosen), 1))
        yield from by_rows(on_block, cleaned.offsets, chosen[batch])


def _measured(measure: Measure, both: Floats, one: Floats, other: Floats, total: float) -> Floats:
    """A measure, from each pair's count, its two terms' row sums and the sum of the matrix."""
    from scipy.special import xlogy

    values: Floats
    match measure:
        case "count":
            values = both
        case "dice":
            values = 2 * both / (one + other)
        case "pmi":
            values = np.log2(both * total / (one * other))
        case "npmi":
            values = np.log(both * total / (one * other)) / np.log(total / both)
        case "log_likelihood":
            cells = (both, one - both, other - both, total - one - other + both, total)
            margins = (one, other, total - one, total - other)
            g2 = 2 * (sum(xlogy(x, x) for x in cells) - sum(xlogy(x, x) for x in margins))
            values = np.sign(both * total - one * other) * np.maximum(g2, 0)
    return values
