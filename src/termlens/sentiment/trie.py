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
        # A level has a sorted key for each prefix of its length, and the string that ends there.
        self._levels: list[tuple[Ints, Ints]] = []
        nodes = ids[at - 1].astype(np.int64)
        while len(rows):
            keys, nodes = np.unique(nodes * self._size + ids[at], return_inverse=True)
            done = at + 1 == ends
            ending = np.full(len(keys), -1)
            ending[nodes[done]] = rows[done]
            self._levels.append((keys, ending))
            rows, nodes, at, ends = rows[~done], nodes[~done], at[~done] + 1, ends[~done]

    def number(self, words: pa.Array) -> NDArray[np.uint32]:
        """Folded words as ``find`` wants them: 0 for one that is in no expression."""
        return (pc.index_in(words, self.words).fill_null(-1).to_numpy() + 1).astype(np.uint32)

    def find(self, words: NDArray[np.uint32], marks: NDArray[np.uint8]) -> Matches:
        """Every match that spans no punctuation. The last token must have a mark."""
        starts = np.flatnonzero(self._may_start.take(_hash(words[:-1], words[1:])))
        nodes = words[starts].astype(np.int64)
        found = [(starts[:0], starts[:0], starts[:0])]
        for length, (keys, ending) in enumerate(self._levels, 2):
            going = np.flatnonzero(marks[starts + (length - 2)] == 0)
            starts = starts[going]
            wanted = nodes[going] * self._size + words[starts + (length - 1)]
            nodes = np.searchsorted(keys[:-1], wanted)
            going = np.flatnonzero(keys[nodes] == wanted)
            starts, nodes = starts[going], nodes[going]
            if not len(starts):
                break
            done = np.flatnonzero(ending[nodes] >= 0)
            found.append((starts[done], np.full(len(done), length), ending[nodes[done]]))
        return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _hash(first: Ints, second: Ints) -> Ints:
    mixed = first.astype(np.uint32, copy=False) << np.uint32(16)
    mixed += second.astype(np.uint32, copy=False)
    mixed *= _SCRAMBLE
    mixed >>= np.uint32(32 - FILTER_BITS)
    return mixed
