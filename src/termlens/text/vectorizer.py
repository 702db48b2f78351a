"""Texts to a documents-by-terms matrix, as a scikit-learn transformer."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from termlens.text.corpus import Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms, terms_table
from termlens.text.rules import TermRules

WORD_COUNT = "<words>"


class Vectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Count the terms in texts: tokenise, fold case, recode, join phrases, drop stop words, stem.

    Parameters
    ----------
    language : a code such as "en" or "de".
    stop_words : "default", None or a list. ``extra_stop_words`` adds to it.
    stemming : "none", "combine" (only where several forms occur), "all" or "lemma".
        Words in ``unstemmed`` are left as they are.
    phrases : counted as one term each, and no longer under their words.
    recodes : ``{old: new}``, for words or phrases. A chain is followed to its end, and a target
        of several words is a phrase.
    ngrams : the longest run of words that is a term. Runs skip over stop words only with
        ``bridge_stop_words``. ``markers`` adds ``<start> word`` and ``word <end>``.
    min_docs : a number of documents, or as a float a share of them.
    min_count, max_terms : the fewest occurrences of a term, and the most (commonest) terms.
    weighting : "count", "binary", "ternary", "log", "tfidf", "entropy" or "proportion".
    word_count : add a last column, ``<words>``, with each document's length, never weighted.
    keep_private : count e-mail addresses, phone numbers, long digit strings and masks too.
    keep_links : count links, @handles and the "RT" of a retweet too.
    """

    def __init__(
        self,
        language: str = "en",
        stop_words: str | Iterable[str] | None = "default",
        stemming: str = "none",
        phrases: Iterable[str] = (),
        recodes: Mapping[str, str] | None = None,
        ngrams: int = 1,
        bridge_stop_words: bool = False,
        markers: bool = False,
        min_docs: float = 1,
        min_count: int = 1,
        max_terms: int | None = None,
        weighting: str = "count",
        extra_stop_words: Iterable[str] = (),
        unstemmed: Iterable[str] = (),
        word_count: bool = False,
        keep_private: bool = False,
        keep_links: bool = False,
    ) -> None:
        self.language = language
        self.stop_words = stop_words
        self.stemming = stemming
        self.phrases = phrases
        self.recodes = recodes
        self.ngrams = ngrams
        self.bridge_stop_words = bridge_stop_words
        self.markers = markers
        self.min_docs = min_docs
        self.min_count = min_count
        self.max_terms = max_terms
        self.weighting = weighting
        self.extra_stop_words = extra_stop_words
        self.unstemmed = unstemmed
        self.word_count = word_count
        self.keep_private = keep_private
        self.keep_links = keep_links

    @property
    def rules(self) -> TermRules:
        """The parameters, checked and copied."""
        return TermRules(**self.get_params())

    @property
    def terms_(self) -> pd.DataFrame:
        """One row for each column, in order: ``term``, ``stem``, ``count`` and ``documents``."""
        check_is_fitted(self)
        table = terms_table(self.vocabulary_, self._totals, self._n_documents)
        if self.vocabulary_.rules.word_count:
            row: list[Any] = [WORD_COUNT, WORD_COUNT, *self._word_totals]
            table.loc[len(table)] = row
        return table

    def fit(self, texts: Texts, y: object = None) -> Self:
        self._fit(self._count_anew(texts))
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> sparse.csr_matrix:
        matrix = _matrix(counts := self._count_anew(texts))
        self._fit(counts)
        return matrix

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        return _matrix(self._count(texts))

    def to_frame(self, texts: Texts) -> pd.DataFrame:
        """The matrix as a sparse DataFrame, with the texts' index and the terms as columns."""
        counts = self._count(texts)
        frame = pd.DataFrame.sparse.from_spmatrix(  # type: ignore[attr-defined, unused-ignore]
            _matrix(counts), index=counts.corpus.index, columns=self.get_feature_names_out()
        )
        # pandas reads the cells that a matrix of floats leaves out as missing, not as zero.
        filled: pd.DataFrame = frame.fillna(0) if frame.dtypes.iloc[0].kind == "f" else frame
        return filled

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        extra = [WORD_COUNT] if self.vocabulary_.rules.word_count else []
        return np.append(self.vocabulary_.terms, np.array(extra, dtype=object))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _count_anew(self, texts: Texts) -> TermCounts:
        rules = self.rules
        return count_terms(as_corpus(texts, rules.language), rules)

    def _fit(self, counts: TermCounts) -> None:
        self.vocabulary_ = counts.vocabulary
        self._totals, self._n_documents = counts.totals, counts.n_documents
        self._word_totals = len(counts.corpus.ids), np.count_nonzero(np.diff(counts.corpus.offsets))

    def _count(self, texts: Texts) -> TermCounts:
        check_is_fitted(self)
        return count_terms(as_corpus(texts, self.vocabulary_.rules.language), self.vocabulary_)


def _matrix(counts: TermCounts) -> sparse.csr_matrix:
    matrix = counts.weighted()
    if counts.vocabulary.rules.word_count:
        lengths = sparse.csr_array(np.diff(counts.corpus.offsets)[:, None])
        matrix = sparse.hstack([matrix, lengths], format="csr")
    return sparse.csr_matrix(matrix)
