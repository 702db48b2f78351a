"""Read CSV, TSV and other delimited text as chunks of text cells."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import accumulate, islice, takewhile, zip_longest
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from termlens.core.arrays import THREADS, in_parallel
from termlens.tables import layout
from termlens.tables.columns import DECIMAL_POINT, text_column
from termlens.tables.dialects import FEW_ROWS, HINT, ONE_COLUMN, find_dialect
from termlens.tables.source import MEGABYTE, Source, check_cells

HEAD_BYTES = MEGABYTE
MAX_HEADER_BYTES = 8 * MEGABYTE
BLOCK_BYTES = 2 * MEGABYTE
MAX_ROW_BYTES = 32 * MEGABYTE

# Where lines end in a line feed, pandas and others write a lone carriage return with no quotation
# marks around it. Parsers would end the row there, so they are shown a byte that UTF-8 never has.
_LINE_FED = re.compile(rb'(?:[^"\r\n]++|"[^"]*+")*+\r*+\n')
_LONE_RETURNS = re.compile(rb"\r(?<![\r\n]\r)\r*+(?!\n)")
_MASK = b"\xff"
_KEEPING_MASKS = "surrogateescape"
_CLOSE_IT = 'Put that cell in quotation marks and double those inside it ("").'


class _Block(NamedTuple):
    """Whole rows, and the place in the file of their first byte."""

    data: memoryview
    start: int
    is_masked: bool


class DelimitedFile:
    """A file whose separator and header are known, and whose rows can be read many times."""

    def __init__(self, source: Source) -> None:
        self._whole: dict[tuple[int, int], int] = {}  # so that a second reading checks nothing
        self._source = source
        data, is_cut = self._head()
        self._line_fed = bool(_LINE_FED.match(data))
        text = self._masked(data).decode(errors=_KEEPING_MASKS)
        choices = source.choices
        plain_text = source.suffix == ".txt" and not choices.header_rows
        skipped = 0 if HINT.match(text) else choices.skip_rows
        below = "".join(islice(io.StringIO(text, newline=""), skipped, None)) if skipped else text
        self._dialect = find_dialect(below, plain_text, is_cut)
        rows = [*map(_unmasked_row, self._dialect.head(text))]
        if HINT.match(text):
            rows[0] = []
        self._layout = layout.find_layout(rows, source)
        first = rows[layout.header_row(rows)]
        is_prose = len(first[0].split(maxsplit=1)) > 1 or choices.header_rows == 0
        if plain_text and self._one_column and is_prose:
            self._layout = layout.Layout(["text"], choices.skip_rows or 0)
            source.found.skip_rows, source.found.header_rows = self._layout.start, 0
        self._header_bytes = self._measure_header(text, is_cut)

    def _head(self) -> tuple[bytes, bool]:
        """The start of the file, which is longer if its rows are, and whether more follows."""
        with self._source.utf8() as file:
            data = file.read(HEAD_BYTES)
            if max(data.count(b"\n"), data.count(b"\r")) < 2 * FEW_ROWS:
                data += file.read(MAX_HEADER_BYTES - HEAD_BYTES)
            return data[: _whole_characters(data)], bool(file.read(1))

    def _measure_header(self, text: str, is_cut: bool) -> int:
        rows = self._dialect.reader(text)
        list(islice(rows, self._layout.start))
        above = "".join(islice(io.StringIO(text, newline=""), rows.line_num))
        is_open = len(above) == len(text) and self._dialect.ends_in_quotes(above)
        if is_open and (not is_cut or "\n" in above):
            raise ValueError(f"Its header has a quotation mark that is not closed. {_CLOSE_IT}")
        if is_cut and len(above) == len(text):
            raise ValueError(
                f"Its header is over {MAX_HEADER_BYTES // MEGABYTE} MB long, the limit. "
                "Check that the first row names the columns."
            )
        return len(above.encode(errors=_KEEPING_MASKS))

    @property
    def _one_column(self) -> bool:
        return self._dialect.separator == ONE_COLUMN

    @property
    def decimal_marks(self) -> dict[str, str]:
        """Semicolons and tabs are used both where decimals take a point and a comma."""
        return {";": {",": ","}, "\t": {".": "."}}.get(self._dialect.separator, DECIMAL_POINT)

    def chunks(self) -> Iterator[pa.Table]:
        blocks = self._blocks()
        batches = iter(lambda: list(islice(blocks, 2 * THREADS)), [])
        tables = (table for batch in batches for table in in_parallel(self._parse, batch))
        # In a single column, a cell written as "" is a missing answer and keeps its row.
        return tables if self._one_column else layout.data_rows(tables, self._source)

    def _blocks(self) -> Iterator[_Block]:
        with self._source.utf8() as file:
            start, pending, ended = len(file.read(self._header_bytes)), b"", False
            while not ended:
                room = MAX_ROW_BYTES - len(pending)
                more = file.read(min(max(BLOCK_BYTES, len(pending)), room))
                rest_of_line = file.readline(room - len(more))
                ended = not file.peek(1)
                pending = b"".join([pending, more, rest_of_line, b"\n" * ended])
                shown = self._masked(pending)
                if (span := (start, len(pending))) not in self._whole:
                    self._whole[span] = self._dialect.whole_rows(shown)
                end = self._whole[span]
                yield _Block(memoryview(shown)[:end], start, shown != pending)
                start, pending = start + end, pending[end:]
                if len(pending) >= (1 if ended else MAX_ROW_BYTES):
                    raise self._unfinished(start, pending, ended)

    def _unfinished(self, start: int, row: bytes, ended: bool) -> ValueError:
        where = f"The row at line {self._line(start):,}"
        opening = repr(row[:60].decode(errors="ignore"))
        too_long = f"is over {MAX_ROW_BYTES // MEGABYTE} MB long, the limit"
        if not ended and not (self._dialect.quoted and b'"' in row and b"\n" in row):
            return ValueError(f"{where} {too_long}: {opening}. Split its text into several rows.")
        fault = "has a quotation mark that is not closed" + f", or {too_long}" * (not ended)
        return ValueError(f"{where} {fault}: {opening}. {_CLOSE_IT}")

    def _masked(self, data: bytes) -> bytes:
        if not (self._line_fed and b"\r" in data and _LONE_RETURNS.search(data)):
            return data
        _whole_characters(data)  # which refuses any byte that would pass for a mask
        return _LONE_RETURNS.sub(lambda run: _MASK * len(run[0]), data)

    def _line(self, place: int) -> int:
        """The number of the line that starts at a byte, which only a fault is worth counting."""
        with self._source.utf8() as file:
            lines = io.TextIOWrapper(file, "latin-1", newline="\n" * self._line_fed)
            ends = accumulate(map(len, lines))
            return 1 + sum(1 for _ in takewhile(place.__ge__, ends))

    def _parse(self, block: _Block) -> pa.Table:
        if self._dialect.spaced:
            return self._parse_irregular(block)
        names = self._layout.names
        kind = pa.large_binary() if block.is_masked else pa.large_string()
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block.data),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(block.data) + 1, column_names=names
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._dialect.separator,
                    quote_char=self._dialect.quoted and '"',
                    newlines_in_values=True,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, kind),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:  # Arrow reads only rows of one length
            return self._parse_irregular(block)
        if not block.is_masked:
            return table
        columns = [pc.replace_substring(column, _MASK, b"\r") for column in table.columns]
        return pa.table([column.cast(pa.large_string()) for column in columns], names=names)

    def _parse_irregular(self, block: _Block) -> pa.Table:
        names, rows = self._layout.names, []
        text = str(block.data, "utf-8", _KEEPING_MASKS if block.is_masked else "strict")
        reader = self._dialect.reader(text)
        for row in filter(None, map(_unmasked_row, reader) if block.is_masked else reader):
            if len(row) > len(names) and layout.filled(row[len(names) :]):
                raise ValueError(
                    f"Line {self._line(block.start) + reader.line_num - 1:,} has {len(row)} cells "
                    f"but the header has {len(names)}. If a text or a number there holds "
                    f"{self._dialect.separator!r}, put it in quotation marks."
                )
            rows.append(row[: len(names)])
        check_cells(len(rows), len(names))
        columns = [*map(text_column, zip_longest(*rows))]
        columns += [pa.nulls(len(rows), pa.large_string())] * (len(names) - len(columns))
        return pa.table(columns, names=names)


def _whole_characters(data: bytes) -> int:
    """How many of some bytes are UTF-8 text, if the last character may be cut short."""
    return codecs.utf_8_decode(data, "strict", False)[1]


def _unmasked_row(row: list[str]) -> list[str]:
    mask = _MASK.decode(errors=_KEEPING_MASKS)
    return [cell.replace(mask, "\r") for cell in row]
