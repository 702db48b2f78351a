"""The tokens of each distinct chunk, by the quickest of three ways that gives the same result.

Most chunks are one word between punctuation, which is trimmed off. Most of the others, such as
"red/pink" and "did n't", need no look-around, so RE2 can split them inside Arrow. Only the rest
meet the full tokeniser in ``text.tokens``.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, byte_offsets, offsets_of, ranges
from termlens.text import tokens
from termlens.text.repair import SUSPECT, repair
from termlens.text.strings import cut_up, matching

FEWEST_FOR_RE2 = 150  # chunks; fewer do not repay compiling its patterns

_OPENING, _CLOSING = '("#{', ')"}.,!?;: \t\r\n'
_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏА-яЁё"
_PICTURES = "\U0001f330-\U0001f393\U0001f400-\U0001f4fd\U0001f600-\U0001f64f❤✈☺"
_TONES = "\ufe0f\U0001f3fb-\U0001f3ff"
_ALNUM = rf"[{_LETTERS}\d]"
_REST_OF_WORD = rf"{_ALNUM}*(?:['’‘-]{_ALNUM}+)*"
_CONTRACTION = " (?:[nN]'[tT]|'(?:[sSmMdD]|[vVrR][eE]|[lL][lL]))"
# What may start a rule of the full tokeniser that ``_simple_token`` does not have.
_INTRICATE = [
    rf"""[^{_LETTERS}{_PICTURES}{_TONES}\d \t\r\n.,!?;:"'(){{}}*/#+~$%&@’‘“”—–…•-]""",
    r"[:;][-'’]?[)(DPpS/*O]|-\.+-",  # an emoticon
    rf"\.(?:{tokens.DOMAINS})(?:\W|$)|[wW]{{3}}\.",  # a link
    r"[\w.+%À-ё\x{FE0F}-]@|@\w*[À-ё\x{FE0F}]|%\d",  # an e-mail address or an unusual handle
    r"(?:\d[-+ .()]{0,2}){9}",  # a phone number
    r"(?:^|[^\w.!?)])\.\d|\d\$|/[Xx\d]+[À-ё]",  # an unusual number
    rf"(?:^|[^A-Za-z])(?:[{_LETTERS}]\.[{_LETTERS}]|(?i:{'|'.join(tokens.TITLES)})\.)",
    rf"[{_LETTERS}]&[{_LETTERS}]|{_CONTRACTION}['À-ё{_TONES}-]|ſ",
]
_IN_ELIDING = {"fr": ["['’‘-]"], "it": ["['’‘]"]}
_CUT = "\x01"  # no simple chunk has it


@dataclass(frozen=True)
class ChunkTokens:
    """The tokens of each distinct chunk: ``count`` of them from ``first`` in the other arrays."""

    first: Ints
    count: Ints
    leading: pa.DictionaryArray  # the gap before each chunk's first token
    tokens: pa.DictionaryArray
    gaps: pa.DictionaryArray  # the gap after each token
    repaired: bool  # whether any chunk may differ from what was written


def tokenise_chunks(chunks: pa.Array, language: str) -> ChunkTokens:
    unopened = pc.ascii_ltrim(chunks, _OPENING)
    cores = pc.ascii_rtrim(unopened, _CLOSING)
    is_title = pc.is_in(pc.ascii_lower(cores), pa.array(tokens.TITLES, pa.large_string()))
    is_lone = matching(chunks, _lone_word(language)) & ~np.asarray(is_title)
    is_suspect = ~(is_lone & np.asarray(pc.ascii_is_alnum(cores)))  # a plain word needs no repair
    is_suspect[is_suspect] = matching(chunks.filter(is_suspect), SUSPECT)
    is_lone &= ~is_suspect
    lone, other = np.flatnonzero(is_lone), np.flatnonzero(~is_lone)
    cuts = np.repeat(byte_offsets(chunks), 3)[:-2].copy()
    cuts[1::3] = cuts[3::3] - np.diff(byte_offsets(unopened))
    cuts[2::3] = cuts[1::3] + np.diff(byte_offsets(cores))
    thirds = cut_up(chunks.buffers()[2] or b"", cuts)

    parts = split_chunks(_repaired(chunks.take(other), is_suspect[other]), language)
    bounds = parts.offsets.to_numpy()
    count = np.ones(len(chunks), np.int32)
    count[other] = np.diff(bounds) // 2
    first = np.empty(len(chunks), np.intp)
    first[lone] = np.arange(len(lone))
    first[other] = len(lone) + offsets_of(count[other])[:-1]

    # Every chunk is now a gap and then, for each token, the token and a gap.
    pieces = pa.concat_arrays([thirds, parts.values])
    leading = 3 * np.arange(len(chunks))
    leading[other] = len(thirds) + bounds[:-1]
    nth = ranges(np.zeros_like(other), count[other])
    at = 1 + np.concatenate([leading[lone], np.repeat(leading[other], count[other]) + 2 * nth])
    before, own, after = (pc.dictionary_encode(pieces.take(each)) for each in (leading, at, at + 1))
    return ChunkTokens(first, count, before, own, after, bool(is_suspect.any()))


def split_chunks(chunks: pa.Array, language: str) -> pa.LargeListArray:
    """``[gap, token, gap, ..., token, gap]`` for each of some repaired chunks."""

    def in_full(strings: pa.Array) -> pa.LargeListArray:
        parts = tokens.split_all(np.asarray(strings).tolist(), language)
        return pa.array(parts, pa.large_list(pa.large_string()))

    if len(chunks) < FEWEST_FOR_RE2:
        return in_full(chunks)
    is_intricate = matching(chunks, "|".join([*_INTRICATE, *_IN_ELIDING.get(language, [])]))
    simple, intricate = np.flatnonzero(~is_intricate), np.flatnonzero(is_intricate)
    marked = pc.replace_substring_regex(
        chunks.take(simple), _simple_token(language), rf"{_CUT}\0{_CUT}"
    )
    rest = in_full(chunks.take(intricate))
    both = pa.concat_arrays([pc.split_pattern(marked, _CUT).cast(rest.type), rest])
    return both.take(np.argsort(np.concatenate([simple, intricate]), kind="stable"))


def _repaired(chunks: pa.Array, is_suspect: Bools) -> pa.Array:
    mended = pa.array(map(repair, chunks.filter(is_suspect).to_pylist()), chunks.type)
    return pc.replace_with_mask(chunks, is_suspect, mended)


def _lone_word(language: str) -> str:
    """RE2 for a chunk that is plainly one token between opening and closing punctuation."""
    joined = "" if language in _IN_ELIDING else f"(?:['’-][{_LETTERS}]+)*"
    token = [
        rf"(?:[{_LETTERS}]+\d*)+{joined}",
        rf"\$?\d{{1,5}}(?:[.,:]\d{{1,3}})?(?:%|[{_LETTERS}]*{joined})",
        r"@\w+|https?://[\w./-]*\w",
    ]
    return rf"""^[("#{{]?(?:{"|".join(token)})[.,!?]*[)"}}]?[.,!?;:]*[ \t\r\n]*$"""


def _simple_token(language: str) -> str:
    """RE2 for a token, in a chunk that has nothing intricate."""
    contraction = rf"(?:{_CONTRACTION}\b)?" if language == "en" else ""
    return (
        rf"@\w+|[Xx\d]{{1,4}}(?:/[Xx\d]{{1,4}}){{1,2}}\b|[{_PICTURES}][{_TONES}]*"
        rf"|\$?\d+(?:[.,:/]\d+)*(?:%|{_REST_OF_WORD})|[{_LETTERS}]{_REST_OF_WORD}{contraction}"
    )
