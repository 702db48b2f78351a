"""Tell the rows of some columns apart by a 64-bit digest, which takes no sorting."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Ints, flagged

Digests = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MOST_TABLE_BITS = 16


def digest_rows(columns: Sequence[NDArray[Any]]) -> Digests:
    digests = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        digests ^= column.view(np.uint64) if column.itemsize == 8 else column.astype(np.uint64)
        digests *= _MIXER
        digests ^= digests >> np.uint64(32)
    return digests


def number_rows(columns: Sequence[NDArray[Any]]) -> tuple[Ints, Ints]:
    """A number for each row that equal rows share, and one row with each number."""
    digests = digest_rows(columns)
    rows, bits = np.arange(len(digests)), min(len(digests).bit_length() + 2, _MOST_TABLE_BITS)
    # One row wins each slot of a hash table. The few that differ from their winner are sorted.
    table, slots = np.empty(1 << bits, np.intp), (digests >> np.uint64(64 - bits)).view(np.intp)
    table[slots] = rows
    example = table.take(slots)
    losers = flagged(digests.take(example) != digests)
    _, first, which = np.unique(digests.take(losers), return_index=True, return_inverse=True)
    example[losers] = losers.take(first).take(which)
    examples = flagged(example == rows)
    rows[examples] = np.arange(len(examples))
    return rows.take(example), examples
