"""The models tried so far, side by side."""

from typing import Any

import numpy as np
import pandas as pd

from termlens.analyses.drivers import inputs
from termlens.analyses.drivers.results import score_card
from termlens.analyses.drivers.settings import Recipe
from termlens.core.errors import on_screen
from termlens.drivers.settings import METHOD_NAMES, TUNING_NAMES
from termlens.engine.cache import Snapshot


def method_name(recipe: Recipe) -> str:
    tuning = "Bonferroni" if recipe.method == "stepwise" else TUNING_NAMES[recipe.tuning]
    return f"{METHOD_NAMES[recipe.method]}, {tuning}"


def models_table(now: Snapshot) -> pd.DataFrame:
    """A row for each recipe. One that cannot be fitted on this table has a ``problem``."""
    rows = []
    for number, recipe in enumerate(inputs.recipes(now), 1):
        row: dict[str, Any] = {
            "number": number,
            "model": f"{number}. {method_name(recipe)}",
            "inputs": _inputs(now, recipe),
            "current": recipe == inputs.recipe(now),
        }
        try:
            card = score_card(now, recipe)
        except ValueError as error:
            row["problem"] = on_screen(error)
        else:
            row |= {name: card.figures[name] for name in ("selected", "aicc")}
            row |= {"training": card.training, "held_out": card.held_out.score}
        rows.append(row)
    figures = ["selected", "aicc", "training", "held_out", "problem"]
    return pd.DataFrame(rows, columns=["number", "model", "inputs", "current", *figures])


def held_out_predictions(now: Snapshot, numbers: list[int]) -> pd.DataFrame:
    """The actual value and some models' predictions, by row, where all of them held the row out."""
    recipes, columns = inputs.recipes(now), {}
    for number in numbers:
        held = score_card(now, recipes[number - 1]).held_out
        columns["Actual"] = pd.Series(held.actual, held.rows)
        columns[f"Model {number}"] = pd.Series(held.predicted, held.rows)
    return pd.DataFrame(columns, dtype=np.float64).dropna()


def _inputs(now: Snapshot, recipe: Recipe) -> str:
    weighted = "" if recipe.weighting == "binary" else f" ({recipe.weighting})"
    words = [f"{recipe.max_terms:,} terms{weighted}"] * recipe.words
    controls = inputs.control_names(now, recipe) + ["length"] * recipe.length
    given = f"; given {', '.join(controls)}" * bool(controls)
    return ", ".join([*words, *recipe.predictors]) + given
