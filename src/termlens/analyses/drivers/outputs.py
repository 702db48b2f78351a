"""What drivers add to the table, the workbook and the project file."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from termlens.analyses.drivers import inputs
from termlens.analyses.drivers.results import drivers, fitted, kept, score_card
from termlens.analyses.drivers.settings import KeptDrivers, Recipe
from termlens.engine.cache import Snapshot, derived
from termlens.engine.state import State

if TYPE_CHECKING:
    from termlens.drivers.fitted import FittedSelection


def in_use(now: Snapshot) -> bool:
    return now.state.outcome is not None or kept(now) is not None


@derived
def columns(now: Snapshot) -> pd.DataFrame:
    """``prediction``: the probability of the target, or the numeric outcome."""
    if not in_use(now):
        return pd.DataFrame(index=pd.RangeIndex(len(now.state.table)))
    return drivers(now).documents[["prediction"]].reset_index(drop=True)


def tables(now: Snapshot) -> dict[str, pd.DataFrame]:
    if not in_use(now):
        return {}
    found = drivers(now)
    return {
        "Drivers": found.terms.dropna(axis="columns", how="all"),
        "Drivers model": found.summary.rename_axis("figure").reset_index(name="value"),
        "Prediction formula": found.formula,
    }


def keep(state: State, now: Snapshot) -> State:
    """The state with the current model held as it is."""
    if kept(now) is not None or state.outcome is None:
        return state
    recipe = state.drivers.recipe
    held = as_kept(now, recipe, fitted(now, recipe))
    if (card := score_card.peek(now, recipe)) is not None:
        held = replace(held, held_out_score=card.held_out.score)
    return replace(state, drivers=replace(state.drivers, kept=held))


def keep_if_fitted(state: State, now: Snapshot) -> State:
    """As ``keep``, if the model has been fitted already."""
    return state if fitted.peek(now, state.drivers.recipe) is None else keep(state, now)


def as_kept(now: Snapshot, recipe: Recipe, found: "FittedSelection") -> KeptDrivers:
    levels = found.study.outcome.targets
    return KeptDrivers(found.findings, recipe, levels, now.state.text, inputs.themes(now, recipe))
