"""From the scores of phrases to those of documents, and from those to totals."""

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints, divide
from termlens.core.bases import base_fields, effective_size

AGGREGATES = ("mean", "minmax")
PRIOR_DOCUMENTS = 30  # how many documents a mean needs for half of its distance to count


def combine(groups: Ints, score: Floats, weight: Floats, size: int, aggregate: str) -> Floats:
    """One score for each of ``size`` groups of phrases; NaN for a group with none."""
    if aggregate == "mean":
        mean = divide(np.bincount(groups, score * weight, size), np.bincount(groups, weight, size))
        return mean.round(10)  # so that equal and opposite phrases give 0, not 1e-15
    highest, lowest = np.zeros((2, size))
    np.maximum.at(highest, groups, score)
    np.minimum.at(lowest, groups, score)
    return np.where(np.bincount(groups, minlength=size) > 0, highest + lowest, np.nan)


def shares(groups: Ints, score: Floats, weight: Floats, aggregate: str) -> Floats:
    """What each phrase adds to the score of its group. Equal extremes share alike."""
    if aggregate == "minmax":
        groups = 2 * groups + (score > 0)
        extremes = np.zeros(groups.max(initial=0) + 1)
        np.maximum.at(extremes, groups, np.abs(score))
        weight = (np.abs(score) == extremes[groups]).astype(float)
    return score * divide(weight, np.bincount(groups, weight)[groups])


def standing_out(means: Floats, sizes: Floats) -> Floats:
    """How far each of some means lies above the mean of them all, shrunk where its size is small.

    A missing mean stays missing.
    """
    sizes = np.where(np.isnan(means), 0, sizes)
    overall = np.nansum(means * sizes) / (sizes.sum() or 1)
    shrunk: Floats = (means - overall) * sizes / (sizes + PRIOR_DOCUMENTS)
    return shrunk


def summarise(scores: Floats, weights: Floats) -> pd.DataFrame:
    scored = ~np.isnan(scores)
    groups = {
        "all": scored,
        "positive": scores > 0,
        "negative": scores < 0,
        "balanced": scores == 0,
        "no evidence": ~scored,
    }
    bases = np.array([weights.sum(where=rows) for rows in groups.values()])
    sums = np.array([(weights * scores).sum(where=rows) for rows in groups.values()])
    squares = np.array([(weights**2).sum(where=rows) for rows in groups.values()])
    return pd.DataFrame(
        {
            "documents": [np.count_nonzero(rows) for rows in groups.values()],
            "share": divide(bases, np.full(len(bases), weights.sum())),
            "mean": divide(sums, bases),
            **base_fields(bases, effective_size(bases, squares)),
        },
        index=pd.Index(groups, name="group"),
    )
