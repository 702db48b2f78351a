"""XML elements, cell references, and text as a cell holds it."""

import re
from html import escape

import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.csv_lines import utf8_of

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
TEXT_START, TEXT_END = 't="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"

MAX_CELL_UNITS = 32_767  # of UTF-16
CUT_MARK = " […cut: a cell holds 32,767 characters at most]"

# XML cannot hold these, so a cell has them as "_x001B_". Text that already looks like that has
# its underscore written in the same way. LibreOffice also reads shorter forms, such as "_xD_".
_NOT_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_LIKE_A_CODE = f"x[0-9A-Fa-f]{{1,4}}[_{_NOT_XML}]"
_CODED = re.compile(f"[{_NOT_XML}]|_(?={_LIKE_A_CODE})")
# A parser would read a bare carriage return as a line feed.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


def element(tag: str, inside: str = "", /, **attributes: object) -> str:
    """An attribute that is None is left out. ``inside`` is XML."""
    given = "".join(
        f' {name}="{escape(str(int(value) if isinstance(value, bool) else value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{given}>{inside}</{tag}>" if inside else f"<{tag}{given}/>"


def counted(tag: str, parts: list[str]) -> str:
    """A list of elements, which the format does not allow to be empty."""
    return element(tag, "".join(parts), count=len(parts)) if parts else ""


def column_name(column: int) -> str:
    """Counted from 0, which is "A"."""
    before, last = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + last)


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"


def clipped(text: str, units: int) -> str:
    """The start of a text, by Excel's count. Half of a character becomes "?"."""
    return text[:units].encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")


def cell_text(text: str) -> str:
    if len(kept := clipped(text, MAX_CELL_UNITS)) < len(text):
        kept = clipped(kept, MAX_CELL_UNITS - len(CUT_MARK)) + CUT_MARK
    for character, entity in _ENTITIES.items():
        kept = kept.replace(character, entity)
    return _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", kept)


def cell_texts(texts: pa.Array) -> pa.Array:
    """``cell_text`` of each. Arrow does the usual ones."""
    is_unusual = pc.or_(
        pc.match_substring_regex(texts, f"[{_NOT_XML}]|_{_LIKE_A_CODE}"),
        pc.greater(pc.binary_length(texts), MAX_CELL_UNITS),
    )
    unusual = [*map(cell_text, texts.filter(is_unusual).to_pylist())]
    data = bytes(utf8_of(texts))
    for character, entity in _ENTITIES.items():
        if character.encode() in data:
            texts = pc.replace_substring(texts, character, entity)
    if not unusual:
        return texts
    return pc.replace_with_mask(texts, is_unusual, pa.array(unusual, texts.type))
