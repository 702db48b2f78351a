"""Term selection as scikit-learn estimators, which take texts in place of a matrix."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

import termlens
from termlens.core.aliases import Column
from termlens.core.arrays import Floats
from termlens.drivers.fitted import FittedSelection
from termlens.drivers.select import select_terms
from termlens.drivers.settings import Method, Tuning
from termlens.tables.scales import read_scale
from termlens.text.corpus import Texts, as_corpus
from termlens.text.rules import TermRules


class _TermEstimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        vectorizer: termlens.Vectorizer | TermRules | None = None,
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
    """``select_terms`` for a numeric outcome, as a scikit-learn estimator that takes texts.

    Parameters
    ----------
    vectorizer : Vectorizer, optional
        The candidate terms. By default, as for ``select_terms``.
    method : {"elastic_net", "adaptive", "lasso", "ridge", "stepwise"}, default "elastic_net"
        How the model is fitted.
    tuning : {"aicc", "bic", "cv", "cv_1se", "holdout"}, default "aicc"
        How the penalty is chosen.
    text : str, optional
        If given, ``X`` is a DataFrame with this column of texts, and its other columns are
        controlled for.
    length : bool, default False
        Control for the logarithm of each document's length.
    seed : int, default 0
        Fixes which rows are held out in tuning.

    Attributes
    ----------
    terms_ : DataFrame
        After ``fit``, the table of ``TermSelection.terms``.

    Examples
    --------
    >>> from termlens import TermRegressor
    >>> texts, ratings = ["late parcel", "kind driver"] * 20, [2, 9, 4, 7] * 10
    >>> round(TermRegressor().fit(texts, ratings).score(texts, ratings), 2)  # R squared
    0.86
    """

    def fit(self, X: Texts, y: Column, sample_weight: Column | None = None) -> Self:
        """Select terms and fit the model. Rows are paired by position.

        Parameters
        ----------
        X : Series, list of str, Corpus or DataFrame
            The texts, or a table if ``text`` is set.
        y : Series or list of float
            The outcome.
        sample_weight : Series or list of float, optional
            Survey weights.

        Returns
        -------
        TermRegressor
            This estimator, fitted.

        Examples
        --------
        >>> from termlens import TermRegressor
        >>> texts, ratings = ["late parcel", "kind driver"] * 20, [2, 9, 4, 7] * 10
        >>> model = TermRegressor().fit(texts, ratings)
        >>> model.terms_.groupby("term")["mean_with"].first().round().to_dict()
        {'driver': 8.0, 'kind': 8.0, 'late': 3.0, 'parcel': 3.0}
        """
        y = np.asarray(y, dtype=float)
        selection = self._select(X, y, sample_weight)
        self.model_, self.terms_ = selection.model, selection.terms
        answers = read_scale(pd.Series(y)).values
        self._ends = np.nanmin(answers), np.nanmax(answers)
        return self

    def predict(self, X: Texts) -> Floats:
        """Predict the outcome for some texts.

        Parameters
        ----------
        X : Series, list of str, Corpus or DataFrame
            The texts, or a table if ``text`` is set.

        Returns
        -------
        ndarray of float
            One value for each row.

        Examples
        --------
        >>> from termlens import TermRegressor
        >>> texts, ratings = ["late parcel", "kind driver"] * 20, [2, 9, 4, 7] * 10
        >>> TermRegressor().fit(texts, ratings).predict(["A late parcel"]).round().tolist()
        [3.0]
        """
        check_is_fitted(self)
        predicted: Floats = self.model_.predict(*self._split(X)).to_numpy()
        if self.model_.target is not None:  # an outcome with two values is modelled as a choice
            predicted = self._ends[0] + predicted * (self._ends[1] - self._ends[0])
        return predicted


class TermClassifier(ClassifierMixin, _TermEstimator):  # type: ignore[misc]
    """``select_terms`` for classes, as a scikit-learn estimator that takes texts.

    With more than two classes, each is fitted against the rest.

    Parameters
    ----------
    vectorizer : Vectorizer, optional
        The candidate terms. By default, as for ``select_terms``.
    method : {"elastic_net", "adaptive", "lasso", "ridge", "stepwise"}, default "elastic_net"
        How the model is fitted.
    tuning : {"aicc", "bic", "cv", "cv_1se", "holdout"}, default "aicc"
        How the penalty is chosen.
    text : str, optional
        If given, ``X`` is a DataFrame with this column of texts, and its other columns are
        controlled for.
    length : bool, default False
        Control for the logarithm of each document's length.
    seed : int, default 0
        Fixes which rows are held out in tuning.

    Attributes
    ----------
    classes_ : ndarray
        After ``fit``, the classes in sorted order.
    terms_ : DataFrame
        After ``fit``, the tables of ``TermSelection.terms``, joined, with each row's class as
        ``target``. Of two classes, only the second has rows.

    Examples
    --------
    >>> from termlens import TermClassifier, sample_data
    >>> from sklearn.model_selection import cross_val_score
    >>> df = sample_data()
    >>> aucs = cross_val_score(
    ...     TermClassifier(), df["text"], df["churned"], cv=2, scoring="roc_auc"
    ... )
    >>> aucs.round(1).tolist()
    [0.7, 0.8]
    """

    def fit(self, X: Texts, y: Column, sample_weight: Column | None = None) -> Self:
        """Select terms and fit a model for each class. Rows are paired by position.

        Parameters
        ----------
        X : Series, list of str, Corpus or DataFrame
            The texts, or a table if ``text`` is set.
        y : Series or list
            Each row's class.
        sample_weight : Series or list of float, optional
            Survey weights.

        Returns
        -------
        TermClassifier
            This estimator, fitted.

        Examples
        --------
        >>> from termlens import TermClassifier
        >>> texts, teams = (
        ...     ["my bill", "my parcel", "my app"] * 20,
        ...     ["Billing", "Delivery", "App"] * 20,
        ... )
        >>> TermClassifier().fit(texts, teams).classes_.tolist()
        ['App', 'Billing', 'Delivery']
        """
        check_classification_targets(y)
        self.classes_, codes = np.unique(np.asarray(y), return_inverse=True)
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

    def predict_proba(self, X: Texts) -> Floats:
        """Give each class's probability for some texts.

        Parameters
        ----------
        X : Series, list of str, Corpus or DataFrame
            The texts, or a table if ``text`` is set.

        Returns
        -------
        ndarray of float
            Rows by ``classes_``. Each row adds up to 1.

        Examples
        --------
        >>> from termlens import TermClassifier
        >>> texts, teams = (
        ...     ["my bill", "my parcel", "my app"] * 20,
        ...     ["Billing", "Delivery", "App"] * 20,
        ... )
        >>> TermClassifier().fit(texts, teams).predict_proba(["A wrong bill"]).round(1).tolist()
        [[0.0, 1.0, 0.0]]
        """
        check_is_fitted(self)
        texts, covariates = self._split(X)
        corpus = as_corpus(texts, self.models_[0].language)
        chances = np.column_stack([model.predict(corpus, covariates) for model in self.models_])
        if len(self.models_) == 1:
            chances = np.hstack([1 - chances, chances])
        shares: Floats = chances / chances.sum(axis=1, keepdims=True)
        return shares

    def predict(self, X: Texts) -> NDArray[np.generic]:
        """Give the likeliest class for some texts.

        Parameters
        ----------
        X : Series, list of str, Corpus or DataFrame
            The texts, or a table if ``text`` is set.

        Returns
        -------
        ndarray
            One of ``classes_`` for each row.

        Examples
        --------
        >>> from termlens import TermClassifier
        >>> texts, teams = (
        ...     ["my bill", "my parcel", "my app"] * 20,
        ...     ["Billing", "Delivery", "App"] * 20,
        ... )
        >>> TermClassifier().fit(texts, teams).predict(["A wrong bill", "No parcel"]).tolist()
        ['Billing', 'Delivery']
        """
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])
