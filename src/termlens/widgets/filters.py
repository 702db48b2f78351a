"""The toolbar's Filter menu, which narrows the documents by any column or result."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd
from msgspec import Meta

from termlens.analyses.compare.columns import column_dates, column_values
from termlens.analyses.compare.filters import (
    Contains,
    HasValue,
    InDates,
    InRange,
    column_slot,
)
from termlens.analyses.compare.options import problem
from termlens.compare.grouping import BLANK
from termlens.core.inputs import check_count
from termlens.engine.basics import column_scale, numbers
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter, in_slot
from termlens.engine.messages import Count, action
from termlens.engine.paging import Column, TableData, Tables
from termlens.engine.panel import Panel
from termlens.engine.selection import selected
from termlens.engine.variable_filters import Between, HasTag, Untagged
from termlens.engine.variables import Number, Tags, find, items, variable, variables
from termlens.widgets.messages import ColumnFilter, Fields, FiltersContent, ValueRow

Typed = Annotated[str, Meta(max_length=500)]

SHOWN_VALUES = 11
_COLUMNS = [Column("value", "Value"), Column("documents", "Documents", "count", bar=True)]


@dataclass(frozen=True)
class FilterOptions:
    """What to filter by: a column of the table, or a result of the explorer's."""

    column: str | None = None
    result: Typed | None = None


class FiltersPanel(Panel[FilterOptions]):
    name = "filters"
    default_options = FilterOptions()

    def render(self, now: Snapshot, options: FilterOptions, table: Tables) -> FiltersContent:
        kinds = now.state.table.kinds
        found = variables(now, Tags, minor=True) | variables(now, Number, minor=True)
        content: FiltersContent = {
            "columns": [name for name in kinds if name != now.state.text],
            "found": [(key, each.title) for key, each in found.items()],
        }
        if options.result in found:
            try:
                return {**content, **_result(now, options.result, table)}
            except ValueError as error:
                return {**content, **problem(error)}
        if (name := options.column) is None or name not in kinds:
            return content
        active = _filter_on(now, name)
        content |= {"column": name, "kind": kinds[name], "active": active}
        try:
            match kinds[name]:
                case "category":
                    content["values"] = _values(now, name, active, table)
                case "number":
                    content["limits"] = _number_limits(now, name)
                    content["notes"] = column_scale(now, name).code_notes
                case "date":
                    content["limits"] = _date_limits(now, name)
                    content["notes"] = column_dates(now, name).notes
        except ValueError as error:
            return {**content, **problem(error)}
        return content

    @action(slow=True)
    def toggle_result(self, result: Typed, place: Count) -> None:
        """Keep the documents with one value of a result, or stop doing so."""
        offered = list(_offered(self.workspace.snapshot(), result).values())
        check_count("place", place, 0, len(offered) - 1)
        again = offered[place] in self.workspace.state.filters
        self.workspace.filter(*[offered[place]] * (not again), without=_slots(offered))

    @action(slow=True)
    def set_result_range(
        self, result: Typed, low: float | None = None, high: float | None = None
    ) -> None:
        """Move one end of the range that a result's number must lie in, or both."""
        old = Between.current(self.workspace.snapshot(), result)
        low, high = old.low if low is None else low, old.high if high is None else high
        self.workspace.filter(replace(old, low=low, high=high))

    @action
    def toggle_value(self, column: str, value: str) -> None:
        active = _filter_on(self.workspace.snapshot(), column)
        old = active if isinstance(active, HasValue) else HasValue(column, ())
        others = tuple(each for each in old.values if each != value)
        values = others if value in old.values else (*others, value)
        self._set(column, HasValue(column, values, old.exclude) if values else None)

    @action
    def set_exclude(self, column: str, exclude: bool) -> None:
        if isinstance(active := _filter_on(self.workspace.snapshot(), column), HasValue):
            self._set(column, HasValue(column, active.values, exclude))

    @action
    def set_range(self, column: str, low: float | None = None, high: float | None = None) -> None:
        """Move one end of a number's range, or both."""
        now = self.workspace.snapshot()
        old = _filter_on(now, column)
        ends = (old.low, old.high) if isinstance(old, InRange) else _number_limits(now, column)
        low, high = ends[0] if low is None else low, ends[1] if high is None else high
        self._set(column, InRange(column, low, high))

    @action
    def set_dates(self, column: str, first: Typed | None = None, last: Typed | None = None) -> None:
        """Move one end of a range of dates, or both. An emptied end goes back to the column's."""
        now = self.workspace.snapshot()
        old, limits = _filter_on(now, column), _date_limits(now, column)
        ends = (old.first, old.last) if isinstance(old, InDates) else limits
        first = ends[0] if first is None else first.strip() or limits[0]
        last = ends[1] if last is None else last.strip() or limits[1]
        self._set(column, InDates(column, first, last))

    @action
    def set_text(self, column: str, text: Typed) -> None:
        self._set(column, Contains(column, text.strip()) if text.strip() else None)

    @action
    def clear(self, column: str) -> None:
        self._set(column, None)

    def _set(self, column: str, new: Filter | None) -> None:
        self.workspace.state.table.check("column", column)
        self.workspace.filter(*([] if new is None else [new]), without=(column_slot(column),))


def _filter_on(now: Snapshot, name: str) -> ColumnFilter | None:
    found = in_slot(now, column_slot(name))
    return found if isinstance(found, ColumnFilter) else None


def _values(now: Snapshot, name: str, active: Filter | None, table: Tables) -> TableData[ValueRow]:
    """Each value, with the documents that it would leave under the other filters."""
    values = column_values(now, name)
    codes = values.codes[values.spread(selected(now, (column_slot(name),)))]
    counts = np.roll(np.bincount(codes + 1, minlength=len(values) + 1), -1)
    frame = pd.DataFrame({"value": values.labels.append(pd.Index([BLANK])), "documents": counts})
    frame["ticked"] = frame["value"].isin(active.values if isinstance(active, HasValue) else ())
    frame = frame[(counts > 0) | frame["ticked"]].sort_values(
        "documents", ascending=False, kind="stable"
    )
    # A value for each row, such as an id, would make this table an export of rows.
    return table("values", frame, _COLUMNS, size=SHOWN_VALUES, of_rows=True)


def _result(now: Snapshot, key: str, table: Tables) -> Fields:
    if find(now, Number, key):
        return {"range": Between.current(now, key)}
    offered = _offered(now, key)
    others = selected(now, _slots(offered.values()))
    rows = [
        (
            name,
            place,
            (each.mask(now) & others).sum(),
            in_slot(now, each.slot) == each,
        )
        for place, (name, each) in enumerate(offered.items())
    ]
    frame = pd.DataFrame(rows, columns=["value", "place", "documents", "ticked"])
    return {"results": table(key, frame, _COLUMNS, size=SHOWN_VALUES)}


def _slots(filters: Iterable[Filter]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.slot for each in filters))


def _offered(now: Snapshot, key: str) -> dict[str, Filter]:
    """A filter for each tag and, where a document can have only one, for having none."""
    tags = variable(now, Tags, key)
    offered = {
        name: HasTag(key, name) if tags.filter is None else tags.filter(now, name)
        for name in items(now, key).names
    }
    return offered | ({tags.untagged: Untagged(key, tags.untagged)} if tags.exclusive else {})


def _number_limits(now: Snapshot, name: str) -> tuple[float, float]:
    values = numbers(now, name)
    if not len(values := values[np.isfinite(values)]):
        raise ValueError(f"“{name}” has no numbers to filter by.")
    return float(values.min()), float(values.max())


def _date_limits(now: Snapshot, name: str) -> list[str]:
    dates = column_dates(now, name)
    if not len(times := dates.values[~np.isnat(dates.values)]):
        raise ValueError(f"“{name}” has no dates to filter by.")
    return [str(end.astype("M8[D]")) for end in (times.min(), times.max())]
