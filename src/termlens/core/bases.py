"""How many documents a weighted figure rests on, and whether that is too few to trust."""

from typing import Any

import numpy as np

from termlens.core.arrays import Floats, Ints

SMALL_BASE = 30
_ROUNDING = 1e-9


def effective_size(total: Floats, squares: Floats) -> Floats:
    """Kish's (sum w)^2 / sum w^2, and 0 where there is no weight."""
    size: Floats = np.divide(total**2, squares, out=np.zeros(np.shape(total)), where=squares > 0)
    return size


def base_fields(total: Floats, effective: Floats) -> dict[str, Any]:
    return {
        "weighted_base": total,
        "effective_base": effective,
        "small_base": effective < SMALL_BASE - _ROUNDING,
    }


def group_bases(groups: Ints, weights: Floats, size: int) -> dict[str, Any]:
    """The bases of ``size`` groups, given the group and the weight of each document."""
    total, squares = (np.bincount(groups, w, size).astype(float) for w in (weights, weights**2))
    return base_fields(total, effective_size(total, squares))
