"""Texts, tokenised once into the stream that every model and highlight reads."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self, TypeAlias, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.aliases import Column, Rows
from termlens.core.arrays import (
    Bools,
    Ints,
    offsets_of,
    ranges,
    side_by_side,
)
from termlens.core.inputs import Pairing
from termlens.text.aside_tokens import aside_tokens
from termlens.text.chunk_tokens import tokenise_chunks
from termlens.text.chunks import cut_into_chunks
from termlens.text.columns import TextColumn, check_texts
from termlens.text.detection import foreign_rows
from termlens.text.languages import check_language
from termlens.text.non_answers import check_non_answers, find_non_answers, listed
from termlens.text.rules import TermRules, as_rules
from termlens.text.runs import tokens_before
from termlens.text.spreading import spans_by_language, token_stream
from termlens.text.stream import TokenStream

# What a corpus remembers that does not hold for a part of it.
_PER_TOKEN = (
    "parts",
    "spelling_counts",
    "word_counts",
    "sentences",
    "_sentence_ranks",
    "_document_ranks",
)


class Corpus(TokenStream):
    """Texts that are cut into words once, for any function that takes ``texts``.

    Pass one corpus to several functions to save that work. A missing text or a non-answer is an
    empty document, and keeps its row. Quoted replies, signatures and legal footers are left
    out. ``corpus[3]`` is a text, and ``corpus[:100]`` a corpus.

    Parameters
    ----------
    texts : Series or list of str
        One text for each row. Other values are read as text.
    language : str, default "en"
        A code such as "de": that of the column, and of answers too short to tell.
    non_answers : "default", list of str or None
        Answers that say nothing, such as "no comment". "default" is the language's own list,
        and None reads every answer.
    by_row : bool, default True
        Whether a row that is plainly in another language is read in that one.

    Attributes
    ----------
    index : Index
        The texts' index, or 0, 1, 2... for a list.
    texts : pyarrow.Array
        The texts as they were written, with "" for a missing one.
    language : str
        The column's language.
    non_answers : tuple of str
        The list in use.
    is_non_answer : ndarray of bool
        Whether each row is a non-answer.

    Examples
    --------
    >>> from termlens import Corpus
    >>> corpus = Corpus(["Nothing works!", "No comment, thanks", None])
    >>> corpus
    <Corpus: 3 documents, 2 words, en>
    >>> corpus.is_non_answer.tolist()
    [False, True, False]
    """

    texts: pa.Array
    index: pd.Index

    def __init__(
        self,
        texts: Texts | TextColumn,
        language: str = "en",
        non_answers: str | Iterable[str] | None = "default",
        by_row: bool = True,
    ) -> None:
        self.language = check_language(language)
        self._entries = entries = check_non_answers(non_answers)
        self.non_answers = listed(entries, self.language)
        column = read_texts(texts)
        self.texts, self.index, self._labelled = column.strings, column.index, column.labelled
        chunks = cut_into_chunks(self.texts)
        table, asides = side_by_side(
            lambda: tokenise_chunks(chunks.distinct, self.language),
            lambda: aside_tokens(self.texts, chunks, self.language),
        )
        stream, _ = side_by_side(
            lambda: token_stream(chunks, table),
            lambda: self._set_spellings(table.tokens.dictionary),
        )
        self.ids, self.marks, self.offsets = stream
        self._asides = asides.edges
        starts = self.offsets[asides.rows]
        self._drop(starts + asides.first, starts + asides.after)
        self.is_non_answer = find_non_answers(
            entries, self.language, self.word_array, self.fold, self.ids, self.offsets
        )
        rows = np.flatnonzero(self.is_non_answer)
        self._drop(self.offsets[rows], self.offsets[rows + 1])
        foreign = foreign_rows(self) if by_row else {}
        self.language_codes = (self.language, *foreign)
        self.language_numbers = np.zeros(len(self), np.int8)  # each row's place among those
        for number, own in enumerate(foreign.values(), 1):
            self.language_numbers[own] = number
        for own, part in self.parts.values():
            self._read_as(own, part)

    def _read_as(self, rows: Ints, part: Corpus) -> None:
        """Take some rows' tokens from ``part``, where its language cuts them otherwise."""
        self.is_non_answer[rows] = part.is_non_answer
        differing = np.flatnonzero(np.diff(self.offsets)[rows] != np.diff(part.offsets))
        if len(differing):
            self._replace(rows[differing], part.take(differing))

    @cached_property
    def parts(self) -> dict[str, tuple[Ints, Corpus]]:
        """Internal: for each other language, its rows, and those as a corpus with the same
        tokens.
        """
        found: dict[str, tuple[Ints, Corpus]] = {}
        for number, code in enumerate(self.language_codes[1:], 1):
            if len(rows := np.flatnonzero(self.language_numbers == number)):
                found[code] = rows, Corpus(self.texts.take(rows), code, self._entries, by_row=False)
        return found

    @property
    def languages(self) -> pd.Series:
        """The language that each row is read in.

        Returns
        -------
        Series of str
            A code such as "de", with the texts' index.

        Examples
        --------
        >>> from termlens import Corpus
        >>> texts = ["The room was clean", "Die Zimmer sind sehr schön und die Lage ist perfekt"]
        >>> Corpus(texts).languages.tolist()
        ['en', 'de']
        """
        codes = np.array(self.language_codes)[self.language_numbers]
        return pd.Series(codes, self.index, "str", "language")

    def mostly_in(self, languages: Iterable[str]) -> Bools:
        """Internal: whether most uses of each word are in rows of some languages, other than
        the column's.
        """
        counts = np.zeros(len(self.kinds), np.int64)
        for rows, part in filter(None, map(self.parts.get, languages)):
            words = self.words_at(ranges(self.offsets[rows], np.diff(part.offsets)))
            counts += np.bincount(words, minlength=len(counts))
        return 2 * counts > self.word_counts

    def positions_from(self, rows: Ints, part: Corpus, positions: Ints) -> Ints:
        """Internal: where some tokens of one of the ``parts`` are in this stream."""
        shifts = self.offsets[rows] - part.offsets[:-1]
        moved: Ints = (positions + shifts[part.rows_of(positions)]).astype(np.int32)
        return moved

    def __len__(self) -> int:
        return len(self.index)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self):,} documents, {len(self.ids):,} words, {self.language}>"

    def __getitem__(self, rows: int | slice | Rows) -> Self | str:
        """One text by position, or a corpus of several, as cross-validation asks for them."""
        picked = np.arange(len(self))[cast("Ints", rows)]
        return self.text(int(picked)) if picked.ndim == 0 else self.take(picked)

    @property
    def shape(self) -> tuple[int]:
        """The number of documents, as scikit-learn asks for it.

        Returns
        -------
        tuple of int
            It has one entry.

        Examples
        --------
        >>> from termlens import Corpus
        >>> Corpus(["Too slow", None]).shape
        (2,)
        """
        return (len(self),)

    @property
    def pairing(self) -> Pairing:
        """Internal: what an outcome or other column is paired with: a list of texts has only
        positions.
        """
        return self.index if self._labelled else len(self)

    @property
    def n_tokens(self) -> pd.Series:
        """The number of words in each document.

        Returns
        -------
        Series of int
            With the texts' index. It is 0 for a missing text or a non-answer.

        Examples
        --------
        >>> from termlens import Corpus
        >>> Corpus(["Don't buy this e-bike!", "No comment"]).n_tokens.tolist()
        [4, 0]
        """
        return pd.Series(np.diff(self.offsets), index=self.index, dtype=int, name="n_tokens")

    @cached_property
    def words(self) -> NDArray[np.object_]:
        """The distinct words, in lower case.

        Returns
        -------
        ndarray of str
            Stop words included, in the order of ``word_counts``.

        Examples
        --------
        >>> from termlens import Corpus
        >>> sorted(Corpus(["Late, LATE, late again"]).words)
        ['again', 'late']
        """
        return np.asarray(self.word_array, dtype=object)

    @cached_property
    def word_counts(self) -> Ints:
        """How often each of ``words`` occurs.

        Returns
        -------
        ndarray of int
            It is 0 for a word that occurs only in text that is left out.

        Examples
        --------
        >>> from termlens import Corpus
        >>> corpus = Corpus(["Late, LATE, late again"])
        >>> sorted(zip(corpus.words, corpus.word_counts.tolist()))
        [('again', 1), ('late', 3)]
        """
        return np.bincount(self.fold, self.spelling_counts, len(self.kinds)).astype(np.int64)

    def text(self, row: int) -> str:
        """Give one text as it was written.

        Parameters
        ----------
        row : int
            Its position, from 0.

        Returns
        -------
        str
            It is "" for a missing text.

        Examples
        --------
        >>> from termlens import Corpus
        >>> Corpus(["Too slow", "Very kind"]).text(1)
        'Very kind'
        """
        text: str = self.texts[row].as_py()
        return text

    def take(self, rows: Ints | Sequence[int]) -> Self:
        """Give some of the documents, without reading them again.

        Parameters
        ----------
        rows : list or ndarray of int
            Their positions, from 0.

        Returns
        -------
        Corpus
            In the order given, with their own part of the index.

        Examples
        --------
        >>> from termlens import Corpus
        >>> part = Corpus(["Too slow", "Very kind", "Fine"]).take([2, 0])
        >>> part.text(0), part.index.tolist()
        ('Fine', [2, 0])
        """
        rows = np.asarray(rows, dtype=np.intp)
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        positions = ranges(self.offsets[rows], lengths)
        part = copy.copy(self)
        for per_token in _PER_TOKEN:
            vars(part).pop(per_token, None)
        part.texts, part.index = self.texts.take(rows), self.index[rows]
        part.ids, part.marks = self.ids[positions], self.marks[positions]
        part.is_non_answer, part._asides = self.is_non_answer[rows], self._asides.take(rows)
        part.language_numbers = self.language_numbers[rows]
        part.offsets, part._labelled = offsets_of(lengths), True
        return part

    def spans(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """Internal: character offsets, each in its own text, of runs of tokens from ``first``
        to ``last``.
        """
        rows, which = np.unique(self.rows_of(first), return_inverse=True)
        starts, ends = self.token_spans(rows)
        shift = (offsets_of(np.diff(self.offsets)[rows])[:-1] - self.offsets[rows])[which]
        return starts[first + shift], ends[last + shift]

    def token_spans(self, rows: Ints) -> tuple[Ints, Ints]:
        """Internal: character offsets, each in its own text, of all the tokens of some
        documents.
        """
        numbers = self.language_numbers[rows]
        starts, ends, bounds = spans_by_language(
            self.texts.take(rows), self.language_codes, numbers
        )
        kept: Bools = np.repeat(~self.is_non_answer[rows], np.diff(bounds))
        asides = self._asides.take(rows)
        if len(edges := asides.flatten().to_numpy()):
            which = pc.list_parent_indices(asides).to_numpy()
            at = bounds[which] + tokens_before(starts, bounds, which, edges)
            kept[ranges(at[::2], at[1::2] - at[::2])] = False
        return starts[kept], ends[kept]

    def left_out(self, row: int) -> list[tuple[int, int]]:
        r"""Find the parts of a text that are not analysed, such as a signature.

        Parameters
        ----------
        row : int
            The text's position, from 0.

        Returns
        -------
        list of (int, int)
            The start and end of each part, in characters. A non-answer is left out whole.

        Examples
        --------
        >>> from termlens import Corpus
        >>> text = "The parcel never came.\n\nSent from my iPhone"
        >>> [text[start:end].strip() for start, end in Corpus([text]).left_out(0)]
        ['Sent from my iPhone']
        """
        if self.is_non_answer[row]:
            return [(0, len(self.text(row)))]
        edges = self._asides[row].as_py()
        return list(zip(edges[::2], edges[1::2], strict=True))


Texts: TypeAlias = Corpus | Column | pd.DataFrame  # a DataFrame must have one column


def corpus_and_rules(texts: Texts, vectorizer: object) -> tuple[Corpus, TermRules]:
    """Texts in a ``Vectorizer``'s language, unless they are a ``Corpus``, and its rules."""
    corpus = texts if isinstance(texts, Corpus) else Corpus(texts, as_rules(vectorizer).language)
    return corpus, as_rules(vectorizer, TermRules(corpus.language))


def as_corpus(texts: Texts, language: str | None = None) -> Corpus:
    """``texts`` as a corpus; with no ``language``, a corpus keeps its own, else English."""
    if not isinstance(texts, Corpus):
        return Corpus(texts, language or "en")
    if language is not None and check_language(language) != texts.language:
        raise ValueError(
            f"texts is a Corpus in language {texts.language!r}, but language is {language!r}. "
            "Give the Corpus and the Vectorizer the same language."
        )
    return texts


def read_texts(texts: Any) -> TextColumn:
    if isinstance(texts, TextColumn):
        return texts
    if isinstance(texts, Corpus):
        return TextColumn(texts.texts, texts.index, texts._labelled)
    return check_texts(texts)
