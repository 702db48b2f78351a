"""Results derived from a state, cached on just the parts of it that they read.

A ``@derived`` function takes a ``Snapshot`` and reads ``now.state``. Each read is recorded, those
of the derived functions that it calls included, and its result stands for as long as those
parts of the state stay equal. No result lists its dependencies, so none can forget one.
"""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, update_wrapper
from operator import attrgetter
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from termlens.core.progress import report
from termlens.engine.state import State

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")

KEPT_RESULTS = 2  # for each function: the current one, and the one that Undo goes back to


def same(old: object, new: object) -> bool:
    try:
        return old is new or (type(old) is type(new) and bool(old == new))
    except ValueError:  # they hold arrays, and are not the same object
        return False


class Reads(dict[Callable[[State], Any], Any]):
    """Parts of a state that some work has read, with the values it saw."""

    def hold_in(self, state: State) -> bool:
        return all(same(seen, part(state)) for part, seen in list(self.items()))


@dataclass
class _Shelf:
    """One function's results, the latest used first, and the lock held while one is computed."""

    entries: list[tuple[Hashable, Reads, Any]] = field(default_factory=list)
    computing: threading.RLock = field(default_factory=threading.RLock)


class Cache(dict[object, _Shelf]):
    """The results that some snapshots share."""


@cache
def _getter(name: str) -> Callable[[State], Any]:
    return attrgetter(name)


class _Recorder:
    def __init__(self, now: "Snapshot") -> None:
        self._now = now

    def __getattr__(self, name: str) -> Any:
        return self._now.read(_getter(name))


class Snapshot:
    """One state and the results derived from it. Each thread uses a snapshot of its own."""

    def __init__(
        self, state: State, cache: Cache | None = None, reads: Reads | None = None
    ) -> None:
        self._state = state
        self._cache = Cache() if cache is None else cache
        self._open: list[Reads] = [] if reads is None else [reads]

    @property
    def state(self) -> State:
        """The state, to read fields from. To make another from it, use ``Workspace.edit``."""
        return cast(State, _Recorder(self))

    def read(self, part: Callable[[State], Value]) -> Value:
        """Some part of the state. Pass the same function each time, since it keys the record."""
        value = part(self._state)
        self._note(Reads({part: value}))
        return value

    def part(self, path: str) -> Any:
        """A nested field such as "terms.language", to depend on it and not on its neighbours."""
        return self.read(_getter(path))

    def unrecorded(self) -> "Snapshot":
        """The same state and results, for a look that no result should come to depend on."""
        return Snapshot(self._state, self._cache)

    @contextmanager
    def selecting(self, **selection: Any) -> Iterator["Snapshot"]:
        """The same state under another selection. All else that is read there counts here too."""
        reads = Reads()
        try:
            yield Snapshot(replace(self._state, **selection), self._cache, reads)
        finally:
            replaced = {_getter(name) for name in selection}
            for part in reads.keys() - replaced:
                self.read(part)

    @contextmanager
    def recording(self) -> Iterator[Reads]:
        self._open.append(reads := Reads())
        try:
            yield reads
        finally:
            self._open.pop()

    def outdated_in(self, state: State) -> bool:
        """Whether the innermost result being computed would be of no use in another state."""
        return bool(self._open) and not self._open[-1].hold_in(state)

    def _note(self, reads: Reads) -> None:
        for reader in self._open:
            reader.update(reads)


class Derived(Generic[Arguments, Value]):
    def __init__(
        self, compute: Callable[Concatenate[Snapshot, Arguments], Value], keep: int
    ) -> None:
        self._compute, self._keep = compute, keep
        update_wrapper(self, compute)

    def __call__(self, now: Snapshot, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        shelf, key = now._cache.setdefault(self, _Shelf()), (args, tuple(kwargs.items()))
        if found := self._find(now, shelf, key):
            return found[0]
        while not shelf.computing.acquire(timeout=0.05):
            report("Working…")
        try:
            if found := self._find(now, shelf, key):
                return found[0]
            with now.recording() as reads:
                value = self._compute(now, *args, **kwargs)
            shelf.entries = [(key, reads, value), *shelf.entries][: self._keep]
        finally:
            shelf.computing.release()
        return value

    def peek(
        self, now: Snapshot, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Value | None:
        """The result if it is already known, with no work done."""
        found = self._find(now, now._cache.get(self, _Shelf()), (args, tuple(kwargs.items())))
        return found[0] if found else None

    def _find(self, now: Snapshot, shelf: _Shelf, key: Hashable) -> tuple[Value] | None:
        for entry in shelf.entries:
            if same(entry[0], key) and entry[1].hold_in(now._state):
                if shelf.computing.acquire(blocking=False):
                    shelf.entries = sorted(shelf.entries, key=lambda other: other is not entry)
                    shelf.computing.release()
                now._note(entry[1])
                return (entry[2],)
        return None


def derived(
    compute: Callable[Concatenate[Snapshot, Arguments], Value],
) -> Derived[Arguments, Value]:
    """Cache a pure function of a snapshot and plain arguments. Never change what it returns."""
    return Derived(compute, KEPT_RESULTS)


def derived_many(
    compute: Callable[Concatenate[Snapshot, Arguments], Value],
) -> Derived[Arguments, Value]:
    """As ``derived``, for small results that are asked for with many different arguments."""
    return Derived(compute, 16)
