"""NumPy arrays, Arrow arrays and pandas tables as JSON's types, and back without loss."""

import math
import re
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

# No other type is ever built from a file's say-so.
_NUMPY_TYPES = re.compile(r"bool|u?int(8|16|32|64)|float(32|64)|object|datetime64\[[mun]?s\]")
_PANDAS_TYPES = re.compile(r"str|string|boolean|U?Int(8|16|32|64)|Float(32|64)")
_ARROW_TYPES = {"string": pa.string(), "large_string": pa.large_string()}
_MOST_CELLS = 10**9

Scalar = str | bool | int | float | None


class Array(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """``values`` run row by row. Floats that JSON lacks are "nan", "inf" and "-inf"."""

    type: str
    shape: tuple[int, ...] | None = None  # when there is not just one dimension
    values: list[Scalar]


class Column(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """With ``categories``, ``cells`` are positions in them."""

    name: Scalar
    cells: Array
    categories: Array | None = None
    ordered: bool = False


class Frame(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    columns: list[Column]
    columns_name: Scalar = None
    index: Column | None = None  # when the rows are not just numbered from 0


def from_numpy(array: np.ndarray[Any, Any]) -> Array:
    flat = array.ravel().astype(object) if array.dtype.kind in "UT" else array.ravel()
    if not _NUMPY_TYPES.fullmatch(flat.dtype.name):
        raise TypeError(f"A project cannot hold an array of {flat.dtype}.")
    values: list[Any]
    if flat.dtype.kind == "f":
        # Through its shortest decimal, a float32 takes half as many digits.
        wide = pa.array(flat).cast(pa.string()).cast(pa.float64()) if flat.itemsize == 4 else flat
        values = np.asarray(wide).tolist()
        for position in np.flatnonzero(~np.isfinite(flat)):
            values[position] = str(values[position])
    elif flat.dtype.kind == "O":
        values = [_scalar(value) for value in flat]
    else:
        values = (flat.astype(str) if flat.dtype.kind == "M" else flat).tolist()
    return Array(
        type=flat.dtype.name, shape=None if array.ndim == 1 else array.shape, values=values
    )


def to_numpy(array: Array) -> np.ndarray[Any, Any]:
    if not _NUMPY_TYPES.fullmatch(array.type):
        raise ValueError(f"An array has the unknown type {array.type!r:.40}")
    shape = (len(array.values),) if array.shape is None else array.shape
    if len(shape) > 8 or not all(0 <= size < _MOST_CELLS for size in shape):
        raise ValueError("An array has an impossible shape")
    if math.prod(shape) != len(array.values):
        raise ValueError(f"An array of shape {shape} has {len(array.values):,} values")
    if array.type != "object" and None in array.values:
        raise ValueError("An array of numbers has a gap")
    return np.array(array.values, array.type).reshape(shape)


def from_arrow(array: pa.Array) -> Array:
    if str(array.type) not in _ARROW_TYPES:
        raise TypeError(f"A project cannot hold an Arrow array of {array.type}.")
    return Array(type=str(array.type), values=array.to_pylist())


def to_arrow(array: Array) -> pa.Array:
    if array.type not in _ARROW_TYPES:
        raise ValueError(f"A list of words has the unknown type {array.type!r:.40}")
    return pa.array(msgspec.convert(array.values, list[str]), _ARROW_TYPES[array.type])


def from_frame(frame: pd.DataFrame) -> Frame:
    numbered = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    return Frame(
        columns=[_from_column(column) for _, column in frame.items()],
        columns_name=_scalar(frame.columns.name),
        index=None if numbered and len(frame.columns) else _from_column(frame.index),
    )


def to_frame(saved: Frame) -> pd.DataFrame:
    if len({len(column.cells.values) for column in saved.columns}) > 1:
        raise ValueError("A table's columns differ in length")
    frame = pd.DataFrame(dict(enumerate(map(_to_column, saved.columns))))
    frame.columns = pd.Index([column.name for column in saved.columns], name=saved.columns_name)
    if saved.index is not None:
        labels = _to_column(saved.index)
        frame.index = pd.Index(labels, dtype=labels.dtype, name=saved.index.name)
    return frame


def _from_column(column: "pd.Series[Any] | pd.Index[Any]") -> Column:
    name = _scalar(column.name)
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return Column(name=name, cells=_from_cells(column))
    coded = pd.Categorical(column)
    levels, cells = _from_cells(coded.categories), from_numpy(coded.codes)
    return Column(name=name, cells=cells, categories=levels, ordered=bool(coded.ordered))


def _to_column(column: Column) -> "pd.Series[Any]":
    cells = _to_cells(column.cells)
    if column.categories is None:
        return cells
    levels = pd.Index(_to_cells(column.categories))
    return pd.Series(pd.Categorical.from_codes(cells, levels, column.ordered))


def _from_cells(cells: "pd.Series[Any] | pd.Index[Any]") -> Array:
    if _PANDAS_TYPES.fullmatch(kind := str(cells.dtype)):
        return Array(type=kind, values=[_scalar(value) for value in cells.tolist()])
    return from_numpy(cells.to_numpy())


def _to_cells(array: Array) -> "pd.Series[Any]":
    if _PANDAS_TYPES.fullmatch(array.type):
        return pd.Series(array.values, dtype=array.type)
    values = to_numpy(array)
    return pd.Series(values, dtype=values.dtype)


def _scalar(value: Any) -> Scalar:
    if type(value) is str:
        return value
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, str | bool | int | float):
        raise TypeError(f"A project cannot hold a {type(value).__name__} in a table.")
    return value
