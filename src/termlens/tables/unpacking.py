"""How many bytes a packed file's table would take, found without building the table.

These formats store a repeated text once, so a file of kilobytes can stand for gigabytes.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product, starmap
from typing import BinaryIO
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from termlens.tables.source import MAX_BYTES, MEGABYTE

SHORTEST_CELL = len('<c t="s"><v>0</v></c>')

_STRING = re.compile(rb"<(?:\w+:)?si>")
_REFERENCE = re.compile(rb't="s"[^<>]*><(?:\w+:)?v>(\d{1,9})<')
_REPEATS = re.compile(rb'[^<>]*?-repeated="(\d{1,18})"')


def workbook_bytes(archive: ZipFile) -> int:
    size = sum(part.file_size for part in archive.infolist())
    if size > MAX_BYTES:
        return size
    for name in archive.namelist():
        if name == "content.xml":
            size += _repeated_cells(archive.read(name))
        elif name.lower().endswith("sharedstrings.xml"):
            size += _shared_strings(archive, name, size)
    return size


def _repeated_cells(content: bytes) -> int:
    """In OpenDocument, a row or a cell says how many times it occurs."""

    def times(element: bytes) -> int:
        return int(found[1]) if (found := _REPEATS.match(element)) else 1

    return sum(
        (times(row) * times(cell) - 1) * len(cell)
        for row in content.split(b"<table:table-row")
        if b"-repeated" in row
        for cell in row.split(b"<table:table-cell")
        if b"value-type" in cell
    )


def _shared_strings(archive: ZipFile, name: str, size: int) -> int:
    """In Excel, a cell holds the position of its text in one list."""
    lengths = np.array([*map(len, _STRING.split(archive.read(name))[1:]), 0])
    if (at_most := int(lengths.max()) * size // SHORTEST_CELL) + size <= MAX_BYTES:
        return at_most
    total = 0
    for sheet in (each for each in archive.namelist() if "worksheets/" in each):
        with archive.open(sheet) as part:
            for block in iter(partial(part.read, 4 * MEGABYTE), b""):
                places = np.fromiter(map(int, _REFERENCE.findall(block)), int)
                total += int(lengths.take(places, mode="clip").sum())
    return total


def parquet_bytes(file: BinaryIO, about: pq.FileMetaData) -> int:
    """An estimate if the table is surely within the limit, or else a count."""
    # A row group's own account of its columns is left alone: if damaged, Arrow aborts on it.
    columns = map(about.schema.column, range(about.num_columns))
    texts = [column for column in columns if column.physical_type == "BYTE_ARRAY"]
    paths = [column.path for column in texts]
    coded = pq.ParquetFile(file, metadata=about, read_dictionary=paths, buffer_size=MEGABYTE)

    def batches(group: int, column: pq.ColumnSchema, rows: int) -> Iterator[pa.Array]:
        with suppress(OSError):  # a delta encoding has no dictionary, and damage shows on reading
            for batch in coded.iter_batches(rows, [group], [column.path]):
                yield from _dictionaries(batch.column(0))

    def counted(group: int, column: pq.ColumnSchema) -> int:
        parts = batches(group, column, 1 << 16)
        used = (pc.binary_length(part.dictionary).take(part.indices) for part in parts)
        return sum(pc.sum(lengths, min_count=0).as_py() for lengths in used)

    def likely_and_most(group: int, column: pq.ColumnSchema) -> tuple[float, int]:
        first = next(batches(group, column, 1), None)  # it comes with the whole dictionary
        if first is None or not len(first.dictionary) or column.max_repetition_level:
            return (size := counted(group, column)), size
        lengths = np.asarray(pc.binary_length(first.dictionary))
        rows = about.row_group(group).num_rows
        return lengths.mean() * rows, int(lengths.max()) * rows

    groups = range(about.num_row_groups)
    chunks = list(product(groups, texts))
    likely, most = np.reshape([*starmap(likely_and_most, chunks)], (-1, 2)).T
    spelled = likely.sum() if most.sum() <= MAX_BYTES else sum(starmap(counted, chunks))
    return int(max(spelled, sum(about.row_group(at).total_byte_size for at in groups)))


def _dictionaries(cells: pa.Array) -> Iterator[pa.Array]:
    if pa.types.is_dictionary(cells.type):
        yield cells
    elif pa.types.is_nested(cells.type):
        for inner in cells.flatten() if pa.types.is_struct(cells.type) else [cells.values]:
            yield from _dictionaries(inner)
