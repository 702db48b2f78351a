"""Dates from a column of any kind, without ever guessing between day and month."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.aliases import Column
from termlens.core.arrays import Bools, Ints, byte_offsets
from termlens.core.errors import InputError
from termlens.core.inputs import check_choice
from termlens.tables.date_parts import Parts, Times, plausible
from termlens.text.strings import as_strings

_SAMPLE = 200
_SPREADSHEET_DAY_ZERO = -25_569 * 86_400  # 1899-12-30
_COUNTS = (  # numbers from, to, seconds in each, and the second that they count from
    (10_000, 80_000, 86_400, _SPREADSHEET_DAY_ZERO),
    (1e8, 5e9, 1, 0),
    (3e11, 5e12, 1e-3, 0),  # a lower number is a date and time run together, as 202103251405
)


class AmbiguousDates(InputError):
    """The column does not settle whether day or month comes first; ``example`` is such a date."""

    def __init__(self, message: str, example: str = "", on_screen: str = "") -> None:
        super().__init__(message, on_screen)
        self.example = example


@dataclass(frozen=True, eq=False)
class Dates:
    """``values`` are to the second, with no zone, and NaT where missing or unreadable.

    ``notes`` say in sentences how the column was read, wherever there was a choice.
    """

    values: Times
    notes: tuple[str, ...] = ()


def parse_dates(dates: Column, *, day_first: bool | None = None) -> pd.Series:
    """Read a column of dates, in any ordinary spelling.

    One order of day and month holds for the whole column, and it is never guessed. Times in one
    zone, summer time included, stay as written, and times in several are converted to UTC.

    Parameters
    ----------
    dates : Series or list
        Dates or text, such as "2021-03-25", "2021 Q1", "3/25/21", "25. März 2021" or
        "2021-03-25T14:05:09Z"; a spreadsheet's day numbers; or seconds or milliseconds since
        1970.
    day_first : bool, optional
        Whether 01/02/2021 is 1 February. By default, dates such as 25/03/2021 settle it; if
        there are none, or they disagree, ValueError is raised.

    Returns
    -------
    Series of datetime64
        To the second and with no zone, with the index of ``dates``. NaT where a cell holds no
        date.

    Examples
    --------
    >>> from termlens import parse_dates
    >>> parse_dates(["01/02/2021", "25/03/2021", "4 May 2021", None])
    0   2021-02-01
    1   2021-03-25
    2   2021-05-04
    3          NaT
    dtype: datetime64[s]
    """
    if not pd.api.types.is_list_like(dates, allow_sets=False) or getattr(dates, "ndim", 1) != 1:
        raise TypeError(f"dates is a {type(dates).__name__}; give a Series or a list of dates.")
    column = pd.Series(dates)
    return pd.Series(read_dates(column, day_first).values, column.index, name=column.name)


def read_dates(column: pd.Series[Any], day_first: bool | None = None, name: str = "dates") -> Dates:
    """As ``parse_dates``, with notes for the screen. Errors call the column ``name``."""
    check_choice("day_first", day_first, [None, True, False])
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_localize(None)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "M":
        return Dates(plausible(column.to_numpy().astype("datetime64[s]")))
    if (counted := _from_counts(column)) is not None:
        return counted
    strings = pc.utf8_trim_whitespace(as_strings(column))
    given = np.diff(byte_offsets(strings)) > 0
    _check_readable(strings.take(_spread(np.flatnonzero(given))), name)
    parts = Parts(strings)
    order = _settle_order(parts, strings, name) if day_first is None else day_first
    values, notes = parts.times(bool(order))
    if order is not None and parts.has("first").any():
        notes.append(f"Dates are read as {'day/month' if order else 'month/day'}/year.")
    if (unread := given & np.isnat(values)).any():
        notes.append(
            f"{unread.sum():,} of {given.sum():,} dates could not be read and are left out, "
            f"such as {strings[int(unread.argmax())].as_py()!r:.40}."
        )
    return Dates(values, tuple(notes))


def looks_like_dates(column: pd.Series[Any]) -> bool:
    """Whether a column holds dates, judging by a sample. Plain numbers never do."""
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return True
    if column.dtype.kind in "biufcm":
        return False
    sample = as_strings(column.iloc[_spread(np.flatnonzero(column.notna()))])
    sample = pc.utf8_trim_whitespace(sample)
    sample = sample.filter(pc.not_equal(sample, ""))
    if not pc.any(pc.match_substring_regex(sample, r"\pN")).as_py():
        return False
    numbers = np.asarray(pc.match_substring_regex(sample, r"^\d*\.?\d*$"))
    return bool((_readable(sample) & ~numbers).mean() >= 0.8)


def date_span(span: Any, name: str = "period") -> tuple[np.datetime64, np.datetime64]:
    """The first second of a span of time, and the first one after it.

    ``span`` is one date or a (first, last) pair. Each covers all that it names, so that
    ``("2007-12", "2009-06")`` runs to the end of June and ``2001`` is a whole year.
    """
    ends = tuple(span) if isinstance(span, tuple | list) else (span, span)
    if len(ends) != 2:
        raise ValueError(f"{name} is {span!r:.80}; give one date, or a (first, last) pair.")
    start, stop = _covered(ends[0], name)[0], _covered(ends[1], name)[1]
    if stop <= start:
        raise ValueError(
            f"{name} runs from {ends[0]!s:.40} to {ends[1]!s:.40}, so it ends before it starts. "
            "Change either date."
        )
    return start, stop


def _covered(date: Any, name: str) -> tuple[np.datetime64, np.datetime64]:
    text = str(date) if isinstance(date, str | pd.Period) else str(date).removesuffix(" 00:00:00")
    start = read_dates(pd.Series([text]), name=name).values[0]
    if np.isnat(start):
        raise InputError(
            f"{name} is {date!r:.80}; give a date such as '2021-03-25'.",
            f"“{date!s:.80}” is not a date. Write one as 2021-03-25, 2021-03 or 2021.",
        )
    parts = Parts(pa.array([text.strip()], pa.large_string()))
    if parts.has("hour")[0]:
        return start, start + np.timedelta64(1, "s")
    if parts.has("day")[0] or parts.has("first")[0]:
        return start, start + np.timedelta64(1, "D")
    months = 3 if parts.has("quarter")[0] else 1 if parts.has("month")[0] else 12
    return start, (start.astype("datetime64[M]") + np.timedelta64(months, "M")).astype(
        "datetime64[s]"
    )


def _spread(rows: Ints) -> Ints:
    return rows[:: max(len(rows) // _SAMPLE, 1)]


def _readable(strings: pa.Array) -> Bools:
    parts = Parts(strings)
    return ~(np.isnat(parts.times(True)[0]) & np.isnat(parts.times(False)[0]))


def _check_readable(sample: pa.Array, name: str) -> None:
    """Refuse a column in which most of the different values are no dates."""
    sample = pc.unique(sample)
    if len(sample) and (readable := _readable(sample)).mean() < 0.5:
        raise ValueError(
            f"{name} holds {sample[int(readable.argmin())].as_py()!r:.60}, which is not a date. "
            "Give dates such as 2021-03-25, 25 March 2021 or 3/25/2021."
        )


def _settle_order(parts: Parts, strings: pa.Array, name: str) -> bool | None:
    """Whether the day comes first, by the dates that read only one way; None if it is all one."""
    if not (differ := parts["first"] != parts["other"]).any():
        return None
    day_first, month_first = (~np.isnat(parts.times(order)[0]) for order in (True, False))
    only_day, only_month = day_first & ~month_first, month_first & ~day_first
    # 25.03.2021 says nothing of 03/04/2021, which may well have come from another system.
    separators = parts["separator"]
    unsettled = differ & day_first & ~np.isin(separators, separators[only_day | only_month])

    def example(rows: Bools) -> str:
        return str(strings[int(rows.argmax())].as_py())

    if only_day.any() and only_month.any():
        shown = example(only_day)
        fault = f"mixes day-first dates ({shown!r}) with month-first ones ({example(only_month)!r})"
    elif unsettled.any():
        shown = example(unsettled)
        fault = f"holds dates such as {shown!r}, and none shows whether day or month comes first"
    else:
        return True if only_day.any() else False if only_month.any() else None
    raise AmbiguousDates(
        f"{name} {fault}. Convert the column with termlens.parse_dates(column, day_first=True) "
        "or day_first=False, or write the dates as 2021-03-25.",
        shown,
        f"{name} {fault}. Say which comes first in Compare, or write the dates as 2021-03-25.",
    )


def _from_counts(column: pd.Series[Any]) -> Dates | None:
    """Numbers that count a spreadsheet's days, or seconds or milliseconds since 1970."""
    if column.dtype.kind not in "iuf":
        return None
    numbers = column.to_numpy(float, na_value=np.nan)
    known = numbers[~np.isnan(numbers)]
    for least, most, step, origin in _COUNTS:
        if len(known) and least <= known.min() and known.max() <= most:
            unit = "spreadsheet day numbers" if origin else "time since 1970, in UTC"
            seconds = np.round(numbers * step + origin)
            return Dates(seconds.astype("datetime64[s]"), (f"Numbers are read as {unit}.",))
    return None
