"""Walking a path of models, and choosing the step to stop at."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, in_parallel
from termlens.core.errors import InputError
from termlens.core.progress import report
from termlens.drivers.design import Design
from termlens.drivers.solver import STEPS, Fit, Lead, Solver, losses
from termlens.drivers.sparse_design import Columns
from termlens.drivers.splits import FOLDS, spread
from termlens.drivers.study import LARGE

PATIENCE = 5  # steps past the best before the criterion can be said to have turned
CLEAR_RISE = 10.0  # on the scale of the deviance
SATURATED = 1e-3  # of the first loss: nothing is left to explain
PATH_RATIO = 1e-4
RIDGE_RATIO = 1e-7  # a ridge path starts a thousand times higher


class Step(NamedTuple):
    """``df`` counts the intercept and controls too. ``error`` is the criterion's standard error."""

    strength: float
    fit: Fit
    df: float
    deviance: float
    aicc: float
    bic: float
    criterion: float = np.nan
    error: float = np.nan


@dataclass(frozen=True, eq=False)
class Route:
    """The steps that were fitted, and which of them was ``chosen``."""

    steps: list[Step]
    chosen: int

    @property
    def step(self) -> Step:
        return self.steps[self.chosen]

    def table(self, design: Design) -> pd.DataFrame:
        table = pd.DataFrame(self.steps).rename(columns={"strength": "lambda"})
        kept = [design.group_sizes @ (fit.beta[: design.n_groups] != 0) for fit in table.pop("fit")]
        table.insert(1, "terms", kept)
        table["chosen"] = table.index == self.chosen
        return table.dropna(axis="columns", how="all")


def score(design: Design, strength: float, fit: Fit, df: float) -> Step:
    n = design.size
    if design.binomial:
        deviance, k = 2 * n * fit.loss, df
    else:
        variance = 2 * max(fit.loss, 1e-12) * design.y_unit**2
        deviance, k = n * (np.log(2 * np.pi * variance) + 1), df + 1
    aicc = deviance + 2 * k + 2 * k * (k + 1) / max(n - k - 1, 1e-3)
    return Step(strength, fit, df, deviance, aicc, deviance + np.log(n) * k)


class Walker:
    """The path of one design under one kind of penalty."""

    def __init__(
        self, design: Design, alpha: float, factors: Floats | float = 1.0, lead: Lead | None = None
    ) -> None:
        self.design = design
        self.solver = Solver(design.problem(alpha, factors), lead)

    def lambdas(self) -> Floats:
        return self.solver.lambdas(PATH_RATIO if self.solver.problem.alpha else RIDGE_RATIO)

    def steps(self, lambdas: Floats) -> Iterator[Step]:
        for strength, fit in zip(lambdas, self.solver.walk(lambdas), strict=True):
            yield score(self.design, strength, fit, self._df(strength, fit))

    def _df(self, strength: float, fit: Fit) -> float:
        design = self.design
        free = 1.0 + design.is_control.sum()
        if self.solver.problem.alpha:
            return float(free + np.count_nonzero(fit.beta[: design.n_groups]))
        # Ridge: the trace of the hat matrix for uncorrelated columns (Marchenko-Pastur).
        ratio = (self.solver.mean * (1 - self.solver.mean) if design.binomial else 1) / strength
        n, p = design.size, design.n_groups
        middle = n + p + n / ratio
        return float(free + 2 * n * p / (middle + np.sqrt(middle**2 - 4 * n * p)))


def until_turned(steps: Iterable[Step], clear_rise: float) -> list[Step]:
    """The steps up to where their criterion has clearly turned."""
    taken: list[Step] = []
    best = 0
    for at, step in enumerate(steps):
        report("Fitting the model…", 0.2 + 0.5 * at / STEPS)
        taken.append(step)
        if step.criterion < taken[best].criterion:
            best = at
        turned = at - best >= PATIENCE and step.criterion > taken[best].criterion + clear_rise
        if turned or step.fit.loss < SATURATED * taken[0].fit.loss:
            break
    return taken


def by_criterion(walker: Walker, criterion: str, lambdas: Floats | None = None) -> Route:
    """Choose by ``"aicc"`` or ``"bic"``, among ``lambdas`` or the walker's own."""
    steps = walker.steps(walker.lambdas() if lambdas is None else lambdas)
    # BIC has no correction for small samples, and would fall again as the fit became exact.
    roomy = (s for at, s in enumerate(steps) if not at or s.df < walker.design.size / 2)
    taken = until_turned((s._replace(criterion=getattr(s, criterion)) for s in roomy), CLEAR_RISE)
    return Route(taken, _lowest(taken))


def by_validation(
    walker: Walker, walker_on: Callable[[Design], Walker], folds: list[Bools], one_error: bool
) -> Route:
    """Choose by the mean deviance in each fold of a path fitted on the other rows."""
    design, lambdas = walker.design, walker.lambdas()
    sizes = np.array([design.weights @ fold for fold in folds])

    def deviances(fold: Bools) -> Iterator[float]:
        fits = walker_on(design.on(~fold)).solver.walk(lambdas)
        return map(_deviance_in(design, fold), fits)

    paths: list[Iterator[Any]] = [walker.steps(lambdas), *map(deviances, folds)]
    threaded = len(design.y) >= LARGE

    def judged() -> Iterator[Step]:
        for _ in lambdas:
            step, *totals = in_parallel(next, paths) if threaded else map(next, paths)
            mean = sum(totals) / sizes.sum()
            variance = np.average((totals / sizes - mean) ** 2, weights=sizes) / (len(folds) - 1)
            yield step._replace(criterion=mean, error=np.sqrt(variance))

    taken = until_turned(judged(), _clear_rise(design, design.size))
    chosen = _lowest(taken)
    if one_error:
        limit = taken[chosen].criterion + taken[chosen].error
        chosen = next(at for at, step in enumerate(taken) if step.criterion <= limit)
    return Route(taken, chosen)


def by_holdout(walker: Walker, design: Design, held: Bools) -> Route:
    """Choose by the mean deviance in the ``held`` rows, which ``walker`` gives no weight."""
    size = float(design.weights @ held)
    steps, deviance = walker.steps(walker.lambdas()), _deviance_in(design, held)
    judged = (step._replace(criterion=deviance(step.fit) / size) for step in steps)
    taken = until_turned(judged, _clear_rise(design, size))
    return Route(taken, _lowest(taken))


def make_folds(design: Design, seed: int) -> list[Bools]:
    numbers = (spread(design.row_groups, design.y, seed) * FOLDS).astype(int)
    folds = [numbers == number for number in np.unique(numbers)]
    if len(folds) < 2 or not all(design.on(~fold).varies() for fold in folds):
        raise InputError(
            "tuning by cross-validation needs the outcome to vary outside each fold, and too few "
            "rows have the rarer outcome. Use tuning='aicc'.",
            "Too few documents have the rarer outcome for cross-validation. "
            "Choose another Tuning under Method.",
        )
    return folds


def _deviance_in(design: Design, rows: Bools) -> Callable[[Fit], float]:
    columns = Columns(design.columns.matrix[np.flatnonzero(rows)])
    y, weights = design.y[rows], design.weights[rows]

    def deviance(fit: Fit) -> float:
        eta = columns.times(fit.beta, fit.intercept)
        return 2 * float(weights @ losses(y, eta, design.binomial)) * design.y_unit**2

    return deviance


def _clear_rise(design: Design, size: float) -> float:
    return CLEAR_RISE / size * design.y_unit**2


def _lowest(steps: list[Step]) -> int:
    return int(np.argmin([step.criterion for step in steps]))
