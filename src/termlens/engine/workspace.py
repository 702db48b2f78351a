"""The current state, the edits that change it, and who is told when it does."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from termlens.engine.cache import Cache, Snapshot
from termlens.engine.filters import Filter
from termlens.engine.history import Step
from termlens.engine.state import State
from termlens.engine.worker import Worker

Value = TypeVar("Value")


class Workspace:
    """Safe to use from any thread. ``editable`` says whether the page may edit; Python always may.

    Each of ``savers`` is given the state that an edit leads to before it takes effect, and stops
    the edit by raising. Each of ``listeners`` is called after any change.
    """

    def __init__(self, state: State, editable: bool = True) -> None:
        self.state = state
        self.editable = editable
        self.worker = Worker()
        self.cache = Cache()
        self.savers: list[Callable[[State], None]] = []
        self.listeners: list[Callable[[], None]] = []
        self.done: list[Step] = []  # the way back from each edit, oldest first
        self.undone: list[Step] = []
        self.closed = False
        self._lock = threading.RLock()

    def snapshot(self, state: State | None = None) -> Snapshot:
        return Snapshot(state or self.state, self.cache)

    def current(self, result: Callable[[Snapshot], Value]) -> Value:
        """A result for the state as it stands, computed now or awaited from the worker."""
        return result(self.snapshot())

    def edit(self, label: str, change: Callable[[State], State]) -> None:
        """Make an edit that can be undone. ``label`` names it in the history."""
        with self._lock:
            new = change(self.state)
            back = Step.between(new, self.state, label)
            if back.changes:
                self._save(new)
                self.done.append(back)
                self.undone.clear()
                new = replace(new, revision=self.state.revision + 1)
            self._become(new)

    def set(self, label: str, **fields: Any) -> None:
        """An edit that replaces some fields of the state."""
        self.edit(label, lambda state: replace(state, **fields))

    def select(self, **fields: Any) -> None:
        """Change what is looked at: ``term``, ``feature``, ``filters``, ``lens`` or ``text``."""
        with self._lock:
            self._become(replace(self.state, **fields))

    def filter(self, *added: Filter, without: tuple[str, ...] = (), **fields: Any) -> None:
        """Add filters, each in place of any in its slot, and empty the slots in ``without``."""
        with self._lock:
            gone = {*without, *(new.slot for new in added)}
            kept = [old for old in self.state.filters if old.slot not in gone]
            self.select(filters=(*kept, *added), **fields)

    def toggle(self, pick: Filter, **fields: Any) -> None:
        """Add a filter, or take it away if it is there already."""
        again = pick in self.state.filters
        self.filter(*([] if again else [pick]), without=(pick.slot,), **fields)

    def undo(self) -> None:
        self._travel(self.done, self.undone)

    def redo(self) -> None:
        self._travel(self.undone, self.done)

    def close(self) -> None:
        """Stop the work under way and let go of every result."""
        with self._lock:
            self.closed = True
            self.cache = Cache()
            for held in (self.savers, self.listeners, self.done, self.undone):
                held.clear()

    def _travel(self, source: list[Step], trail: list[Step]) -> None:
        with self._lock:
            if source:
                new = source[-1].apply(self.state)
                self._save(new)
                trail.append(Step.between(new, self.state, source.pop().label))
                self._become(replace(new, revision=new.revision + 1))

    def _save(self, state: State) -> None:
        for save in self.savers:
            save(state)

    def _become(self, new: State) -> None:
        if new.table is not self.state.table:
            new = replace(new, term=None, feature=None, filters=())
        self.state = new
        for listener in list(self.listeners):
            listener()
