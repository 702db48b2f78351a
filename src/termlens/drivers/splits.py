"""Random splits of the rows that keep copies together and outcomes in proportion."""

import numpy as np

from termlens.core.arrays import Floats, Ints

FOLDS = 5


def spread(groups: Ints, y: Floats, seed: int) -> Floats:
    """A number from 0 to 1 for each row, by which to split the rows at random.

    The rows of a group share theirs, and any range of the numbers holds the same mix of outcomes.
    """
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(first))
    order = order[np.argsort(y[first][order], kind="stable")]
    golden = (5**0.5 - 1) / 2  # its multiples fill the unit interval as evenly as can be
    places = np.empty(len(first))
    places[order] = (rng.random() + golden * np.arange(len(first))) % 1
    return places[group_of]
