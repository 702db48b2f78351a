"""What the sheets of a workbook hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict

import pandas as pd

MAX_ROWS, MAX_COLUMNS = 1_048_575, 16_384


class Style(TypedDict, total=False):
    """Colours are "#RRGGBB". ``left`` and ``bottom`` are thin borders."""

    bold: bool
    italic: bool
    font_size: int
    font_color: str
    bg_color: str
    left: bool
    bottom: bool
    bottom_color: str
    align: Literal["left", "center", "right"]
    valign: Literal["top", "bottom"]
    indent: int
    text_wrap: bool
    num_format: str
    quote_prefix: bool  # as if typed after an apostrophe, so it stays text when it is edited


HEADING: Style = {"bold": True, "bottom": True, "bg_color": "#EFECF8", "valign": "bottom"}


@dataclass(frozen=True)
class Table:
    """Rows under a line of headings, in one or more chunks. ``formats`` are by column number."""

    chunks: Iterable[pd.DataFrame]
    formats: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cell:
    value: object = None
    style: Style = field(default_factory=Style)
    span: int = 1  # columns


@dataclass(frozen=True)
class Layout:
    """A sheet to be read or printed, placed cell by cell. ``frozen`` counts rows and columns."""

    rows: Sequence[Sequence[Cell]]
    widths: Sequence[float]
    frozen: tuple[int, int] = (0, 0)


def check_fits(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise ValueError(
            f"An Excel sheet holds at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and this "
            f"table reaches {rows:,} by {columns:,}. Save it as CSV or Parquet."
        )
