"""A file to read, on disk or in memory, and what the reader has to say about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import BinaryIO

from termlens.core.decoding import encoding_of

MEGABYTE = 1 << 20
MAX_BYTES = 2048 * MEGABYTE
MAX_COLUMNS = 20_000


@dataclass(frozen=True)
class Source:
    """``notes`` holds each choice made in reading that the user should know of, once."""

    name: str
    size: int
    open: Callable[[], BinaryIO]
    notes: list[str] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def encoding(self) -> str:
        """Judged from the first part of the file that is more than plain ASCII."""
        with self.open() as file:
            start = block = file.read(MEGABYTE)
            while block and block.isascii():
                block = file.read(MEGABYTE)
            return encoding_of(block + file.read(MEGABYTE) if block else start)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"It holds {size / MEGABYTE:,.0f} MB, and the limit is {MAX_BYTES // MEGABYTE:,} MB. "
            "Explore a sample of it, then apply the project to all of it with `termlens score`, "
            "which streams CSV, JSON Lines and Parquet files of any size."
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"It has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save one document in each row, with only the columns that you need."
        )
