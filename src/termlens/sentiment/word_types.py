"""What scoring needs to know about a corpus's distinct spellings, whatever the lexicon."""

import re
from itertools import product
from string import ascii_lowercase
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats, Ints, Scalar, in_parallel
from termlens.sentiment.entries import REMOVED, Entries
from termlens.sentiment.forms import Forms, Layer, cue_forms, index_in, strings
from termlens.sentiment.nouns import words_in
from termlens.sentiment.wordlists import cue_bits, cue_lists
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.languages import LONGEST_WORD
from termlens.text.tokens import EMOJI, WORD

# Flags for how a token is written.
CAPITALS, TITLE, STRETCHED, PICTURE, FIGURE, GERUND = 1, 2, 4, 8, 16, 32

MILLIONS_IN_A_BILLION = 1000  # figures are compared in millions
MOST_STRETCHES = 3
_JOINER = "\u200d"
_STRETCH = "|".join(letter * 3 for letter in ascii_lowercase)
_DOUBLED_END = "....(aa|dd|ee|gg|mm|uu|yy)$"  # as in "happyy"
_RUN = re.compile(r"([a-z])(?:\1{2,}|\1$)")
_AMOUNT = r"^[^\d.]{0,3}(?P<amount>\d[\d,]{0,20}(?:\.\d{1,9})?|\.\d{1,9})(?:%|m|mn|bn|k|pct)?$"
_YEAR_OR_QUARTER = r"^(19|20)\d\d$|^[qh]\d"


class LayerLookup(NamedTuple):
    """What each spelling is to a layer of terms."""

    exact: Ints
    guessed: Ints
    numbers: Ints  # in its trie


class WordTypes:
    """Arrays with an entry a spelling, and a last one for the blank that pads a block."""

    def __init__(self, corpus: Corpus) -> None:
        self.words: pa.Array = corpus.word_array
        self.english = corpus.language == "en"
        self._fold = corpus.fold
        jobs = [self._find_guesses, self._find_shapes, self._find_cues]
        in_parallel(lambda job: job(corpus), jobs)
        self._readings: WeakKeyDictionary[Layer, LayerLookup] = WeakKeyDictionary()

    def _find_guesses(self, corpus: Corpus) -> None:
        is_word = (corpus.kinds == WORD) & (np.asarray(pc.utf8_length(self.words)) <= LONGEST_WORD)
        drawn_out = _matching(
            self.words, f"{_STRETCH}|{_DOUBLED_END}" if self.english else _STRETCH
        )
        self._guesses = _guesses(self.words, is_word & drawn_out, is_word & self.english)

    def _find_shapes(self, corpus: Corpus) -> None:
        shape = STRETCHED * (_matching(self.words, _STRETCH) & (corpus.kinds == WORD))
        shape += PICTURE * (corpus.kinds == EMOJI) + FIGURE * _matching(self.words, r"\d")
        shape += GERUND * words_in(corpus, "gerund_ending")
        self.shape: NDArray[np.uint8] = self.spread(shape.astype(np.uint8), 0)
        written = corpus.spelling_array
        long = np.asarray(pc.utf8_length(written)) > 1
        self.shape[:-1][np.asarray(pc.utf8_is_upper(written)) & long] |= CAPITALS
        self.shape[:-1][np.asarray(pc.utf8_is_title(written)) & long] |= TITLE

    def _find_cues(self, corpus: Corpus) -> None:
        cues, neighbours = (
            flags[index_in(self.words, forms)]
            for forms, flags in (cue_forms(), cue_forms("neighbours"))
        )
        cues[corpus.kinds != WORD] |= cue_bits("function")
        self.cues: NDArray[np.uint64] = self.spread(cues * np.uint64(self.english), 0)
        self.neighbours: NDArray[np.uint64] = self.spread(neighbours * np.uint64(self.english), 0)

    def spread(self, by_word: NDArray[Scalar], blank: int) -> NDArray[Scalar]:
        """Values for each word as values for each spelling."""
        return np.append(by_word[self._fold], np.array([blank], by_word.dtype))

    def read(self, layer: Layer) -> LayerLookup:
        if layer not in self._readings:
            numbers = self.spread(layer.number(self.words), 0)
            self._readings[layer] = LayerLookup(*self.lookup(layer.forms), numbers)
        return self._readings[layer]

    def lookup(self, forms: Forms) -> tuple[Ints, Ints]:
        """The term that each spelling is, or -1, and the term that it may stand for."""
        words, guesses = self._guesses
        found = forms.lookup(pa.concat_arrays([self.words, guesses])).astype(np.int32)
        exact, terms = np.split(found, [len(self.words)])
        useful = np.flatnonzero(terms >= 0)[::-1]
        guessed = np.full_like(exact, -1)
        guessed[words[useful]] = terms[useful]
        return self.spread(exact, -1), self.spread(guessed, -1)

    def entries_of(self, entries: Entries) -> Ints:
        """The entry of each spelling, or -1. The context rules read "goooood" as "good"."""
        readings = [self.read(layer) for layer in entries.layers]
        choices = [reading.exact for reading in readings]
        choices += [reading.guessed for reading in readings if entries.context]
        found = choices.pop()
        while choices:
            found = np.where(choices[-1] >= 0, choices.pop(), found)
        return np.where(np.append(entries.kind, REMOVED)[found] == REMOVED, np.int32(-1), found)

    def amounts(self, ids: Ints) -> Floats:
        """The sum of money or other amount that some spellings state; NaN for years and words."""
        words = self.words.take(self._fold[ids])
        digits = pc.struct_field(pc.extract_regex(words, _AMOUNT), "amount")
        digits = pc.replace_substring_regex(digits, r"^(\d+),(\d\d?)$", r"\1.\2")
        values = pc.cast(pc.replace_substring(digits, ",", ""), pa.float64())
        unit = np.where(_matching(words, "bn$"), MILLIONS_IN_A_BILLION, 1)
        return np.where(_matching(words, _YEAR_OR_QUARTER), np.nan, values.to_numpy(False) * unit)


word_types_of = per_corpus(WordTypes)


def _matching(words: pa.Array, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(words, pattern))


def _guesses(words: pa.Array, stretched: Bools, english: Bools) -> tuple[Ints, pa.Array]:
    """Words that may stand for another, and that other; a word's likelier readings come first."""
    rows = np.flatnonzero(stretched)
    pairs = [
        (row, guess)
        for row, word in zip(rows.tolist(), words.take(rows).to_pylist(), strict=True)
        for guess in _unstretched(word)
    ]
    # An emoji joined to a gender sign or another picture is read as the first of them.
    rows = np.flatnonzero(pc.match_substring(words, _JOINER))
    pairs += zip(
        rows.tolist(),
        (word.split(_JOINER)[0] for word in words.take(rows).to_pylist()),
        strict=True,
    )
    # "great-looking" is read as its parts, unless one turns the sense round, as in "hassle-free".
    reversing = rf"(^|-)({'|'.join(cue_lists('neighbours')['reversing_part'])})(-|$)"
    rows = np.flatnonzero(english & np.asarray(pc.match_substring(words, "-")))
    rows = rows[~_matching(words.take(rows), reversing)]
    parts = pc.split_pattern(words.take(rows), "-")
    owners = np.repeat(rows, np.diff(parts.offsets.to_numpy()))
    meaningful = np.flatnonzero(np.asarray(pc.utf8_length(parts.flatten())) > 3)[::-1]
    return (
        np.concatenate([np.array([row for row, _ in pairs], np.intp), owners[meaningful]]),
        pa.concat_arrays(
            [strings([guess for _, guess in pairs]), parts.flatten().take(meaningful)]
        ),
    )


def _unstretched(word: str) -> list[str]:
    """A word with each run of three or more of a letter cut to two, or to one."""
    pieces = _RUN.split(word)
    if len(pieces) > 2 * MOST_STRETCHES + 1:
        return []
    choices = [(piece * 2, piece) if at % 2 else (piece,) for at, piece in enumerate(pieces)]
    return ["".join(choice) for choice in product(*choices)]
