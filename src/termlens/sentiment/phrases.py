"""Scored phrases as arrays: a place and a kind for each, and a small table of the kinds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats, Ints, in_parallel, offsets_of, ranges
from termlens.sentiment.digests import number_rows

Column = TypeVar("Column")


class PhraseKinds(NamedTuple):
    """All that there is to a phrase but its place. A million phrases have a few thousand kinds.

    ``score`` is ``base`` x ``intensity`` x the factors of the flagged ``rules``, within limits.
    """

    entry: Ints
    before: Ints  # how many tokens it reaches back from the first of its term
    after: Ints  # and forward
    base: Floats
    intensity: Floats
    rules: NDArray[np.uint64]
    score: Floats
    weight: Floats

    def take(self, which: Ints) -> "PhraseKinds":
        return PhraseKinds._make(column.take(which) for column in self)


class _OfKind(Generic[Column]):
    """A column that is gathered from the kinds whenever it is read."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, phrases: "Phrases", _: type) -> Column:
        return getattr(phrases.kinds, self._name).take(phrases.kind)  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Phrases:
    """Phrases in stream order. To read the columns of a few, ``take`` them first."""

    at: Ints  # the first token of the term
    kind: Ints
    kinds: PhraseKinds

    entry = _OfKind[Ints]()
    base = _OfKind[Floats]()
    intensity = _OfKind[Floats]()
    rules = _OfKind[NDArray[np.uint64]]()
    score = _OfKind[Floats]()
    weight = _OfKind[Floats]()

    @property
    def first(self) -> Ints:
        """The first token, with the negator and intensifiers."""
        return self.at - self.kinds.before.take(self.kind)

    @property
    def last(self) -> Ints:
        return self.at + self.kinds.after.take(self.kind)

    def __len__(self) -> int:
        return len(self.at)

    def take(self, which: Ints | Bools | slice) -> "Phrases":
        return Phrases(self.at[which], self.kind[which], self.kinds)

    def with_kinds(self, **columns: NDArray[Any]) -> "Phrases":
        return replace(self, kinds=self.kinds._replace(**columns))

    def compacted(self) -> "Phrases":
        """Without the kinds that no phrase has."""
        used = self._used_kinds()
        return Phrases(self.at, used.searchsorted(self.kind), self.kinds.take(used))

    def _used_kinds(self) -> Ints:
        used = np.zeros(len(self.kinds.entry), bool)
        used[self.kind] = True
        return np.flatnonzero(used)

    def splice(self, offsets: Ints, replacements: "Sequence[Replacement]") -> "Phrases":
        """These phrases, with others in place of those of some sentences, which are in order.

        The phrases of sentence ``s`` are ``offsets[s]:offsets[s + 1]``.
        """
        used = self._used_kinds()
        others = [each.phrases.kinds for each in replacements]
        kinds, (kept, *numbers) = _merged([self.kinds.take(used), *others])
        renumbered = np.zeros(len(self.kinds.entry), np.int32)
        renumbered[used] = kept
        cuts = [0, *(offsets[each.sentences[0]] for each in replacements[1:]), len(self)]

        def splice(number: int) -> tuple[Ints, Ints]:
            sentences, counts, new = replacements[number]
            old = self.take(slice(cuts[number], cuts[number + 1]))
            # A stretch of old phrases comes before each sentence's new ones, and after the last.
            starts, lengths = np.zeros((2, 2 * len(sentences) + 1), np.intp)
            starts[2::2] = offsets[1:].take(sentences) - cuts[number]
            lengths[::2] = np.append(offsets.take(sentences) - cuts[number], len(old)) - starts[::2]
            starts[1::2], lengths[1::2] = offsets_of(counts)[:-1] + len(old), counts
            order = ranges(starts, lengths)
            kind = np.append(renumbered.take(old.kind), numbers[number].take(new.kind))
            return np.append(old.at, new.at).take(order), kind.take(order)

        at, kind = zip(*in_parallel(splice, range(len(replacements))), strict=True)
        return Phrases(np.concatenate(at), np.concatenate(kind), kinds)

    @staticmethod
    def join(parts: "Sequence[Phrases]") -> "Phrases":
        if len(parts) == 1:
            return parts[0]
        kinds, numbers = _merged([part.kinds for part in parts])
        kind = [own.take(part.kind) for own, part in zip(numbers, parts, strict=True)]
        return Phrases(np.concatenate([part.at for part in parts]), np.concatenate(kind), kinds)


class Replacement(NamedTuple):
    """Some sentences in order, how many phrases each now has, and those phrases."""

    sentences: Ints
    counts: Ints
    phrases: Phrases


def _merged(tables: Sequence[PhraseKinds]) -> tuple[PhraseKinds, list[Ints]]:
    """The distinct kinds of some tables, and for each table the new number of each of its own."""
    joined = PhraseKinds._make(map(np.concatenate, zip(*tables, strict=True)))
    numbers, examples = number_rows(joined)
    bounds = offsets_of(np.array([len(table.entry) for table in tables]))
    return joined.take(examples), np.split(numbers.astype(np.int32), bounds[1:-1])
