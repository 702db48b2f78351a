"""How well a way of fitting predicts rows that it has not seen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.progress import report
from termlens.selection.fitting import Fitting
from termlens.selection.study import FOLDS, Study, spread

FEW_ROWS = 2000  # with fewer, each fold is held out in turn; with more, one fold is enough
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
            ranks = np.unique(self.predicted, return_inverse=True)[1]
            yes, no = (np.bincount(ranks, self.weights * y) for y in (self.actual, 1 - self.actual))
            return float(yes @ (np.cumsum(no) - no / 2) / yes.sum() / no.sum())
        centre = np.average(self.actual, weights=self.weights)
        errors, spread = (self.weights @ (self.actual - x) ** 2 for x in (self.predicted, centre))
        return float(1 - errors / spread)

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


def beside_actual(study: Study, predicted: Floats) -> Predictions:
    """The rows of a study for which ``predicted`` is not NaN."""
    rows = np.flatnonzero(study.rows & ~np.isnan(predicted))
    weights = np.ones(len(rows)) if study.weights is None else study.weights[rows]
    outcome = study.outcome
    return Predictions(rows, predicted[rows], outcome.values[rows], weights, outcome.binomial)


def hold_out(study: Study) -> Predictions:
    """Fit everything again, vocabulary and tuning included, without the rows to be predicted."""
    predicted = np.full(len(study.rows), np.nan)
    for held in _held_rows(study):
        report("Checking on held-out documents…")
        training = study.within(~held)
        try:
            model = Fitting(training).model if _varies(training) else None
        except ValueError:  # too few rows are left for this vectorizer, tuning or set of controls
            model = None
        if model is not None:
            rows = np.flatnonzero(held)
            tables = study.covariates.iloc[rows], training.predictor_table.iloc[rows]
            predicted[rows] = model.predict(study.corpus.take(rows), *tables)
    return beside_actual(study, predicted)


def _varies(study: Study) -> bool:
    return len(np.unique(study.outcome.values[study.rows])) > 1


def _held_rows(study: Study) -> list[Bools]:
    if study.validation is not None:
        return [study.rows & np.isin(study.groups, study.groups[study.validation & study.rows])]
    rows = study.positions
    folds = np.full(len(study.rows), -1)
    folds[rows] = (
        spread(study.groups[rows], study.outcome.values[rows], study.settings.seed) * FOLDS
    )
    return [
        folds == fold for fold in np.unique(folds[rows])[: FOLDS if len(rows) < FEW_ROWS else 1]
    ]
