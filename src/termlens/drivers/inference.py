"""Effects, intervals and evidence for every candidate, corrected for shrinkage and selection.

Each candidate is split into the part that the model's other columns explain and a remainder. Its
effect is then fitted again, free of the penalty, along that remainder alone, which errors in the
other coefficients barely touch. This is the debiased lasso, with two changes for rare terms, whose
one-step estimates are far from normal: a yes/no outcome is judged by the likelihood ratio, and
a variance that rests on few documents is allowed few degrees of freedom.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from termlens.core.arrays import Floats, Ints, in_parallel, row_blocks
from termlens.core.evidence import Z_95
from termlens.core.lazy import lazy
from termlens.core.progress import report
from termlens.drivers.design import Design
from termlens.drivers.model import expit
from termlens.drivers.solver import Fit, softplus
from termlens.drivers.sparse_design import Columns

MOST_ADJUSTED = 2500  # terms adjusted for; past it, the weakest keep their penalised values
MOST_COMMON = 150
DAMPING = 0.2  # ridge on the standardised common terms, which may be collinear with a candidate
REFITTED_VALUES = 1 << 15  # at a time, so that each step's arrays stay in the cache
BLOCKS_AT_ONCE = 16
LONGEST_STEP = 2.0
MOST_STEPS = 30
LEAST_DF = 1.0
LEAST_INTERVAL_DF = 3.0  # the middle 95% is far less at risk from heavy tails than the extremes are


class Evidence(NamedTuple):
    """For each candidate, on the design's scale. ``z`` is a normal deviate, of the same sign."""

    effect: Floats
    margin: Floats
    z: Floats


class _Remainders(NamedTuple):
    """A block of candidates' remainders, at the rows where the candidate is present."""

    rows: Ints
    values: Floats
    starts: Ints

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts[:-1])

    def each(self, values: Floats) -> Floats:
        return np.repeat(values, np.diff(self.starts))

    def take(self, part: slice) -> "_Remainders":
        starts = self.starts[part.start : part.stop + 1]
        cells = slice(starts[0], starts[-1])
        return _Remainders(self.rows[cells], self.values[cells], starts - starts[0])


class _Variance(NamedTuple):
    """The variance of a score: a part from each row, and a part from each cluster's total."""

    weights: Floats
    totals: sparse.csc_array
    clusters: Columns  # the totals of the basis
    gram: Floats


def weigh_evidence(design: Design, fit: Fit) -> Evidence:
    """The evidence for each candidate, adjusted for the controls and the other terms of ``fit``."""
    judge, parts = _Judge(design, fit), design.blocks
    found: list[Evidence] = []
    for start in range(0, len(parts), BLOCKS_AT_ONCE):
        report("Weighing the evidence…", 0.7 + 0.3 * start / len(parts))
        found += in_parallel(judge.block, parts[start : start + BLOCKS_AT_ONCE])
    return Evidence(*map(np.concatenate, zip(*found, strict=True)))


class _Judge:
    def __init__(self, design: Design, fit: Fit) -> None:
        self.design, self.beta = design, fit.beta
        self.eta = design.columns.times(fit.beta, fit.intercept)
        fitted = expit(self.eta) if design.binomial else self.eta
        self.residuals = design.y - fitted
        self.unit_variance = fitted * (1 - fitted) if design.binomial else np.ones(len(fitted))
        self.curvature = design.weights * self.unit_variance
        self.precision = design.effect_precision

        self.adjusted = adjusted_columns(design, fit)
        self.place = np.full(len(fit.beta), -1)
        self.place[self.adjusted] = np.arange(len(self.adjusted))
        constant = sparse.csc_array(np.ones((len(fitted), 1)))
        chosen = design.columns.matrix[:, self.adjusted]
        self.basis = Columns(sparse.hstack([chosen, constant], format="csc"))
        self.errors = design.weights * self.residuals
        self.basis_scores = self.basis.sums(self.errors)
        self.hessian = self.basis.gram(self.curvature)
        unkept = np.append(((fit.beta == 0) & ~design.is_control)[self.adjusted], False)
        self.damping = DAMPING * unkept * self.basis.moments(self.curvature)[1]
        ridge = np.append(design.precisions[self.adjusted], 1e-9) + self.damping
        self.inverse = linalg.inv(self.hessian + np.diag(ridge), check_finite=False)

        # The variance of each row's score, as the model has it and as the residuals show it. The
        # residuals are needed where the model cannot know: unequal spread, and survey weights.
        self.spare = max(design.size - self.basis.n_columns, 1.0)
        squares = self.residuals**2 * design.size / self.spare
        self.dispersion = 1.0
        if not design.binomial:
            self.dispersion = max(float(design.weights @ squares) / design.size, 1e-8)
        self.variances: list[_Variance] = []
        self.modelled = design.surveyed or design.dependence.varied
        if self.modelled:
            variance = self.dispersion * self.unit_variance
            self._add_variance(np.sqrt(variance), design.dependence.correlation)
        self.estimated = design.surveyed or not design.binomial
        if self.estimated:  # the cluster-robust sandwich
            errors = np.sqrt(squares) * np.sign(self.residuals)
            self._add_variance(errors, (design.dependence.clusters >= 0) * 1.0)

    def _add_variance(self, errors: Floats, shared: Floats) -> None:
        """``shared`` is the part of each row's squared error that its cluster has in common."""
        dependence, errors = self.design.dependence, self.design.weights * errors
        own = dependence.copies * (1 - shared) if dependence.varied else dependence.term_effect
        totals = dependence.totals(errors * np.sqrt(shared) * dependence.varied).tocsc()
        totals.eliminate_zeros()
        weights, clusters = errors**2 * own, Columns(totals @ self.basis.matrix)
        gram = self.basis.gram(weights) + clusters.gram(np.ones(clusters.n_rows))
        self.variances.append(_Variance(weights, totals, clusters, gram))

    def block(self, numbered: tuple[slice, Columns]) -> Evidence:
        design, (part, block) = self.design, numbered
        places = self.place[part]
        whole = (places >= 0).all()  # then the basis's own Gram matrices have all that is needed

        cross = self.hessian[places] if whole else block.cross(self.basis, self.curvature)
        loadings = self._loadings(cross, places)
        squares = block.sums(self.curvature, squared=True)
        information = self._spread(squares, loadings, self.hessian, cross)
        variance = np.zeros(len(information)) if self.modelled else self.dispersion * information
        for weights, totals, clusters, gram in self.variances:
            overlap, squares = gram[places], gram[places, places]
            if not whole:
                overlap, squares = block.cross(self.basis, weights), block.sums(weights, True)
            if totals.nnz and not whole:
                summed, each = Columns(totals @ block.matrix), np.ones(clusters.n_rows)
                overlap += summed.cross(clusters, each)
                squares += summed.sums(each, True)
            variance = np.maximum(variance, self._spread(squares, loadings, gram, overlap))
        # Damping leaves some of the candidate out of its remainder; this scale puts that back.
        scale = 1 + loadings**2 @ self.damping / (information + 1e-12)
        information, variance = scale**2 * information, scale**2 * variance
        inflation = (variance + self.dispersion * self.precision) / (information + self.precision)

        score = scale * (block.sums(self.errors) - loadings @ self.basis_scores)
        remainders = self._remainders(block, loadings, scale)
        start = self.beta[part]
        if design.binomial:
            refitted = [
                self._refit(remainders.take(some), start[some], score[some], information[some])
                for some in row_blocks(remainders.starts, REFITTED_VALUES)
            ]
            effect, curvature, ratio = np.hstack(refitted)
        else:
            curvature = information + self.precision
            effect = (information * start + score) / curvature
            ratio = effect**2 * curvature
        squared_t, margin = ratio / inflation, np.sqrt(inflation / curvature)
        if not self.estimated:
            return Evidence(effect, Z_95 * margin, np.sign(effect) * np.sqrt(squared_t))
        df = self._df(block, remainders)
        reach = _t_quantile(Z_95, df.clip(LEAST_INTERVAL_DF))
        return Evidence(effect, reach * margin, np.sign(effect) * _normal_deviate(squared_t, df))

    def _loadings(self, cross: Floats, places: Ints) -> Floats:
        """Each candidate regressed on the basis, leaving itself out if it is part of it."""
        loadings = np.empty(cross.shape)
        loadings[places < 0] = cross[places < 0] @ self.inverse
        inside, own = np.flatnonzero(places >= 0), places[places >= 0]
        loadings[inside] = -self.inverse[own] / self.inverse[own, own][:, None]
        loadings[inside, own] = 0
        return loadings

    @staticmethod
    def _spread(squares: Floats, loadings: Floats, gram: Floats, cross: Floats) -> Floats:
        """The weighted sum of squares of each remainder, over all rows."""
        explained = np.einsum("ij,ij->i", loadings, loadings @ gram - 2 * cross)
        spread: Floats = np.maximum(squares + explained, 0.0)
        return spread

    def _remainders(self, block: Columns, loadings: Floats, scale: Floats) -> _Remainders:
        """A term in most documents is known by its absence, so it is given every row."""
        whole, values = (block.sizes > block.n_rows / 2) | (block.sizes == 0), block.values
        if whole.any():
            everywhere = sparse.csc_array(np.ones((block.n_rows, 1))) @ sparse.csc_array([whole])
            filled = sparse.csc_array(block.matrix + 1j * everywhere)
            values = filled.data.real
            block = Columns(abs(filled))
        left = (values - block.sampled(self.basis, loadings)) * np.repeat(scale, block.sizes)
        return _Remainders(block.matrix.indices.astype(np.intp), left, block.matrix.indptr)

    def _refit(
        self, remainders: _Remainders, start: Floats, score: Floats, information: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Maximise each candidate's likelihood along its remainder.

        The likelihood is exact in the candidate's own rows and quadratic in the many others.
        Returns the effect, the curvature there, and the likelihood ratio statistic against 0.
        """
        rows, z = remainders.rows, remainders.values
        eta, weights = self.eta.take(rows), self.design.weights.take(rows)
        levers = weights * z
        bends, observed = levers * z, remainders.sums(levers * self.design.y.take(rows))
        far_score = score - remainders.sums(levers * self.residuals.take(rows))
        far_information = (
            information - remainders.sums(bends * self.unit_variance.take(rows))
        ).clip(0)

        def log_odds(effect: Floats) -> Floats:
            moved = remainders.each(effect - start)
            moved *= z
            moved += eta
            return moved

        def log_likelihood(effect: Floats) -> Floats:
            """Less a constant."""
            move = effect - start
            near = observed * move - remainders.sums(weights * softplus(log_odds(effect)))
            far = far_score * move - far_information * move**2 / 2
            total: Floats = near + far - self.precision * effect**2 / 2
            return total

        effect, slope, curvature = start, score - self.precision * start, information
        low, high = np.full(len(start), -np.inf), np.full(len(start), np.inf)
        for _ in range(MOST_STEPS):
            step = (slope / (curvature + self.precision)).clip(-LONGEST_STEP, LONGEST_STEP)
            low, high = np.where(slope > 0, effect, low), np.where(slope < 0, effect, high)
            effect = effect + step
            if abs(step).max() < 1e-3:
                break
            strayed = (effect < low) | (effect > high)
            effect[strayed] = (low[strayed] + high[strayed]) / 2
            fitted = expit(log_odds(effect))
            slope = observed - remainders.sums(levers * fitted) - self.precision * effect
            slope += far_score - far_information * (effect - start)
            fitted *= 1 - fitted
            curvature = remainders.sums(bends * fitted) + far_information
        ratio = 2 * (log_likelihood(effect) - log_likelihood(0 * effect))
        return effect, curvature + self.precision, ratio.clip(0)

    @lazy
    def _group_sums(self) -> sparse.csc_array:
        groups = self.design.row_groups
        return sparse.csc_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)))

    def _df(self, block: Columns, remainders: _Remainders) -> Floats:
        """Satterthwaite's degrees of freedom: about the number of documents that have the term."""
        dependence = self.design.dependence
        weights = self.design.weights**2 * dependence.term_effect * self.unit_variance
        parts = weights[remainders.rows] * remainders.values**2
        near, squares = remainders.sums(parts), remainders.sums(parts**2)
        if not dependence.independent:  # the rows of a cluster are one part, as large as them all
            shape = len(weights), block.n_columns
            by_row = sparse.csc_array((parts, remainders.rows, remainders.starts), shape)
            squares = (self._group_sums @ by_row).power(2).sum(axis=0)
        count = near**2 / np.maximum(squares, 1e-300)
        present = (
            (block.sums(weights) / weights.sum()) * block.ones * (block.sizes <= block.n_rows / 2)
        )
        df: Floats = ((count - 1) / (1 - present.clip(0, 0.5)) ** 2).clip(LEAST_DF, self.spare)
        return df


def adjusted_columns(design: Design, fit: Fit) -> Ints:
    """The controls, the terms of ``fit``, and the commonest terms whether or not it kept them.

    A common term that the penalty missed would otherwise lend its effect to its companions.
    """
    kept = np.flatnonzero((fit.beta != 0) & ~design.is_control)
    strength = abs(fit.beta[kept]) * np.sqrt(design.columns.sizes[kept])
    strongest = kept[np.argsort(-strength, kind="stable")[:MOST_ADJUSTED]]
    by_size = np.argsort(-design.columns.sizes[: design.n_groups], kind="stable")
    commonest = by_size[: min(design.supported_terms, MOST_COMMON)]
    return np.unique(np.concatenate([strongest, commonest, np.flatnonzero(design.is_control)]))


def _normal_deviate(squared_t: Floats, df: Floats) -> Floats:
    """Wallace's approximation to the deviate with the tail of Student's t; it cannot underflow."""
    z: Floats = (8 * df + 1) / (8 * df + 3) * np.sqrt(df * np.log1p(squared_t / df))
    return z


def _t_quantile(z: float, df: Floats) -> Floats:
    """The inverse of ``_normal_deviate``."""
    t: Floats = np.sqrt(df * np.expm1((z * (8 * df + 3) / (8 * df + 1)) ** 2 / df))
    return t
