"""Checks of what callers pass, each naming the argument, the fault and the fix."""

from collections.abc import Collection, Mapping, Sized
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats

# What other columns are paired with: the texts' index, or their number if they came with none.
Pairing: TypeAlias = "pd.Index[Any] | int"

MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
MAX_WEIGHT = 1e15
OUT_OF_MEMORY = "There is not enough memory for this. Close other work, or use fewer rows."
SAMPLE_IT = (
    "Explore a sample of it, then apply the project to all of it with `termlens score`, "
    "which streams CSV, JSON Lines and Parquet files of any size."
)


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} is {value!r:.80}; choose one of {listed}.")


def check_count(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    wanted = f"at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} is {value!r:.80}; give a whole number, {wanted}.")
    if int(value) < least or (most is not None and int(value) > most):
        raise ValueError(f"{name} is {value}; give a whole number, {wanted}.")


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Give one document in each row, with only the columns that you need."
        )
    if rows > MAX_ROWS:
        raise ValueError(f"{name} has {rows:,} rows, and the limit is {MAX_ROWS:,}. {SAMPLE_IT}")


def check_matrix_size(shape: tuple[int, ...]) -> None:
    """A sparse matrix of any shape is cheap to make, and its rows and columns are not to use."""
    if max(shape, default=0) > MAX_ROWS:
        raise ValueError(
            f"X has shape {shape}, and the limit is {MAX_ROWS:,} rows or columns. "
            "Leave out the empty ones."
        )


def pairing_of(column: Any) -> Pairing:
    if isinstance(column, pd.Series | pd.DataFrame):
        return column.index
    return len(column) if isinstance(column, Sized) else 0


def index_of(pairing: Pairing) -> "pd.Index[Any]":
    return pd.RangeIndex(pairing) if isinstance(pairing, int) else pairing


def row_order(labels: Pairing, pairing: Pairing, name: str) -> Any:
    """The positions that put rows labelled ``labels`` in the order of the texts.

    Labels decide wherever they can. Position decides only when one side has no labels of its
    own, as with a list of texts beside a sorted or filtered column.
    """
    given, index = index_of(labels), index_of(pairing)
    if given.equals(index):
        return slice(None)
    labelled = not isinstance(labels, int) and not isinstance(pairing, int)
    if labelled and given.is_unique and (found := given.get_indexer(index)).min(initial=0) >= 0:
        return found
    if len(given) != len(index):
        raise ValueError(
            f"{name} has {len(given):,} rows but there are {len(index):,} texts. "
            "Give one value for each text."
        )
    numbered = pd.RangeIndex(len(index))
    if index.equals(numbered) or given.equals(numbered):
        return slice(None)
    raise ValueError(
        f"The index of {name} does not match that of the texts, so rows cannot be paired. "
        f"Take both from one table, or pass {name}.to_numpy() to pair them by position."
    )


def align(values: object, pairing: Pairing, name: str) -> "pd.Series[Any]":
    """One value for each text, in the texts' order."""
    if not pd.api.types.is_list_like(values, allow_sets=False) or getattr(values, "ndim", 1) != 1:
        raise TypeError(
            f"{name} is a {type(values).__name__}; give one value for each text, "
            "as a Series or a list."
        )
    series: pd.Series[Any] = pd.Series(values)
    labels = series.index if isinstance(values, pd.Series | Mapping) else len(series)
    ordered: pd.Series[Any] = series.iloc[row_order(labels, pairing, name)]
    return ordered.set_axis(index_of(pairing))


def align_table(table: Any, pairing: Pairing, name: str) -> pd.DataFrame:
    """A DataFrame or a two-dimensional array, in the texts' order."""
    rows: pd.DataFrame = pd.DataFrame(table).iloc[row_order(pairing_of(table), pairing, name)]
    return rows.set_axis(index_of(pairing))


def check_weights(weights: object, pairing: Pairing, name: str = "weights") -> Floats:
    """Survey weights in the texts' order, scaled to a mean of 1."""
    given = align(weights, pairing, name)
    values = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
    for fault, rows in (
        ("missing or not a number", ~np.isfinite(values)),
        ("negative", values < 0),
        (f"over the limit of {MAX_WEIGHT:g}", values > MAX_WEIGHT),
    ):
        if rows.any():
            raise ValueError(
                f"{name} is {fault} in {rows.sum():,} of {len(rows):,} rows (the first is row "
                f"{given.index[int(rows.argmax())]}). Give each row a weight of 0 or more, "
                "or leave those rows out."
            )
    if not values.any():
        raise ValueError(f"{name} is 0 in every row. Give at least one row a weight above 0.")
    scaled: Floats = values / values.mean()
    return scaled


def check_range(low: float, high: float) -> None:
    if not low <= high:
        raise ValueError(f"The range {low:g} to {high:g} ends before it starts.")
