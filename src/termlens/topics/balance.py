"""A weighting that keeps length and frequent words from becoming topics."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from termlens.core.arrays import Floats
from termlens.core.matrices import row_sums, with_data

SHORTNESS = 2.0  # a text is scaled as if it were longer by this many typical texts


@dataclass(frozen=True, eq=False)
class Balance:
    """A weighting of counts: (1 + log count) x ``rarity``, scaled for length, x ``damping``."""

    rarity: np.ndarray  # type: ignore[type-arg, unused-ignore]
    padding: float
    damping: np.ndarray  # type: ignore[type-arg, unused-ignore]

    def weigh(self, counts: Any) -> Any:
        values = _rare_and_repeated(counts, self.rarity)
        values /= np.repeat(
            np.sqrt(row_sums(counts, values**2) + self.padding), np.diff(counts.indptr)
        )
        values *= self.damping.take(counts.indices)
        return with_data(counts, values)


def fit_balance(counts: Any) -> Balance:
    """The weighting that suits a matrix of counts with no empty row."""
    rows, columns = counts.shape
    rarity = np.log((rows + 1) / (np.bincount(counts.indices, minlength=columns) + 0.5))
    squares = row_sums(counts, _rare_and_repeated(counts, rarity) ** 2)
    padding = SHORTNESS * float(np.median(squares))
    undamped = Balance(rarity, padding, np.ones(columns)).weigh(counts)
    sizes = np.sqrt(np.bincount(counts.indices, undamped.data**2, columns))
    return Balance(rarity, padding, 1 / (1 + sizes / sizes.mean()))


def _rare_and_repeated(counts: Any, rarity: Floats) -> Floats:
    values: Floats = np.log(counts.data, dtype=np.float64)
    values += 1
    values *= rarity.take(counts.indices)
    return values
