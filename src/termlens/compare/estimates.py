"""Weighted means and shares, with their bases and 95% intervals.

Weights are survey weights: standard errors come from linearisation, so multiplying every weight
by a constant changes nothing. A row with a weight of 0, a missing value or a group of -1 counts
nowhere. Each table has a row for each group, and these columns:

``estimate``, ``standard_error``, ``low``, ``high``
    NaN where the group has too few rows to give them.
``documents``, ``weighted_base``, ``effective_base``
    The number of rows, the sum of their weights, and Kish's (sum w)^2 / sum w^2.
``small_base``
    Whether the effective base is under ``core.bases.SMALL_BASE``.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, Ints, divide
from termlens.core.bases import base_fields, effective_size
from termlens.core.evidence import Z_95
from termlens.core.matrices import presence

_UPPER_TAIL = 0.975
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Sums:
    """All that a weighted mean and its error need, for each of any number of cells."""

    n: Floats
    w: Floats
    wy: Floats
    ww: Floats
    wwy: Floats
    wwyy: Floats

    def __sub__(self, other: "Sums") -> "Sums":
        return Sums(
            *(a - b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    @property
    def mean(self) -> Floats:
        return divide(self.wy, np.where(self.n > 0, self.w, 0))

    @property
    def effective_base(self) -> Floats:
        return effective_size(self.w, np.where(self.n > 0, self.ww, 0))

    @property
    def variance(self) -> Floats:
        """The variance of the mean."""
        mean = self.mean
        spread = np.maximum(self.wwyy - 2 * mean * self.wwy + mean**2 * self.ww, 0)
        return divide(spread * self.n, self.w**2 * (self.n - 1))


def sums(
    values: Floats | Bools,
    weights: Floats | None = None,
    groups: Ints | None = None,
    n_groups: int = 1,
) -> Sums:
    y = np.asarray(values, float)
    cells = np.zeros(len(y), np.intp) if groups is None else groups
    counted = np.isfinite(y) & (cells >= 0)
    rows = np.flatnonzero(counted if weights is None else counted & (weights > 0))
    y, cells = y[rows], cells[rows].astype(np.intp, copy=False)

    def total(each: Floats | None) -> Floats:
        return np.bincount(cells, each, n_groups).astype(float)

    n = total(None)
    if weights is None:
        of_y = total(y)
        return Sums(n, n, of_y, n, of_y, total(y * y))
    w = weights[rows]
    wy = w * y
    return Sums(n, total(w), total(wy), total(w * w), total(w * wy), total(wy * wy))


def column_shares(matrix: Any, weights: Floats | None = None, rows: Bools | None = None) -> Floats:
    """The weighted share of ``rows`` that have an entry in each column of a CSR matrix."""
    w = np.ones(matrix.shape[0]) if weights is None else weights
    w = w if rows is None else w * rows
    return divide(presence(matrix).T @ w, w.sum())


def mean_table(cells: Sums) -> pd.DataFrame:
    """Means with t intervals on the effective base."""
    from scipy.special import stdtrit

    freedom = np.maximum(cells.effective_base - 1, 1)
    margin = stdtrit(freedom, _UPPER_TAIL) * np.sqrt(cells.variance)
    return estimate_table(cells, cells.mean - margin, cells.mean + margin)


def mean_difference(pair: Sums) -> tuple[float, float, float]:
    """The second of two means minus the first, and the ends of Welch's interval."""
    from scipy.special import stdtrit

    difference, variance = pair.mean[1] - pair.mean[0], pair.variance
    unsteadiness = (variance**2 / np.maximum(pair.effective_base - 1, 1)).sum()
    freedom = variance.sum() ** 2 / unsteadiness if unsteadiness > 0 else 1
    margin = stdtrit(freedom, _UPPER_TAIL) * np.sqrt(variance.sum())
    return float(difference), float(difference - margin), float(difference + margin)


def share_table(cells: Sums) -> pd.DataFrame:
    """Shares with Wilson intervals, which stay within 0 to 1 and are never of zero width."""
    share = cells.mean.clip(0, 1)
    spread = share * (1 - share)
    # The base at which a simple random sample would be as precise, and never above Kish's.
    as_precise = divide(spread * cells.n, cells.variance * (cells.n - 1))
    base = np.fmin(np.where(spread > _ROUNDING, as_precise, np.nan), cells.effective_base)
    pull = divide(np.full_like(base, Z_95**2), base)
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(spread * pull + pull**2 / 4) / (1 + pull)
    return estimate_table(cells, (centre - margin).clip(0, share), (centre + margin).clip(share, 1))


def estimate_table(cells: Sums, low: Floats, high: Floats) -> pd.DataFrame:
    estimates = {"estimate": cells.mean, "standard_error": np.sqrt(cells.variance)}
    return pd.DataFrame(estimates | {"low": low, "high": high} | bases(cells), copy=False)


def bases(cells: Sums) -> dict[str, Any]:
    documents = cells.n.round().astype(np.int64)
    return {"documents": documents} | base_fields(cells.w, cells.effective_base)
