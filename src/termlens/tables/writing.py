"""Write rows as CSV, Parquet or JSON Lines, a chunk at a time."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePath
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from termlens.tables.arrow import as_array, as_text
from termlens.tables.csv_export import write_csv
from termlens.tables.xlsx.contents import Table
from termlens.tables.xlsx.workbook import write_workbook

Writer = Callable[[Iterable[pd.DataFrame], BinaryIO], None]


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.table(
        [as_array(cells) for _, cells in frame.items()], names=[*map(str, frame.columns)]
    )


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
        plain = pd.DataFrame({str(name): _for_json(cells) for name, cells in chunk.items()})
        file.write(plain.to_json(orient="records", lines=True, **options).encode())


def _for_json(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    array = as_array(cells)
    if pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type):
        array = as_text(cells)
    if pa.types.is_large_string(array.type):
        return pd.Series(array.to_numpy(zero_copy_only=False), dtype=object)
    return (cells.astype(float) if cells.dtype.kind == "f" else cells).reset_index(drop=True)


WRITERS: dict[str, Writer] = {
    ".csv": write_csv,
    ".tsv": partial(write_csv, separator="\t"),
    ".parquet": _parquet,
    ".jsonl": _json_lines,
    ".xlsx": lambda chunks, file: write_workbook({"Documents": Table(chunks)}, file),
}


def writer_for(name: str) -> Writer:
    if (suffix := PurePath(name).suffix.lower()) not in WRITERS:
        raise ValueError(f"Cannot write {name!r}: its name must end in {', '.join(WRITERS)}.")
    return WRITERS[suffix]


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The index's named levels as the first columns, since files have no index."""
    taken, levels = {*map(str, frame.columns)}, {}
    for at, name in enumerate(frame.index.names):
        if name is not None and str(name) not in taken:
            levels[str(name)] = pd.Series(frame.index.get_level_values(at))
            taken.add(str(name))
    rows = frame.reset_index(drop=True)
    return pd.concat([pd.DataFrame(levels), rows], axis="columns") if levels else rows
