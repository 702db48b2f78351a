"""A file to read, on disk or in memory, and what the reader has to say about it."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import BinaryIO

import pyarrow as pa

from termlens.core.decoding import ENCODINGS, encoding_of
from termlens.core.inputs import SAMPLE_IT, check_shape
from termlens.tables.choices import Choices, Found

MEGABYTE = 1 << 20
MAX_BYTES = 2048 * MEGABYTE
MAX_CELLS = 250_000_000


@dataclass(frozen=True)
class Source:
    """``notes`` holds each choice made in reading that the user should know of, once."""

    name: str
    size: int
    open: Callable[[], BinaryIO]
    choices: Choices = field(default_factory=Choices)
    found: Found = field(default_factory=Found)
    notes: list[str] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def read_with(self, choices: Choices) -> "Source":
        """The same file, to be read afresh."""
        return Source(self.name, self.size, self.open, choices)

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    @contextmanager
    def utf8(self) -> Iterator[io.BufferedReader]:
        """The file's text in UTF-8, without a byte order mark."""
        encoding = self.found.encoding = self.choices.encoding or self._encoding
        with pa.PythonFile(self.open(), "r") as file:
            text = io.BufferedReader(pa.transcoding_input_stream(file, encoding, "utf-8"), MEGABYTE)
            if text.peek().startswith(codecs.BOM_UTF8):
                text.read(len(codecs.BOM_UTF8))
            yield text

    @contextmanager
    def packed(self, kind: str) -> Iterator[BinaryIO]:
        """The file, for a library to read. Damage makes libraries raise errors of any class."""
        with self.open() as file:
            try:
                yield file
            except MemoryError:
                raise
            except Exception as error:
                raise ValueError(
                    f"It is damaged, protected by a password, or not {kind} "
                    f"({str(error).strip():.200}). Export it again."
                ) from error

    @cached_property
    def _encoding(self) -> str:
        """Judged from the first part of the file that is more than plain ASCII."""
        with self.open() as file:
            start = block = file.read(MEGABYTE)
            while block and block.isascii():
                block = file.read(MEGABYTE)
            found = encoding_of(block + file.read(MEGABYTE) if block else start)
        if not found.startswith(("utf", "cp1252")):
            self.note(f"The encoding was taken to be {ENCODINGS[found]}.")
        return found


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"It holds {size / MEGABYTE:,.0f} MB, and the limit is {MAX_BYTES // MEGABYTE:,} MB. "
            + SAMPLE_IT
        )


def check_cells(rows: int, columns: int) -> None:
    """An empty cell can take no room in a file, but it does in memory."""
    check_shape("It", rows, columns)
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"It has at least {rows:,} rows of {columns:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells. Save only the columns that you need."
        )
