"""Term selection as scikit-learn estimators, which take texts in place of a matrix."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from termlens.core.arrays import Floats
from termlens.drivers.fitted import FittedSelection
from termlens.drivers.select import select_terms
from termlens.drivers.settings import Method, Tuning
from termlens.tables.scales import read_scale
from termlens.text.corpus import as_corpus


class _TermEstimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        vectorizer: Any = None,
        method: Method = "elastic_net",
        tuning: Tuning = "aicc",
        text: str | None = None,
        length: bool = False,
        seed: int = 0,
    ) -> None:
        self.vectorizer = vectorizer
        self.method = method
        self.tuning = tuning
        self.text = text
        self.length = length
        self.seed = seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _split(self, X: Any) -> tuple[Any, pd.DataFrame | None]:
        if self.text is None:
            return X, None
        if not isinstance(X, pd.DataFrame) or self.text not in X:
            raise ValueError(f"text is {self.text!r}, so X must be a DataFrame with that column.")
        return X[self.text], X.drop(columns=self.text)

    def _select(self, X: Any, y: Any, weights: Any) -> FittedSelection:
        """Rows are paired by position, as everywhere in scikit-learn."""
        texts, covariates = self._split(X)
        options = self.get_params(deep=False)
        del options["text"]
        weights = None if weights is None else np.asarray(weights)
        return select_terms(texts, np.asarray(y), covariates=covariates, weights=weights, **options)


class TermRegressor(RegressorMixin, _TermEstimator):  # type: ignore[misc]
    """``select_terms`` for a numeric outcome; ``terms_`` is its table.

    ``X`` is the texts. Or, if ``text`` names one of its columns, the others are covariates.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        y = np.asarray(y, dtype=float)
        selection = self._select(X, y, sample_weight)
        self.model_, self.terms_ = selection.model, selection.terms
        answers = read_scale(pd.Series(y)).values
        self._ends = np.nanmin(answers), np.nanmax(answers)
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        predicted: Floats = self.model_.predict(*self._split(X)).to_numpy()
        if self.model_.target is not None:  # an outcome with two values is modelled as a choice
            predicted = self._ends[0] + predicted * (self._ends[1] - self._ends[0])
        return predicted


class TermClassifier(ClassifierMixin, _TermEstimator):  # type: ignore[misc]
    """``select_terms`` for classes, each against the rest; ``terms_`` joins their tables.

    ``X`` is the texts. Or, if ``text`` names one of its columns, the others are covariates.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        modelled = range(len(self.classes_) == 2, len(self.classes_))
        selections = [self._select(X, codes == code, sample_weight) for code in modelled]
        self.models_ = [selection.model for selection in selections]
        self.terms_ = pd.concat(
            [
                s.terms.assign(target=self.classes_[c])
                for s, c in zip(selections, modelled, strict=True)
            ],
            ignore_index=True,
        )
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        texts, covariates = self._split(X)
        corpus = as_corpus(texts, self.models_[0].language)
        chances = np.column_stack([model.predict(corpus, covariates) for model in self.models_])
        if len(self.models_) == 1:
            chances = np.hstack([1 - chances, chances])
        shares: Floats = chances / chances.sum(axis=1, keepdims=True)
        return shares

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])
