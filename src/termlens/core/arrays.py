"""Array types, and the few array operations that are worth spreading over threads."""

import os
from collections.abc import Callable, Sequence
from threading import current_thread
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from termlens.core.progress import report
from termlens.core.threads import Pool

if TYPE_CHECKING:
    import pyarrow as pa

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Bools = NDArray[np.bool_]

Item = TypeVar("Item")
Result = TypeVar("Result")
Scalar = TypeVar("Scalar", bound=np.generic)

THREADS = min(os.cpu_count() or 1, 8)
BLOCK = 1 << 17  # elements worked on at a time, so that temporaries stay in the processor's cache
_THREAD_NAME = "termlens-array"


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], message: str | None = None
) -> list[Result]:
    """``work`` applied to each item, in order. It pays when ``work`` releases the GIL.

    With a ``message`` it reports its progress, and so can be cancelled.
    """
    alone = len(items) < 2 or THREADS == 1 or current_thread().name.startswith(_THREAD_NAME)
    pool = Pool(THREADS, _THREAD_NAME)
    results: list[Result] = []
    try:
        for result in (map if alone else pool.map)(work, items):
            results.append(result)
            if message is not None:
                report(message, len(results) / len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def side_by_side(here: Callable[[], Item], beside: Callable[[], Result]) -> tuple[Item, Result]:
    """The results of two jobs, the second done on a thread of its own."""
    with Pool(1, _THREAD_NAME) as pool:
        other = pool.submit(beside)
        return here(), other.result()


def joined(
    work: Callable[[Item], tuple[NDArray[Any], ...]], items: Sequence[Item], expected: Sequence[int]
) -> list[NDArray[Any]]:
    """Each of the arrays that ``work`` gives, joined over the items, given its likely length.

    Parts are copied out a few at a time and their memory used again, since touching fresh memory
    can cost more than the work.
    """
    outputs: dict[int, NDArray[Any]] = {}
    filled = [0] * len(expected)
    for batch in blocks(len(items), 8 * THREADS):
        for parts in in_parallel(work, items[batch]):
            for number, part in enumerate(parts):
                start, filled[number] = filled[number], filled[number] + len(part)
                if number not in outputs or len(outputs[number]) < filled[number]:
                    room = (
                        expected[number]
                        if expected[number] >= filled[number]
                        else 2 * filled[number]
                    )
                    longer = np.empty(room, part.dtype)
                    longer[:start] = outputs.get(number, part)[:start]
                    outputs[number] = longer
                outputs[number][start : filled[number]] = part
    for number, length in enumerate(filled):
        outputs[number].resize(length, refcheck=False)  # in place, and nothing else refers to it
    return [outputs[number] for number in range(len(filled))]


def flagged(flags: Bools) -> Ints:
    """``np.flatnonzero``, up to five times as fast where 2% to 10% are flagged.

    Under 10%, NumPy takes a loop that stalls at each flag. Flags added at the end avoid that.
    """
    count = np.count_nonzero(flags) if flags.size > BLOCK // 32 else 0
    if not flags.size // 50 < count <= flags.size // 10:
        return flags.ravel().nonzero()[0]
    return np.append(flags, np.ones(flags.size // 8 - count, bool)).nonzero()[0][:count]


def count_ids(ids: Ints, size: int) -> Ints:
    """``bincount`` for a long array, with no copy of it as wider integers."""
    counts = np.zeros(size, np.int64)
    for part in blocks(len(ids), max(BLOCK, 4 * size)):
        counts += np.bincount(ids[part], minlength=size)
    return counts


def blocks(length: int, size: int = BLOCK) -> list[slice]:
    """Consecutive slices that cover ``range(length)``; at least one."""
    return [slice(start, min(start + size, length)) for start in range(0, max(length, 1), size)]


def row_blocks(offsets: Ints, size: int = BLOCK, most_rows: int = BLOCK) -> list[slice]:
    """Consecutive slices of rows that hold about ``size`` elements each; at least one."""
    rows = len(offsets) - 1
    by_size = np.searchsorted(offsets, np.arange(size, offsets[-1], size))
    starts = np.union1d(by_size[by_size < rows], np.arange(0, max(rows, 1), most_rows)).tolist()
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], rows], strict=True)]


def by_rows(
    work: Callable[[Ints, Ints, Ints], Result],
    offsets: Ints,
    rows: Ints,
    message: str | None = None,
) -> list[Result]:
    """``work(rows, lengths, positions of their elements)`` for a block of some rows at a time."""
    starts = offsets.take(rows)
    lengths = offsets.take(rows + 1) - starts
    return in_parallel(
        lambda part: work(rows[part], lengths[part], ranges(starts[part], lengths[part])),
        row_blocks(offsets_of(lengths)),
        message,
    )


def distinct(keys: NDArray[Scalar]) -> NDArray[Scalar]:
    """The distinct keys, in order; faster than ``np.unique``, as it sorts ``keys`` in place."""
    keys.sort()
    leads = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=leads[1:])
    return keys.compress(leads)


def gather(table: NDArray[Scalar], ids: Ints) -> NDArray[Scalar]:
    """``table[ids]`` for a long array of valid ids; -1 gives the last entry."""
    out = np.empty(len(ids), table.dtype)
    in_parallel(
        lambda part: table.take(ids[part], out=out[part], mode="wrap"), blocks(len(ids), 4 * BLOCK)
    )
    return out


def offsets_of(lengths: Ints | Bools) -> Ints:
    """Where each of some consecutive runs starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def byte_offsets(strings: "pa.Array") -> Ints:
    """Where each string of a large_string array starts in its buffer, and where the last ends."""
    return np.frombuffer(strings.buffers()[1], np.int64, len(strings) + 1, 8 * strings.offset)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """``arange(start, start + length)`` for each pair, joined."""
    if not lengths.all():
        filled = flagged(lengths != 0)
        starts, lengths = starts.take(filled), lengths.take(filled)
    offsets = offsets_of(lengths)
    shifts = starts - offsets[:-1]
    if len(shifts) and (shifts == shifts[0]).all():  # they are one range
        return np.arange(shifts[0], shifts[0] + offsets[-1])
    steps = np.ones(offsets[-1], np.int64)  # adding these up is twice as fast as ``np.repeat``
    steps[:1], steps[offsets[1:-1]] = shifts[:1], shifts[1:] - shifts[:-1] + 1
    return np.cumsum(steps, out=steps)


def divide(top: Floats | Ints | float, bottom: Floats | Ints | float) -> Floats:
    """``top / bottom``, and NaN where ``bottom`` is not above 0."""
    quotient: Floats = top / np.where(bottom > 0, bottom, np.nan)
    return quotient
