"""The one way in which cells become CSV, for tables and word lists alike."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

# Semicolons and tabs too, since much of the world's Excel splits on them. Arrow's own writer
# quotes all text, and Python's knows only one separator.
_NEEDS_QUOTES = '[",;\t\r\n]'


def csv_lines(columns: Sequence[pa.Array], separator: str = ",") -> memoryview:
    """The rows of some columns of text or numbers in UTF-8, each ended as Excel ends them."""
    # In a single column an empty cell is quoted too, since an empty line would be no row at all.
    needs_quotes = _NEEDS_QUOTES + "|^$" * (len(columns) == 1)
    parts = []
    for column in columns:
        cells = column.cast(pa.large_string()).fill_null("")
        may_need = len(columns) == 1 or not pa.types.is_primitive(column.type)
        if may_need and pc.any(quoted := pc.match_substring_regex(cells, needs_quotes)).as_py():
            quote = pc.if_else(quoted, _text('"'), _text(""))
            parts += [quote, pc.replace_substring(cells, '"', '""'), quote, _text(separator)]
        else:
            parts += [cells, _text(separator)]
    lines = pc.binary_join_element_wise(*parts[:-1], _text("\r\n"), _text(""))
    lines = lines.combine_chunks() if isinstance(lines, pa.ChunkedArray) else lines
    return memoryview(lines.buffers()[2] or b"")[: pc.sum(pc.binary_length(lines)).as_py() or 0]


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())
