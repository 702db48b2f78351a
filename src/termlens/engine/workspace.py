"""The current state, the edits that change it, and who is told when it does."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from termlens.core.memory import give_back_memory
from termlens.core.threads import finishing
from termlens.engine.cache import Cache, Reads, Snapshot
from termlens.engine.filters import Filter
from termlens.engine.fitting import with_fits_recorded
from termlens.engine.history import Step
from termlens.engine.hosts import is_published
from termlens.engine.sections import handed_over
from termlens.engine.state import State
from termlens.engine.worker import Worker

Value = TypeVar("Value")


class Saver(Protocol):
    def save_edit(self, state: State) -> State:
        """Keep the state that an edit leads to before it takes effect, or stop it by raising.

        Like ``save_fit``, it gives the state back with any edits that were made elsewhere.
        """

    def save_fit(self, state: State) -> State:
        """Keep a state that has gained a fitted model. The fit stands even if this fails."""


class _Thread(threading.local):
    reads: Reads | None = None  # what this thread's slow action has read
    depth = 0  # how many changes it is inside


class Workspace:
    """Safe to use from any thread. ``editable`` says whether the page may edit; Python always may.

    Each of ``listeners`` is called after any change, with no lock held.
    """

    def __init__(self, state: State, editable: bool = True) -> None:
        self.state = state
        self.editable = editable
        self.worker = Worker(give_back_memory if is_published() else None)
        self.cache = Cache()
        self.saver: Saver | None = None
        self.listeners: list[Callable[[], None]] = []
        self.done: list[Step] = []  # the way back from each edit, oldest first
        self.undone: list[Step] = []
        self.closed = False
        self._lock = threading.RLock()
        self._thread = _Thread()

    def snapshot(self, state: State | None = None) -> Snapshot:
        reads = self._thread.reads if state is None else None
        return Snapshot(state or self.state, self.cache, reads)

    def current(self, result: Callable[[Snapshot], Value]) -> Value:
        """A result for the state as it stands, computed now or awaited from the worker."""
        value = result(self.snapshot())
        self.record_fits()
        return value

    def final(self, result: Callable[[Snapshot], Value]) -> Value:
        """As ``current``, but with nothing provisional in it, however long that takes."""
        value = result(self.snapshot(replace(self.state, as_of=math.inf)))
        self.record_fits()
        return value

    @contextmanager
    def attempt(self, asked_in: State) -> Iterator[None]:
        """Slow work, whose first change is refused unless all that its snapshots read still stands.

        The table and the question must also be those of the state that it was ``asked_in``.
        """
        self._thread.reads = Reads()
        asked = Snapshot(asked_in, self.cache, self._thread.reads).state
        _ = asked.table, asked.text
        try:
            yield
        finally:
            self._thread.reads = None

    def edit(self, label: str, change: Callable[[State], State]) -> None:
        """Make an edit that can be undone. ``label`` names it in the history."""
        with self._changing():
            self._check_open()
            old, new = self.state, change(self.state)
            if old.text not in new.questions:
                new = replace(new, sections=handed_over(new.sections, old.text, new.text))
            back = Step.between(new, old, label)
            if back.changes:
                new = self._saved(new)
                self.done.append(back)
                self.undone.clear()
            self._become(new)

    def set(self, label: str, **fields: Any) -> None:
        """An edit that replaces some fields of the state."""
        self.edit(label, lambda state: replace(state, **fields))

    def select(self, **fields: Any) -> None:
        """Change what is looked at: ``term``, ``feature``, ``filters``, ``lens`` or ``text``."""
        with self._changing():
            self._become(replace(self.state, **fields))

    def filter(self, *added: Filter, without: tuple[str, ...] = (), **fields: Any) -> None:
        """Add filters, each in place of any in its slot, and empty the slots in ``without``."""
        with self._changing():
            gone = {*without, *(new.slot for new in added)}
            kept = [old for old in self.state.filters if old.slot not in gone]
            self.select(filters=(*kept, *added), **fields)

    def toggle(self, pick: Filter, **fields: Any) -> None:
        """Add a filter, or take it away if it is there already."""
        again = pick in self.state.filters
        self.filter(*([] if again else [pick]), without=(pick.slot,), **fields)

    def receive(self, change: Callable[[State], State]) -> None:
        """Take in work that was done elsewhere. It is not this explorer's to undo."""
        with self._changing(checked=False):
            self.state = change(self.state)

    def record_fits(self) -> None:
        """Put in the state any model that has been fitted for it. That is no edit to undo.

        Call it when work ends, never from inside a derived result: it waits for edits to finish.
        """
        if self.closed or self._thread.depth:
            return
        with self._changing(checked=False):
            new = with_fits_recorded(self.state, self.cache)
            for analysis in new.analyses if self.editable else ():
                new = analysis.recorded(Snapshot(new, self.cache), new)
            if new is not self.state:
                with finishing():
                    self.state = new if self.saver is None else self.saver.save_fit(new)

    def undo(self) -> None:
        self._travel(self.done, self.undone)

    def redo(self) -> None:
        self._travel(self.undone, self.done)

    def close(self) -> None:
        """Stop the work under way and let go of every result."""
        with self._lock:
            self.closed, self.saver, self.cache = True, None, Cache()
            for held in (self.listeners, self.done, self.undone):
                held.clear()

    @contextmanager
    def _changing(self, checked: bool = True) -> Iterator[None]:
        thread = self._thread
        with self._lock:
            before = self.state
            if checked and thread.reads is not None:
                if not thread.reads.hold_in(before):
                    raise ValueError(
                        "That was not applied, because what it was working on changed meanwhile. "
                        "Try it again."
                    )
                thread.reads = None
            thread.depth += 1
            try:
                yield
            finally:
                thread.depth -= 1
            changed = self.state is not before
        for listener in list(self.listeners) if changed and not thread.depth else ():
            listener()

    def _check_open(self) -> None:
        if self.closed:
            raise ValueError("This explorer is closed, so the edit would be lost. Open a new one.")

    def _travel(self, source: list[Step], trail: list[Step]) -> None:
        with self._changing():
            self._check_open()
            if source:
                new = source[-1].apply(self.state)
                saved = self._saved(new)
                trail.append(Step.between(new, self.state, source.pop().label))
                self._become(saved)

    def _saved(self, state: State) -> State:
        with finishing():
            state = with_fits_recorded(replace(state, revision=self.state.revision + 1), self.cache)
            return state if self.saver is None else self.saver.save_edit(state)

    def _become(self, new: State) -> None:
        if new.table is not self.state.table:
            new = replace(new, term=None, feature=None, filters=())
        if new.given_model is None and self.state.given_model is not None:
            new = replace(new, given_model=self.state.given_model)
        if self.state.as_of < new.as_of == math.inf:
            new = replace(new, as_of=self.state.as_of)
        self.state = new
