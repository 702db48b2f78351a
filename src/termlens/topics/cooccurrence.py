"""Which terms stand near each other, counted in a sliding window of the cleaned text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints, blocks, gather
from termlens.core.inputs import check_choice, check_count
from termlens.core.matrices import with_data
from termlens.core.progress import report
from termlens.core.tallies import column_counts
from termlens.text.cleaning import Occurrences
from termlens.text.corpus import Texts
from termlens.text.counts import TermCounts
from termlens.topics.fitting import count_for_topics
from termlens.topics.settings import WIDEST_WINDOW, Measure

MOST_DENSE_TERMS = 5_000
PAIRS_AT_A_TIME = 1 << 22


@dataclass(frozen=True, eq=False, repr=False)
class Cooccurrence:
    """``counts`` is a symmetric sparse matrix over ``terms``, with an empty diagonal.

    It holds how many pairs of places, one for each term, fit in a window together.
    """

    terms: "pd.Index[str]"
    counts: Any
    window: int
    measure: Measure

    def __repr__(self) -> str:
        return f"<Cooccurrence: {len(self.terms):,} terms, window {self.window}, {self.measure}>"

    @cached_property
    def association(self) -> Any:
        """The measure, wherever the count is above 0."""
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
        """Each pair once, strongest first: ``term``, ``other``, ``count`` and ``association``."""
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
        """The square matrix of the measure. A pair never seen has the measure's lowest value,
        or is missing where there is none.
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
    vectorizer: Any = None,
    max_terms: int | None = 1000,
) -> Cooccurrence:
    """Pairs of terms that fit in ``window`` consecutive terms of a document; 2 means adjacent.

    Stop words take no place in the window. Only the ``max_terms`` terms in most documents are
    counted. ``measure`` is ``count``, ``pmi``, ``npmi``, ``dice`` or ``log_likelihood``.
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
    ids, _, places = _places(counts, columns, window, rows)
    total = sparse.csr_array((size, size), dtype=np.int64)
    key_type: Any = np.int32 if size * size < 2**31 else np.int64
    for part in blocks(len(ids), PAIRS_AT_A_TIME // window):
        report("Counting pairs of terms…", part.start / max(len(ids), 1))
        keys = [
            ids[left].astype(key_type) * size + ids[right]
            for left, right in _pairs(ids, places, window, part)
        ]
        found, times = np.unique(np.concatenate(keys), return_counts=True)
        total = total + sparse.csr_array((times, np.divmod(found, size)), total.shape)
    both = (total + total.T).tocsr()
    both.sort_indices()
    terms = pd.Index(counts.vocabulary.terms[columns].tolist(), name="term")
    return Cooccurrence(terms, both, window, measure)


def pair_occurrences(counts: TermCounts, one: int, other: int, window: int) -> Occurrences:
    """Every place where one of two columns stands within a window of the other."""
    ids, at, places = _places(counts, np.array([one, other]), window)
    paired = np.zeros(len(ids), bool)
    for left, right in _pairs(ids, places, window, slice(0, len(ids))):
        paired[left] = paired[right] = True
    at, cleaned = at[paired], counts.cleaned
    return Occurrences(
        cleaned.ids[at], cleaned.first[at], cleaned.last[at], np.searchsorted(at, cleaned.offsets)
    )


def pair_documents(counts: TermCounts, pairs: Ints, window: int, rows: Bools | None) -> Ints:
    """For each row of two columns, how many documents have the two within a window."""
    columns, ends = np.unique(pairs, return_inverse=True)
    one, other = ends.reshape(-1, 2).T
    pair_of = np.full((len(columns), len(columns)), -1, np.int32)
    pair_of[one, other] = pair_of[other, one] = np.arange(len(pairs))
    ids, at, places = _places(counts, columns, window, rows)
    keys = []
    for left, right in _pairs(ids, places, window, slice(0, len(ids))):
        pair = pair_of[ids.take(left), ids.take(right)]
        left = left[pair >= 0]
        keys.append((places.take(left) - at.take(left)) // window * len(pairs) + pair[pair >= 0])
    found = np.sort(np.concatenate(keys))
    return np.bincount(
        found[np.diff(found, prepend=-1) > 0] % max(len(pairs), 1), minlength=len(pairs)
    )


def _places(
    counts: TermCounts, columns: Ints, window: int, rows: Bools | None = None
) -> tuple[Ints, Ints, Ints]:
    """Each use of some columns: which of them, where in the cleaned text, and where on a line
    that has a window's gap between documents.
    """
    cleaned = counts.cleaned
    numbers = np.full(len(counts.vocabulary) + 1, -1, np.int32)
    numbers[columns] = np.arange(len(columns))
    numbers[-1] = -1  # for terms outside the vocabulary, which a caller may have asked for
    wanted = gather(numbers >= 0, cleaned.ids)
    if rows is not None:
        wanted &= np.repeat(rows, np.diff(cleaned.offsets))
    at = np.flatnonzero(wanted)
    per_document = np.diff(np.searchsorted(at, cleaned.offsets))
    gaps = np.repeat(np.arange(len(per_document)) * window, per_document)
    return numbers.take(cleaned.ids.take(at)), at, at + gaps


def _pairs(ids: Ints, places: Ints, window: int, part: slice) -> Iterator[tuple[Ints, Ints]]:
    """The pairs of different terms that start in ``part``, by how many uses apart they are."""
    left = np.arange(part.start, part.stop)
    for step in range(1, window):
        left = left[: np.searchsorted(left, len(ids) - step)]
        left = left[places.take(left + step) - places.take(left) < window]
        differing = left[ids.take(left) != ids.take(left + step)]
        yield differing, differing + step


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
