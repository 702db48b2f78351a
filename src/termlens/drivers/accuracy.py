"""Predictions beside actual values: AUC or R squared, the ROC curve and calibration."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints

CALIBRATION_BINS = 10
ROWS_PER_BIN = 15


@dataclass(frozen=True, eq=False)
class Predictions:
    """Predictions beside the actual values, for the rows at positions ``rows``."""

    rows: Ints
    predicted: Floats
    actual: Floats
    weights: Floats
    binomial: bool

    @cached_property
    def score(self) -> float | None:
        """The AUC of a yes/no outcome, or R squared; None if the outcome does not vary."""
        if not len(self.rows) or np.ptp(self.actual) == 0:
            return None
        if self.binomial:
            false_alarms, caught = self.roc
            return float(np.trapezoid(caught, false_alarms))
        centre = np.average(self.actual, weights=self.weights)
        errors, spread = (self.weights @ (self.actual - x) ** 2 for x in (self.predicted, centre))
        return float(1 - errors / spread)

    @cached_property
    def roc(self) -> tuple[Floats, Floats]:
        """The shares of the noes and of the yeses above each threshold, from the highest down."""
        ranks = np.unique(-self.predicted, return_inverse=True)[1] + 1
        no, yes = (
            np.bincount(ranks, self.weights * y).cumsum() for y in (1 - self.actual, self.actual)
        )
        return no / no[-1], yes / yes[-1]

    @cached_property
    def bins(self) -> Ints:
        """Which of some bins of about equal size, by rising prediction, each row is in."""
        count = min(max(len(self.rows) // ROWS_PER_BIN, 2), CALIBRATION_BINS)
        edges = np.sort(self.predicted)[len(self.rows) * np.arange(1, count) // count]
        return np.unique(np.searchsorted(edges, self.predicted), return_inverse=True)[1]

    def calibration(self) -> pd.DataFrame:
        """The mean ``predicted`` and ``actual`` value in each bin, and its ``documents``."""
        totals = np.bincount(self.bins, self.weights)
        predicted, actual = (
            np.bincount(self.bins, self.weights * values) / totals
            for values in (self.predicted, self.actual)
        )
        sizes = np.bincount(self.bins)
        return pd.DataFrame({"predicted": predicted, "actual": actual, "documents": sizes})
