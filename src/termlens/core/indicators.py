"""Read a caller's table of yes/no columns."""

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools


def check_indicators(table: object, name: str) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"{name} is a {type(table).__name__}; give a DataFrame of 0/1 columns.")
    return table


def read_indicators(table: pd.DataFrame, name: str) -> Bools:
    """A table of 0/1 columns as an array, in which a missing cell is False."""
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"{name} has two columns named {twice!r}. Give each its own name.")
    values = np.empty(table.shape, bool, order="F")
    for position, (label, column) in enumerate(table.items()):
        cells = column.dropna().to_numpy()
        if not (valid := (cells == 0) | (cells == 1)).all():
            raise ValueError(
                f"Column {label!r} of {name} holds {cells[~valid][:1].tolist()[0]!r:.40}; give "
                "only 0 and 1. For counts, use (table > 0); for categories, pandas.get_dummies."
            )
        values[:, position] = column.eq(1).to_numpy(bool, na_value=False)
    return values
