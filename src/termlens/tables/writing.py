"""Write rows as CSV, Parquet or JSON Lines, a chunk at a time."""

import codecs
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from termlens.core.cells import guard_table
from termlens.tables.workbook import write_workbook
from termlens.text.corpus import as_strings

Writer = Callable[[Iterable[pd.DataFrame], BinaryIO], None]


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.table([_array(cells) for _, cells in frame.items()], names=[*map(str, frame.columns)])


def _array(cells: "pd.Series[Any]") -> pa.Array:
    try:
        array = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, UnicodeError, TypeError, OverflowError):  # cells of mixed types
        return _text(cells)
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    is_text = pa.types.is_null(array.type) or pa.types.is_string(array.type)
    return array.cast(pa.large_string()) if is_text else array


def _text(cells: "pd.Series[Any]") -> pa.Array:
    return pc.if_else(cells.isna().to_numpy(), None, as_strings(cells))


def _csv_cells(cells: "pd.Series[Any]") -> pa.Array:
    if cells.dtype.kind in "iuf":
        return _array(cells)
    if cells.dtype.kind == "M":
        return pc.replace_substring_regex(_array(cells).cast(pa.string()), r"\.0+(\D|$)", r"\1")
    return _text(cells)


def _delimited(separator: str) -> Writer:
    def write(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
        file.write(codecs.BOM_UTF8)  # without it, Excel reads UTF-8 as Windows-1252
        for number, chunk in enumerate(map(guard_table, chunks)):
            columns = [_csv_cells(cells) for _, cells in chunk.items()]
            options = pyarrow.csv.WriteOptions(include_header=not number, delimiter=separator)
            pyarrow.csv.write_csv(pa.table(columns, [*map(str, chunk.columns)]), file, options)

    return write


def _parquet(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    tables = map(_as_arrow, chunks)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table.cast(first.schema))


def _json_lines(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    options: dict[str, Any] = {"date_format": "iso", "double_precision": 15, "force_ascii": False}
    for chunk in filter(len, chunks):
        file.write(chunk.to_json(orient="records", lines=True, **options).encode())


WRITERS: dict[str, Writer] = {
    ".csv": _delimited(","),
    ".tsv": _delimited("\t"),
    ".parquet": _parquet,
    ".jsonl": _json_lines,
    ".xlsx": lambda chunks, file: write_workbook({"Documents": chunks}, file),
}


def writer_for(name: str) -> Writer:
    if (suffix := PurePath(name).suffix.lower()) not in WRITERS:
        raise ValueError(f"Cannot write {name!r}: its name must end in {', '.join(WRITERS)}.")
    return WRITERS[suffix]


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index as the first columns, since files have no index."""
    named = all(name is not None and name not in frame.columns for name in frame.index.names)
    return frame.reset_index(drop=not named)
