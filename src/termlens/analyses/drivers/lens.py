"""Each document's prediction, with the arithmetic behind it."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from termlens.analyses.drivers.messages import Prediction
from termlens.analyses.drivers.results import drivers
from termlens.core.arrays import Floats, Ints, ranges
from termlens.drivers.model import DriverModel
from termlens.drivers.narrative import number
from termlens.drivers.variables import labels_of
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Highlights, Lens
from termlens.engine.messages import records

MOST_STEPS = 10  # contributions listed in a document's arithmetic
LOG_ODDS_PLACES, MOST_PLACES = 3, 12


@dataclass(frozen=True)
class Contributions(Lens):
    """Each document's prediction, and the words that raise and lower it."""

    name: ClassVar[str] = "drivers"

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        found = drivers(now)
        runs = [np.empty((4, 0), np.int64)]
        for layer in found.counts.layers if found.counts else ():
            sizes = layer.offsets[rows + 1] - layer.offsets[rows]
            at, places = ranges(layer.offsets[rows], sizes), np.repeat(np.arange(len(rows)), sizes)
            run = np.stack([layer.first[at], layer.last[at], layer.ids[at], places])
            runs.append(run[:, run[2] >= 0])
        joined = np.hstack(runs)
        first, last, columns, places = joined[:, np.argsort(joined[0], kind="stable")]
        added = (found.matrix[rows].toarray() * found.model.coefficients)[places, columns]
        labels, scale = found.model.labels, _scale(found.target, found.model.outcome)
        notes = [
            f"{labels[column]}: {_signed(value)} {scale}"
            for column, value in zip(columns.tolist(), added.tolist(), strict=True)
        ]
        # The browser shades runs as it does sentiment, from -100 to 100.
        shades = 100 * added / (abs(added).max(initial=0) or 1)
        return Highlights(first, last, shades, notes, "contribution")

    def details(self, now: Snapshot, rows: Ints) -> list[Prediction]:
        found = drivers(now)
        added = found.matrix[rows].toarray() * found.model.coefficients
        return [
            record | {"target": found.target, "steps": prediction_steps(found.model, parts)}
            for record, parts in zip(records(found.documents.iloc[rows]), added, strict=True)
        ]


def prediction_steps(model: DriverModel, parts: Floats) -> list[str]:
    """How one document's ``parts``, one for each of the model's labels, make its prediction."""
    labels = model.labels
    width = len(labels) - len(labels_of(model.controls))
    lines = [("Baseline", model.intercept)]
    lines += [(f"{labels[at]} (control)", parts[at]) for at in np.flatnonzero(parts) if at >= width]
    order = np.argsort(-abs(parts[:width]), kind="stable")[: np.count_nonzero(parts[:width])]
    lines += [(labels[at], parts[at]) for at in order[:MOST_STEPS]]
    if len(rest := order[MOST_STEPS:]):
        lines.append((f"{len(rest):,} more", parts[rest].sum()))

    values = np.array([value for _, value in lines])
    # Three digits of the largest part, and at least one more than the prediction shows.
    sizes = np.array([abs(values[1:]).max(initial=0), abs(values.sum()) / 10])
    places = max(2 - math.floor(math.log10(sizes[sizes > 0].min(initial=1e3))), 0)
    places = min(places, MOST_PLACES) if model.target is None else LOG_ODDS_PLACES
    shown = _rounded_to_add_up(values, places)
    total = round(float(shown.sum()), places)

    def written(value: float, sign: str = "") -> str:
        return f"{value:{sign}z,.{places}f}".replace("-", "−")

    steps = [
        f"{label}: {written(value, '+' if at else '')}"
        for at, ((label, _), value) in enumerate(zip(lines, shown, strict=True))
    ]
    steps.append(f"Total: {written(total)} {_scale(model.target, model.outcome)}")
    prediction = float(model.respond(np.array([total]))[0])
    if model.target is not None:
        steps.append(f"As a chance: 1 ÷ (1 + exp({written(-total)})) = {prediction:.1%}")
    elif prediction != total:
        end = "top" if prediction < total else "bottom"
        steps.append(f"Limited to the {end} of the scale: {number(prediction)}")
    return steps


def _rounded_to_add_up(values: Floats, places: int) -> Floats:
    """Round by the largest remainder method, so that the parts sum to their rounded total."""
    units = values * 10.0**places
    whole: Floats = np.floor(units)
    whole[np.argsort(whole - units, kind="stable")[: round(units.sum() - whole.sum())]] += 1
    return whole / 10.0**places


def _scale(target: str | None, outcome: str) -> str:
    return outcome if target is None else "log-odds"


def _signed(value: float) -> str:
    return "+" * bool(value > 0) + number(value)
