"""Terms of several units: runs of units, and units at the start or end of an answer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, gather, offsets_of
from termlens.core.progress import report
from termlens.text.cleaning import Occurrences
from termlens.text.corpus import Corpus
from termlens.text.rules import TermRules
from termlens.text.tokens import ITEM, PRIVATE, SENTENCE

MARKERS = ("<start>", "<end>")  # numbered after the units
KEY_BITS = 64


@dataclass(frozen=True)
class Layer:
    """Terms of one length: a row of ``parts`` for each, holding its units, and where they stand."""

    parts: Ints
    found: Occurrences

    def names(self, unit_names: pa.Array) -> pa.Array:
        named = pa.concat_arrays([unit_names, pa.array(MARKERS, pa.large_string())])
        columns = [named.take(column) for column in self.parts.T]
        return pc.binary_join_element_wise(*columns, pa.scalar(" ", pa.large_string()))


def layers(corpus: Corpus, cleaned: Occurrences, n_units: int, rules: TermRules) -> Iterator[Layer]:
    """The terms of more than one unit."""
    if rules.ngrams > 1:
        layer = Layer(np.arange(n_units)[:, None], cleaned)
        joins = _joins_next(corpus, cleaned, rules)
        ends = np.flatnonzero(joins)  # the last unit so far of each run that can go on
        prefixes = cleaned.ids.take(ends)
        for length in range(2, rules.ngrams + 1):
            report("Counting word sequences…")
            ends += 1
            heads, tails, ids = _number_pairs(prefixes, cleaned.ids.take(ends), n_units)
            first, last = cleaned.first.take(ends - (length - 1)), cleaned.last.take(ends)
            found = Occurrences(ids, first, last, np.searchsorted(ends, cleaned.offsets))
            layer = Layer(np.column_stack([layer.parts[heads], tails]), found)
            yield layer
            if length < rules.ngrams:
                ends, prefixes = ends[joins[ends]], ids[joins[ends]]
    if rules.markers:
        yield _edges(corpus, cleaned, n_units, rules)


def _joins_next(corpus: Corpus, cleaned: Occurrences, rules: TermRules) -> Bools:
    """Whether each unit may share an n-gram with the next."""
    joins = np.zeros(len(cleaned.ids), bool)
    if rules.bridge_stop_words:
        barrier = corpus.marks & (SENTENCE | ITEM) != 0
        if not rules.keep_private:
            barrier |= gather(corpus.kinds[corpus.fold] == PRIVATE, corpus.ids)
        passed = offsets_of(barrier)
        joins[:-1] = passed.take(cleaned.last[:-1]) == passed.take(cleaned.first[1:])
    else:
        joins[:-1] = cleaned.first[1:] - cleaned.last[:-1] == 1
        joins &= gather(corpus.marks, cleaned.last) & (SENTENCE | ITEM) == 0
    return joins


def _number_pairs(heads: Ints, tails: Ints, size: int) -> tuple[Ints, Ints, Ints]:
    """The heads and tails of the distinct pairs, in order, and the number of each given pair."""
    pairs, place_bits = heads.astype(np.int64) * size + tails, len(heads).bit_length()
    if int(pairs.max(initial=0)).bit_length() + place_bits < KEY_BITS:
        # Sorting keys that end in their own place is several times faster than an argsort.
        pairs <<= place_bits
        pairs |= np.arange(len(pairs))
        pairs.sort()
        order = pairs & (1 << place_bits) - 1
        pairs >>= place_bits
    else:
        pairs = pairs[order := np.argsort(pairs)]
    leads = np.ones(len(pairs), bool)
    np.not_equal(pairs[1:], pairs[:-1], out=leads[1:])
    numbers = np.empty(len(pairs), np.int32)
    numbers[order] = np.cumsum(leads, dtype=np.int32) - 1
    firsts, seconds = np.divmod(pairs.compress(leads), max(size, 1))
    return firsts, seconds, numbers


def _edges(corpus: Corpus, cleaned: Occurrences, n_units: int, rules: TermRules) -> Layer:
    """``<start> word`` and ``word <end>``, or ``<start> <end>`` for an answer with no words."""
    start, end = n_units, n_units + 1
    filled = np.flatnonzero(np.diff(cleaned.offsets))
    opening, closing = cleaned.offsets[filled], cleaned.offsets[filled + 1] - 1
    opens = rules.bridge_stop_words | (cleaned.first[opening] == corpus.offsets[filled])
    closes = rules.bridge_stop_words | (cleaned.last[closing] == corpus.offsets[filled + 1] - 1)
    opening, closing = opening[opens], closing[closes]
    blank = np.flatnonzero(
        np.diff(cleaned.offsets if rules.bridge_stop_words else corpus.offsets) == 0
    )
    pieces = [  # row, head, tail, first token, last token; a blank answer covers no token
        (filled[opens], start, cleaned.ids[opening], cleaned.first[opening], cleaned.last[opening]),
        (filled[closes], cleaned.ids[closing], end, cleaned.first[closing], cleaned.last[closing]),
        (blank, start, end, corpus.offsets[blank], corpus.offsets[blank] - 1),
    ]
    table = np.hstack([np.stack(np.broadcast_arrays(*piece)) for piece in pieces])
    rows, heads, tails, first, last = table[:, np.argsort(table[0], kind="stable")]
    heads, tails, ids = _number_pairs(heads, tails, n_units + len(MARKERS))
    offsets = np.searchsorted(rows, np.arange(len(corpus) + 1))
    return Layer(np.column_stack([heads, tails]), Occurrences(ids, first, last, offsets))
