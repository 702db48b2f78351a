"""Arrow's tables as pandas tables."""

import pandas as pd
import pyarrow as pa

EXACT_IN_FLOATS = 2**53


def with_exact_ids(frame: pd.DataFrame, table: pa.Table) -> pd.DataFrame:
    """``frame`` with the long whole numbers of ``table`` that a null had rounded to floats."""
    exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    for name, cells in zip(table.column_names, table.columns, strict=True):
        is_rounded = cells.type in exact and cells.null_count and name in frame.columns
        if is_rounded and (frame[name].abs() >= EXACT_IN_FLOATS).any(axis=None):
            frame[name] = cells.to_pandas(types_mapper=exact.get).array
    return frame
