"""Write a table as CSV for a spreadsheet, a chunk at a time."""

import codecs
import io
from collections.abc import Iterable
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.cells import guarded
from termlens.core.csv_lines import csv_lines, quoted
from termlens.tables.arrow import spelled
from termlens.tables.blocks import in_blocks


def write_csv(chunks: Iterable[pd.DataFrame], file: BinaryIO, separator: str = ",") -> None:
    """Text is guarded so that no spreadsheet runs it as a formula."""
    file.write(codecs.BOM_UTF8)  # without it, Excel reads UTF-8 as Windows-1252
    for number, chunk in enumerate(chunks):
        if not number:
            names = spelled(pd.Series([*map(str, chunk.columns)], dtype=object), _cells)
            file.write(csv_lines([names[at : at + 1] for at in range(len(names))], separator))
        file.writelines(in_blocks(chunk, lambda rows, _: _lines(rows, separator)))


def _lines(rows: pd.DataFrame, separator: str) -> memoryview:
    return csv_lines([spelled(cells, _cells) for _, cells in rows.items()], separator)


def _cells(values: pa.Array) -> pa.Array:
    if pa.types.is_large_string(values.type):
        return quoted(guarded(values))
    if pa.types.is_boolean(values.type):
        values = pc.if_else(values, "True", "False")
    cells = values.cast(pa.large_string())
    if pa.types.is_timestamp(values.type):
        return pc.replace_substring_regex(cells, r"\.0+(\D|$)", r"\1")
    return cells


def table_csv(table: pd.DataFrame) -> bytes:
    write_csv([table], file := io.BytesIO())
    return file.getvalue()
