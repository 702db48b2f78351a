"""Match thousands of sequences of words at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints

SPARE_BITS = 3  # the hash tables have this many more bits than their entries need
_WIDE_SCRAMBLE = 0x61C8864680B583EB
_SCRAMBLE = np.uint32(2_654_435_761)  # Knuth's multiplicative hash


class Matches(NamedTuple):
    """Where each match starts, how many tokens it has, and which sequence it is."""

    starts: Ints
    lengths: Ints
    which: Ints

    def take(self, keep: Ints | Bools | slice) -> "Matches":
        return Matches(self.starts[keep], self.lengths[keep], self.which[keep])

    @staticmethod
    def join(parts: "list[Matches]") -> "Matches":
        return Matches(*map(np.concatenate, zip(*parts, strict=True)))


class Trie:
    """Sequences of two or more words, given end to end as numbers and cut at ``bounds``.

    A match's ``which`` is its sequence's entry in ``names``: the last, if sequences are equal.
    """

    def __init__(self, words: Ints, bounds: Ints, names: Ints, n_words: int) -> None:
        self._size, at, ends = n_words, bounds[:-1] + 1, bounds[1:]
        # An edge's key is node * size + word. A word is a node too, and edge e leads to size + e.
        keys, endings = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        nodes, count = words[at - 1].astype(np.int64), 0
        while len(names):
            level, edges = np.unique(nodes * self._size + words[at], return_inverse=True)
            done = at + 1 == ends
            keys.append(level)
            endings.append(np.full(len(level), -1))
            endings[-1][edges[done]] = names[done]
            nodes, count = edges[~done] + (self._size + count), count + len(level)
            names, at, ends = names[~done], at[~done] + 1, ends[~done]
        self._keys = np.concatenate([*keys, [np.iinfo(np.int64).max]])  # sorted
        self._endings = np.concatenate(endings)
        parents = self._keys[:-1] // self._size - self._size
        self._goes_on = np.zeros(count, bool)
        self._goes_on[parents[parents >= 0]] = True
        self._bits = min(max(count.bit_length() + SPARE_BITS, 14), 24)
        self._openings = np.zeros(1 << self._bits - 1, bool)
        self._openings[self._pair_slot(words[bounds[:-1]], words[bounds[:-1] + 1])] = True
        # A hash table of the edges. A slot that several share sends its readers to the keys.
        slots = self._edge_slot(self._keys[:-1])
        self._table = np.full(1 << self._bits, count, np.int32)
        self._table[slots] = np.arange(count)
        self._table[slots[self._table[slots] != np.arange(count)]] = -1

    def may_open(self, first: Ints, second: Ints) -> Ints:
        """Which of some pairs of words may open a sequence. A few that do not get through."""
        return np.flatnonzero(self._openings.take(self._pair_slot(first, second)))

    def walk(
        self, starts: Ints, words_at: Callable[[Ints], Ints], marks: NDArray[np.uint8]
    ) -> Matches:
        """The matches from some tokens that span no punctuation. The last token needs a mark."""
        starts = starts.take(np.flatnonzero(marks.take(starts) == 0))
        nodes, last = words_at(starts).astype(np.int64), starts + 1
        found, length = [Matches(starts[:0], starts[:0], starts[:0])], 2
        while len(last):
            wanted = nodes * self._size + words_at(last)
            edges = self._table.take(self._edge_slot(wanted)).astype(np.intp)
            shared = np.flatnonzero(edges < 0)
            edges[shared] = np.searchsorted(self._keys, wanted.take(shared))
            real = np.flatnonzero(self._keys.take(edges) == wanted)
            edges, last = edges.take(real), last.take(real)
            endings = self._endings.take(edges)
            done = np.flatnonzero(endings >= 0)
            starts = last.take(done) + (1 - length)
            found.append(Matches(starts, np.full(len(done), length), endings.take(done)))
            going = np.flatnonzero(self._goes_on.take(edges) & (marks.take(last) == 0))
            nodes, last, length = edges.take(going) + self._size, last.take(going) + 1, length + 1
        return Matches.join(found)

    def _edge_slot(self, keys: Ints) -> Ints:
        slots: Ints = (keys * _WIDE_SCRAMBLE) >> 40 & (1 << self._bits) - 1
        return slots

    def _pair_slot(self, first: Ints, second: Ints) -> Ints:
        mixed = first.astype(np.uint32, copy=False) << np.uint32(16)
        mixed += second.astype(np.uint32, copy=False)
        mixed *= _SCRAMBLE
        mixed >>= np.uint32(33 - self._bits)
        return mixed
