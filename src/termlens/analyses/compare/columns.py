"""The table's columns read as values, groups or dates."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from termlens.compare.grouping import Groups, answer_groups
from termlens.compare.nps import ENDS, is_recommendation
from termlens.engine.basics import column_scale, numbers
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.languages import is_mixed, language_names
from termlens.tables.date_parts import Times
from termlens.tables.dates import Dates, read_dates
from termlens.tables.scales import MOST_WORDED, Scale, read_scale
from termlens.text.strings import as_strings

MOST_GROUPS = 60  # past this, the smallest are merged
MOST_UNBANDED = 20  # a number with more values than this is cut into bands
BANDS = 5
FOUND_LANGUAGE = "Language of the text"  # forms groups as a column would


@derived_many
def column_values(now: Snapshot, name: str) -> Groups:
    """A group for each value, or for each answer among several, labelled in words."""
    is_found = name == FOUND_LANGUAGE and name not in now.state.table.columns
    values = answer_groups(language_names(now) if is_found else now.state.table.column(name))
    return replace(values, labels=pd.Index(as_strings(values.labels.to_series()).to_pandas()))


@derived_many
def column_groups(now: Snapshot, name: str) -> Groups:
    """A readable number of groups: numbers in bands, rare values merged, and one for blanks."""
    if not len(values := column_values(now, name)):
        raise ValueError(f"“{name}” is blank in every row. Choose another column.")
    if _is_banded(now, name):
        values = _banded(values.within(~np.isnan(numbers(now, name))))
    elif len(values) > MOST_GROUPS:
        kept = values.largest(MOST_GROUPS - 1)
        codes = np.where((kept.codes < 0) & (values.codes >= 0), len(kept), kept.codes)
        others = f"All {len(values) - len(kept):,} others"
        values = values.regrouped(codes, pd.Index([*kept.labels, others]))
    return values.with_blank()


def group_notes(now: Snapshot, name: str) -> tuple[str, ...]:
    """What a reader must know about a column's groups."""
    codes = column_scale(now, name).code_notes if _is_banded(now, name) else ()
    return column_values(now, name).notes + codes


def _is_banded(now: Snapshot, name: str) -> bool:
    is_number = now.state.table.kinds.get(name) == "number"
    return is_number and len(column_values(now, name)) > MOST_UNBANDED


@derived_many
def column_ratings(now: Snapshot, name: str) -> Scale:
    """A column as a rating from 0 to 10."""
    return read_scale(now.state.table.column(name), name, ends=ENDS)


def _banded(values: Groups) -> Groups:
    sizes = values.sizes
    middles = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    _, starts, merged = np.unique(np.floor(middles * BANDS), return_index=True, return_inverse=True)
    ends = np.append(starts[1:], len(values)) - 1
    edges = _shortened(values.labels[np.append(starts, ends)].tolist())
    labels = list(map(between, edges[: len(starts)], edges[len(starts) :]))
    return Groups(np.append(merged, -1)[values.codes], pd.Index(labels))


@derived_many
def column_dates(now: Snapshot, name: str) -> Dates:
    """Raises ``AmbiguousDates`` until the order of day and month is known."""
    column, title = now.state.table.column(name), f"The column {name!r}"
    try:  # a column that shows its own order is never overruled by an answer about another
        return read_dates(column, None, title)
    except ValueError:
        return read_dates(column, now.state.day_first, title)


@derived
def group_columns(now: Snapshot) -> list[str]:
    """The columns that could form groups, the user's choice first and then the likeliest."""
    table = now.state.table
    found = table.named("category") + table.named("number")
    found = [name for name in found if name not in (now.state.text, now.state.id, now.state.weight)]

    def awkward(name: str) -> bool:
        sample = _sample(now, name)
        return not 2 <= len(answer_groups(sample)) <= min(MOST_UNBANDED, len(sample) / 2)

    usable = [name for name in found if not awkward(name)] + [FOUND_LANGUAGE] * is_mixed(now)
    return _after(now.state.by, list(dict.fromkeys(usable + found)))


def date_columns(now: Snapshot) -> list[str]:
    return _after(now.state.date, now.state.table.named("date"))


def likeliest_dates(now: Snapshot) -> tuple[str, Times] | None:
    """The likeliest column of dates that can be read."""
    for name in date_columns(now):
        with suppress(ValueError):
            return name, column_dates(now, name).values
    return None


@derived
def rating_columns(now: Snapshot) -> list[str]:
    """The columns that could hold a 0-10 rating, the user's choice first."""
    named = now.state.table.named("number", "category")
    few = [name for name in named if len(as_strings(_sample(now, name)).unique()) <= MOST_WORDED]
    found = _after(now.state.rating, _after(now.state.outcome, few))
    return [name for name in found if is_recommendation(column_ratings(now, name))]


def _sample(now: Snapshot, name: str) -> "pd.Series[Any]":
    column = now.state.table.column(name)
    return column.iloc[:: max(len(column) // 1000, 1)].dropna()


def _after(first: str | None, others: list[str]) -> list[str]:
    return others if first is None else list(dict.fromkeys([first, *others]))


def between(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def _shortened(edges: list[str]) -> list[str]:
    """Numbers to a few decimals, unless that would make two of them look alike."""
    short = [f"{float(number):.3f}".rstrip("0").rstrip(".") for number in edges]
    return short if len(set(short)) == len(set(edges)) else edges
