"""What the copies of a template have in common, and what each fills in."""

import re
from typing import NamedTuple

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.text.corpus import Corpus
from termlens.text.repair import repair

GAP = "[…]"
ALIGNED_WORDS = 3000  # of each copy
SHORTEST_MATCH = 2  # words in a row; a lone "the" matches by chance
LONGEST_WORDING, LONGEST_FILLING, FILLINGS = 1200, 40, 6
_SAYS_SOMETHING = re.compile(r"[^\WXx]")  # and is not just a mask such as XXXX


class Wording(NamedTuple):
    """``fixed`` has ``GAP`` where the copies differ, and ``varies`` some of what they put there."""

    fixed: str
    varies: str


def aligned(corpus: Corpus, original: int, copy: int) -> tuple[Bools, Bools]:
    """Whether each word of the original, and each of a copy, has its match in the other."""
    from rapidfuzz.distance import Indel

    words = [
        corpus.words_at(slice(*corpus.offsets[row : row + 2]))[:ALIGNED_WORDS].tolist()
        for row in (original, copy)
    ]
    in_original, in_copy = (np.zeros(len(each), bool) for each in words)
    for block in Indel.opcodes(words[0], words[1]).as_matching_blocks():
        if block.size >= SHORTEST_MATCH:
            in_original[block.a : block.a + block.size] = True
            in_copy[block.b : block.b + block.size] = True
    return in_original, in_copy


def runs_of(marked: Bools) -> tuple[Ints, Ints]:
    """The first and last place of each run of marks."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    return edges[::2], edges[1::2] - 1


def wordings_of(corpus: Corpus, templates: list[tuple[int, Ints]]) -> list[Wording]:
    """Of some templates, each given as its original and a few copies not identical to that."""
    compared = [[original, *copies] for original, copies in templates if len(copies)]
    rows = np.array([row for each in compared for row in each], np.intp)
    cuts = np.cumsum(np.diff(corpus.offsets)[rows])
    spans = np.split(np.stack(corpus.token_spans(rows)), cuts, axis=1) if len(rows) else []
    spans_of = dict(zip(rows.tolist(), spans, strict=False))
    return [_wording(corpus, original, copies, spans_of) for original, copies in templates]


def _wording(corpus: Corpus, original: int, copies: Ints, spans: dict[int, Ints]) -> Wording:
    def passages(row: int, marked: Bools) -> list[str]:
        text, (starts, ends), (first, last) = corpus.text(row), spans[row], runs_of(marked)
        return [text[start:end] for start, end in zip(starts[first], ends[last], strict=True)]

    if not len(copies):
        return Wording(_cut(corpus.text(original), LONGEST_WORDING), "")
    pairs = [aligned(corpus, original, copy) for copy in copies.tolist()]
    fixed = np.mean([pair[0] for pair in pairs], axis=0) > 0.5
    parts = [GAP] * (not fixed[0]) + [f" {GAP} ".join(passages(original, fixed))]
    wording = " ".join(parts + [GAP] * (not fixed[-1]))
    fillings = dict.fromkeys(
        _cut(passage, LONGEST_FILLING)
        for copy, (_, matched) in zip(copies.tolist(), pairs, strict=True)
        for passage in [*filter(_SAYS_SOMETHING.search, passages(copy, ~matched))][:2]
    )
    return Wording(_cut(wording, LONGEST_WORDING), " · ".join(list(fillings)[:FILLINGS]))


def _cut(text: str, most: int) -> str:
    text = " ".join(repair(text[: 4 * most]).split())
    return text if len(text) <= most else text[: most - 1] + "…"
