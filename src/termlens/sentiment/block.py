"""A run of whole sentences, with the cue words in it and the reach of its clauses."""

import re
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, Scalar, distinct, ranges
from termlens.sentiment.entries import Entries
from termlens.sentiment.word_types import word_types_of
from termlens.sentiment.wordlists import cue_bits
from termlens.text.corpus import Corpus
from termlens.text.tokens import CLAUSE, END, SENTENCE
from termlens.text.trie import Matches

PAD = 4  # blank tokens at each end, so that a rule may look this far from any word
# Cue lists that are searched for together, in one pass over the tokens.
FAMILIES = (
    "and contrast concession clause_opener",
    "too wish would would_have modal than while if hope earlier topic not_only enough more "
    "gone denies_good denies_bad outdone request thanks unresolved concord",
    "more_is_good more_is_bad price big_is_good big_is_bad owed",
)
NEAR_SENTENCES = np.arange(-2, 1)  # counted from a word's own
INNER_CONTRAST_REACH = 3  # tokens from a comma to a contrast word that belongs to the same clause
_MINUS = r"[ (][-−]"


class TextBlock:
    """Some tokens of a corpus. Positions count from the start of the padding."""

    def __init__(self, corpus: Corpus, entries: Entries, tokens: slice | Ints) -> None:
        self.types, self.entries, self._tokens = word_types_of(corpus), entries, tokens
        self._corpus = corpus
        self._listed: dict[str, tuple[Ints, NDArray[np.uint64]]] = {}
        self.ids = _padded(corpus.ids[tokens], len(corpus.fold), np.intp)
        self.marks = _padded(corpus.marks[tokens], CLAUSE | SENTENCE | END, np.uint8)

    def in_corpus(self, positions: Ints) -> Ints:
        if isinstance(self._tokens, slice):
            return (positions + int(self._tokens.start - PAD)).astype(np.int32)
        return self._tokens[positions - PAD].astype(np.int32)

    @cached_property
    def matches(self) -> list[Matches]:
        """The expressions of each index of the entries. The last index has the cues as well."""
        return [
            index.find(self.types.read(index).numbers.take(self.ids), self.marks)
            for index in self.entries.indexes
        ]

    @cached_property
    def cues(self) -> NDArray[np.uint64]:
        """The flags of the cue lists that have each token, alone or as part of an expression."""
        cues = self.types.cues.take(self.ids)
        flags = self.entries.indexes[-1].cues.take(self.matches[-1].which)
        cued = np.flatnonzero(flags != 0)
        found = self.matches[-1].take(cued)
        np.bitwise_or.at(
            cues, ranges(found.starts, found.lengths), flags[cued].repeat(found.lengths)
        )
        return cues

    def find(self, lists: str) -> Ints:
        """The positions of the words of some cue lists, which must be of one family."""
        family = _family(lists)
        if family not in self._listed:
            found = np.flatnonzero(self.cues & cue_bits(family) != 0)
            self._listed[family] = found, self.cues.take(found)
        positions, cues = self._listed[family]
        return positions.take(np.flatnonzero(cues & cue_bits(lists) != 0))

    def has(self, lists: str, positions: Ints) -> Bools:
        cues, neighbours = cue_bits(lists), cue_bits(lists, "neighbours")
        flags = self.cues.take(positions) & cues if cues else np.uint64(0)
        if neighbours:
            flags |= self.types.neighbours.take(self.ids.take(positions)) & neighbours
        flagged: Bools = flags != 0
        return flagged

    def before(self, lists: str, positions: Ints) -> Bools:
        """Whether such a cue comes just before each position, with no punctuation between."""
        return self.has(lists, positions - 1) & self.runs_on(positions - 1)

    def after(self, lists: str, positions: Ints) -> Bools:
        return self.has(lists, positions + 1) & self.runs_on(positions)

    def runs_on(self, positions: Ints) -> Bools:
        """Whether each token has no punctuation after it."""
        unmarked: Bools = self.marks.take(positions) == 0
        return unmarked

    def written(self, shape: int, positions: Ints) -> Bools:
        shaped: Bools = self.types.shape.take(self.ids.take(positions)) & shape != 0
        return shaped

    def signed(self, positions: Ints) -> Bools:
        """Whether a minus sign, which is in no token, stands just before each of some figures."""
        corpus, tokens = self._corpus, self.in_corpus(positions)
        rows, which = np.unique(corpus.rows_of(tokens), return_inverse=True)
        texts = corpus.texts.take(rows)
        likely = np.flatnonzero(np.asarray(pc.match_substring_regex(texts, _MINUS + r"\d"))[which])
        signed = np.zeros(len(tokens), bool)
        if len(likely):
            starts, _ = corpus.spans(tokens[likely], tokens[likely])
            written = texts.to_pylist()
            signed[likely] = [
                bool(re.fullmatch(_MINUS, written[row][max(start - 2, 0) : start]))
                for row, start in zip(which[likely].tolist(), starts.tolist(), strict=True)
            ]
        return signed

    def sentences_before(self, lists: str) -> tuple[Ints, Ints]:
        """The first and last token of each sentence whose next one opens with such a cue."""
        ends = self.sentences.ends
        ends = ends[self.marks.take(ends) & END == 0]
        opening = self._corpus.ids.take(self.in_corpus(ends) + 1)
        ends = ends[self.types.cues.take(opening) & cue_bits(lists) != 0]
        return self.sentences.start(ends), ends

    def follows_text(self, positions: Ints) -> Bools:
        """Whether each token has others before it in its document."""
        follows: Bools = self._corpus.marks.take(self.in_corpus(positions) - 1) & END == 0
        return follows

    def near(self, positions: Ints, find: "Callable[[TextBlock], Ints]") -> Bools:
        """Whether ``find`` gives a token in each position's sentence, or in the two before it.

        Those sentences are read from the corpus, as they may lie outside this block.
        """
        corpus, bounds = self._corpus, self._corpus.sentences
        tokens = self.in_corpus(positions)
        around = (corpus.sentences_of(tokens)[:, None] + NEAR_SENTENCES).clip(0, len(bounds) - 2)
        rows = corpus.rows_of(bounds[around.ravel()]).reshape(around.shape)
        inside = rows == corpus.rows_of(tokens)[:, None]
        read = distinct(around[inside])
        block = TextBlock(
            corpus, self.entries, ranges(bounds[read], bounds[read + 1] - bounds[read])
        )
        found = corpus.sentences_of(block.in_corpus(find(block)))
        return np.asarray((inside & np.isin(around, found)).any(axis=1))

    def contrast_starts(self, buts: Ints) -> Ints:
        """Where the clause of each word such as "but" starts: earlier in "passt aber nicht"."""
        which = np.flatnonzero(self.has("inner_contrast", buts) & self.runs_on(buts - 1))
        if not len(which):
            return buts
        at = buts[which]
        ends = self.marks != 0
        ends[self.find("and clause_opener") - 1] = True
        runs = Segments(ends)
        start = runs.start(at)
        inner = (at - start <= INNER_CONTRAST_REACH) & (start > self.sentences.start(at))
        inner |= self.has("function", at - 1)
        inner |= self.after("negator_after", at) & (runs.end(at) == at + 1)
        starts = buts.copy()
        starts[which[inner]] = start[inner]
        return starts

    @cached_property
    def sentences(self) -> "Segments":
        return Segments(self.marks & SENTENCE != 0)

    @cached_property
    def clauses(self) -> "Segments":
        """Runs between punctuation, and between words such as "but" and "because"."""
        ends = self.marks != 0
        ends[self.find("concession clause_opener") - 1] = True
        ends[self.contrast_starts(self.find("contrast")) - 1] = True
        joins = self.find("and")
        ends[joins[self.after("subject determiner auxiliary", joins)] - 1] = True
        return Segments(ends)


class Segments:
    """Consecutive runs of tokens, such as sentences, given by the tokens that end them."""

    def __init__(self, is_end: Bools) -> None:
        self.ends = np.flatnonzero(is_end)
        self._numbers = count_before(is_end)

    def number(self, positions: Ints) -> Ints:
        return self._numbers.take(positions)

    def end(self, positions: Ints) -> Ints:
        """The last token of the run that holds each position."""
        return self.ends.take(self.number(positions))

    def start(self, positions: Ints) -> Ints:
        return self.ends.take(self.number(positions) - 1) + 1

    def hold(self, cues: Ints, positions: Ints) -> Bools:
        """Whether the run that holds each position holds any of ``cues`` too."""
        holding = np.zeros(len(self.ends), bool)
        holding[self.number(cues)] = True
        return holding.take(self.number(positions))


def count_before(flags: Bools) -> Ints:
    """How many tokens before each one are flagged, and then how many in all."""
    counts = np.zeros(len(flags) + 1, np.int32)
    counts[1:] = flags
    return np.cumsum(counts, out=counts)


@cache
def _family(lists: str) -> str:
    return next(family for family in FAMILIES if set(lists.split()) <= set(family.split()))


def _padded(values: Ints, blank: int, dtype: type[Scalar]) -> NDArray[Scalar]:
    padded = np.full(len(values) + 2 * PAD, blank, dtype)
    padded[PAD:-PAD] = values
    return padded
