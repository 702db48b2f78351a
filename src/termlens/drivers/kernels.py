"""The compiled inner loops. They are few and plain, so that the first use compiles quickly.

A sparse matrix arrives as ``starts``, ``places`` and ``values``: CSC or CSR arrays with unsigned
indices, which spare Numba a test for negative ones. ``ones[j]`` says that every stored value of
column ``j`` is 1, as it is for a term under binary weighting, so that none need be read.
"""

from typing import Any

import numba
from numpy.typing import NDArray

from termlens.core.compiling import compiled

Array = NDArray[Any]


@compiled(fastmath=True)
def add_product(
    starts: Array, places: Array, values: Array, ones: Array, vector: Array, out: Array
) -> None:
    """``out += X @ vector``, skipping the columns that ``vector`` has at zero."""
    for j in range(len(vector)):
        factor = vector[j]
        if factor == 0:
            continue
        if ones[j]:
            for k in range(starts[j], starts[j + 1]):
                out[places[k]] += factor
        else:
            for k in range(starts[j], starts[j + 1]):
                out[places[k]] += factor * values[k]


@compiled(fastmath=True)
def column_sums(
    starts: Array, places: Array, values: Array, ones: Array, vector: Array, out: Array
) -> None:
    """``out = X.T @ vector``."""
    for j in range(len(out)):
        total = 0.0
        if ones[j]:
            for k in range(starts[j], starts[j + 1]):
                total += vector[places[k]]
        else:
            for k in range(starts[j], starts[j + 1]):
                total += vector[places[k]] * values[k]
        out[j] = total


@compiled(fastmath=True)
def fill_gram(
    row_starts: Array, row_places: Array, row_values: Array, weights: Array, out: Array
) -> None:
    """The lower triangle of ``X.T @ diag(weights) @ X``, for X by sorted rows.

    With the commonest columns first, most of the cells that it touches stay in the cache.
    """
    for row in range(len(weights)):
        first = row_starts[row]
        for k in range(first, row_starts[row + 1]):
            j, factor = row_places[k], weights[row] * row_values[k]
            for m in range(first, k + numba.uint64(1)):
                out[j, row_places[m]] += factor * row_values[m]


@compiled(fastmath=True)
def add_cross_products(
    rows: Array,
    columns: Array,
    values: Array,
    row_starts: Array,
    row_places: Array,
    row_values: Array,
    weights: Array,
    out: Array,
) -> None:
    """``out += X.T @ diag(weights) @ Y`` for X as a list of cells and Y by rows."""
    for k in range(len(rows)):
        row, j = rows[k], columns[k]
        factor = weights[row] * values[k]
        for m in range(row_starts[row], row_starts[row + 1]):
            out[j, row_places[m]] += factor * row_values[m]


@compiled()  # fastmath would vectorise these short sums, which slows them
def sampled_products(
    rows: Array,
    columns: Array,
    positions: Array,
    row_starts: Array,
    row_places: Array,
    row_values: Array,
    factors: Array,
    out: Array,
) -> None:
    """``out[positions] = (Y @ factors.T)[rows, columns]`` for Y by rows."""
    for k in range(len(rows)):
        row, j = rows[k], columns[k]
        total = 0.0
        for m in range(row_starts[row], row_starts[row + 1]):
            total += factors[j, row_places[m]] * row_values[m]
        out[positions[k]] = total


@compiled(fastmath=True)
def sweep_gram(
    gram: Array, working: Array, gradient: Array, l1: Array, l2: Array, beta: Array, moved: Array
) -> None:
    """Update the ``working`` columns in turn; ``moved`` tracks ``gram @ (beta - start)``."""
    for j in working:
        pull = gram[j, j] * beta[j] - gradient[j] - moved[j]
        excess = pull - l1[j] if pull > l1[j] else pull + l1[j] if pull < -l1[j] else 0.0
        curvature = gram[j, j] + l2[j]
        step = excess / curvature - beta[j]
        if step != 0:
            beta[j] += step
            narrow = numba.float32(step)
            for k in range(len(beta)):
                moved[k] += narrow * gram[j, k]


@compiled(fastmath=True)
def sweep_sparse(
    starts: Array,
    places: Array,
    values: Array,
    ones: Array,
    weights: Array,
    means: Array,
    spreads: Array,
    working: Array,
    gradient: Array,
    l1: Array,
    l2: Array,
    beta: Array,
    moved: Array,
    moved_total: float,
    total_weight: float,
) -> None:
    """As ``sweep_gram``, on columns that are centred implicitly.

    ``moved`` tracks ``weights * (X @ (beta - start))``, and sums to ``moved_total`` on entry.
    """
    for j in working:
        slope = gradient[j] - means[j] * moved_total
        if ones[j]:
            for k in range(starts[j], starts[j + 1]):
                slope += moved[places[k]]
        else:
            for k in range(starts[j], starts[j + 1]):
                slope += moved[places[k]] * values[k]
        pull = spreads[j] * beta[j] - slope
        excess = pull - l1[j] if pull > l1[j] else pull + l1[j] if pull < -l1[j] else 0.0
        curvature = spreads[j] + l2[j]
        step = excess / curvature - beta[j]
        if step == 0:
            continue
        beta[j] += step
        moved_total += step * means[j] * total_weight
        if ones[j]:
            for k in range(starts[j], starts[j + 1]):
                moved[places[k]] += step * weights[places[k]]
        else:
            for k in range(starts[j], starts[j + 1]):
                moved[places[k]] += step * weights[places[k]] * values[k]
