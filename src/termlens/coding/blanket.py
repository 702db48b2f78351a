"""Find the Markov blanket of an outcome: the codes that leave all others with nothing to add."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.progress import report

FALSE_ALARM = 0.01  # the chance of admitting any code at all when none is related
LARGEST_BLANKET = 20
MOST_ROUNDS = 3
LEAST_VARIANCE = 3.0  # of a stratum's count, for its chi-square to be trusted


class Cases(NamedTuple):
    """Rows of 0/1 codes, with the outcome's level (from 0 to ``n_levels`` - 1) and a weight."""

    codes: Bools
    levels: Ints
    n_levels: int
    weights: Floats

    def take(self, rows: Bools) -> "Cases":
        return Cases(self.codes[rows], self.levels[rows], self.n_levels, self.weights[rows])


def find_blanket(cases: Cases, message: str, progress: float) -> list[int]:
    """The columns of the blanket, by the grow and shrink steps of IAMB.

    The code that tells most, given those already in, joins until none passes the test. Then any
    that the others make redundant leave.
    """
    columns = sparse.csc_array(cases.codes, dtype=np.float64)
    rows = columns.tocsr()
    needed = -special.ndtri(FALSE_ALARM / (4 * max(columns.shape[1], 1)))  # two tests, two tails
    members: list[int] = []
    for _ in range(MOST_ROUNDS):
        while len(members) < min(LARGEST_BLANKET, columns.shape[1]):
            report(message, progress)
            strengths = dependence(rows, cases, members)
            if strengths.max() < needed:
                break
            members.append(int(strengths.argmax()))
        grown = len(members)
        while members:
            report(message, progress)
            left = [
                dependence(
                    columns[:, [member]].tocsr(), cases, [m for m in members if m != member]
                )[0]
                for member in members
            ]
            if min(left) >= needed:
                break
            del members[int(np.argmin(left))]
        if len(members) == grown:
            break
    return sorted(members)


def dependence(candidates: sparse.csr_array, cases: Cases, given: list[int]) -> Floats:
    """The evidence, as a normal deviate, that each candidate bears on the outcome ``given`` others.

    Rows that agree on the given codes form a stratum. A Mantel-Haenszel test pools the strata, and
    keeps its power when they are small; a sum of their chi-squares finds effects that change sign.
    Each level of the outcome is set against the rest, and the best is corrected for their number.
    """
    stratum = pd.factorize(cases.codes[:, given] @ (1 << np.arange(len(given))))[0]
    # A stratum with one outcome throughout says nothing, and with many codes most are such.
    one_level = np.empty(stratum.max() + 1, np.intp)
    one_level[stratum] = cases.levels
    mixed = (np.bincount(stratum, cases.levels != one_level[stratum]) > 0)[stratum]
    if not mixed.any():
        return np.zeros(candidates.shape[1])
    stratum, candidates = pd.factorize(stratum[mixed])[0], candidates[mixed]
    weights, levels, sizes = cases.weights[mixed], cases.levels[mixed], np.bincount(stratum)

    def sums(values: Floats) -> Floats:
        """Strata by candidates: the sum of ``values`` over the rows that have the code."""
        members = sparse.csc_array((values, stratum, np.arange(len(stratum) + 1)))
        return np.asarray((members.tocsr() @ candidates).toarray())

    totals = np.bincount(stratum, weights)
    having = sums(weights)
    squares = having if (weights == 1).all() else sums(weights**2)
    share = (having / totals[:, None]).clip(0, 1)
    code_spread = squares * (1 - 2 * share) + share**2 * np.bincount(stratum, weights**2)[:, None]
    correction = (sizes / (sizes - 1))[:, None]
    tested = range(1 if cases.n_levels == 2 else 0, cases.n_levels)
    best = np.zeros(candidates.shape[1])
    for level in tested:
        has_level = levels == level
        rate = np.bincount(stratum, weights * has_level) / totals
        residuals = weights * (has_level - rate[stratum])
        excess = sums(residuals)
        # Weights may follow the code or the outcome; with equal weights these two are the same.
        variance = correction * np.maximum(
            code_spread * (rate * (1 - rate))[:, None],
            share * (1 - share) * np.bincount(stratum, residuals**2)[:, None],
        )
        best = np.maximum(best, np.maximum(_pooled(excess, variance), _separate(excess, variance)))
    return np.asarray(
        -special.ndtri_exp(np.minimum(special.log_ndtr(-best) + np.log(len(tested)), -0.7))
    )


def _pooled(excess: Floats, variance: Floats) -> Floats:
    """As a Poisson deviance, which unlike excess / sd does not flatter a rare code."""
    spread = variance.sum(axis=0)
    size = np.abs(excess.sum(axis=0)) / np.where(spread > 1e-9, spread, np.inf)
    return np.asarray(np.sqrt((2 * spread * ((1 + size) * np.log1p(size) - size)).clip(min=0)))


def _separate(excess: Floats, variance: Floats) -> Floats:
    """By the cube-root approximation of Wilson and Hilferty, which never underflows."""
    trusted = variance >= LEAST_VARIANCE
    freedom = trusted.sum(axis=0)
    chi_square = (excess**2 / np.where(trusted, variance, np.inf)).sum(axis=0)
    spread = 2 / (9 * freedom.clip(min=1))
    deviate = (np.cbrt(chi_square / freedom.clip(min=1)) - 1 + spread) / np.sqrt(spread)
    return np.where(freedom > 1, deviate, 0.0)
