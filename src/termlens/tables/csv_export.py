"""Write a table as CSV for a spreadsheet, a chunk at a time."""

import codecs
import io
from collections.abc import Iterable
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.cells import guard_table
from termlens.core.csv_lines import csv_lines
from termlens.tables.arrow import as_array, as_text


def write_csv(chunks: Iterable[pd.DataFrame], file: BinaryIO, separator: str = ",") -> None:
    """Text is guarded so that no spreadsheet runs it as a formula."""
    file.write(codecs.BOM_UTF8)  # without it, Excel reads UTF-8 as Windows-1252
    for number, chunk in enumerate(map(guard_table, chunks)):
        if not number:
            file.write(csv_lines([pa.array([str(name)]) for name in chunk.columns], separator))
        file.write(csv_lines([_cells(cells) for _, cells in chunk.items()], separator))


def _cells(cells: "pd.Series[Any]") -> pa.Array:
    if cells.dtype.kind in "iuf":
        return as_array(cells)
    if cells.dtype.kind == "M":
        return pc.replace_substring_regex(as_array(cells).cast(pa.string()), r"\.0+(\D|$)", r"\1")
    return as_text(cells)


def table_csv(table: pd.DataFrame) -> bytes:
    write_csv([table], file := io.BytesIO())
    return file.getvalue()
