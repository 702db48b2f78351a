"""Stepwise selection: terms enter and leave at a Bonferroni threshold, with no shrinkage."""

import numpy as np
from scipy.special import ndtri

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.evidence import SIGNIFICANCE
from termlens.drivers.design import Design
from termlens.drivers.inference import weigh_evidence
from termlens.drivers.solver import Fit, Solver
from termlens.drivers.tuning import Route, score

MOST_ROUNDS = 60
UNRELATED = 0.2  # terms less correlated than this may enter or leave in the same round
MOST_AT_ONCE = 200


def stepwise(design: Design) -> Route:
    """Each round drops terms that have fallen short of the threshold, or else adds some past it.

    A term that has left twice stays out, which ends any cycle.
    """
    threshold = -ndtri(SIGNIFICANCE / design.n_groups / 2)
    inside = np.zeros(design.n_groups, bool)
    exits = np.zeros(design.n_groups, int)
    steps = []
    for rounds_left in range(MOST_ROUNDS, 0, -1):
        fit = _refit(design, inside)
        steps.append(score(design, np.nan, fit, 1 + inside.sum() + design.is_control.sum()))
        z = abs(weigh_evidence(design, fit).z)
        if (weak := inside & (z < threshold)).any():
            leaving = _unrelated(design, weak, z, MOST_AT_ONCE)
            inside[leaving] = False
            exits[leaving] += 1
        elif (strong := ~inside & (z >= threshold) & (exits < 2)).any() and rounds_left > 5:
            inside[_unrelated(design, strong, -z, min(1 + inside.sum(), MOST_AT_ONCE))] = True
        else:
            break
    return Route([step._replace(criterion=step.aicc) for step in steps], len(steps) - 1)


def _unrelated(design: Design, eligible: Bools, rank: Floats, most: int) -> Ints:
    """The eligible terms of lowest rank, less any that is correlated with one before it."""
    order = np.flatnonzero(eligible)[np.argsort(rank[eligible], kind="stable")][:most]
    correlations = design.columns.take(order).correlations(design.weights)
    return order[~np.tril(abs(correlations) > UNRELATED, -1).any(axis=1)]


def _refit(design: Design, inside: Bools) -> Fit:
    """The fit with these terms unpenalised and no others."""
    problem = design.problem(1.0, np.append(~inside, design.is_control[design.n_groups :]))
    return Solver(problem).null
