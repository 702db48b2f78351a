"""Rows that are in the table more than once, whole or by their id."""

import numpy as np
import pandas as pd

from termlens.core.arrays import Ints
from termlens.core.dependence import read_units
from termlens.engine.cache import Snapshot, derived


@derived
def identical_rows(now: Snapshot) -> Ints:
    """A number shared by rows that are the same in every column, and -1 for a row like no other.

    A table of nothing but answers has none: there, the same words are not the same row.
    """
    frame = now.state.table.frame
    rows = np.arange(len(frame) if frame.shape[1] > 1 else 0)
    keys: Ints = np.zeros(len(rows), np.intp)
    # Numbers are quickest to compare, and each column leaves fewer rows for the next.
    for place in np.argsort([kind.kind in "OU" for kind in frame.dtypes], kind="stable"):
        if not len(rows):
            break
        cells = frame.iloc[rows, place]
        try:
            codes, values = pd.factorize(cells)
        except (TypeError, NotImplementedError):  # cells such as lists
            codes, values = pd.factorize(cells.astype(object).map(repr))
        keys = pd.factorize(keys * (len(values) + 1) + codes + 1)[0]
        repeated = np.bincount(keys)[keys] > 1
        rows, keys = rows[repeated], keys[repeated]
    numbers = np.full(len(frame), -1)
    numbers[rows] = keys
    return numbers


@derived
def shared_ids(now: Snapshot) -> Ints:
    """A number shared by the rows of one id, and -1 for a row whose id is its own."""
    if (name := now.state.id) is None:
        return np.full(len(now.state.table), -1)
    column = now.state.table.column(name)
    ids = np.asarray(read_units(column, column.index))
    return np.where(np.bincount(ids + 1)[ids + 1] > 1, ids, -1)
