"""The predictions, and the formula with its matrix, as files."""

import io
import zipfile

import numpy as np
import pandas as pd

from termlens.analyses.drivers.results import drivers
from termlens.engine.cache import Snapshot
from termlens.tables.csv_export import table_csv


def predictions_table(now: Snapshot) -> pd.DataFrame:
    """``row`` counts from 1, and is followed by the id column if there is one."""
    table = drivers(now).documents.reset_index(drop=True)
    if (name := now.state.id) is not None:
        table.insert(0, "id", now.state.table.column(name).array)
    table.insert(0, "row", table.index + 1)
    return table


def formula_archive(now: Snapshot) -> bytes:
    """A zip of the formula and the matrix, which has a line for each cell that is not 0."""
    found = drivers(now)
    cells = found.matrix.tocoo()
    labels = np.array(found.model.labels, dtype=object)
    matrix = pd.DataFrame({"row": cells.row + 1, "term": labels[cells.col], "value": cells.data})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, table in (("formula", found.formula), ("matrix", matrix)):
            archive.writestr(f"{name}.csv", table_csv(table))
    return buffer.getvalue()
