"""The inner problem of proximal Newton: a penalised quadratic, solved by coordinate descent.

The intercept is eliminated by centring the columns under the quadratic's own weights. Few columns
are worked on through their Gram matrix, and many through the sparse matrix itself.
"""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from termlens.core.arrays import Floats, Ints
from termlens.drivers import kernels
from termlens.drivers.sparse_design import Columns

GRAM_CELLS_PER_VALUE = 6  # a Gram matrix pays while it has at most this many cells a stored value
SMALL_GRAM = 300  # columns; up to here it always pays
LARGEST_GRAM = 4000
MOST_SWEEPS = 1000
ORDERS = 32  # shuffles of the columns, which the sweeps take in turn
ROUGH = 0.003  # of its gain: a large step is followed by another, so it need be no more exact
NEARLY_ACTIVE = 0.9  # of its threshold: a column with such a gradient joins the working set
NEGLIGIBLE = 3e-4  # of the mean row weight
WORTH_SETTING_ASIDE = 0.1  # of the rows; they tend to be the longest
FLAT = 1e-12  # curvature given to a constant column, so that nothing divides by zero


class Penalty(NamedTuple):
    l1: Floats
    l2: Floats

    def of(self, beta: Floats) -> float:
        return float(self.l1 @ np.abs(beta) + (self.l2 * beta) @ beta / 2)


class Quadratic(ABC):
    """The curvature of the loss under some row weights."""

    means: Floats
    care: float  # the part of the tolerance that the last few sweeps may gain

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.total = float(weights.sum())
        self.sweeps = 0

    @abstractmethod
    def _at_rest(self) -> Floats:
        """The state that goes with no step."""

    @abstractmethod
    def _sweep(
        self, working: Ints, gradient: Floats, penalty: Penalty, beta: Floats, moved: Floats
    ) -> None:
        """Update ``beta`` and the state ``moved`` in place."""

    @abstractmethod
    def _bend(self, step: Floats, moved: Floats) -> float:
        """``step @ hessian @ step``."""

    def minimise(
        self, gradient: Floats, penalty: Penalty, start: Floats, tolerance: float
    ) -> tuple[Floats, float]:
        """The best coefficients, and how much lower the objective is there than at ``start``.

        Words are correlated, which makes sweeps in a fixed order crawl. Shuffled sweeps with
        Nesterov's momentum, restarted when it overshoots, need a small part as many.
        """
        working = (start != 0) | (abs(gradient) > NEARLY_ACTIVE * penalty.l1)
        beta, moved = start.copy(), self._at_rest()
        last_beta, last_moved = beta.copy(), moved.copy()
        gains, streak, at_start = [0.0], 0, penalty.of(start)
        for sweep in range(1, MOST_SWEEPS + 1):
            self.sweeps += 1
            order = _shuffled(len(start), self.sweeps % ORDERS)
            self._sweep(order.compress(working.take(order)), gradient, penalty, beta, moved)
            solved, step = beta, beta - start
            value = float(gradient @ step) + self._bend(step, moved) / 2 + penalty.of(beta)
            gains.append(at_start - value)
            lately = abs(gains[-1] - gains[max(sweep - 2 - sweep // 3, 0)])
            if lately < max(self.care * tolerance, ROUGH * gains[-1]):
                break
            streak = streak + 1 if gains[-1] >= gains[-2] else 1
            push = streak / (streak + 1)
            beta, last_beta = _pushed(beta, last_beta, push), beta
            moved, last_moved = _pushed(moved, last_moved, push), moved
        return solved, gains[-1]


@lru_cache(ORDERS)
def _shuffled(size: int, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(size)


def _pushed(now: Floats, last: Floats, push: float) -> Floats:
    """``now + push * (now - last)``, in the memory of ``last``."""
    last -= now
    last *= -push
    last += now
    return last


class GramQuadratic(Quadratic):
    """Costly to form and cheap to solve, so it is kept while the weights change little.

    Sweeps use single precision. Unless it is ``rough``, the matrix is ``formed`` in double too.
    """

    care = 0.1

    def __init__(self, columns: Columns, weights: Floats, rough: bool) -> None:
        super().__init__(weights)
        self.means = columns.sums(weights) / self.total
        self.formed = columns.gram(weights, self.means, single=rough)
        self.gram = self.formed.astype(np.float32, copy=False)
        np.fill_diagonal(self.gram, np.maximum(self.gram.diagonal(), FLAT))
        self.columns, self.scales = columns, np.ones(len(self.gram))
        self._first = self.total, self.means, columns.sums(weights, squared=True) + FLAT

    def follow(self, weights: Floats) -> None:
        """Stretch each column to its curvature under new weights.

        That of a rare column can change many times over while the weights as a whole barely move.
        """
        total, means, squares = self._first
        self.scales = np.sqrt((self.columns.sums(weights, squared=True) + FLAT) / squares)
        self.total = float(weights.sum())
        self.means = means * self.scales * np.sqrt(total / self.total)

    def minimise(
        self, gradient: Floats, penalty: Penalty, start: Floats, tolerance: float
    ) -> tuple[Floats, float]:
        scales = self.scales
        stretched = Penalty(penalty.l1 / scales, penalty.l2 / scales**2)
        beta, gain = super().minimise(gradient / scales, stretched, start * scales, tolerance)
        return beta / scales, gain

    def _at_rest(self) -> Floats:
        return np.zeros(len(self.gram), np.float32)

    def _sweep(
        self, working: Ints, gradient: Floats, penalty: Penalty, beta: Floats, moved: Floats
    ) -> None:
        kernels.sweep_gram(self.gram, working, gradient, penalty.l1, penalty.l2, beta, moved)

    def _bend(self, step: Floats, moved: Floats) -> float:
        return float(step @ moved)


class SparseQuadratic(Quadratic):
    """Cheap to form, and each sweep costs a pass over the working columns.

    Late in a path many rows are fitted almost exactly and have next to no weight. They are set
    aside, and count only on the diagonal.
    """

    care = 0.2

    def __init__(self, columns: Columns, weights: Floats) -> None:
        super().__init__(weights)
        self.reciprocals = 1 / (weights + 1e-300)
        self.aside: Floats = np.zeros(columns.n_columns)
        light = weights < NEGLIGIBLE * weights.mean()
        if light.mean() > WORTH_SETTING_ASIDE:
            self.aside = columns.sums(weights * light, squared=True)
            columns = columns.without_rows(light)
        self.columns = columns
        self.means, spreads = columns.moments(weights)
        self.spreads = np.maximum(spreads, FLAT)

    def minimise(
        self, gradient: Floats, penalty: Penalty, start: Floats, tolerance: float
    ) -> tuple[Floats, float]:
        damped = penalty._replace(l2=penalty.l2 + self.aside)
        return super().minimise(gradient - self.aside * start, damped, start, tolerance)

    def _at_rest(self) -> Floats:
        return np.zeros(self.columns.n_rows)

    def _sweep(
        self, working: Ints, gradient: Floats, penalty: Penalty, beta: Floats, moved: Floats
    ) -> None:
        x = self.columns
        kernels.sweep_sparse(
            *(x.starts, x.places, x.values, x.ones),
            *(self.weights, self.means, self.spreads, working),
            *(gradient, penalty.l1, penalty.l2, beta, moved),
            float(moved.sum()),
            self.total,
        )

    def _bend(self, step: Floats, moved: Floats) -> float:
        return float(moved @ (moved * self.reciprocals) - moved.sum() ** 2 / self.total)


def suits_gram(columns: Columns) -> bool:
    width = columns.n_columns
    cheaper = width <= LARGEST_GRAM and width**2 <= GRAM_CELLS_PER_VALUE * len(columns.values)
    return width <= SMALL_GRAM or cheaper
