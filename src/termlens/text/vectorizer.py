"""Texts to a documents-by-terms matrix, as a scikit-learn transformer."""

from __future__ import annotations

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
    """Turn texts into a documents-by-terms matrix, as a scikit-learn transformer.

    The steps are: cut into words, fold case, recode, join phrases, drop stop words, stem. It
    works in a ``Pipeline``, and as the ``vectorizer`` of the other functions and of an
    explorer.

    Parameters
    ----------
    language : str, default "en"
        A code such as "de", for the stop words and stems.
    stop_words : "default", list of str or None
        "default" is the language's function words, which keeps negators such as "not". An entry
        may have several words.
    stemming : {"none", "combine", "all", "lemma"}, default "none"
        "combine" stems a word only where two or more of its forms occur, and "lemma" uses
        dictionary forms. A merged term is named by its commonest spelling and a dot: "delay·".
    phrases : list of str, optional
        Each is one term, and takes its occurrences away from its words. The longest wins.
    recodes : dict of str to str, optional
        ``{old: new}``, for words or phrases. A chain is followed to its end, a target of
        several words is a phrase, and a target of "" leaves the word out.
    ngrams : int, default 1
        The longest run of words that is a term, up to 6. No run spans the end of a sentence.
    bridge_stop_words : bool, default False
        Whether such runs skip over stop words.
    markers : bool, default False
        Add the terms ``<start> word`` and ``word <end>``, and ``<start> <end>`` for an answer
        with no words.
    min_docs : int or float, default 1
        The fewest documents that a term must be in. A float is a share of the rows.
    min_count : int, default 1
        The fewest times that a term must occur.
    max_terms : int, optional
        Keep only this many terms, the commonest.
    weighting : str, default "count"
        What a count x becomes:

        - "count": x. "binary": min(x, 1). "ternary": min(x, 2).
        - "log": log10(1 + x).
        - "tfidf": x log10(N / documents with the term), for N documents.
        - "entropy": log2(1 + x) (1 + sum of p log p / log N), where p is each document's share
          of the term.
        - "proportion": x / words in the document.
    extra_stop_words : list of str, optional
        Added to ``stop_words``.
    unstemmed : list of str, optional
        Words that stemming leaves alone.
    word_count : bool, default False
        Add a last column, ``<words>``, with each document's length. It is never weighted.
    keep_private : bool, default False
        Also count e-mail addresses, phone numbers, long digit strings and masks such as XXXX.
    keep_links : bool, default False
        Also count links, @handles and the "RT" of a retweet.

    Examples
    --------
    >>> from termlens import Vectorizer
    >>> texts = ["Delayed again, and a late fee", "Two delays", "The late fee was unfair"]
    >>> vectorizer = Vectorizer(stemming="combine", phrases=["late fee"], min_docs=2)
    >>> vectorizer.fit(texts).to_frame(texts)
       delayed·  late fee
    0         1         1
    1         1         0
    2         0         1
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
        """The parameters, checked and frozen.

        Returns
        -------
        TermRules
            A copy, which later changes to the vectorizer do not reach.

        Examples
        --------
        >>> from termlens import Vectorizer
        >>> Vectorizer(extra_stop_words=["really"]).rules.extra_stop_words
        ('really',)
        """
        return TermRules(**self.get_params())

    @property
    def terms_(self) -> pd.DataFrame:
        """The terms that ``fit`` found.

        Returns
        -------
        DataFrame
            A row for each column of the matrix, in order: the ``term``, its ``stem``, its
            ``count`` of occurrences and the ``documents`` that have it.

        Examples
        --------
        >>> from termlens import Vectorizer
        >>> Vectorizer(stemming="combine").fit(["Delays, more delays", "Delayed parcel"]).terms_
              term    stem  count  documents
        0  delays·   delay      3          2
        1   parcel  parcel      1          1
        """
        check_is_fitted(self)
        table = terms_table(self.vocabulary_, self._totals, self._n_documents)
        if self.vocabulary_.rules.word_count:
            row: list[Any] = [WORD_COUNT, WORD_COUNT, *self._word_totals]
            table.loc[len(table)] = row
        return table

    def fit(self, texts: Texts, y: object = None) -> Self:
        """Learn the terms, and their weights, from some texts.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        y : object, optional
            Ignored. A scikit-learn pipeline passes it.

        Returns
        -------
        Vectorizer
            This vectorizer, fitted.

        Examples
        --------
        >>> from termlens import Vectorizer
        >>> Vectorizer().fit(["The parcel was late"]).get_feature_names_out().tolist()
        ['late', 'parcel']
        """
        self._fit(self._count_anew(texts))
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> sparse.csr_matrix:
        """Learn the terms from some texts, and count them there.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        y : object, optional
            Ignored. A scikit-learn pipeline passes it.

        Returns
        -------
        scipy.sparse.csr_matrix
            Documents by terms, in the order of ``get_feature_names_out``.

        Examples
        --------
        >>> from termlens import Vectorizer
        >>> vectorizer = Vectorizer()
        >>> vectorizer.fit_transform(
        ...     ["Late, late parcel", "The parcel was fine"]
        ... ).toarray().tolist()
        [[0, 2, 1], [1, 0, 1]]
        >>> vectorizer.get_feature_names_out().tolist()
        ['fine', 'late', 'parcel']
        """
        matrix = _matrix(counts := self._count_anew(texts))
        self._fit(counts)
        return matrix

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        """Count the fitted terms in some texts. Other words are ignored.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.

        Returns
        -------
        scipy.sparse.csr_matrix
            Documents by terms, in the order of ``get_feature_names_out``.

        Examples
        --------
        >>> from termlens import Vectorizer
        >>> vectorizer = Vectorizer().fit(["late parcel"])
        >>> vectorizer.transform(["Late, late and damaged"]).toarray().tolist()
        [[2, 0]]
        """
        return _matrix(self._count(texts))

    def to_frame(self, texts: Texts) -> pd.DataFrame:
        """Count the fitted terms in some texts, as a labelled table.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.

        Returns
        -------
        DataFrame
            Sparse, with the texts' index and a column for each term.

        Examples
        --------
        >>> from termlens import Vectorizer
        >>> texts = ["Late, late parcel", "The parcel was fine"]
        >>> Vectorizer().fit(texts).to_frame(texts)
           fine  late  parcel
        0     0     2       1
        1     1     0       1
        """
        counts = self._count(texts)
        frame = pd.DataFrame.sparse.from_spmatrix(  # type: ignore[attr-defined, unused-ignore]
            _matrix(counts), index=counts.corpus.index, columns=self.get_feature_names_out()
        )
        # pandas reads the cells that a matrix of floats leaves out as missing, not as zero.
        filled: pd.DataFrame = frame.fillna(0) if frame.dtypes.iloc[0].kind == "f" else frame
        return filled

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Name the columns of the matrix.

        Parameters
        ----------
        input_features : object, optional
            Ignored. A scikit-learn pipeline passes it.

        Returns
        -------
        ndarray of str
            The terms, and then ``<words>`` if ``word_count`` is set.

        Examples
        --------
        >>> from termlens import Vectorizer
        >>> Vectorizer(ngrams=2).fit(["Late parcel"]).get_feature_names_out().tolist()
        ['late', 'parcel', 'late parcel']
        """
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
