"""Which points of a map lie inside a drawn outline."""

import numpy as np

from termlens.core.arrays import Bools, Floats


def inside(points: Floats, outline: Floats) -> Bools:
    """The even-odd rule, for rows of (x, y). The outline closes itself and may cross itself."""
    x, y = points.T
    (left, low), (right, high) = outline.min(axis=0), outline.max(axis=0)
    near = np.flatnonzero((x >= left) & (x <= right) & (y >= low) & (y <= high))
    # In order of height, each edge meets one slice of the points.
    near = near[np.argsort(y[near])]
    x, y = x[near], y[near]
    odd = np.zeros(len(near), bool)
    for (x1, y1), (x2, y2) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y1 != y2:
            level = slice(*np.searchsorted(y, sorted([y1, y2]), "right"))
            odd[level] ^= x[level] <= x1 + (y[level] - y1) / (y2 - y1) * (x2 - x1)
    mask = np.zeros(len(points), bool)
    mask[near] = odd
    return mask
