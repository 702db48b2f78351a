"""Read Excel, JSON, SPSS and Stata files."""

import datetime as dt
import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from types import NoneType
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.files import layout
from termlens.files.source import MEGABYTE, Source, check_size, check_width

JSON_BLOCK_CHARACTERS = 8 * MEGABYTE
MAX_SHEET_CELLS = 100_000_000
MIN_DATA_ROWS = 10  # a shorter sheet before a longer one is taken for a cover or notes

_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def _text(cell: object) -> str:
    """A cell as a CSV file would hold it, so that every format gets its types the same way."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list):
        return json.dumps(cell, ensure_ascii=False)
    return "" if cell is None or cell != cell else str(cell)


def _text_column(cells: Sequence[object]) -> pa.Array:
    with suppress(pa.ArrowException, UnicodeError, OverflowError):
        if set(map(type, cells)) - {NoneType} in ({str}, {int}):
            array = pa.array(cells).cast(pa.large_string())
            return pc.if_else(pc.equal(array, ""), None, array)
    texts = [_text(cell) or None for cell in cells]
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeEncodeError:  # half an emoji, left where a text was cut short
        return pa.array([text and text.encode(errors="replace") for text in texts], "large_string")


def excel_chunks(source: Source, sheet: str | int | None) -> Iterator[pa.Table]:
    rows = [
        [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
        for row in _sheet_rows(source, sheet)
    ]
    found = layout.find_layout([list(map(_text, row)) for row in rows[: layout.HEAD_ROWS]], source)
    cells = zip(*rows[found.start :], strict=True) if rows[found.start :] else [()] * len(rows[0])
    table = pa.table([_text_column(column) for column in cells], names=found.names)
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

    try:
        _check_workbook(source)
        with source.open() as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        if sheet is not None:
            return load(_sheet_name(book.sheet_names, sheet)).to_python()
        names = [
            each.name
            for each in book.sheets_metadata
            if each.visible == calamine.SheetVisibleEnum.Visible
            and each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        sheets = []
        for name in names or book.sheet_names:
            sheets.append(load(name))
            if sheets[-1].height >= MIN_DATA_ROWS:
                break
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"It is damaged, protected by a password, or not a workbook ({error}). "
            "Open it in a spreadsheet and save it again as .xlsx or .csv."
        ) from error
    chosen = max(sheets, key=lambda each: (each.height >= MIN_DATA_ROWS, each.height * each.width))
    if len(names) > 1:
        source.note(f"Of the sheets {', '.join(map(repr, names))}, {chosen.name!r} was read.")
    return chosen.to_python()


def _sheet_name(names: list[str], sheet: str | int) -> str:
    for position, name in enumerate(names):
        if sheet in (position, name) or str(sheet).strip().casefold() == name.strip().casefold():
            return name
    raise ValueError(f"sheet is {sheet!r}; choose one of {', '.join(map(repr, names))}.")


def _check_workbook(source: Source) -> None:
    """Refuse a small file that would fill the memory once unpacked."""
    with source.open() as file:
        if not zipfile.is_zipfile(file):
            return
        archive = zipfile.ZipFile(file)
        check_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last and _column_number(last[1]) * int(last[2]) > MAX_SHEET_CELLS:
                raise ValueError(
                    f"A sheet reaches to cell {(last[1] + last[2]).decode()}, and the limit is "
                    f"{MAX_SHEET_CELLS:,} cells. Delete the rows and columns beyond the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def json_chunks(source: Source) -> Iterator[pa.Table]:
    """One object a line, or one array of objects. Nested objects give columns such as "a.b"."""
    with io.TextIOWrapper(source.open(), source.encoding()) as file:
        is_array = file.read(MEGABYTE).lstrip().startswith("[")
        file.seek(0)
        if is_array:
            check_size(source.size)
            yield _records_table(_json_value(file.read(), 1))
            return
        number = 1
        while lines := file.readlines(JSON_BLOCK_CHARACTERS):
            yield _records_table(
                [_json_value(line, at) for at, line in enumerate(lines, number) if line.strip()]
            )
            number += len(lines)


def _json_value(text: str, line: int) -> Any:
    try:
        return json.loads(text.rstrip().removesuffix(","))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"Line {line + error.lineno - 1:,} is not valid JSON ({error.msg}). "
            "Give one object on each line, or one array of objects."
        ) from error
    except RecursionError as error:
        raise ValueError(f"Line {line:,} is nested too deeply. Give flat objects.") from error


def _records_table(records: Sequence[object]) -> pa.Table:
    rows = [_flat(record) if isinstance(record, dict) else {"text": record} for record in records]
    names = dict.fromkeys(name for row in rows for name in row)
    check_width(len(names))
    return pa.table({name: _text_column([row.get(name) for row in rows]) for name in names})


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    if dict not in map(type, record.values()):
        return record
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update({f"{name}.{inner}": cell for inner, cell in _flat(value).items()})
        else:
            flat[name] = value
    return flat


def read_labelled(source: Source) -> pd.DataFrame:
    """An SPSS or Stata file. Codes become their labels in columns where each code has one."""
    import pyreadstat

    read = pyreadstat.read_dta if source.suffix == ".dta" else pyreadstat.read_sav
    try:
        with source.open() as file:
            table, about = read(file, dates_as_pandas_datetime=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(
            f"It is damaged, or not an SPSS or Stata file ({error}). Export it again."
        ) from error
    frame = pd.DataFrame(table).replace("", None)
    for name, labels in about.variable_value_labels.items():
        if frame[name].dropna().isin(labels).all():
            frame[name] = frame[name].map(labels)
    return frame
