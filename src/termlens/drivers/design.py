"""The design matrix of a study, and the weight that each row carries."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints, row_blocks
from termlens.core.dependence import Dependence
from termlens.core.lazy import lazy
from termlens.core.progress import report
from termlens.drivers.collinearity import collinear_groups
from termlens.drivers.model import LENGTH, NO_TEXT, with_text_controls
from termlens.drivers.solver import Fit, Problem
from termlens.drivers.sparse_design import Columns, rescaled
from termlens.drivers.study import Study
from termlens.drivers.variables import Variable, encode, fit_variables, labels_of

MOST_CANDIDATES = 200_000
CASES_PER_TERM = 10
BLOCK_COLUMNS = 256
BLOCK_VALUES = 1 << 18
LIGHT_PENALTY = 0.01  # a share of the penalty too small to keep a coefficient finite

# Prior standard deviations: of a log odds ratio, which separation would send to infinity, and of a
# standardised numeric effect, where it only settles columns that repeat each other.
EFFECT_SPREAD = 3.0
CONTROL_SPREAD = 10.0
NUMERIC_EFFECT_SPREAD = 15.0
NUMERIC_CONTROL_SPREAD = 300.0


@dataclass(frozen=True, eq=False)
class Design:
    """``columns`` holds ``n_groups`` candidates, collinear ones averaged, then the controls.

    The commonest come first. A candidate whose sign is -1 stands just where the others of its
    group do not. Columns are rescaled by ``shifts`` and ``units``, and a numeric ``y`` is
    standardised by ``y_shift`` and ``y_unit``. Rows that depend on each other share their weight,
    and ``weights`` are scaled to sum to the effective number of rows.
    """

    columns: Columns
    shifts: Floats
    units: Floats
    y: Floats
    y_shift: float
    y_unit: float
    binomial: bool
    weights: Floats
    surveyed: bool
    dependence: Dependence
    labels: list[str]
    candidates: Columns
    group_of: Ints
    signs: Floats
    predictors: tuple[Variable, ...]
    controls: tuple[Variable, ...]

    @lazy
    def n_groups(self) -> int:
        return int(self.group_of.max()) + 1

    @lazy
    def blocks(self) -> list[tuple[slice, Columns]]:
        """The candidates, as many at a time as are weighed together."""
        starts = self.columns.matrix.indptr[: self.n_groups + 1]
        parts = row_blocks(starts, max(BLOCK_VALUES, 3 * len(self.y)), BLOCK_COLUMNS)
        return [(part, self.columns.take(part)) for part in parts]

    @property
    def row_groups(self) -> Ints:
        """Rows that share a number are held out together."""
        return self.dependence.groups

    @lazy
    def group_sizes(self) -> Ints:
        return np.bincount(self.group_of)

    @lazy
    def size(self) -> float:
        """The effective number of rows (Kish's)."""
        return float(self.weights.sum())

    @property
    def supported_terms(self) -> int:
        """How many terms the rows with the rarer outcome are enough to adjust for."""
        ones = float(self.weights @ self.y)
        cases = min(ones, self.size - ones) if self.binomial else self.size / 2
        return int(cases / CASES_PER_TERM)

    @lazy
    def is_control(self) -> Bools:
        return np.arange(self.columns.n_columns) >= self.n_groups

    @property
    def effect_precision(self) -> float:
        return (EFFECT_SPREAD if self.binomial else NUMERIC_EFFECT_SPREAD) ** -2

    @lazy
    def precisions(self) -> Floats:
        """Of the weak prior that keeps each column finite where nothing else penalises it."""
        of_control = (CONTROL_SPREAD if self.binomial else NUMERIC_CONTROL_SPREAD) ** -2
        return np.where(self.is_control, of_control, self.effect_precision)

    def problem(self, alpha: float, factors: Floats | float = 1.0) -> Problem:
        penalised = np.where(self.is_control, 0.0, factors)
        ridge = (penalised < LIGHT_PENALTY) * self.precisions / self.size
        shares = self.weights / self.size
        return Problem(self.columns, self.y, shares, self.binomial, alpha, penalised, ridge)

    def on(self, rows: Bools) -> "Design":
        """The same columns, with no weight on any other row."""
        return replace(self, weights=self.weights * rows)

    def varies(self) -> bool:
        counted = self.y[self.weights > 0]
        return len(counted) > 0 and bool(np.ptp(counted) > 0)

    def unscaled(self, fit: Fit) -> tuple[float, Floats]:
        """The intercept, and a coefficient for each candidate and control, in their own units."""
        beta = self.y_unit * fit.beta / self.units
        intercept = self.y_shift + self.y_unit * fit.intercept - float(beta @ self.shifts)
        shared = self.signs * (beta[: self.n_groups] / self.group_sizes)[self.group_of]
        return intercept, np.append(shared, beta[self.n_groups :])


def build_design(study: Study) -> Design:
    report("Counting terms…", 0.0)
    rows = study.positions
    table = study.predictors.iloc[rows]
    predictors = fit_variables(table, "predictors")
    labels, parts = labels_of(predictors), [encode(predictors, table, "predictors")]
    if study.counts is not None:
        labels = [*study.counts.vocabulary.terms, *labels]
        parts.insert(0, study.counts.weighted().tocsc())
    _check_width(len(labels))
    candidates = Columns(_joined(parts))
    weights = _row_weights(study)
    report("Looking for terms that go together…", 0.1)
    group_of, signs = collinear_groups(candidates, weights)
    controls, control_columns = _controls(study, candidates)
    matrix, shifts, units = rescaled(
        _joined([_merged(candidates, group_of, signs), control_columns])
    )
    y, y_shift, y_unit = study.outcome.values[rows], 0.0, 1.0
    if not study.outcome.binomial:
        y_shift = float(np.average(y, weights=weights))
        y_unit = float(np.average((y - y_shift) ** 2, weights=weights) ** 0.5)
    return Design(
        columns=Columns(matrix),
        shifts=shifts,
        units=units,
        y=(y - y_shift) / y_unit,
        y_shift=y_shift,
        y_unit=y_unit,
        binomial=study.outcome.binomial,
        weights=weights,
        surveyed=study.weights is not None and bool(np.ptp(study.weights[rows]) > 0),
        dependence=study.dependence,
        labels=labels,
        candidates=candidates,
        group_of=group_of,
        signs=signs,
        predictors=predictors,
        controls=controls,
    )


def _check_width(width: int) -> None:
    if not width:
        raise ValueError("There is nothing to select from. Use the words, or give predictors.")
    if width > MOST_CANDIDATES:
        raise ValueError(
            f"vectorizer gives {width:,} terms; the limit is {MOST_CANDIDATES:,}. "
            "Set its max_terms or min_docs."
        )


def _joined(parts: list[sparse.csc_array]) -> sparse.csc_array:
    filled = [part for part in parts if part.shape[1]]
    return filled[0] if len(filled) == 1 else sparse.hstack(filled, format="csc", dtype=float)


def _merged(candidates: Columns, group_of: Ints, signs: Floats) -> sparse.csc_array:
    sizes = np.bincount(group_of)
    if len(sizes) == len(group_of):
        return candidates.matrix[:, np.argsort(group_of)]
    means = sparse.csc_array((signs / sizes[group_of], (np.arange(len(group_of)), group_of)))
    return candidates.matrix @ means


def _row_weights(study: Study) -> Floats:
    effect = study.dependence.term_effect
    survey = np.ones(len(effect)) if study.weights is None else study.weights[study.positions]
    weights: Floats = survey / effect * (survey / effect).sum() / (survey**2 / effect).sum()
    return weights


def _controls(study: Study, candidates: Columns) -> tuple[tuple[Variable, ...], sparse.csc_array]:
    table = with_text_controls(study.covariates.iloc[study.positions], study.fitted_corpus)
    # Rows with no text would make every term a sign of having written at all, so they get a level
    # of their own, unless having text and having some one term are the same thing.
    with_text = int((~table[NO_TEXT]).sum())
    apart = with_text < len(table) and with_text not in candidates.sizes
    unwanted = [NO_TEXT] * (not apart) + [LENGTH] * (not study.settings.length)
    controls = fit_variables(table.drop(columns=unwanted), "covariates")
    if (width := len(labels_of(controls))) > max(len(table) - 3, 0):
        raise ValueError(
            f"covariates makes {width:,} columns for {len(table):,} rows, which leaves nothing to "
            "judge terms by. Use fewer covariates."
        )
    return controls, encode(controls, table, "covariates")
