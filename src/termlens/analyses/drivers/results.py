"""The explorer's drivers: fitted on the rows with an outcome, or applied from a frozen fit."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from termlens.analyses.drivers import inputs
from termlens.analyses.drivers.settings import Recipe, StoredDrivers
from termlens.core.arrays import Floats
from termlens.drivers.accuracy import Predictions
from termlens.drivers.model import Findings
from termlens.drivers.outcome import interpret
from termlens.drivers.result import TermSelection
from termlens.engine.basics import corpus, numbers, unit_column, weights
from termlens.engine.cache import Snapshot, derived, derived_many, same
from termlens.engine.model import Model
from termlens.engine.selection import TERM
from termlens.engine.strata import other_columns
from termlens.tables.names import same_name

if TYPE_CHECKING:
    from termlens.drivers.fitted import FittedSelection

SLOT, ORDER_SLOT = "drivers", "drivers order"


@dataclass(frozen=True, eq=False)
class ScoreCard:
    """What is remembered of each model tried, which is far less than the model."""

    figures: dict[str, Any]
    training: float | None
    held_out: Predictions


def fit(now: Snapshot, recipe: Recipe) -> "FittedSelection":
    from termlens.drivers.select import select_terms

    name, table = inputs.outcome_name(now), now.state.table
    outcome, rows = table.column(name).rename(name), DRIVERS.rows(now)
    return select_terms(
        corpus(now),
        outcome if rows is None else outcome.where(rows),
        target=list(inputs.target_levels(now)) or None,
        vectorizer=inputs.candidate_rules(now, recipe),
        covariates=inputs.controls(now, recipe),
        check_against=other_columns(now, [name]),  # type: ignore[arg-type]
        weights=weights(now),
        unit=unit_column(now),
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


class _DriversModel(Model[TermSelection, StoredDrivers]):
    name = "drivers"
    applies_as_fitted = True
    own_slots = (TERM, SLOT, ORDER_SLOT)

    def fit(self, now: Snapshot) -> TermSelection:
        return fitted(now, inputs.recipe(now))

    def freeze(self, now: Snapshot, result: TermSelection) -> StoredDrivers:
        recipe = inputs.recipe(now)
        levels = fitted(now, recipe).study.outcome.targets
        return StoredDrivers(result.findings, recipe, levels, inputs.encoders(now, recipe))

    def completed(self, now: Snapshot, stored: StoredDrivers) -> StoredDrivers:
        card = score_card.peek(now, stored.recipe)
        if card is None or same(card.held_out.score, stored.held_out_score):
            return stored
        return replace(stored, held_out_score=card.held_out.score)

    def apply(self, now: Snapshot, stored: StoredDrivers) -> TermSelection:
        return TermSelection(
            _with_served_names(now, stored.findings),
            corpus(now),
            inputs.controls(now, stored.recipe, stored.findings.model),
            inputs.predictor_table(now, stored.recipe, stored.encoders),
            _actual(now, stored),
        )

    def suits(self, now: Snapshot, stored: StoredDrivers) -> bool:
        """With no outcome it still predicts, as next month's outcome is often not yet known."""
        model, outcome = stored.findings.model, now.state.outcome
        is_its_outcome = outcome is None or same_name(model.outcome, [outcome]) is not None
        return is_its_outcome and now.state.language == model.language

    def is_wanted(self, now: Snapshot) -> bool:
        return now.state.outcome is not None

    def settings(self, now: Snapshot) -> dict[str, object]:
        state = now.state
        controls = inputs.control_names(now, inputs.recipe(now))
        return {
            "the word lists": state.terms,
            "the non-answers": state.non_answers,
            "the weights": state.weight,
            "the unit": state.unit or state.id,
            "the controls": controls,
        }

    def columns(self, stored: StoredDrivers) -> list[str]:
        return [*stored.findings.model.covariate_names, stored.findings.model.outcome]


DRIVERS = _DriversModel()
drivers = DRIVERS.current


@derived_many
def score_card(now: Snapshot, recipe: Recipe) -> ScoreCard:
    """A model that is not on screen is fitted and let go, so that it crowds out no other."""
    found = fitted.peek(now, recipe) or fit(now, recipe)
    return ScoreCard(found.findings.figures, found.training.score, found.held_out)


@derived
def checks(now: Snapshot) -> dict[str, Predictions]:
    """Predictions beside actual values, by the name of their rows; the fairest test is last."""
    if DRIVERS.frozen(now) is None:
        recipe = inputs.recipe(now)
        training = fitted(now, recipe).training
        named = {"Training": training, "Held out": score_card(now, recipe).held_out}
    else:
        found, weight = drivers(now), weights(now)
        weight = np.ones(len(found.actual)) if weight is None else weight
        rows = np.flatnonzero(~np.isnan(found.actual) & (weight > 0))
        values = found.documents["prediction"].to_numpy()[rows], found.actual[rows], weight[rows]
        named = {"This table": Predictions(rows, *values, found.target is not None)}
    return {name: each for name, each in named.items() if each.score is not None}


def _with_served_names(now: Snapshot, findings: Findings) -> Findings:
    """A column that explained a term at the fit may be hidden, or absent, here."""
    if (named := findings.terms.get("explained_by")) is None:
        return findings
    named = named.where(named.isin(["", *now.state.table.columns]), "another column")
    return replace(findings, terms=findings.terms.assign(explained_by=named))


def _actual(now: Snapshot, old: StoredDrivers) -> Floats:
    """The outcome as the frozen model read it; missing throughout where it cannot be read so."""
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
