"""Find runs of tokens by their characters, and take them out of a stream."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Ints, offsets_of, ranges


def close_up(values: NDArray[Any], first: Ints, after: Ints) -> NDArray[Any]:
    """Close up an array over some runs, in place, as fresh memory costs more than moving."""
    starts, stops = after, np.append(first[1:], len(values))
    filled = int(first[0])
    for start, stop in np.column_stack([starts, stops])[starts < stops].tolist():
        values[filled : filled + stop - start] = values[start:stop]
        filled += stop - start
    return values[:filled]


def tokens_before(starts: Ints, bounds: Ints, rows: Ints, places: Ints) -> Ints:
    """How many tokens of each of ``rows`` start before a place in its text."""
    owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    keys, wanted = (owners << 32) + starts, (rows.astype(np.int64) << 32) + places
    counts: Ints = np.searchsorted(keys, wanted) - bounds[rows]
    return counts


def with_rows(
    values: NDArray[Any], offsets: Ints, rows: Ints, others: NDArray[Any], lengths: Ints
) -> NDArray[Any]:
    """A stream with some rows, in order, replaced by ``others``, which have these ``lengths``."""
    old = np.diff(offsets)[rows]
    kept = np.delete(values, ranges(offsets[rows], old))
    return np.insert(kept, np.repeat(offsets[rows] - offsets_of(old)[:-1], lengths), others)
