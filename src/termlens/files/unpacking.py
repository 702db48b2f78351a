"""How many bytes a packed file's table would take, found without building the table.

These formats store a repeated text once, so a file of kilobytes can stand for gigabytes.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import starmap
from typing import BinaryIO
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from termlens.files.source import MAX_BYTES, MEGABYTE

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
    paths = [about.schema.column(at).path for at in range(about.num_columns)]
    coded = pq.ParquetFile(file, metadata=about, read_dictionary=paths, buffer_size=MEGABYTE)

    def batches(group: int, chunk: pq.ColumnChunkMetaData, rows: int) -> Iterator[pa.Array]:
        for batch in coded.iter_batches(rows, [group], [chunk.path_in_schema]):
            yield from _dictionaries(batch.column(0))

    def likely_and_most(group: int, chunk: pq.ColumnChunkMetaData) -> tuple[float, int]:
        first = next(batches(group, chunk, 1), None)  # it comes with the whole dictionary
        if first is None or not len(first.dictionary):
            return (size := counted(group, chunk)), size
        lengths = np.asarray(pc.binary_length(first.dictionary))
        return lengths.mean() * chunk.num_values, int(lengths.max()) * chunk.num_values

    def counted(group: int, chunk: pq.ColumnChunkMetaData) -> int:
        parts = batches(group, chunk, 1 << 16)
        used = (pc.binary_length(part.dictionary).take(part.indices) for part in parts)
        return sum(pc.sum(lengths, min_count=0).as_py() for lengths in used)

    groups = [*map(about.row_group, range(about.num_row_groups))]
    size = sum(group.total_byte_size for group in groups)
    chunks = [(at, group.column(n)) for at, group in enumerate(groups) for n in range(len(paths))]
    chunks = [(at, chunk) for at, chunk in chunks if _may_expand(chunk)]
    likely, most = np.reshape([*starmap(likely_and_most, chunks)], (-1, 2)).T
    spelled = likely if size + most.sum() <= MAX_BYTES else np.array([*starmap(counted, chunks)])
    stored = [chunk.total_uncompressed_size for _, chunk in chunks]
    return int(size + (spelled - stored).clip(0).sum())


def _may_expand(chunk: pq.ColumnChunkMetaData) -> bool:
    # Arrow cannot keep the dictionary of a column that goes on in a delta encoding.
    is_delta = any("DELTA" in name for name in chunk.encodings)
    return chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page and not is_delta


def _dictionaries(cells: pa.Array) -> Iterator[pa.Array]:
    if pa.types.is_dictionary(cells.type):
        yield cells
    elif pa.types.is_nested(cells.type):
        for inner in cells.flatten() if pa.types.is_struct(cells.type) else [cells.values]:
            yield from _dictionaries(inner)
