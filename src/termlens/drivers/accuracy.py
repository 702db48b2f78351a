"""Predictions beside actual values: AUC or R squared, the ROC curve and calibration."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints

CALIBRATION_BINS = 10
ROWS_PER_BIN = 15


@dataclass(frozen=True, eq=False)
class Predictions:
    """Predictions beside actual values, as ``FittedSelection.training`` and ``held_out`` give.

    Attributes
    ----------
    rows : ndarray of int
        The rows' positions among the texts.
    predicted : ndarray of float
        The probability of the target, or the numeric outcome.
    actual : ndarray of float
        The outcome, as 1 or 0 for a target.
    weights : ndarray of float
        How much each row counts.
    binomial : bool
        True for a yes/no outcome.

    Examples
    --------
    >>> from termlens import select_terms
    >>> texts = ["late parcel", "kind driver"] * 40
    >>> training = select_terms(texts, ["Yes", "No"] * 30 + ["No", "Yes"] * 10).training
    >>> training
    <Predictions: 80 rows, AUC 0.75>
    """

    rows: Ints
    predicted: Floats
    actual: Floats
    weights: Floats
    binomial: bool

    def __repr__(self) -> str:
        measure = "AUC" if self.binomial else "R squared"
        score = "unknown" if self.score is None else f"{self.score:.2f}"
        return f"<Predictions: {len(self.rows):,} rows, {measure} {score}>"

    @cached_property
    def score(self) -> float | None:
        """How good the predictions are.

        Returns
        -------
        float or None
            The AUC of a yes/no outcome, or R squared. None if the outcome does not vary.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late parcel", "kind driver"] * 40
        >>> training = select_terms(texts, ["Yes", "No"] * 30 + ["No", "Yes"] * 10).training
        >>> round(training.score, 2)
        0.75
        """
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
        """The ROC curve of a yes/no outcome.

        Returns
        -------
        (ndarray, ndarray)
            The shares of the noes and of the yeses above each threshold, from the highest down.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late parcel", "kind driver"] * 40
        >>> training = select_terms(texts, ["Yes", "No"] * 30 + ["No", "Yes"] * 10).training
        >>> [shares.round(2).tolist() for shares in training.roc]
        [[0.0, 0.25, 1.0], [0.0, 0.75, 1.0]]
        """
        ranks = np.unique(-self.predicted, return_inverse=True)[1] + 1
        no, yes = (
            np.bincount(ranks, self.weights * y).cumsum() for y in (1 - self.actual, self.actual)
        )
        return no / no[-1], yes / yes[-1]

    @cached_property
    def bins(self) -> Ints:
        """Which row of ``calibration`` each prediction falls in.

        Returns
        -------
        ndarray of int
            From 0, by rising prediction. There are up to ten bins, of about equal size.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late parcel", "kind driver"] * 40
        >>> training = select_terms(texts, ["Yes", "No"] * 30 + ["No", "Yes"] * 10).training
        >>> training.bins[:4].tolist()
        [1, 0, 1, 0]
        """
        count = min(max(len(self.rows) // ROWS_PER_BIN, 2), CALIBRATION_BINS)
        edges = np.sort(self.predicted)[len(self.rows) * np.arange(1, count) // count]
        return np.unique(np.searchsorted(edges, self.predicted), return_inverse=True)[1]

    def calibration(self) -> pd.DataFrame:
        """Set predictions against what happened, in bins.

        Returns
        -------
        DataFrame
            By rising prediction: each bin's mean ``predicted`` and ``actual`` value, and its
            ``documents``.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late parcel", "kind driver"] * 40
        >>> training = select_terms(texts, ["Yes", "No"] * 30 + ["No", "Yes"] * 10).training
        >>> training.calibration().round(2)
           predicted  actual  documents
        0       0.25    0.25         40
        1       0.75    0.75         40
        """
        totals = np.bincount(self.bins, self.weights)
        predicted, actual = (
            np.bincount(self.bins, self.weights * values) / totals
            for values in (self.predicted, self.actual)
        )
        sizes = np.bincount(self.bins)
        return pd.DataFrame({"predicted": predicted, "actual": actual, "documents": sizes})
