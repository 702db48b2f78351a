"""How well a way of fitting predicts rows that it has not seen."""

import numpy as np

from termlens.core.arrays import Bools, Floats
from termlens.core.blas import sparing_cores
from termlens.core.progress import report
from termlens.drivers.accuracy import Predictions
from termlens.drivers.fitting import Fitting
from termlens.drivers.splits import FOLDS, spread
from termlens.drivers.study import Study

FEW_ROWS = 2000  # with fewer, each fold is held out in turn; with more, one fold is enough


def beside_actual(study: Study, predicted: Floats) -> Predictions:
    """The rows of a study for which ``predicted`` is not NaN. Dependent rows share a weight."""
    known = ~np.isnan(predicted[study.positions])
    rows, shares = study.positions[known], 1 / study.dependence.design_effect[known]
    weights = shares if study.weights is None else shares * study.weights[rows]
    outcome = study.outcome
    return Predictions(rows, predicted[rows], outcome.values[rows], weights, outcome.binomial)


@sparing_cores()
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
            tables = study.covariates.iloc[rows], training.predictors.iloc[rows]
            predicted[rows] = model.predict(study.corpus.take(rows), *tables)
    return beside_actual(study, predicted)


def _varies(study: Study) -> bool:
    return len(np.unique(study.outcome.values[study.rows])) > 1


def _held_rows(study: Study) -> list[Bools]:
    rows, groups = study.positions, study.dependence.groups
    folds = np.full(len(study.rows), -1)
    if study.validation is not None:
        folds[rows] = np.isin(groups, groups[study.validation[rows]])
        return [folds == 1]
    folds[rows] = spread(groups, study.outcome.values[rows], study.settings.seed) * FOLDS
    return [
        folds == fold for fold in np.unique(folds[rows])[: FOLDS if len(rows) < FEW_ROWS else 1]
    ]
