"""Scored phrases as arrays: a place and a kind for each, and a small table of the kinds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats, Ints, count_ids, gather, offsets_of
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
        used = count_ids(self.kind, len(self.kinds.entry)) > 0
        numbers = np.cumsum(used, dtype=np.int32) - np.int32(1)
        return Phrases(self.at, gather(numbers, self.kind), self.kinds.take(np.flatnonzero(used)))

    @staticmethod
    def join(parts: "Sequence[Phrases]") -> "Phrases":
        if len(parts) == 1:
            return parts[0]
        kinds, numbers = merge_kinds(parts)
        kind = [gather(own, part.kind) for own, part in zip(numbers, parts, strict=True)]
        return Phrases(np.concatenate([part.at for part in parts]), np.concatenate(kind), kinds)


def merge_kinds(parts: Sequence[Phrases]) -> tuple[PhraseKinds, list[NDArray[np.int32]]]:
    """The distinct kinds of some parts, and the numbers that each part's own have among them."""
    tables = [part.kinds for part in parts]
    kinds = PhraseKinds._make(map(np.concatenate, zip(*tables, strict=True)))
    numbers, examples = number_rows(kinds)
    bounds = offsets_of(np.array([len(table.entry) for table in tables]))
    return kinds.take(examples), np.split(numbers.astype(np.int32), bounds[1:-1])
