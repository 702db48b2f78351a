"""What is not separate evidence: form letters among the rows, and twins among the columns."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from termlens.core.arrays import Floats, Ints, gather, in_parallel, row_blocks
from termlens.selection.columns import Columns
from termlens.text.corpus import Corpus

LETTER_WORDS = 20  # shorter texts that match are separate people giving the same answer
TWIN_CORRELATION = 0.95
MOST_COMPARED = 2000  # the commonest columns; among the rest only exact twins are found


def form_letters(corpus: Corpus) -> Ints:
    """A group number for each document, shared by the copies of a form letter.

    Copies match once case, digits, punctuation and masks such as XXXX are ignored.
    """
    letters = pc.replace_substring_regex(corpus.word_array, r"[^\pL]+", "")
    letters = pc.replace_substring_regex(letters, r"x{2,}", "")
    numbers = pc.dictionary_encode(letters)
    rng = np.random.default_rng(0)
    hashes = rng.integers(1, 2**64, len(numbers.dictionary), np.uint64)[numbers.indices.to_numpy()]
    hashes[np.asarray(pc.equal(letters, ""))] = 0
    of_spelling = hashes[corpus.fold]

    def digest(rows: slice) -> Ints:
        """The sum over each text of a hash of every word with the one before it."""
        bounds = corpus.offsets[rows.start : rows.stop + 1]
        words = gather(of_spelling, corpus.ids[bounds[0] : bounds[-1]])
        kept = np.flatnonzero(words)
        words, bounds = words.take(kept), np.searchsorted(kept, bounds - bounds[0])
        before = np.roll(words, 1) >> np.uint64(7) | np.uint64(1)
        before[bounds[bounds < len(words)]] = 1
        running = np.zeros(len(words) + 1, np.uint64)
        np.cumsum(words * before, out=running[1:])
        return np.diff(running[bounds])

    digests = np.concatenate(in_parallel(digest, row_blocks(corpus.offsets)))
    separate = (np.diff(corpus.offsets) < LETTER_WORDS) | (digests == 0)
    digests[separate] = np.flatnonzero(separate)
    return pd.factorize(digests)[0]


def twins(columns: Columns, weights: Floats) -> tuple[Ints, Floats]:
    """A group number for each column, shared by those that always or nearly always go together.

    A column and its opposite are twins too; the second array holds -1 for one side, and 1 elsewhere.
    """
    probe = np.random.default_rng(0).random(columns.n_rows)
    same = pd.factorize(columns.sums(probe))[0]
    leads = np.unique(same, return_index=True)[1]
    compared = np.sort(leads[np.argsort(-columns.sizes[leads], kind="stable")[:MOST_COMPARED]])
    common = columns if len(compared) == columns.n_columns else columns.take(compared)
    correlations = common.correlations(weights)
    left, right = np.nonzero((correlations > TWIN_CORRELATION) | (correlations < -TWIN_CORRELATION))
    ends = np.append(leads[same], compared[left]), np.append(np.arange(len(same)), compared[right])
    links = sparse.coo_array((np.ones(len(ends[0])), ends), (len(same), len(same)))
    groups: Ints = connected_components(links, directed=False)[1]
    _, first, group_at = np.unique(groups[compared], return_index=True, return_inverse=True)
    signs = np.ones(len(same))
    signs[compared[correlations[first[group_at], np.arange(len(compared))] < 0]] = -1
    return groups, signs[leads[same]]
