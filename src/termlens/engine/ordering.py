"""The order in which the browser lists the selected documents."""

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints, offsets_of
from termlens.engine.cache import Snapshot, derived
from termlens.engine.selection import active_filters, listed_rows
from termlens.engine.variables import Number, variable, variables

# The other orders are a number's key after one of these.
RISING, FALLING = "+", "-"


def orders(now: Snapshot) -> dict[str, str]:
    """The orders on offer, with their words. "auto" stands for the first."""
    offered = {"ranked": "In suggested order"} if own_rank(now) is not None else {}
    for key, number in variables(now, Number).items():
        offered |= dict(zip((RISING + key, FALLING + key), number.orders, strict=True))
    return offered | {"table": "In table order", "random": "In random order"}


def own_rank(now: Snapshot) -> Floats | None:
    """The order of the newest filter that has one, such as "most like this document first"."""
    ranks = (each.rank(now) for each in reversed(active_filters(now)))
    return next((rank for rank in ranks if rank is not None), None)


def page_of_rows(
    now: Snapshot, order: str, seed: int, strata: str | None, start: int, stop: int
) -> Ints:
    """The selected documents from ``start`` to ``stop``. Ties keep the table's order."""
    rows = np.flatnonzero(listed_rows(now))
    if order == "table":
        return rows[start:stop]
    if order == "random":
        keys = _shuffled(now, seed, strata)
    elif order == "ranked" and (rank := own_rank(now)) is not None:
        keys = rank[rows]
    else:
        keys = variable(now, Number, order[1:]).values(now)[rows]
        keys = -keys if order[0] == FALLING else keys
    keys = np.where(np.isnan(keys), np.inf, keys)
    if stop < len(rows):  # only the head needs sorting
        head = np.flatnonzero(keys <= np.partition(keys, stop)[stop])
        rows, keys = rows[head], keys[head]
    return rows[np.argsort(keys, kind="stable")[start:stop]]


@derived
def _shuffled(now: Snapshot, seed: int, strata: str | None) -> Floats:
    """A sort key for each selected document. Any head of the order is a random sample; with
    ``strata``, it is one in which each group has its share of the selection."""
    rows = np.flatnonzero(listed_rows(now))
    rng = np.random.default_rng(seed)
    keys = rng.random(len(now.state.table))[rows]
    if strata is not None:
        groups, _ = pd.factorize(now.state.table.column(strata).iloc[rows], use_na_sentinel=False)
        order, sizes = np.argsort(groups + keys), np.bincount(groups)
        groups = groups[order]
        places = np.arange(len(rows)) - offsets_of(sizes)[groups]
        keys[order] = (places + rng.random(len(sizes))[groups]) / sizes[groups]
    return keys
