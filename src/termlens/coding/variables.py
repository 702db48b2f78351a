"""The variables that a coder learns from: terms, the letters inside words, and the word count."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints, count_ids
from termlens.core.matrices import presence, with_data
from termlens.core.tallies import count_by_row
from termlens.text.corpus import Corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.languages import LONGEST_WORD
from termlens.text.rules import TermRules
from termlens.text.vocabulary import Vocabulary

WORD_COUNT = "<word count>"
GRAM_LENGTHS = (3, 4, 5)
MOST_TERMS = 4_000
MOST_GRAMS = 8_000
SEQUENCE_WEIGHT = 0.7  # of a run of words, beside 1 for a single word
LENGTH_WEIGHT = 0.1  # of one standard deviation of log word count, beside 1 for all the words
INTERCEPT = 0.3
PRIOR_ANSWERS = 2.0  # how strongly a rare term is assumed to say nothing about the code
LEAST_EVIDENCE = 0.03


@dataclass(frozen=True)
class TextOptions:
    """``letters`` adds runs of 3 to 5 letters, which carry over typing slips and compounds."""

    stop_words: bool = False  # True drops them
    stemming: bool = True
    ngrams: int = 2
    letters: bool = True

    def rules(self, language: str) -> TermRules:
        return TermRules(
            language,
            stop_words="default" if self.stop_words else None,
            stemming="combine" if self.stemming else "none",
            ngrams=self.ngrams,
            bridge_stop_words=self.stop_words,
            markers=True,
        )


@dataclass(frozen=True, eq=False)
class Counted:
    """Answers by terms, answers by words, and those words by runs of letters (``grams``).

    Counts are already damped, to 1 + log(count). ``word_terms`` is each word's column, or -1.
    """

    vocabulary: Vocabulary
    terms: sparse.csr_array
    words: sparse.csr_array
    word_terms: Ints
    spelling: sparse.csr_array
    grams: pa.Array
    lengths: Ints

    def take(self, rows: Ints | slice) -> "Counted":
        terms, words = self.terms[rows], self.words[rows]
        return replace(self, terms=terms, words=words, lengths=self.lengths[rows])

    def narrowed(self, terms: Ints, grams: Ints) -> "Counted":
        """With only some of the terms and runs of letters."""
        moved = np.full(len(self.vocabulary) + 1, -1)
        moved[terms] = np.arange(len(terms))
        return replace(
            self,
            vocabulary=self.vocabulary.take(terms),
            terms=self.terms[:, terms],
            word_terms=moved[self.word_terms],
            spelling=self.spelling[:, grams],
            grams=self.grams.take(grams),
        )

    @cached_property
    def is_sequence(self) -> Bools:
        return np.asarray(pc.match_substring(self.vocabulary.keys, " "))


@dataclass(frozen=True, eq=False)
class Design:
    """The matrix ``[direct, words @ spelling]``, never multiplied out, as that is ten times larger.

    ``direct`` has a column for each term, then the word count, then a constant.
    """

    direct: sparse.csr_array
    words: sparse.csr_array
    spelling: sparse.csr_array

    def take(self, rows: Ints) -> "Design":
        return Design(self.direct[rows], self.words[rows], self.spelling)

    def times(self, coefficients: Floats) -> Floats:
        split = self.direct.shape[1]
        by_word = self.spelling @ coefficients[split:]
        product: Floats = self.direct @ coefficients[:split] + self.words @ by_word
        return product

    def transposed_times(self, values: Floats) -> Floats:
        direct, words, spelling = self._transposed
        return np.vstack([direct @ values, spelling @ (words @ values)])

    @cached_property
    def _transposed(self) -> tuple[sparse.csc_array, ...]:
        return self.direct.T, self.words.T, self.spelling.T


@dataclass(frozen=True, eq=False)
class Variables:
    """How an answer becomes a row of numbers. ``vocabulary.weights`` are the terms' weights."""

    vocabulary: Vocabulary
    grams: tuple[str, ...]
    gram_weights: Floats
    length_mean: float
    length_spread: float

    def count(self, corpus: Corpus) -> Counted:
        counts = count_terms(corpus, self.vocabulary)
        return counted(counts, bool(self.grams), pa.array(self.grams, pa.large_string()))

    def design(self, answers: Counted) -> Design:
        """Terms and letters each make up half of a row's squared length, or terms all of it."""
        share = 0.5 if self.grams else 1.0
        terms = _scaled(answers.terms, self.vocabulary.weights)
        terms = _unit_rows(terms, np.ones(terms.shape[1]), share)
        spelling = _scaled(answers.spelling, self.gram_weights)
        words = _unit_rows(answers.words, spelling.power(2).sum(axis=1), share)
        length = (np.log1p(answers.lengths) - self.length_mean) / self.length_spread
        extra = np.column_stack(
            [LENGTH_WEIGHT * length.clip(-3, 3), np.full(len(length), INTERCEPT)]
        )
        stored = sparse.csr_array(np.ones(extra.shape, np.float32))  # trees must see a length of 0
        direct = sparse.hstack([terms, with_data(stored, extra.astype(np.float32).ravel())], "csr")
        return Design(direct, words, spelling)


def counted(counts: TermCounts, letters: bool, grams: pa.Array | None = None) -> Counted:
    """Add the words' runs of letters to counted terms: all of them, or only some ``grams``."""
    corpus, cleaned = counts.corpus, counts.cleaned
    word_ids, n_words = corpus.words_at(cleaned.first), len(corpus.kinds)
    used = np.flatnonzero(count_ids(word_ids, n_words)) if letters else np.empty(0, np.intp)
    word_terms, columns = np.full((2, n_words), -1, np.int32)
    word_terms[word_ids], columns[used] = cleaned.ids, np.arange(len(used))
    words = count_by_row([(lambda part: columns[word_ids[part]], cleaned.offsets)], len(used))
    spelling, grams = _spell(corpus.word_array.take(used), grams)
    terms, lengths = _damped(counts.matrix), np.diff(corpus.offsets)
    return Counted(
        counts.vocabulary, terms, _damped(words), word_terms[used], spelling, grams, lengths
    )


def fit_variables(
    answers: Counted, train: Ints, given: Bools, most_terms: int = MOST_TERMS, least: int = 1
) -> tuple[Variables, Counted]:
    """Choose and weigh variables on the ``train`` rows, whose codes are ``given``.

    A word must stand in ``least`` answers, and a run of words or letters in two, so no one answer
    can be read back from the vocabulary. The second result is ``answers`` in the chosen variables.
    """
    by_code = sparse.csr_array(np.vstack([given.T, np.ones(len(given), bool)]), dtype=np.float32)
    tallies = by_code @ presence(answers.terms[train], np.float32)
    terms, weights = _weigh(tallies, given, np.maximum(1 + answers.is_sequence, least), most_terms)
    weights *= np.where(answers.is_sequence[terms], SEQUENCE_WEIGHT, 1)
    by_word = by_code @ presence(answers.words[train], np.float32)
    grams, gram_weights = _weigh(by_word @ answers.spelling, given, 2, MOST_GRAMS)
    chosen = answers.narrowed(terms, grams)
    lengths = np.log1p(answers.lengths[train])
    variables = Variables(
        replace(chosen.vocabulary, weights=rounded(weights)),
        tuple(chosen.grams.to_pylist()),
        rounded(gram_weights),
        float(lengths.mean()),
        max(float(lengths.std()), 0.1),
    )
    return variables, chosen


def rounded(values: Floats) -> Floats:
    """To the precision that a saved model keeps, which keeps its file short."""
    copy = values.astype(np.float64)
    return copy.round(4, out=copy)


def _weigh(
    tallies: sparse.csr_array, given: Bools, least: Ints | int, most: int
) -> tuple[Ints, Floats]:
    """The ``most`` telling columns, and their weights: rarity times evidence about the code.

    ``tallies`` counts each column's answers in a row for each code, and then in all. Evidence is
    how far the codes of those answers diverge from the codes of all answers.
    """
    last, every = tallies.indptr[-2], np.zeros(tallies.shape[1], np.float32)
    every[tallies.indices[last:]] = tallies.data[last:]
    is_common = every >= least
    columns, cells = np.flatnonzero(is_common), np.flatnonzero(is_common[tallies.indices[:last]])
    codes = np.repeat(np.arange(given.shape[1]), np.diff(tallies.indptr[:-1]))[cells]
    places, found = (np.cumsum(is_common) - 1)[tallies.indices[cells]], every[columns]
    usual = ((given.sum(axis=0) + 0.01) / (len(given) + 0.02)).astype(np.float32)
    # As if no answer of a column had any code, and then put right where some have.
    shrunk = PRIOR_ANSWERS / (found + PRIOR_ANSWERS)
    unseen, expected = _divergence(shrunk), usual[codes]
    ratios = (1 + tallies.data[cells] / (PRIOR_ANSWERS * expected)) * shrunk[places]
    seen = np.bincount(places, expected * (_divergence(ratios) - unseen[places]), len(found))
    divergence = (unseen * usual.sum() + seen).clip(min=0)
    best = np.sort(np.argsort(-divergence * found, kind="stable")[:most])
    rarity = 1 + np.log((1 + len(given)) / (1 + found.clip(max=len(given))))
    evidence = np.sqrt(divergence * np.sqrt(found) + LEAST_EVIDENCE)
    return columns[best], (rarity * evidence)[best]


def _divergence(ratios: Floats) -> Floats:
    """Of a rate from the usual one, for each unit of that, given their ratio."""
    return ratios * np.log(ratios) - ratios + 1


def _spell(words: pa.Array, grams: pa.Array | None) -> tuple[sparse.csr_array, pa.Array]:
    """Words by runs of letters, with a space standing for each end of a word."""
    space = pa.scalar(" ", pa.large_string())
    clipped = pc.utf8_slice_codeunits(words, 0, LONGEST_WORD)
    padded = pc.binary_join_element_wise(space, clipped, space, pa.scalar("", pa.large_string()))
    sizes = pc.utf8_length(padded).to_numpy()
    rows, found = [np.empty(0, np.intp)], [padded[:0]]
    for stop in range(min(GRAM_LENGTHS), sizes.max(initial=0) + 1):
        long = np.flatnonzero(sizes >= stop)
        reaching, starts = padded.take(long), [stop - n for n in GRAM_LENGTHS if n <= stop]
        rows += [long] * len(starts)
        found += [pc.utf8_slice_codeunits(reaching, start, stop) for start in starts]
    every = pa.concat_arrays(found)
    if grams is None:
        distinct = every.dictionary_encode()
        order = pc.sort_indices(distinct.dictionary).to_numpy()
        grams = distinct.dictionary.take(order)
        columns = np.argsort(order)[distinct.indices.to_numpy()]
    else:
        columns = pc.index_in(every, grams).fill_null(-1).to_numpy()
    known = columns >= 0
    cells = np.ones(known.sum(), np.float32), (np.concatenate(rows)[known], columns[known])
    return presence(sparse.csr_array(cells, (len(words), len(grams))), np.float32), grams


def _damped(counts: sparse.csr_array) -> sparse.csr_array:
    return with_data(counts, 1 + np.log(counts.data, dtype=np.float32))


def _scaled(matrix: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    return with_data(matrix, matrix.data * weights.astype(np.float32)[matrix.indices])


def _unit_rows(matrix: sparse.csr_array, squares: Floats, share: float) -> sparse.csr_array:
    """Rows scaled to a squared length of ``share``, given that of each column's unit."""
    lengths = with_data(matrix, matrix.data**2) @ squares.astype(np.float32)
    factors = np.sqrt(share / np.where(lengths > 0, lengths, 1))
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))
