"""What scoring needs to know about a corpus's distinct spellings, whatever the lexicon."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Floats, Ints, Scalar, in_parallel
from termlens.sentiment.entries import REMOVED, Entries
from termlens.sentiment.forms import Forms, TermIndex, cue_forms, index_in
from termlens.sentiment.grammar import grammar_of
from termlens.sentiment.nouns import with_ending
from termlens.sentiment.respelling import are_stretched, guesses, unaccented_keys
from termlens.sentiment.wordlists import cue_bits, cue_lists
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.languages import LONGEST_WORD
from termlens.text.strings import matching
from termlens.text.tokens import EMOJI, WORD

# Flags for how a token is written.
CAPITALS, TITLE, STRETCHED, PICTURE, FIGURE, GERUND, SUPERLATIVE = 1, 2, 4, 8, 16, 32, 64

MILLIONS_IN_A_BILLION = 1000  # figures are compared in millions
_AMOUNT = r"^[^\d.]{0,3}(?P<amount>\d[\d,]{0,20}(?:\.\d{1,9})?|\.\d{1,9})(?:%|m|mn|bn|k|pct)?$"
_YEAR_OR_QUARTER = r"^(19|20)\d\d$|^[qh]\d"


class IndexLookup(NamedTuple):
    """What each spelling is to an index of terms."""

    exact: Ints
    guessed: Ints


class WordTypes:
    """Arrays with an entry a spelling, and a last one for the blank that pads a block."""

    def __init__(self, corpus: Corpus) -> None:
        self.words: pa.Array = corpus.word_array
        self.language, self.grammar = corpus.language, grammar_of(corpus.language)
        self.knows_function_words = bool(cue_lists(self.language)["function"])
        self._fold = corpus.fold
        jobs = [self._find_guesses, self._find_shapes, self._find_cues]
        in_parallel(lambda job: job(corpus), jobs)
        self._readings: WeakKeyDictionary[TermIndex, IndexLookup] = WeakKeyDictionary()
        self._numbers: WeakKeyDictionary[TermIndex, Ints] = WeakKeyDictionary()

    def _find_guesses(self, corpus: Corpus) -> None:
        is_word = (corpus.kinds == WORD) & (np.asarray(pc.utf8_length(self.words)) <= LONGEST_WORD)
        self._guesses = guesses(self.words, is_word, self.language)

    def _find_shapes(self, corpus: Corpus) -> None:
        shape = STRETCHED * (are_stretched(self.words, self.language) & (corpus.kinds == WORD))
        shape += PICTURE * (corpus.kinds == EMOJI) + FIGURE * matching(self.words, r"\d")
        shape[with_ending(corpus, "gerund_ending")] += GERUND
        if stronger := "|".join(pattern for pattern, _ in self.grammar.stronger):
            shape += SUPERLATIVE * matching(self.words, stronger)
        self.shape: NDArray[np.uint8] = self.spread(shape.astype(np.uint8), 0)
        written = corpus.spelling_array
        long = np.asarray(pc.utf8_length(written)) > 1
        self.shape[:-1][np.asarray(pc.utf8_is_upper(written)) & long] |= CAPITALS
        self.shape[:-1][np.asarray(pc.utf8_is_title(written)) & long] |= TITLE

    def _find_cues(self, corpus: Corpus) -> None:
        cues = self._listed_in("cues")
        cues[corpus.kinds != WORD] |= cue_bits("function")
        self.cues: NDArray[np.uint64] = self.spread(cues, 0)
        self.neighbours: NDArray[np.uint64] = self.spread(self._listed_in("neighbours"), 0)

    def _listed_in(self, file: str) -> NDArray[np.uint64]:
        forms, flags = cue_forms(self.language, file)
        found = index_in(self.words, forms)
        if self.grammar.plain_letters:
            unaccented = index_in(unaccented_keys(self.words, self.language), forms)
            found = np.where(found >= 0, found, unaccented)
        return flags[found]

    def spread(self, by_word: NDArray[Scalar], blank: int) -> NDArray[Scalar]:
        """Values for each word as values for each spelling."""
        return np.append(by_word.take(self._fold), np.array([blank], by_word.dtype))

    def read(self, index: TermIndex) -> IndexLookup:
        if index not in self._readings:
            self._readings[index] = IndexLookup(*self.lookup(index.forms))
        return self._readings[index]

    def numbers(self, index: TermIndex) -> Ints:
        """Each spelling's number in the trie of an index."""
        if index not in self._numbers:
            self._numbers[index] = self.spread(index.number(self.words), 0)
        return self._numbers[index]

    def lookup(self, forms: Forms) -> tuple[Ints, Ints]:
        """The term that each spelling is, or -1, and the term that it may stand for."""
        words, others = self._guesses
        found = forms.lookup(pa.concat_arrays([self.words, others])).astype(np.int32)
        exact, terms = np.split(found, [len(self.words)])
        useful = np.flatnonzero(terms >= 0)[::-1]
        guessed = np.full_like(exact, -1)
        guessed[words[useful]] = terms[useful]
        return self.spread(exact, -1), self.spread(guessed, -1)

    def entries_of(self, entries: Entries) -> Ints:
        """The entry of each spelling, or -1. The context rules read "goooood" as "good"."""
        readings = [self.read(index) for index in entries.indexes]
        choices = [reading.exact for reading in readings]
        choices += [reading.guessed for reading in readings if entries.context]
        found = choices.pop()
        while choices:
            found = np.where(choices[-1] >= 0, choices.pop(), found)
        return np.where(
            np.append(entries.kind, REMOVED).take(found) == REMOVED, np.int32(-1), found
        )

    def folded(self, ids: Ints) -> pa.Array:
        """The word of each of some spellings."""
        return self.words.take(self._fold[ids])

    def amounts(self, ids: Ints) -> Floats:
        """The sum of money or other amount that some spellings state; NaN for years and words."""
        words = self.folded(ids)
        digits = pc.struct_field(pc.extract_regex(words, _AMOUNT), "amount")
        digits = pc.replace_substring_regex(digits, r"^(\d+),(\d\d?)$", r"\1.\2")
        values = pc.cast(pc.replace_substring(digits, ",", ""), pa.float64())
        unit = np.where(matching(words, "bn$"), MILLIONS_IN_A_BILLION, 1)
        return np.where(matching(words, _YEAR_OR_QUARTER), np.nan, values.to_numpy(False) * unit)


word_types_of = per_corpus(WordTypes)
