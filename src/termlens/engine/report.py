"""What an analysis gives a report. Every list is cut short, so a report's size is bounded."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any

import pandas as pd

from termlens.core.arrays import Ints
from termlens.text.corpus import Corpus

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

ROWS, NAMED, QUOTED, LONGEST_CELL = 15, 5, 3, 140
SHOWN_QUOTES = 2  # on a finding's page; its other excerpts can be swapped in
LISTED, LONGEST_ENTRY = 40, 80

COUNT, SHARE, NUMBER, TEXT = "{:,.0f}", "{:.1%}", "{:.3g}", "{}"


@dataclass(frozen=True)
class Excerpt:
    """Characters of a document to quote, and why. The report masks them, or leaves them out."""

    row: int
    start: int
    end: int
    reason: str


class ShownNumber(str):
    """A table's cell as it is written, with the number itself for a spreadsheet."""

    value: float

    @staticmethod
    def of(value: float, text: str) -> "ShownNumber":
        shown = ShownNumber(text)
        shown.value = float(value)
        return shown


@dataclass(frozen=True)
class Chapter:
    """``table`` holds text, with headings for column names."""

    findings: list[str]
    chart: "Figure | None" = None
    table: pd.DataFrame | None = None
    excerpts: list[Excerpt] = field(default_factory=list)


@dataclass(frozen=True)
class Page:
    """A page of the report, or a slide. ``key`` finds the same one again on next month's table."""

    title: str
    chapter: Chapter
    key: str = ""


def short_table(frame: pd.DataFrame, columns: Mapping[str, tuple[str, str]]) -> pd.DataFrame:
    """The first rows, given a heading and a format for each column that is wanted."""
    return pd.DataFrame(
        {
            heading: [_cell(value, style) for value in frame[key].head(ROWS)]
            for key, (heading, style) in columns.items()
            if key in frame
        },
        dtype=object,
    )


def quoted(value: object) -> str:
    return f"“{_cell(value, TEXT)}”"


def some(entries: Collection[str]) -> str:
    shown = ", ".join(entry[:LONGEST_ENTRY] for entry in list(entries)[:LISTED])
    return f"{shown} and {len(entries) - LISTED:,} more" if len(entries) > LISTED else shown


def excerpts_at(texts: Corpus, first: Ints, last: Ints, reason: str) -> list[Excerpt]:
    """From runs of tokens."""
    if not len(first):
        return []
    places = zip(texts.rows_of(first), *texts.spans(first, last), strict=True)
    return [Excerpt(row, start, end, reason) for row, start, end in places]


def _cell(value: Any, style: str) -> str:
    if isinstance(value, ShownNumber):
        return value
    text = "" if pd.isna(value) else style.format(value)
    if text and style != TEXT and isinstance(value, Real):
        return ShownNumber.of(float(value), text)
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 1] + "…"
