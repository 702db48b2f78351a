"""Read SPSS and Stata files, with their labels and dates."""

import datetime as dt
import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from termlens.tables.source import Source, check_cells
from termlens.tables.value_labels import apply_value_labels

KIND = "an SPSS or Stata file"
DAY = 86_400  # seconds

_SPSS_DATE = re.compile(r"(?:[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*")
_SPSS_TIME = re.compile(r"[DM]?TIME[\d.]*")
_SPSS_START = np.datetime64("1582-10-14", "us")
# What follows the letter of the unit only says how to display it. %d is the old name of %td.
_STATA_DATE = re.compile(r"%-?(?:t([cCdwmqh])|d)")
_STATA_START = np.datetime64("1960-01-01", "us")
_EARLIEST, _LATEST = np.datetime64("0001-01-01", "us"), np.datetime64("9999-12-31T23:59:59", "us")
_MOST_SECONDS = 1e12  # past any year of four digits, yet safe to count in microseconds


def read_labelled(source: Source) -> pd.DataFrame:
    """Codes become their labels in columns where each code has one."""
    import pyreadstat

    read = pyreadstat.read_dta if source.suffix == ".dta" else pyreadstat.read_sav
    encoding = source.choices.encoding
    kind = KIND if encoding is None else f"{KIND} in {encoding}"
    with source.packed(kind) as file:
        _, about = read(file, metadataonly=True, encoding=encoding)
    check_cells(about.number_rows or 0, about.number_columns)
    with source.packed(kind) as file:
        table, about = read(file, disable_datetime_conversion=True, encoding=encoding)
    frame = pd.DataFrame(table).replace("", None)
    for name, display in about.original_variable_types.items():
        if frame[name].dtype.kind in "iuf":
            frame[name] = _as_displayed(frame[name], display or "", source)
    for name, labels in about.variable_value_labels.items():
        ordinal = about.variable_measure.get(name) == "ordinal"
        frame[name] = apply_value_labels(frame[name], labels, ordinal, source.note)
    source.found.labels = {
        name: " ".join(label.split())
        for name, label in about.column_names_to_labels.items()
        if label
    }
    return frame


def _as_displayed(column: "pd.Series[Any]", display: str, source: Source) -> "pd.Series[Any]":
    """Dates and times from the numbers that stand for them. Other numbers are left alone."""
    if _SPSS_TIME.fullmatch(display):
        known = column[column.abs() < _MOST_SECONDS].unique()
        return column.map({each: str(dt.timedelta(seconds=float(each))) for each in known})
    numbers = column.to_numpy(float)
    if _SPSS_DATE.fullmatch(display):
        start, seconds = _SPSS_START, numbers
    elif unit := _STATA_DATE.match(display):
        start, seconds = _STATA_START, _stata_seconds(numbers, unit[1] or "d")
    else:
        return column
    milliseconds = np.where(np.abs(seconds) < _MOST_SECONDS, seconds, np.nan) * 1e3
    times = start + np.round(milliseconds).astype("m8[ms]")
    times[(times < _EARLIEST) | (times > _LATEST)] = np.datetime64("NaT", "us")
    if lost := int((np.isnat(times) & ~np.isnan(numbers)).sum()):
        source.note(f"In {column.name!r}, dates outside the calendar were left empty: {lost:,}.")
    return pd.Series(times, column.index)


def _stata_seconds(counts: NDArray[np.float64], unit: str) -> NDArray[np.float64]:
    """Seconds from 1960 to the start of each millisecond, day, week, month, quarter or half."""
    if unit in "cC":
        return counts / 1000
    counts = np.floor(np.clip(counts, -1e7, 1e7))
    if unit == "d":
        return counts * DAY
    if unit == "w":  # each year has 52 weeks, and the first starts on 1 January
        months, days = counts // 52 * 12, counts % 52 * 7
    else:
        months, days = counts * {"m": 1, "q": 3, "h": 6}[unit], np.zeros_like(counts)
    firsts = (np.datetime64("1960-01") + months.astype("m8[M]")).astype("M8[D]")
    seconds: NDArray[np.float64] = (firsts - np.datetime64("1960-01-01")) / np.timedelta64(1, "s")
    return seconds + days * DAY
