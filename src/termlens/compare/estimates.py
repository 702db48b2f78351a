"""Weighted means and shares, with their bases and 95% intervals.

Weights are survey weights: standard errors come from linearisation, so multiplying every weight
by a constant changes nothing. A row with a weight of 0, a missing value or a group of -1 counts
nowhere. Each table has a row for each group, and these columns:

``estimate``, ``standard_error``, ``low``, ``high``
    NaN where the group has too few rows to give them.
``documents``, ``weighted_base``, ``effective_base``
    The number of rows, the sum of their weights, and Kish's (sum w)^2 / sum w^2, which is less
    where rows depend on each other. Their standard errors are cluster-robust.
``small_base``
    Whether the effective base is under ``core.bases.SMALL_BASE``.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints, divide
from termlens.core.bases import base_fields, effective_size
from termlens.core.dependence import INDEPENDENT, Repeats
from termlens.core.evidence import Z_95
from termlens.core.matrices import one_hot, presence

_UPPER_TAIL = 0.975
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Sums:
    """All that a weighted mean and its error need, for each of any number of cells.

    The products of weights are those of clusters' totals. ``pieces`` counts the clusters and the
    rows outside them, and ``squares`` is the sum of squared weights times design effects.
    """

    n: Floats
    w: Floats
    wy: Floats
    ww: Floats
    wwy: Floats
    wwyy: Floats
    pieces: Floats
    squares: Floats

    def __sub__(self, other: "Sums") -> "Sums":
        return Sums(
            *(a - b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    @property
    def mean(self) -> Floats:
        return divide(self.wy, np.where(self.n > 0, self.w, 0))

    @property
    def effective_base(self) -> Floats:
        return effective_size(self.w, np.where(self.n > 0, self.squares, 0))

    @property
    def freedom(self) -> Floats:
        """The variance's degrees of freedom, from the effective number of clusters."""
        return np.maximum(effective_size(self.w, np.where(self.n > 0, self.ww, 0)) - 1, 1)

    @property
    def variance(self) -> Floats:
        """The variance of the mean."""
        mean = self.mean
        spread = np.maximum(self.wwyy - 2 * mean * self.wwy + mean**2 * self.ww, 0)
        return divide(spread * self.pieces, self.w**2 * (self.pieces - 1))


def sums(
    values: Floats | Bools,
    weights: Floats | None = None,
    groups: Ints | None = None,
    n_groups: int = 1,
    repeats: Repeats = INDEPENDENT,
) -> Sums:
    return Cells.of(values, weights, groups, n_groups, repeats).sums()


@dataclass(frozen=True, eq=False)
class Cells:
    """``rows`` has the sums over rows; ``w`` and ``wy`` have each cluster's totals by cell."""

    rows: Sums
    w: sparse.csr_array
    wy: sparse.csr_array
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(
        values: Floats | Bools,
        weights: Floats | None,
        groups: Ints | None,
        n_groups: int,
        repeats: Repeats,
    ) -> "Cells":
        y = np.asarray(values, float)
        cells = np.zeros(len(y), np.intp) if groups is None else groups
        counted = np.isfinite(y) & (cells >= 0)
        rows = np.flatnonzero(counted if weights is None else counted & (weights > 0))
        y, cells = y[rows], cells[rows].astype(np.intp, copy=False)
        w = np.ones(len(y)) if weights is None else weights[rows]
        wy = w * y

        def total(each: Floats | None) -> Floats:
            if n_groups == 1 and each is not None:  # ten times quicker
                return np.atleast_1d(each.sum(dtype=float))
            return np.bincount(cells, each, n_groups).astype(float)

        n, none = total(None), sparse.csr_array((1, n_groups))
        found = repeats.take(rows).dependence(y, cells) if repeats is not INDEPENDENT else None
        if found is None or found.independent:
            ww = total(w * w)
            plain = Sums(n, total(w), total(wy), ww, total(w * wy), total(wy * wy), n, ww)
            return Cells(plain, none, none)
        alone = found.clusters < 0
        own = alone * found.copies
        ww, wwy, wwyy = (total(own * each) for each in (w * w, w * wy, wy * wy))
        squares = total(w * w * found.within(cells).design_effect)
        each_row = Sums(n, total(w), total(wy), ww, wwy, wwyy, total(alone * 1.0), squares)
        placed = one_hot(cells, n_groups)
        return Cells(each_row, found.totals(w) @ placed, found.totals(wy) @ placed, found.notes)

    def sums(self, blend: Callable[[Any, int], Any] = lambda totals, power: totals) -> Sums:
        """``blend`` mixes cells: it sums totals under a kernel that is raised to a power."""
        powers = (0, 1, 1, 2, 2, 2, 0, 2)
        rows = Sums(*map(blend, vars(self.rows).values(), powers))
        if not self.w.nnz:
            return rows
        w, wy = blend(self.w, 1), blend(self.wy, 1)
        return replace(
            rows,
            ww=rows.ww + (w * w).sum(axis=0),
            wwy=rows.wwy + (w * wy).sum(axis=0),
            wwyy=rows.wwyy + (wy * wy).sum(axis=0),
            pieces=rows.pieces + np.bincount(w.indices, minlength=w.shape[1]),
        )


def column_shares(matrix: Any, weights: Floats | None = None, rows: Bools | None = None) -> Floats:
    """The weighted share of ``rows`` that have an entry in each column of a CSR matrix."""
    w = np.ones(matrix.shape[0]) if weights is None else weights
    w = w if rows is None else w * rows
    return divide(presence(matrix).T @ w, w.sum())


def mean_table(cells: Sums) -> pd.DataFrame:
    """Means with t intervals on the effective base."""
    from scipy.special import stdtrit

    margin = stdtrit(cells.freedom, _UPPER_TAIL) * np.sqrt(cells.variance)
    return estimate_table(cells, cells.mean - margin, cells.mean + margin)


def mean_difference(pair: Sums) -> tuple[float, float, float]:
    """The second of two means minus the first, and the ends of Welch's interval."""
    from scipy.special import stdtrit

    difference, variance = pair.mean[1] - pair.mean[0], pair.variance
    unsteadiness = (variance**2 / pair.freedom).sum()
    freedom = variance.sum() ** 2 / unsteadiness if unsteadiness > 0 else 1
    margin = stdtrit(freedom, _UPPER_TAIL) * np.sqrt(variance.sum())
    return float(difference), float(difference - margin), float(difference + margin)


def share_table(cells: Sums) -> pd.DataFrame:
    """Shares with Wilson intervals, which stay within 0 to 1 and are never of zero width."""
    share = cells.mean.clip(0, 1)
    spread = share * (1 - share)
    # The base at which a simple random sample would be as precise, and never above Kish's.
    as_precise = divide(spread * cells.pieces, cells.variance * (cells.pieces - 1))
    base = np.fmin(np.where(spread > _ROUNDING, as_precise, np.nan), cells.effective_base)
    return estimate_table(cells, *wilson_interval(share, base))


def wilson_interval(share: Floats, base: Floats) -> tuple[Floats, Floats]:
    pull = divide(np.full_like(base, Z_95**2), base)
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(share * (1 - share) * pull + pull**2 / 4) / (1 + pull)
    return (centre - margin).clip(0, share), (centre + margin).clip(share, 1)


def estimate_table(cells: Sums, low: Floats, high: Floats) -> pd.DataFrame:
    estimates = {"estimate": cells.mean, "standard_error": np.sqrt(cells.variance)}
    return pd.DataFrame(estimates | {"low": low, "high": high} | bases(cells), copy=False)


def bases(cells: Sums) -> dict[str, Any]:
    documents = cells.n.round().astype(np.int64)
    return {"documents": documents} | base_fields(cells.w, cells.effective_base)
