"""What happens to all of a state's models at once."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from termlens.engine.cache import Cache, Snapshot
from termlens.engine.model import Fits, Model
from termlens.engine.state import State


def models(state: State) -> Iterator[Model[Any, Any]]:
    return (model for analysis in state.analyses for model in analysis.models)


def with_fits_recorded(state: State, cache: Cache) -> State:
    """With the fits that have been worked out for the question on screen. It fits nothing."""
    for model in models(state):
        state = model.recorded(Snapshot(state, cache), state)
    return state


def with_models_fitted(state: State, cache: Cache, questions: Iterable[str]) -> State:
    """With an up-to-date fit of each model in use, for some questions, where the data allows."""
    shown = state.text
    for question in questions:
        state = replace(state, text=question)
        for model in models(state):
            with suppress(ValueError):  # its panel says why, and the rest must still be had
                if model.in_use(now := Snapshot(state, cache)):
                    model.current(now)
        state = with_fits_recorded(state, cache)
    return replace(state, text=shown)


def on_its_table(state: State, may_refit: bool = True) -> State:
    """With the fits of other tables and releases frozen; with no ``may_refit``, all of them."""
    for model in models(state):
        state = model.on_table(state, may_refit)
    return state


def without_live_fits(state: State) -> State:
    for model in models(state):
        state = model.section.map(state, lambda old: replace(old, fits=old.frozen))
    return state


def without_hidden_columns(state: State) -> State:
    """Without the fits that would give away the values of a column that the page may not see."""
    hidden = set(map(str, state.table.frame.columns)) - set(state.table.columns)
    for model in models(state) if hidden else ():

        def shown(old: Fits, model: Model[Any, Any] = model) -> Fits:
            fits = (fit for fit in old.fits if hidden.isdisjoint(model.columns(fit.model)))
            return replace(old, fits=tuple(fits))

        state = model.section.map(state, shown)
    return state
