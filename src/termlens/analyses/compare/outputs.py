"""What comparisons add to the workbook and the report."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from termlens.analyses.compare import by_group
from termlens.analyses.compare.columns import rating_columns
from termlens.analyses.compare.over_time import Tracked, selected_trend
from termlens.engine.cache import Snapshot


def tables(now: Snapshot) -> dict[str, pd.DataFrame]:
    """The tables that the group, date and rating roles call for, over the selected documents."""
    by, date, rating = now.state.by, now.state.date, now.state.rating
    wanted: dict[str, Callable[[], pd.DataFrame]] = {}
    if by is not None:
        wanted["Marked terms"] = lambda: by_group.marked_terms(now, by).table().query("marked")
        wanted["Sentiment by group"] = lambda: by_group.means_by_group(now, by)
    if rating is not None and rating in rating_columns(now):
        wanted["Net Promoter Score"] = lambda: by_group.nps_by_group(now, rating, by)
    if date is not None:
        wanted["Sentiment over time"] = lambda: (
            selected_trend(now, date, Tracked("sentiment")).table
        )
        wanted["Volume over time"] = lambda: selected_trend(now, date, Tracked("volume")).table
    found = {}
    for name, make in wanted.items():
        with suppress(ValueError):  # such as a single group, which the panel explains
            found[name] = make()
    return found
