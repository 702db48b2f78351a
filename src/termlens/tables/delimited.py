"""Read CSV, TSV and other delimited text as chunks of text cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice, takewhile, zip_longest
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from termlens.tables import layout
from termlens.tables.columns import DECIMAL_POINT, text_column
from termlens.tables.headers import is_wordy
from termlens.tables.source import MEGABYTE, Source, check_cells

if TYPE_CHECKING:
    from _csv import Reader

HEAD_BYTES = MEGABYTE
BLOCK_BYTES = 4 * MEGABYTE
MAX_ROW_BYTES = 32 * MEGABYTE
SEPARATORS = "\t;,|"
ONE_COLUMN = "\x1f"  # a separator that no text holds
REGULAR = 0.8  # the share of rows that must be as long as a header found below the first line
FEW_ROWS = 5

_HINT = re.compile(r'"?sep=(.)"?[\r\n]')
# Where lines end in a line feed, pandas and others write a lone carriage return with no quotation
# marks around it. Parsers would end the row there, so they are shown a stand-in.
_LINE_FED = re.compile(r'(?:[^"\r\n]|"[^"]*+")*+\r*+\n')
_LONE_RETURNS = re.compile(rb"\r(?<![\r\n]\r)\r*+(?!\n)")
_STAND_IN = "\x1e"


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    spaced: bool = False  # a space follows each separator

    def reader(self, text: str, strict: bool = False) -> "Reader":
        # The csv module has one limit for the whole process, and it is below a long document.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
        return csv.reader(
            io.StringIO(text, newline=""),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=strict,
        )

    def head(self, text: str) -> list[list[str]]:
        return list(islice(self.reader(text), layout.HEAD_ROWS))

    def whole_rows(self, data: bytes) -> int:
        """How many bytes at the start of ``data`` are rows whose quotation marks all close."""
        separator = f"\\x{ord(self.separator):02x}"
        plain, space = f"[^{separator}\\r\\n]", " " * self.spaced
        unquoted = f'[^"{space}{separator}\\r\\n]{plain}*'
        opens_with_a_quotation = f'"[^"{separator}\\r\\n]*"[^"{separator}\\r\\n]{plain}*'
        cell = f'{space and " *"}(?:"(?:[^"]|"")*" *|{unquoted}|{opens_with_a_quotation}|)'
        row = f"{cell}(?:{separator}{cell})*" if self.quoted else "[^\\r\\n]*"
        rows = f"^(?:{row}[\\r\\n])*"
        # Arrow confirms a match ten times faster than it finds where one ends.
        for end in _likely_ends(data):
            if pc.match_substring_regex(pa.scalar(data[:end]), f"{rows}$").as_py():
                return end
        rest = pc.replace_substring_regex(pa.scalar(data), rows, "", max_replacements=1)
        return len(data) - len(rest.as_py())


def _likely_ends(data: bytes) -> Iterator[int]:
    """The last line end, then the last before the final quotation mark, if it opened a cell."""
    for limit in (len(data), data.rfind(b'"')):
        if limit > 0 and (end := data.rfind(b"\n", 0, limit) + 1):
            yield end


class DelimitedFile:
    """A file whose separator and header are known, and whose rows can be read many times."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._whole: dict[tuple[int, int], int] = {}  # so that a second reading checks nothing
        with source.utf8() as file:
            text = codecs.getincrementaldecoder("utf-8")().decode(file.read(HEAD_BYTES))
        self._line_fed = bool(_LINE_FED.match(text))
        text = self._masked(text.encode()).decode()
        choices = source.choices
        plain_text = source.suffix == ".txt" and not choices.header_rows
        skipped = 0 if _HINT.match(text) else choices.skip_rows
        lines = islice(io.StringIO(text, newline=""), skipped, None)
        self._dialect = find_dialect("".join(lines) if skipped else text, plain_text)
        rows = [[cell.replace(_STAND_IN, "\r") for cell in row] for row in self._dialect.head(text)]
        if _HINT.match(text):
            rows[0] = []
        self._layout = layout.find_layout(rows, source)
        first = rows[layout.header_row(rows)]
        is_prose = len(first[0].split()) > 1 or choices.header_rows == 0
        if plain_text and self._one_column and is_prose:
            self._layout = layout.Layout(["text"], choices.skip_rows or 0)
            source.found.skip_rows, source.found.header_rows = self._layout.start, 0
        above = self._dialect.reader(text)
        list(islice(above, self._layout.start))
        self._above = "".join(islice(io.StringIO(text, newline=""), above.line_num)).encode()

    @property
    def _one_column(self) -> bool:
        return self._dialect.separator == ONE_COLUMN

    @property
    def decimal_marks(self) -> dict[str, str]:
        """Semicolons and tabs are used both where decimals take a point and a comma."""
        return {";": {",": ","}, "\t": {".": "."}}.get(self._dialect.separator, DECIMAL_POINT)

    def chunks(self) -> Iterator[pa.Table]:
        tables = (
            _unmasked(self._parse(block, start)) if masked else self._parse(block, start)
            for block, start, masked in self._blocks()
        )
        # In a single column, a cell written as "" is a missing answer and keeps its row.
        return tables if self._one_column else layout.data_rows(tables, self._source)

    def _blocks(self) -> Iterator[tuple[bytes, int, bool]]:
        """Whole rows, each block with the place of its first byte and whether it is masked."""
        with self._source.utf8() as file:
            start, pending, ended = len(file.read(len(self._above))), b"", False
            while not ended:
                more = file.read(BLOCK_BYTES) + file.readline(MAX_ROW_BYTES)
                ended = len(more) < BLOCK_BYTES
                pending += more + b"\n" * ended
                shown = self._masked(pending)
                if (span := (start, len(pending))) not in self._whole:
                    self._whole[span] = self._dialect.whole_rows(shown)
                end = self._whole[span]
                yield shown[:end], start, shown != pending
                start, pending = start + end, pending[end:]
                if len(pending) > (0 if ended else MAX_ROW_BYTES):
                    raise ValueError(
                        f"The row at line {self._line(start):,} has a quotation mark that is not "
                        f"closed, or is over {MAX_ROW_BYTES // MEGABYTE} MB long: "
                        f"{pending[:60].decode(errors='ignore')!r}. "
                        'Put that cell in quotation marks and double those inside it ("").'
                    )

    def _masked(self, data: bytes) -> bytes:
        if not self._line_fed or b"\r" not in data:
            return data
        return _LONE_RETURNS.sub(lambda run: _STAND_IN.encode() * len(run[0]), data)

    def _line(self, place: int) -> int:
        """The number of the line that starts at a byte, which only a fault is worth counting."""
        with self._source.utf8() as file:
            lines = io.TextIOWrapper(file, "latin-1", newline="\n" * self._line_fed)
            ends = accumulate(map(len, lines))
            return 1 + sum(1 for _ in takewhile(place.__ge__, ends))

    def _parse(self, block: bytes, start: int) -> pa.Table:
        if self._dialect.spaced:
            return self._parse_irregular(block, start)
        names = self._layout.names
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(column_names=names),
                pyarrow.csv.ParseOptions(
                    delimiter=self._dialect.separator,
                    quote_char=self._dialect.quoted and '"',
                    newlines_in_values=True,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.large_string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:  # Arrow reads only rows of one length
            return self._parse_irregular(block, start)

    def _parse_irregular(self, block: bytes, start: int) -> pa.Table:
        names, rows = self._layout.names, []
        reader = self._dialect.reader(block.decode())
        for row in filter(None, self._rows(reader, start)):
            if len(row) > len(names) and layout.filled(row[len(names) :]):
                raise ValueError(
                    f"Line {self._line(start) + reader.line_num - 1:,} has {len(row)} cells but "
                    f"the header has {len(names)}. If a text or a number there holds "
                    f"{self._dialect.separator!r}, put it in quotation marks."
                )
            rows.append(row[: len(names)])
        check_cells(len(rows), len(names))
        columns = [*map(text_column, zip_longest(*rows))]
        columns += [pa.nulls(len(rows), pa.large_string())] * (len(names) - len(columns))
        return pa.table(columns, names=names)

    def _rows(self, reader: "Reader", start: int) -> Iterator[list[str]]:
        try:
            yield from reader
        except csv.Error:  # a cell is past the csv module's limit
            raise ValueError(
                f"The row at line {self._line(start) + reader.line_num - 1:,} is over "
                f"{MAX_ROW_BYTES // MEGABYTE} MB long, the limit. Split its text into several rows."
            ) from None


def _unmasked(table: pa.Table) -> pa.Table:
    columns = [pc.replace_substring(column, _STAND_IN, "\r") for column in table.columns]
    return pa.table(columns, names=table.column_names)


def find_dialect(text: str, plain_text: bool) -> _Dialect:
    """The separator under which most rows are as long as their header."""
    if hint := _HINT.match(text):
        return _Dialect(hint[1])
    dialects = [_refine(separator, text) for separator in SEPARATORS if separator in text]
    fits = {dialect: _fit(dialect, text, plain_text) for dialect in dialects}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and any(fits[best]) else _refine(ONE_COLUMN, text)


def _refine(separator: str, text: str) -> _Dialect:
    dialect = _Dialect(separator)
    if separator in ("\t", ONE_COLUMN) and not _quotes_cells(dialect, text):
        return replace(dialect, quoted=False)
    rows = dialect.head(text)
    if not any(map(layout.filled, rows)):
        return dialect
    _, *others = rows[layout.header_row(rows)]
    return replace(dialect, spaced=bool(others) and all(cell[:1] == " " for cell in others))


def _quotes_cells(dialect: _Dialect, text: str) -> bool:
    """False for a file that was written with no quoting, and whose texts hold quotation marks."""
    reader = dialect.reader(text, strict=True)
    try:
        list(reader)
    except csv.Error as error:
        return len(text.encode()) > HEAD_BYTES - 4 and "end of data" in str(error)
    return True


def _fit(dialect: _Dialect, text: str, plain_text: bool) -> tuple[float, int]:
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
