"""A selection in an analyst's words."""

from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats
from termlens.core.evidence import SIGNIFICANCE
from termlens.core.wording import counted, listed, percent
from termlens.drivers.model import DriverModel, is_driver
from termlens.drivers.outcome import Outcome

GIVEAWAY = 0.9  # correlation between having a term and the outcome
ALWAYS = 0.98  # the rate, with a term, of an outcome that is otherwise the rarer one
ALWAYS_COVERS = 0.25  # of the rows with that outcome
LITTLE_LEFT = 0.03  # of the deviance
FEW_CASES = 20
REVERSED = (
    "The adjusted and raw figures point in opposite directions: the raw ones reflect what else "
    "these documents have in common."
)


def number(value: float) -> str:
    """Three significant figures, never as a power of ten."""
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 3, unique=False, fractional=False, trim="-").replace(
        "-", "−"
    )


def impact(value: float, model: DriverModel) -> str:
    """With its sign, in percentage points or the outcome's units."""
    shown = number(value) if model.target is None else f"{value:z.1f}".replace("-", "−")
    return "+" * bool(value > 0) + shown


def notes(outcome: Outcome, y: Floats, terms: pd.DataFrame, left_by_controls: float) -> list[str]:
    """What a reader must know. ``y`` holds the outcome in the rows that were fitted on."""
    name, found = outcome.name, list(outcome.notes)
    drivers = terms[is_driver(terms)]
    if not (terms["q_value"] < SIGNIFICANCE).any():
        found.append(
            f"No drivers: none of the {len(terms):,} candidates is associated with {name} more "
            "strongly than chance would explain."
        )
    if left_by_controls < LITTLE_LEFT:
        found.append(
            f"The controls all but give away {name}, which leaves the terms little to explain. "
            "Do not control for a column that follows from the outcome."
        )
    if giveaways := _giveaways(outcome, y, drivers):
        found.append(
            f"{listed([f'“{term}”' for term in giveaways[:3]])} all but "
            f"{'gives' if len(giveaways) == 1 else 'give'} away {name}. If the text was written "
            "after the outcome was known, make that a stop word and fit again."
        )
    if outcome.binomial and (cases := int(min(y.sum(), len(y) - y.sum()))) < FEW_CASES:
        found.append(
            f"Only {cases} of {len(y):,} documents have the rarer outcome, so only a very strong "
            "association could show."
        )
    return found


def _giveaways(outcome: Outcome, y: Floats, drivers: pd.DataFrame) -> list[str]:
    share = drivers["documents"] / len(y)
    gap = drivers["mean_with"] - drivers["mean_without"]
    telling = abs(gap) * np.sqrt(share * (1 - share)) > GIVEAWAY * y.std()
    if outcome.binomial:
        rate = y.mean()
        for with_term, overall in (
            (drivers["mean_with"], rate),
            (1 - drivers["mean_with"], 1 - rate),
        ):
            covers = share * with_term > ALWAYS_COVERS * overall
            telling |= (with_term > ALWAYS) & covers & (overall < 2 / 3)
    return list(drivers["term"][telling])


def describe(model: DriverModel, row: "pd.Series[Any]") -> list[str]:
    """Sentences about one row of the table of terms."""
    lead = f"Each unit more of “{row['term']}”" if row["per_unit"] else f"“{row['term']}”"
    way = "higher" if row["effect"] > 0 else "lower"
    if model.target is None:
        size = f"{model.subject} {way} by {number(abs(row['effect']))}"
        raw = f"{model.subject} averages {number(row['mean_with'])} with it and "
        raw += number(row["mean_without"])
    else:
        size = f"a rate of {model.subject} {way} by {abs(row['impact']):.1f} percentage points"
        raw = f"the rate is {percent(row['mean_with'])} with it and {percent(row['mean_without'])}"
    others = int(row["adjusted_terms"])
    names = model.control_names + [f"{others:,} other term{'s' * (others > 1)}"] * (others > 0)
    adjusted = f"adjusted for {listed(names)}" if names else "with nothing to adjust for"
    low, high = (impact(row[end], model) for end in ("impact_low", "impact_high"))
    sentences = [
        f"{lead} is associated with {size} (95% interval {low} to {high}), {adjusted}.",
        f"It is in {counted(int(row['documents']), 'document')}.",
    ]
    if isinstance(column := row["explained_by"], str):
        sentences.insert(
            0,
            f"“{row['term']}” is no driver: it stands in for {column}. Among documents alike in "
            "that, its association could be chance.",
        )
    if row["q_value"] >= SIGNIFICANCE:
        sentences.append(
            f"Among so many candidates, that could be chance (q = {row['q_value']:.2f})."
        )
    where = " (with it means above 0)" * bool(row["per_unit"] and row["kind"] != "term")
    sentences.append(f"Unadjusted, {raw} without{where}.")
    if row["together_with"]:
        sentences.append(
            f"It always or nearly always occurs with {row['together_with']}, so this is their "
            "joint association."
        )
    return sentences + [REVERSED] * bool(row["reversed"])
