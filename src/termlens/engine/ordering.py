"""The order in which the browser lists the selected documents."""

from typing import Literal

import numpy as np
import pandas as pd

from termlens.analyses.sentiment.results import sentiment
from termlens.core.arrays import Floats, Ints, offsets_of
from termlens.engine.cache import Snapshot, derived
from termlens.engine.selection import active_filters, selected

Order = Literal["auto", "negative", "positive", "table", "random"]


def own_rank(now: Snapshot) -> Floats | None:
    """The order of the newest filter that has one, such as "most like this document first"."""
    ranks = (each.rank(now) for each in reversed(active_filters(now)))
    return next((rank for rank in ranks if rank is not None), None)


def page_of_rows(
    now: Snapshot, order: Order, seed: int, strata: str | None, start: int, stop: int
) -> Ints:
    """The selected documents from ``start`` to ``stop``. Ties keep the table's order."""
    rows = np.flatnonzero(selected(now))
    if order == "table":
        return rows[start:stop]
    if order == "random":
        keys = _shuffled(now, seed, strata)
    elif order == "auto" and (rank := own_rank(now)) is not None:
        keys = rank[rows]
    else:
        keys = sentiment(now).scores[rows] * (-1 if order == "positive" else 1)
    keys = np.where(np.isnan(keys), np.inf, keys)
    if stop < len(rows):  # only the head needs sorting
        head = np.flatnonzero(keys <= np.partition(keys, stop)[stop])
        rows, keys = rows[head], keys[head]
    return rows[np.argsort(keys, kind="stable")[start:stop]]


@derived
def _shuffled(now: Snapshot, seed: int, strata: str | None) -> Floats:
    """A sort key for each selected document. Any head of the order is a random sample; with
    ``strata``, it is one in which each group has its share of the selection."""
    rows = np.flatnonzero(selected(now))
    rng = np.random.default_rng(seed)
    keys = rng.random(len(now.state.table))[rows]
    if strata is not None:
        groups, _ = pd.factorize(now.state.table.column(strata).iloc[rows], use_na_sentinel=False)
        order, sizes = np.argsort(groups + keys), np.bincount(groups)
        groups = groups[order]
        places = np.arange(len(rows)) - offsets_of(sizes)[groups]
        keys[order] = (places + rng.random(len(sizes))[groups]) / sizes[groups]
    return keys
