"""Scored phrases as arrays, kept so that an edit copies few of them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats, Ints, in_parallel, ranges

Column = TypeVar("Column")

DETAILS = {
    "first": np.int32,
    "last": np.int32,
    "base": np.float64,
    "intensity": np.float64,
    "rules": np.uint64,
    "score": np.float64,
    "weight": np.float64,
}


def _empty_columns(room: int) -> dict[str, NDArray[Any]]:
    """In one block, which goes back to the system when it is freed, as smaller ones may not."""
    block = np.empty((len(DETAILS), room), np.uint64)
    rows = zip(DETAILS.items(), block, strict=True)
    return {name: row.view(kind)[:room] for (name, kind), row in rows}


class PhraseStore:
    """The details of phrases. It is only added to, so the results of many edits can share it."""

    def __init__(self, room: int = 0) -> None:
        self.columns = _empty_columns(room)
        self.size = 0
        self._adding = threading.Lock()

    def add(self, at: Ints, entry: Ints, **details: NDArray[Any]) -> "Phrases":
        with self._adding:
            start, stop = self.size, self.size + len(at)
            if stop > len(self.columns["score"]):
                longer = _empty_columns(2 * stop)
                for name, column in longer.items():
                    column[:start] = self.columns[name][:start]
                self.columns = longer
            for name, column in self.columns.items():
                column[start:stop] = details[name]
            self.size = stop
        return Phrases(at, entry, np.arange(start, stop, dtype=np.int32), self)


class _Detail(Generic[Column]):
    """A column that is gathered from the store whenever it is read."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, phrases: "Phrases", _: type) -> Column:
        return phrases.store.columns[self._name].take(phrases.slots)  # type: ignore[return-value]


@dataclass(frozen=True)
class Phrases:
    """Phrases in stream order, with an entry a phrase in each array. To read the details of a
    few, ``take`` them first.

    ``score`` is ``base`` x ``intensity`` x the factors of the flagged ``rules``, within limits.
    """

    at: Ints  # the first token of the term
    entry: Ints
    slots: Ints  # in the store
    store: PhraseStore

    first = _Detail[Ints]()  # the first and last token, with the negator and intensifiers
    last = _Detail[Ints]()
    base = _Detail[Floats]()
    intensity = _Detail[Floats]()
    rules = _Detail[NDArray[np.uint64]]()
    score = _Detail[Floats]()
    weight = _Detail[Floats]()

    def __len__(self) -> int:
        return len(self.at)

    def take(self, which: Ints | Bools | slice) -> "Phrases":
        return Phrases(self.at[which], self.entry[which], self.slots[which], self.store)

    def copied(self, store: PhraseStore, **changes: NDArray[Any]) -> "Phrases":
        """These phrases in another store, perhaps with other details."""
        kept = {name: getattr(self, name) for name in DETAILS if name not in changes}
        return store.add(self.at, self.entry, **kept, **changes)

    def splice(self, starts: Ints, stops: Ints, others: "Phrases") -> "Phrases":
        """These phrases with those of some sorted spans of tokens replaced by ``others``, which
        must be in the same store."""
        low, high = np.searchsorted(self.at, starts), np.searchsorted(self.at, stops)
        before = np.searchsorted(others.at, starts)
        counts = np.diff(before, append=len(others))
        old = ranges(low, high - low)
        new = ranges(low - np.searchsorted(old, low) + before, counts)
        stays, filled = np.ones(len(self), bool), np.ones(len(self) - len(old) + len(new), bool)
        stays[old], filled[new] = False, False

        def splice(name: str) -> Ints:
            column = np.empty(len(filled), np.int32)
            column[filled], column[new] = getattr(self, name)[stays], getattr(others, name)
            return column

        at, entry, slots = in_parallel(splice, _OWN)
        return Phrases(at, entry, slots, self.store)

    @staticmethod
    def join(parts: "Sequence[Phrases]") -> "Phrases":
        """Phrases of one store, end to end."""
        at, entry, slots = (
            np.concatenate([getattr(each, name) for each in parts]) for name in _OWN
        )
        return Phrases(at, entry, slots, parts[0].store)


_OWN = ("at", "entry", "slots")
