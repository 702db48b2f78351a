"""Tell whether two tables hold the same data, without keeping any of it."""

import hashlib
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from termlens.engine.table import Table
from termlens.text.strings import as_strings

_digests: WeakKeyDictionary[Table, dict[str, str]] = WeakKeyDictionary()


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def table_digest(table: Table) -> str:
    """Of the names and cells of the columns that the page may use, whatever the columns' order."""
    return digest_of([(name, column_digest(table, name)) for name in sorted(table.columns)])


def column_digest(table: Table, name: str) -> str:
    known = _digests.setdefault(table, {})
    if name not in known:
        known[name] = _cells_digest(table.column(name))
    return known[name]


def _cells_digest(column: "pd.Series[Any]") -> str:
    digest = hashlib.sha256()
    if isinstance(column.dtype, pd.CategoricalDtype):
        digest.update(np.ascontiguousarray(column.cat.codes).data)
        column = column.cat.categories.to_series()
    if column.dtype.kind in "biuf":
        digest.update(np.ascontiguousarray(column.to_numpy(float, na_value=np.nan)).data)
    elif column.dtype.kind == "M":
        digest.update(column.to_numpy("datetime64[s]").tobytes())
    elif len(strings := as_strings(column)):
        _, offsets, letters = strings.buffers()
        ends = np.frombuffer(offsets, np.int64, len(strings) + 1, 8 * strings.offset)
        digest.update(np.diff(ends).data)
        digest.update(memoryview(letters or b"")[ends[0] : ends[-1]])
    return digest.hexdigest()
