"""Form letters: copies of one text, which are not separate evidence."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from termlens.core.arrays import Ints, gather, in_parallel, row_blocks
from termlens.text.corpus import Corpus

LETTER_WORDS = 20  # shorter texts that match are separate people giving the same answer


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
        sums: Ints = np.diff(running[bounds])
        return sums

    digests = np.concatenate(in_parallel(digest, row_blocks(corpus.offsets)))
    separate = (np.diff(corpus.offsets) < LETTER_WORDS) | (digests == 0)
    digests[separate] = np.flatnonzero(separate)
    return pd.factorize(digests)[0]
