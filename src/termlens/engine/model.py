"""One life for every fitted model.

A model is live while it follows the edits, and its last fit is recorded in the state. On any
other table that fit is frozen: it is applied as it is until the user refits it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Literal, TypeVar, cast

import numpy as np

from termlens.core.arrays import Bools
from termlens.engine.basics import has_text
from termlens.engine.basis import RELEASE, Basis
from termlens.engine.cache import Snapshot, derived
from termlens.engine.digest import table_digest
from termlens.engine.merging import Merge, alike
from termlens.engine.scope import Scope
from termlens.engine.sections import Section
from termlens.engine.selection import active_filters, selected
from termlens.engine.state import State
from termlens.engine.stored import Stored

Result = TypeVar("Result")
Plain = TypeVar("Plain", bound=Stored)
Rows = Literal["same", "all", "selection"]


class NotFitted(ValueError):
    """New rows are being scored, and no model was stored to score them with."""


@dataclass(frozen=True, eq=False)
class Fit:
    """``work`` is a digest of the work that it was up to date with when it was saved."""

    basis: Basis
    model: Stored
    frozen: bool = False
    work: str = field(default="", metadata={"incidental": True})


@dataclass(frozen=True)
class Fits:
    """One question's record of a model. Several fits are for different outcomes or languages."""

    used: bool = False
    scope: Scope | None = None
    fits: tuple[Fit, ...] = ()

    @property
    def frozen(self) -> tuple[Fit, ...]:
        return tuple(fit for fit in self.fits if fit.frozen)

    def freezing(self, which: Callable[[Fit], bool]) -> "Fits":
        """With just some fits frozen, and the rest live."""
        fits = (
            fit if which(fit) == fit.frozen else replace(fit, frozen=not fit.frozen)
            for fit in self.fits
        )
        return replace(self, fits=tuple(fits))


def merged_fits(merge: Merge, base: Fits, ours: Fits, theirs: Fits) -> Fits:
    """A frozen fit gives way only to a refit, never to a live fit that was merely recorded."""

    def source(fit: Fit) -> tuple[str, str]:
        return fit.basis.table, fit.basis.release

    def holds(fits: Iterable[Fit], fit: Fit) -> bool:
        return any(alike(fit.model, each.model) for each in fits)

    def is_refitted(fit: Fit, by: Fits) -> bool:
        known = set(map(source, base.fits))
        is_new = any(source(each) not in known for each in by.fits)
        return is_new and source(fit) in known and not holds(by.fits, fit)

    frozen = [fit for fit in ours.frozen if not is_refitted(fit, theirs)]
    frozen[:0] = [f for f in theirs.frozen if not is_refitted(f, ours) and not holds(frozen, f)]
    mine, other = ([fit for fit in side.fits if not fit.frozen] for side in (ours, theirs))
    news = [
        fit for fit in other if not holds(base.fits, fit) and source(fit) not in map(source, mine)
    ]
    live = [fit for fit in news or mine if source(fit) not in map(source, frozen)]
    scope = merge.setting("scope")(base.scope, ours.scope, theirs.scope)
    return Fits(ours.used or theirs.used, scope, (*frozen, *live))


@dataclass(frozen=True)
class FitNote:
    """What a panel says of its model, and the rows that it offers to refit it on."""

    fitted: str
    changed: str | None
    refits: list[Rows]

    @property
    def text(self) -> str:
        return f"{self.fitted} {self.changed or ''}".strip()


@dataclass
class _Live(Generic[Result]):
    result: Result
    fit: Fit | None


class Model(ABC, Generic[Result, Plain]):
    """Subclasses say how to fit, freeze and apply. ``current`` gives whichever the state calls for.

    ``own_slots`` are those of the filters that a click on the model's own figures sets.
    """

    name: ClassVar[str]
    own_slots: ClassVar[tuple[str, ...]] = ()
    applies_as_fitted: ClassVar[bool] = False  # ``apply`` gives its own rows what ``fit`` did

    def __init__(self) -> None:
        self.section = Section(f"{self.name}_model", Fits, per_question=True, merge=merged_fits)
        self._live, self._applied = derived(self._fitted), derived(self.apply)

    @abstractmethod
    def fit(self, now: Snapshot) -> Result:
        """Learn from ``self.rows(now)``."""

    def freeze(self, now: Snapshot, result: Result) -> Plain | None:
        """All that ``apply`` needs, and no document. None for a model that is never stored."""
        return None

    def completed(self, now: Snapshot, stored: Plain) -> Plain:
        """A live fit with whatever has been worked out about it since, such as its accuracy."""
        return stored

    def apply(self, now: Snapshot, stored: Plain) -> Result:
        raise NotImplementedError

    def suits(self, now: Snapshot, stored: Plain) -> bool:
        """Whether a fit answers today's question, and not that of another outcome or language."""
        return True

    def is_wanted(self, now: Snapshot) -> bool:
        """Whether exports and projects should have it. By default, once it has been looked at."""
        return bool(self.section.part(now, "used"))

    def settings(self, now: Snapshot) -> Mapping[str, object]:
        """What can change under a frozen fit, by the names that the screen uses."""
        return {}

    def columns(self, stored: Plain) -> Iterable[str]:
        """The table's columns whose values a fit gives away."""
        return ()

    # What the state calls for

    def current(self, now: Snapshot) -> Result:
        if (stored := self.frozen(now)) is not None:
            return self._applied(now, stored)
        if now.state.replaying:
            raise NotFitted(f"The project holds no fitted {self.name}.")
        return self._live(now).result

    def in_use(self, now: Snapshot) -> bool:
        return self.frozen(now) is not None or self.is_wanted(now)

    def frozen(self, now: Snapshot) -> Plain | None:
        fit = self._frozen_fit(now)
        return None if fit is None else cast(Plain, fit.model)

    def stored(self, now: Snapshot) -> Plain | None:
        """The frozen fit, or else the last live one, which may be behind the edits."""
        live = (fit.model for fit in self.section.part(now, "fits") if not fit.frozen)
        return self.frozen(now) or next(live, None)

    def scope(self, now: Snapshot) -> Scope | None:
        scope: Scope | None = self.section.part(now, "scope")
        return scope if scope is not None and scope.applies(now) else None

    def rows(self, now: Snapshot) -> Bools | None:
        """The rows to learn from; None for all."""
        return None if (scope := self.scope(now)) is None else scope.mask(now)

    def basis(self, now: Snapshot) -> Basis:
        return fit.basis if (fit := self._frozen_fit(now)) else self._basis(now)

    def note(self, now: Snapshot) -> FitNote:
        basis, rows, frozen = self.basis(now), self.rows(now), self.frozen(now) is not None
        fitted = has_text(now) if rows is None else has_text(now) & rows
        listed = selected(now, self.own_slots) if active_filters(now, self.own_slots) else fitted
        is_other = bool((listed != fitted).any())
        changes = [basis.changes(now, self.settings(now))]
        if (listed & ~fitted).any():
            changes.append("The documents that are selected now were not all among them.")
        refits: dict[Rows, bool] = {
            "same": frozen and rows is not None,
            "all": frozen or rows is not None,
            "selection": is_other and bool(listed.any()),
        }
        manner = ", and kept as it was" if frozen else ", whatever is selected" * is_other
        return FitNote(
            f"Fitted on {basis.described(now)}{manner}.",
            " ".join(filter(None, changes)) or None,
            [rows for rows, offered in refits.items() if offered],
        )

    # Changes of state

    def refitting(self, now: Snapshot, on: Rows = "same") -> Callable[[State], State]:
        """The edit that has the model follow the edits again, as any of its own settings does."""
        shown = self._frozen_fit(now)
        scope = Scope.of_selection(now, self.own_slots) if on == "selection" else None

        def change(state: State) -> State:
            fits = self.section(state).freezing(lambda fit: fit.frozen and fit is not shown)
            return self.section.set(state, fits if on == "same" else replace(fits, scope=scope))

        return change

    def recorded(self, now: Snapshot, state: State) -> State:
        """``state``, which ``now`` reads, with the live fit in it if that has been worked out."""
        old = self.section(state)
        if (latest := self.latest(now)) is not None:
            new = replace(old, used=True, fits=(*old.frozen, latest))
        else:
            new = old if self.is_wanted(now) else replace(old, fits=old.frozen)
        return state if new == old else self.section.set(state, new)

    def on_table(self, state: State, may_refit: bool = True) -> State:
        """Freeze the fits that fitting again would not give back."""

        def is_past(fit: Fit) -> bool:
            basis = fit.basis
            return (
                not may_refit
                or basis.release != RELEASE
                or basis.table != table_digest(state.table)
            )

        return self.section.map(state, lambda fits: fits.freezing(is_past))

    def only_frozen(self, now: Snapshot, state: State) -> State:
        """``state``, which ``now`` reads, with just the fit that it applies, to every row."""
        fit = self._frozen_fit(now)
        return self.section.set(state, Fits(fits=() if fit is None else (fit,)))

    def _frozen_fit(self, now: Snapshot) -> Fit | None:
        fits: tuple[Fit, ...] = self.section.part(now, "frozen")
        return next((fit for fit in reversed(fits) if self.suits(now, cast(Any, fit.model))), None)

    def latest(self, now: Snapshot) -> Fit | None:
        """The live fit, if it has been worked out for this state."""
        found = self._live.peek(now) if self._frozen_fit(now) is None else None
        if found is None or found.fit is None:
            return None
        if (stored := self.completed(now, cast(Any, found.fit.model))) is not found.fit.model:
            found.fit = replace(found.fit, model=stored)
        return found.fit

    def _fitted(self, now: Snapshot) -> _Live[Result]:
        result = self.fit(now)
        stored = self.freeze(now, result)
        return _Live(result, None if stored is None else Fit(self._basis(now), stored))

    def _basis(self, now: Snapshot) -> Basis:
        scope = self.scope(now)
        documents = has_text(now) if scope is None else has_text(now) & scope.mask(now)
        words = "" if scope is None else scope.words
        return Basis.of(now, int(np.count_nonzero(documents)), self.settings(now), words)
