"""The result of term selection: its tables, its checks and its formula."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Floats
from termlens.core.evidence import SIGNIFICANCE
from termlens.selection.fitting import Fitting
from termlens.selection.model import DriverModel
from termlens.selection.narrative import describe, notes, scores_for_lexicon
from termlens.selection.outcome import read_outcome
from termlens.selection.study import Study
from termlens.selection.tables import terms_table
from termlens.selection.validation import Predictions, beside_actual, hold_out
from termlens.text.corpus import Texts

if TYPE_CHECKING:
    from termlens.sentiment.lexicon import Lexicon


class TermSelection:
    """How each term is associated with the outcome, strongest evidence first.

    ``terms`` has one row for each candidate:

    - ``documents`` that have it, among those fitted on, and whether the model ``selected`` it.
    - ``coefficient``: the penalised value that predictions use.
    - ``effect``, ``low``, ``high``: the estimate corrected for shrinkage and selection, and its 95%
      interval, in log-odds or the outcome's units. ``odds_ratio`` is exp(effect), and is missing
      for a numeric outcome.
    - ``logworth`` (-log10 p), and ``q_value`` over all candidates. A driver has q < 0.05.
    - ``mean_with``, ``mean_without``: the raw outcome rate or mean. ``reversed`` marks a driver
      whose raw difference points the other way.
    - ``together_with``: terms that always or nearly always come with it. They share one effect.
    - ``kind``: "term", or "predictor".
    """

    def __init__(self, study: Study, outcome_column: "pd.Series[Any]") -> None:
        self.study = study
        self._outcome_column = outcome_column
        self.fitting = Fitting(study)
        self.model: DriverModel = self.fitting.model
        self.terms: pd.DataFrame = terms_table(self.fitting)

    def __repr__(self) -> str:
        shown = self.drivers.head(10)[["term", "documents", "effect", "low", "high", "q_value"]]
        table = [shown.to_string(index=False, float_format="{:.3g}".format)] * (len(shown) > 0)
        return "\n".join([f"<TermSelection: {self.subject}>", *table, *self.notes])

    @property
    def target(self) -> str | None:
        """The level whose probability is modelled; None for a numeric outcome."""
        return self.model.target

    @property
    def subject(self) -> str:
        return self.model.outcome + ("" if self.target is None else f" = {self.target}")

    @property
    def drivers(self) -> pd.DataFrame:
        """The rows of ``terms`` with q < 0.05."""
        return self.terms[self.terms["q_value"] < SIGNIFICANCE]

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know, such as that nothing was found or a term gives it away."""
        return notes(self.fitting, self.terms)

    def describe(self, term: str) -> str:
        """One term's association, in plain sentences."""
        found = self.terms[self.terms["term"] == term]
        if found.empty:
            raise ValueError(f"term is {term!r:.80}, which is no candidate. Choose from .terms.")
        return describe(self.fitting, found.iloc[0])

    def predict(
        self, texts: Texts, covariates: Any = None, predictors: Any = None
    ) -> "pd.Series[float]":
        """The probability of the target, or the numeric outcome, for each text."""
        return self.model.predict(texts, covariates, predictors)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Every document by the columns of ``formula``, the intercept apart."""
        study = self.study
        return self.model.matrix(study.corpus, study.covariates, study.predictor_table)

    @property
    def formula(self) -> pd.DataFrame:
        """The ``coefficient`` of the intercept and of each column of ``matrix``."""
        model = self.model
        values = np.append(model.intercept, model.coefficients)
        return pd.DataFrame({"term": ["(intercept)", *model.labels], "coefficient": values})

    @cached_property
    def documents(self) -> pd.DataFrame:
        """For every text: ``positive`` and ``negative`` contributions, ``prediction``, ``actual``.

        ``baseline`` is the intercept with the controls. The three add up to the log-odds of the
        prediction, or to the numeric prediction before it is held to the rating's scale.
        """
        model, matrix = self.model, self.matrix
        parts = matrix.data * model.coefficients[matrix.indices]
        control = matrix.indices >= self._n_selectable

        def total(values: Floats) -> Floats:
            return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape).sum(1)  # type: ignore[no-any-return]

        positive, negative = total(parts.clip(0) * ~control), total(parts.clip(max=0) * ~control)
        baseline = model.intercept + total(parts * control)
        prediction = model.respond(baseline + positive + negative)
        columns = {"positive": positive, "negative": negative, "baseline": baseline}
        columns |= {"prediction": prediction, "actual": self.study.outcome.values}
        return pd.DataFrame(columns, self.study.corpus.index)

    @property
    def _n_selectable(self) -> int:
        return len(self.model.coefficients) - int(self.fitting.design.is_control.sum())

    @cached_property
    def contributions(self) -> pd.DataFrame:
        """For each selected term, its ``total`` contribution over all documents, largest first.

        ``share`` is its part of all contributions, whatever their sign.
        """
        width = self._n_selectable
        matrix, coefficients = self.matrix[:, :width], self.model.coefficients[:width]
        sizes = abs(matrix).sum(0) * abs(coefficients)
        table: pd.DataFrame = self.formula.iloc[1 : width + 1].assign(
            documents=(matrix != 0).sum(0),
            total=matrix.sum(0) * coefficients,
            share=sizes / (sizes.sum() or 1),
        )
        return table.loc[table["share"] > 0].sort_values(
            "share", ascending=False, ignore_index=True
        )

    @cached_property
    def path(self) -> pd.DataFrame:
        """One row for each step fitted. ``criterion`` is what chose among them."""
        return self.fitting.route.table(self.fitting.design)

    @cached_property
    def path_coefficients(self) -> pd.DataFrame:
        """Steps by candidates, for those that enter at some step."""
        design = self.fitting.design
        rows = [design.unscaled(step.fit)[1] for step in self.fitting.route.steps]
        table = pd.DataFrame(np.array(rows)[:, : len(design.labels)], columns=design.labels)
        return table.loc[:, table.any().to_numpy()].rename_axis("step")

    @cached_property
    def training(self) -> Predictions:
        """The model's predictions for the rows that it was fitted on."""
        predicted = self.documents["prediction"].to_numpy(copy=True)
        settings = self.study.settings
        if settings.tuning == "holdout" and settings.method != "stepwise":
            predicted[self.study.positions[self.fitting.held]] = np.nan
        return beside_actual(self.study, predicted)

    @cached_property
    def held_out(self) -> Predictions:
        """Predictions from a second fit that never saw their rows. It is made when first read."""
        return hold_out(self.study)

    @cached_property
    def summary(self) -> "pd.Series[Any]":
        """The model in figures. Reading it makes the held-out fit."""
        study, step = self.study, self.fitting.route.step
        measure = "r_squared" if self.target is None else "auc"
        figures = {
            "outcome": self.model.outcome,
            "target": self.target,
            "method": study.settings.method,
            "tuning": "bonferroni"
            if study.settings.method == "stepwise"
            else study.settings.tuning,
            "controls": ", ".join(control.name for control in self.model.controls),
            "rows": len(study.positions),
            "missing_outcomes": int(np.isnan(study.outcome.values).sum()),
            "form_letter_copies": len(study.positions) - len(np.unique(study.groups[study.rows])),
            "effective_rows": self.fitting.design.size,
            "candidates": len(self.terms),
            "selected": int(self.terms["selected"].sum()),
            "drivers": len(self.drivers),
            "lambda": None if np.isnan(step.strength) else step.strength,
            "aicc": step.aicc,
            "bic": step.bic,
            f"training_{measure}": self.training.score,
            f"held_out_{measure}": self.held_out.score,
            "notes": " ".join(self.notes),
        }
        return pd.Series({k: v for k, v in figures.items() if v is not None}, name="summary")

    @cached_property
    def categories(self) -> "dict[str, TermSelection]":
        """A selection for each level of the outcome against the rest, fitted when first read."""
        study = self.study
        if study.outcome.numeric and self.target is None:
            raise ValueError(f"{self.subject} is numeric, so it has no categories. Give a target.")

        def against_rest(level: str) -> TermSelection:
            outcome = read_outcome(self._outcome_column, (level,))
            settings = replace(study.settings, target=(level,))
            return TermSelection(
                replace(study, outcome=outcome, settings=settings), self._outcome_column
            )

        return {
            level: self if level == self.target else against_rest(level)
            for level in study.outcome.levels
        }

    def to_lexicon(self) -> "Lexicon":
        """The selected terms as sentiment scores, positive toward a higher rating or the target."""
        from termlens.sentiment.lexicon import Lexicon

        return Lexicon(sentiment=scores_for_lexicon(self.fitting, self.terms))
