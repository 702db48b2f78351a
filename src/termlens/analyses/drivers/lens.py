"""Each document's prediction, with the arithmetic behind it."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from termlens.analyses.drivers.results import drivers
from termlens.core.arrays import Floats, Ints, ranges
from termlens.drivers.narrative import number
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Highlights, Lens

MOST_STEPS = 10  # contributions listed in a document's arithmetic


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

    def details(self, now: Snapshot, rows: Ints) -> list[Any]:
        found = drivers(now)
        width = found.n_selectable
        labels = found.model.labels[:width]
        added = (found.matrix[rows].toarray() * found.model.coefficients)[:, :width]
        scale = _scale(found.target, found.model.outcome)
        records = found.documents.iloc[rows].to_dict("records")
        return [
            record | {"target": found.target, "steps": _steps(record, parts, labels, scale)}
            for record, parts in zip(records, added, strict=True)
        ]


def _steps(record: dict[Any, Any], parts: Floats, labels: list[str], scale: str) -> list[str]:
    order = np.argsort(-abs(parts), kind="stable")[: np.count_nonzero(parts)]
    steps = [f"Baseline with controls: {number(record['baseline'])}"]
    steps += [f"{labels[at]}: {_signed(parts[at])}" for at in order[:MOST_STEPS]]
    if len(rest := order[MOST_STEPS:]):
        steps.append(f"{len(rest):,} more: {_signed(parts[rest].sum())}")
    return [*steps, f"Total: {number(record['baseline'] + parts.sum())} {scale}"]


def _scale(target: str | None, outcome: str) -> str:
    return outcome if target is None else "log-odds"


def _signed(value: float) -> str:
    return "+" * bool(value > 0) + number(value)
