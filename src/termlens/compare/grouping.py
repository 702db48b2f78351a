"""A column turned into numbered groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.inputs import Pairing, align, check_weights, index_of
from termlens.core.labels import factorize_labels

MAX_GROUPS = 2000


@dataclass(frozen=True, eq=False)
class Groups:
    """``codes`` gives each row's place in ``labels``, or -1 for a row in no group."""

    codes: Ints
    labels: "pd.Index[Any]"

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self) + 1)[1:]

    def within(self, rows: Bools) -> "Groups":
        """The groups that some of the rows form; the other rows are in none."""
        chosen = Groups(np.where(rows, self.codes, -1), self.labels)
        return chosen._only(chosen.sizes > 0)

    def largest(self, n: int) -> "Groups":
        """The ``n`` largest groups, in the same order; the other rows are in none."""
        kept = np.zeros(len(self), bool)
        kept[np.argsort(-self.sizes, kind="stable")[:n]] = True
        return self._only(kept)

    def _only(self, kept: Bools) -> "Groups":
        renumbered = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        return Groups(renumbered[self.codes], self.labels[kept])


def groups_of(column: "pd.Series[Any]") -> Groups:
    """A group for each value, sorted or in a categorical's own order. Blank text is missing."""
    return Groups(*factorize_labels(column))


def check_groups(by: object, pairing: Pairing) -> Groups:
    """The groups that a caller's ``by`` names; ``None`` puts every row in one, called "All"."""
    if by is None:
        return Groups(np.zeros(len(index_of(pairing)), np.intp), pd.Index(["All"]))
    groups = groups_of(align(by, pairing, "by"))
    if len(groups) > MAX_GROUPS:
        raise ValueError(
            f"by has {len(groups):,} different values; the limit is {MAX_GROUPS:,} groups. "
            "Merge the small groups, or band a number with pandas.qcut."
        )
    return groups


def optional_weights(weights: object, pairing: Pairing) -> Floats | None:
    return None if weights is None else check_weights(weights, pairing)


def check_numbers(values: object, name: str) -> "pd.Series[float]":
    """A caller's column as floats, with NaN where it is missing; yes/no counts as 1/0."""
    if not pd.api.types.is_list_like(values, allow_sets=False) or getattr(values, "ndim", 1) != 1:
        raise TypeError(f"{name} is a {type(values).__name__}; give a Series or a list of numbers.")
    column = pd.Series(values)
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    if column.dtype.kind in "biuf" and not np.isinf(numbers.to_numpy()).any():
        return numbers
    wrong = column[~np.isfinite(numbers.to_numpy()) & column.notna().to_numpy()]
    if len(wrong := wrong[wrong.astype(str).str.strip() != ""]):
        raise ValueError(
            f"{name} holds {wrong.iloc[0]!r:.60}, which is not a finite number ({len(wrong):,} of "
            f"{len(column):,} rows). Convert those cells, or set them to missing."
        )
    return numbers
