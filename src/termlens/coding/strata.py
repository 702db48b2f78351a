"""Sum up how codes go with an outcome within strata, in compiled code."""

import numpy as np

from termlens.core.arrays import Floats, Ints
from termlens.core.compiling import compiled

LEAST_VARIANCE = 3.0  # of a stratum's count, for its chi-square to be trusted


@compiled()
def add_strata(
    order: Ints,
    bounds: Ints,
    indptr: Ints,
    indices: Ints,
    outcome: Floats,
    weights: Floats,
    tallies: Floats,
    out: Floats,
) -> None:
    """Add each stratum, the rows ``order[bounds[s]:bounds[s + 1]]``, to the four rows of ``out``.

    For each column of a CSR matrix they are: the excess of a 0/1 ``outcome`` among the rows that
    have it, the variance of that, and the sum and the number of the trusted chi-squares.
    ``tallies`` is zeroed scratch, with a row of three for each column.
    """
    for stratum in range(len(bounds) - 1):
        start, stop = bounds[stratum], bounds[stratum + 1]
        total = hits = squares = squared_hits = 0.0
        for at in range(start, stop):
            weight, hit = weights[order[at]], outcome[order[at]]
            total, hits = total + weight, hits + weight * hit
            squares, squared_hits = squares + weight**2, squared_hits + weight**2 * hit
        if hits == 0 or hits == total:  # it says nothing, and with many codes most are such
            continue
        rate = hits / total
        for at in range(start, stop):
            row = order[at]
            for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                code = np.uint64(indices[cell])
                tallies[code, 0] += weights[row]
                tallies[code, 1] += weights[row] ** 2
                tallies[code, 2] += weights[row] * (outcome[row] - rate)
        residual_spread = squared_hits * (1 - 2 * rate) + rate**2 * squares
        for column in range(len(tallies)):
            if tallies[column, 0] == 0:
                continue
            share, excess = tallies[column, 0] / total, tallies[column, 2]
            code_spread = tallies[column, 1] * (1 - 2 * share) + share**2 * squares
            # Weights may follow the code or the outcome; with equal weights these two are the same.
            one, other = code_spread * rate * (1 - rate), residual_spread * share * (1 - share)
            variance = (one if one > other else other) * (stop - start) / (stop - start - 1)
            out[0, column] += excess
            out[1, column] += variance
            if variance >= LEAST_VARIANCE:
                out[2, column] += excess**2 / variance
                out[3, column] += 1
            tallies[column, 0] = tallies[column, 1] = tallies[column, 2] = 0.0
