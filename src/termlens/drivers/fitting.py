"""From a study to its fitted model, by the method and tuning that its settings name."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from termlens.core.arrays import Bools, Floats
from termlens.core.concurrency import concurrently
from termlens.core.confounding import StandIns, find_stand_ins
from termlens.core.errors import InputError
from termlens.core.evidence import logworth, q_values
from termlens.core.lazy import lazy
from termlens.core.strata import Outcomes
from termlens.drivers.design import Design, build_design
from termlens.drivers.inference import Evidence, weigh_evidence
from termlens.drivers.model import DriverModel, expit
from termlens.drivers.quadratic import Quadratic
from termlens.drivers.settings import ALPHA
from termlens.drivers.solver import STEPS
from termlens.drivers.splits import spread
from termlens.drivers.stepwise import stepwise
from termlens.drivers.study import Study
from termlens.drivers.tuning import (
    PATH_RATIO,
    Route,
    Step,
    Walker,
    by_criterion,
    by_holdout,
    by_validation,
    make_folds,
)

ALPHAS = {"elastic_net": ALPHA, "adaptive": ALPHA, "lasso": 1.0, "ridge": 0.0}
SCAD = (1.0, 2.0)  # coefficients, as multiples of their shrinkage, between which the penalty fades
FEW_TERMS = 3  # allowed however few the cases


def scad_factors(design: Design, step: Step) -> Floats:
    """Each term's share of the penalty: all of it while small, none once clear of the noise."""
    problem = design.problem(ALPHA)
    variance = 1.0
    if design.binomial:
        fitted = expit(design.columns.times(step.fit.beta, step.fit.intercept))
        variance = float(problem.weights @ (fitted * (1 - fitted)))
    shrinkages = abs(step.fit.beta) * problem.deviations * variance / step.strength
    factors: Floats = np.interp(shrinkages, SCAD, [1.0, 0.0])
    return factors


class Fitting:
    """One study's fit. Each part is computed when it is first read."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.design = build_design(study)
        self._curvature: Quadratic | None = None  # handed from the default path to the reference's

    def run(self) -> None:
        """Make the predictions' fit and the evidence, side by side if neither needs the other."""
        settings = self.study.settings
        apart = settings.method != "adaptive" and not self._is_default
        concurrently(partial(getattr, self), ["route", "evidence"], apart and self.study.is_large)

    @property
    def _is_default(self) -> bool:
        return (self.study.settings.method, self.study.settings.tuning) == ("elastic_net", "aicc")

    @lazy
    def route(self) -> Route:
        design, settings = self.design, self.study.settings
        if settings.method == "stepwise":
            return stepwise(design)
        if self._is_default:
            return self._default_route
        if settings.tuning == "holdout":
            return by_holdout(self._walker(design.on(~self.held)), design, self.held)
        if settings.tuning in ("aicc", "bic"):
            return by_criterion(self._walker(design), settings.tuning)
        folds = make_folds(design, settings.seed)
        return by_validation(self._walker(design), self._walker, folds, settings.tuning == "cv_1se")

    @lazy
    def model(self) -> DriverModel:
        study, design = self.study, self.design
        intercept, coefficients = design.unscaled(self.route.step.fit)
        n_terms = 0 if study.counts is None else len(study.counts.vocabulary)
        kept = np.flatnonzero(coefficients[:n_terms])
        return DriverModel(
            outcome=study.outcome.name,
            target=study.outcome.target,
            scale=study.outcome.scale,
            language=study.corpus.language,
            vocabulary=study.counts.vocabulary.take(kept) if study.counts and len(kept) else None,
            predictors=design.predictors,
            controls=design.controls,
            intercept=intercept,
            coefficients=np.append(coefficients[kept], coefficients[n_terms:]),
        )

    @lazy
    def reference(self) -> Step:
        """The fit that evidence starts from, whichever method and tuning make the predictions.

        It is the default fit, held to a size that the rarer outcome can support. Trying one method
        after another therefore cannot make a term significant.
        """
        design = self.design
        first = self._supported(self._default_route)
        relief = scad_factors(design, first)
        if relief.min() == 1:
            return first
        walker = Walker(design, ALPHA, relief, (first.fit, self._curvature))
        # Its own first penalty is as large as the least relief is small, and as unsteady. The
        # rest are therefore the default path's.
        strongest = walker.solver.strongest
        usual = self._default_route.steps[0].strength * np.geomspace(1, PATH_RATIO, STEPS)
        lambdas = np.append(strongest, usual[usual < strongest])
        return self._supported(by_criterion(walker, "aicc", lambdas))

    def _supported(self, route: Route) -> Step:
        most = route.steps[0].df + max(self.design.supported_terms, FEW_TERMS)
        return min((step for step in route.steps if step.df <= most), key=lambda step: step.aicc)

    @lazy
    def evidence(self) -> Evidence:
        return weigh_evidence(self.design, self.reference.fit)

    @lazy
    def stand_ins(self) -> StandIns:
        """With an entry for each group of candidates that are fitted as one."""
        study, design, z = self.study, self.design, self.evidence.z
        controlled = set(study.covariates.columns)
        columns = [
            replace(each, codes=each.codes[study.positions])
            for each in study.other_columns
            if each.name not in controlled
        ]
        y = sparse.csr_array(study.outcome.values[study.positions, None])
        matrix, first = design.columns.matrix, np.unique(design.group_of, return_index=True)[1]
        return find_stand_ins(
            lambda some: matrix[:, some],
            [design.labels[at] for at in first],
            z[None],
            q_values(logworth(z))[None],
            Outcomes(y, design.weights),
            columns,
            controls=matrix[:, design.n_groups :],
        )

    @lazy
    def held(self) -> Bools:
        """The rows that tuning by holdout keeps out of the fit."""
        study, design = self.study, self.design
        if study.validation is not None:
            held = study.validation[study.positions]
            held = np.isin(design.row_groups, design.row_groups[held])
        else:
            held = spread(design.row_groups, design.y, study.settings.seed) < study.settings.holdout
        if not held.any() or not design.on(~held).varies():
            raise InputError(
                f"holdout keeps out {held.sum():,} of {len(held):,} rows. It must keep out some, "
                "and leave rows in which the outcome varies. Change it, or use tuning='aicc'.",
                f"{held.sum():,} of {len(held):,} rows are held out. Some must be, and the outcome "
                "must vary in the rest. Change the held-out rows or the Tuning, under Method.",
            )
        return held

    @lazy
    def _default_route(self) -> Route:
        walker = Walker(self.design, ALPHA)
        route = by_criterion(walker, "aicc")
        self._curvature = walker.solver.quadratic
        return route

    def _walker(self, design: Design) -> Walker:
        method = self.study.settings.method
        factors = self._adaptive_factors(design) if method == "adaptive" else 1.0
        return Walker(design, ALPHAS[method], factors)

    def _adaptive_factors(self, design: Design) -> Floats:
        """Zou and Zhang's penalties, from an elastic net fitted on the same rows."""
        whole = design is self.design
        first = self._default_route if whole else by_criterion(Walker(design, ALPHA), "aicc")
        sizes = abs(first.step.fit.beta) * design.problem(ALPHA).deviations
        factors: Floats = 1 / (1 + sizes * np.sqrt(design.size))
        return factors
