"""A linear map from words to sentence vectors, which stands in for the model on large tables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from termlens.core.arrays import Floats, Ints, offsets_of, ranges
from termlens.text.corpus import Corpus
from termlens.text.meaning.passages import passages_of, subject_words

MOST_WORDS = 5_000
LEAST_DOCUMENTS = 3  # so that the map holds no word that is one person's alone
PENALTY = 0.3


@dataclass(frozen=True)
class WordMap:
    """Plain data. A passage's vector is the tf-idf mix of its words' rows, plus the last row.

    ``rows`` holds float16 values: a row for each of ``words``, and then that last one.
    """

    words: tuple[str, ...]
    idf: tuple[float, ...]
    rows: bytes

    def __post_init__(self) -> None:
        width, rest = divmod(len(self.rows), 2 * (len(self.words) + 1))
        if len(self.idf) != len(self.words) or rest or not width:
            raise ValueError("A word map's parts differ in length. Fit it again.")

    @cached_property
    def matrix(self) -> Floats:
        values = np.frombuffer(self.rows, np.float16).reshape(len(self.words) + 1, -1)
        return np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)

    def columns(self, corpus: Corpus) -> Ints:
        """The place in ``words`` of each of a corpus's words, or -1."""
        found = pc.index_in(corpus.word_array, pa.array(self.words, pa.large_string()))
        columns: Ints = found.fill_null(-1).to_numpy()
        return columns

    def features(self, corpus: Corpus, at: Ints, columns: Ints) -> sparse.csr_array:
        """Passages by rows of ``matrix``, so that their product is the passages' vectors."""
        return _features(word_presence(corpus, at, columns, len(self.words)), np.array(self.idf))


def fit_word_map(corpus: Corpus, at: Ints, vectors: Floats) -> WordMap:
    """Ridge regression of some passages' vectors on their words."""
    from scipy.linalg import solve

    every = np.where(subject_words(corpus), np.arange(len(corpus.kinds)), -1)
    present = word_presence(corpus, at, every, len(every))
    rows = passages_of(corpus).rows[at]
    documents = sparse.csr_array((np.ones(len(at)), (rows, np.arange(len(at))))) @ present
    counts = np.bincount(documents.indices, minlength=len(every))
    chosen = np.argsort(-counts, kind="stable")[:MOST_WORDS]
    chosen = chosen[counts[chosen] >= LEAST_DOCUMENTS]
    idf = np.round(1 + np.log(len(at) / counts[chosen]), 2)
    features = _features(present[:, chosen], idf)
    gram = (features.T @ features).toarray()
    gram[np.diag_indices(len(chosen))] += PENALTY
    matrix = solve(gram, features.T @ vectors, assume_a="pos", overwrite_a=True)
    words = corpus.word_array.take(chosen).to_pylist()
    return WordMap(tuple(words), tuple(idf.tolist()), matrix.astype(np.float16).tobytes())


def word_presence(corpus: Corpus, at: Ints, columns: Ints, width: int) -> sparse.csr_array:
    """Passages by columns, 1 where a passage has a word. ``columns`` has each word's, or -1."""
    passages = passages_of(corpus)
    lengths = passages.lengths(at)
    found = columns[corpus.words_at(ranges(passages.bounds[at], lengths))]
    kept = found >= 0
    cells = np.ones(kept.sum(), np.float32), found[kept], offsets_of(kept)[offsets_of(lengths)]
    present = sparse.csr_array(cells, (len(at), width))
    present.sum_duplicates()
    present.data[:] = 1
    return present


def _features(present: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    weighted = sparse.csr_array(present * idf.astype(np.float32))
    lengths = np.sqrt((weighted * weighted).sum(axis=1))
    weighted.data /= np.repeat(lengths, np.diff(weighted.indptr))
    constant = sparse.csr_array(np.ones((weighted.shape[0], 1), np.float32))
    return sparse.hstack([weighted, constant], format="csr")
