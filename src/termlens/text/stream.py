"""The arrays under a corpus, and the ways to find one's place in them."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import BLOCK, Ints, blocks, count_ids, flagged, in_parallel, offsets_of
from termlens.text import tokens
from termlens.text.ranks import Ranks
from termlens.text.runs import close_up, with_rows
from termlens.text.strings import Lookup


class TokenStream:
    """Document ``d`` is ``offsets[d]:offsets[d + 1]`` of two arrays with an entry for each token.

    These are ``ids`` (into ``spellings``, as written) and ``marks`` (flags from ``text.tokens`` for
    the punctuation that follows). ``fold`` takes a spelling to its place in ``word_array``.
    """

    language: str
    ids: NDArray[np.int32]
    marks: NDArray[np.uint8]
    offsets: Ints

    def _set_spellings(self, spellings: pa.Array) -> None:
        self.spelling_array: pa.Array = spellings
        folded = _fold(spellings, self.language)
        self.word_array: pa.Array = folded.dictionary
        self.fold: NDArray[np.int32] = folded.indices.to_numpy()  # the word of each spelling
        self.kinds = tokens.classify(self.word_array)
        self._lookup = Lookup(self.word_array)

    def _drop(self, first: Ints, after: Ints) -> None:
        """Take some runs of tokens, in order and each inside a document, out of the stream."""
        first, after = first[first < after], after[first < after]
        if not len(first):
            return
        self.marks[first - 1] |= tokens.CLAUSE | tokens.SENTENCE
        self.ids, self.marks = (close_up(each, first, after) for each in (self.ids, self.marks))
        self.offsets = (
            self.offsets - offsets_of(after - first)[np.searchsorted(first, self.offsets)]
        )
        self.marks[self.offsets[1:][np.diff(self.offsets) > 0] - 1] |= tokens.END

    def _replace(self, rows: Ints, other: TokenStream) -> None:
        """Give some rows, in order, the tokens of another stream's documents."""
        both = pc.dictionary_encode(pa.concat_arrays([self.spelling_array, other.spelling_array]))
        ids = both.indices.to_numpy()[len(self.fold) + other.ids]
        lengths = np.diff(self.offsets)
        lengths[rows] = np.diff(other.offsets)
        self.ids = with_rows(self.ids, self.offsets, rows, ids, lengths[rows])
        self.marks = with_rows(self.marks, self.offsets, rows, other.marks, lengths[rows])
        self.offsets = offsets_of(lengths)
        if len(both.dictionary) > len(self.fold):
            self._set_spellings(both.dictionary)

    @cached_property
    def spellings(self) -> NDArray[np.object_]:
        """The distinct words as they were written, capitals included.

        Returns
        -------
        ndarray of str
            In the order of ``spelling_counts``.

        Examples
        --------
        >>> from termlens import Corpus
        >>> sorted(Corpus(["Late, LATE, late again"]).spellings)
        ['LATE', 'Late', 'again', 'late']
        """
        return np.asarray(self.spelling_array, dtype=object)

    @cached_property
    def sentences(self) -> Ints:
        """Internal: where each sentence starts, and then where the last one ends."""

        def next_starts(part: slice) -> Ints:
            ends = flagged(self.marks[part] & tokens.SENTENCE != 0)
            starts: Ints = (ends + (part.start + 1)).astype(np.int32)
            return starts

        parts = in_parallel(next_starts, blocks(len(self.ids), 8 * BLOCK))
        starts: Ints = np.concatenate([[0], *parts], dtype=np.int32)
        return starts

    @cached_property
    def _sentence_ranks(self) -> Ranks:
        return Ranks(self.marks, tokens.SENTENCE)

    @cached_property
    def _document_ranks(self) -> tuple[Ranks, Ints]:
        return Ranks(self.marks, tokens.END), np.flatnonzero(np.diff(self.offsets))

    @cached_property
    def spelling_counts(self) -> Ints:
        """How often each of ``spellings`` occurs.

        Returns
        -------
        ndarray of int
            It is 0 for a spelling that occurs only in text that is left out.

        Examples
        --------
        >>> from termlens import Corpus
        >>> corpus = Corpus(["Late, late, late"])
        >>> sorted(zip(corpus.spellings, corpus.spelling_counts.tolist()))
        [('Late', 1), ('late', 2)]
        """
        return count_ids(self.ids, len(self.fold))

    def word_id(self, word: str) -> int:
        """Find a word's place in ``words``.

        Parameters
        ----------
        word : str
            In lower case.

        Returns
        -------
        int
            It is -1 if the corpus does not have the word.

        Examples
        --------
        >>> from termlens import Corpus
        >>> corpus = Corpus(["Late, late again"])
        >>> int(corpus.word_counts[corpus.word_id("late")]), corpus.word_id("early")
        (2, -1)
        """
        return self._lookup.place(word)

    def words_at(self, positions: Ints | slice) -> Ints:
        """Internal: the ids of the folded words at some tokens."""
        return self.fold.take(self.ids[positions])

    def rows_of(self, positions: Ints) -> Ints:
        """Internal: the document that holds each of some tokens."""
        ranks, filled = self._document_ranks
        return filled.take(ranks.before(positions))

    def sentences_of(self, positions: Ints) -> Ints:
        """Internal: the sentence that holds each of some tokens."""
        return self._sentence_ranks.before(positions)

    def offsets_among(self, positions: Ints) -> Ints:
        """Internal: where each document starts among some tokens in order, and where the last
        one ends.
        """
        bounds = self.offsets.astype(positions.dtype)  # or else ``positions`` would be converted
        parts = blocks(len(bounds), BLOCK // 4)
        return np.concatenate(in_parallel(lambda part: positions.searchsorted(bounds[part]), parts))


def _fold(spellings: pa.Array, language: str) -> pa.DictionaryArray:
    unusual = pc.match_substring_regex(spellings, tokens.needs_folding(language))
    folded = tokens.fold(spellings.filter(unusual).to_pylist(), language)
    words = pc.replace_with_mask(
        pc.ascii_lower(spellings), unusual, pa.array(folded, pa.large_string())
    )
    return pc.dictionary_encode(words)
