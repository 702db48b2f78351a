"""The elastic net on any matrix, with glmnet's objective and defaults."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.aliases import Column, Matrix
from termlens.core.arrays import Floats
from termlens.core.blas import sparing_cores
from termlens.core.inputs import Pairing, align, check_choice, check_matrix_size, check_weights
from termlens.core.progress import report
from termlens.drivers.settings import ALPHA
from termlens.drivers.solver import Problem, Solver
from termlens.drivers.sparse_design import Columns, rescaled


@dataclass(frozen=True, eq=False)
class ElasticNetPath:
    """The elastic net's solution at each penalty, from ``elastic_net_path``.

    Attributes
    ----------
    lambdas : ndarray of float
        The penalties, in the order given, or else falling.
    intercepts : ndarray of float
        One for each penalty.
    coefficients : ndarray of float
        Penalties by columns, on the scale of ``X``. A column that is left out has 0.

    Examples
    --------
    >>> from termlens import elastic_net_path
    >>> X, y = [[1, 0], [2, 1], [3, 0], [4, 1]], [2, 4, 6, 8]
    >>> elastic_net_path(X, y, family="gaussian", lambdas=[5, 1, 0.1])
    <ElasticNetPath: 3 lambdas, keeping 0 to 1 of 2 columns>
    """

    lambdas: Floats
    intercepts: Floats
    coefficients: Floats

    def __repr__(self) -> str:
        steps, columns = self.coefficients.shape
        kept = np.count_nonzero(self.coefficients, axis=1)
        return (
            f"<ElasticNetPath: {steps:,} lambdas, keeping {kept.min():,} to {kept.max():,} "
            f"of {columns:,} columns>"
        )


@sparing_cores()
def elastic_net_path(
    X: Matrix,
    y: Column,
    *,
    family: Literal["binomial", "gaussian"] = "binomial",
    alpha: float = ALPHA,
    lambdas: float | Iterable[float] | None = None,
    weights: Column | None = None,
) -> ElasticNetPath:
    """Fit the elastic net to any matrix, with glmnet's objective.

    It minimises mean loss + lambda (alpha |b|_1 + (1 - alpha) / 2 |b|^2) on standardised
    columns, with a free intercept.

    Parameters
    ----------
    X : sparse matrix, array or DataFrame
        Rows by columns, with no missing values.
    y : Series or list of float
        The outcome: 0 and 1 for "binomial".
    family : {"binomial", "gaussian"}, default "binomial"
        The loss is the negative log-likelihood, or half the squared error.
    alpha : float, default 0.99
        From 0 (ridge) to 1 (lasso).
    lambdas : list of float, optional
        The penalties. By default 100 of them, falling from the least that keeps every column
        out.
    weights : Series or list of float, optional
        How much each row counts.

    Returns
    -------
    ElasticNetPath
        The intercept and coefficients at each penalty.

    Examples
    --------
    >>> from termlens import elastic_net_path
    >>> X, y = [[1, 0], [2, 1], [3, 0], [4, 1]], [2, 4, 6, 8]
    >>> path = elastic_net_path(X, y, family="gaussian", lambdas=[5, 1, 0.01])
    >>> path.coefficients.round(1).tolist()
    [[0.0, 0.0], [1.1, 0.0], [2.0, 0.0]]
    """
    check_choice("family", family, ["binomial", "gaussian"])
    if not isinstance(alpha, Real) or not 0 <= float(alpha) <= 1:
        raise ValueError(f"alpha is {alpha!r:.80}; give a number from 0 (ridge) to 1 (lasso).")
    matrix, shifts, units = rescaled(_read_matrix(X))
    n_rows, n_columns = matrix.shape
    index: Pairing = X.index if isinstance(X, pd.DataFrame) else n_rows
    if isinstance(y, pd.Series) and not isinstance(X, pd.DataFrame) and len(y) == n_rows:
        index = y.index
    shares = (np.ones(n_rows) if weights is None else check_weights(weights, index)) / n_rows
    binomial = family == "binomial"
    outcome = _read_y(align(y, index, "y"), shares, binomial)
    penalised, no_ridge = np.ones(n_columns), np.zeros(n_columns)
    given = Columns(matrix)
    ranked = given.commonest_first
    solver = Solver(
        Problem(given.take(ranked), outcome, shares, binomial, float(alpha), penalised, no_ridge)
    )
    strengths = solver.lambdas() if lambdas is None else _read_lambdas(lambdas)
    order = np.argsort(-strengths, kind="stable")
    intercepts, coefficients = np.empty(len(order)), np.empty((len(order), n_columns))
    for done, (at, fit) in enumerate(zip(order, solver.walk(strengths[order]), strict=True)):
        report("Fitting the path…", done / len(order))
        intercepts[at], coefficients[at, ranked] = fit.intercept, fit.beta
    coefficients /= units
    return ElasticNetPath(strengths, intercepts - coefficients @ shifts, coefficients)


def _read_matrix(given: Any) -> Any:
    try:
        matrix = given if sparse.issparse(given) else np.asarray(given, dtype=float)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"X is a {type(given).__name__} that does not hold numbers alone; give a numeric "
            "matrix, such as a Vectorizer returns."
        ) from error
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise ValueError(f"X has shape {matrix.shape}; give a matrix with rows and columns.")
    check_matrix_size(matrix.shape)
    matrix = sparse.csc_array(matrix)
    if faults := np.count_nonzero(~np.isfinite(matrix.data)):
        raise ValueError(f"X has {faults:,} missing or infinite values; fill or drop them.")
    return matrix


def _read_y(given: pd.Series[Any], shares: Floats, binomial: bool) -> Floats:
    y: Floats = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
    if faults := np.count_nonzero(~np.isfinite(y)):
        raise ValueError(
            f"y is missing or not a number in {faults:,} rows; give numbers, or drop those rows."
        )
    if binomial and len(others := y[(y != 0) & (y != 1)]):
        raise ValueError(f"y holds {others[0]:g}; give 0 and 1 only, or pass family='gaussian'.")
    if np.ptp(counted := y[shares > 0]) == 0:
        raise ValueError(f"y is {counted[0]:g} in every row; give an outcome that varies.")
    return y


def _read_lambdas(given: Any) -> Floats:
    try:
        lambdas = np.array(given, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        lambdas = np.array([])
    if lambdas.ndim != 1 or not len(lambdas) or not (np.isfinite(lambdas) & (lambdas >= 0)).all():
        raise ValueError(f"lambdas is {given!r:.80}; give a list of numbers, each 0 or more.")
    return lambdas
