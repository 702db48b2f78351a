"""The findings of a fit as tables: coefficients, evidence and raw rates side by side."""

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, ranges
from termlens.core.evidence import logworth
from termlens.drivers.design import Design
from termlens.drivers.fitting import Fitting
from termlens.drivers.impact import IMPACTS, points
from termlens.drivers.inference import adjusted_columns
from termlens.drivers.model import Findings, is_driver, odds
from termlens.drivers.narrative import notes
from termlens.drivers.sparse_design import Columns
from termlens.drivers.study import Study
from termlens.drivers.variables import code_notes

LEADING_PATHS = 20
AVERAGED_ROWS = 500
NEGLIGIBLE = 1e-9
MOST_NAMED_ALIKE = 8


def gather_findings(fitting: Fitting) -> Findings:
    study, model, terms = fitting.study, fitting.model, _terms_table(fitting)
    paths, y = path_coefficients(fitting), study.outcome.values[study.positions]
    sizes = fitting.design.candidates.moments(fitting.design.weights)[1][paths.columns] ** 0.5
    weighing = sizes * (abs(paths.iloc[fitting.route.chosen]) + 1e-6 * abs(paths).max())
    leading = weighing.nlargest(LEADING_PATHS).index
    return Findings(
        model=model,
        terms=terms,
        path=fitting.route.table(fitting.design),
        leading_paths=paths[leading].rename(columns=fitting.design.labels.__getitem__),
        notes=(
            *notes(study.outcome, y, terms, _left_by_controls(fitting)),
            *study.dependence.notes,
            *code_notes(study.covariates.iloc[study.positions]),
        ),
        figures=_figures(fitting, terms),
    )


def path_coefficients(fitting: Fitting) -> pd.DataFrame:
    """Steps by the numbers of the candidates that enter at some step."""
    design = fitting.design
    steps = np.array([design.unscaled(step.fit)[1] for step in fitting.route.steps])
    entered = np.flatnonzero(steps[:, : len(design.labels)].any(axis=0))
    return pd.DataFrame(steps[:, entered], columns=entered)


def _left_by_controls(fitting: Fitting) -> float:
    """The share of the outcome's deviance that the controls do not account for."""
    design = fitting.design
    rate = float(np.average(design.y, weights=design.weights))
    whole = -rate * np.log(rate) - (1 - rate) * np.log1p(-rate) if design.binomial else 0.5
    return float(fitting.route.steps[0].fit.loss / whole)


def _figures(fitting: Fitting, terms: pd.DataFrame) -> dict[str, str | int | float]:
    study, model, step = fitting.study, fitting.model, fitting.route.step
    stepwise = study.settings.method == "stepwise"
    figures: dict[str, str | int | float | None] = {
        "outcome": model.outcome,
        "target": model.target,
        "method": study.settings.method,
        "tuning": "bonferroni" if stepwise else study.settings.tuning,
        "controls": ", ".join(model.control_names),
        "rows": len(study.positions),
        "missing_outcomes": int(np.isnan(study.outcome.values).sum()),
        "form_letter_copies": len(study.positions) - len(np.unique(study.dependence.groups)),
        "effective_rows": fitting.design.size,
        "candidates": len(terms),
        "selected": int(terms["selected"].sum()),
        "drivers": int(is_driver(terms).sum()),
        "lambda": None if stepwise else float(step.strength),
        "aicc": float(step.aicc),
        "bic": float(step.bic),
    }
    return {name: value for name, value in figures.items() if value is not None}


def _terms_table(fitting: Fitting) -> pd.DataFrame:
    study, design, evidence = fitting.study, fitting.design, fitting.evidence
    group_of, width = design.group_of, len(design.labels)
    coefficients = design.unscaled(fitting.route.step.fit)[1][:width]
    scales = design.y_unit / design.units[: design.n_groups]
    effect = design.signs * (evidence.effect * scales)[group_of]
    margin = (evidence.margin * scales)[group_of]
    worth = logworth(evidence.z)
    stand_ins = fitting.stand_ins
    present = design.candidates
    if not present.ones.all():
        present = Columns(present.matrix > 0)
    with_term, without = _raw_means(study, present)
    adjusted = adjusted_columns(design, fitting.reference.fit)
    counted = design.group_sizes * np.isin(np.arange(design.n_groups), adjusted)
    is_term = np.arange(width) < (len(study.counts.vocabulary) if study.counts else 0)
    table = pd.DataFrame(
        {
            "term": design.labels,
            "documents": present.sizes.astype(np.int64),
            "selected": coefficients != 0,
            "coefficient": coefficients + 0.0,
            "effect": effect,
            "low": effect - margin,
            "high": effect + margin,
            "odds_ratio": odds(effect) if design.binomial else np.nan,
            "logworth": worth[group_of],
            "q_value": stand_ins.q_value[0, group_of],
            "explained_by": np.array([*stand_ins.names, ""])[stand_ins.column[0, group_of]],
            "mean_with": with_term,
            "mean_without": without,
            "reversed": (with_term - without) * effect < -NEGLIGIBLE * design.y_unit**2,
            "together_with": _together_with(design),
            "adjusted_terms": (counted.sum() - counted)[group_of],
            "per_unit": ~design.candidates.ones,
            "kind": np.where(is_term, "term", "predictor"),
        }
    )
    table = table.assign(**_impacts(fitting, present, table))
    return table.sort_values("logworth", ascending=False, kind="stable", ignore_index=True)


def _impacts(fitting: Fitting, present: Columns, table: pd.DataFrame) -> dict[str, Floats]:
    """Each effect and its interval, averaged over the documents that have the candidate."""
    design, fit = fitting.design, fitting.reference.fit
    effects = {name: table[column].to_numpy() for name, column in IMPACTS.items()}
    if not design.binomial:
        return effects
    own = design.unscaled(fit)[1][: len(table)] * design.group_sizes[design.group_of]
    # An even sample of a common candidate's documents gives their mean closely enough.
    starts, sizes = present.matrix.indptr[:-1], np.diff(present.matrix.indptr)
    taken = sizes.clip(max=AVERAGED_ROWS)
    term = np.repeat(np.arange(len(table)), taken)
    places = ranges(np.zeros_like(taken), taken).astype(np.int64) * sizes[term] // taken[term]
    rows = present.matrix.indices[starts[term] + places]
    without = design.columns.times(fit.beta, fit.intercept)[rows] - own[term]
    weights = design.weights[rows]
    totals = np.maximum(np.bincount(term, weights, len(table)), 1e-300)
    return {
        name: np.bincount(term, weights * points(without, effect[term]), len(table)) / totals
        for name, effect in effects.items()
    }


def _raw_means(study: Study, present: Columns) -> tuple[Floats, Floats]:
    """The outcome where each candidate is above 0, and elsewhere; the overall mean if nowhere."""
    y = study.outcome.values[study.positions]
    weights = np.ones(len(y)) if study.weights is None else study.weights[study.positions]
    sizes, totals = present.sums(weights), present.sums(weights * y)
    overall = float(np.average(y, weights=weights))

    def mean(total: Floats, size: Floats) -> Floats:
        means = np.divide(total, size, out=np.full(len(size), overall), where=size > 1e-9 * len(y))
        return means.clip(y.min(), y.max())  # type: ignore[no-any-return]

    return mean(totals, sizes), mean(weights @ y - totals, weights.sum() - sizes)


def _together_with(design: Design) -> list[str]:
    members: dict[int, list[int]] = {}
    for column in np.flatnonzero(design.group_sizes[design.group_of] > 1).tolist():
        members.setdefault(design.group_of[column], []).append(column)
    named = [""] * len(design.labels)
    for columns in members.values():
        for column in columns:
            others = [
                "no " * bool(design.signs[c] != design.signs[column]) + design.labels[c]
                for c in columns[: MOST_NAMED_ALIKE + 1]
                if c != column
            ]
            rest = len(columns) - 1 - len(others)
            named[column] = ", ".join(others) + (f" and {rest:,} more" if rest else "")
    return named
