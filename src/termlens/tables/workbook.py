"""Write tables as the sheets of an Excel workbook, in which text stays text."""

import datetime as dt
import math
import re
import tempfile
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from numbers import Real
from typing import Any, BinaryIO

import pandas as pd

from termlens.core.cells import guard
from termlens.core.progress import report

MAX_ROWS, MAX_COLUMNS, MAX_CELL_UNITS = 1_048_575, 16_384, 32_767
CUT_MARK = " […cut: a cell holds 32,767 characters at most]"
EXACT_BELOW = 10**15  # Excel rounds a longer whole number
FIRST_YEAR = 1900
NARROWEST, WIDEST = 11, 70
MARGIN = 0.4  # inches
PAGE_WIDTH = 260  # characters that still print legibly across a page
FONT_SIZE, LINE_HEIGHT, TALLEST = 11, 15.0, 409  # points
REPORT_EVERY = 2000  # rows


Style = Mapping[str, object]  # XlsxWriter's format properties
HEADING: Style = {"bold": True, "bottom": 1, "bg_color": "#EFECF8", "valign": "bottom"}


@dataclass(frozen=True)
class Table:
    """Rows under a line of headings, in one or more chunks. ``formats`` are by column number."""

    chunks: Iterable[pd.DataFrame]
    formats: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cell:
    value: object = None
    style: Style = field(default_factory=dict)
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


def write_workbook(sheets: Mapping[str, Table | Layout], file: BinaryIO) -> None:
    import xlsxwriter

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True}
        book = xlsxwriter.Workbook(file, options | {"use_zip64": True})
        for title, content in zip(_sheet_names(sheets), sheets.values(), strict=True):
            sheet = _Sheet(book, title)
            if isinstance(content, Layout):
                sheet.lay_out(content)
            else:
                for chunk in content.chunks:
                    sheet.add(chunk, content.formats)
        report("Packing the workbook…")
        book.close()


def _sheet_names(titles: Iterable[str]) -> Iterator[str]:
    """Distinct names of the 31 characters that Excel allows. A long title loses its middle."""
    taken: set[str] = set()
    for title in titles:
        name = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", "", title)
        name = name if len(name) <= 31 else f"{name[:10]}…{name[-20:]}"
        numbered = (f"{name[:26]} ({number})" for number in count(2))
        name = next(each for each in chain([name], numbered) if each.lower() not in taken)
        taken.add(name.lower())
        yield name


class _Sheet:
    def __init__(self, book: Any, title: str) -> None:
        self._sheet, self._title, self._row = book.add_worksheet(title), title, 0
        self._book = book
        self._formats: dict[tuple[object, ...], Any] = {}
        # Marked as typed with an apostrophe, a cell stays text even after it is edited.
        self._quoted = book.add_format({"quote_prefix": True})
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def lay_out(self, layout: Layout) -> None:
        sheet, (rows, columns) = self._sheet, layout.frozen
        for column, width in enumerate(layout.widths):
            sheet.set_column(column, column, width)
        sheet.hide_gridlines(2)
        self._fit(layout.widths)
        if rows and columns:
            sheet.freeze_panes(rows, columns)
            sheet.repeat_rows(0, rows - 1)
            sheet.repeat_columns(0, columns - 1)
        for row, cells in enumerate(layout.rows):
            column, height = 0, LINE_HEIGHT
            for cell in cells:
                self._place(row, column, cell)
                height = max(height, _height(cell, sum(layout.widths[column : column + cell.span])))
                column += cell.span
            sheet.set_row(row, min(height + 2, TALLEST))

    def _fit(self, widths: Sequence[float]) -> None:
        self._sheet.set_landscape()
        self._sheet.set_margins(MARGIN, MARGIN)
        self._sheet.fit_to_pages(math.ceil(sum(widths) / PAGE_WIDTH), 0)

    def _place(self, row: int, column: int, cell: Cell) -> None:
        value = cell.value
        is_text = isinstance(value, str)
        style = self._format({**cell.style, "quote_prefix": is_text})
        if cell.span > 1:
            self._sheet.merge_range(row, column, row, column + cell.span - 1, "", style)
        if isinstance(value, str) and value:
            self._sheet.write_string(row, column, _cell_text(value), style)
        elif isinstance(value, Real) and math.isfinite(value):
            self._sheet.write_number(row, column, value, style)
        else:
            self._sheet.write_blank(row, column, None, style)

    def _format(self, style: Style) -> Any:
        if (key := tuple(style.items())) not in self._formats:
            self._formats[key] = self._book.add_format(dict(style))
        return self._formats[key]

    def add(self, chunk: pd.DataFrame, formats: Mapping[int, str]) -> None:
        check_fits(max(self._row - 1, 0) + len(chunk), chunk.shape[1])
        if not self._row:
            self._head(chunk, formats)
        writers = [self._writer(cells) for _, cells in chunk.items()]
        for start in range(0, len(chunk), REPORT_EVERY):
            report(f"Writing {self._title}: {self._row - 1:,} rows", start / len(chunk))
            part = chunk.iloc[start : start + REPORT_EVERY]
            for row in part.astype(object).where(part.notna(), None).to_numpy().tolist():
                for column, value in enumerate(row):
                    if value is not None:
                        writers[column](self._row, column, value)
                self._row += 1
        self._sheet.autofilter(0, 0, self._row - 1, max(chunk.shape[1] - 1, 0))

    def _head(self, chunk: pd.DataFrame, formats: Mapping[int, str]) -> None:
        widths = []
        for column, (name, cells) in enumerate(chunk.head(100).items()):
            texts = [] if cells.dtype.kind in "iuf" else map(str, cells)
            widths.append(min(max([NARROWEST, len(str(name)) + 4, *map(len, texts)]) + 1, WIDEST))
            look: Style = {"align": "left", "indent": 1} if column - 1 in formats else {}
            if column in formats:  # the indent leaves room for the heading's filter button
                look = {"align": "right", "indent": 2, "num_format": formats[column]}
            self._sheet.set_column(column, column, widths[-1], self._format(look) if look else None)
            heading = self._format({**HEADING, **look, "quote_prefix": True})
            self._sheet.write_string(0, column, _cell_text(str(name)), heading)
        self._fit(widths)
        self._sheet.freeze_panes(1, 0)
        self._sheet.repeat_rows(0)
        self._row = 1

    def _writer(self, cells: "pd.Series[Any]") -> Callable[[int, int, Any], object]:
        """A column of ordinary numbers needs no look at each cell."""
        is_plain = (
            cells.dtype.kind in "iuf"
            and cells.dropna().between(-EXACT_BELOW, EXACT_BELOW, "neither").all()
        )
        return self._sheet.write_number if is_plain else self._write

    def _write(self, row: int, column: int, value: object) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(row, column, value)
        elif (isinstance(value, float) and math.isfinite(value)) or (
            isinstance(value, int) and abs(value) < EXACT_BELOW
        ):
            self._sheet.write_number(row, column, value)
        elif isinstance(value, dt.date) and value.year >= FIRST_YEAR:
            timed = isinstance(value, dt.datetime) and value.time() != dt.time()
            style = self._moment if timed else self._day
            self._sheet.write_datetime(row, column, value, style)
        else:
            text = _cell_text(str(value))
            style = None if guard(text) is text else self._quoted
            self._sheet.write_string(row, column, text, style)


def _height(cell: Cell, width: float) -> float:
    """Excel does not fit a row to merged cells, so the lines are counted here."""
    scale = float(str(cell.style.get("font_size", FONT_SIZE))) / FONT_SIZE
    lines = 1
    if cell.style.get("text_wrap") and isinstance(cell.value, str):
        room = max(int(width / scale), 1)
        lines = sum(len(textwrap.wrap(line, room)) or 1 for line in cell.value.splitlines())
    return lines * LINE_HEIGHT * scale


def _cell_text(text: str) -> str:
    if text.startswith("<r>"):  # XlsxWriter would pass "<r>…</r>" through as markup
        text += " "
    if text.isascii() and len(text) <= MAX_CELL_UNITS:
        return text
    units = text.encode("utf-16-le", errors="replace")
    if len(units) <= 2 * MAX_CELL_UNITS:
        return units.decode("utf-16-le")
    return units[: 2 * (MAX_CELL_UNITS - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
