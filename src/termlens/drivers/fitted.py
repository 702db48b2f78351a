"""A selection that still has the rows it was fitted on, and so can be checked against them."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.blas import sparing_cores
from termlens.core.concurrency import concurrently
from termlens.core.strata import Outcomes
from termlens.drivers.accuracy import Predictions
from termlens.drivers.fitting import Fitting
from termlens.drivers.outcome import read_outcome
from termlens.drivers.result import TermSelection
from termlens.drivers.study import Study
from termlens.drivers.tables import gather_findings, path_coefficients
from termlens.drivers.validation import beside_actual, hold_out


class FittedSelection(TermSelection):
    """A ``TermSelection`` that can be checked against its own rows, from ``select_terms``.

    Start with ``drivers``, ``terms`` and ``describe``. ``held_out``, and so ``summary``, make a
    second fit when they are first read.

    Attributes
    ----------
    path_coefficients : DataFrame
        A row for each row of ``path``, and a column for each candidate that enters at some
        step.
    notes : tuple of str
        How the outcome was read, and what a reader must know.

    Examples
    --------
    >>> from termlens import sample_data, select_terms
    >>> df = sample_data()
    >>> found = select_terms(df["text"], df["churned"])
    >>> round(found.training.score, 1), round(found.held_out.score, 1)  # AUC
    (0.9, 0.7)
    """

    @sparing_cores()
    def __init__(self, study: Study, outcome_column: pd.Series[Any]) -> None:
        self.study, self._outcome_column = study, outcome_column
        fitting = Fitting(study)
        fitting.run()
        tables = study.covariates, study.predictors
        super().__init__(gather_findings(fitting), study.corpus, *tables, study.outcome.values)
        measure = "the mean of" if self.target is None else "the rate of"
        rows = study.positions
        weights = np.ones(len(rows)) if study.weights is None else study.weights[rows]
        shown = Outcomes(sparse.csr_array(study.outcome.values[rows, None]), weights)
        subject = f"{measure} {self.model.subject}"
        self.explanations = fitting.stand_ins.explanations(0, subject, shown)
        # Steps by candidates, for those that enter at some step.
        self.path_coefficients = path_coefficients(fitting).rename(
            columns=fitting.design.labels.__getitem__
        )
        settings = study.settings
        kept_out = settings.tuning == "holdout" and settings.method != "stepwise"
        self._kept_out = study.positions[fitting.held if kept_out else slice(0)]

    @cached_property
    def training(self) -> Predictions:
        """The model's predictions for the rows that it was fitted on.

        Returns
        -------
        Predictions
            Its ``score`` flatters the model; ``held_out`` is the fair test.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> round(found.training.score, 1)  # R squared
        0.9
        """
        predicted = self.documents["prediction"].to_numpy(copy=True)
        predicted[self._kept_out] = np.nan
        return beside_actual(self.study, predicted)

    @cached_property
    def held_out(self) -> Predictions:
        """Predictions from a second fit that never saw their rows.

        Returns
        -------
        Predictions
            For a fifth of the rows, or those that ``holdout`` marks. Under 2,000 rows, each
            fifth is held out in turn.

        Examples
        --------
        >>> from termlens import sample_data, select_terms
        >>> df = sample_data()
        >>> found = select_terms(df["text"], df["churned"])
        >>> found.held_out
        <Predictions: 400 rows, AUC 0.73>
        """
        return hold_out(self.study)

    def _figures(self) -> dict[str, Any]:
        measure = "r_squared" if self.target is None else "auc"
        scores = {"training": self.training.score, "held_out": self.held_out.score}
        known = {f"{rows}_{measure}": score for rows, score in scores.items() if score is not None}
        return super()._figures() | known

    @cached_property
    def categories(self) -> dict[str, FittedSelection]:
        """A selection for each level of the outcome against the rest, fitted when first read.

        Returns
        -------
        dict of str to FittedSelection
            By level. A numeric outcome has none, and raises ValueError.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["my bill", "my parcel", "my app"] * 20
        >>> found = select_terms(texts, ["Billing", "Delivery", "App"] * 20)
        >>> {level: each.terms["term"][0] for level, each in found.categories.items()}
        {'App': 'app', 'Billing': 'bill', 'Delivery': 'parcel'}
        """
        study = self.study
        if not study.outcome.has_categories:
            raise ValueError(
                f"{self.model.outcome} is numeric, so it has no categories. Give a target."
            )

        def against_rest(level: str) -> FittedSelection:
            if level == self.target:
                return self
            outcome = read_outcome(self._outcome_column, (level,))
            return FittedSelection(study.of(outcome, (level,)), self._outcome_column)

        levels = study.outcome.levels
        return dict(zip(levels, concurrently(against_rest, levels, study.is_large), strict=True))
