"""What public functions accept. ``termlens.typing`` offers these names to users."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date
from os import PathLike
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd


class ArrowTable(Protocol):
    """A table that Arrow can read, such as a Polars DataFrame or a PyArrow Table."""

    def __arrow_c_stream__(self) -> object: ...


class DaskTable(Protocol):
    """A Dask DataFrame."""

    @property
    def map_partitions(self) -> object: ...


class SparseMatrix(Protocol):
    """A SciPy sparse matrix or array, in any format."""

    def tocsr(self) -> object: ...


FilePath: TypeAlias = str | PathLike[str]
# A value for each row. Two pandas Series are paired by index, and anything else by position.
Column: TypeAlias = pd.Series | np.ndarray | Iterable[object]
Columns: TypeAlias = pd.DataFrame | Mapping[str, Column] | Column
Table: TypeAlias = pd.DataFrame | ArrowTable | pd.Series | Sequence[object]
Matrix: TypeAlias = SparseMatrix | np.ndarray | pd.DataFrame | Sequence[Sequence[float]]
# Row positions, or True or False for each row.
Rows: TypeAlias = np.ndarray | pd.Series | Sequence[int]
# A code for each answer, or a 0/1 column for each code.
Codes: TypeAlias = Column | pd.DataFrame
# A level of an outcome, several, or the two ends of a band.
Target: TypeAlias = Hashable | Iterable[Hashable]
# A date stands for all that it names, so 2024 is a year and "2024-03" a month.
Date: TypeAlias = str | int | date | np.datetime64 | pd.Period
DateSpan: TypeAlias = Date | Sequence[Date]
