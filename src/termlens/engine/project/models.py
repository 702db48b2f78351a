"""The fitted models that go into a project, and when they come out of it unchanged.

A model is live while it follows the edits, and kept while it is replayed as it is. A project holds
the last fit of each live model too. On the table that it was fitted on, that model opens live
again, so running a cell twice changes nothing; on any other, it opens kept.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from termlens.analyses.drivers import outputs as drivers
from termlens.analyses.topics import outputs as topics
from termlens.analyses.topics.results import fitted as fitted_topics
from termlens.engine.cache import Cache, Snapshot, same
from termlens.engine.state import State, is_other_question
from termlens.engine.table import Table

# By their fields in the state. A coder is always kept, so it needs nothing here.
AREAS = {"drivers": drivers, "topics": topics}


@dataclass(frozen=True, eq=False)
class Fit:
    """An area's ``kept`` fields as a live model gave them, and what it was fitted to."""

    fields: dict[str, Any]
    table: Table
    outcome: str | None

    @staticmethod
    def of(area: str, state: State) -> "Fit":
        settings = vars(getattr(state, area))
        fields = {name: value for name, value in settings.items() if name.startswith("kept")}
        return Fit(fields, state.table, state.outcome)

    def suits(self, area: str, state: State) -> bool:
        return (
            getattr(state, area).kept is None
            and self.table is state.table
            and self.fields["kept"].question in state.questions
            and (area != "drivers" or self.outcome == state.outcome)
        )

    @property
    def parts(self) -> set[str]:
        return {name for name, value in self.fields.items() if value is not None}


Fits = dict[str, Fit]  # by area


def with_models(state: State, cache: Cache, last: Fits, fit: bool = False) -> tuple[State, Fits]:
    """The state with every model kept in it, and those of them that are live.

    A model that is not fitted for this state is taken from ``last``. With ``fit``, one that is in
    use is fitted now instead, if the data allows.
    """
    saved, live = state, {}
    for area, outputs in AREAS.items():
        now, own = Snapshot(state, cache), getattr(state, area).kept
        if own is not None and is_other_question(state, own.question):
            continue  # merely looking at another question must not displace it
        earlier = last[area] if area in last and last[area].suits(area, state) else None
        if fit and (outputs.in_use(now) or (area == "topics" and fitted_topics.was_asked(cache))):
            fit_area(area, state, cache)
        held = outputs.keep_if_fitted(state, now)
        found = Fit.of(area, held)
        if not same(found.fields["kept"], own):
            live[area] = found
        elif earlier:
            live[area] = found = earlier
        saved = _with_fields(saved, area, found.fields)
    return saved, live


def fit_area(area: str, state: State, cache: Cache) -> None:
    with suppress(ValueError):  # its panel says why it cannot, and the rest must still be saved
        AREAS[area].keep(state, Snapshot(state, cache))


def for_page(state: State) -> State:
    """Without a kept model that would give away the levels of a hidden column."""
    if (kept := state.drivers.kept) is None:
        return state
    hidden = set(map(str, state.table.frame.columns)) - set(state.table.columns)
    if hidden.isdisjoint([*kept.findings.model.covariate_names, kept.findings.model.outcome]):
        return state
    return _with_fields(state, "drivers", {"kept": None})


def thawed(state: State, areas: tuple[str, ...], cache: Cache) -> tuple[State, Fits]:
    """The state with some areas' kept models live again, and those models."""
    fits = {
        area: Fit.of(area, state)
        for area in AREAS
        if area in areas and getattr(state, area).kept is not None
    }
    if "topics" in fits:  # exports go on including them
        fitted_topics.count_as_asked(cache)
    for area, fit in fits.items():
        state = _with_fields(state, area, dict.fromkeys(fit.fields))
    return state, fits


def _with_fields(state: State, area: str, fields: dict[str, Any]) -> State:
    settings = getattr(state, area)
    if all(getattr(settings, name) is value for name, value in fields.items()):
        return state
    return replace(state, **{area: replace(settings, **fields)})
