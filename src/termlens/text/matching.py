"""Find many sequences of words at once in a token stream."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import BLOCK, Bools, Ints, blocks, in_parallel, ranges
from termlens.text.corpus import Corpus


class Matches(NamedTuple):
    """Where each match starts, how many tokens it has, and which sequence it is."""

    starts: Ints
    lengths: Ints
    which: Ints

    def take(self, keep: Ints | Bools) -> "Matches":
        return Matches(self.starts[keep], self.lengths[keep], self.which[keep])


def positions_of(ids: Ints, wanted: Bools) -> Ints:
    """Where in a stream of ``ids`` those flagged in ``wanted`` stand."""
    few = np.flatnonzero(wanted).tolist() if wanted.sum() == 1 else None

    def scan(part: slice) -> Ints:
        hits = ids[part] == few[0] if few else wanted.take(ids[part])
        found: Ints = np.flatnonzero(hits) + part.start
        return found

    return np.concatenate(in_parallel(scan, blocks(len(ids), 4 * BLOCK)))


def find_sequences(
    corpus: Corpus, sequences: Sequence[Sequence[int]], same_as: Ints | None = None
) -> Matches:
    """Every match, overlapping or not, of some sequences of word ids; shortest first.

    A match never spans punctuation. A sequence with a negative id matches nothing, and of two
    equal sequences the later is reported. ``same_as`` maps each word to the id it is read as.
    """
    size = len(corpus.kinds) if same_as is None else int(same_as.max(initial=0)) + 1
    edges: dict[int, int] = {}  # a trie: node * size + word -> node, with 0 as the root
    ending = [-1]
    for number, sequence in enumerate(sequences):
        if sequence and min(sequence) >= 0 and max(sequence) < size:
            node = 0
            for word in sequence:
                node = edges.setdefault(node * size + int(word), len(ending))
                if node == len(ending):
                    ending.append(-1)
            ending[node] = number
    empty = np.empty(0, np.int64)
    if not edges:
        return Matches(empty, empty, empty)

    keys, targets = np.array(sorted(edges.items())).T
    ends, has_more = np.array(ending), np.zeros(len(ending), bool)
    has_more[keys // size] = True
    from_root, can_follow = np.zeros(size, np.int64), np.zeros(size, bool)
    from_root[keys[keys < size]] = targets[keys < size]
    can_follow[keys[keys >= size] % size] = True
    word_of = corpus.fold if same_as is None else same_as[corpus.fold]

    node_of = from_root[word_of]
    can_start, known = node_of > 0, pa.array(keys)

    def walk(part: slice) -> list[tuple[Ints, Ints, Ints]]:
        """The matches of each length that start in a part of the stream."""
        starts = positions_of(corpus.ids[part], can_start) + part.start
        nodes = node_of.take(corpus.ids.take(starts))
        found: list[tuple[Ints, Ints, Ints]] = [(empty, empty, empty)]
        while len(starts):
            length = len(found)
            done = np.flatnonzero(ends.take(nodes) >= 0)
            found.append((starts[done], np.full(len(done), length), ends[nodes[done]]))
            unbroken = corpus.marks.take(starts + (length - 1)) == 0
            going = np.flatnonzero(has_more.take(nodes) & unbroken)
            words = word_of.take(corpus.ids.take(starts.take(going) + length))
            likely = np.flatnonzero(can_follow.take(words))
            going = going.take(likely)
            wanted = nodes.take(going) * size + words.take(likely)
            edge = pc.index_in(wanted, known).fill_null(-1).to_numpy()
            hit = np.flatnonzero(edge >= 0)
            starts, nodes = starts[going[hit]], targets[edge[hit]]
        return found

    walks = in_parallel(walk, blocks(len(corpus.ids), 4 * BLOCK))
    by_length = [each for level in zip_longest(*walks) for each in level if each is not None]
    return Matches(*map(np.concatenate, zip(*by_length, strict=True)))


def longest_first(matches: Matches, n_tokens: int) -> Matches:
    """Matches that do not overlap, in stream order. The longer wins, and then the earlier."""
    taken = np.zeros(n_tokens, bool)
    kept = [np.empty(0, np.intp)]
    for length in np.flatnonzero(np.bincount(matches.lengths))[::-1].tolist():
        group = np.flatnonzero(matches.lengths == length)
        group = group[np.argsort(matches.starts[group], kind="stable")]
        # What is taken is at least as long, so it covers an end of any match that it touches.
        starts = matches.starts[group]
        group = group[~(taken[starts] | taken[starts + (length - 1)])]
        starts = matches.starts[group]
        free = np.ones(len(group), bool)
        reach = -1
        for late in (np.flatnonzero(np.diff(starts) < length) + 1).tolist():
            if free[late - 1]:
                reach = int(starts[late - 1]) + length
            free[late] = starts[late] >= reach
        kept.append(group[free])
        taken[ranges(starts[free], np.full(free.sum(), length))] = True
    winners = np.concatenate(kept)
    return matches.take(winners[np.argsort(matches.starts[winners], kind="stable")])


def find_phrase(corpus: Corpus, words: Sequence[str]) -> Matches:
    """The places where some folded words stand in a row, none overlapping another."""
    matches = find_sequences(corpus, [[corpus.word_id(word) for word in words]])
    return longest_first(matches, len(corpus.ids))
