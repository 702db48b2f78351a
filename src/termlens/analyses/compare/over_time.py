"""Trends among the selected documents, and what changed between two periods."""

from dataclasses import dataclass, replace

import numpy as np

from termlens.analyses.compare.by_group import (
    groups_within,
    measured,
    on_scale,
    only,
    repeats_for,
    votes,
)
from termlens.analyses.compare.clicks import ALL_SLOTS, PERIOD_SLOTS, counted, counted_rows
from termlens.analyses.compare.columns import column_dates, column_ratings
from termlens.analyses.sentiment.results import AboutFeature
from termlens.compare.changes import Span, sides_of, two_spans
from termlens.compare.trends import Measure, Period, Trend, calendar_of, places, trend_of
from termlens.core.arrays import Bools, Floats, Ints
from termlens.engine.basics import has_text, weights
from termlens.engine.cache import Snapshot
from termlens.engine.selection import FEATURE, TERM, HasTerm
from termlens.engine.variables import Number, find, items
from termlens.tables.date_parts import Times
from termlens.tables.dates import date_span

MOST_POINTS = 20_000  # groups times periods that a page can draw
_SECOND = np.timedelta64(1, "s")


@dataclass(frozen=True)
class Tracked:
    """What to follow over time: "volume", "nps", "term", or the key of a variable.

    ``name`` is that of the rating column, term, code and so on. A number has none.
    """

    subject: str
    name: str = ""

    @property
    def measure(self) -> Measure:
        if self.subject == "volume":
            return "volume"
        return "mean" if self.subject == "nps" or not self.name else "share"

    @property
    def ignored_slots(self) -> tuple[str, ...]:
        """A term's share is of all documents, not just of those that its own filter leaves."""
        return (self.subject,) if self.subject in (TERM, FEATURE) else ()

    @property
    def is_item(self) -> bool:
        """Whether it is chosen from a list, and not typed as a term or a feature is."""
        return self.measure == "share" and not self.ignored_slots

    def is_score(self, now: Snapshot) -> bool:
        number = find(now, Number, self.subject) if self.measure == "mean" else None
        return self.subject == "nps" or (number is not None and number.signed)

    def values(self, now: Snapshot) -> Floats | Bools:
        match self.subject:
            case "volume":
                return np.ones(len(now.state.table))
            case "nps":
                return votes(now, self.name)
            case "term":
                return HasTerm(self.name).mask(now)
            case "feature":
                return AboutFeature(self.name).mask(now)
            case kind:
                return items(now, kind).rows(self.name) if self.name else measured(now, kind)


def own_slots(by: str | None) -> tuple[str, ...]:
    """A trend that is not split follows a group that was picked in another view."""
    return PERIOD_SLOTS if by is None else ALL_SLOTS


def selected_trend(
    now: Snapshot,
    date: str,
    tracked: Tracked,
    by: str | None = None,
    period: Period | None = None,
    reach: int | None = None,
) -> Trend:
    """For a share, the table also has ``having``: the documents that make it up.

    NPS is of every row with a rating, and ``with_text`` counts those that a click can list.
    """
    dates = column_dates(now, date)
    among = counted_rows if tracked.subject == "nps" else counted
    rows = _dated(among(now, (*own_slots(by), *tracked.ignored_slots)), dates.values)
    calendar = calendar_of(np.where(rows, dates.values, np.datetime64("NaT", "s")), period)
    groups = groups_within(now, by, rows)
    if len(groups) * len(calendar) > MOST_POINTS:
        raise ValueError(
            f"That is {len(groups) * len(calendar):,} points, too many to draw. "
            "Choose a longer period, or filter the dates."
        )
    values = only(rows, tracked.values(now))
    alike = repeats_for(now, tracked.subject)
    found = trend_of(values, tracked.measure, calendar, groups, weights(now), reach, alike)
    table = found.table

    def count(some: Bools) -> Ints:
        cells = places(groups, calendar)[groups.spread(some)]
        return np.bincount(cells[cells >= 0], minlength=len(table))

    notes = dates.notes + found.notes
    if tracked.is_score(now):
        table = on_scale(table)
    elif tracked.measure == "share":
        table["having"] = count(values > 0)
    if tracked.subject == "nps":
        table["with_text"] = count(has_text(now) & ~np.isnan(values))
        notes += column_ratings(now, tracked.name).code_notes
    return replace(found, table=table, notes=notes)


def whole_periods(start: str, stop: str, period: Period) -> tuple[str, str]:
    """The first and last of the periods whose middles lie in a range, or else that it touches."""
    ends = np.sort(np.array([date_span(end)[0] for end in (start, stop)]))
    calendar = calendar_of(ends, period)
    inside = np.flatnonzero((calendar.middles >= ends[0]) & (calendar.middles <= ends[1]))
    first, last = inside[[0, -1]] if len(inside) else (0, len(calendar) - 1)
    if period == "week":
        return days_of((calendar.edges[first], calendar.edges[last + 1]))
    return calendar.labels[first], calendar.labels[last]


def days_of(span: Span) -> tuple[str, str]:
    """The first and last day of a span."""
    return str(span[0].astype("M8[D]")), str((span[1] - _SECOND).astype("M8[D]"))


def two_periods(
    now: Snapshot, date: str, before: tuple[str, str] | None, after: tuple[str, str] | None
) -> tuple[Span, Span]:
    times = column_dates(now, date).values
    spans = (
        None if span is None else date_span(span, name)
        for name, span in (("The earlier period", before), ("The later period", after))
    )
    return two_spans(times[_dated(counted(now, PERIOD_SLOTS), times)], *spans)


def selected_sides(now: Snapshot, date: str, spans: tuple[Span, Span]) -> Ints:
    return sides_of(column_dates(now, date).values, spans, counted(now, PERIOD_SLOTS))


def _dated(among: Bools, times: Times) -> Bools:
    if not among.any():
        raise ValueError("No documents are selected. Remove a filter.")
    rows: Bools = among & ~np.isnat(times)
    if not rows.any():
        raise ValueError(
            "No selected document has a date. Remove a filter, or choose another column."
        )
    return rows
