"""Columns from Arrow to pandas and back, where the usual conversion loses or refuses them."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.text.strings import as_strings

EXACT_IN_FLOATS = 2**53


def with_exact_ids(frame: pd.DataFrame, table: pa.Table) -> pd.DataFrame:
    """``frame`` with the long whole numbers of ``table`` that a null had rounded to floats."""
    exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    for name, cells in zip(table.column_names, table.columns, strict=True):
        is_rounded = cells.type in exact and cells.null_count and name in frame.columns
        if is_rounded and (frame[name].abs() >= EXACT_IN_FLOATS).any(axis=None):
            frame[name] = cells.to_pandas(types_mapper=exact.get).array
    return frame


def as_array(cells: "pd.Series[Any]") -> pa.Array:
    """A column in a type that any program reads. Bands, periods and mixed cells become text."""
    try:
        array = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, UnicodeError, TypeError, OverflowError):
        return as_text(cells)
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    if isinstance(kind, pa.BaseExtensionType) or kind == pa.struct([]):
        return as_text(cells)
    is_text = pa.types.is_null(kind) or pa.types.is_string(kind)
    return array.cast(kind).cast(pa.large_string() if is_text else kind)


def as_text(cells: "pd.Series[Any]") -> pa.Array:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = cells.cat.codes.to_numpy()
        return as_text(cells.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if isinstance(cells.dtype, pd.IntervalDtype | pd.PeriodDtype):
        cells = cells.astype(object)
    return pc.if_else(cells.isna().to_numpy(), None, as_strings(cells))
