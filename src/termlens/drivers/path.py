"""The elastic net on any matrix, with glmnet's objective and defaults."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Floats
from termlens.core.blas import sparing_cores
from termlens.core.inputs import Pairing, align, check_choice, check_matrix_size, check_weights
from termlens.core.progress import report
from termlens.drivers.settings import ALPHA
from termlens.drivers.solver import Problem, Solver
from termlens.drivers.sparse_design import Columns, rescaled


@dataclass(frozen=True, eq=False)
class ElasticNetPath:
    """``coefficients`` has a row for each of ``lambdas``, and is on the scale of ``X``."""

    lambdas: Floats
    intercepts: Floats
    coefficients: Floats


@sparing_cores()
def elastic_net_path(
    X: Any,
    y: Any,
    *,
    family: str = "binomial",
    alpha: float = ALPHA,
    lambdas: Any = None,
    weights: Any = None,
) -> ElasticNetPath:
    """Minimise mean loss + lambda (alpha |b|_1 + (1 - alpha) / 2 |b|^2) on standardised columns.

    ``X`` is dense or sparse, and the intercept is free. The loss is the negative log-likelihood of
    a 0/1 ``y`` for ``family="binomial"``, and half the squared error for ``"gaussian"``. Each of
    ``lambdas`` is solved, and returned in the order given; the default is 100 of them, falling
    from the least that keeps every column out.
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
    solver = Solver(
        Problem(Columns(matrix), outcome, shares, binomial, float(alpha), penalised, no_ridge)
    )
    strengths = solver.lambdas() if lambdas is None else _read_lambdas(lambdas)
    order = np.argsort(-strengths, kind="stable")
    intercepts, coefficients = np.empty(len(order)), np.empty((len(order), n_columns))
    for done, (at, fit) in enumerate(zip(order, solver.walk(strengths[order]), strict=True)):
        report("Fitting the path…", done / len(order))
        intercepts[at], coefficients[at] = fit.intercept, fit.beta / units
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


def _read_y(given: "pd.Series[Any]", shares: Floats, binomial: bool) -> Floats:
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
