"""The pieces of text that themes are learned from: distinct answers, or their passages."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from termlens.coding.prototypes import LEAST_ANSWERS
from termlens.core.arrays import Bools, Floats, Ints, blocks, offsets_of, ranges
from termlens.text.corpus import Corpus
from termlens.text.counts import TermCounts
from termlens.text.meaning.passages import Passages
from termlens.text.repeats import LETTER_WORDS, form_letters

LEAST_SAMPLE, MOST_SAMPLE, EACH_THEME = 8_000, 20_000, 80  # pieces
MOST_WORDS = 1_000_000
SAME_LETTER = 0.93  # the cosine from which two long texts are versions of one


@dataclass(frozen=True, eq=False)
class Sample:
    """Piece ``i`` is tokens ``starts[i]:stops[i]``, in document ``rows[i]``.

    It stands for ``weights[i]`` answers. Where the pieces are passages, ``passages`` says which.
    """

    rows: Ints
    starts: Ints
    stops: Ints
    weights: Floats
    passages: Ints | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, at: Ints | Bools) -> Self:
        passages = None if self.passages is None else self.passages[at]
        return type(self)(
            self.rows[at], self.starts[at], self.stops[at], self.weights[at], passages
        )

    def check(self) -> None:
        if self.weights.sum() < LEAST_ANSWERS or len(np.unique(self.rows)) < 2:
            raise ValueError(
                "There are too few different answers to find themes in. Write codes yourself."
            )

    def by_passage(self, passages: Passages) -> Self:
        """The passages of as many of the documents as fit in a sample."""
        each = np.diff(passages.offsets)[self.rows]
        at, weights = passages.of(self.rows), np.repeat(self.weights, each)
        every = type(self)(
            passages.rows[at], passages.bounds[at], passages.bounds[at + 1], weights, at
        )
        chosen = np.random.default_rng(0).permutation(len(at))[: max(LEAST_SAMPLE, len(self))]
        return every.take(np.sort(chosen))

    def without_variants(self, vectors: Floats) -> Bools:
        """All pieces but the later versions of a form letter that people have edited."""
        long = np.flatnonzero(self.stops - self.starts >= LETTER_WORDS)
        kept, vectors = np.ones(len(self), bool), vectors[long]
        for part in blocks(len(long), 500):
            alike = vectors[part] @ vectors[: part.stop].T >= SAME_LETTER
            kept[long[part]] = ~np.tril(alike, part.start - 1).any(axis=1)
        return kept if kept.sum() >= LEAST_ANSWERS else np.ones(len(self), bool)

    def terms(self, counts: TermCounts) -> sparse.csr_array:
        """Pieces by terms: how often each word or declared phrase stands in each."""
        found = counts.cleaned
        starts, stops = np.searchsorted(found.first, [self.starts, self.stops])
        ids = found.ids[ranges(starts, stops - starts)]
        offsets = offsets_of(ids >= 0)[offsets_of(stops - starts)]
        cells = np.ones(offsets[-1], np.float32), ids[ids >= 0], offsets
        matrix = sparse.csr_array(cells, (len(self), len(counts.vocabulary)))
        matrix.sum_duplicates()
        return matrix


def draw_sample(corpus: Corpus, among: Bools, n: int | None, size: int | None = None) -> Sample:
    """Random documents, enough for ``n`` themes. A form letter counts once.

    A short answer that several people gave is one piece. Its weight grows more slowly than their
    number, so that it can be a theme without drawing all others to it.
    """
    lengths = np.diff(corpus.offsets)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(among & (lengths > 0)))
    size = size or int(np.clip(EACH_THEME * (n or 0), LEAST_SAMPLE, MOST_SAMPLE))
    rows = rows[: 5 * size]
    part = corpus.take(rows)
    texts = pc.dictionary_encode(pc.utf8_lower(part.texts)).indices.to_numpy()
    short = lengths[rows] < LETTER_WORDS
    keys = np.where(short, texts, -1 - form_letters(part)) if len(rows) else texts
    _, first, copies = np.unique(keys, return_index=True, return_counts=True)
    order = np.argsort(first)[:size]
    first, copies = first[order], np.where(short[first], copies, 1)[order]
    weights = np.minimum(copies, np.sqrt(LEAST_ANSWERS * copies)).astype(np.float32)
    rows = rows[first]
    sample = Sample(rows, corpus.offsets[rows], corpus.offsets[rows + 1], weights)
    enough = max(int(np.searchsorted(np.cumsum(lengths[rows]), MOST_WORDS)), size // 40)
    return sample.take(np.arange(min(enough, len(rows))))
