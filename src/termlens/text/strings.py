"""Arrow's arrays of large strings, as NumPy sees them."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, byte_offsets

# For RE2's character classes, where Unicode's own take milliseconds to compile.
UPPER, LOWER = "A-ZÀ-ÞΑ-ΩЀ-Я", "a-zß-ÿα-ωа-џ"
LETTER = "A-Za-zÀ-\u1fff\u3040-\ud7ff"


def cut_up(data: Any, cuts: Ints) -> pa.Array:
    """The strings between ``cuts`` in a buffer, with no copy."""
    return pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(data))


def matching(strings: pa.Array, pattern: str) -> Bools:
    """Whether each string has a match of an RE2 pattern."""
    if not len(strings):  # Arrow compiles a pattern at every call
        return np.zeros(0, bool)
    return np.asarray(pc.match_substring_regex(strings, pattern))


def sorted_order(strings: pa.Array, **ties: Any) -> Ints:
    """The order of some strings, and of equal ones by further columns, all ascending.

    Their first bytes are sorted as integers, which is several times quicker than comparing them.
    """
    bounds = byte_offsets(strings)
    data = np.frombuffer(strings.buffers()[2] or b"", np.uint8, bounds[-1])
    windows = np.ndarray(len(data) + 1, ">u8", np.append(data, np.zeros(8, np.uint8)), strides=1)
    unused = (64 - 8 * np.minimum(np.diff(bounds), 8)).astype(np.uint64)
    heads = windows[bounds[:-1]] >> unused << unused
    order = np.argsort(heads)
    same = np.diff(heads[order]) == 0
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    if len(tied):
        rows = order[tied]
        table = pa.table({"strings": strings, **ties, "place": np.arange(len(order))}).take(rows)
        by = [(name, "ascending") for name in table.column_names]
        order[tied] = rows[pc.sort_indices(table, by).to_numpy()]
    return order


def suffixed(strings: pa.Array, chosen: Bools, suffix: str) -> pa.Array:
    """The strings, with a suffix on the ``chosen`` ones."""
    parts = pa.array([suffix, ""], strings.type)
    return pc.replace_with_mask(
        strings, chosen, pc.binary_join_element_wise(strings.filter(chosen), *parts)
    )


class Lookup:
    """Finds strings among some distinct ones. It scans for them until a dict would be quicker."""

    SCANS = 30  # which take about as long as making the dict

    def __init__(self, strings: pa.Array) -> None:
        self._strings = strings
        self._scanned: dict[str, int] = {}

    def place(self, string: str) -> int:
        """The place of a string, or -1."""
        if len(self._scanned) >= self.SCANS:
            return self._places.get(string, -1)
        if string not in self._scanned:
            wanted = pa.scalar(string.encode(errors="surrogatepass"), pa.large_binary())
            self._scanned[string] = pc.index(self._strings.view(wanted.type), wanted).as_py()
        return self._scanned[string]

    @cached_property
    def _places(self) -> dict[str, int]:
        strings = np.asarray(self._strings, dtype=object).tolist()
        return dict(zip(strings, range(len(strings)), strict=True))


def as_strings(cells: "pd.Series[Any]") -> pa.Array:
    """Any column as a large_string array, with "" where a cell is missing."""
    if cells.dtype.kind == "f":  # of floats that are all missing, Arrow makes chunks of two types
        cells = cells.astype(object)
    try:
        # Arrow 18 ignores the type for categorical, nullable and Arrow columns, hence the cast.
        strings = pa.array(cells, pa.large_string(), from_pandas=True).cast(pa.large_string())
    except (pa.ArrowException, UnicodeError, TypeError):
        filled = cells.astype(object).where(cells.notna(), "")
        strings = pa.array(map(_cell_text, filled), pa.large_string())
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.combine_chunks()
    if not strings.null_count:
        return strings
    bare = cut_up(strings.buffers()[2] or b"", byte_offsets(strings))
    # A missing cell seldom has any bytes behind it, and then no copy is needed.
    has_bytes = np.diff(byte_offsets(strings))[np.asarray(strings.is_null())].any()
    return strings.fill_null("") if has_bytes else bare


def _cell_text(cell: object) -> bytes:
    """A cell as UTF-8. A lone surrogate becomes "?", which keeps offsets true."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return text.encode(errors="replace")
