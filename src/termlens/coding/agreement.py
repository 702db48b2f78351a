"""How well two coded columns agree, beyond what chance would give."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from termlens.coding.labels import Labels, read_labels
from termlens.core.arrays import Bools, Ints, divide
from termlens.core.evidence import Z_95
from termlens.core.inputs import pairing_of


@dataclass(frozen=True, eq=False)
class CodingAgreement:
    """Cohen's kappa, with a 95% interval, over the ``n`` answers that both columns code.

    Where answers have several codes, kappa is pooled over the yes-or-no decisions of all codes.
    It is NaN when both columns hold one and the same code throughout. ``observed`` is the share
    coded exactly alike. ``differing`` has the positions of the rest, and ``differing_on`` those
    for each code. ``codes`` has a row a code.
    """

    kappa: float
    low: float
    high: float
    observed: float
    n: int
    codes: pd.DataFrame
    differing: Ints
    differing_on: dict[str, Ints]


def cohen_kappa(first: Any, second: Any) -> CodingAgreement:
    """Compare two coded columns. Rows that either leaves blank are left out."""
    rows = pairing_of(first)
    return compare_labels(read_labels(first, rows, "first"), read_labels(second, rows, "second"))


def compare_labels(first: Labels, second: Labels) -> CodingAgreement:
    rows = np.intersect1d(first.rows, second.rows)
    second = second.spelled_as(first.names)
    names = list(dict.fromkeys([*first.names, *second.names]))
    if not len(rows):
        raise ValueError(
            "No row is coded in both first and second, so there is nothing to compare. "
            "Choose two columns that code the same answers."
        )
    a, b = (_spread(labels, rows, names) for labels in (first, second))
    share_a, share_b = a.mean(axis=0), b.mean(axis=0)
    by_chance = share_a + share_b - 2 * share_a * share_b  # disagreement, code by code
    differs = a != b
    # With one code an answer, each disagreement counts twice above and below: Cohen's own kappa.
    kappa = float(1 - divide(differs.mean(axis=0).sum(), by_chance.sum()))
    # The delta method gives the large-sample error of Fleiss, Cohen and Everitt.
    leverage = differs.sum(axis=1) - (1 - kappa) * (a @ (1 - 2 * share_b) + b @ (1 - 2 * share_a))
    margin = float(Z_95 * divide(leverage.std(), by_chance.sum() * np.sqrt(len(rows))))
    codes = pd.DataFrame(
        {
            "code": names,
            "first": a.sum(axis=0),
            "second": b.sum(axis=0),
            "both": (a & b).sum(axis=0),
            "kappa": 1 - divide(differs.mean(axis=0), by_chance),
        }
    )
    low, high = np.clip([kappa - margin, kappa + margin], -1, 1).tolist()
    differing = rows[differs.any(axis=1)]
    by_code = {name: rows[column] for name, column in zip(names, differs.T, strict=True)}
    observed = 1 - len(differing) / len(rows)
    return CodingAgreement(kappa, low, high, observed, len(rows), codes, differing, by_code)


def _spread(labels: Labels, rows: Ints, names: list[str]) -> Bools:
    given = np.zeros((len(rows), len(names)), bool)
    columns = [names.index(name) for name in labels.names]
    given[:, columns] = labels.given[np.searchsorted(labels.rows, rows)]
    return given
