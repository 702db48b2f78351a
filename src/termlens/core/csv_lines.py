"""The one way in which cells become CSV, for tables and word lists alike."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import byte_offsets

# Semicolons and tabs too, since much of the world's Excel splits on them. Arrow's own writer
# quotes all text, and Python's knows only one separator.
_NEEDS_QUOTES = '[",;\t\r\n]'


def quoted(texts: pa.Array) -> pa.Array:
    """Texts as cells, in quotation marks where they need them."""
    if not pc.any(needs := pc.match_substring_regex(texts, _NEEDS_QUOTES)).as_py():
        return texts
    mark = pc.if_else(needs, _scalar('"'), _scalar(""))
    return concatenated(mark, pc.replace_substring(texts, '"', '""'), mark)


def csv_lines(columns: Sequence[pa.Array], separator: str = ",") -> memoryview:
    """The rows of some columns of cells in UTF-8, each ended as Excel ends them."""
    cells = [column.fill_null("") for column in columns]
    if len(cells) == 1:  # an empty line would be no row at all
        cells = [pc.if_else(pc.equal(cells[0], ""), _scalar('""'), cells[0])]
    last = concatenated(cells[-1], "\r\n")
    return utf8_of(pc.binary_join_element_wise(*cells[:-1], last, _scalar(separator)))


def concatenated(*parts: pa.Array | str) -> pa.Array:
    """Large strings joined row by row. A row with a missing part is missing."""
    given = [_scalar(part) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*given, _scalar(""))


def utf8_of(strings: pa.Array) -> memoryview:
    """Large strings end to end, with no copy."""
    ends = byte_offsets(strings)
    return memoryview(strings.buffers()[2] or b"")[ends[0] : ends[-1]]


def _scalar(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())
