"""Read Excel, SPSS and Stata files."""

import datetime as dt
import zipfile
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from termlens.tables import layout
from termlens.tables.columns import cell_text, text_column
from termlens.tables.source import Source, check_cells, check_size
from termlens.tables.unpacking import workbook_bytes

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

WORKBOOK, LABELLED = "a workbook", "an SPSS or Stata file"
MIN_DATA_ROWS = 10  # a shorter sheet before a longer one is taken for a cover or notes


def excel_chunks(source: Source, sheet: str | int | None) -> Iterator[pa.Table]:
    rows = [
        [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
        for at, row in enumerate(_sheet_rows(source, sheet))
        if at < layout.HEAD_ROWS or row.count("") < len(row)
    ]
    found = layout.find_layout([[*map(cell_text, row)] for row in rows[: layout.HEAD_ROWS]], source)
    cells = zip(*rows[found.start :], strict=True) if rows[found.start :] else [()] * len(rows[0])
    table = pa.table([text_column(column) for column in cells], names=found.names)
    for chunk in layout.data_rows([table], source):
        yield _with_dates(chunk, rows[found.start :])


def _with_dates(table: pa.Table, rows: Sequence[Sequence[object]]) -> pa.Table:
    """Turn back into dates the columns in which every cell was one."""
    for position, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        dates = sum(isinstance(row[position], dt.date) for row in rows)
        if dates and dates == len(column) - column.null_count:
            table = table.set_column(position, name, column.cast(pa.timestamp("us")))
    return table


def _sheet_rows(source: Source, sheet: str | int | None) -> list[list[Any]]:
    import python_calamine as calamine

    with source.packed(WORKBOOK) as file:
        size = workbook_bytes(zipfile.ZipFile(file)) if zipfile.is_zipfile(file) else 0
    check_size(size)
    with source.packed(WORKBOOK) as file:
        book = calamine.CalamineWorkbook.from_filelike(file)
    if sheet is not None:
        return _load(book, _sheet_name(book.sheet_names, sheet), source).to_python()
    names = [
        each.name
        for each in book.sheets_metadata
        if each.visible == calamine.SheetVisibleEnum.Visible
        and each.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    sheets = []
    for name in names or book.sheet_names:
        sheets.append(_load(book, name, source))
        if sheets[-1].height >= MIN_DATA_ROWS:
            break
    if not sheets:
        raise ValueError("It has no sheets. Export it again.")
    chosen = max(sheets, key=lambda each: (each.height >= MIN_DATA_ROWS, each.height * each.width))
    if len(names) > 1:
        source.note(f"Of the sheets {', '.join(map(repr, names))}, {chosen.name!r} was read.")
    return chosen.to_python()


def _load(book: "CalamineWorkbook", name: str, source: Source) -> "CalamineSheet":
    try:
        with source.packed(WORKBOOK):
            return book.get_sheet_by_name(name, load_merged_cells=False)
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


def read_labelled(source: Source) -> pd.DataFrame:
    """An SPSS or Stata file. Codes become their labels in columns where each code has one."""
    import pyreadstat

    read = pyreadstat.read_dta if source.suffix == ".dta" else pyreadstat.read_sav
    with source.packed(LABELLED) as file:
        _, about = read(file, metadataonly=True)
    check_cells(about.number_rows or 0, about.number_columns)
    with source.packed(LABELLED) as file:
        table, about = read(file, dates_as_pandas_datetime=True)
    frame = pd.DataFrame(table).replace("", None)
    for name, labels in about.variable_value_labels.items():
        if frame[name].dropna().isin(labels).all():
            frame[name] = frame[name].map(labels)
    return frame
