"""The prediction formula: plain data that scores new text, and holds no document."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Floats
from termlens.core.evidence import SIGNIFICANCE
from termlens.drivers.variables import Variable, as_table, encode, labels_of
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.vocabulary import Vocabulary

LENGTH = "document length"
NO_TEXT = "no text"
# For a covariate that happens to have the name of one of those two controls.
_ALIASES = {name: f"{name} (column)" for name in (LENGTH, NO_TEXT)}
LARGEST_EXPONENT = 700


@dataclass(frozen=True, eq=False)
class DriverModel:
    """``intercept + matrix @ coefficients`` is the log-odds of ``target``, or the numeric outcome.

    The columns are the vocabulary's terms, then the predictors, then the controls. Only the
    terms that the model kept are in the vocabulary. A rating stays within its ``scale``.
    """

    outcome: str
    target: str | None
    scale: tuple[float, float] | None
    language: str
    vocabulary: Vocabulary | None
    predictors: tuple[Variable, ...]
    controls: tuple[Variable, ...]
    intercept: float
    coefficients: np.ndarray  # type: ignore[type-arg, unused-ignore]

    @property
    def labels(self) -> list[str]:
        terms = [] if self.vocabulary is None else self.vocabulary.terms.tolist()
        return [*terms, *labels_of(self.predictors), *labels_of(self.controls)]

    @property
    def subject(self) -> str:
        return self.outcome + ("" if self.target is None else f" = {self.target}")

    @property
    def control_names(self) -> list[str]:
        return [each.name for each in self.controls if each.name != NO_TEXT]

    @property
    def covariate_names(self) -> list[str]:
        """The columns that ``predict`` needs in ``covariates``."""
        own = {alias: name for name, alias in _ALIASES.items()}
        return [own.get(c.name, c.name) for c in self.controls if c.name not in _ALIASES]

    def count(self, corpus: Corpus) -> TermCounts | None:
        return None if self.vocabulary is None else count_terms(corpus, self.vocabulary)

    def matrix(
        self, corpus: Corpus, counts: TermCounts | None, covariates: Any, predictors: Any
    ) -> sparse.csr_array:
        """Documents by ``labels``."""
        controls = with_text_controls(as_table(covariates, corpus.pairing, "covariates"), corpus)
        parts = [
            encode(
                self.predictors, as_table(predictors, corpus.pairing, "predictors"), "predictors"
            ),
            encode(self.controls, controls, "covariates"),
        ]
        if counts is not None:
            parts.insert(0, counts.weighted())
        return sparse.hstack([part.tocsr() for part in parts], format="csr", dtype=float)

    def predict(
        self, texts: Texts, covariates: Any = None, predictors: Any = None
    ) -> "pd.Series[float]":
        """The probability of the target, or the numeric outcome, for each text."""
        corpus = as_corpus(texts, self.language)
        matrix = self.matrix(corpus, self.count(corpus), covariates, predictors)
        linear = self.intercept + matrix @ self.coefficients
        return pd.Series(self.respond(linear), corpus.index, name="prediction")

    def respond(self, linear: Floats) -> Floats:
        if self.target is not None:
            return expit(linear)
        return linear if self.scale is None else linear.clip(*self.scale)


@dataclass(frozen=True, eq=False)
class Findings:
    """All that a fit found, as plain data with no document in it.

    ``leading_paths`` has the coefficients at each step of ``path`` for the candidates that weigh
    most in the model. ``figures`` are those of ``TermSelection.summary`` that need no second fit.
    """

    model: DriverModel
    terms: pd.DataFrame
    path: pd.DataFrame
    leading_paths: pd.DataFrame
    notes: tuple[str, ...]
    figures: dict[str, str | int | float]


def is_driver(terms: pd.DataFrame) -> "pd.Series[bool]":
    """The candidates that are beyond chance, and that no column explains."""
    return (terms["q_value"] < SIGNIFICANCE) & (terms["explained_by"].fillna("") == "")


def expit(eta: Floats) -> Floats:
    """As SciPy's, which is slower to run and to import."""
    chance = np.maximum(eta, -LARGEST_EXPONENT, dtype=float)
    chance *= -1
    chance = np.exp(chance)
    chance += 1
    return 1 / chance


def odds(log_odds: Floats) -> Floats:
    ratio: Floats = np.exp(log_odds.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT))
    return ratio


def with_text_controls(covariates: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """The covariates, and the two controls that come from the texts themselves."""
    words = np.diff(corpus.offsets)
    added = {LENGTH: np.log1p(words), NO_TEXT: words == 0}
    return covariates.rename(columns=_ALIASES).assign(**added)
