"""Sparse matrices of counts, built and added up with no temporary of their own size."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from termlens.core.arrays import BLOCK, Ints, in_parallel, joined, offsets_of, row_blocks

# A function that gives a slice of some int32 columns, with -1 for none; and where each row starts.
Found = tuple[Callable[[slice], Ints], Ints]


def count_by_row(found: list[Found], size: int) -> sparse.csr_array:
    """How often each row has each of ``size`` columns.

    It sorts (row, column) keys a block at a time, in 32 bits where they fit.
    """
    bits = max(size, 1).bit_length()
    offsets = _offsets(found)
    narrow = bits <= 22
    types: Any = (np.uint32, np.int32) if narrow else (np.uint64, np.int64)
    key_type, signed = types

    def tally(rows: slice) -> tuple[Ints, Ints, Ints]:
        row_keys = np.arange(rows.stop - rows.start, dtype=key_type) << bits
        parts = []
        for columns_in, own in found:
            bounds = own[rows.start : rows.stop + 1]
            parts.append(np.repeat(row_keys, np.diff(bounds)))
            parts[-1] |= (
                columns_in(slice(bounds[0], bounds[-1])).astype(signed, copy=False).view(key_type)
            )
        keys = np.concatenate([keys.compress(keys.view(signed) != -1) for keys in parts])
        keys.sort()
        changes = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
        runs = np.flatnonzero(changes)
        keys = keys.take(runs[:-1])
        lengths = np.diff(np.searchsorted(keys, row_keys), append=len(keys))
        keys &= (1 << bits) - 1
        return np.diff(runs).astype(np.int32), keys.astype(np.int32), lengths

    most_rows = 1 << min((32 if narrow else 64) - bits, 20)
    parts = row_blocks(offsets, most_rows=most_rows)
    values, columns, lengths = joined(tally, parts, (offsets[-1], offsets[-1], len(offsets)))
    indptr = offsets_of(lengths).astype(np.int32 if len(values) < 2**31 else np.int64)
    matrix = sparse.csr_array((values, columns, indptr), (len(lengths), size))
    matrix.has_canonical_format = True
    return matrix


def count_by_column(found: list[Found], size: int) -> tuple[Ints, Ints]:
    """The total of each column, and how many rows have it, with no whole matrix made."""

    def block(rows: slice) -> sparse.csr_array:
        return count_by_row([(read, own[rows.start : rows.stop + 1]) for read, own in found], size)

    return _add_up(block, _offsets(found), size)


def column_counts(counts: sparse.csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """The same for some rows of a matrix."""
    offsets = offsets_of(np.diff(counts.indptr)[rows])
    return _add_up(lambda part: counts[rows[part]], offsets, counts.shape[1])


def _offsets(found: list[Found]) -> Ints:
    offsets: Ints = np.sum([own - own[0] for _, own in found], axis=0)
    return offsets


def _add_up(
    block: Callable[[slice], sparse.csr_array], offsets: Ints, size: int
) -> tuple[Ints, Ints]:
    def add_up(rows: slice) -> Ints:
        counts = block(rows).T
        ones = np.ones(counts.shape[1], counts.dtype)
        totals = counts @ ones
        counts.data[:] = 1
        return np.stack([totals, counts @ ones])

    parts = row_blocks(offsets, max(4 * BLOCK, 8 * size))
    totals, documents = sum(in_parallel(add_up, parts), np.zeros((2, size), np.int64))
    return totals, documents
