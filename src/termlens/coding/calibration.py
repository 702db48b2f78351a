"""From a model's scores to codes, and to a confidence that means what it says."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from termlens.core.arrays import Bools, Floats

LEAST_SLOPE = 0.05  # so that a model with no skill still ranks codes by its scores
SHIFT_PENALTY = {False: 10.0, True: 0.05}  # by whether an answer may have several codes
EDGE = 1e-9


class Guesses(NamedTuple):
    """``confidence`` is the chance that an answer's codes are exactly right.

    ``margin`` is the lead of that coding over the next best: the smaller, the more a person's
    decision would teach.
    """

    given: Bools
    confidence: Floats
    margin: Floats
    chances: Floats


@dataclass(frozen=True, eq=False)
class Calibration:
    """Two steps, fitted on out-of-fold scores.

    ``slope`` and ``shifts`` give each code's chance. ``trust`` is the slope and intercept that
    take the log-odds of the likeliest coding to those of its being right.
    """

    multiple: bool
    at_least_one: bool
    slope: float
    shifts: Floats
    trust: tuple[float, float] = (1.0, 0.0)

    def guess(self, scores: Floats) -> Guesses:
        chances = link(self.slope * scores + self.shifts, self.multiple)
        given = chances > 0.5
        if self.at_least_one:
            given[np.arange(len(given)), chances.argmax(axis=1)] = True
        if self.multiple:
            best = np.where(given, chances, 1 - chances).prod(axis=1)
            margins = np.abs(2 * chances - 1)
            if self.at_least_one:  # then an only code can be swapped, but not dropped
                best /= (1 - (1 - chances).prod(axis=1)).clip(min=EDGE)
                only = given & (given.sum(axis=1, keepdims=True) == 1)
                margins = np.where(only, _lead(chances)[:, None], margins)
            margin = margins.min(axis=1)
        else:
            best, margin = chances.max(axis=1), _lead(chances)
        return Guesses(
            given, link(self.trust[0] * logit(best) + self.trust[1], True), margin, chances
        )


def link(scores: Floats, multiple: bool) -> Floats:
    """Log-odds to chances: each code on its own, or all of them adding up to 1."""
    if multiple:
        return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def log_partition(odds: Floats, multiple: bool) -> tuple[float, Floats]:
    """The negative log-likelihood but for ``-(targets * odds).sum()``, and ``link(odds)``."""
    if multiple:
        chances = link(odds, True)
        return odds.clip(min=0).sum() - np.log(np.maximum(chances, 1 - chances)).sum(), chances
    highest = odds.max(axis=1, keepdims=True)
    chances = np.exp(odds - highest)
    totals = chances.sum(axis=1, keepdims=True)
    chances /= totals
    return (highest + np.log(totals)).sum(), chances


def calibrate(scores: Floats, given: Bools, multiple: bool) -> Calibration:
    spread = max(float(scores.std()), 1e-3)
    slope, shifts = _fit_line(scores, given, multiple, SHIFT_PENALTY[multiple], spread)
    first = Calibration(multiple, bool(given.any(axis=1).all()), slope, shifts)
    guesses = first.guess(scores)
    right = (guesses.given == given).all(axis=1, keepdims=True)
    odds = logit(guesses.confidence)[:, None]
    slope, shifts = _fit_line(odds, right, True, 0.0, scale=1.0)
    return replace(first, trust=(slope, float(shifts[0])))


def _fit_line(
    scores: Floats, given: Bools, multiple: bool, penalty: float, scale: float
) -> tuple[float, Floats]:
    """One slope, and a shift for each code, by maximum likelihood, from a slope of 1 / scale.

    As in Platt scaling, targets are drawn in by one answer's worth, so that a few answers that
    happen to be all right do not give certainty.
    """
    from scipy.optimize import minimize

    n, n_codes = given.shape
    targets = (n * given + (1 if multiple else 2 / n_codes)) / (n + 2)
    centre = float(scores.mean())
    standard = (scores - centre) / scale
    wanted = np.append(np.vdot(targets, standard), targets.sum(axis=0))

    def loss(line: Floats) -> tuple[float, Floats]:
        normalisers, chances = log_partition(line[0] * standard + line[1:], multiple)
        slopes = np.append(np.vdot(chances, standard), chances.sum(axis=0) + penalty * line[1:])
        total = normalisers - wanted @ line + penalty / 2 * (line[1:] ** 2).sum()
        return total / n, (slopes - wanted) / n

    bounds = [(LEAST_SLOPE, None)] + [(None, None)] * n_codes
    line = minimize(loss, np.append(1.0, np.zeros(n_codes)), jac=True, bounds=bounds, tol=1e-7).x
    return float(line[0] / scale), line[1:] - line[0] * centre / scale


def _lead(chances: Floats) -> Floats:
    return np.diff(np.partition(chances, -2, axis=1)[:, -2:])[:, 0]


def logit(chances: Floats) -> Floats:
    chances = chances.clip(0, 1)
    odds: Floats = np.log((chances + EDGE) / (1 - chances + EDGE))
    return odds
