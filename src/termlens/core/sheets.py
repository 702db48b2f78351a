"""Word lists as files: their text, their rows with line numbers, and faults by line."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path

import pyarrow as pa

from termlens.core.csv_lines import csv_lines, quoted
from termlens.core.csv_rows import CsvError, csv_rows
from termlens.core.decoding import decode

MOST_BYTES = 50_000_000
MOST_ENTRIES = 500_000
LONGEST_LINE = 5_000_000  # characters; enough for a whole list with commas between its words
DELIMITERS = ",;\t"
MOST_TITLE_LINES = 30
TOTAL = re.compile(r"(?i)(?:grand )?(?:total[tes]?|totaal|sum|summ[ae]|gesamt|i alt|итого):?")

_LINE_END = re.compile(r"\r\n?|\n")
_DETAIL = re.compile(r'"?(?:# |sep=)')
_QUOTED = re.compile(r'"[^"]*"')


def read_bytes(path: str | PathLike[str], most: int = MOST_BYTES) -> bytes:
    """A file's contents, or just enough of them to show that it is too large."""
    if not isinstance(path, str | PathLike):
        raise TypeError(f"path is {path!r:.80}; give the name of a file.")
    with Path(path).expanduser().open("rb") as file:
        return file.read(most + 1)


def text_of(data: bytes, name: str) -> str:
    if len(data) > MOST_BYTES:
        raise ValueError(f"{name} is over {MOST_BYTES / 1e6:.0f} MB, the limit for a word list.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f'{name} is a workbook or an archive. Save the list as "CSV UTF-8".')
    text = decode(data)
    check_lines(max(text.count("\n"), text.count("\r")))
    if (
        len(text) > LONGEST_LINE
        and max(map(len, text.replace("\r", "\n").split("\n"))) > LONGEST_LINE
    ):
        raise ValueError(
            f"{name} has a line of over {LONGEST_LINE:,} characters, the limit for a word list. "
            "Put each entry on a line of its own."
        )
    return text


def check_lines(count: int) -> None:
    if count > MOST_ENTRIES:
        raise ValueError(f"A word list may have at most {MOST_ENTRIES:,} lines. Shorten it.")


def lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered as an editor shows them."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        check_lines(number)
        if line.strip():
            yield number, line.rstrip("\n")


def header(text: str) -> tuple[list[str], str]:
    """The names on the first line, in lower case, and the character that parts them."""
    _, first = next(lines(text), (0, ""))
    delimiter = max(DELIMITERS, key=first.count)
    names = [name.strip(' ";,').lower() for name in first.split(delimiter)]
    return names, delimiter


def untitled(text: str, is_header: Callable[[str], object]) -> str:
    """``text`` with any title or export details above its header made blank.

    A title must end in an empty row, or entries that were sorted above the header would be lost.
    """
    head = [line.strip() for line in islice(io.StringIO(text, newline=None), MOST_TITLE_LINES)]
    at = next((at for at, line in enumerate(head) if is_header(line)), 0)
    above = [line.strip(DELIMITERS) for line in head[:at] if not _DETAIL.match(line)]
    if above and (above[-1] or any(header(head[at])[1] in _QUOTED.sub("", line) for line in above)):
        return text
    return "\n" * at + _LINE_END.split(text, at)[-1] if at else text


def cells(line: str, delimiter: str) -> list[str]:
    """The cells of one line of CSV."""
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(csv_rows(line, delimiter, strict=True))
    except CsvError:
        raise ValueError("A quotation mark is not closed, or is in the wrong place.") from None


@contextmanager
def at_line(name: str, number: int, line: str) -> Iterator[None]:
    """Say where in a file any ``ValueError`` arose."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}, line {number} ({line!r:.60}): {error}") from None


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """CSV with a byte order mark, without which Excel garbles accents and emoji."""
    columns = [[_LINE_END.sub(" ", cell) for cell in cells] for cells in zip(*rows, strict=True)]
    arrays = [quoted(pa.array(cells, pa.large_string())) for cells in columns]
    return codecs.BOM_UTF8 + csv_lines(arrays)
