"""The inner problem of proximal Newton: a penalised quadratic, solved by coordinate descent.

The intercept is eliminated by centring the columns under the quadratic's own weights. Few columns
are worked on through their Gram matrix, and many through the sparse matrix itself.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from termlens.core.arrays import Floats
from termlens.selection import kernels
from termlens.selection.columns import Columns

GRAM_CELLS_PER_VALUE = 6  # a Gram matrix pays while it has at most this many cells a stored value
SMALL_GRAM = 300  # columns; up to here it always pays
LARGEST_GRAM = 4000
HISTORY = 5  # sweeps between extrapolations
MOST_ROUNDS = 60
NEARLY_ACTIVE = 0.9  # of its threshold: a column with such a gradient joins the working set
FLAT = 1e-12  # curvature given to a constant column, so that nothing divides by zero


class Penalty(NamedTuple):
    l1: Floats
    l2: Floats

    def of(self, beta: Floats) -> float:
        return float(self.l1 @ np.abs(beta) + self.l2 @ (beta * beta) / 2)


class Quadratic(ABC):
    """The curvature of the loss under some row weights."""

    means: Floats

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.total = float(weights.sum())

    @abstractmethod
    def _begin(self, gradient: Floats, penalty: Penalty, start: Floats) -> Floats:
        """Prepare for a new problem, and return the state that goes with no step."""

    @abstractmethod
    def _sweep(self, gradient: Floats, penalty: Penalty, beta: Floats, moved: Floats) -> float:
        """Update ``beta`` and the state ``moved`` in place, and return the gain."""

    @abstractmethod
    def _state(self, step: Floats) -> Floats: ...

    @abstractmethod
    def _bend(self, step: Floats, moved: Floats) -> float:
        """``step @ hessian @ step``."""

    def minimise(
        self, gradient: Floats, penalty: Penalty, start: Floats, tolerance: float
    ) -> tuple[Floats, float]:
        """The best coefficients, and how much lower the objective is there than at ``start``."""

        def value(beta: Floats, moved: Floats) -> float:
            step = beta - start
            return float(gradient @ step) + self._bend(step, moved) / 2 + penalty.of(beta)

        beta, moved = start.copy(), self._begin(gradient, penalty, start)
        history = np.empty((HISTORY + 1, len(beta)))
        reached = at_start = penalty.of(start)
        for _ in range(MOST_ROUNDS):
            history[0] = beta
            for sweep in range(HISTORY):
                if self._sweep(gradient, penalty, beta, moved) < tolerance / 50:
                    return beta, at_start - value(beta, moved)
                history[sweep + 1] = beta
            before, reached = reached, value(beta, moved)
            leap = _extrapolate(history)
            leap[(leap * beta <= 0) & (penalty.l1 > 0)] = 0
            leap_moved = self._state(leap - start)
            if (leap_value := value(leap, leap_moved)) < reached:
                beta, moved, reached = leap, leap_moved, leap_value
            if before - reached < tolerance:
                break
        return beta, at_start - reached


class GramQuadratic(Quadratic):
    """Costly to form and cheap to solve, so it is kept while the weights change little."""

    def __init__(self, columns: Columns, weights: Floats) -> None:
        super().__init__(weights)
        self.means = columns.sums(weights) / self.total
        self.exact = columns.gram(weights)
        self.exact -= np.outer(self.total * self.means, self.means)
        self.gram = self.exact.astype(np.float32)
        np.fill_diagonal(self.gram, np.maximum(self.gram.diagonal(), FLAT))

    def _begin(self, gradient: Floats, penalty: Penalty, start: Floats) -> Floats:
        return np.zeros(len(start), np.float32)

    def _sweep(self, gradient: Floats, penalty: Penalty, beta: Floats, moved: Floats) -> float:
        return kernels.sweep_gram(self.gram, gradient, penalty.l1, penalty.l2, beta, moved)

    def _state(self, step: Floats) -> Floats:
        return self.gram @ step.astype(np.float32)

    def _bend(self, step: Floats, moved: Floats) -> float:
        return float(step @ moved)


class SparseQuadratic(Quadratic):
    """Cheap to form. Each sweep visits only the columns that are in the model or close to it."""

    def __init__(self, columns: Columns, weights: Floats) -> None:
        super().__init__(weights)
        self.columns = columns
        self.means, spreads = columns.moments(weights)
        self.spreads = np.maximum(spreads, FLAT)

    def _begin(self, gradient: Floats, penalty: Penalty, start: Floats) -> Floats:
        self.working = np.flatnonzero((start != 0) | (abs(gradient) > NEARLY_ACTIVE * penalty.l1))
        return np.zeros(self.columns.n_rows)

    def _sweep(self, gradient: Floats, penalty: Penalty, beta: Floats, moved: Floats) -> float:
        x = self.columns
        return kernels.sweep_sparse(
            *(x.starts, x.places, x.values, x.ones),
            *(self.weights, self.means, self.spreads, self.working),
            *(gradient, penalty.l1, penalty.l2, beta, moved, float(moved.sum()), self.total),
        )

    def _state(self, step: Floats) -> Floats:
        return self.weights * self.columns.times(step)

    def _bend(self, step: Floats, moved: Floats) -> float:
        return float(moved @ (moved / (self.weights + 1e-300)) - moved.sum() ** 2 / self.total)


def suits_gram(columns: Columns) -> bool:
    width = columns.n_columns
    cheaper = width <= LARGEST_GRAM and width**2 <= GRAM_CELLS_PER_VALUE * len(columns.values)
    return width <= SMALL_GRAM or cheaper


def _extrapolate(history: Floats) -> Floats:
    """Anderson acceleration: the mix of the last iterates whose steps come nearest to cancelling."""
    steps = history[1:] - history[:-1]
    overlap = steps @ steps.T
    overlap.flat[:: len(steps) + 1] += 1e-10 * overlap.trace() + 1e-300
    mix = np.linalg.solve(overlap / overlap.trace(), np.ones(len(steps)))
    leap: Floats = (mix / mix.sum()) @ history[1:]
    return leap
