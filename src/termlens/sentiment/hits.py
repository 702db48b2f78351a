"""The lexicon's terms in a block, as the rules work on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, Scalar, flagged, ranges
from termlens.core.lazy import lazy
from termlens.sentiment.block import TextBlock, count_before
from termlens.sentiment.digests import number_rows
from termlens.sentiment.entries import INTENSIFIER, REMOVED, SENTIMENT, Entries
from termlens.sentiment.lexicon import MAX_SCORE
from termlens.sentiment.phrases import PhraseKinds, Phrases
from termlens.sentiment.rules import Rule
from termlens.sentiment.separable import join_particles
from termlens.text.matching import longest_first
from termlens.text.trie import Matches

MOST_INTENSIFIERS = 4


class LexiconHits:
    """Matches in stream order, none overlapping. Rules change the arrays in place.

    ``at`` and ``end`` are a term's first and last token; ``first`` and ``last`` grow to take in
    the words that changed its score. Only hits that are ``scored`` become phrases.
    """

    def __init__(self, text: TextBlock, of_spelling: Ints) -> None:
        self.text, self.entries = text, (entries := text.entries)
        found = of_spelling.take(text.ids)
        join_particles(text, found)
        long = _overlay(found, _expressions(text), entries)
        is_start = found >= 0
        self.at: Ints = flagged(is_start)
        self._earlier = count_before(is_start)
        self.end = self.at.copy()
        self.end[self.before(long.starts)] += long.lengths - 1
        self.first, self.last = self.at.copy(), self.end.copy()
        self.entry = found.take(self.at).astype(np.intp)
        self.kind, self.edited = entries.kind.take(self.entry), entries.own.take(self.entry)
        self.base = entries.value.take(self.entry)
        self.scored: Bools = (self.kind == SENTIMENT) & (self.base != 0)
        self.intensity, self.factor, self.weight = np.ones((3, len(self.at)))
        self.rules = np.zeros(len(self.at), np.uint64)
        # Whether each hit comes straight after the one before, with a last entry of False.
        self.joined = np.zeros(len(self.at) + 1, bool)
        self.joined[1:-1] = (self.at[1:] - self.end[:-1] == 1) & text.runs_on(self.end[:-1])

    def apply(self, rule: Rule, which: Ints) -> None:
        """Apply a rule to some hits, once each however often they are listed."""
        if not len(which):
            return
        self.rules[which] |= rule.bit
        if rule.factor != 1:
            self.factor[which] *= rule.factor
        if rule.weight != 1:
            self.weight[which] *= rule.weight

    def silence(self, which: Ints) -> None:
        """Leave some hits unscored, unless they are the user's."""
        self.scored[which[~self.edited[which]]] = False

    def positive(self, which: Ints) -> Bools:
        """Whether some hits are positive as the rules so far have left them."""
        return self.base[which] * self.factor[which] > 0

    def cued(self, lists: str) -> Ints:
        """The hits whose last word is in some cue lists."""
        return flagged(self.text.classes.listed(lists).take(self._last_classes))

    @lazy
    def _last_classes(self) -> Ints:
        return self.text.classes_at(self.end)

    def starts_with(self, lists: str) -> Bools:
        """Whether each hit's first word is in some cue lists."""
        return self.text.classes.listed(lists).take(self._first_classes)

    @lazy
    def shape(self) -> NDArray[np.uint8]:
        """How each hit's first word is written."""
        return self.text.classes.shape.take(self._first_classes)

    @lazy
    def _first_classes(self) -> Ints:
        return self.text.classes_at(self.at)

    def before(self, positions: Ints) -> Ints:
        """How many hits start before each of some tokens, which is the number of the next."""
        return self._earlier.take(positions)

    def starting_at(self, positions: Ints) -> Ints:
        """The hit that starts at each of some tokens, or -1."""
        found = self.before(positions)
        return np.where(self.before(positions + 1) > found, found, -1)

    def holding(self, positions: Ints) -> Ints:
        """The hit that covers each of some tokens, or -1."""
        found = self.before(positions + 1) - 1
        return np.where(self.look(self.end, found) >= positions, found, -1)

    @staticmethod
    def look(column: NDArray[Scalar], which: Ints) -> NDArray[Scalar]:
        """``column[which]``, with zero for -1."""
        if not len(column):
            return np.zeros(len(which), column.dtype)
        values: NDArray[Scalar] = column.take(which) * (which >= 0)
        return values

    def between(self, starts: Ints, ends: Ints) -> Ints:
        """The scored hits that start inside any of some spans of tokens, ends included."""
        low, high = self.before(starts), self.before(ends + 1)
        order = flagged(low < high)
        if not len(order):
            return order
        order = order.take(np.argsort(low.take(order), kind="stable"))
        low, high = low[order], np.maximum.accumulate(high[order])
        low[1:] = np.maximum(low[1:], high[:-1])  # spans may overlap; this keeps the work linear
        inside = ranges(low, np.maximum(high - low, 0))
        return inside.compress(self.scored.take(inside))

    def intensify(self) -> None:
        """Multiply each scored hit by the intensifiers that run up to it."""
        is_intensifier = self.kind == INTENSIFIER
        targets = flagged(self.scored[1:] & self.joined[1:-1] & is_intensifier[:-1]) + 1
        for step in range(1, MOST_INTENSIFIERS + 1):
            targets = targets[self.joined[targets - step + 1]]
            targets = targets[is_intensifier[targets - step]]
            self.intensity[targets] *= self.base[targets - step]
            self.first[targets] = np.minimum(self.first[targets], self.at[targets - step])

    def phrases(self) -> Phrases:
        keep = flagged(self.scored)
        at, first, last = self.at.take(keep), self.first.take(keep), self.last.take(keep)
        # A phrase gives up the words that belong to its neighbours, so that none overlap.
        last[:-1] = np.minimum(last[:-1], at[1:] - 1)
        first[1:] = np.maximum(first[1:], last[:-1] + 1)
        before, after = at - first, last - at
        columns: list[NDArray[Any]] = [self.entry, self.base, self.intensity]
        columns += [self.factor, self.weight, self.rules]
        kind, examples = number_rows([before << 32 | after, *(each.take(keep) for each in columns)])
        entry, base, intensity, factor, weight, rules = (each[keep[examples]] for each in columns)
        score = (base * intensity * factor).clip(-MAX_SCORE, MAX_SCORE) + 0.0  # never -0.0
        entry, before, after = np.array([entry, before[examples], after[examples]], np.int32)
        kinds = PhraseKinds(entry, before, after, base, intensity, rules, score, weight)
        return Phrases(self.text.in_corpus(at), kind.astype(np.int32), kinds)


def _expressions(text: TextBlock) -> Matches:
    """The terms of several words, none overlapping, with ``which`` as the entry."""
    found = text.expressions()
    found = found.take(flagged(text.entries.kind.take(found.which) != REMOVED))
    return longest_first(found, text.size)


def _overlay(found: Ints, long: Matches, entries: Entries) -> Matches:
    """Put expressions in the place of their words in ``found``, and return those that stand.

    Under the context rules, a built-in expression that scores 0 does not hide a user's word.
    """
    inside = ranges(long.starts, long.lengths)
    words = found[inside]
    found[inside] = -1
    if entries.context and entries.own.any():
        owners = np.arange(len(long.which)).repeat(long.lengths)
        hiding = (entries.kind == SENTIMENT) & (entries.value == 0) & ~entries.own
        shown = (words >= 0) & entries.own[words] & hiding[long.which[owners]]
        found[inside[shown]] = words[shown]
        long = long.take(np.bincount(owners[shown], minlength=len(long.which)) == 0)
    found[long.starts] = long.which
    return long
