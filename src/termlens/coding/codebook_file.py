"""A codebook on disk: versioned JSON, or a CSV table of codes made in a spreadsheet."""

import re
import warnings
from itertools import islice
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from termlens.coding.codeframe import MOST_CODES, Code, Codeframe, Decision
from termlens.core import sheets
from termlens.core.cells import protect, unprotect
from termlens.core.csv_rows import CsvError, csv_rows, ends_in_quotes
from termlens.core.decoding import decode
from termlens.core.saving import replacing

FORMAT, VERSION = "termlens codebook", 1
LARGEST_FILE = 250_000_000  # bytes, as for a project: some five million decisions
_JSON_START = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*[{\[]")  # after any byte order mark
_PARTS = [part for part, kind in get_type_hints(Code).items() if kind is str]
_COLUMNS = {part: part for part in _PARTS} | {
    "code": "name",
    "parent": "group",
    "definition": "description",
}


class _Header(msgspec.Struct):
    format: str
    version: int


class _File(_Header, forbid_unknown_fields=True):
    codes: tuple[Code, ...]
    multiple: bool = True
    decisions: tuple[Decision, ...] = ()


def codebook_json(codebook: Codeframe) -> bytes:
    contents = _File(FORMAT, VERSION, codebook.codes, codebook.multiple, codebook.decisions)
    data = msgspec.json.format(msgspec.json.encode(contents)) + b"\n"
    _check_size(data)
    return data


def _check_size(data: bytes) -> None:
    if len(data) > LARGEST_FILE:
        raise ValueError(f"The codebook is over the limit of {LARGEST_FILE // 10**6} MB.")


def write_codebook(codebook: Codeframe, path: str | PathLike[str]) -> None:
    is_table = Path(path).suffix.lower() == ".csv"
    marked = any(code.examples for code in codebook.codes)
    if is_table and (codebook.decisions or marked or not codebook.multiple):
        raise ValueError(
            f"path is {Path(path).name!r}, but a CSV table holds only names, rules, groups and "
            "descriptions. "
            "Save as .json to keep everything, or write Codebook(codebook.codes)."
        )
    if is_table and any(code.prototypes for code in codebook.codes):
        warnings.warn(
            "A CSV table cannot hold the themes of proposed codes, which will then go by their "
            "descriptions alone. Save as .json to keep them.",
            stacklevel=3,
        )
    with replacing(path) as file:
        file.write(_table(codebook) if is_table else codebook_json(codebook))


def parse_codebook(name: str, data: bytes) -> Codeframe:
    """The codebook in a file's contents; ``name`` is for messages."""
    try:
        _check_size(data)
        if _JSON_START.match(data):
            return _from_json(decode(data))
        return _from_table(sheets.text_of(data, "It"))
    except (ValueError, CsvError, msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(
            f"{name} cannot be read as a codebook. {str(error).rstrip('.')}. Give a codebook "
            "saved by termlens, or a CSV table with the columns name, rule and group."
        ) from None


def _from_json(text: str) -> Codeframe:
    header = msgspec.json.decode(text, type=_Header)
    if header.format != FORMAT:
        raise ValueError(f"Its format is {header.format!r:.80}.")
    if header.version != VERSION:
        raise ValueError(
            f"It has version {header.version}, and this termlens reads version {VERSION}; "
            "a newer file needs a newer termlens."
        )
    contents = msgspec.json.decode(text, type=_File)
    return Codeframe(contents.codes, multiple=contents.multiple).overruled(contents.decisions)


def _from_table(text: str) -> Codeframe:
    """Read by records rather than by lines, as a long rule may break across lines in its cell."""
    text = sheets.untitled(text, lambda line: "name" in _parts(line))
    parts, (_, delimiter) = _parts(text), sheets.header(text)
    if "name" not in parts:
        raise ValueError("Its first line has no column called name.")
    if ends_in_quotes(text, delimiter):
        raise ValueError("A quotation mark is not closed, so one cell runs to the end of the file.")
    rows = csv_rows(text, delimiter)
    filled = (row for row in rows if "".join(row).strip())
    codes = [_code(parts, row, rows.line_num) for row in islice(filled, 1, 1 + MOST_CODES)]
    if next(filled, None):
        raise ValueError(f"It has more rows than the {MOST_CODES} codes that a codebook holds.")
    return Codeframe(codes)


def _parts(text: str) -> list[str | None]:
    return [_COLUMNS.get(heading) for heading in sheets.header(text)[0]]


def _code(parts: list[str | None], row: list[str], line: int) -> Code:
    if "".join(row[len(parts) :]).strip():
        raise ValueError(
            f"Line {line} has more cells than headings; put quotes around a rule with commas."
        )
    cells: dict[str, Any] = {
        part: unprotect(cell) for part, cell in zip(parts, row, strict=False) if part
    }
    try:
        return Code(cells.pop("name", ""), **cells)
    except ValueError as error:
        raise ValueError(f"Line {line}: {error}") from None


def _table(codebook: Codeframe) -> bytes:
    rows = [_PARTS, *map(attrgetter(*_PARTS), codebook.codes)]
    return sheets.csv_bytes([*map(protect, row)] for row in rows)
