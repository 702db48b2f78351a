"""Write tables as the sheets of an Excel workbook, in which text stays text."""

import datetime as dt
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from typing import Any, BinaryIO

import pandas as pd

from termlens.core.cells import guard
from termlens.core.progress import report

MAX_ROWS, MAX_COLUMNS, MAX_CELL_UNITS = 1_048_575, 16_384, 32_767
CUT_MARK = " […cut: a cell holds 32,767 characters at most]"
EXACT_BELOW = 10**15  # Excel rounds a longer whole number
FIRST_YEAR = 1900
NARROWEST, WIDEST = 11, 70
REPORT_EVERY = 2000  # rows


def check_fits(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise ValueError(
            f"An Excel sheet holds at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and this "
            f"table reaches {rows:,} by {columns:,}. Save it as CSV or Parquet."
        )


def write_workbook(sheets: Mapping[str, Iterable[pd.DataFrame]], file: BinaryIO) -> None:
    """Each sheet's rows come as one or more chunks."""
    import xlsxwriter

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True}
        book = xlsxwriter.Workbook(file, options | {"use_zip64": True})
        for title, chunks in zip(_sheet_names(sheets), sheets.values(), strict=True):
            sheet = _Sheet(book, title)
            for chunk in chunks:
                sheet.add(chunk)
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
        self._bold = book.add_format({"bold": True, "bottom": 1, "quote_prefix": True})
        # Marked as typed with an apostrophe, a cell stays text even after it is edited.
        self._quoted = book.add_format({"quote_prefix": True})
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def add(self, chunk: pd.DataFrame) -> None:
        check_fits(max(self._row - 1, 0) + len(chunk), chunk.shape[1])
        if not self._row:
            self._head(chunk)
        for start in range(0, len(chunk), REPORT_EVERY):
            report(f"Writing {self._title}: {self._row - 1:,} rows", start / len(chunk))
            part = chunk.iloc[start : start + REPORT_EVERY]
            for row in part.astype(object).where(part.notna(), None).to_numpy().tolist():
                for column, value in enumerate(row):
                    if value is not None:
                        self._write(column, value)
                self._row += 1
        self._sheet.autofilter(0, 0, self._row - 1, max(chunk.shape[1] - 1, 0))

    def _head(self, chunk: pd.DataFrame) -> None:
        for column, (name, cells) in enumerate(chunk.head(100).items()):
            texts = [] if cells.dtype.kind in "iuf" else map(str, cells)
            width = max([NARROWEST, len(str(name)) + 2, *map(len, texts)]) + 1
            self._sheet.set_column(column, column, min(width, WIDEST))
            self._sheet.write_string(0, column, _cell_text(str(name)), self._bold)
        self._sheet.freeze_panes(1, 0)
        self._row = 1

    def _write(self, column: int, value: object) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, column, value)
        elif (isinstance(value, float) and math.isfinite(value)) or (
            isinstance(value, int) and abs(value) < EXACT_BELOW
        ):
            self._sheet.write_number(self._row, column, value)
        elif isinstance(value, dt.date) and value.year >= FIRST_YEAR:
            timed = isinstance(value, dt.datetime) and value.time() != dt.time()
            style = self._moment if timed else self._day
            self._sheet.write_datetime(self._row, column, value, style)
        else:
            text = _cell_text(str(value))
            style = None if guard(text) is text else self._quoted
            self._sheet.write_string(self._row, column, text, style)


def _cell_text(text: str) -> str:
    if text.startswith("<r>"):  # XlsxWriter would pass "<r>…</r>" through as markup
        text += " "
    if text.isascii() and len(text) <= MAX_CELL_UNITS:
        return text
    units = text.encode("utf-16-le", errors="replace")
    if len(units) <= 2 * MAX_CELL_UNITS:
        return units.decode("utf-16-le")
    return units[: 2 * (MAX_CELL_UNITS - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
