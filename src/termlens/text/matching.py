"""Find many sequences of words at once in a token stream."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import (
    BLOCK,
    Bools,
    Ints,
    blocks,
    flagged,
    in_parallel,
    offsets_of,
)
from termlens.text.corpus import Corpus
from termlens.text.trie import Matches, Trie

MOST_COMPARED = 4  # up to this many ids are looked for by comparing, which beats a table


def positions_of(ids: Ints, wanted: Bools) -> Ints:
    """Where in a stream of ``ids`` those flagged in ``wanted`` stand."""
    listed = np.flatnonzero(wanted)

    def scan(part: slice) -> Ints:
        if len(listed) > MOST_COMPARED:
            hits = wanted.take(ids[part])
        else:
            hits = np.zeros(part.stop - part.start, bool)
            for each in listed.tolist():
                hits |= ids[part] == each
        found: Ints = flagged(hits) + part.start
        return found

    return np.concatenate(in_parallel(scan, blocks(len(ids), 4 * BLOCK)))


class Sequences:
    """Some sequences of a corpus's word ids, ready to be found in any of its text.

    A match never spans punctuation. A sequence with a negative id matches nothing, and of two
    equal sequences the later is reported. ``same_as`` maps each word to the id it is read as.
    """

    def __init__(
        self, corpus: Corpus, sequences: Sequence[Sequence[int]], same_as: Ints | None = None
    ) -> None:
        size = len(corpus.kinds) if same_as is None else int(same_as.max(initial=0)) + 1
        self._corpus = corpus
        self._word_of = corpus.fold if same_as is None else same_as[corpus.fold]
        alone, opens, longer = np.full(size, -1), np.zeros(size, bool), []
        for number, sequence in enumerate(sequences):
            if sequence and min(sequence) >= 0 and max(sequence) < size:
                opens[sequence[0]] = True
                if len(sequence) == 1:
                    alone[sequence[0]] = number
                else:
                    longer.append(number)
        self._alone, self._opens = alone, opens[self._word_of]
        words = np.array([word for number in longer for word in sequences[number]], np.int64)
        bounds = offsets_of(np.array([len(sequences[number]) for number in longer], np.int64))
        self._trie = Trie(words, bounds, np.array(longer, np.int64), size)

    def among(self, ids: Ints, marks: NDArray[np.uint8], part: slice | None = None) -> Matches:
        """Every match, overlapping or not, in some whole sentences, or that starts in a ``part``
        of them. Those of one sequence are in order."""

        def words_at(positions: Ints) -> Ints:
            return self._word_of.take(ids.take(positions, mode="clip"))

        part = part or slice(0, None)
        starts = positions_of(ids[part], self._opens) + part.start
        first = words_at(starts)
        which = self._alone.take(first)
        whole = np.flatnonzero(which >= 0)
        words = Matches(starts.take(whole), np.ones(len(whole), np.int64), which.take(whole))
        starts = starts.take(self._trie.may_open(first, words_at(starts + 1)))
        return Matches.join([words, self._trie.walk(starts, words_at, marks)])

    def everywhere(self) -> Matches:
        ids, marks = self._corpus.ids, self._corpus.marks
        parts = blocks(len(ids) if self._opens.any() else 0, 4 * BLOCK)
        return Matches.join(in_parallel(lambda part: self.among(ids, marks, part), parts))


def find_sequences(
    corpus: Corpus, sequences: Sequence[Sequence[int]], same_as: Ints | None = None
) -> Matches:
    return Sequences(corpus, sequences, same_as).everywhere()


def longest_first(matches: Matches, n_tokens: int) -> Matches:
    """Matches that do not overlap, in stream order. The longer wins, and then the earlier."""
    order = np.argsort(matches.starts, kind="stable")
    starts, lengths = matches.starts.take(order), matches.lengths.take(order)
    is_clear = np.ones(len(order) + 1, bool)  # of all that start earlier
    is_clear[1:-1] = starts[1:] >= np.maximum.accumulate(starts + lengths)[:-1]
    stands = is_clear[:-1] & is_clear[1:]
    crowded, taken = flagged(~stands), np.zeros(n_tokens, bool)
    lengths = lengths.take(crowded)
    for length in np.flatnonzero(np.bincount(lengths))[::-1].tolist():
        group = crowded.compress(lengths == length)
        # What is taken is at least as long, so it covers an end of any match that it touches.
        own = starts.take(group)
        group = group.compress(~(taken.take(own) | taken.take(own + (length - 1))))
        group = group.compress(_earliest_first(starts.take(group), length))
        stands[group] = True
        taken[starts.take(group) + np.arange(length)[:, None]] = True
    return matches.take(order.compress(stands))


def _earliest_first(starts: Ints, length: int) -> Bools:
    """Which of some matches of one length, in order, stand if the earlier always wins."""
    stands = np.ones(len(starts), bool)
    stands[1:] = starts[1:] - starts[:-1] >= length
    if stands.all():
        return stands
    # The first match to start after the end of one that stands, stands too. The jumps double.
    jump = np.append(starts.searchsorted(starts + length), len(starts))
    stands = np.append(stands, True)
    while not stands.take(reached := jump.compress(stands)).all():
        stands[reached] = True
        jump = jump.take(jump)
    return stands[:-1]


def find_phrase(corpus: Corpus, words: Sequence[str]) -> Matches:
    """The places where some folded words stand in a row, none overlapping another."""
    matches = find_sequences(corpus, [[corpus.word_id(word) for word in words]])
    return longest_first(matches, len(corpus.ids))


def distinct_runs(corpus: Corpus, starts: Ints, lengths: Ints) -> list[str]:
    """The different ways in which some runs of tokens are worded."""
    found: list[str] = []
    for length in np.unique(lengths[lengths > 0]).tolist():
        words = corpus.words_at(starts[lengths == length, None] + np.arange(length))
        found += map(" ".join, corpus.words[np.unique(words, axis=0)])
    return found
