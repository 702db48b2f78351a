"""Filters on the table's columns."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from termlens.analyses.compare.columns import (
    between,
    column_dates,
    column_groups,
    column_values,
)
from termlens.compare.grouping import BLANK
from termlens.core.arrays import Bools
from termlens.core.inputs import check_range
from termlens.engine.basics import numbers
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.tables.dates import date_span
from termlens.text.strings import as_strings

_NAMED_IN_CHIP = 3


def column_slot(name: str) -> str:
    return f"column {name}"


@dataclass(frozen=True)
class ColumnFilter(Filter):
    column: str

    @property
    def slot(self) -> str:
        return column_slot(self.column)


@dataclass(frozen=True)
class HasValue(ColumnFilter):
    """Any of some values, ``BLANK`` standing for none; or, with ``exclude``, all but those."""

    values: tuple[str, ...]
    exclude: bool = False

    @property
    def label(self) -> str:
        named = ", ".join(self.values[:_NAMED_IN_CHIP])
        more = len(self.values) - _NAMED_IN_CHIP
        return f"{self.column}: {'not ' * self.exclude}{named}{f' and {more} more' * (more > 0)}"

    def mask(self, now: Snapshot) -> Bools:
        values = column_values(now, self.column)
        wanted: Bools = np.append(values.labels.isin(self.values), BLANK in self.values)
        return values.rows_with(wanted[values.codes]) ^ self.exclude


@dataclass(frozen=True)
class InColumnGroup(ColumnFilter):
    """One of ``column_groups``."""

    LABEL = "{column}: {group}"
    group: str

    def mask(self, now: Snapshot) -> Bools:
        groups = column_groups(now, self.column)
        return groups.rows_with(np.asarray(groups.labels == self.group)[groups.codes])


@dataclass(frozen=True)
class InRange(ColumnFilter):
    """Numbers from ``low`` to ``high``, both included."""

    low: float
    high: float

    def __post_init__(self) -> None:
        check_range(self.low, self.high)

    @property
    def label(self) -> str:
        ends = (f"{end:.15g}" for end in (self.low, self.high))
        return f"{self.column}: {between(*ends)}"

    def mask(self, now: Snapshot) -> Bools:
        values = numbers(now, self.column)
        return (values >= self.low) & (values <= self.high)


@dataclass(frozen=True)
class InDates(ColumnFilter):
    """From the start of ``first`` to the end of ``last``, each a day, month, quarter or year."""

    first: str
    last: str

    def __post_init__(self) -> None:
        date_span((self.first, self.last), "The date range")

    @property
    def label(self) -> str:
        return f"{self.column}: {self.first}{f' to {self.last}' * (self.first != self.last)}"

    def mask(self, now: Snapshot) -> Bools:
        start, stop = date_span((self.first, self.last))
        times = column_dates(now, self.column).values
        return (times >= start) & (times < stop)


@dataclass(frozen=True)
class Contains(ColumnFilter):
    """Some characters anywhere in a column of free text, in any case."""

    LABEL = "{column} contains “{text}”"
    text: str

    def mask(self, now: Snapshot) -> Bools:
        strings = pc.utf8_lower(as_strings(now.state.table.column(self.column)))
        return np.asarray(pc.match_substring(strings, self.text.lower()))
