"""Arrow's arrays of large strings, as NumPy sees them."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints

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
