"""Native tables, split over slides where they are too long or too wide for one."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from termlens.export.deck.text import LINE, Box, legal, lines_in, shortened, width_of

LIGHT_STYLE = "{3B4B98B0-60AC-42C2-AFA5-B58CD77FA1E5}"  # PowerPoint's "Light Style 1 - Accent 1"
SIZES = (16, 14, 12, 11)
MOST_BASES = 3
MARGIN, PADDING = 6, 3  # points beside and above a cell's text
WIDEST, LONGEST_CELL = (40, 18), 160  # a column in font sizes, and a cell in characters
_LETTERED = re.compile(r"[\d.]+%†?(?: [A-Z]+)+")
_NUMBER = re.compile(r"[-+−<]?[\d.,]+%?[*†▲▼]?|[–-]?")


@dataclass(frozen=True)
class Table:
    """The first row holds the headings."""

    rows: list[list[str]]
    widths: list[float]
    size: int

    def heights(self) -> list[float]:
        def lines(row: list[str]) -> int:
            cells = zip(row, self.widths, strict=True)
            return max(lines_in(cell, width - 2 * MARGIN, self.size) for cell, width in cells)

        return [lines(row) * self.size * LINE + 2 * PADDING for row in self.rows]


def split_table(frame: pd.DataFrame, box: Box) -> list[Table]:
    """In the largest type that needs no more slides. Headings, bases and labels repeat."""
    rows = [
        [shortened(legal(cell), LONGEST_CELL) for cell in row]
        for row in (frame.columns, *frame.to_numpy())
    ]
    ways = (
        [part for table in _by_width(rows, box, size, widest) for part in _by_height(table, box)]
        for size in SIZES
        for widest in WIDEST
    )
    return min(ways, key=len)


def _by_width(rows: list[list[str]], box: Box, size: int, widest: int) -> Iterator[Table]:
    def needed(heading: str, *cells: str) -> float:
        words = [1.1 * width_of(word) for word in heading.split()]  # it is bold, and may wrap
        return size * min(max([1, *words, sum(words) / 3, *map(width_of, cells)]), widest)

    widths = [needed(*column) + 2 * MARGIN + 1 for column in zip(*rows, strict=True)]
    groups = [[0]]
    for column in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[at] for at in (*groups[-1], column)) > box.width:
            groups.append([0])
        groups[-1].append(column)
    for group in groups:
        stretch = box.width / sum(widths[at] for at in group)
        cells = [[row[at] for at in group] for row in rows]
        yield Table(cells, [widths[at] * stretch for at in group], size)


def _bases(rows: list[list[str]]) -> int:
    """How many rows of counts stand above the percentages, as in a banner table."""
    first_shares = next((at for at, row in enumerate(rows) if "%" in "".join(row[1:])), 0)
    return first_shares if first_shares <= MOST_BASES else 0


def _by_height(table: Table, box: Box) -> Iterator[Table]:
    fixed, heights = 1 + _bases(table.rows[1:]), table.heights()
    room, heights = max(box.height - sum(heights[:fixed]), 1), heights[fixed:]
    even = sum(heights) / math.ceil(sum(heights) / room)
    rows, used = table.rows[:fixed], 0.0
    for row, height in zip(table.rows[fixed:], heights, strict=True):
        if used and (used + height > room or used > even):
            yield Table(rows, table.widths, table.size)
            rows, used = table.rows[:fixed], 0
        rows.append(row)
        used += height
    yield Table(rows, table.widths, table.size)


def add_table(slide: Any, table: Table, box: Box) -> None:
    heights = table.heights()
    drawn = slide.shapes.add_table(len(heights), len(table.widths), *box.emu()).table
    drawn._tbl.tblPr[0].text = LIGHT_STYLE
    spare = min(max(box.height - sum(heights), 0) / len(heights), table.size / 2)
    for column, width in zip(drawn.columns, table.widths, strict=True):
        column.width = Pt(width)
    # Where letters follow the figures, as in a banner table, those line up only on the left.
    lettered = any(_LETTERED.fullmatch(cell) for row in table.rows for cell in row)
    numeric = [
        not lettered and any(cells) and all(map(_NUMBER.fullmatch, cells))
        for cells in zip(*table.rows[1:], strict=True)
    ]
    for row, texts, height in zip(drawn.rows, table.rows, heights, strict=True):
        row.height = Pt(height + spare)
        for cell, text, is_number in zip(row.cells, texts, numeric, strict=True):
            cell.margin_left = cell.margin_right = Pt(MARGIN)
            cell.margin_top = cell.margin_bottom = Pt(PADDING)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.RIGHT if is_number else PP_ALIGN.LEFT
            run = paragraph.add_run()
            run.text, run.font.size = text or " ", Pt(table.size)  # an empty cell is 18 points
