"""A banner table: the share of each item in the groups of several columns, side by side.

Each group has a letter. A cell lists the letters of the groups of its own column in which the
item is clearly rarer, by the test of ``contrasts``, with one false discovery rate for the table.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, islice, product
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from termlens.compare.contrasts import Tested, fisher_z
from termlens.compare.grouping import Groups
from termlens.compare.groups import bases_by_group, tally_dependent, tally_groups
from termlens.core.arrays import Bools, Floats, Ints, divide
from termlens.core.bases import effective_size
from termlens.core.dependence import INDEPENDENT, Repeats
from termlens.core.evidence import SIGNIFICANCE, Z_95, logworth, q_values
from termlens.core.matrices import presence

_SAME_ROWS = 1e-6  # the least part of a variance that an overlap leaves


@dataclass(frozen=True, eq=False)
class Corrected:
    """Shares to show in place of counted ones, and their Wilson intervals. NaN where none."""

    share: Floats
    low: Floats
    high: Floats

    @property
    def base(self) -> Floats:
        """The size of the simple random sample that would be as precise."""
        end = np.where(self.share < 1 / 2, self.high, self.low)
        return divide(Z_95**2 * end * (1 - end), (self.share - end) ** 2)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """The groups of one column. Arrays are groups by items, and ``z`` is ``pairs`` by items.

    ``z`` is positive where the first of a pair is higher, and NaN where there is no test.
    """

    bases: pd.DataFrame
    documents: Ints
    share: Floats
    corrected: Bools
    pairs: tuple[Ints, Ints]
    z: Floats
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Banner:
    """``columns`` has each group's ``column``, ``group``, ``letter`` and bases, the total first.

    The arrays are items by columns. ``letters`` holds strings such as "A C".
    """

    columns: pd.DataFrame
    documents: Ints
    share: Floats
    corrected: Bools
    letters: "np.ndarray[Any, Any]"


def break_down(
    matrix: Any,
    groups: Groups,
    weights: Floats | None = None,
    repeats: Repeats = INDEPENDENT,
    corrected: Corrected | None = None,
) -> Breakdown:
    """Shares of a documents-by-items matrix, and a test of each two groups with no small base."""
    having, everyone, whole = tally_groups(matrix, groups, weights)
    bases, share = bases_by_group(groups, weights), divide(having.w, everyone.w).clip(0, 1)
    dependent, notes = tally_dependent(matrix, groups, weights, repeats)
    tested = dependent or Tested(having, everyone, whole, np.ones(matrix.shape[1]))
    solid = np.flatnonzero(~bases["small_base"].to_numpy())
    first, second = (solid[each] for each in np.triu_indices(len(solid), 1))
    z = tested.between(first, second, _left_by_overlap(matrix, groups, weights, first, second))
    replaced = np.zeros(share.shape, bool)
    if corrected is not None:
        replaced = ~np.isnan(corrected.share)
        share = np.where(replaced, corrected.share, share)
        most = effective_size(tested.everyone.w, tested.everyone.ww) / tested.ratios
        n = np.fmin(corrected.base, most)
        estimated = fisher_z((share * n)[first], n[first], (share * n)[second], n[second])
        z = np.where(replaced[first], estimated, z)
    gap, pooled = share[first] - share[second], (share[first] + share[second]) / 2
    # A counted share has the model's bias and a corrected one has not, so they do not compare.
    is_test = (pooled > 0) & (pooled < 1) & (replaced[first] == replaced[second])
    z = np.where(is_test, np.where(z * gap > 0, z, 0), np.nan)
    documents = having.n.round().astype(np.int64)
    return Breakdown(bases, documents, share, replaced, (first, second), z, notes)


def _left_by_overlap(
    matrix: Any, groups: Groups, weights: Floats | None, first: Ints, second: Ints
) -> Floats | float:
    """The variance of each difference, as a part of what it would be if no row were in both.

    It is the larger of what the weights imply and what the item's own rows show, since a few
    rows that happen to lack an item would otherwise seem to have no variance.
    """
    if groups.rows is None or not len(first):
        return 1
    present, size = presence(matrix), matrix.shape[0]
    members = groups.members(size).multiply(np.ones(size) if weights is None else weights).tocsr()
    total, having = members.sum(axis=1)[:, None], (members @ present).toarray()
    pooled = (having[first] + having[second]) / (total[first] + total[second])
    parts = members.multiply(1 / total.clip(1e-300)).tocsr()  # each row's part in a group's share

    def variances(squares: Any, which: Ints | slice) -> tuple[Floats, Floats]:
        everyone, with_item = squares.sum(axis=1)[which, None], (squares @ present).toarray()[which]
        return everyone, with_item * (1 - 2 * pooled) + everyone * pooled**2

    own = parts.power(2)
    shared = variances(parts[first].multiply(parts[second]), slice(None))
    sides = zip(shared, variances(own, first), variances(own, second), strict=True)
    implied, seen = (1 - 2 * divide(both, one + other) for both, one, other in sides)
    left: Floats = np.fmax(implied, seen).clip(_SAME_ROWS)
    return left


def banner_of(total: Breakdown, columns: Mapping[str, Breakdown]) -> Banner:
    """Put breakdowns side by side, after one that has everyone as its only group."""
    parts = [total, *columns.values()]
    starts = np.cumsum([0, *(len(part.bases) for part in parts)])
    heads = pd.concat(
        [
            part.bases.assign(column=name, group=part.bases["group"].astype(object))
            for name, part in zip(["", *columns], parts, strict=True)
        ],
        ignore_index=True,
    )
    heads["letter"] = names = ["", *_letters(len(heads) - 1)]
    placed = [np.add(part.pairs, start) for part, start in zip(parts, starts, strict=False)]
    (first, second), z = np.hstack(placed), np.vstack([part.z for part in parts])
    q = np.ones(z.shape)
    q[~np.isnan(z)] = q_values(logworth(z[~np.isnan(z)]))
    letters = np.full((z.shape[1], len(heads)), "", object)
    # Pairs are in order, so each cell's letters are too.
    for pair, item in zip(*np.nonzero(q < SIGNIFICANCE), strict=True):
        higher, lower = (first[pair], second[pair])[:: 1 if z[pair, item] > 0 else -1]
        letters[item, higher] = f"{letters[item, higher]} {names[lower]}".lstrip()
    documents, share, corrected = (
        np.vstack([getattr(part, name) for part in parts]).T
        for name in ("documents", "share", "corrected")
    )
    return Banner(heads, documents, share, corrected, letters)


def _letters(n: int) -> list[str]:
    """A to Z, and then AA onward."""
    spelled = (each for size in count(1) for each in product(ascii_uppercase, repeat=size))
    return ["".join(each) for each in islice(spelled, n)]
