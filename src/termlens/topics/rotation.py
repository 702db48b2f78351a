"""Varimax: the rotation under which each term loads on as few dimensions as it can."""

import numpy as np

from termlens.core.arrays import Floats
from termlens.core.progress import report

MOST_STEPS = 500
TOLERANCE = 1e-9  # relative gain of a step, below which the rotation has settled


def varimax(loadings: Floats) -> Floats:
    """The orthogonal matrix R that maximises the variance of the squares of ``loadings @ R``.

    Rows are not normalised first, since that would give a rare term the say of a common one.
    """
    rotation: Floats = np.eye(loadings.shape[1])
    reached = 0.0
    for _ in range(MOST_STEPS):
        report("Rotating topics…")
        turned = loadings @ rotation
        squares = turned * turned
        left, gains, right = np.linalg.svd(loadings.T @ (turned * (squares - squares.mean(axis=0))))
        rotation = left @ right
        if gains.sum() <= reached * (1 + TOLERANCE):
            break
        reached = gains.sum()
    return rotation
