"""Cut texts into chunks, each a run of non-space bytes with the spaces after it.

Arrow finds the distinct chunks, so that only those need meet the tokeniser.
"""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from termlens.core.arrays import (
    BLOCK,
    THREADS,
    Bools,
    Ints,
    blocks,
    byte_offsets,
    in_parallel,
    row_blocks,
)
from termlens.text.lines import wrapped_breaks
from termlens.text.strings import cut_up
from termlens.text.tokens import MARKUP

SMALLEST_SHARE, LARGEST_SHARE = 1 << 17, 1 << 21  # bytes of text given to a thread at a time


@dataclass(frozen=True)
class Block:
    """Some documents as chunks: ``places[chunks]`` are their places among all distinct chunks."""

    places: Ints
    chunks: Ints
    offsets: Ints


@dataclass(frozen=True)
class Chunks:
    """The distinct chunks of some texts, and the texts in blocks that fit the processor's cache."""

    distinct: pa.Array
    blocks: list[Block]

    def rows_with(self, wanted: Bools) -> Ints:
        """The documents that have any of the ``wanted`` distinct chunks."""
        found, first = [np.empty(0, np.intp)], 0
        for block in self.blocks if wanted.any() else ():
            at = np.flatnonzero(wanted.take(block.places).take(block.chunks, mode="clip"))
            found.append(np.searchsorted(block.offsets, at, "right") + (first - 1))
            first += len(block.offsets) - 1
        return np.unique(np.concatenate(found))


def cut_into_chunks(texts: pa.Array) -> Chunks:
    """The chunks of a large_string array with no nulls."""
    starts = byte_offsets(texts)
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)[starts[0] : starts[-1]]
    starts = starts - starts[0]
    n_shares = THREADS * -(-int(starts[-1] + 1) // (THREADS * LARGEST_SHARE))
    size = max(int(starts[-1]) // n_shares + 1, SMALLEST_SHARE)
    shares = in_parallel(partial(_cut, data, starts), row_blocks(starts, size, LARGEST_SHARE))
    merged = pc.dictionary_encode(pa.concat_arrays([distinct for distinct, _, _ in shares]))
    places = merged.indices.to_numpy().astype(np.intp)
    parts = []
    for distinct, chunks, offsets in shares:
        own, places = places[: len(distinct)], places[len(distinct) :]
        for rows in row_blocks(offsets):
            bounds = offsets[rows.start : rows.stop + 1]
            parts.append(Block(own, chunks[bounds[0] : bounds[-1]], bounds - bounds[0]))
    return Chunks(merged.dictionary, parts)


def _cut(data: NDArray[np.uint8], starts: Ints, rows: slice) -> tuple[pa.Array, Ints, Ints]:
    """The distinct chunks of some rows, each chunk as one of those, and each row's first chunk."""
    starts = starts[rows.start : rows.stop + 1]
    data, starts = data[starts[0] : starts[-1]], starts - starts[0]
    if len(wrapped := wrapped_breaks(data, starts)):
        data = data.copy()
        data[wrapped] = ord(" ")
    cut = np.zeros(len(data) + 1, bool)
    brackets = []
    for part in blocks(len(data), BLOCK):
        window = data[max(part.start - 2, 0) : part.stop + 1]
        shift = min(part.start, 2)
        cut[part] = _chunk_starts(window)[shift : shift + part.stop - part.start]
        brackets.append(np.flatnonzero(data[part] == ord("<")) + part.start)
    tagged = np.unique(np.searchsorted(starts, np.concatenate(brackets), "right"))
    for start, stop in zip(starts[tagged - 1].tolist(), starts[tagged].tolist(), strict=True):
        for tag in _tag_pattern().finditer(data[start:stop].tobytes(), concurrent=False):
            cut[start + tag.start() + 1 : start + tag.end()] = False
    cut[starts] = True
    cuts = np.flatnonzero(cut)
    encoded = pc.dictionary_encode(cut_up(data, cuts))
    return encoded.dictionary, encoded.indices.to_numpy(), np.searchsorted(cuts, starts)


@cache
def _tag_pattern() -> regex.Pattern[bytes]:
    return regex.compile(MARKUP.encode())


def _chunk_starts(data: NDArray[np.uint8]) -> Bools:
    """Bytes that follow a space, other than inside "(555) 123 4567", "it 's" or "did n't"."""
    space, apostrophe = data <= ord(" "), data == ord("'")
    numeric = (data - np.uint8(ord("0")) <= 9) | (data | 1 == ord(")"))
    joined = space | apostrophe
    joined[:-1] |= apostrophe[1:] & (data[:-1] | 32 == ord("n"))
    joined[2:] |= numeric[:-2] & numeric[2:]
    starts = np.zeros(len(data), bool)
    np.greater(space[:-1], joined[1:], out=starts[1:])
    return starts
