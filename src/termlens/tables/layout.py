"""Find the table among the titles, notes, totals and empty rows that people put around it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import median_low

import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.sheets import TOTAL
from termlens.tables.columns import MISSING_MARKS
from termlens.tables.headers import (
    MAX_SUBHEADERS,
    NUMBER,
    Row,
    cell_at,
    column_names,
    has_usual_name,
    header_length,
    heads_items,
    is_wordy,
)
from termlens.tables.source import Source, check_cells

HEAD_ROWS = 200
MAX_TITLE_ROWS = 30
SHOWN_ROWS, SHOWN_COLUMNS = 3, 60  # of the file as it is, below its header
HEADER_FILL = 0.5  # a header fills more than this share of the cells that a usual row does


@dataclass(frozen=True)
class Layout:
    """``names`` has one entry for each column, and the data starts at row ``start``."""

    names: list[str]
    start: int


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def header_row(rows: Sequence[Row]) -> int:
    """The position of the first row of the table, among the first ``rows`` of a file."""
    widths = [width for row in rows if (width := filled(row))]
    if not widths:
        raise ValueError("It is empty. Export the table again.")
    usual = median_low(widths[len(widths) // 2 :])
    heads = [
        at for at, row in enumerate(rows) if _could_head(row, usual) or _spans(rows[at : at + 2])
    ]
    titles = _lone_titles(rows)
    first = next((at for at in heads if at >= titles and not _is_detail(rows[at])), heads[0])
    block = list(takewhile(filled, rows[first:]))
    below = [at for at in range(first + len(block), len(rows)) if filled(rows[at])]
    if below[1:] and below[0] <= MAX_TITLE_ROWS and _is_title(block, [rows[at] for at in below]):
        return below[0]
    return first


def _could_head(row: Row, usual: int) -> bool:
    # pandas and R leave the column of row labels unnamed.
    labelled = len(row) > 1 and filled(row[1:]) == len(row) - 1
    return (len(row) if labelled else filled(row)) > HEADER_FILL * usual


def _spans(pair: Sequence[Row]) -> bool:
    """Whether the first row has questions, and the second items under only some of them."""
    top, items = pair[0], pair[-1]
    return (
        filled(top) > 1
        and len(top) == len(items)
        and any(name.strip() and not item.strip() for name, item in zip(top, items, strict=True))
        and any(item.strip() and not name.strip() for name, item in zip(top, items, strict=True))
        and not top[0].endswith(":")
    )


def _lone_titles(rows: Sequence[Row]) -> int:
    """How many first rows have one cell at most, if names of several columns come next."""
    at = next((at for at, row in enumerate(rows[:MAX_TITLE_ROWS]) if filled(row) > 1), 0)
    names, body = rows[at], rows[at + 1 :]
    is_header = (
        any(filled(row) > 1 for row in body)
        and median_low(map(len, body)) == len(names)
        and not any(map(NUMBER.fullmatch, names))
        # pandas writes ",text" over row labels, and a title has more words than that.
        and not any(row[1:2] == "".join(row).split() != [] for row in rows[:at])
    )
    return at if is_header else 0


def _is_detail(row: Row) -> bool:
    """Whether a row is such as "# Exported: today"."""
    return filled(row) == 1 and row[0].startswith("# ") and ": " in row[0]


def _is_title(block: Sequence[Row], below: Sequence[Row]) -> bool:
    """Whether rows as wide as a table's, and ended by an empty row, still only introduce it."""
    header, body = below[0], below[1:]
    if any(map(NUMBER.fullmatch, header)):
        return False
    if filled(header) > max(map(filled, block)) or all(row[0].endswith(":") for row in block):
        return True
    if filled(header) == 1:
        return len(block) == 1 and len("".join(header).split()) == 1 < len(block[0][0].split())
    if len(block) == 1 and has_usual_name(header) and not has_usual_name(block[0]):
        return not is_wordy(header)
    return any(_is_remark(header, column) for column in _number_columns(body))


def _is_remark(row: Row, column: int) -> bool:
    cell = cell_at(row, column)
    return bool(cell) and cell.lower() not in MISSING_MARKS and not NUMBER.fullmatch(cell)


def _number_columns(rows: Sequence[Row]) -> list[int]:
    return [
        column
        for column in range(max(map(len, rows), default=0))
        if not any(_is_remark(row, column) for row in rows)
        and any(NUMBER.fullmatch(cell_at(row, column)) for row in rows)
    ]


def find_layout(rows: Sequence[Row], source: Source, above: int = 0) -> Layout:
    """The column names and first data row, given the first ``rows`` of a file.

    ``above`` counts the empty rows of a sheet that come before them.
    """
    skipped, length = source.choices.skip_rows, source.choices.header_rows
    at = _first_header_row(rows) if skipped is None else max(skipped - above, 0)
    while at < len(rows) and not filled(rows[at]):
        at += 1
    if at >= len(rows):
        raise ValueError(f"It has no table below row {skipped}. Skip fewer rows.")
    check_cells(1, len(rows[at]))
    if skipped is None and any(filled(row) > 1 for row in rows[:at]):
        source.note(
            f"Row {above + at + 1} was taken as the header, and the rows above it were left out."
        )
    if length is None:
        is_data = is_wordy(rows[at]) and _has_numbers(rows[at:])
        length = 0 if is_data else header_length(rows[at:])
        if not length:
            source.note("The first row holds data rather than names, so the columns are numbered.")
        for number in range(above + at + 2, above + at + length + 1):
            source.note(
                f"Row {number} describes the columns, so it was read as part of the header."
            )
    header = rows[at : at + length]
    names, labels = column_names(header, max(map(len, header or rows[at:])))
    found = source.found
    found.skip_rows, found.header_rows, found.labels = above + at, length, labels
    top = enumerate(rows[: at + length + SHOWN_ROWS], above + 1)
    found.top = {number: list(row[:SHOWN_COLUMNS]) for number, row in top if filled(row)}
    return Layout(names, at + length)


def _first_header_row(rows: Sequence[Row]) -> int:
    """As ``header_row``, or the sparse row above that one, if it holds items or data."""
    at = header_row(rows)
    if not at or filled(rows[at - 1]) < 2 or len(rows[at - 1]) != len(rows[at]):
        return at
    return at - (heads_items(rows[at - 1], rows[at]) or _has_numbers(rows[at:]))


def _has_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first row has a number wherever the others do."""
    numbers = _number_columns(rows[1 + MAX_SUBHEADERS :] or rows[1:])
    return bool(numbers) and all(NUMBER.fullmatch(cell_at(rows[0], at)) for at in numbers)


def data_rows(chunks: Iterable[pa.Table], source: Source) -> Iterator[pa.Table]:
    """``chunks`` without their empty rows, or a last row of totals."""
    last, rows, amount = None, 0, 0.0
    for chunk in map(_without_empty_rows, chunks):
        if chunk.num_columns == 2:
            rows, amount = rows + len(chunk), amount + _sum(chunk.column(1))
        if last is None or len(chunk):
            if last is not None:
                yield last
            last = chunk
    if last is not None:
        # Beside a single number, "Total" could be somebody's answer, unless the column adds up.
        is_sum = rows > 2 and math.isclose(amount, 2 * _sum(last.column(1)[-1:]))
        cells = [column[-1].as_py() for column in last.columns] if len(last) > 1 else []
        if (len(cells) > 2 or (cells and is_sum)) and _is_total(cells):
            source.note("The last row holds totals or closes the table; it was left out.")
            last = last.slice(0, len(last) - 1)
        yield last


def _without_empty_rows(chunk: pa.Table) -> pa.Table:
    empty = pa.repeat(True, len(chunk))
    for column in chunk.columns:
        blank = pc.is_null(column)
        if pa.types.is_large_string(column.type):
            blank = pc.or_kleene(blank, pc.utf8_is_space(column))
        empty = pc.and_(empty, blank)
        if not pc.any(empty).as_py():
            return chunk
    return chunk.filter(pc.invert(empty))


def _is_total(row: Sequence[object]) -> bool:
    label, *sums = [str(cell).strip() for cell in row if cell is not None]
    return (label == "```" or bool(TOTAL.fullmatch(label))) and all(map(NUMBER.fullmatch, sums))


def _sum(column: pa.ChunkedArray) -> float:
    """The sum of a column's cells, or NaN unless all are numbers."""
    try:
        cells = pc.utf8_trim_whitespace(column.cast(pa.large_string()))
        plain = pc.replace_substring_regex(cells, r",(\d{3})\b", r"\1")  # thousands
        numbers = pc.replace_substring(plain, ",", ".").cast(pa.float64())
    except pa.ArrowInvalid:
        return math.nan
    return float(pc.sum(numbers, min_count=0).as_py())
