"""A column as strata, and how it goes with an outcome."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from termlens.core.arrays import Floats, Ints
from termlens.core.wording import listed, percent

BANDS = 20
RESTATES = 0.75  # of the variation of the outcome or the column, accounted for by the other
SCALE_RESTATES, YES_NO_RESTATES = 0.15, 0.4  # the same, for a second rating of the same thing
RELATED = 0.01  # the p-value under which a column goes with an outcome
QUOTED_SHARE, QUOTED_ROWS = 0.02, 10  # the least that a level needs to be given as an example
QUOTED_LARGEST = 3
NESTED = 0.5  # as RESTATES, over three groups or more


@dataclass(frozen=True, eq=False)
class Strata:
    """``codes`` gives each row's place in ``labels``; blank cells have a place too.

    ``points`` has the number of each level of a rating. ``coding`` says whether the column's name
    is that of a coding of the text. ``lengths`` is the mean length in each band of lengths.
    """

    name: str
    codes: Ints
    labels: Sequence[str]
    points: Floats | None = None
    coding: Literal["yes", "maybe", "no"] = "no"
    lengths: Floats | None = None

    def is_named_by(self, terms: Sequence[str]) -> bool:
        """Whether some term is the name of a level, as "united" is of an airline."""
        levels = [name for name in map(_letters, self.labels) if len(name) > 3]
        words = [word for word in map(_letters, terms) if len(word) > 3]
        return any(
            word.startswith(name) or name.startswith(word) for word in words for name in levels
        )


def _letters(label: str) -> str:
    return re.sub(r"[\W\d_]", "", label.casefold())


def bands(values: Floats | Ints, most: int = BANDS) -> Ints:
    """Bands of about equal size, numbered upward from 0. Equal values share one."""
    edges = np.unique(np.quantile(values, np.arange(1, most) / most, method="lower"))
    return np.searchsorted(edges[edges < values.max()], values)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Rows by outcomes: one number, one yes/no, or membership of each of some groups.

    A row with a weight of 0 is left out.
    """

    values: sparse.csr_array
    weights: Floats

    @cached_property
    def binary(self) -> bool:
        return bool(np.isin(self.values.data, (0, 1)).all())

    @cached_property
    def pooled(self) -> "Breakdown":
        return Breakdown(self, Strata("", np.zeros(len(self.weights), np.intp), [""]))


class Breakdown:
    """The outcomes within each stratum. Arrays are strata by outcomes, or have one an outcome."""

    def __init__(self, outcomes: Outcomes, strata: Strata) -> None:
        self.outcomes, self.strata = outcomes, strata
        weights, size, n = outcomes.weights, len(strata.labels), len(outcomes.weights)
        # Its product with a matrix is the weighted sum in each stratum.
        places = strata.codes.astype(np.int32), np.arange(n + 1, dtype=np.int32)
        self.adder = sparse.csc_array((weights, *places), (size, n)).tocsr()
        self.rows = np.bincount(strata.codes, weights > 0, size)
        self.weights = np.maximum(np.bincount(strata.codes, weights, size), 1e-300)
        self.means = (self.adder @ outcomes.values).toarray() / self.weights[:, None]
        squares = self.means
        if not outcomes.binary:
            squares = (self.adder @ outcomes.values.power(2)).toarray() / self.weights[:, None]
        self.variances = (squares - self.means**2).clip(0)
        self.within: Floats = self.weights @ self.variances
        self.df = max(self.rows.sum() - np.count_nonzero(self.rows), 1)

    @cached_property
    def accounted(self) -> Floats:
        """The share of each outcome's variation that lies between strata, beyond chance."""
        pooled = self.outcomes.pooled
        left = self.within / self.df / np.maximum(pooled.within / pooled.df, 1e-300)
        share: Floats = np.where(pooled.within > 0, 1 - left, 0)
        return share

    def p_values(self, before: Floats, after: Floats) -> Floats:
        """The F test of the strata, from the sums of squares left without and with them."""
        from scipy.special import fdtrc

        levels = max(np.count_nonzero(self.rows) - 1, 1)
        ratio = (before - after).clip(0) / levels / np.maximum(after / self.df, 1e-300)
        p: Floats = fdtrc(levels, self.df, ratio)
        return p

    def could_confound(self) -> Ints:
        """The outcomes that the column goes with, and does not merely restate."""
        related = self.p_values(self.outcomes.pooled.within, self.within) < RELATED
        if self.strata.lengths is not None or not related.any():
            return np.flatnonzero(related)
        return np.flatnonzero(related & (self.accounted < RESTATES) & (not self._restates()))

    def _restates(self) -> bool:
        """Whether the groups fix the column, or it is another rating of the same thing."""
        pooled, shares = self.outcomes.pooled, self.weights / self.weights.sum()
        joint = self.means * shares[:, None]
        several = joint.shape[1] > 1
        if several:
            given = joint / np.maximum(pooled.means, 1e-300)
            chance = shares @ shares
            alike = (joint * given).sum() / joint.sum()
            fixed = pooled.within @ self.accounted / pooled.within.sum()
            least = NESTED if joint.shape[1] > 2 else RESTATES
            if max((alike - chance) / (1 - chance), fixed) >= least:
                return True
        if (points := self.strata.points) is None:
            return False
        known = np.isfinite(points)
        points = np.where(known, points - np.average(points[known], weights=shares[known]), 0)
        spreads = pooled.means[0] if several else pooled.variances[0]
        shared = ((points @ joint) ** 2 / np.maximum(spreads, 1e-300)).sum()
        least = SCALE_RESTATES if known.sum() > 2 else YES_NO_RESTATES
        return bool(shared > least * (shares @ points**2))

    def sentence(self, outcome: int, subject: str) -> str:
        """What the column itself shows: its largest levels, and the extremes of the large."""
        sizes = np.sort(self.rows)
        fourth = float(sizes[-min(4, int(np.count_nonzero(sizes)))])
        least = min(max(QUOTED_SHARE * float(sizes.sum()), QUOTED_ROWS), fourth)
        large = np.flatnonzero(self.rows >= (least if least >= QUOTED_ROWS else sizes[-2]))
        means = self.means[:, outcome]

        def example(level: int) -> str:
            mean = means[level]
            shown = (
                percent(round(mean, 2))
                if self.outcomes.binary
                else f"{mean:,.{3 if abs(mean) < 1 else 1}f}"
            )
            return f"{shown} for “{self.strata.labels[level]}”"

        largest = large[np.argsort(-self.rows[large], kind="stable")[:QUOTED_LARGEST]]
        quoted = {*largest, large[means[large].argmax()], large[means[large].argmin()]}
        examples = [example(level) for level in sorted(quoted, key=lambda level: -means[level])]
        return f"By {self.strata.name}, {subject} is {listed(examples)}."
