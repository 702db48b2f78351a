"""Which tokens lie in quotations, signatures and footers."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from termlens.core.arrays import Ints, offsets_of
from termlens.text.asides import CUES, find_asides
from termlens.text.chunks import Chunks
from termlens.text.runs import tokens_before
from termlens.text.spreading import character_spans
from termlens.text.strings import matching


class Asides(NamedTuple):
    """Each aside's row, and its ``first`` token and the one ``after`` it, counted in that row.

    ``edges`` has a list for every row: the characters at which its asides start and end.
    """

    rows: Ints
    first: Ints
    after: Ints
    edges: pa.Array


def aside_tokens(texts: pa.Array, chunks: Chunks, language: str) -> Asides:
    cued = chunks.rows_with(matching(chunks.distinct, CUES))
    owners, starts, ends = find_asides(texts.take(cued))
    if not len(owners):
        edges = pa.LargeListArray.from_arrays(np.zeros(len(texts) + 1, np.int64), starts)
        return Asides(owners, starts, ends, edges)
    having, which = np.unique(cued[owners], return_inverse=True)
    places, _, bounds = character_spans(texts.take(having), language)
    first, after = (tokens_before(places, bounds, which, edge) for edge in (starts, ends))
    # A text that is all quotation is what its writer had to say.
    partial = (np.bincount(which, after - first, len(having)) < np.diff(bounds))[which]
    rows = having[which][partial]
    edges = pa.LargeListArray.from_arrays(
        2 * offsets_of(np.bincount(rows, minlength=len(texts))),
        np.column_stack([starts, ends])[partial].ravel(),
    )
    return Asides(rows, first[partial], after[partial], edges)
