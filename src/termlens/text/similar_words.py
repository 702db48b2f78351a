"""Pair the rare words of a corpus with commoner ones that are a slip or two away."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from termlens.core.arrays import Ints, blocks, distinct, in_parallel
from termlens.text.corpus import Corpus
from termlens.text.languages import LONGEST_WORD
from termlens.text.typos import bare, consonants

COMPARED_AT_ONCE = 2000  # rare words


def similar_pairs(corpus: Corpus, rare: Ints, common: Ints, times: int) -> tuple[Ints, Ints]:
    """Word ids in order, each beside a term that it may stand for and is so many ``times`` rarer.

    Words that differ in their first letter are seldom one, unless their first two are swapped.
    """
    counts, spellings, initials = corpus.word_counts, corpus.words, _initials(corpus.word_array)

    def near(initial: int) -> Ints:
        suspects, terms = rare[initials[rare] == initial], common[initials[common] == initial]
        found = []
        for part in blocks(len(suspects), COMPARED_AT_ONCE):
            edits = cdist(
                spellings[suspects[part]].tolist(),
                spellings[terms].tolist(),
                scorer=OSA.distance,
                score_cutoff=2,
                dtype=np.uint8,
            )
            at = np.divmod(np.flatnonzero(edits <= 2), len(terms))
            found.append(np.stack([suspects[part][at[0]], terms[at[1]], edits[at]]))
        return np.hstack(found)

    alike = in_parallel(near, np.unique(initials[rare]).tolist(), "Checking spelling…")
    words, terms, edits = np.hstack([_unswapped(corpus, rare), *alike])
    keep = counts[terms] >= times * counts[words]
    # Two slips leave the consonants as they were, unless one is a missing accent.
    is_ascii = np.asarray(pc.string_is_ascii(corpus.word_array))
    twice = np.flatnonzero(keep & (edits == 2) & is_ascii[words] & is_ascii[terms])
    keep[twice] = _consonants(corpus, words[twice]) == _consonants(corpus, terms[twice])
    return np.divmod(distinct((words * len(counts) + terms)[keep]), len(counts))


def _initials(words: pa.Array) -> Ints:
    """A number for the first letter of each word, whatever its accent."""
    letters = pc.dictionary_encode(pc.utf8_slice_codeunits(words, 0, 1))
    plain = np.array([bare(letter)[:1] for letter in letters.dictionary.to_pylist()], object)
    numbers: Ints = pd.factorize(plain)[0][letters.indices.to_numpy()]
    return numbers


def _unswapped(corpus: Corpus, words: Ints) -> Ints:
    """Rows of words, the words that a swap of their first two letters makes, and that one edit."""
    written = corpus.word_array.take(words)
    first, second, rest = (
        pc.utf8_slice_codeunits(written, *at) for at in ((0, 1), (1, 2), (2, LONGEST_WORD))
    )
    swapped = pc.binary_join_element_wise(second, first, rest, pa.scalar("", written.type))
    terms = pc.index_in(swapped, corpus.word_array).fill_null(-1).to_numpy()
    return np.stack([words, terms, np.ones_like(words)])[:, terms >= 0]


def _consonants(corpus: Corpus, words: Ints) -> NDArray[np.object_]:
    asked, which = np.unique(words, return_inverse=True)
    return np.array([*map(consonants, corpus.words[asked])], object)[which]
