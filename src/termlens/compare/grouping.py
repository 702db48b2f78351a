"""A column turned into numbered groups."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.compare.estimates import Cells, Sums
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.dependence import INDEPENDENT, Repeats
from termlens.core.inputs import Pairing, align, check_weights, index_of
from termlens.core.labels import factorize_labels
from termlens.tables.missing_codes import Ends
from termlens.tables.scales import MOST_WORDED, Scale, read_scale
from termlens.tables.tick_boxes import split_answers

MAX_GROUPS = 2000
BLANK = "(blank)"
OVERLAP = "A row with several answers counts in each of their groups, and once in any total."

Column = TypeVar("Column", bound="np.ndarray[Any, Any] | None")


@dataclass(frozen=True, eq=False)
class Groups:
    """``codes`` gives each entry's place in ``labels``, or -1 for none.

    There is an entry for each row, unless the groups overlap. Then ``rows`` has the row of each
    entry, in order, and every row has at least one.
    """

    codes: Ints
    labels: "pd.Index[Any]"
    rows: Ints | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self) + 1)[1:]

    @property
    def notes(self) -> tuple[str, ...]:
        return () if self.rows is None else (OVERLAP,)

    @property
    def grouped(self) -> Bools:
        """Whether each row is in any group."""
        return self.rows_with(self.codes >= 0)

    def rows_with(self, entries: Bools) -> Bools:
        """Whether each row has any of some entries."""
        return entries if self.rows is None else np.bincount(self.rows, entries) > 0

    def spread(self, column: Column) -> Column:
        """A value for each row as a value for each entry."""
        return column if column is None or self.rows is None else cast(Column, column[self.rows])

    def members(self, size: int) -> sparse.csr_array:
        """Groups by ``size`` rows. A row that ticked several boxes is in several."""
        rows: Ints = self.spread(np.arange(size))[self.codes >= 0]
        cells = np.ones(len(rows)), (self.codes[self.codes >= 0], rows)
        return sparse.csr_array(cells, (len(self), size))

    def spread_repeats(self, repeats: Repeats) -> Repeats:
        """For each entry. Only rows in the same group are clustered, so none repeats itself."""
        if self.rows is None or repeats is INDEPENDENT:
            return repeats

        def apart(numbers: Ints | None) -> Ints | None:
            if numbers is None:
                return None
            each = self.spread(numbers)
            return np.where(each < 0, -1, pd.factorize(each * (len(self) + 1) + self.codes)[0])

        return Repeats(*map(apart, vars(repeats).values()))

    def cells(self, values: Floats | Bools, weights: Floats | None, repeats: Repeats) -> Cells:
        entries = self.spread(values), self.spread(weights)
        return Cells.of(*entries, self.codes, len(self), self.spread_repeats(repeats))

    def sums(
        self, values: Floats | Bools, weights: Floats | None, repeats: Repeats = INDEPENDENT
    ) -> Sums:
        return self.cells(values, weights, repeats).sums()

    @property
    def memberships(self) -> Ints:
        """A number for each row, shared by those that are in just the same groups."""
        if self.rows is None:
            return self.codes + 1
        marks = np.random.default_rng(0).integers(2**40, size=len(self) + 1)
        return pd.factorize(np.bincount(self.rows, marks[self.codes]))[0]

    def within(self, rows: Bools) -> "Groups":
        """The groups that some of the rows form; the other rows are in none."""
        chosen = replace(self, codes=np.where(self.spread(rows), self.codes, -1))
        return chosen._only(chosen.sizes > 0)

    def largest(self, n: int) -> "Groups":
        """The ``n`` largest groups, in the same order; the other rows are in none."""
        kept = np.zeros(len(self), bool)
        kept[np.argsort(-self.sizes, kind="stable")[:n]] = True
        return self._only(kept)

    def with_blank(self) -> "Groups":
        """With a last group for the rows that are in no other."""
        if not (blank := self.codes < 0).any():
            return self
        labels = self.labels if BLANK in self.labels else pd.Index([*self.labels, BLANK])
        return Groups(np.where(blank, labels.tolist().index(BLANK), self.codes), labels, self.rows)

    def regrouped(self, codes: Ints, labels: "pd.Index[Any]") -> "Groups":
        """With new codes for the entries. A row that is now twice in one group counts once."""
        if self.rows is None:
            return Groups(codes, labels)
        first = ~pd.Index(self.rows * (len(labels) + 1) + codes + 1).duplicated()
        return Groups(codes[first], labels, self.rows[first])

    def _only(self, kept: Bools) -> "Groups":
        renumbered = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        return Groups(renumbered[self.codes], self.labels[kept], self.rows)


def groups_of(column: "pd.Series[Any]") -> Groups:
    """A group for each value, in the order of a categorical or a scale, or else sorted.

    Blank text is missing.
    """
    codes, labels = factorize_labels(column)
    worded = column.dtype.kind in "OU" and not isinstance(column.dtype, pd.CategoricalDtype)
    if not worded or len(labels) > MOST_WORDED:
        return Groups(codes, labels)
    scale = read_scale(pd.Series(labels), codes=())
    if scale.unread:
        return Groups(codes, labels)
    order = np.argsort(scale.values, kind="stable")
    return Groups(np.append(np.argsort(order), -1)[codes], labels[order])


def answer_groups(column: "pd.Series[Any]") -> Groups:
    """As ``groups_of``, but a cell such as "Price; Speed" is in the group of each answer."""
    if (split := split_answers(column)) is None:
        return groups_of(column)
    cell_of_row, answers = split
    cells = [cell or [""] for cell in [*answers, []]]
    listed = groups_of(pd.Series([answer for cell in cells for answer in cell], dtype=object))
    lengths = np.array([len(cell) for cell in cells])
    per_row = lengths[cell_of_row]
    rows = np.repeat(np.arange(len(column)), per_row)
    # Each entry's place in its row, added to where its cell starts in the list.
    shift = (np.cumsum(lengths) - lengths)[cell_of_row] - (np.cumsum(per_row) - per_row)
    codes = listed.codes[np.arange(len(rows)) + shift[rows]]
    return Groups(codes, listed.labels, rows).regrouped(codes, listed.labels)


def check_groups(by: object, pairing: Pairing) -> Groups:
    """The groups that a caller's ``by`` names; ``None`` puts every row in one, called "All"."""
    if by is None:
        return Groups(np.zeros(len(index_of(pairing)), np.intp), pd.Index(["All"]))
    groups = answer_groups(align(by, pairing, "by"))
    if len(groups) > MAX_GROUPS:
        raise ValueError(
            f"by has {len(groups):,} different values; the limit is {MAX_GROUPS:,} groups. "
            "Merge the small groups, or band a number with pandas.qcut."
        )
    return groups.with_blank()


def optional_weights(weights: object, pairing: Pairing) -> Floats | None:
    return None if weights is None else check_weights(weights, pairing)


def check_numbers(values: object, name: str, ends: Ends | None = None) -> Scale:
    """A caller's column as numbers, with NaN where it is missing; yes/no counts as 1/0."""
    if not pd.api.types.is_list_like(values, allow_sets=False) or getattr(values, "ndim", 1) != 1:
        raise TypeError(f"{name} is a {type(values).__name__}; give a Series or a list of numbers.")
    return read_scale(pd.Series(values), name, ends=ends).checked(name)
