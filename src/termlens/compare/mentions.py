"""A number among those who mention something, and among those who do not."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from termlens.compare.estimates import Sums
from termlens.core.arrays import Floats, divide
from termlens.core.dependence import Repeats
from termlens.core.matrices import presence


@dataclass(frozen=True, eq=False)
class Mentions:
    """``ratios`` is each item's variance as a multiple of that for independent rows."""

    everyone: Sums
    those: Sums
    others: Sums
    ratios: Floats

    @staticmethod
    def of(values: Floats, matrix: Any, weights: Floats | None, repeats: Repeats) -> "Mentions":
        """For the columns of a CSR matrix. A row whose value is NaN counts nowhere."""
        w = np.where(np.isnan(values), 0, 1.0 if weights is None else weights)
        rows, ratios = np.flatnonzero(w > 0), np.ones(matrix.shape[1])
        w, values, present, ones = w[rows], values[rows], presence(matrix[rows]), np.ones(len(rows))
        wy = w * values
        each = np.column_stack([ones, w, wy, w * w, w * wy, wy * wy])
        order = [0, 1, 2, 3, 4, 5, 0, 3]  # each row is a piece, with a design effect of 1
        everyone, those = Sums(*(ones @ each)[order, None]), Sums(*(present.T @ each).T[order])
        if not (dependence := repeats.take(rows).dependence(values)).independent:
            ratios = dependence.variance_ratios(present, w)
        return Mentions(everyone, those, everyone - those, ratios)

    def deviates(self, gap: Floats | None = None, variance: Floats | None = None) -> Floats:
        """Of the gap between the two means, unless an adjusted one is given."""
        gap = self.those.mean - self.others.mean if gap is None else gap
        variance = self.those.variance + self.others.variance if variance is None else variance
        # A few who happen to agree have little variance of their own, so the test allows for all's.
        spread = self.everyone.variance * self.everyone.effective_base
        pooled = divide(spread, self.those.effective_base) + divide(
            spread, self.others.effective_base
        )
        z: Floats = np.nan_to_num(divide(gap, np.sqrt(np.maximum(variance, pooled) * self.ratios)))
        return z
