"""Many texts to one stream of token ids.

Texts are cut into chunks, each a run of non-space bytes with the spaces after it. Arrow finds
the distinct chunks, only those meet the tokeniser, and NumPy spreads the result back out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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
    in_parallel,
    joined,
    offsets_of,
    ranges,
    row_blocks,
)
from termlens.text import tokens
from termlens.text.asides import CUES
from termlens.text.lines import wrapped_breaks
from termlens.text.repair import SUSPECT, repair, source_positions
from termlens.text.strings import byte_offsets, cut_up, matching
from termlens.text.tokens import CLAUSE, END, SENTENCE

SMALLEST_SHARE, LARGEST_SHARE = 1 << 17, 1 << 22  # bytes of text given to a thread at a time

_TAG_BYTES = regex.compile(tokens.MARKUP.encode())


@dataclass(frozen=True)
class Stream:
    spellings: pa.Array
    ids: NDArray[np.int32]
    marks: NDArray[np.uint8]
    offsets: Ints
    cued: Ints  # the rows that may hold a quotation, a signature or a footer


@dataclass(frozen=True)
class _Block:
    """Some documents as chunks: ``places[chunks]`` are their places among all distinct chunks."""

    places: Ints
    chunks: Ints
    offsets: Ints


@dataclass(frozen=True)
class _Chunks:
    """The tokens of each distinct chunk: ``count`` of them from ``first`` in the other arrays."""

    written: pa.Array
    first: Ints
    count: Ints
    leading: pa.DictionaryArray  # the gap before each chunk's first token
    tokens: pa.DictionaryArray
    gaps: pa.DictionaryArray  # the gap after each token


def _chunk(
    data: NDArray[np.uint8], starts: Ints, wrapped: Ints, rows: slice
) -> tuple[pa.Array, Ints, Ints]:
    """The distinct chunks of some rows, each chunk as one of those, and each row's first chunk."""
    starts = starts[rows.start : rows.stop + 1]
    data = data[starts[0] : starts[-1]]
    if len(own := wrapped[slice(*np.searchsorted(wrapped, starts[[0, -1]]))]):
        data = data.copy()
        data[own - starts[0]] = ord(" ")
    starts = starts - starts[0]
    cut = np.zeros(len(data) + 1, bool)
    has_tags = False
    for part in blocks(len(data), BLOCK):
        window = data[max(part.start - 2, 0) : part.stop + 1]
        shift = min(part.start, 2)
        cut[part] = _chunk_starts(window)[shift : shift + part.stop - part.start]
        has_tags = has_tags or bool((window == ord("<")).any())
    for tag in _TAG_BYTES.finditer(data.tobytes(), concurrent=False) if has_tags else ():
        cut[tag.start() + 1 : tag.end()] = False
    cut[starts] = True
    cuts = np.flatnonzero(cut)
    encoded = pc.dictionary_encode(cut_up(data, cuts))
    return encoded.dictionary, encoded.indices.to_numpy(), np.searchsorted(cuts, starts)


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


def _tokenise(chunks: pa.Array, language: str) -> _Chunks:
    unopened = pc.ascii_ltrim(chunks, tokens.OPENING)
    cores = pc.ascii_rtrim(unopened, tokens.CLOSING)
    is_title = pc.is_in(pc.ascii_lower(cores), pa.array(tokens.TITLES, pa.large_string()))
    is_lone = pc.match_substring_regex(chunks, tokens.lone_word(language))
    is_suspect = matching(chunks, SUSPECT)
    is_plain = np.asarray(pc.and_not(is_lone, is_title)) & ~is_suspect
    plain, other = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
    cuts = np.repeat(byte_offsets(chunks), 3)[:-2].copy()
    cuts[1::3] = cuts[3::3] - np.diff(byte_offsets(unopened))
    cuts[2::3] = cuts[1::3] + np.diff(byte_offsets(cores))
    thirds = cut_up(chunks.buffers()[2] or b"", cuts)

    strings = np.asarray(chunks.take(other)).tolist()
    for place in np.flatnonzero(is_suspect[other]).tolist():
        strings[place] = repair(strings[place])
    parts = pa.array(tokens.split_all(strings, language), pa.large_list(pa.large_string()))
    bounds = parts.offsets.to_numpy()
    count = np.ones(len(chunks), np.int32)
    count[other] = np.diff(bounds) // 2
    first = np.empty(len(chunks), np.intp)
    first[plain] = np.arange(len(plain))
    first[other] = len(plain) + offsets_of(count[other])[:-1]

    # Every chunk is now a gap and then, for each token, the token and a gap.
    pieces = pa.concat_arrays([thirds, parts.values])
    leading = 3 * np.arange(len(chunks))
    leading[other] = len(thirds) + bounds[:-1]
    nth = ranges(np.zeros_like(other), count[other])
    at = 1 + np.concatenate([leading[plain], np.repeat(leading[other], count[other]) + 2 * nth])
    encoded = (pc.dictionary_encode(pieces.take(where)) for where in (leading, at, at + 1))
    return _Chunks(chunks, first, count, *encoded)


def _read(texts: pa.Array, language: str) -> tuple[_Chunks, list[_Block]]:
    """The distinct chunks of all texts, and the texts in blocks that fit the processor's cache."""
    starts = byte_offsets(texts)
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)[starts[0] : starts[-1]]
    starts = starts - starts[0]
    shares = THREADS * -(-int(starts[-1] + 1) // (THREADS * LARGEST_SHARE))
    size = max(int(starts[-1]) // shares + 1, SMALLEST_SHARE)
    chunk = partial(_chunk, data, starts, wrapped_breaks(data, starts))
    shared = in_parallel(chunk, row_blocks(starts, size, LARGEST_SHARE))
    merged = pc.dictionary_encode(pa.concat_arrays([distinct for distinct, _, _ in shared]))
    places = merged.indices.to_numpy().astype(np.intp)
    parts = []
    for distinct, chunks, offsets in shared:
        own, places = places[: len(distinct)], places[len(distinct) :]
        for rows in row_blocks(offsets):
            bounds = offsets[rows.start : rows.stop + 1]
            parts.append(_Block(own, chunks[bounds[0] : bounds[-1]], bounds - bounds[0]))
    return _tokenise(merged.dictionary, language), parts


def _marks(gaps: pa.DictionaryArray) -> NDArray[np.uint8]:
    distinct = np.array([tokens.gap_mark(gap) for gap in gaps.dictionary.to_pylist()], np.uint8)
    marks: NDArray[np.uint8] = distinct[gaps.indices.to_numpy()]
    return marks


def _spread(
    table: _Chunks, direct: Ints, part: _Block
) -> tuple[Ints, Callable[[Ints], Ints], Ints, Ints]:
    """Where each token of a block is in ``table``, a function that gives the number of tokens
    before any of its chunks, and the places and numbers of the chunks that are not ``direct``.

    ``direct`` is the one token of most distinct chunks, and -1 for the few that need more care.
    """
    only = direct.take(part.places).take(part.chunks, mode="clip")
    odd = np.flatnonzero(is_odd := only < 0)
    chunks = part.places[part.chunks[odd]]
    count = table.count[chunks]
    gained = offsets_of(count - 1)

    def before(places: Ints) -> Ints:
        tokens: Ints = places + gained[np.searchsorted(odd, places)]
        return tokens

    single = np.ones(len(only) + gained[-1], bool)
    slots = ranges(before(odd), count)
    single[slots] = False
    where = np.empty(len(single), np.intp)
    where[single] = only[~is_odd]
    where[slots] = ranges(table.first[chunks], count)
    return where, before, odd, chunks


def tokenise(texts: pa.Array, language: str) -> Stream:
    """The token stream of a large_string array with no nulls."""
    table, parts = _read(texts, language)
    ids = table.tokens.indices.to_numpy()
    following, leading = _marks(table.gaps), _marks(table.leading)
    is_cue = matching(table.written, CUES)
    direct = np.where((table.count == 1) & (leading == 0) & ~is_cue, table.first, -1)

    def spread(part: _Block) -> tuple[NDArray[np.int32], NDArray[np.uint8], Ints, Bools]:
        where, before, odd, chunks = _spread(table, direct, part)
        offsets = before(part.offsets)
        marks = following.take(where, mode="clip")
        row = np.searchsorted(part.offsets, odd, "right") - 1
        cued = np.zeros(len(offsets) - 1, bool)
        cued[row[is_cue[chunks]]] = True
        # Punctuation that opens a chunk follows the token before it, if its document has one.
        opens = np.flatnonzero(leading[chunks])
        opens = opens[before(odd[opens]) > offsets[row[opens]]]
        np.bitwise_or.at(marks, before(odd[opens]) - 1, leading[chunks[opens]])
        lengths = np.diff(offsets)
        marks[offsets[1:][lengths > 0] - 1] |= CLAUSE | SENTENCE | END
        return ids.take(where, mode="clip"), marks, lengths, cued

    likely = sum(len(part.chunks) for part in parts) * 9 // 8  # few chunks have several tokens
    all_ids, marks, lengths, cued = joined(spread, parts, (likely, likely, len(texts), len(texts)))
    return Stream(
        table.tokens.dictionary, all_ids, marks, offsets_of(lengths), np.flatnonzero(cued)
    )


def character_spans(texts: pa.Array, language: str) -> tuple[Ints, Ints, Ints]:
    """Where each token of ``tokenise(texts)`` starts and ends in its text as it was written, and
    where each text starts among the tokens."""
    table, parts = _read(texts, language)
    leading, widths, gaps = (
        pc.utf8_length(pieces.dictionary).to_numpy()[pieces.indices.to_numpy()]
        for pieces in (table.leading, table.tokens, table.gaps)
    )

    direct = np.where(table.count == 1, table.first, -1)

    def spread(block: _Block) -> tuple[Ints, Ints, Ints]:
        chunks = block.places.take(block.chunks)
        where, before, _, _ = _spread(table, direct, block)
        width = widths.take(where)
        # Tokens and gaps tile the text, so a position is the sum of all the widths before it.
        by_tokens, by_leads = (
            offsets_of(width + gaps.take(where)),
            offsets_of(leading.take(chunks, mode="clip")),
        )
        origins = by_tokens[before(block.offsets)] + by_leads[block.offsets]
        starts = by_tokens[:-1] + np.repeat(by_leads[1:], table.count.take(chunks, mode="clip"))
        lengths = np.diff(before(block.offsets))
        starts -= np.repeat(origins[:-1], lengths)
        return starts.astype(np.int32), (starts + width).astype(np.int32), lengths

    starts, ends, lengths = map(np.concatenate, zip(*in_parallel(spread, parts), strict=True))
    offsets = offsets_of(lengths)
    if matching(table.written, SUSPECT).any():
        for row in np.flatnonzero(matching(texts, SUSPECT)).tolist():
            source, own = source_positions(texts[row].as_py()), slice(*offsets[row : row + 2])
            starts[own], ends[own] = source[starts[own]], source[ends[own]]
    return starts, ends, offsets


def spans_by_language(
    texts: pa.Array, languages: tuple[str, ...], numbers: Ints
) -> tuple[Ints, Ints, Ints]:
    """``character_spans`` of texts that are each in one of some languages."""
    if not numbers.any():
        return character_spans(texts, languages[0])
    groups = {number: np.flatnonzero(numbers == number) for number in np.unique(numbers)}
    found = [character_spans(texts.take(rows), languages[at]) for at, rows in groups.items()]
    starts, ends, bounds = zip(*found, strict=True)
    lengths = np.concatenate([*map(np.diff, bounds)])
    back = np.argsort(np.concatenate([*groups.values()]))
    order = ranges(offsets_of(lengths)[back], lengths[back])
    return np.concatenate(starts)[order], np.concatenate(ends)[order], offsets_of(lengths[back])
