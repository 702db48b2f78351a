"""Write rows as CSV, Parquet or JSON Lines, a chunk at a time."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePath
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from termlens.tables.arrow import as_array
from termlens.tables.csv_export import write_csv
from termlens.tables.workbook import Table, write_workbook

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
        file.write(chunk.to_json(orient="records", lines=True, **options).encode())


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
    """A named index as the first columns, since files have no index."""
    named = all(name is not None and name not in frame.columns for name in frame.index.names)
    return frame.reset_index(drop=not named)
