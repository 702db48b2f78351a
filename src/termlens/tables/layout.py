"""Find the table among the titles, notes, totals and empty rows that people put around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import median_low

import pyarrow as pa
import pyarrow.compute as pc

from termlens.tables.columns import MISSING_MARKS
from termlens.tables.source import Source, check_cells

Row = Sequence[str]

HEAD_ROWS = 200
MAX_TITLE_ROWS = 30
MAX_SUBHEADERS = 2  # survey tools put the question and an import key under each name
MAX_NAME_WORDS = 3
HEADER_FILL = 0.5  # a header fills more than this share of the cells that a usual row does

_NUMBER = re.compile(r"\s*[-+]?\d[\d.,\s]*+(?:[eE][-+]?\d+\s*)?")
_TOTAL = re.compile(r"(?i)(?:grand )?(?:total[tes]?|totaal|sum|summ[ae]|gesamt|i alt|итого):?|```")


@dataclass(frozen=True)
class Layout:
    """``names`` has one entry for each column, and the data starts at row ``start``."""

    names: list[str]
    start: int


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def is_wordy(row: Row) -> bool:
    return any(len(cell.split()) > MAX_NAME_WORDS for cell in row)


def header_row(rows: Sequence[Row]) -> int:
    """The position of the first row of the table, among the first ``rows`` of a file."""
    widths = [width for row in rows if (width := filled(row))]
    if not widths:
        raise ValueError("It is empty. Export the table again.")
    usual = median_low(widths[len(widths) // 2 :])
    heads = [at for at, row in enumerate(rows) if _could_head(row, usual)]
    first = next((at for at in heads if not _is_detail(rows[at])), heads[0])
    block = list(takewhile(filled, rows[first:]))
    below = [at for at in range(first + len(block), len(rows)) if filled(rows[at])]
    if below[1:] and below[0] <= MAX_TITLE_ROWS and _is_title(block, [rows[at] for at in below]):
        return below[0]
    return first


def _could_head(row: Row, usual: int) -> bool:
    # pandas and R leave the column of row labels unnamed.
    labelled = len(row) > 1 and filled(row[1:]) == len(row) - 1
    return (len(row) if labelled else filled(row)) > HEADER_FILL * usual


def _is_detail(row: Row) -> bool:
    """Whether a row is such as "# Exported: today"."""
    return filled(row) == 1 and row[0].startswith("# ") and ": " in row[0]


def _is_title(block: Sequence[Row], below: Sequence[Row]) -> bool:
    """Whether rows as wide as a table's, and ended by an empty row, still only introduce it."""
    header, body = below[0], below[1:]
    if any(map(_NUMBER.fullmatch, header)):
        return False
    if filled(header) > max(map(filled, block)) or all(row[0].endswith(":") for row in block):
        return True
    if filled(header) == 1:
        return len(block) == 1 and len("".join(header).split()) == 1 < len(block[0][0].split())
    return any(_is_remark(header, column) for column in _number_columns(body))


def _cell(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _is_remark(row: Row, column: int) -> bool:
    cell = _cell(row, column)
    return bool(cell) and cell.lower() not in MISSING_MARKS and not _NUMBER.fullmatch(cell)


def _number_columns(rows: Sequence[Row]) -> list[int]:
    return [
        column
        for column in range(max(map(len, rows), default=0))
        if not any(_is_remark(row, column) for row in rows)
        and any(_NUMBER.fullmatch(_cell(row, column)) for row in rows)
    ]


def find_layout(rows: Sequence[Row], source: Source) -> Layout:
    """The column names and first data row, given the first ``rows`` of a file."""
    at = header_row(rows)
    header = rows[at]
    check_cells(1, len(header))
    if any(filled(row) > 1 for row in rows[:at]):
        source.note(f"Row {at + 1} was taken as the header, and the rows above it were left out.")
    numbers = _number_columns(rows[at + 1 + MAX_SUBHEADERS :] or rows[at + 1 :])
    if numbers and is_wordy(header) and all(_NUMBER.fullmatch(_cell(header, n)) for n in numbers):
        source.note("The first row holds data rather than names, so the columns are numbered.")
        return Layout(_names([""] * len(header)), at)
    start = at + 1
    for row in rows[start : start + MAX_SUBHEADERS]:
        if not _describes_columns(row, numbers):
            break
        start += 1
        source.note(f"Row {start} describes the columns rather than holding data; it was left out.")
    return Layout(_names(header), start)


def _describes_columns(row: Row, numbers: list[int]) -> bool:
    """Whether a row has words over columns of numbers, and is not one odd answer among them."""
    if filled(row) > 1 and not "".join(row).strip("- "):  # a rule, or no units
        return True
    remarks = sum(_is_remark(row, column) for column in numbers)
    if not remarks or any(map(_NUMBER.fullmatch, row)):
        return False
    return remarks > 1 or 2 * filled(row) <= len(row) or any('"ImportId"' in cell for cell in row)


def _names(header: Row) -> list[str]:
    """Distinct names; an unnamed column gets its number."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"(column {position})"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def data_rows(chunks: Iterable[pa.Table], source: Source) -> Iterator[pa.Table]:
    """``chunks`` without their empty rows, or a last row of totals."""
    last = None
    for chunk in map(_without_empty_rows, chunks):
        if last is None or len(chunk):
            if last is not None:
                yield last
            last = chunk
    if last is not None:
        if len(last) > 1 and _is_total([column[-1].as_py() for column in last.columns]):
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
    # Beside a single number, "Total" could be somebody's answer.
    return len(row) > 2 and bool(_TOTAL.fullmatch(label)) and all(map(_NUMBER.fullmatch, sums))
