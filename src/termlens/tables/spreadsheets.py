"""Read a sheet of an Excel or OpenDocument workbook."""

import datetime as dt
import zipfile
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from termlens.tables import layout, ods_merges
from termlens.tables.columns import cell_text, text_column
from termlens.tables.headers import is_wordy
from termlens.tables.source import Source, check_size
from termlens.tables.unpacking import workbook_bytes

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

KIND = "a workbook"
FEW_TEXTS, MANY_TEXTS = 10, 1000  # rows with written text
RIVAL = 3  # a later sheet is preferred only if it has this many times as much text


def excel_chunks(source: Source) -> Iterator[pa.Table]:
    sheet = _chosen_sheet(source)
    source.found.sheet = sheet.name
    rows = sheet.to_python()
    head = [[*map(cell_text, _with_integers(row))] for row in rows[: layout.HEAD_ROWS]]
    found = layout.find_layout(head, source, above=sheet.start[0] if sheet.start else 0)
    _fill_merged(rows, sheet, _merged_ranges(sheet, source), found.start)
    rows = [_with_integers(row) for row in rows[found.start :] if row.count("") < len(row)]
    cells = zip(*rows, strict=True) if rows else [()] * len(found.names)
    table = pa.table([text_column(column) for column in cells], names=found.names)
    for chunk in layout.data_rows([table], source):
        yield _with_dates(chunk, rows)


def _merged_ranges(sheet: "CalamineSheet", source: Source) -> list[ods_merges.Range]:
    if source.suffix != ".ods":
        return sheet.merged_cell_ranges or []
    with source.packed(KIND) as file:
        return ods_merges.merged_ranges(file, sheet.name)


def _with_integers(row: Sequence[Any]) -> list[Any]:
    return [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]


def _fill_merged(
    rows: list[list[Any]], sheet: "CalamineSheet", merged: list[ods_merges.Range], start: int
) -> None:
    """Give the value of a cell merged downwards to each row of data that it spans."""
    top, left = sheet.start or (0, 0)
    done: dict[int, int] = {}  # by column, so that overlapping ranges cost nothing more
    for (first, column), (last, _) in sorted(merged):
        first, column, last = first - top, column - left, last - top
        if done.get(column, start) <= first < len(rows) and 0 <= column < len(rows[first]):
            done[column] = last + 1
            for row in rows[first + 1 : last + 1]:
                if row.count("") < len(row):  # an empty row only made room for a long text
                    row[column] = rows[first][column]


def _with_dates(table: pa.Table, rows: Sequence[Sequence[object]]) -> pa.Table:
    """Turn back into dates the columns in which every cell was one."""
    for position, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        dates = sum(isinstance(row[position], dt.date) for row in rows)
        if dates and dates == len(column) - column.null_count:
            table = table.set_column(position, name, column.cast(pa.timestamp("us")))
    return table


def _chosen_sheet(source: Source) -> "CalamineSheet":
    import python_calamine as calamine

    with source.packed(KIND) as file:
        size = workbook_bytes(zipfile.ZipFile(file)) if zipfile.is_zipfile(file) else 0
    check_size(size)
    with source.packed(KIND) as file:
        book = calamine.CalamineWorkbook.from_filelike(file)
    source.found.sheets = book.sheet_names
    if source.choices.sheet is not None:
        return _load(book, _sheet_name(book.sheet_names, source.choices.sheet), source)
    names = [
        each.name
        for each in book.sheets_metadata
        if each.visible == calamine.SheetVisibleEnum.Visible
        and each.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    chosen = _likeliest(book, names or book.sheet_names, source)
    if len(names) > 1:
        source.note(f"Of the sheets {', '.join(map(repr, names))}, {chosen.name!r} was read.")
    return chosen


def _likeliest(book: "CalamineWorkbook", names: list[str], source: Source) -> "CalamineSheet":
    """The sheet of answers, rather than a cover, a summary or a list of the questions."""
    sheets: list[tuple[float, CalamineSheet]] = []
    most = 0.0
    for name in names:
        try:
            sheet = _load(book, name, source)
        except ValueError:
            if most < FEW_TEXTS:
                raise
            continue
        sheets.append((texts := _rows_with_text(sheet), sheet))
        if (most := max(most, texts)) >= MANY_TEXTS:
            break
    if not sheets:
        raise ValueError("It has no sheets. Export it again.")
    if most >= FEW_TEXTS:
        return next(sheet for texts, sheet in sheets if RIVAL * texts >= most)
    return max(sheets, key=lambda each: each[1].height * min(each[1].width, 2) + 5 * each[0])[1]


def _rows_with_text(sheet: "CalamineSheet") -> float:
    """An estimate, from the first rows."""
    head = sheet.to_python(nrows=layout.HEAD_ROWS)
    wordy = sum(is_wordy([cell for cell in row if isinstance(cell, str)]) for row in head)
    return wordy * sheet.height / max(len(head), 1)


def _load(book: "CalamineWorkbook", name: str, source: Source) -> "CalamineSheet":
    try:
        with source.packed(KIND):
            return book.get_sheet_by_name(name, load_merged_cells=source.suffix != ".ods")
    except ValueError as error:
        if "Cell limit exceeded" not in str(error):
            raise
        raise ValueError(
            f"The sheet {name!r} spans more than the limit of 100,000,000 cells. "
            "Delete the rows and columns beyond the table."
        ) from error


def _sheet_name(names: list[str], sheet: str | int) -> str:
    for position, name in enumerate(names):
        if sheet in (position, name) or str(sheet).strip().casefold() == name.strip().casefold():
            return name
    raise ValueError(f"sheet is {sheet!r}; choose one of {', '.join(map(repr, names))}.")
