"""Tables that are worked out once, and that no caller can change for the next."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd


def copied(compute: Callable[[Any], pd.DataFrame]) -> Callable[[Any], pd.DataFrame]:
    """Under ``@property``: as ``cached_property``, but each reader gets a copy."""
    key = f"_{compute.__name__}_table"

    @wraps(compute)
    def read(owner: Any) -> pd.DataFrame:
        if key not in vars(owner):
            vars(owner)[key] = compute(owner)
        table: pd.DataFrame = vars(owner)[key].copy()
        return table

    return read
