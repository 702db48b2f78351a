"""Read Parquet files, whole or a chunk at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from termlens.tables.arrow import with_exact_ids
from termlens.tables.source import MEGABYTE, Source, check_cells, check_size
from termlens.tables.unpacking import parquet_bytes

KIND = "a Parquet file"


def read_parquet(source: Source) -> pd.DataFrame:
    with source.packed(KIND) as file:
        about = pq.read_metadata(file)
    check_cells(about.num_rows, about.num_columns)
    with source.packed(KIND) as file:
        size = parquet_bytes(file, about)
    check_size(size)
    with source.packed(KIND) as file:
        table = pq.ParquetFile(file, metadata=about).read()
        return with_exact_ids(table.to_pandas(), table)


def stream_parquet(
    source: Source, most_rows: int, most_bytes: int
) -> tuple[int, Iterator[pd.DataFrame]]:
    """The number of rows, and chunks of about that many rows or bytes."""
    with source.packed(KIND) as file:
        about = pq.read_metadata(file)
    check_cells(1, about.num_columns)
    with source.packed(KIND) as file:
        size = parquet_bytes(file, about) + 8 * about.num_rows * about.num_columns
    batch_rows = min(most_rows, 1 + about.num_rows * most_bytes // max(size, 1))

    def chunks() -> Iterator[pd.DataFrame]:
        pa.array(pd.PeriodIndex([], freq="M"))  # pandas then tells Arrow of periods and intervals
        with source.packed(KIND) as file:
            parquet = pq.ParquetFile(file, buffer_size=MEGABYTE, pre_buffer=False)
            empty = [parquet.schema_arrow.empty_table()]
            indexes, done = (parquet.schema_arrow.pandas_metadata or {}).get("index_columns", []), 0
            for batch in parquet.iter_batches(batch_rows) if about.num_rows else empty:
                chunk = batch.to_pandas(ignore_metadata=True, types_mapper=_same_in_every_chunk)
                yield _index_first(chunk, indexes, done)
                done += len(chunk)

    return about.num_rows, chunks()


def _index_first(chunk: pd.DataFrame, indexes: list[Any], done: int) -> pd.DataFrame:
    """A named pandas index as the first columns. An unnamed one is left out."""
    for index in reversed(indexes):
        if isinstance(index, str):
            cells = chunk.pop(index)
            if not index.startswith("__index_level_"):
                chunk.insert(0, index, cells)
        elif index["name"] is not None and index["name"] not in chunk:  # a range is only described
            places = np.arange(done, done + len(chunk))
            chunk.insert(0, index["name"], index["start"] + index["step"] * places)
    return chunk


def _same_in_every_chunk(kind: pa.DataType) -> pd.ArrowDtype | None:
    """Arrow's own type, where NumPy's would depend on whether a chunk has missing values."""
    is_stable = pa.types.is_floating(kind) or pa.types.is_timestamp(kind)
    return None if is_stable or isinstance(kind, pa.BaseExtensionType) else pd.ArrowDtype(kind)
