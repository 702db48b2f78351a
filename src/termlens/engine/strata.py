"""The served columns that a finding is checked against."""

from collections.abc import Collection
from contextlib import suppress

import pandas as pd

from termlens.core.strata import Strata
from termlens.engine.cache import Snapshot, derived
from termlens.engine.table import Table
from termlens.tables.dates import AmbiguousDates, read_dates
from termlens.tables.strata import table_strata


def other_columns(now: Snapshot, but: Collection[str | None]) -> list[Strata]:
    state = now.state
    taken = {*but, *state.questions, state.id, state.weight}
    return [each for each in _served(now) if each.name not in taken]


def as_dates(now: Snapshot, name: str) -> "pd.Series[pd.Timestamp]":
    """Dates whose order of day and month is not yet known still group the rows."""
    column = now.state.table.column(name)
    try:
        return pd.Series(read_dates(column, None, name).values)
    except AmbiguousDates:
        return pd.Series(read_dates(column, bool(now.state.day_first), name).values)


@derived
def _served(now: Snapshot) -> list[Strata]:
    table: Table = now.state.table
    columns = {name: table.column(name).array for name in table.named("category", "number")}
    for name in table.named("date"):
        with suppress(ValueError):  # it only looked like dates
            columns[name] = as_dates(now, name).array
    return table_strata(pd.DataFrame(columns))
