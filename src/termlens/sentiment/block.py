"""Some whole sentences, with the cue words in them and the reach of their clauses."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, Scalar, distinct, flagged, offsets_of, ranges
from termlens.core.lazy import lazy
from termlens.sentiment.entries import Entries
from termlens.sentiment.token_classes import (
    CARRIES_ON,
    FAMILIES,
    FINDABLE,
    RUNS_ON,
    token_classes_of,
)
from termlens.sentiment.word_types import word_types_of
from termlens.sentiment.wordlists import cue_bits
from termlens.text.corpus import Corpus
from termlens.text.tokens import CLAUSE, END, QUESTION, SENTENCE
from termlens.text.trie import Matches

PAD = 4  # blank tokens at each end, so that a rule may look this far from any word
NEAR_SENTENCES = np.arange(-2, 1)  # counted from a word's own
INNER_CONTRAST_REACH = 3  # tokens from a comma to a contrast word that belongs to the same clause
UNREAD, NOT_FOUND, FOUND = range(3)  # what a search has made of a sentence
_MINUS = r"[ (][-−]"


class TextBlock:
    """Some sentences of a corpus, by their numbers. Positions count from the start of the padding.

    ``starts`` are those of the sentences, and then where the last one ends. ``shifts`` say how much
    later each sentence stands in the corpus.
    """

    def __init__(self, corpus: Corpus, entries: Entries, sentences: Ints) -> None:
        self.types, self.entries, self._corpus = word_types_of(corpus), entries, corpus
        self.classes, self._numbers = token_classes_of(corpus, entries.indexes[-1]), sentences
        starts = corpus.sentences.take(sentences)
        self.starts = offsets_of(corpus.sentences[1:].take(sentences) - starts) + PAD
        self.shifts = starts - self.starts[:-1]
        self.size = int(self.starts[-1]) + PAD
        self._tokens = _tokens_of(self.starts, self.shifts)
        self.marks = self._padded(corpus.marks, CLAUSE | SENTENCE | END)
        classes = self._padded(self.classes.of_token, self.classes.blank, PAD + 1)
        self._previous, self._own, self._next = classes[:-2], classes[1:-1], classes[2:]
        self._found: dict[str, tuple[Ints, Ints]] = {}

    def _padded(self, values: NDArray[Scalar], blank: int, pad: int = PAD) -> NDArray[Scalar]:
        padded = np.empty(self.size + 2 * (pad - PAD), values.dtype)
        padded[:pad] = padded[-pad:] = blank
        if isinstance(self._tokens, slice):
            padded[pad:-pad] = values[self._tokens]
        else:
            values.take(self._tokens, out=padded[pad:-pad], mode="wrap")
        return padded

    @lazy
    def ids(self) -> Ints:
        ids: Ints = self._padded(self._corpus.ids, len(self._corpus.fold))
        return ids

    def in_corpus(self, positions: Ints) -> Ints:
        if isinstance(self._tokens, slice):
            return (positions + int(self._tokens.start - PAD)).astype(np.int32)
        return self._tokens.take(positions - PAD).astype(np.int32)

    def among(self, offsets: Ints) -> tuple[Ints, Ints]:
        """Of things that lie between ``offsets`` for each sentence of the corpus: those that are
        in this block, and what must be taken from their tokens to give positions here."""
        firsts = offsets.take(self._numbers)
        counts = offsets[1:].take(self._numbers) - firsts
        having = flagged(counts > 0)
        counts = counts.take(having)
        return ranges(firsts.take(having), counts), self.shifts.take(having).repeat(counts)

    def expressions(self) -> Matches:
        """The entries of several words, which may overlap: the user's, and then the built-in's."""
        which, shifts = self.among(self.classes.expression_offsets)
        built_in = self.classes.expressions.take(which)
        added = [
            index.terms_among(index.find(self.types.numbers(index).take(self.ids), self.marks))
            for index in self.entries.indexes[:-1]
            if index.has_expressions
        ]
        return Matches.join([*added, built_in._replace(starts=built_in.starts - shifts)])

    def classes_at(self, positions: Ints) -> Ints:
        return self._own.take(positions).astype(np.intp)

    def find(self, lists: str) -> Ints:
        """The positions of the words of some cue lists, which must be of one family."""
        return self._narrowed(lists)[0]

    def _narrowed(self, lists: str) -> tuple[Ints, Ints]:
        """Positions and classes, picked from those of the next wider set of lists."""
        if lists not in self._found:
            if lists == FINDABLE:
                found = flagged(self._own >= self.classes.first_findable)
                self._found[lists] = found, self.classes_at(found)
            else:
                positions, classes = self._narrowed(_wider(lists))
                found = flagged(self.classes.listed(lists).take(classes))
                self._found[lists] = positions.take(found), classes.take(found)
        return self._found[lists]

    def has(self, lists: str, positions: Ints) -> Bools:
        return self.classes.listed(lists).take(self._own.take(positions))

    def before(self, lists: str, positions: Ints) -> Bools:
        """Whether such a cue comes just before each position, with no punctuation between."""
        return self.classes.listed(lists, RUNS_ON).take(self._previous.take(positions))

    def after(self, lists: str, positions: Ints) -> Bools:
        return self.classes.listed(lists, CARRIES_ON).take(self._next.take(positions))

    def runs_on(self, positions: Ints) -> Bools:
        """Whether each token has no punctuation after it."""
        unmarked: Bools = self.marks.take(positions) == 0
        return unmarked

    def shapes(self, positions: Ints) -> NDArray[np.uint8]:
        return self.classes.shape.take(self._own.take(positions))

    def written(self, shape: int, positions: Ints) -> Bools:
        shaped: Bools = self.shapes(positions) & shape != 0
        return shaped

    def next_of(self, lists: str, positions: Ints) -> Ints:
        """The first word of some cue lists at or after each position, or else the block's size."""
        found = np.append(self.find(lists), self.size)
        return found.take(found.searchsorted(positions))

    @lazy
    def questions(self) -> Ints:
        """The tokens that a question mark follows."""
        ends = self.clauses.ends
        return ends.compress(self.marks.take(ends) & QUESTION != 0)

    def signed(self, positions: Ints) -> Bools:
        """Whether a minus sign, which is in no token, stands just before each of some figures."""
        corpus, tokens = self._corpus, self.in_corpus(positions)
        rows, which = np.unique(corpus.rows_of(tokens), return_inverse=True)
        texts = corpus.texts.take(rows)
        likely = flagged(np.asarray(pc.match_substring_regex(texts, _MINUS + r"\d"))[which])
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
        opening = self._corpus.ids.take(self.starts[1:] + self.shifts, mode="clip")
        ends = self.starts[1:].compress(self.types.cues.take(opening) & cue_bits(lists) != 0) - 1
        ends = ends[self.marks.take(ends) & END == 0]
        return self.sentences.start(ends), ends

    def follows_text(self, positions: Ints) -> Bools:
        """Whether each token has others before it in its document."""
        follows: Bools = self._corpus.marks.take(self.in_corpus(positions) - 1) & END == 0
        return follows

    def near(self, positions: Ints, find: "Callable[[TextBlock], Ints]") -> Bools:
        """Whether ``find`` gives a token in each position's sentence, or in the two before it.

        Those sentences are read from the corpus, as they may lie outside this block. Each is read
        only once, so ``find`` must not depend on the lexicon.
        """
        corpus, bounds = self._corpus, self._corpus.sentences
        tokens = self.in_corpus(positions)
        around = (corpus.sentences_of(tokens)[:, None] + NEAR_SENTENCES).clip(0, len(bounds) - 2)
        rows = corpus.rows_of(bounds[around.ravel()]).reshape(around.shape)
        inside = rows == corpus.rows_of(tokens)[:, None]
        answers = self.classes.answers_of(find)
        if len(unread := distinct(around[inside & (answers[around] == UNREAD)])):
            block = TextBlock(corpus, self.entries, unread)
            answers[unread] = np.where(
                np.isin(unread, corpus.sentences_of(block.in_corpus(find(block)))), FOUND, NOT_FOUND
            )
        return np.asarray((inside & (answers[around] == FOUND)).any(axis=1))

    def contrast_starts(self, buts: Ints) -> Ints:
        """Where the clause of each word such as "but" starts: earlier in "passt aber nicht"."""
        which = flagged(self.has("inner_contrast", buts) & self.runs_on(buts - 1))
        if not len(which):
            return buts
        at = buts[which]
        ends = self.marks != 0
        ends[self.find("and clause_opener") - 1] = True
        runs = Segments.ending(ends)
        start = runs.start(at)
        inner = (at - start <= INNER_CONTRAST_REACH) & (self.marks[start - 1] & SENTENCE == 0)
        inner |= self.has("function", at - 1)
        inner |= self.after("negator_after", at) & (runs.end(at) == at + 1)
        starts = buts.copy()
        starts[which[inner]] = start[inner]
        return starts

    @lazy
    def sentences(self) -> "Segments":
        return self.clauses.joined(self.marks.take(self.clauses.ends) & SENTENCE != 0)

    @lazy
    def clauses(self) -> "Segments":
        """Runs between punctuation, and between words such as "but" and "because"."""
        ends = self.marks != 0
        ends[self.find("concession clause_opener") - 1] = True
        ends[self.contrast_starts(self.find("contrast")) - 1] = True
        joins = self.find("and")
        ends[joins.compress(self.after("subject determiner auxiliary", joins)) - 1] = True
        return Segments.ending(ends)


class Segments:
    """Consecutive runs of tokens, such as sentences. ``number`` gives the run of some tokens."""

    def __init__(self, ends: Ints, number: Callable[[Ints], Ints]) -> None:
        self.ends, self.number = ends, number

    @staticmethod
    def ending(is_end: Bools) -> "Segments":
        return Segments(flagged(is_end), count_before(is_end).take)

    def joined(self, is_end: Bools) -> "Segments":
        """Longer runs, which end with those of these that are flagged."""
        numbers = count_before(is_end)
        return Segments(self.ends.compress(is_end), lambda at: numbers.take(self.number(at)))

    def end(self, positions: Ints) -> Ints:
        """The last token of the run that holds each position."""
        return self.ends.take(self.number(positions))

    def start(self, positions: Ints) -> Ints:
        return self._starts.take(self.number(positions))

    @lazy
    def _starts(self) -> Ints:
        return np.roll(self.ends, 1) + 1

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
def _wider(lists: str) -> str:
    if lists in FAMILIES:
        return FINDABLE
    return next(family for family in FAMILIES if set(lists.split()) <= set(family.split()))


def _tokens_of(starts: Ints, shifts: Ints) -> Ints | slice:
    """The corpus's tokens in some sentences, given their ``starts`` and ``shifts``."""
    if not len(shifts):
        return slice(0, 0)
    if shifts[0] == shifts[-1]:  # they follow one another
        return slice(int(starts[0] + shifts[0]), int(starts[-1] + shifts[0]))
    return ranges(starts[:-1] + shifts, np.diff(starts))
