"""Find the Markov blanket of an outcome: the codes that leave all others with nothing to add."""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from termlens.coding.strata import add_strata
from termlens.core.arrays import Bools, Floats, Ints, offsets_of
from termlens.core.progress import report

FALSE_ALARM = 0.01  # the chance of admitting any code at all when none is related
LARGEST_BLANKET = 20
MOST_ROUNDS = 3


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
    candidates = _by_rows(cases.codes)
    width = candidates.shape[1]
    needed = -special.ndtri(FALSE_ALARM / (4 * max(width, 1)))  # two tests, two tails
    members: list[int] = []
    for _ in range(MOST_ROUNDS):
        strata = patterns_of(cases.codes[:, members])
        while len(members) < min(LARGEST_BLANKET, width):
            report(message, progress)
            strengths = dependence(candidates, cases, strata)
            if strengths.max() < needed:
                break
            strata += cases.codes[:, strengths.argmax()] * (1 << len(members))
            members.append(int(strengths.argmax()))
        grown = len(members)
        while members:
            report(message, progress)
            strata = patterns_of(cases.codes[:, members])
            left = [
                dependence(_by_rows(strata[:, None] & bit > 0), cases, strata & ~bit)[0]
                for bit in 1 << np.arange(len(members))
            ]
            if min(left) >= needed:
                break
            del members[int(np.argmin(left))]
        if len(members) == grown:
            break
    return sorted(members)


def patterns_of(codes: Bools) -> Ints:
    """Each row as a number, with a bit for each code."""
    patterns: Ints = codes @ (1 << np.arange(codes.shape[1]))
    return patterns


def dependence(candidates: sparse.csr_array, cases: Cases, strata: Ints) -> Floats:
    """The evidence, as a normal deviate, that each candidate bears on the outcome given others.

    Rows that agree on the given codes form a stratum. A Mantel-Haenszel test pools the strata, and
    keeps its power when they are small; a sum of their chi-squares finds effects that change sign.
    Each level of the outcome is set against the rest, and the best is corrected for their number.
    """
    # Sorting each row's number along with its stratum is far quicker than an argsort.
    keys = np.sort(strata << 32 | np.arange(len(strata)))
    order, bounds = keys & 0xFFFFFFFF, np.flatnonzero(np.diff(keys >> 32, prepend=-1, append=-1))
    rows, width = (order, bounds, candidates.indptr, candidates.indices), candidates.shape[1]
    tested = range(1 if cases.n_levels == 2 else 0, cases.n_levels)
    best = np.zeros(width)
    for level in tested:
        sums = np.zeros((4, width))
        add_strata(*rows, 1.0 * (cases.levels == level), cases.weights, np.zeros((width, 3)), sums)
        best = np.maximum(best, np.maximum(_pooled(*sums[:2]), _separate(*sums[2:])))
    return np.asarray(
        -special.ndtri_exp(np.minimum(special.log_ndtr(-best) + np.log(len(tested)), -0.7))
    )


def _by_rows(codes: Bools) -> sparse.csr_array:
    """As ``csr_array(codes)``, which is several times slower."""
    cells = np.flatnonzero(codes)
    parts = np.ones(len(cells), bool), cells % codes.shape[1], offsets_of(codes.sum(axis=1))
    return sparse.csr_array(parts, codes.shape)


def _pooled(excess: Floats, variance: Floats) -> Floats:
    """As a Poisson deviance, which unlike excess / sd does not flatter a rare code."""
    size = np.abs(excess) / np.where(variance > 1e-9, variance, np.inf)
    return np.asarray(np.sqrt((2 * variance * ((1 + size) * np.log1p(size) - size)).clip(min=0)))


def _separate(chi_square: Floats, freedom: Floats) -> Floats:
    """By the cube-root approximation of Wilson and Hilferty, which never underflows."""
    spread = 2 / (9 * freedom.clip(min=1))
    deviate = (np.cbrt(chi_square / freedom.clip(min=1)) - 1 + spread) / np.sqrt(spread)
    return np.where(freedom > 1, deviate, 0.0)
