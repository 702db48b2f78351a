"""A corpus read for meaning: a vector for each passage, worked out when it is first wanted."""

import threading
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from termlens.core.arrays import Floats, Ints, blocks, offsets_of, row_blocks
from termlens.core.progress import report
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.meaning.choice import Meaning, encoder_for
from termlens.text.meaning.encoders import MESSAGE, Encoder, unit
from termlens.text.meaning.passages import passage_texts, passages_of
from termlens.text.meaning.word_map import WordMap, fit_word_map

MOST_MODEL_PASSAGES = 50_000  # distinct ones; past this, a word map stands in for the model
MAP_SAMPLE = 20_000
PASSAGES_AT_ONCE = 20_000


class Reading:
    """The passages of a corpus and their vectors. Keep it, as it remembers what it has read.

    Given a ``word_map``, such as another reading's, it uses that whatever the corpus's size, so
    that rows come out alike whole and in chunks. ``exact=True`` uses the model throughout.
    """

    def __init__(
        self, corpus: Corpus, encoder: Encoder, word_map: WordMap | None = None, exact: bool = False
    ) -> None:
        self.corpus, self.encoder, self.passages = corpus, encoder, passages_of(corpus)
        self._given_map, self._exact = word_map, exact
        self._lock = threading.Lock()
        self._slots = np.full(len(self.passages), -1, np.int32)  # each passage's row in _read
        self._read: Floats = np.empty((0, 0), np.float32)

    @cached_property
    def distinct_rows(self) -> Ints:
        """The first document with each text, of those that have any tokens."""
        rows = np.unique(self.first_rows)
        return rows[np.diff(self.passages.offsets)[rows] > 0]

    @cached_property
    def word_map(self) -> WordMap | None:
        """The map that gives the vectors, or None where the model itself does."""
        if self._given_map is not None or self._exact:
            return self._given_map
        distinct = self.passages.of(self.distinct_rows)
        if len(distinct) <= MOST_MODEL_PASSAGES:
            return None
        sample = np.sort(np.random.default_rng(0).permutation(distinct)[:MAP_SAMPLE])
        return fit_word_map(self.corpus, sample, self.model_vectors(sample))

    def vectors(self, at: Ints) -> Floats:
        """Some passages' vectors, with zeros for one that has only links, handles and the like.

        The model's have length 1. A map's are its estimate of those, and so are shorter.
        """
        if self.word_map is None:
            return self.model_vectors(at)
        vectors: Floats = self.features(self.word_map, at) @ self.word_map.matrix
        return vectors

    def model_vectors(self, at: Ints) -> Floats:
        """Some passages' vectors from the model itself, even in a large table."""
        rows, offsets = self.passages.rows[at], self.passages.offsets
        at = offsets[self.first_rows[rows]] + (at - offsets[rows])
        with self._lock:
            new = np.unique(at[self._slots[at] < 0])
            if len(new) or not self._read.shape[1]:
                texts = pc.dictionary_encode(passage_texts(self.corpus, new))
                fresh = self.encoder.encode(texts.dictionary.to_pylist())
                fresh[np.asarray(pc.equal(texts.dictionary, ""))] = 0
                before = self._read.reshape(-1, fresh.shape[1])
                self._read = np.concatenate([before, fresh])
                self._slots[new] = len(before) + texts.indices.to_numpy()
            return self._read[self._slots[at]]

    def document_vectors(self, rows: Ints) -> Floats:
        """The mean of each document's passages by their lengths, at length 1; zeros for none."""
        at = self.passages.of(rows)
        cells = self.passages.lengths(at).astype(np.float32), np.arange(len(at))
        offsets = offsets_of(np.diff(self.passages.offsets)[rows])
        return unit(sparse.csr_array((*cells, offsets), (len(rows), len(at))) @ self.vectors(at))

    def in_context(self, at: Ints, share: float) -> Floats:
        """Some passages' vectors, each turned toward its document's, which has a ``share``."""
        vectors, rows = self.vectors(at), self.passages.rows[at]
        several = np.flatnonzero(self.passages.offsets[rows + 1] - self.passages.offsets[rows] > 1)
        if share and len(several):
            rows, which = np.unique(rows[several], return_inverse=True)
            own = vectors[several]
            mixed = (1 - share) * unit(own) + share * self.document_vectors(rows)[which]
            vectors[several] = unit(mixed) * np.linalg.norm(own, axis=1, keepdims=True)
        return vectors

    def blocks(self) -> Iterator[slice]:
        """Runs of documents whose vectors take little memory, with progress reported."""
        if self.word_map is None:
            self.model_vectors(self.passages.of(self.distinct_rows))  # under one progress bar
        for rows in row_blocks(self.passages.offsets, PASSAGES_AT_ONCE):
            report(MESSAGE, rows.start / max(len(self.corpus), 1))
            yield rows

    def products(self, directions: Floats) -> Iterator[tuple[slice, Floats]]:
        """For each block of documents, their rows and the product of each of their passages with
        each of ``directions``. The vectors of a large table are never held all at once.
        """
        word_map, offsets = self.word_map, self.passages.offsets
        weights = directions.T if word_map is None else word_map.matrix @ directions.T
        for rows in self.blocks():
            at = np.arange(offsets[rows.start], offsets[rows.stop])
            values = self.model_vectors(at) if word_map is None else self.features(word_map, at)
            yield rows, values @ weights

    def features(self, word_map: WordMap, at: Ints) -> sparse.csr_array:
        """Passages by rows of the map."""
        parts = [
            word_map.features(self.corpus, at[part], self._columns)
            for part in blocks(len(at), 4 * PASSAGES_AT_ONCE)
        ]
        features = sparse.vstack(parts, format="csr")
        # With none of the map's words, nothing is known of a passage.
        features.data[features.indptr[:-1][np.diff(features.indptr) == 1]] = 0
        return features

    @cached_property
    def _columns(self) -> Ints:
        return np.empty(0, int) if self.word_map is None else self.word_map.columns(self.corpus)

    @cached_property
    def first_rows(self) -> Ints:
        """For each document, the first that has the same text and the same number of tokens."""
        texts = pc.dictionary_encode(self.corpus.texts).indices.to_numpy().astype(np.int64)
        keys = texts << 32 | np.diff(self.corpus.offsets)
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        return first[which]


def read_meaning(texts: Texts, meaning: Meaning = True, word_map: WordMap | None = None) -> Reading:
    """``texts`` ready to be read with the model that ``meaning`` asks for."""
    corpus = as_corpus(texts)
    return Reading(corpus, encoder_for(meaning, corpus), word_map)
