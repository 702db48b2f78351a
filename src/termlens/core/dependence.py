"""Rows that are not separate evidence: the one treatment that every statistic uses.

``Repeats`` says which rows belong together. Given an outcome, it estimates how alike they are, and
the resulting ``Dependence`` gives weights, variances and folds.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.inputs import Pairing, align

LARGE_TEMPLATE = 30  # from this size, a template's own outcomes show how alike they are
COPIED, ALL_COPIED = 0.5, 0.8  # of repeated texts, the share that agree beyond chance
FEWEST_REPEATED = 10  # texts that must repeat before copying can be told from agreement
_ONE_SIDED_95 = 1.645
_STANDS_OUT = 4.0  # the squared deviate of a cluster's mean, beyond which it is not chance


@dataclass(frozen=True, eq=False)
class Dependence:
    """Each array has an entry for each row.

    ``clusters`` numbers the units and templates, with -1 for a row in neither, and two rows of one
    have outcomes with ``correlation``. ``copies`` is how many times a row is thought to have been
    entered. Rows that share a number from 0 up in ``together`` must be held out together. With
    units, rows that share one in ``wordings`` have the same template or text.
    """

    clusters: Ints
    correlation: Floats
    copies: Floats
    together: Ints
    wordings: Ints | None = None

    @cached_property
    def groups(self) -> Ints:
        """``together`` numbered from 0, with a group for each row that stands alone."""
        alone = -1 - np.arange(len(self.together))
        return pd.factorize(np.where(self.together >= 0, self.together, alone))[0]

    @property
    def by_unit(self) -> bool:
        return self.wordings is not None

    def within(self, cells: Ints) -> "Dependence":
        """With each cluster split by cell, for figures that are each of one cell."""
        rows, split = np.flatnonzero(self.clusters >= 0), np.full(len(cells), -1)
        pairs = self.clusters[rows] * (int(cells.max(initial=0)) + 1) + cells[rows]
        split[rows] = pd.factorize(pairs)[0]
        return replace(self, clusters=split)

    @cached_property
    def independent(self) -> bool:
        return not (self.clusters >= 0).any() and not (self.copies > 1).any()

    @cached_property
    def varied(self) -> bool:
        """Whether a cluster's rows may differ enough in their words to repay exact variances.

        If not, they can be taken to have the same words, which never understates a variance.
        """
        largest = np.bincount(self.clusters + 1)[1:].max(initial=0)
        return self.by_unit or bool(largest >= LARGE_TEMPLATE)

    @cached_property
    def own_variance(self) -> Floats:
        """The part of each row's variance that its cluster does not share."""
        return self.copies * (1 - self.correlation)

    @cached_property
    def design_effect(self) -> Floats:
        """How many rows like each one make one independent row."""
        sizes = np.bincount(self.clusters + 1)[self.clusters + 1]
        effect: Floats = self.own_variance + self.correlation * sizes
        return effect

    @cached_property
    def term_effect(self) -> Floats:
        """The design effect for the use of a term, by which each row's weight is divided.

        A unit's rows differ in their words, so each tells more about a term than about a mean.
        This only makes good use of the rows: variances are exact whatever the weights.
        """
        if self.wordings is None:
            return self.design_effect
        same = pd.factorize(self.clusters * (int(self.wordings.max()) + 1) + self.wordings)[0]
        sizes = np.bincount(self.clusters + 1)[self.clusters + 1] * np.bincount(same)[same]
        effect: Floats = self.own_variance + self.correlation * np.sqrt(sizes)
        return effect

    def totals(self, values: Floats) -> sparse.csr_array:
        """Clusters by rows, holding ``values``: a product with it sums within each cluster."""
        rows = np.flatnonzero(self.clusters >= 0)
        shape = (int(self.clusters.max(initial=0)) + 1, len(values))
        places = (self.clusters[rows].astype(np.int32), rows.astype(np.int32))
        return sparse.csr_array((values[rows], places), shape)

    def variance_ratios(self, present: Any, weights: Floats, assumed: Floats | float = 1) -> Floats:
        """For each column of a 0/1 matrix, the variance of its covariance with the outcome.

        It is a multiple of what it would be if each row's variance were simply ``assumed`` times
        that of an independent row.
        """
        own, plain = weights**2 * self.own_variance, weights**2 * assumed
        having = present.T @ np.column_stack([weights, own, plain])
        share = having[:, 0] / max(weights.sum(), 1e-300)
        totals = self.totals(weights * np.sqrt(self.correlation))
        within, whole = totals @ present, totals.sum(axis=1)
        squares = np.bincount(within.indices, within.data**2, len(share))
        shared = squares - 2 * share * (whole @ within) + share**2 * (whole @ whole)
        actual = (1 - 2 * share) * having[:, 1] + share**2 * own.sum() + shared
        expected = (1 - 2 * share) * having[:, 2] + share**2 * plain.sum()
        known = (expected > 1e-9) & (actual > 1e-9)
        ratios: Floats = np.divide(actual, expected, out=np.ones(len(share)), where=known)
        return ratios

    def thinned(self) -> Bools:
        """As many rows as are independent evidence, for a method that takes no variances."""
        keys = np.where(self.clusters >= 0, self.groups, -1 - self.groups)
        effect = self.design_effect
        # Rows that stay apart in folds, such as a common short answer, are thinned in turn.
        keys[(np.bincount(self.groups)[self.groups] == 1) & (effect > 1)] = len(keys) ** 2
        running = pd.Series(1 / effect).groupby(keys).cumsum().to_numpy()
        kept: Bools = np.ceil(running - 1 / effect - 1e-6) < np.ceil(running - 1e-6)
        return kept

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done, where it made a difference."""
        rows, worth = len(self.copies), float((1 / self.design_effect).sum())
        if rows - worth < max(0.01 * rows, 1) and not (self.by_unit and not self.independent):
            return ()
        what = "Rows of one unit" if self.by_unit else "Copies and templates"
        return (
            f"{what} are not taken as separate evidence: {rows:,} rows count as about "
            f"{worth:,.0f}.",
        )


@dataclass(frozen=True, eq=False)
class Repeats:
    """For each row, the number of its unit, its template and its exact text, where they are known.

    A row in no unit or template has -1.
    """

    units: Ints | None = None
    templates: Ints | None = None
    texts: Ints | None = None

    def take(self, rows: Ints | Bools) -> "Repeats":
        if self is INDEPENDENT:
            return self
        return Repeats(*(None if each is None else each[rows] for each in vars(self).values()))

    def dependence(self, outcome: Floats | Ints, cells: Ints | None = None) -> Dependence:
        """How alike the rows are in ``outcome``: floats are amounts, and integers are categories.

        Every row must have one. True copies also share their ``cells``, such as group or period.
        """
        n = len(outcome)
        units, templates = _shared(self.units, n), _shared(self.templates, n)
        by_unit = bool((units >= 0).any())
        clusters = _joined(units, templates) if by_unit else templates
        correlation = _correlations(clusters, outcome, by_unit)
        copies: Floats = np.ones(n)
        copied: Ints = np.full(n, -1)
        if not by_unit:
            small = np.bincount(clusters + 1)[clusters + 1] < LARGE_TEMPLATE
            if self.texts is not None:
                copies, copied = _copies(self.texts, outcome, cells)
            together = (clusters >= 0) & (small | (correlation > 0))
            keys = np.where(together, clusters, np.where(copied >= 0, n + copied, -1))
            clusters = np.where(correlation > 0, clusters, -1)
        else:
            keys = clusters
        texts = np.arange(n) if self.texts is None else self.texts
        wordings = np.where(templates >= 0, templates, n + texts) if by_unit else None
        return Dependence(clusters, correlation, copies, keys, wordings)


INDEPENDENT = Repeats()


def unit_repeats(unit: object, pairing: Pairing) -> Repeats:
    """For a statistic that has no texts."""
    return INDEPENDENT if unit is None else Repeats(read_units(unit, pairing))


def read_units(unit: object, pairing: Pairing) -> Ints | None:
    """A caller's ``unit`` as numbers. A row whose unit is missing or blank stands alone."""
    if unit is None:
        return None
    column = align(unit, pairing, "unit")
    if column.dtype.kind in "OU":
        column = column.astype("string[pyarrow]").str.strip().replace("", None)
    return pd.factorize(column)[0]


def _shared(numbers: Ints | None, n: int) -> Ints:
    """Those that several rows have, renumbered from 0, and -1 for the rest."""
    if numbers is None:
        return np.full(n, -1)
    several = np.bincount(numbers + 1, minlength=1) > 1
    several[0] = False
    shared: Ints = np.where(several, np.cumsum(several) - 1, -1)[numbers + 1]
    return shared


def _joined(units: Ints, templates: Ints) -> Ints:
    """Units that share a template are one cluster, unless that chains much of the table."""
    from scipy.sparse.csgraph import connected_components

    if not (templates >= 0).any():
        return units
    first = int(units.max()) + 1
    nodes = np.where(units >= 0, units, np.where(templates >= 0, first + templates, -1))
    both, size = (units >= 0) & (templates >= 0), first + int(templates.max()) + 1
    links = sparse.coo_array(
        (np.ones(both.sum()), (units[both], first + templates[both])), (size, size)
    )
    joined = np.append(connected_components(links, directed=False)[1], -1)[nodes]
    largest, before = (np.bincount(each[each >= 0]).max() for each in (joined, nodes))
    return _shared(nodes if largest > max(1.5 * before, len(units) / 10) else joined, len(units))


def _correlations(clusters: Ints, outcome: Floats | Ints, by_unit: bool) -> Floats:
    """The intraclass correlation: that of all clusters, or a cluster's own if it stands out."""
    rows = np.flatnonzero(clusters >= 0)
    if not len(rows) or np.ptp(outcome) == 0:
        return np.zeros(len(clusters))
    members, sizes = clusters[rows], np.bincount(clusters[rows])
    if outcome.dtype.kind == "f":
        residuals, variance = outcome[rows] - outcome.mean(), float(outcome.var())
        squares, squared_sum = (
            np.bincount(members, residuals**2),
            np.bincount(members, residuals) ** 2,
        )
    else:  # the same sums, over an indicator of each category
        outcome = outcome.astype(np.intp, copy=False)
        shares = np.bincount(outcome) / len(outcome)
        chance, own_share = float(shares @ shares), np.bincount(members, shares[outcome[rows]])
        counts = sparse.csr_array((np.ones(len(rows)), (members, outcome[rows])))
        squares, variance = sizes * (1 + chance) - 2 * own_share, 1 - chance
        squared_sum = counts.power(2).sum(axis=1) - 2 * sizes * own_share + sizes**2 * chance
    products, spreads = (squared_sum - squares) / (sizes * (sizes - 1)), squares / sizes
    own = (products / np.maximum(spreads, 1e-12 * variance)).clip(0, 1)
    # Each cluster has one vote, so that a huge one cannot speak for the rest.
    pooled = np.full(len(sizes), (products.sum() / max(spreads.sum(), 1e-12 * variance)).clip(0, 1))
    if not by_unit:
        pooled *= products.sum() > _ONE_SIDED_95 * np.sqrt(products @ products)
        pooled = np.where(sizes < LARGE_TEMPLATE, pooled, np.minimum(pooled, own))
    expected = sizes * variance * (1 + pooled * (sizes - 1))
    stands_out = (squared_sum > _STANDS_OUT * expected) & (sizes > 3)
    found: Floats = np.append(np.maximum(pooled, own * stands_out), 0)[clusters]
    return found


def _copies(texts: Ints, outcome: Floats | Ints, cells: Ints | None) -> tuple[Floats, Ints]:
    """How many times each row was entered, and the number of its text if that may be a copy.

    Copying, as by a bad join, repeats many texts a few times each, always with the same outcome.
    People who give the same answer differ in their outcomes, or make a few texts very common.
    Such a text is taken to be copied only as often as the table's other rows are.
    """
    sizes = np.bincount(texts)
    ranked = np.sort(sizes[sizes > 1])[::-1]
    none = np.ones(len(texts)), np.full(len(texts), -1)
    if len(ranked) < FEWEST_REPEATED:
        return none
    labels: Ints = pd.factorize(outcome)[0]
    last = np.zeros(len(sizes), np.intp)
    last[texts] = np.arange(len(texts))
    differs = labels != labels[last[texts]]
    if cells is not None and np.ptp(cells):  # the outcome may follow from the text, as a score does
        labels, differs = cells, differs | (cells != cells[last[texts]])
    agree = np.bincount(texts, differs) == 0
    most = min(3 * ranked[max(FEWEST_REPEATED - 1, len(ranked) // 10)], len(ranked) // 2)
    few = (sizes > 1) & (sizes <= most)
    counts, times = np.unique(np.bincount(labels), return_counts=True)
    present, size_of = np.unique(sizes[few], return_inverse=True)
    chance = ((counts / len(labels)) ** present[:, None] @ times)[size_of]
    smaller = sizes[few] <= np.median(ranked)
    copied = max(_excess(agree[few], chance), _excess(agree[few][smaller], chance[smaller]))
    if copied < COPIED:
        return none
    copies = np.where(few & agree, 1 + copied * (sizes - 1), 1.0)
    usual = np.average(copies, weights=sizes * (sizes <= most)) if copied > ALL_COPIED else 1
    copies = np.where(few & agree, copies, np.minimum(usual, sizes))
    return copies[texts], np.where(few[texts], texts, -1)


def _excess(agree: Bools, chance: Floats) -> float:
    """The share of texts whose rows all agree, beyond chance; 0 unless it is clearly more."""
    excess = float(agree.sum() - chance.sum())
    clear = excess > FEWEST_REPEATED / 2 + 3 * np.sqrt(np.abs(chance @ (1 - chance)))
    return excess / float((1 - chance).sum()) if clear else 0.0
