"""The toolbar's Filter menu, which narrows the documents by any column."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from msgspec import Meta

from termlens.widgets.compare_common import problem
from termlens.widgets.messages import action
from termlens.widgets.panel import Content, Panel
from termlens.widgets.tables import Column, Tables
from termlens.workspace.basics import numbers
from termlens.workspace.compare.columns import (
    BLANK,
    Contains,
    HasValue,
    InDates,
    InRange,
    column_dates,
    column_slot,
    column_values,
)
from termlens.workspace.filters import Filter, in_slot
from termlens.workspace.results import Snapshot
from termlens.workspace.selection import selected

Typed = Annotated[str, Meta(max_length=500)]

SHOWN_VALUES = 10


@dataclass(frozen=True)
class FilterOptions:
    column: str | None = None


class FiltersPanel(Panel[FilterOptions]):
    name = "filters"
    default_options = FilterOptions()

    def render(self, now: Snapshot, options: FilterOptions, table: Tables) -> Content:
        kinds = now.state.table.kinds
        content: Content = {"columns": [name for name in kinds if name != now.state.text]}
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
                case "date":
                    content |= _date_limits(now, name)
        except ValueError as error:
            content |= problem(error)
        return content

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
        old, limits = _filter_on(now, column), _date_limits(now, column)["limits"]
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


def _filter_on(now: Snapshot, name: str) -> Filter | None:
    return in_slot(now, column_slot(name))


def _values(now: Snapshot, name: str, active: Filter | None, table: Tables) -> Content:
    """Each value, with the documents that it would leave under the other filters."""
    values = column_values(now, name)
    codes = values.codes[selected(now, (column_slot(name),))]
    counts = np.roll(np.bincount(codes + 1, minlength=len(values) + 1), -1)
    frame = pd.DataFrame({"value": values.labels.append(pd.Index([BLANK])), "documents": counts})
    frame["ticked"] = frame["value"].isin(active.values if isinstance(active, HasValue) else ())
    frame = frame[(counts > 0) | frame["ticked"]].sort_values(
        "documents", ascending=False, kind="stable"
    )
    columns = [Column("value", "Value"), Column("documents", "Documents", "count", bar=True)]
    # A value for each row, such as an id, would make this table an export of rows.
    return table("values", frame, columns, size=SHOWN_VALUES, of_rows=True)


def _number_limits(now: Snapshot, name: str) -> tuple[float, float]:
    values = numbers(now, name)
    if not len(values := values[np.isfinite(values)]):
        raise ValueError(f"“{name}” has no numbers to filter by.")
    return float(values.min()), float(values.max())


def _date_limits(now: Snapshot, name: str) -> Content:
    dates = column_dates(now, name)
    if not len(times := dates.values[~np.isnat(dates.values)]):
        raise ValueError(f"“{name}” has no dates to filter by.")
    limits = [str(end.astype("M8[D]")) for end in (times.min(), times.max())]
    return {"limits": limits, "notes": dates.notes}
