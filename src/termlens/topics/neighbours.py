"""The documents most like a document, and the terms most like a term."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from termlens.core.arrays import Floats, Ints
from termlens.core.matrices import row_sums

THEME_SHARE = 0.3  # of a similarity; the rest comes from what the two have literally in common


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Similarity from -1 to 1: a blend of the cosines between scores and between matrix rows.

    Scores alone find the same theme in other words, but cannot tell its documents apart.
    """

    scores: Floats
    matrix: Any  # CSR

    def similarity(self, item: int) -> Floats:
        """How like one item each item is; 0 where either has an empty row."""
        themes = _cosines(self.scores @ self.scores[item], self._score_lengths, item)
        shared = _cosines(self.matrix @ self.matrix[[item]].toarray()[0], self._row_lengths, item)
        blend = THEME_SHARE * themes + (1 - THEME_SHARE) * shared
        return np.where(self._row_lengths * self._row_lengths[item] > 0, blend.clip(-1, 1), 0.0)

    def nearest(self, item: int, n: int) -> tuple[Ints, Floats]:
        """Up to ``n`` other items with a similarity above 0, nearest first, and that figure."""
        similarity = self.similarity(item)
        similarity[item] = 0
        best = highest(similarity, n)
        return best, similarity[best]

    @cached_property
    def _score_lengths(self) -> Floats:
        lengths: Floats = np.linalg.norm(self.scores, axis=1)
        return lengths

    @cached_property
    def _row_lengths(self) -> Floats:
        return np.sqrt(row_sums(self.matrix, self.matrix.data**2))


def highest(values: Floats, n: int) -> Ints:
    """Where the ``n`` highest values above 0 are, highest first; ties go to the earlier."""
    floor = np.partition(values, -n)[-n] if n < len(values) else 0
    places = np.flatnonzero((values >= floor) & (values > 0))
    return places[np.argsort(-values[places], kind="stable")[:n]]


def _cosines(products: Floats, lengths: Floats, item: int) -> Floats:
    scale = lengths * lengths[item]
    cosines: Floats = products / np.where(scale > 0, scale, 1)
    return cosines
