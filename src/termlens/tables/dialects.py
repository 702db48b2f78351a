"""How a delimited file parts and quotes its cells, found from its first rows."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.csv_rows import CsvError, csv_rows, ends_in_quotes
from termlens.tables import layout
from termlens.tables.headers import is_wordy

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;,|"
ONE_COLUMN = "\x1f"  # a separator that no text holds
REGULAR = 0.8  # the share of rows that must be as long as a header found below the first line
FEW_ROWS = 5
HINT = re.compile(r'"?sep=(.)"?[\r\n]')


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True
    spaced: bool = False  # a space follows each separator

    @property
    def _options(self) -> dict[str, Any]:
        quoting = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return {"quoting": quoting, "skipinitialspace": self.spaced}

    def reader(self, text: str, strict: bool = False) -> "Reader":
        return csv_rows(text, self.separator, strict=strict, **self._options)

    def head(self, text: str) -> list[list[str]]:
        return list(islice(self.reader(text), layout.HEAD_ROWS))

    def ends_in_quotes(self, text: str) -> bool:
        return ends_in_quotes(text, self.separator, **self._options)

    def whole_rows(self, data: bytes) -> int:
        """How many bytes at the start of ``data`` are rows whose quotation marks all close."""
        if not self.quoted:
            return max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
        separator = f"\\x{ord(self.separator):02x}"
        plain, space = f"[^{separator}\\r\\n]", " " * self.spaced
        unquoted = f'[^"{space}{separator}\\r\\n]{plain}*'
        opens_with_a_quotation = f'"[^"{separator}\\r\\n]*"[^"{separator}\\r\\n]{plain}*'
        cell = f'{space and " *"}(?:"(?:[^"]|"")*" *|{unquoted}|{opens_with_a_quotation}|)'
        row = f"{cell}(?:{separator}{cell})*"
        rows = f"^(?:{row}[\\r\\n])*"
        # Arrow confirms a match ten times faster than it finds where one ends.
        for end in _likely_ends(data):
            if not self.spaced and self._follows_rfc_4180(np.frombuffer(data, np.uint8, end)):
                return end
            if pc.match_substring_regex(pa.scalar(data[:end]), f"{rows}$").as_py():
                return end
        rest = pc.replace_substring_regex(pa.scalar(data), rows, "", max_replacements=1)
        return len(data) - len(rest.as_py())

    def _follows_rfc_4180(self, data: "np.ndarray[Any, Any]") -> bool:
        """Whether each pair of quotation marks is at a cell's edges, or beside another pair."""
        marks = np.flatnonzero(data == ord('"'))
        is_edge = np.zeros(256, bool)
        is_edge[list(f'{self.separator}"\r\n'.encode())] = True
        # Before the first byte comes the last, which ends a line.
        outside = np.concatenate([data[marks[::2] - 1], data[marks[1::2] + 1]])
        return len(marks) % 2 == 0 and bool(is_edge[outside].all())


def _likely_ends(data: bytes) -> Iterator[int]:
    """The last line end, then the last before the final quotation mark, if it opened a cell."""
    for limit in (len(data), data.rfind(b'"')):
        if limit > 0 and (end := data.rfind(b"\n", 0, limit) + 1):
            yield end


def find_dialect(text: str, plain_text: bool, is_cut: bool = False) -> Dialect:
    """The separator under which most rows are as long as their header.

    ``is_cut`` says that the file goes on after ``text``.
    """
    if hint := HINT.match(text):
        return Dialect(hint[1])
    dialects = [_refine(separator, text, is_cut) for separator in SEPARATORS if separator in text]
    fits = {dialect: _fit(dialect, text, plain_text) for dialect in dialects}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and any(fits[best]) else _refine(ONE_COLUMN, text, is_cut)


def _refine(separator: str, text: str, is_cut: bool) -> Dialect:
    dialect = Dialect(separator)
    if separator in ("\t", ONE_COLUMN) and not _quotes_cells(dialect, text, is_cut):
        return replace(dialect, quoted=False)
    rows = dialect.head(text)
    if not any(map(layout.filled, rows)):
        return dialect
    _, *others = rows[layout.header_row(rows)]
    return replace(dialect, spaced=bool(others) and all(cell[:1] == " " for cell in others))


def _quotes_cells(dialect: Dialect, text: str, is_cut: bool) -> bool:
    """False for a file that was written with no quoting, and whose texts hold quotation marks."""
    reader = dialect.reader(text, strict=True)
    try:
        list(reader)
    except CsvError as error:
        return is_cut and "end of data" in str(error)
    return True


def _fit(dialect: Dialect, text: str, plain_text: bool) -> tuple[float, int]:
    """The share of rows that are as long as the header, then that length; zeros for no table."""
    head = dialect.head(text)
    rows = [row for row in head if layout.filled(row)]
    if not rows:
        return 0, 0
    at = layout.header_row(rows)
    width = len(rows[at])
    matching = sum(len(row) == width for row in rows[at:])
    share = matching / (len(rows) - at)
    prose = dialect.spaced and (share < 1 or matching < FEW_ROWS or is_wordy(rows[at]))
    titled = [min(len(row), 2) for row in head[1:3]] == [0, 1]  # a gap, then a single name
    doubtful = prose or share < REGULAR or matching == 1
    if width == 1 or ((at or plain_text or titled) and doubtful):
        # A first line that names several columns stands, whatever is wrong below it, and so does
        # one that does so under a title and a gap.
        under_title = at == 1 and not layout.filled(head[1]) and " " in rows[0][0].strip()
        names = rows[1] if under_title and not dialect.spaced else rows[0]
        return (0, len(names)) if len(names) > 1 and not (plain_text or titled) else (0, 0)
    return matching / len(rows), width
