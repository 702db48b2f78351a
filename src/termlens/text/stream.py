"""Many texts to one stream of token ids.

Texts are cut into chunks, each a run of non-space bytes with the spaces after it. Arrow finds
the distinct chunks, only those meet the tokeniser, and NumPy spreads the result back out.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from termlens.core.arrays import THREADS, Ints, in_parallel, offsets_of, ranges, row_blocks
from termlens.text import tokens
from termlens.text.tokens import CLAUSE, END, SENTENCE

SMALLEST_BLOCK, LARGEST_BLOCK = 1 << 17, 1 << 22  # bytes of text given to a thread at a time

_TAG_BYTES = regex.compile(tokens.MARKUP.encode())
_AFTER_A_WORD = " \t\r\n.,!?;"


@dataclass(frozen=True)
class Stream:
    spellings: pa.Array
    ids: NDArray[np.int32]
    marks: NDArray[np.uint8]
    offsets: Ints


@dataclass(frozen=True)
class _Block:
    """Some documents as chunks: ``chunks`` indexes ``distinct``, and ``offsets`` ``chunks``."""

    distinct: pa.Array
    chunks: Ints
    offsets: Ints


@dataclass(frozen=True)
class _Chunks:
    """The tokens of each distinct chunk: ``count`` of them from ``first`` in the other arrays."""

    first: Ints
    count: Ints
    leading: pa.DictionaryArray  # the gap before each chunk's first token
    tokens: pa.DictionaryArray
    gaps: pa.DictionaryArray  # the gap after each token


def byte_offsets(strings: pa.Array) -> Ints:
    """Where each string of a large_string array starts in its buffer, and where the last ends."""
    return np.frombuffer(strings.buffers()[1], np.int64, len(strings) + 1, 8 * strings.offset)


def _cut_up(data: Any, cuts: Ints) -> pa.Array:
    """The strings between ``cuts`` in a buffer, with no copy."""
    return pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(data))


def _chunk(texts: pa.Array, rows: slice) -> _Block:
    starts = byte_offsets(texts)[rows.start : rows.stop + 1]
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)[starts[0] : starts[-1]]
    starts = starts - starts[0]
    space = data <= ord(" ")
    cut = np.zeros(len(data) + 1, bool)
    np.greater(space[:-1], space[1:], out=cut[1:-1])
    # Phone numbers and tags hold spaces, and must reach the tokeniser whole.
    numeric = data - np.uint8(ord("(")) <= ord("9") - ord("(")
    numeric &= data - np.uint8(ord("*")) > ord("/") - ord("*")
    cut[2:-1] &= ~(numeric[:-2] & numeric[2:])
    if (data == ord("<")).any():
        for tag in _TAG_BYTES.finditer(data.tobytes(), concurrent=False):
            cut[tag.start() + 1 : tag.end()] = False
    cut[starts] = True
    cuts = np.flatnonzero(cut)
    encoded = pc.dictionary_encode(_cut_up(data, cuts))
    return _Block(encoded.dictionary, encoded.indices.to_numpy(), np.searchsorted(cuts, starts))


def _tokenise(chunks: pa.Array, language: str) -> _Chunks:
    # Most chunks are a plain word and then punctuation, which Arrow can part on its own.
    heads = pc.ascii_rtrim(chunks, _AFTER_A_WORD)
    odd = pc.or_(
        pc.match_substring(heads, "ʼ"),
        pc.is_in(pc.ascii_lower(heads), pa.array(tokens.TITLES, pa.large_string())),
    )
    is_plain = np.asarray(pc.and_not(pc.utf8_is_alpha(heads), odd))
    plain, other = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
    cuts = np.repeat(byte_offsets(chunks), 2)[:-1].copy()
    cuts[1::2] += np.diff(byte_offsets(heads))
    halves = _cut_up(chunks.buffers()[2] or b"", cuts)

    parts = pa.array(
        [tokens.split(chunk, language) for chunk in chunks.take(other).to_pylist()],
        pa.large_list(pa.large_string()),
    )
    bounds = parts.offsets.to_numpy()
    count = np.ones(len(chunks), np.int32)
    count[other] = np.diff(bounds) // 2
    first = np.empty(len(chunks), np.int32)
    first[plain] = np.arange(len(plain))
    first[other] = len(plain) + offsets_of(count[other])[:-1]

    pieces = pa.concat_arrays([halves, parts.values, pa.array([""], pa.large_string())])
    starts = len(halves) + bounds[:-1]
    nth = ranges(np.zeros_like(other), count[other])
    at = np.concatenate([2 * plain, np.repeat(starts + 1, count[other]) + 2 * nth])
    leading = np.full(len(chunks), len(pieces) - 1)
    leading[other] = starts
    return _Chunks(
        first, count, *(pc.dictionary_encode(pieces.take(where)) for where in (leading, at, at + 1))
    )


def _read(texts: pa.Array, language: str) -> tuple[_Chunks, list[tuple[_Block, Ints]]]:
    """The distinct chunks of all texts, and each block with its own chunks' place among them."""
    starts = byte_offsets(texts) - byte_offsets(texts)[0]
    size = int(np.clip(starts[-1] // THREADS + 1, SMALLEST_BLOCK, LARGEST_BLOCK))
    blocks = in_parallel(partial(_chunk, texts), row_blocks(starts, size, LARGEST_BLOCK))
    merged = pc.dictionary_encode(pa.concat_arrays([block.distinct for block in blocks]))
    places = np.split(
        merged.indices.to_numpy(),
        np.cumsum([len(block.distinct) for block in blocks[:-1]], dtype=int),
    )
    return _tokenise(merged.dictionary, language), list(zip(blocks, places, strict=True))


def _marks(gaps: pa.DictionaryArray) -> NDArray[np.uint8]:
    distinct = np.array([tokens.gap_mark(gap) for gap in gaps.dictionary.to_pylist()], np.uint8)
    marks: NDArray[np.uint8] = distinct[gaps.indices.to_numpy()]
    return marks


def _spread(table: _Chunks, chunks: Ints) -> tuple[Ints, Ints]:
    """Where each token of some chunks is in ``table``, and each chunk's first token."""
    count = table.count.take(chunks)
    return ranges(table.first.take(chunks), count), offsets_of(count)


def tokenise(texts: pa.Array, language: str) -> Stream:
    """The token stream of a large_string array with no nulls."""
    table, blocks = _read(texts, language)
    ids, following, leading = (
        table.tokens.indices.to_numpy(),
        _marks(table.gaps),
        _marks(table.leading),
    )

    def spread(part: tuple[_Block, Ints]) -> tuple[NDArray[np.int32], NDArray[np.uint8], Ints]:
        block, places = part
        chunks = places.take(block.chunks).astype(np.intp)
        where, before = _spread(table, chunks)
        offsets = before[block.offsets]
        marks = following.take(where)
        # Punctuation that opens a chunk follows the token before it, if its document has one.
        opening = np.flatnonzero(leading.take(chunks) != 0)
        row = np.searchsorted(block.offsets, opening, "right") - 1
        opening = opening[before[opening] > offsets[row]]
        np.bitwise_or.at(marks, before[opening] - 1, leading[chunks[opening]])
        lengths = np.diff(offsets)
        marks[offsets[1:][lengths > 0] - 1] |= CLAUSE | SENTENCE | END
        return ids.take(where), marks, lengths

    all_ids, marks, lengths = map(np.concatenate, zip(*in_parallel(spread, blocks), strict=True))
    return Stream(table.tokens.dictionary, all_ids, marks, offsets_of(lengths))


def character_spans(texts: pa.Array, language: str) -> tuple[Ints, Ints]:
    """Where each token of ``tokenise(texts)`` starts and ends in its own text."""
    table, blocks = _read(texts, language)
    leading, widths, gaps = (
        pc.utf8_length(pieces.dictionary).to_numpy()[pieces.indices.to_numpy()]
        for pieces in (table.leading, table.tokens, table.gaps)
    )

    def spread(part: tuple[_Block, Ints]) -> tuple[Ints, Ints]:
        block, places = part
        chunks = places.take(block.chunks)
        where, before = _spread(table, chunks)
        width = widths.take(where)
        # Tokens and gaps tile the text, so a position is the sum of all the widths before it.
        by_tokens, by_leads = offsets_of(width + gaps.take(where)), offsets_of(leading.take(chunks))
        origins = by_tokens[before[block.offsets]] + by_leads[block.offsets]
        starts = by_tokens[:-1] + np.repeat(by_leads[1:], np.diff(before))
        starts -= np.repeat(origins[:-1], np.diff(before[block.offsets]))
        return starts.astype(np.int32), (starts + width).astype(np.int32)

    starts, ends = map(np.concatenate, zip(*in_parallel(spread, blocks), strict=True))
    return starts, ends
