"""What topics are learned from: terms that can carry a theme, in passages, less copied text."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, ranges
from termlens.core.tallies import count_by_row
from termlens.text.cleaning import Occurrences
from termlens.text.counts import TermCounts

MOST_TERMS = 5_000
LONG_DOCUMENT, PASSAGE = 400, 100  # words: a longer document is read in passages of this size
MOST_PASSAGES_EACH = 50  # so that one huge document does not outvote the rest
MOST_PASSAGES = 200_000
COPIED_RUN = 6  # terms in a row that mark a text as copied
_NOT_A_THEME = r"^(?:\PL*|[[:alpha:]]|\d+(?:st|nd|rd|th)|https?:.*|www\..*|@.*)·?$"
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def theme_columns(counts: TermCounts) -> Ints:
    """The terms that can carry a theme: not rare, and no number, link, handle or single letter.

    Each condition is dropped where it would leave no term.
    """
    with_terms = np.count_nonzero(np.diff(counts.matrix.indptr))
    documents = counts.n_documents
    least = 1 if with_terms < 20 else np.clip(with_terms // 200, 2, 5)
    wordy = ~np.asarray(pc.match_substring_regex(counts.vocabulary.labels, _NOT_A_THEME))
    usable = next(
        mask for mask in (wordy & (documents >= least), wordy, documents >= 0) if mask.any()
    )
    columns = np.flatnonzero(usable)
    return np.sort(columns[np.argsort(-documents[columns], kind="stable")[:MOST_TERMS]])


def passage_counts(counts: TermCounts) -> Any:
    """The counts that topics are learned from: a row for each passage, less what is copied."""
    starts, wanted = _passages(counts.corpus.offsets)
    copied = _copied_tokens(counts.cleaned, len(counts.corpus.ids))
    found: list[Any] = [
        (
            np.where(copied.take(layer.first, mode="clip"), np.int32(-1), layer.ids).__getitem__,
            np.append(np.searchsorted(layer.first, starts), len(layer.ids)),
        )
        for layer in counts.layers
    ]
    matrix = count_by_row(found, len(counts.vocabulary))
    rows = np.flatnonzero(wanted & (np.diff(matrix.indptr) > 0))
    if not len(rows):
        return counts.matrix[np.flatnonzero(np.diff(counts.matrix.indptr))]
    if len(rows) > MOST_PASSAGES:
        rows = np.sort(np.random.default_rng(0).choice(rows, MOST_PASSAGES, replace=False))
    return matrix[rows]


def _passages(offsets: Ints) -> tuple[Ints, Bools]:
    """Each passage's first token, and whether it is among those read from its document."""
    lengths = np.diff(offsets)
    parts = np.where(lengths > LONG_DOCUMENT, lengths // PASSAGE, 1)
    nth, of = ranges(np.zeros_like(parts), parts), np.repeat(parts, parts)
    starts = np.repeat(offsets[:-1], parts) + nth * np.repeat(lengths, parts) // of
    # A few long documents are all there is to learn from, so then each may give more passages.
    most = max(MOST_PASSAGES_EACH, int(np.median(parts[lengths > 0])) * 2)
    return starts, nth * most % of < most


def _copied_tokens(cleaned: Occurrences, n_tokens: int) -> Bools:
    """The tokens in a run of terms that has been seen before."""
    copied = np.zeros(n_tokens, bool)
    n_runs = len(cleaned.ids) - COPIED_RUN + 1
    if n_runs < 2:
        return copied
    terms = (cleaned.ids + 2).astype(np.uint64)
    hashes = np.zeros(n_runs, np.uint64)
    for step in range(COPIED_RUN):
        hashes += terms[step : step + n_runs]
        hashes *= _MIXER
    inside = ranges(cleaned.offsets[:-1], (np.diff(cleaned.offsets) - COPIED_RUN + 1).clip(min=0))
    # One sort of (hash, position) keys lines up the copies of each run in order of appearance.
    bits = np.uint64(n_runs.bit_length())
    keys = hashes.take(inside) >> bits << bits | inside.astype(np.uint64)
    keys.sort()
    late = keys[1:][(keys[1:] ^ keys[:-1]) >> bits == 0]
    runs = np.sort((late & (np.uint64(1) << bits) - np.uint64(1)).astype(np.intp))
    for step in range(COPIED_RUN):
        copied[cleaned.first.take(runs + step)] = True
    return copied
