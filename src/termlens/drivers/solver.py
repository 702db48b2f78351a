"""The elastic net along a path of penalties, by proximal Newton steps.

Each solution starts from an extrapolation of those before it, and is then usually one Newton
step away, so that a step of the path costs about one pass over the data.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from termlens.core.arrays import Floats
from termlens.core.lazy import lazy
from termlens.drivers.model import LARGEST_EXPONENT
from termlens.drivers.quadratic import (
    GramQuadratic,
    Penalty,
    Quadratic,
    SparseQuadratic,
    suits_gram,
)
from termlens.drivers.sparse_design import Columns

STEPS = 100
TOLERANCE = 2e-6  # of the objective
SMALL_PROBLEM = 50_000  # stored values; under this, more precision costs next to nothing
FULL_PRECISION = 1e-10
HIGH_PRECISION = 5e-8
LAST_STEP = 40  # times the tolerance: a Newton step that gains less leaves far less to gain
TRUSTED_STEP = 0.5  # log-odds; the quadratic may be wrong about a longer step, so it is checked
DRIFT = 0.2  # change in the row weights, as a share, at which a Gram matrix is formed anew
LEAST_CURVATURE = 1e-7
MOST_NEWTON_STEPS = 200
BARRED = 1e30  # a penalty that keeps a column out
LEAST_ALPHA = 1e-3  # stands in for 0 in finding where a ridge path starts

Point = tuple[float, Floats]  # an intercept and coefficients


class Fit(NamedTuple):
    """``loss`` is the weighted mean negative log-likelihood, or half the squared error."""

    intercept: float
    beta: Floats
    loss: float


Lead = tuple[Fit, Quadratic | None]


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise mean loss + lambda * factors * elastic net + ridge * beta**2 / 2.

    The elastic net applies to standardised coefficients, and ``weights`` sum to 1. A factor of 0
    leaves a column with nothing but its ``ridge``.
    """

    columns: Columns
    y: Floats
    weights: Floats
    binomial: bool
    alpha: float
    factors: Floats
    ridge: Floats

    @lazy
    def deviations(self) -> Floats:
        return np.sqrt(self.columns.moments(self.weights)[1])

    def penalty(self, strength: float) -> Penalty:
        l1, l2, fixed = self._penalty_parts
        return Penalty(strength * l1 + fixed.l1, strength * l2 + fixed.l2)

    @lazy
    def _penalty_parts(self) -> tuple[Floats, Floats, Penalty]:
        scaled = self.factors * self.deviations
        barred = np.where(self.deviations == 0, BARRED, 0.0)
        l2 = (1 - self.alpha) * scaled * self.deviations
        return self.alpha * scaled, l2, Penalty(barred, self.ridge)


class Slope(NamedTuple):
    """The loss at a point, with its derivatives."""

    loss: float
    intercept: float
    gradient: Floats
    curvature: Floats


def softplus(eta: Floats) -> Floats:
    """log(1 + exp(eta)), several times faster than ``np.logaddexp``."""
    value: Floats = np.maximum(eta, 0) + np.log(1 + np.exp(-np.abs(eta)))
    return value


def losses(y: Floats, eta: Floats, binomial: bool) -> Floats:
    return softplus(eta) - y * eta if binomial else (y - eta) ** 2 / 2


class Solver:
    """Solves one problem under many penalties, keeping its curvature from one to the next.

    ``lead`` is a fit of the same data under other penalties, with the curvature found near it.
    """

    def __init__(self, problem: Problem, lead: Lead | None = None) -> None:
        self.problem, self.lead = problem, lead
        self.uses_gram = suits_gram(problem.columns)
        self.tolerance = TOLERANCE
        if len(problem.columns.values) < SMALL_PROBLEM:
            self.tolerance = FULL_PRECISION if self.uses_gram else HIGH_PRECISION
        self.quadratic = lead[1] if lead else None
        self.mean = float(problem.weights @ problem.y)

    @lazy
    def null(self) -> Fit:
        """The fit with unpenalised columns alone."""
        problem = self.problem
        if self.lead is not None:
            near = self.lead[0]
            start = Fit(near.intercept, near.beta * (problem.factors == 0), np.inf)
            return self.solve(problem.penalty(BARRED), start)
        intercept = np.log(self.mean / (1 - self.mean)) if problem.binomial else self.mean
        beta = np.zeros(problem.columns.n_columns)
        free = np.flatnonzero(problem.factors == 0)
        if not len(free):
            return Fit(intercept, beta, self._slope(intercept, beta).loss)
        parts = problem.y, problem.weights, problem.binomial, problem.alpha
        alone = Problem(problem.columns.take(free), *parts, beta[free], problem.ridge[free])
        fit = Solver(alone).solve(alone.penalty(0), Fit(intercept, beta[free], np.inf))
        beta[free] = fit.beta
        return fit._replace(beta=beta)

    @lazy
    def strongest(self) -> float:
        """The least penalty that keeps every penalised column out."""
        problem = self.problem
        scales = problem.factors * problem.deviations
        pulls = abs(self._slope(*self.null[:2]).gradient[scales > 0]) / scales[scales > 0]
        return max(float(pulls.max(initial=0)), 1e-12) / max(problem.alpha, LEAST_ALPHA)

    def lambdas(self, ratio: float | None = None) -> Floats:
        """A geometric sequence down to ``ratio`` of the first; by default, glmnet's."""
        columns = self.problem.columns
        ratio = ratio or (1e-4 if columns.n_rows >= columns.n_columns else 1e-2)
        return self.strongest * np.geomspace(1, ratio, STEPS)

    def walk(self, lambdas: Iterable[float]) -> Iterator[Fit]:
        """The solution for each of a falling sequence of penalties."""
        solved = [(self.strongest, self.null)]
        for strength in lambdas:
            if strength >= self.strongest and self.problem.alpha >= LEAST_ALPHA:
                yield self.null
                continue
            guess = self._guess(solved, strength)
            fit = self.solve(self.problem.penalty(strength), solved[-1][1], guess)
            solved = [solved[-1], (strength, fit)]
            yield fit

    def _guess(self, solved: list[tuple[float, Fit]], strength: float) -> Point:
        (far_strength, far), (near_strength, near) = solved[0], solved[-1]
        if far_strength <= near_strength:
            return near.intercept, near.beta
        reach = min((near_strength - strength) / (far_strength - near_strength), 1.0)
        beta = near.beta + reach * (near.beta - far.beta)
        beta[beta * near.beta <= 0] = 0
        return near.intercept + reach * (near.intercept - far.intercept), beta

    def solve(self, penalty: Penalty, known: Fit, guess: Point | None = None) -> Fit:
        """The solution under one penalty, from ``guess`` if that is better than ``known``."""
        intercept, beta = guess or known[:2]
        slope = self._slope(intercept, beta)
        if guess and slope.loss + penalty.of(beta) > known.loss + penalty.of(known.beta):
            return self.solve(penalty, known)
        objective = slope.loss + penalty.of(beta)
        for attempt in range(MOST_NEWTON_STEPS):
            quadratic = self._quadratic(slope.curvature, stalled=attempt % 4 == 3)
            tolerance = self.tolerance * max(objective, 1e-9 * self._scale)
            gradient = slope.gradient - slope.intercept * quadratic.means
            target, gain = quadratic.minimise(gradient, penalty, beta, tolerance)
            gain += slope.intercept**2 / quadratic.total / 2
            step = target - beta
            shift = -slope.intercept / quadratic.total - float(quadratic.means @ step)
            last = gain < LAST_STEP * tolerance
            if last and (abs(step).max() < TRUSTED_STEP or not self.problem.binomial):
                loss = objective - gain - penalty.of(target)
                return Fit(intercept + shift, target, max(loss, 0.0))
            for share in 0.5 ** np.arange(30):
                tried = beta + share * step
                slope = self._slope(intercept + share * shift, tried)
                if (reached := slope.loss + penalty.of(tried)) < objective:
                    break
            else:
                break
            intercept, beta, objective = intercept + share * shift, tried, reached
            if last and share == 1:
                break
        return Fit(intercept, beta, objective - penalty.of(beta))

    @lazy
    def _scale(self) -> float:
        return float(self.problem.weights @ (self.problem.y - self.mean) ** 2) or 1.0

    def _quadratic(self, curvature: Floats, stalled: bool) -> Quadratic:
        kept = self.quadratic
        if kept is not None and not self.problem.binomial:
            return kept
        if isinstance(kept, GramQuadratic) and not stalled:
            change = curvature - kept.weights
            if np.abs(change, out=change).sum() < DRIFT * kept.weights.sum():
                kept.follow(curvature)
                return kept
        if self.uses_gram:
            self.quadratic = GramQuadratic(self.problem.columns, curvature, self.problem.binomial)
        else:
            self.quadratic = SparseQuadratic(self.problem.columns, curvature)
        return self.quadratic

    def _slope(self, intercept: float, beta: Floats) -> Slope:
        problem = self.problem
        weights = problem.weights
        if isinstance(self.quadratic, GramQuadratic) and not problem.binomial:
            return self._slope_from_gram(self.quadratic, intercept, beta)
        eta = problem.columns.times(beta, intercept)
        if not problem.binomial:
            eta -= problem.y
            errors = weights * eta
            loss = float(errors @ eta) / 2
            return Slope(loss, float(errors.sum()), problem.columns.sums(errors), weights)
        # One exponential gives the loss and both derivatives, from the odds of what happened.
        eta *= self._signs
        inverse = np.exp(np.minimum(eta, LARGEST_EXPONENT, out=eta))
        inverse += 1
        loss = float(weights @ (np.log(inverse) - eta))
        missed = np.reciprocal(inverse, out=inverse)
        errors = missed * self._pulls
        curvature = np.subtract(1, missed, out=eta)
        curvature *= missed
        np.maximum(curvature, LEAST_CURVATURE, out=curvature)
        curvature *= weights
        return Slope(loss, float(errors.sum()), problem.columns.sums(errors), curvature)

    @lazy
    def _signs(self) -> Floats:
        return 2 * self.problem.y - 1

    @lazy
    def _pulls(self) -> Floats:
        return -self._signs * self.problem.weights

    @lazy
    def _covariances(self) -> Floats:
        return self.problem.columns.sums(self.problem.weights * (self.problem.y - self.mean))

    def _slope_from_gram(self, quadratic: GramQuadratic, intercept: float, beta: Floats) -> Slope:
        """Squared error is its own quadratic, so it needs no pass over the rows."""
        offset = intercept + float(quadratic.means @ beta) - self.mean
        centred = quadratic.formed @ beta - self._covariances
        loss = (self._scale + float(beta @ (centred - self._covariances)) + offset**2) / 2
        return Slope(loss, offset, centred + offset * quadratic.means, quadratic.weights)
