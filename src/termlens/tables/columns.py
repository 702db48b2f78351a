"""Decide what each column of text cells holds, from all of its rows, and convert it.

Deciding comes apart from converting so that every chunk of a streamed file gets the same types.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from types import NoneType

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.labels import commonest_spellings
from termlens.tables.names import same_name
from termlens.tables.source import Source, check_cells

# Missing among numbers. Among words they are answers like any other.
MISSING_MARKS = frozenset(
    {"", "-", "–", ".", "na", "n/a", "n.a.", "nan", "<na>", "null", "none"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
DECIMAL_POINT = {".": ".", ",": "."}
MAX_LABEL_BYTES = 80
MAX_LABELS = 100
MAX_BOXES = 30  # in a tick-all-that-apply question
MOSTLY = 0.9
PROBE_ROWS = 1000

# A leading zero, 16 digits or a long number after "+" mark an identifier, which stays text.
_WHOLE = r"(?:-?(?:0|[1-9]\d{0,14})|\+(?:0|[1-9]\d{0,5}))"
_GAPS = " '’\u00a0\u202f"
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {
    mark: rf"^(?:(?:{_WHOLE}|-?[1-9]\d{{0,2}}(?:[{other}{_GAPS}]\d{{3}}){{1,4}})(?:[{mark}]\d+)?"
    rf"|-?[{mark}]\d+|-?\d(?:[{mark}]\d+)?[eE][-+]?\d{{1,3}}|-?(?i:inf|infinity))$"
    for mark, other in _OTHER_MARK.items()
}
_CODES = r"^[1-9]\d?(?:,[1-9]\d?)+$"


def cell_text(cell: object) -> str:
    """A cell as a CSV file would hold it, so that every format gets its types the same way."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list):
        return json.dumps(cell, ensure_ascii=False)
    return "" if cell is None or cell != cell else str(cell)


def text_column(cells: Sequence[object]) -> pa.Array:
    kinds = set(map(type, cells)) - {NoneType}
    with suppress(pa.ArrowException, UnicodeError, OverflowError):
        if kinds == {int}:
            return pa.array(cells, pa.int64()).cast(pa.large_string())
        if kinds <= {str}:
            array = pa.array(cells, pa.large_string())
            return pc.if_else(pc.equal(array, ""), None, array) if "" in cells else array
    texts = [cell_text(cell) or None for cell in cells]
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeEncodeError:  # half an emoji, left where a text was cut short
        return pa.array([text and text.encode(errors="replace") for text in texts], "large_string")


@dataclass
class _Column:
    """What the cells seen so far allow a column to be."""

    values: int = 0  # cells that are not missing marks
    longest: int = 0
    wholes: int = 0
    numbers: Counter[str] = field(default_factory=Counter)  # by decimal mark
    example: str = ""  # a number that is not plain digits
    stray: str = ""  # a cell that is no number
    labels: Counter[str] | None = field(default_factory=Counter)  # None once they are too many
    # Cells such as 2,10, which may be ticked boxes. None once another cell is no whole number.
    pairs: set[tuple[int, int]] | None = field(default_factory=set)
    is_text: bool = False

    def observe(self, cells: pa.ChunkedArray) -> None:
        self.longest = max(self.longest, pc.max(pc.binary_length(cells)).as_py() or 0)
        if self.longest > MAX_LABEL_BYTES:
            self.is_text, self.labels = True, None
        if self.is_text and self.labels is None:
            return
        if self.labels is not None and len(pc.unique(cells[:PROBE_ROWS])) <= MAX_LABELS:
            spellings, counts = pc.value_counts(cells.drop_null()).flatten()
            spellings = pc.utf8_trim_whitespace(spellings)
            for label, count in zip(spellings.to_pylist(), counts.to_pylist(), strict=True):
                self.labels[label] += count
            self.labels = self.labels if len(self.labels) <= MAX_LABELS else None
            self._count_numbers(spellings, counts)
        else:
            self.labels = None
            for part in (cells[:PROBE_ROWS], cells[PROBE_ROWS:]):
                self._count_numbers(part, pa.repeat(1, len(part)))

    def _count_numbers(self, cells: pa.Array, counts: pa.Array) -> None:
        if self.is_text:
            return
        whole = pc.match_substring_regex(cells, f"^{_WHOLE}$")
        self._count_wholes(_sum(counts, whole))
        cells, counts = _plain(cells.filter(pc.invert(whole))), counts.filter(pc.invert(whole))
        self._count_wholes(_sum(counts, whole := pc.match_substring_regex(cells, f"^{_WHOLE}$")))
        cells, counts = cells.filter(pc.invert(whole)), counts.filter(pc.invert(whole))
        self.values += pc.sum(counts).as_py() or 0
        self._gather_pairs(cells)
        fits = {mark: pc.match_substring_regex(cells, form) for mark, form in _NUMBER.items()}
        self.numbers.update({mark: _sum(counts, fit) for mark, fit in fits.items()})
        number = pc.or_(*fits.values())
        marked = pc.and_(number, pc.match_substring_regex(cells, "[.,]"))
        self.example = self.example or _first(cells, marked)
        self.stray = self.stray or _first(cells, pc.invert(number))
        self.is_text = self.values >= PROBE_ROWS / 2 and not self.is_mostly_numbers

    def _gather_pairs(self, cells: pa.Array) -> None:
        if not pc.all(pc.match_substring_regex(cells, _CODES), min_count=0).as_py():
            self.pairs = None
        if self.pairs is not None:
            codes = (cell.split(",") for cell in pc.unique(cells).to_pylist())
            self.pairs |= {(int(first), int(second)) for first, second, *_ in codes}

    def is_ticks(self, usual_mark: str, comma_is_likely: bool) -> bool:
        """Whether cells such as 1,2 and 2,10 list answers, rather than have a decimal comma."""
        if not self.pairs or any(first == second for first, second in self.pairs):
            return False
        if usual_mark == "." or not self.marks:
            return True
        seconds = {second for _, second in self.pairs}
        if seconds == {5} or not all(first < second <= MAX_BOXES for first, second in self.pairs):
            return False
        # Whatever writes 1,2 as a number writes 2,1 and never 2,10.
        is_telling = len(self.pairs) > 3 or any(second % 10 == 0 for second in seconds)
        return not comma_is_likely or (min(seconds) < 10 and is_telling)

    def _count_wholes(self, count: int) -> None:
        self.values += count
        self.wholes += count

    @property
    def is_mostly_numbers(self) -> bool:
        numbers = self.wholes + max(self.numbers.values(), default=0)
        return not self.is_text and numbers >= MOSTLY * self.values > 0

    @property
    def marks(self) -> list[str]:
        """The decimal marks under which every cell is a number."""
        if self.is_text or not self.values:
            return []
        return [mark for mark in _NUMBER if self.wholes + self.numbers[mark] == self.values]


def _sum(counts: pa.Array, chosen: pa.Array) -> int:
    return int(pc.sum(counts.filter(chosen)).as_py() or 0)


def _first(cells: pa.Array, chosen: pa.Array) -> str:
    return "".join(cells.filter(chosen)[:1].to_pylist())


def _plain(cells: pa.Array) -> pa.Array:
    """Cells as ASCII digits and signs would spell them, with missing marks as nulls."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING_MARKS)), None, cells)


class ColumnTypes:
    """The types of a file's columns. Only ``large_string`` columns are judged and converted.

    A column such as 1.234, 5.678 follows the decimal mark of the other columns, or else the
    one in ``decimal_marks``, which maps the mark as written to the decimal mark it implies.
    """

    def __init__(
        self, chunks: Iterable[pa.Table], decimal_marks: Mapping[str, str], source: Source
    ) -> None:
        self._source = source
        self._columns: dict[str, _Column] = {}
        present: Counter[str] = Counter()
        self.rows = 0
        for chunk in chunks:
            self.rows += len(chunk)
            for name, cells in zip(chunk.column_names, chunk.columns, strict=True):
                column = self._columns.setdefault(name, _Column())
                present[name] += len(cells) - cells.null_count
                if pa.types.is_large_string(cells.type):
                    column.observe(cells)
            check_cells(len(chunk), len(self._columns))
        for name, count in present.items():
            if not count and name.startswith("(column "):
                del self._columns[name]
        self._decimal_marks = decimal_marks
        self._as_written = {same_name(name, self._columns) for name in source.choices.text}
        self._keep_ticks_as_text()
        self._usual_mark = _usual_mark(self._columns.values())

    def _keep_ticks_as_text(self) -> None:
        usual = _usual_mark(column for column in self._columns.values() if not column.pairs)
        comma_is_likely = "," in (usual, self._decimal_marks.get(",", ","))
        for column in self._columns.values():
            column.is_text |= column.is_ticks(usual, comma_is_likely)

    def convert(self, chunk: pa.Table) -> pd.DataFrame:
        absent = pa.nulls(len(chunk), pa.large_string())
        names = set(chunk.column_names)
        columns = {
            name: self._convert(name, column, chunk[name] if name in names else absent)
            for name, column in self._columns.items()
        }
        frame: pd.DataFrame = pa.table(columns).to_pandas()
        return frame

    def _convert(self, name: str, column: _Column, cells: pa.Array) -> pa.Array:
        if name in self._as_written or not pa.types.is_large_string(cells.type):
            return cells
        if column.marks and column.wholes == self.rows:
            return _numbers(cells, ".", pa.int64())
        if mark := self._decimal_mark(name, column):
            return _numbers(cells, mark, pa.float64())
        if column.longest > MAX_LABEL_BYTES:
            return cells
        cells = pc.utf8_trim_whitespace(cells)
        if column.labels:
            if {label.lower() for label in column.labels} <= {"true", "false"} and (
                column.labels.total() == self.rows
            ):
                return pc.equal(pc.ascii_lower(cells), "true")
            cells = self._one_spelling(name, column.labels, cells)
        return pc.if_else(pc.equal(cells, ""), None, cells)

    def _decimal_mark(self, name: str, column: _Column) -> str | None:
        marks = column.marks
        if len(marks) == 1 or (marks and not column.example):
            return marks[0]
        if marks:
            written = "." if "." in column.example else ","
            if mark := self._usual_mark or self._decimal_marks.get(written):
                return mark
            self._source.note(
                f"{name!r} was kept as text: {column.example!r} could have decimals or "
                "thousands. Save it without thousands separators."
            )
        elif column.is_mostly_numbers:
            fault = f"{column.stray!r} is no number" if column.stray else "it mixes . and ,"
            self._source.note(f"{name!r} was kept as text because {fault}.")
        return None

    def _one_spelling(self, name: str, labels: Counter[str], cells: pa.Array) -> pa.Array:
        """Give "yes" and "Yes." the commoner spelling "Yes", in a column of repeated labels."""
        listed = list(labels)
        leads = commonest_spellings(listed, np.fromiter(labels.values(), np.intp)).tolist()
        usual = {label: listed[lead] for label, lead in zip(listed, leads, strict=True)}
        changed = [label for label in labels if usual[label] != label]
        if not changed or 2 * len(set(leads)) > labels.total():
            return cells
        self._source.note(
            f"In {name!r}, labels that are one word typed in two ways were read as one, "
            f"such as {changed[0]!r} and {usual[changed[0]]!r}."
        )
        found = pc.index_in(cells, pa.array(usual, cells.type))
        return pa.array(usual.values(), cells.type).take(found)


def _usual_mark(columns: Iterable[_Column]) -> str:
    shown = {marks[0] for column in columns if len(marks := column.marks) == 1}
    return shown.pop() if len(shown) == 1 else ""


def _numbers(cells: pa.Array, mark: str, kind: pa.DataType) -> pa.Array:
    if mark == "." and kind == pa.int64():
        try:
            return cells.cast(kind)
        except pa.ArrowInvalid:  # spaces, a plus sign or wide digits
            pass
    digits = _plain(cells)
    if pc.any(pc.match_substring_regex(digits, f"[,{_GAPS}]|\\.\\d{{3}}")).as_py():
        digits = pc.replace_substring_regex(digits, f"[{_OTHER_MARK[mark]}{_GAPS}]", "")
        digits = pc.replace_substring(digits, mark, ".")
    return digits.cast(pa.float64()).cast(kind)
