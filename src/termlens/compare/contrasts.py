"""Whether each column of a documents-by-items matrix is commoner in a group than elsewhere.

The test is Fisher's exact test, by a saddlepoint formula that takes fractional counts and works
in log space. Under weights it runs on effective counts.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import BLOCK, Bools, Floats, Ints, blocks, divide, in_parallel
from termlens.core.evidence import SIGNIFICANCE, logworth, q_values

HALF = 0.5  # of a document: the continuity correction, and what stands in for none in a ratio
_NO_EVIDENCE = 1e-2  # a deviate too near 0 for the saddlepoint formula, where p is 1 anyway


@dataclass(frozen=True)
class Tally:
    """Documents, their weights and their squared weights: groups by items, or groups by 1."""

    n: Floats
    w: Floats
    ww: Floats

    def __sub__(self, other: "Tally") -> "Tally":
        n = self.n - other.n
        some = n > 0  # elsewhere, all that is left is rounding
        return Tally(n, (self.w - other.w).clip(0) * some, (self.ww - other.ww).clip(0) * some)

    def columns(self, part: slice | Ints) -> "Tally":
        return Tally(self.n[:, part], self.w[:, part], self.ww[:, part])

    def rows(self, groups: Ints) -> "Tally":
        return Tally(self.n[groups], self.w[groups], self.ww[groups])

    def total(self) -> "Tally":
        """The sum over the groups, as one group."""
        return Tally(*(sums.sum(0, keepdims=True) for sums in (self.n, self.w, self.ww)))


@dataclass(frozen=True)
class Tested:
    """Tallies in which dependent rows share their weight, so that no cluster drowns the rest.

    ``ratios`` is each item's variance as a multiple of what these tallies imply.
    """

    having: Tally
    everyone: Tally
    whole: tuple[Tally, Tally]
    ratios: Floats

    def columns(self, part: slice | Ints) -> "Tested":
        whole = self.whole[0].columns(part), self.whole[1]
        return Tested(self.having.columns(part), self.everyone, whole, self.ratios[part])

    def deviates(self, part: slice) -> Floats:
        some = self.columns(part)
        rest = some.whole[0] - some.having, some.whole[1] - some.everyone
        return _deviates(some.having, some.everyone, *rest, some.ratios)

    def between(self, first: Ints, second: Ints, ratios: Floats | float = 1) -> Floats:
        """Deviates for pairs of groups, whose variances are ``ratios`` times as large again."""
        sides = (each.rows(at) for at in (first, second) for each in (self.having, self.everyone))
        having, group, having_other, other = sides
        return _deviates(having, group, having_other, other, self.ratios * ratios)


@dataclass(frozen=True)
class Contrasts:
    """Groups-by-items arrays. ``z`` is positive where the item is commoner in the group."""

    documents: Ints
    share: Floats
    share_elsewhere: Floats
    log_ratio: Floats
    z: Floats
    logworth: Floats
    q_value: Floats

    def directions(self, group: int) -> "pd.Categorical[str]":
        """Where the group is the later of two periods: "rising", "falling" or "steady"."""
        signs = np.where(self.q_value[group] < SIGNIFICANCE, np.sign(self.z[group]), 0).astype(int)
        return pd.Categorical.from_codes(signs + 1, pd.Index(["falling", "steady", "rising"]))

    @property
    def marked(self) -> Bools:
        return (self.q_value < SIGNIFICANCE) & (self.log_ratio > 0)


def tally(
    matrix: Any, groups: Ints, n_groups: int, weights: Floats | None, effects: Floats | None = None
) -> tuple[Tally, Tally]:
    """The documents of each group that have each item, and all the documents of each group.

    With design ``effects``, each document has that much less weight.
    """
    inside = groups >= 0 if weights is None else (groups >= 0) & (weights > 0)
    if 2 * np.count_nonzero(inside) < len(inside):
        rows = np.flatnonzero(inside)
        matrix, groups, inside = matrix[rows], groups[rows], inside[rows]
        weights, effects = (None if each is None else each[rows] for each in (weights, effects))
    n_items, codes = matrix.shape[1], np.maximum(groups, 0)
    each = [inside * 1.0] if weights is None else [inside * weights**power for power in range(3)]
    if effects is not None:
        each = (
            [each[0] / effects] if weights is None else [each[0], *(w / effects for w in each[1:])]
        )
    # With a column for each group and item, one pass over the entries gives every sum.
    cells = np.repeat((codes * n_items).astype(matrix.indices.dtype), np.diff(matrix.indptr))
    cells += matrix.indices
    spread = sparse.csr_array(
        (np.ones(len(cells)), cells, matrix.indptr), (len(codes), n_groups * n_items)
    )
    totals = spread.T @ np.column_stack(each)
    having = [total.reshape(n_groups, n_items) for total in np.ascontiguousarray(totals.T)]
    everyone: list[Any] = [np.bincount(codes, part, n_groups)[:, None] for part in each]
    copies = 3 // len(each)  # with no weights, the three sums are the same
    return Tally(*having * copies), Tally(*everyone * copies)


def contrast(
    having: Tally,
    everyone: Tally,
    whole: tuple[Tally, Tally] | None = None,
    tested: "Tested | None" = None,
) -> Contrasts:
    """Each group against all the documents outside it, with one false discovery rate for all.

    Groups that overlap need ``whole``: the tally of all their documents as one group. Where rows
    depend on each other, the shares are still those of all rows, and the test is of ``tested``.
    """
    n_groups, n_items = having.n.shape
    all_having, all_documents = whole or (having.total(), everyone.total())
    rest = all_documents - everyone

    def compare(part: slice) -> tuple[Floats, Floats, Floats, Floats]:
        here = having.columns(part)
        there = all_having.columns(part) - here
        share, elsewhere, log_ratio = _shares(here, everyone, there, rest)
        if tested is None:
            return share, elsewhere, log_ratio, _deviates(here, everyone, there, rest)
        z = tested.deviates(part)
        return share, elsewhere, log_ratio, np.where(z * log_ratio > 0, z, 0)

    parts = in_parallel(compare, blocks(n_items, max(BLOCK // 4 // n_groups, 1)))
    share, share_elsewhere, log_ratio, z = map(np.hstack, zip(*parts, strict=True))
    total = all_having.n
    # An item in no document, or in all of them, cannot differ, and is no test.
    tests = n_groups * np.count_nonzero((total > 0) & (total < all_documents.n))
    # Most cells have p = 1. They add to the number of tests, but need not be sorted.
    worth, q, some = np.zeros_like(z), np.ones_like(z), np.flatnonzero(z)
    worth.flat[some] = worths = logworth(z.flat[some])
    q.flat[some] = np.minimum(q_values(worths) * (tests / max(len(some), 1)), 1)
    return Contrasts(having.n.astype(np.int64), share, share_elsewhere, log_ratio, z, worth, q)


def _deviates(
    having: Tally, group: Tally, having_elsewhere: Tally, rest: Tally, ratios: Floats | float = 1
) -> Floats:
    share = divide(having.w, group.w).clip(0, 1)
    elsewhere = divide(having_elsewhere.w, rest.w).clip(0, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        sizes = _effective_sizes((having, having_elsewhere), (group, rest))
        size, rest_size = (each / ratios for each in sizes)
        return fisher_z(share * size, size, elsewhere * rest_size, rest_size)


def _shares(
    having: Tally, group: Tally, having_elsewhere: Tally, rest: Tally
) -> tuple[Floats, Floats, Floats]:
    share = divide(having.w, group.w).clip(0, 1)
    elsewhere = divide(having_elsewhere.w, rest.w).clip(0, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        log_ratio = np.log2(
            np.where(share > 0, share, np.minimum(HALF / group.n, elsewhere / 2))
            / np.where(elsewhere > 0, elsewhere, np.minimum(HALF / rest.n, share / 2))
        )
    return share, elsewhere, np.nan_to_num(log_ratio)


def _effective_sizes(having: tuple[Tally, Tally], sides: tuple[Tally, Tally]) -> list[Floats]:
    """The size of the unweighted sample that would be as precise, for each side and item.

    A side's own documents understate its variance when the few heavy ones that use an item all
    happen to lie on the other side. So each side takes the larger of its own variance and the
    one that the item's users on both sides imply.
    """
    if all(np.array_equal(side.n, side.w) and np.array_equal(side.n, side.ww) for side in sides):
        return [side.n for side in sides]
    typical = [side.ww / side.w for side in sides]
    lacking = (sides[0] - having[0], sides[1] - having[1])

    def heaviness(cells: tuple[Tally, Tally]) -> Floats:
        """How heavy these documents are, as a multiple of what is typical of their sides."""
        return (cells[0].ww + cells[1].ww) / (cells[0].w * typical[0] + cells[1].w * typical[1])

    with_item, without = heaviness(having), heaviness(lacking)
    pooled = (having[0].w + having[1].w) / (sides[0].w + sides[1].w)
    implied = (1 - pooled) * with_item + pooled * without
    sizes: list[Floats] = []
    for side, has, lacks, usual in zip(sides, having, lacking, typical, strict=True):
        share = has.w / side.w
        own = (1 - share) * has.ww / has.w + share * lacks.ww / lacks.w
        sizes.append(side.w / np.fmax(own, usual * implied))
    return sizes


def fisher_z(a: Floats, n1: Floats, c: Floats, n2: Floats) -> Floats:
    """The normal deviate with the same tail as Fisher's test of ``a`` in n1 against ``c`` in n2.

    This is Skovgaard's double saddlepoint approximation with a continuity correction, in
    Barndorff-Nielsen's r* form. It is 0 where the tail holds half of the probability or more.
    """
    n1, n2 = np.broadcast_to(n1, a.shape), np.broadcast_to(n2, a.shape)
    excess = a - (a + c) * n1 / (n1 + n2)
    z = np.zeros(a.shape)
    far = np.abs(excess) > HALF + _NO_EVIDENCE
    sign, n1, n2 = np.sign(excess[far]), n1[far], n2[far]
    a, c = a[far] - HALF * sign, c[far] + HALF * sign
    b, d, n, m = n1 - a, n2 - c, n1 + n2, a + c
    p, q = m / n, 1 - m / n
    deviance = sum(
        seen * np.log(seen / expected)
        for seen, expected in ((a, n1 * p), (b, n1 * q), (c, n2 * p), (d, n2 * q))
    )
    r = np.sqrt(2 * np.maximum(deviance, _NO_EVIDENCE**2))
    odds = np.sqrt(a * d / (b * c))
    u = np.abs(odds - 1 / odds) * np.sqrt(a * b / n1 * c * d / n2 / (n * p * q))
    z[far] = sign * np.maximum(r + np.log(u / r) / r, 0)
    return z
