"""Stand-ins: terms that go with an outcome only because both go with some column of the table.

The terms that passed are tested again within the levels of each column that goes with the
outcome, and the false discovery rate is worked out again from each term's weakest result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints, blocks, in_parallel
from termlens.core.evidence import SIGNIFICANCE, logworth, q_values
from termlens.core.strata import RELATED, Breakdown, Outcomes, Strata

WEAKENED = 0.85  # of its deviate: a term that keeps more has only lost some precision
CLOSE = 0.25  # of a deviate: columns that differ by less explain a term equally well
LEADING_TERMS = 30  # that are asked whether they say all that a column does
LITTLE_LEFT = 0.2  # of what a column accounts for, once those terms are known
LITTLE_OVERLAP = 0.5  # of a group's variation that length accounts for
RATE_STEPS = 12
DENSE_ROWS = 8192


@dataclass(frozen=True, eq=False)
class StandIns:
    """Arrays of outcomes by terms. ``column`` is a place in ``breakdowns``, or -1.

    A stand-in keeps its ``q_value``. The other terms have theirs among the findings that are left.
    """

    column: Ints
    q_value: Floats
    breakdowns: Sequence[Breakdown] = ()

    @property
    def names(self) -> list[str]:
        return [each.strata.name for each in self.breakdowns]

    def explanations(
        self, outcome: int, subject: str, shown: Outcomes | None = None
    ) -> dict[str, str]:
        """What each column that explains a term shows, starting with the one that explains most.

        ``shown`` has the weights for rates, if those differ from the weights for tests.
        """
        counts = np.bincount(self.column[outcome] + 1, minlength=1)[1:]
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        named = [self.breakdowns[at] for at in order]
        named = named if shown is None else [Breakdown(shown, each.strata) for each in named]
        return {each.strata.name: each.sentence(outcome, subject) for each in named}


def find_stand_ins(
    matrix: Callable[[Ints], Any],
    terms: Sequence[str],
    z: Floats,
    q: Floats,
    outcomes: Outcomes,
    columns: Sequence[Strata],
    *,
    controls: Any = None,
    tests: int | None = None,
) -> StandIns:
    """``z`` and ``q`` are outcomes by terms, and ``matrix`` gives rows by some of the terms.

    With ``controls``, rows by any number of them, the terms are adjusted for those and for each
    other. ``tests`` is the number that ``q`` allows for, if that is not all of them.
    """
    none, passed = StandIns(np.full(z.shape, -1), q), q < SIGNIFICANCE
    if not passed.any():
        return none
    related = [
        (each, each.could_confound())
        for each in (Breakdown(outcomes, c) for c in columns if c.coding != "yes")
    ]
    related = [(each, some) for each, some in related if passed[some].any()]
    if not related:
        return none
    related.sort(key=lambda pair: -pair[0].accounted.sum())
    checked = np.flatnonzero(passed.any(axis=0))
    retest = _Retest(matrix(checked), outcomes, controls)
    in_parallel(retest.sums, [outcomes.pooled, *(each for each, _ in related)])
    first, signs, passing = abs(z[:, checked]), np.sign(z[:, checked]), passed[:, checked]
    plain = signs * retest.deviates(outcomes.pooled)
    again = np.repeat(first[None], len(related), axis=0)
    for kept, (breakdown, some) in zip(again, related, strict=True):
        within = signs * retest.deviates(breakdown)
        # The first test is the more exact, so only the change from one retest to the other is used.
        moved = np.where(
            (plain > first) | (controls is None),
            within * first / np.maximum(plain, 1e-9),
            first + within - plain,
        )
        kept[some] = np.where(passing, moved.clip(0, first), first)[some]
        for outcome in some[(kept < WEAKENED * first)[some].any(axis=1)]:
            order = np.argsort(-first[outcome], kind="stable")
            leading = order[: min(LEADING_TERMS, passing[outcome].sum())]
            names = [terms[at] for at in checked[leading]]
            if retest.restates_text(breakdown, outcome, leading, names):
                kept[outcome] = first[outcome]
    again = np.where(again < WEAKENED * first, again, first)
    weakest = again.min(axis=0)
    revised = np.ones(first.shape)
    revised[passing] = q_values(logworth(weakest[passing])) * (tests or z.size) / passing.sum()
    explained = passing & (revised >= SIGNIFICANCE) & (weakest < WEAKENED * first)
    if not explained.any():
        return none
    # Of the columns that leave a term at chance, the one that says most of the outcome is named.
    enough = np.minimum(np.maximum(weakest + CLOSE, 2), np.maximum(WEAKENED * first, weakest))
    column, q = none.column, q.copy()
    column[:, checked] = np.where(explained, (again <= enough).argmax(axis=0), -1)
    q[:, checked] = np.where(passing & ~explained, revised.clip(q[:, checked], 1), q[:, checked])
    return StandIns(column, q, [each for each, _ in related])


class _Retest:
    """Score tests within strata: for a yes/no outcome and no controls, Mantel and Haenszel's."""

    def __init__(self, matrix: Any, outcomes: Outcomes, controls: Any) -> None:
        self.outcomes, self.width, self.joint = outcomes, matrix.shape[1], controls is not None
        self.matrix = sparse.csr_array(sparse.hstack([matrix, controls]) if self.joint else matrix)
        self.squares = None if (self.matrix.data == 1).all() else self.matrix.power(2)
        weighted = sparse.csr_array(outcomes.values.T.multiply(outcomes.weights))
        self.products: Floats = (weighted @ self.matrix).toarray()
        self._sums: dict[Breakdown, sparse.csr_array] = {}
        self._grams: dict[bytes, Floats] = {}  # by the terms that they are of

    def sums(self, breakdown: Breakdown) -> sparse.csr_array:
        """Strata by terms."""
        if breakdown not in self._sums:
            self._sums[breakdown] = breakdown.adder @ self.matrix
        return self._sums[breakdown]

    @cached_property
    def gram(self) -> Floats:
        return _gram(self.matrix, self.outcomes.weights)

    @cached_property
    def by_column(self) -> sparse.csc_array:
        return self.matrix.tocsc()

    def deviates(self, breakdown: Breakdown) -> Floats:
        """Outcomes by terms."""
        sums = self.sums(breakdown)
        if (lengths := breakdown.strata.lengths) is not None:
            apart = breakdown.accounted > LITTLE_OVERLAP
            if apart.any():
                by_rate = self._by_rate(breakdown, sums.toarray(), lengths)
                return np.where(apart[:, None], by_rate, self._stratified(breakdown, sums))
        return self._stratified(breakdown, sums)

    def _stratified(self, breakdown: Breakdown, sums: Any) -> Floats:
        squares = sums if self.squares is None else breakdown.adder @ self.squares
        spreads = squares - sums.power(2).multiply(1 / breakdown.weights[:, None])
        unbiased = breakdown.rows / np.maximum(breakdown.rows - 1, 1)
        variance = ((breakdown.variances.T * unbiased) @ spreads).clip(0)
        score = self.products - breakdown.means.T @ sums
        if self.joint:
            inverse = _inverse(self.gram, sums, breakdown.weights)
            score = score @ inverse
            variance *= np.diag(inverse) / np.maximum(spreads.sum(axis=0), 1e-12)
        z: Floats = np.divide(
            score, np.sqrt(variance), out=np.zeros(score.shape), where=variance > 1e-14
        )
        z[:, spreads.sum(axis=0) < 1e-8 * squares.sum(axis=0)] = 0
        return z[:, : self.width]

    def _by_rate(self, breakdown: Breakdown, sums: Floats, lengths: Floats) -> Floats:
        """Where groups share few lengths, each term is taken to come at a steady rate per word."""
        sizes, total = breakdown.weights, sums.sum(axis=0).clip(1e-9)
        rate = total / (sizes @ lengths)
        for _ in range(RATE_STEPS):
            absent = np.exp(-np.outer(lengths, rate))
            rate += (total - sizes @ (1 - absent)) / np.maximum((sizes * lengths) @ absent, 1e-9)
        absent = np.exp(-np.outer(lengths, rate))
        members = breakdown.means.T * sizes
        spread = absent * (1 - absent)
        here, everywhere = members @ spread, np.maximum(sizes @ spread, 1e-9)
        slopes = absent * lengths[:, None]
        pull = members @ slopes / np.maximum(sizes @ slopes, 1e-9)  # of the group, on the rate
        variance = np.maximum(here * (1 - 2 * pull) + everywhere * pull**2, 1e-9)
        z: Floats = (self.products - members @ (1 - absent)) / np.sqrt(variance)
        return z

    def _gram_of(self, terms: Ints) -> Floats:
        """Of a few terms. Where most rows have several of them, dense blocks are quicker."""
        few, weights = self.by_column[:, terms], self.outcomes.weights
        if few.nnz < few.shape[0]:
            return _gram(few, weights)
        few.data = few.data * np.sqrt(weights)[few.indices]
        rows = few.tocsr()
        parts = (rows[part].toarray() for part in blocks(rows.shape[0], DENSE_ROWS))
        gram: Floats = np.sum([part.T @ part for part in parts], axis=0)
        return gram

    def restates_text(
        self, breakdown: Breakdown, outcome: int, leading: Ints, names: list[str]
    ) -> bool:
        """Whether the leading terms say all that the column does, as they do of a hand code.

        A text may also name its airline or branch, which is then a fact about it and not a code.
        """
        leading, pooled = np.sort(leading), self.outcomes.pooled
        if (key := leading.tobytes()) not in self._grams:
            self._grams[key] = self._gram_of(leading)
        gram = self._grams[key]

        def left(given: Breakdown) -> Floats:
            sums = self.sums(given)[:, leading]
            score = self.products[outcome, leading] - given.means[:, outcome] @ sums
            return np.array(
                [given.within[outcome] - score @ _inverse(gram, sums, given.weights) @ score]
            )

        before, after = left(pooled), left(breakdown)
        adds: Bools = (breakdown.p_values(before, after) < RELATED) | (
            before - after > LITTLE_LEFT * (pooled.within - breakdown.within)[outcome]
        )
        strata = breakdown.strata
        return not adds[0] and (strata.coding == "maybe" or not strata.is_named_by(names))


def _gram(matrix: Any, weights: Floats) -> Floats:
    gram: Floats = (matrix.T @ sparse.csr_array(matrix.multiply(weights[:, None]))).toarray()
    return gram


def _inverse(gram: Floats, sums: Any, weights: Floats) -> Floats:
    """Of the Gram matrix once each stratum's means are taken out. Columns may be collinear."""
    within = gram - _gram(sums, 1 / weights)
    return np.linalg.inv(within + np.diag(1e-7 * np.diag(gram) + 1e-12))
