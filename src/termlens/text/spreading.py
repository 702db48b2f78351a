"""The tokens of the distinct chunks, spread back out into one stream of token ids."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Ints, in_parallel, joined, offsets_of, ranges
from termlens.text import tokens
from termlens.text.chunk_tokens import ChunkTokens, tokenise_chunks
from termlens.text.chunks import Block, Chunks, cut_into_chunks
from termlens.text.repair import SUSPECT, source_positions
from termlens.text.strings import matching
from termlens.text.tokens import CLAUSE, END, SENTENCE

Stream = tuple[NDArray[np.int32], NDArray[np.uint8], Ints]  # ids, marks and document offsets


def _marks(gaps: pa.DictionaryArray) -> NDArray[np.uint8]:
    distinct = np.array([tokens.gap_mark(gap) for gap in gaps.dictionary.to_pylist()], np.uint8)
    marks: NDArray[np.uint8] = distinct[gaps.indices.to_numpy()]
    return marks


def _spread(
    table: ChunkTokens, direct: Ints, part: Block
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


def token_stream(text: Chunks, table: ChunkTokens) -> Stream:
    """The tokens of all documents, as places in ``table.tokens.dictionary``."""
    ids = table.tokens.indices.to_numpy()
    following, leading = _marks(table.gaps), _marks(table.leading)
    direct = np.where((table.count == 1) & (leading == 0), table.first, -1)

    def spread(part: Block) -> Stream:
        where, before, odd, chunks = _spread(table, direct, part)
        offsets = before(part.offsets)
        marks = following.take(where, mode="clip")
        # Punctuation that opens a chunk follows the token before it, if its document has one.
        opens = np.flatnonzero(leading[chunks])
        at, row = before(odd[opens]), np.searchsorted(part.offsets, odd[opens], "right") - 1
        inside = at > offsets[row]
        np.bitwise_or.at(marks, at[inside] - 1, leading[chunks[opens[inside]]])
        lengths = np.diff(offsets)
        marks[offsets[1:][lengths > 0] - 1] |= CLAUSE | SENTENCE | END
        return ids.take(where, mode="clip"), marks, lengths

    likely = sum(len(part.chunks) for part in text.blocks) * 9 // 8  # few have several tokens
    n_rows = sum(len(part.offsets) - 1 for part in text.blocks)
    all_ids, marks, lengths = joined(spread, text.blocks, (likely, likely, n_rows))
    return all_ids, marks, offsets_of(lengths)


def character_spans(texts: pa.Array, language: str) -> tuple[Ints, Ints, Ints]:
    """Where each token of some texts starts and ends in its text as it was written, and
    where each text starts among the tokens."""
    text = cut_into_chunks(texts)
    table = tokenise_chunks(text.distinct, language)
    leading, widths, gaps = (
        pc.utf8_length(pieces.dictionary).to_numpy()[pieces.indices.to_numpy()]
        for pieces in (table.leading, table.tokens, table.gaps)
    )

    direct = np.where(table.count == 1, table.first, -1)

    def spread(block: Block) -> tuple[Ints, Ints, Ints]:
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

    starts, ends, lengths = map(np.concatenate, zip(*in_parallel(spread, text.blocks), strict=True))
    offsets = offsets_of(lengths)
    if table.repaired:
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
