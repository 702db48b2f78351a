"""Match thousands of expressions in a token stream.

``text.matching`` builds its trie anew for each corpus, in Python, which suits a few phrases.
This one is built by array operations and apart from any corpus, as a live lexicon edit needs.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Ints
from termlens.text.matching import Matches

FILTER_BITS = 18
TABLE_BITS = 19
_WIDE_SCRAMBLE = 0x61C8864680B583EB
_SCRAMBLE = np.uint32(2_654_435_761)  # Knuth's multiplicative hash


class Trie:
    """Those of some strings that have two or more words. Of equal strings, the first counts."""

    def __init__(self, strings: pa.Array) -> None:
        rows = np.flatnonzero(pc.match_substring(strings, " "))[::-1]
        split = pc.split_pattern(strings.take(rows), " ")
        encoded = pc.dictionary_encode(split.flatten())
        self.words: pa.Array = encoded.dictionary
        self._size = len(self.words) + 1
        ids, bounds = encoded.indices.to_numpy() + 1, split.offsets.to_numpy()
        at, ends = bounds[:-1] + 1, bounds[1:]
        self._may_start = np.zeros(1 << FILTER_BITS, bool)
        self._may_start[_hash(ids[at - 1], ids[at])] = True
        # An edge's key is node * size + word. A word is a node too, and edge e leads to size + e.
        keys, endings = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        nodes, count = ids[at - 1].astype(np.int64), 0
        while len(rows):
            level, edges = np.unique(nodes * self._size + ids[at], return_inverse=True)
            done = at + 1 == ends
            keys.append(level)
            endings.append(np.full(len(level), -1))
            endings[-1][edges[done]] = rows[done]
            nodes, count = edges[~done] + (self._size + count), count + len(level)
            rows, at, ends = rows[~done], at[~done] + 1, ends[~done]
        self._keys = np.concatenate([*keys, [np.iinfo(np.int64).max]])  # sorted
        self._endings = np.concatenate(endings)
        self._goes_on = np.zeros(self._size + count, bool)
        self._goes_on[self._keys[:-1] // self._size] = True
        self._goes_on = self._goes_on[self._size :]
        # A hash table of the edges. A slot that several share sends its readers to the keys.
        slots = _slot(self._keys[:-1])
        self._table = np.full(1 << TABLE_BITS, count, np.int32)
        self._table[slots] = np.arange(count)
        self._table[slots[self._table[slots] != np.arange(count)]] = -1

    def number(self, words: pa.Array) -> NDArray[np.uint32]:
        """Folded words as ``find`` wants them: 0 for one that is in no expression."""
        return np.asarray(pc.index_in(words, self.words).fill_null(-1)).astype(
            np.uint32
        ) + np.uint32(1)

    def find(self, words: Ints, marks: NDArray[np.uint8]) -> Matches:
        """Every match that spans no punctuation. The last token must have a mark."""
        starts = np.flatnonzero(self._may_start.take(_hash(words[:-1], words[1:])))
        starts = starts.take(np.flatnonzero(marks.take(starts) == 0))
        nodes, last = words.take(starts).astype(np.int64), starts + 1
        found, length = [(starts[:0], starts[:0], starts[:0])], 2
        while len(last):
            wanted = nodes * self._size + words.take(last)
            edges = self._table.take(_slot(wanted)).astype(np.intp)
            shared = np.flatnonzero(edges < 0)
            edges[shared] = np.searchsorted(self._keys, wanted.take(shared))
            real = np.flatnonzero(self._keys.take(edges) == wanted)
            edges, last = edges.take(real), last.take(real)
            endings = self._endings.take(edges)
            done = np.flatnonzero(endings >= 0)
            found.append(
                (last.take(done) + (1 - length), np.full(len(done), length), endings.take(done))
            )
            going = np.flatnonzero(self._goes_on.take(edges) & (marks.take(last) == 0))
            nodes, last, length = edges.take(going) + self._size, last.take(going) + 1, length + 1
        return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _slot(keys: Ints) -> Ints:
    slots: Ints = (keys * _WIDE_SCRAMBLE) >> 40 & (1 << TABLE_BITS) - 1
    return slots


def _hash(first: Ints, second: Ints) -> Ints:
    mixed = first.astype(np.uint32, copy=False) << np.uint32(16)
    mixed += second.astype(np.uint32, copy=False)
    mixed *= _SCRAMBLE
    mixed >>= np.uint32(32 - FILTER_BITS)
    return mixed
