"""Columns from Arrow to pandas and back, where the usual conversion loses or refuses them."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.text.strings import as_strings

EXACT_IN_FLOATS = 2**53

_SURROGATE = re.compile("[\ud800-\udfff]")
_UNMIXED = ("string", "empty", "boolean", "integer", "floating", "mixed-integer-float")
_SPELLED = (
    *(pa.types.is_large_string, pa.types.is_boolean, pa.types.is_timestamp, pa.types.is_date),
    *(pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal),
)


def with_exact_ids(frame: pd.DataFrame, table: pa.Table) -> pd.DataFrame:
    """``frame`` with the long whole numbers of ``table`` that a null had rounded to floats."""
    exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    for name, cells in zip(table.column_names, table.columns, strict=True):
        if cells.type not in exact or not cells.null_count or name not in frame.columns:
            continue
        if frame[[name]].select_dtypes(float).abs().ge(EXACT_IN_FLOATS).any(axis=None):
            frame[name] = cells.to_pandas(types_mapper=exact.get).array
    return frame


def simplified(cells: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """A column in a type that every view can sort, group and show; None if it has one already."""
    kind = cells.dtype
    if isinstance(kind, pd.SparseDtype) or _is_odd_float(kind):
        simple = _in_usual_storage(cells)
    elif isinstance(kind, pd.ArrowDtype) and pa.types.is_nested(kind.pyarrow_dtype):
        simple = pd.Series(pa.array(cells).to_pylist(), dtype=object)
    elif kind.kind == "c" or _needs_decoding(cells):
        simple = as_text(cells).to_pandas()
    else:
        return None
    return pd.Series(simple.array, cells.index, name=cells.name, dtype=simple.dtype)


def _needs_decoding(cells: "pd.Series[Any]") -> bool:
    """Whether it has bytes, or halves of characters."""
    if cells.dtype.kind not in "OS" or isinstance(cells.dtype, pd.StringDtype):
        return False
    is_coded = isinstance(cells.dtype, pd.CategoricalDtype)
    values = (cells.cat.categories if is_coded else cells).to_numpy()
    if not {bytes, bytearray, np.bytes_}.isdisjoint(map(type, values)):
        return True
    texts = (each for each in values if isinstance(each, str) and not each.isascii())
    return any(map(_SURROGATE.search, texts))


def as_array(cells: "pd.Series[Any]") -> pa.Array:
    """A column in a type that any program reads. Bands, periods and mixed cells become text."""
    cells = _in_usual_storage(cells)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return _by_category(cells, as_array)
    if _is_mixed(cells):
        return as_text(cells)
    try:
        array = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, ValueError, TypeError, OverflowError):
        return as_text(cells)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if array.type in (pa.null(), pa.string(), pa.string_view()):
        return array.cast(pa.large_string())
    return array if _is_portable(array.type) else as_text(cells)


def as_text(cells: "pd.Series[Any]") -> pa.Array:
    """Each cell as Python prints it, and null where it is missing."""
    if not isinstance(cells.dtype, pd.StringDtype):
        cells = cells.astype(object)
        if np.ndarray in map(type, cells):  # NumPy prints only the ends of a long one
            cells = cells.map(lambda cell: cell.tolist() if isinstance(cell, np.ndarray) else cell)
    return pc.if_else(cells.isna().to_numpy(), None, as_strings(cells))


def spelled(cells: "pd.Series[Any]", spell: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """A column as the strings that ``spell`` makes of numbers, truth values, dates or text.

    In a mixed column each cell keeps its own type. A cell of any other type is given as text.
    """
    cells = _in_usual_storage(cells)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return _by_category(cells, lambda categories: spelled(categories, spell))
    if _is_mixed(cells):
        types, _ = pd.factorize(np.array([*map(_type_of, cells)], object))
        parts = [spelled(part, spell) for _, part in cells.groupby(types)]
        return pa.concat_arrays(parts).take(np.argsort(np.argsort(types, kind="stable")))
    array = as_array(cells)
    return spell(array if any(is_kind(array.type) for is_kind in _SPELLED) else as_text(cells))


def _in_usual_storage(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    if isinstance(cells.array, pd.arrays.SparseArray):
        cells = pd.Series(np.asarray(cells), cells.index)
    return cells.astype(float) if _is_odd_float(cells.dtype) else cells


def _is_odd_float(kind: object) -> bool:
    return isinstance(kind, np.dtype) and kind.type in (np.half, np.longdouble)


def _by_category(
    cells: "pd.Series[Any]", convert: "Callable[[pd.Series[Any]], pa.Array]"
) -> pa.Array:
    codes, categories = cells.cat.codes.to_numpy(), cells.cat.categories.to_flat_index()
    return convert(pd.Series(categories)).take(pa.array(codes, mask=codes < 0))


def _is_mixed(cells: "pd.Series[Any]") -> bool:
    """Arrow would read such cells all in one way, such as a number among dates as a date."""
    if cells.dtype != object or pd.api.types.infer_dtype(cells) in _UNMIXED:
        return False
    return len({*map(_type_of, cells.dropna())}) > 1


def _type_of(cell: object) -> str:
    """Times in different zones count as different types, so that each keeps its clock time."""
    if isinstance(cell, datetime):
        return f"time in {cell.tzinfo}"
    return "list" if isinstance(cell, list | tuple | np.ndarray) else type(cell).__name__


def _is_portable(kind: pa.DataType) -> bool:
    """Whether Parquet holds it, in a way that needs no pandas to read."""
    if isinstance(kind, pa.BaseExtensionType) or kind == pa.struct([]):
        return False
    if pa.types.is_union(kind) or pa.types.is_interval(kind) or pa.types.is_run_end_encoded(kind):
        return False
    return all(_is_portable(kind.field(at).type) for at in range(kind.num_fields))
