"""A table or a layout as a worksheet."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import IO

import pandas as pd

from termlens.tables.blocks import in_blocks
from termlens.tables.xlsx.contents import HEADING, Cell, Layout, Style, Table, check_fits
from termlens.tables.xlsx.markup import (
    DECLARATION,
    MAIN,
    TEXT_END,
    TEXT_START,
    cell_name,
    cell_text,
    counted,
    element,
)
from termlens.tables.xlsx.rows import rows_xml
from termlens.tables.xlsx.styles import FONT_SIZE, Styles

NARROWEST, WIDEST = 11, 70  # characters
PADDING = 0.7109375  # the five pixels that Excel adds to a column, in characters
MEASURED_ROWS = 100
MARGIN = 0.4  # inches
PAGE_WIDTH = 260  # characters that still print legibly across a page
LINE_HEIGHT, TALLEST = 15.0, 409  # points


@dataclass(frozen=True)
class Sheet:
    """All of a worksheet but its rows. What is ``frozen`` is also printed on every page."""

    size: tuple[int, int]  # rows and columns
    widths: Sequence[float]
    frozen: tuple[int, int]
    is_table: bool = False  # it has gridlines, and filter buttons in its first row
    column_styles: Mapping[int, int] = field(default_factory=dict)
    merged: Sequence[str] = ()

    @property
    def used_range(self) -> str:
        return f"A1:{cell_name(*(max(count - 1, 0) for count in self.size))}"

    def before_rows(self) -> str:
        columns = "".join(
            element(
                "col",
                min=at + 1,
                max=at + 1,
                width=width + PADDING,
                style=self.column_styles.get(at),
                customWidth=True,
            )
            for at, width in enumerate(self.widths)
        )
        view = element("sheetView", self._pane(), showGridLines=self.is_table, workbookViewId=0)
        parts = [
            f'{DECLARATION}<worksheet xmlns="{MAIN}">',
            element("sheetPr", element("pageSetUpPr", fitToPage=True)),
            element("dimension", ref=self.used_range),
            element("sheetViews", view),
            element("sheetFormatPr", defaultRowHeight=LINE_HEIGHT),
            columns and element("cols", columns),
            "<sheetData>",
        ]
        return "".join(parts)

    def after_rows(self) -> str:
        margins = {"top": 0.75, "bottom": 0.75, "header": 0.3, "footer": 0.3}
        pages = max(math.ceil(sum(self.widths) / PAGE_WIDTH), 1)
        parts = [
            "</sheetData>",
            element("autoFilter", ref=self.used_range) * self.is_table,
            counted("mergeCells", [element("mergeCell", ref=each) for each in self.merged]),
            element("pageMargins", left=MARGIN, right=MARGIN, **margins),
            element("pageSetup", fitToWidth=pages, fitToHeight=0, orientation="landscape"),
            "</worksheet>",
        ]
        return "".join(parts)

    def _pane(self) -> str:
        rows, columns = self.frozen
        if not rows:
            return ""
        active = "bottomRight" if columns else "bottomLeft"
        split = {"xSplit": columns or None, "ySplit": rows, "topLeftCell": cell_name(rows, columns)}
        pane = element("pane", **split, activePane=active, state="frozen")
        return pane + element("selection", pane=active)


def write_table(table: Table, styles: Styles, file: IO[bytes]) -> Sheet:
    """Write a table's rows, and give the rest of its sheet."""
    count, widths, looks = 0, [], []
    for number, chunk in enumerate(table.chunks):
        check_fits(count + len(chunk), chunk.shape[1])
        if not number:
            widths = [*_widths(chunk.head(MEASURED_ROWS))]
            looks = [_column_look(at, table.formats) for at in range(len(widths))]
            named = zip(chunk.columns, looks, strict=True)
            cells = _cells(0, [Cell(str(name), HEADING | look) for name, look in named], styles)
            file.write(element("row", "".join(cells), r=1).encode())
        for block in in_blocks(chunk, partial(rows_xml, looks, styles), count + 2):
            file.write(block)
        count += len(chunk)
    column_styles = {at: styles.number(look) for at, look in enumerate(looks) if look}
    return Sheet((count + 1, len(widths)), widths, (1, 0), bool(widths), column_styles)


def write_layout(layout: Layout, styles: Styles, file: IO[bytes]) -> Sheet:
    """Write a layout's rows, and give the rest of its sheet."""
    merged, columns = [], 0
    for row, cells in enumerate(layout.rows):
        column, height = 0, LINE_HEIGHT
        for cell in cells:
            if cell.span > 1:
                merged.append(f"{cell_name(row, column)}:{cell_name(row, column + cell.span - 1)}")
            height = max(height, _height(cell, sum(layout.widths[column : column + cell.span])))
            column += cell.span
        columns = max(columns, column)
        check_fits(row, columns)
        inside, height = "".join(_cells(row, cells, styles)), min(height + 2, TALLEST)
        file.write(element("row", inside, r=row + 1, ht=height, customHeight=True).encode())
    return Sheet((len(layout.rows), columns), layout.widths, layout.frozen, merged=merged)


def _cells(row: int, cells: Sequence[Cell], styles: Styles) -> Iterator[str]:
    column = 0
    for cell in cells:
        style = styles.number(cell.style | {"quote_prefix": isinstance(cell.value, str)})
        # The blank cells under a merged one draw its borders.
        for value in (cell.value, *[None] * (cell.span - 1)):
            start = f'<c r="{cell_name(row, column)}" s="{style}"'
            if isinstance(value, str) and value:
                yield f"{start} {TEXT_START}{cell_text(value)}{TEXT_END}"
            elif isinstance(value, Real) and math.isfinite(value):
                yield f"{start}><v>{float(value):.17g}</v></c>"
            else:
                yield f"{start}/>"
            column += 1


def _widths(rows: pd.DataFrame) -> Iterator[int]:
    for name, cells in rows.items():
        texts = [] if cells.dtype.kind in "iuf" else map(str, cells)
        yield min(max([NARROWEST, len(str(name)) + 4, *map(len, texts)]) + 1, WIDEST)


def _column_look(column: int, formats: Mapping[int, str]) -> Style:
    if column in formats:  # the indent leaves room for the heading's filter button
        return {"align": "right", "indent": 2, "num_format": formats[column]}
    return {"align": "left", "indent": 1} if column - 1 in formats else {}


def _height(cell: Cell, width: float) -> float:
    """Excel does not fit a row to merged cells, so the lines are counted here."""
    scale, lines = cell.style.get("font_size", FONT_SIZE) / FONT_SIZE, 1
    if cell.style.get("text_wrap") and isinstance(cell.value, str):
        room = max(int(width / scale), 1)
        lines = sum(len(textwrap.wrap(line, room)) or 1 for line in cell.value.splitlines())
    return lines * LINE_HEIGHT * scale
