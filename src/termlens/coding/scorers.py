"""Fitted models as plain data. Each turns answers into a score for each code."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from termlens.coding.variables import Design
from termlens.core.arrays import Floats, Ints, blocks
from termlens.core.matrices import directions

NEIGHBOURS = 15
SMALLEST_SHARE = 0.02  # keeps the log-odds of a vote finite


@dataclass(frozen=True, eq=False)
class Trees:
    """Decision trees whose leaves' ``values`` are added up.

    A split sends an answer ``right`` when its ``variable`` is above ``threshold``. In ``roots``,
    ``left`` and ``right``, a negative number ``n`` stands for leaf ``-1 - n``.
    """

    roots: Ints
    variable: Ints
    threshold: Floats
    left: Ints
    right: Ints
    values: Floats
    votes: bool  # whether the sum is a share of votes, rather than log-odds

    def __post_init__(self) -> None:
        # Compiled code follows these numbers unchecked, and they may come from a file.
        splits = np.arange(len(self.variable))
        sound = len(splits) == len(self.threshold) == len(self.left) == len(self.right)
        for nodes, after in ((self.roots, -1), (self.left, splits), (self.right, splits)):
            sound = sound and bool(
                np.where(
                    nodes < 0, nodes >= -len(self.values), (after < nodes) & (nodes < len(splits))
                ).all()
            )
        if not sound or (self.variable < 0).any():
            raise ValueError("The saved trees are damaged. Train the coder again.")

    def scores(self, design: Design) -> Floats:
        from termlens.coding.tree_loops import sum_leaves

        rows, order = design.direct, np.lexsort((self.threshold, self.variable))
        starts = np.searchsorted(self.variable[order], np.arange(rows.shape[1] + 1))
        total = sum_leaves(
            loop_cells(rows.indptr, rows.indices, rows.data),
            (starts, order, self.threshold[order].astype(float)),
            np.array(self.roots, np.int64),
            np.array(self.left, np.int64),
            np.array(self.right, np.int64),
            np.require(self.values, float, ["C", "W"]),
        )
        return _log_odds(total) if self.votes else total


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Coded answers as points in a few dimensions, from which their words cannot be read back."""

    projection: Floats
    points: Floats
    given: Floats

    def scores(self, design: Design) -> Floats:
        places = directions(design.direct @ self.projection).astype(np.float32)
        count = min(NEIGHBOURS, len(self.points))
        points, votes = self.points.T.astype(np.float32), []
        for part in blocks(len(places), 1_000):
            likeness = places[part] @ points
            nearest = np.argpartition(-likeness, count - 1, axis=1)[:, :count]
            weights = np.take_along_axis(likeness, nearest, axis=1).clip(min=0.01) ** 3
            weights /= weights.sum(axis=1, keepdims=True)
            votes.append(np.einsum("an,anc->ac", weights, self.given[nearest]))
        return _log_odds(np.concatenate(votes))


@dataclass(frozen=True, eq=False)
class Scorer:
    """Coefficients (variables by codes), trees or neighbours. The scores of several add up."""

    coefficients: Floats | None = None
    trees: Trees | None = None
    neighbours: Neighbours | None = None

    def scores(self, design: Design) -> Floats:
        parts = [part.scores(design) for part in (self.trees, self.neighbours) if part]
        if self.coefficients is not None:
            parts.append(design.times(self.coefficients.astype(np.float32)))
        return np.asarray(np.sum(parts, axis=0, dtype=np.float64))


def loop_cells(starts: Ints, places: Ints, values: Floats) -> tuple[Any, Any, Any]:
    """A sparse matrix in one set of types, so that a loop over it is compiled once."""
    places = places.astype(np.int32, copy=False).view(np.uint32)
    return starts.astype(np.int64, copy=False), places, values.astype(np.float32, copy=False)


def _log_odds(shares: Floats) -> Floats:
    odds: Floats = np.log((shares + SMALLEST_SHARE) / (1 - shares + SMALLEST_SHARE))
    return odds
