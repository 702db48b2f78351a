"""Arrow's arrays of large strings, as NumPy sees them."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints


def cut_up(data: Any, cuts: Ints) -> pa.Array:
    """The strings between ``cuts`` in a buffer, with no copy."""
    return pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(data))


def matching(strings: pa.Array, pattern: str) -> Bools:
    """Whether each string has a match of an RE2 pattern."""
    return np.asarray(pc.match_substring_regex(strings, pattern))
