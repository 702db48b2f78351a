"""Turn a table's rows into bytes, a few blocks at a time on threads."""

from collections.abc import Callable, Iterator

import pandas as pd

from termlens.core.arrays import THREADS, in_parallel
from termlens.core.progress import report

BLOCK_CELLS = 200_000
FEWEST_ROWS = 2000  # of a wide table, where each column of a block has a fixed cost


def in_blocks(
    frame: pd.DataFrame, encode: Callable[[pd.DataFrame, int], memoryview], first: int = 0
) -> Iterator[memoryview]:
    """``encode`` of each block of rows and its first row's number, counted from ``first``."""
    rows = max(BLOCK_CELLS // max(frame.shape[1], 1), FEWEST_ROWS)
    starts = range(0, len(frame) if frame.shape[1] else 0, rows)
    for at in range(0, len(starts), THREADS):
        report(f"Writing {len(frame):,} rows…", at / len(starts))
        yield from in_parallel(
            lambda start: encode(frame.iloc[start : start + rows], first + start),
            starts[at : at + THREADS],
        )
