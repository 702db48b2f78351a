"""The explorer's drivers: fitted on every row with an outcome, or replayed from a kept model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from termlens.analyses.drivers import inputs
from termlens.analyses.drivers.settings import KeptDrivers, Recipe
from termlens.core.arrays import Bools, Floats
from termlens.drivers.accuracy import Predictions
from termlens.drivers.outcome import interpret
from termlens.drivers.result import TermSelection
from termlens.engine.basics import corpus, numbers, weights
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.state import is_other_question

if TYPE_CHECKING:
    from termlens.drivers.fitted import FittedSelection


@dataclass(frozen=True, eq=False)
class ScoreCard:
    """What is remembered of each model tried, which is far less than the model."""

    figures: dict[str, Any]
    training: float | None
    held_out: Predictions


def kept(now: Snapshot) -> KeptDrivers | None:
    """The kept model, unless it is another outcome's, question's or language's."""
    found: KeptDrivers | None = now.part("drivers.kept")
    if found is None:
        return None
    state, model = now.state, found.findings.model
    elsewhere = is_other_question(state, found.question)
    fits = state.outcome in (None, model.outcome) and state.language == model.language
    return found if fits and not elsewhere else None


def fit(now: Snapshot, recipe: Recipe, rows: Bools | None = None) -> "FittedSelection":
    from termlens.drivers.select import select_terms

    name, table = inputs.outcome_name(now), now.state.table
    outcome = table.column(name).rename(name)
    controls = inputs.columns_named(now, inputs.control_names(now, recipe))
    return select_terms(
        corpus(now),
        outcome if rows is None else outcome.where(rows),
        target=list(inputs.target_levels(now)) or None,
        vectorizer=inputs.candidate_rules(now, recipe),
        covariates=controls.astype(dict.fromkeys(inputs.numbered_groups(now, recipe), "category")),
        weights=weights(now),
        method=recipe.method,
        tuning=recipe.tuning,
        holdout=recipe.holdout if recipe.validation is None else table.column(recipe.validation),
        predictors=inputs.refittable_predictors(now, recipe),
        words=recipe.words,
        length=recipe.length,
    )


@derived
def fitted(now: Snapshot, recipe: Recipe) -> "FittedSelection":
    return fit(now, recipe)


@derived
def drivers(now: Snapshot) -> TermSelection:
    if (old := kept(now)) is None:
        return fitted(now, now.part("drivers.recipe"))
    return TermSelection(
        old.findings,
        corpus(now),
        inputs.columns_named(now, old.findings.model.covariate_names),
        inputs.predictor_table(now, old.recipe.predictors, old.themes),
        _actual(now, old),
    )


@derived_many
def score_card(now: Snapshot, recipe: Recipe) -> ScoreCard:
    """A model that is not on screen is fitted and let go, so that it crowds out no other."""
    found = fitted.peek(now, recipe) or fit(now, recipe)
    return ScoreCard(found.findings.figures, found.training.score, found.held_out)


@derived
def checks(now: Snapshot) -> dict[str, Predictions]:
    """Predictions beside actual values, by the name of their rows; the fairest test is last."""
    if kept(now) is None:
        recipe = now.part("drivers.recipe")
        training = fitted(now, recipe).training
        named = {"Training": training, "Held out": score_card(now, recipe).held_out}
    else:
        found, weight = drivers(now), weights(now)
        weight = np.ones(len(found.actual)) if weight is None else weight
        rows = np.flatnonzero(~np.isnan(found.actual) & (weight > 0))
        values = found.documents["prediction"].to_numpy()[rows], found.actual[rows], weight[rows]
        named = {"This table": Predictions(rows, *values, found.target is not None)}
    return {name: each for name, each in named.items() if each.score is not None}


def _actual(now: Snapshot, old: KeptDrivers) -> Floats:
    """The outcome as the kept model read it; missing throughout where it cannot be read so."""
    unknown, model = np.full(len(now.state.table), np.nan), old.findings.model
    if now.state.outcome is None:
        return unknown
    column: pd.Series[Any] = now.state.table.column(now.state.outcome)
    try:
        outcome = interpret(column, old.levels)
    except (ValueError, TypeError):
        return unknown
    if model.target is not None:
        return outcome.values
    return numbers(now, now.state.outcome) if outcome.numeric else unknown
