"""What the explorer fits drivers on: the outcome's target, the controls and the predictors."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import pandas as pd

from termlens.analyses.compare.columns import MOST_UNBANDED, column_values
from termlens.analyses.drivers.settings import MOST_TRIED, SETTINGS, Recipe, Target
from termlens.core.arrays import Bools
from termlens.core.errors import InputError
from termlens.drivers.model import DriverModel
from termlens.drivers.study import fewest_documents
from termlens.engine.basics import corpus, has_text, term_counts
from termlens.engine.cache import Snapshot, derived
from termlens.engine.strata import as_dates
from termlens.engine.variables import Encoder, Predictor
from termlens.tables.names import same_name
from termlens.tables.strata import has_levels, periods
from termlens.text.rules import TermRules

CODES = "codes"


@derived
def recipe(now: Snapshot) -> Recipe:
    """The recipe in use. Codes take the place of the terms once some document has one."""
    chosen: Recipe = SETTINGS.part(now, "recipe")
    if chosen.candidates != Recipe().candidates or not SETTINGS.part(now, "prefer_codes"):
        return chosen
    of_codes = replace(chosen, words=False, predictors=(CODES,))
    coded = now.state.codebook.codes and predictor_table(now, of_codes, {}).to_numpy().any()
    return of_codes if coded else chosen


def recipes(now: Snapshot) -> tuple[Recipe, ...]:
    return tuple(dict.fromkeys([*SETTINGS.part(now, "tried"), recipe(now)]))[-MOST_TRIED:]


def outcome_name(now: Snapshot) -> str:
    if (name := now.state.outcome) is None:
        raise InputError(
            "There is no outcome yet. Choose one in the Drivers panel, or pass outcome=.",
            "There is no outcome yet. Choose one in the Drivers panel.",
        )
    return name


@derived
def target_levels(now: Snapshot) -> tuple[str, ...]:
    target: Target | None = SETTINGS.part(now, "target")
    return target.levels if target and target.outcome == now.state.outcome else ()


def control_names(now: Snapshot, recipe: Recipe) -> list[str]:
    """The columns controlled for. The outcome never controls for itself."""
    by = now.state.by if recipe.control_by else None
    names = dict.fromkeys([by, *recipe.controls])
    return [name for name in names if name is not None and name != now.state.outcome]


def numbered_groups(now: Snapshot, recipe: Recipe) -> list[str]:
    """The ``by`` column, if it is a control whose few numbers stand for groups and not amounts."""
    if not recipe.control_by or (by := now.state.by) is None or by == now.state.outcome:
        return []
    labels = column_values(now, by).labels.to_series()
    numbered = 2 < len(labels) <= MOST_UNBANDED and pd.to_numeric(labels, "coerce").notna().all()
    return [by] if numbered else []


def columns_named(now: Snapshot, names: list[str]) -> pd.DataFrame:
    table = now.state.table
    if absent := [name for name in names if same_name(name, table.columns) is None]:
        raise ValueError(
            f"The drivers model controls for {absent[0]!r}, which is not a column here. "
            "Add that column, or fit the model without it."
        )
    return pd.DataFrame({name: table.column(name).array for name in names}, table.frame.index)


def controls(now: Snapshot, recipe: Recipe, model: DriverModel | None = None) -> pd.DataFrame:
    """The columns to control for, or those of a frozen ``model``, with its length of period."""
    table = columns_named(now, model.covariate_names if model else control_names(now, recipe))
    for name in table.columns.intersection(list(recipe.as_groups)):
        if now.state.table.kinds.get(name) == "date":
            levels = (
                [each.levels or () for each in model.controls if each.name == name] if model else []
            )
            like = max(chain(*levels), default=None)
            table[name] = periods(as_dates(now, name).to_numpy(), like).array
        elif has_levels(table[name]):
            table[name] = table[name].astype("category")
    return table if model else table.astype(dict.fromkeys(numbered_groups(now, recipe), "category"))


def candidate_rules(now: Snapshot, recipe: Recipe) -> TermRules:
    """The explorer's term rules, limited to the terms common enough to be judged."""
    rules = now.state.terms
    limit = min(rules.max_terms or recipe.max_terms, recipe.max_terms)
    rules = replace(rules, max_terms=limit, weighting=recipe.weighting)
    if not recipe.words:
        return rules
    least = fewest_documents(int(has_text(now).sum()))
    sizes = term_counts(now).n_documents
    return replace(rules, min_docs=least) if sizes.min() < least <= sizes.max() else rules


def encoders(now: Snapshot, recipe: Recipe, training: Bools | None = None) -> dict[str, Encoder]:
    """The predictors that are learned from the rows: from the ``training`` ones, or from all."""
    return {each.key: each.learn(now, training) for each in _chosen(now, recipe) if each.learn}


def predictor_table(now: Snapshot, recipe: Recipe, learned: dict[str, Encoder]) -> pd.DataFrame:
    """The predictors other than words, named as the panel shows them."""
    parts = [each.table(now) for each in _chosen(now, recipe) if each.table]
    parts += [encoder.table(now) for encoder in learned.values()]
    index = corpus(now).index
    return pd.concat([pd.DataFrame(index=index), *(each.set_axis(index) for each in parts)], axis=1)


def refittable_predictors(now: Snapshot, recipe: Recipe) -> Callable[[Bools], pd.DataFrame]:
    """The predictors for some training rows, learned again without the held-out ones."""
    whole = predictor_table(now, recipe, learned := encoders(now, recipe))

    def for_rows(training: Bools) -> pd.DataFrame:
        if not learned or training.all():
            return whole
        return predictor_table(now, recipe, encoders(now, recipe, training))

    return for_rows


def _chosen(now: Snapshot, recipe: Recipe) -> list[Predictor]:
    """Only the analyses that the recipe names are read, so no other's edit causes a refit."""
    chosen = []
    for analysis in now.state.analyses:
        if any(each.key in recipe.predictors for each in analysis.predictors(now.unrecorded())):
            chosen += [each for each in analysis.predictors(now) if each.key in recipe.predictors]
    if unknown := set(recipe.predictors) - {each.key for each in chosen}:
        raise ValueError(f"The model selects from {min(unknown)!r:.80}, which is not offered here.")
    return sorted(chosen, key=lambda each: each.key)
