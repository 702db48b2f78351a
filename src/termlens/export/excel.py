"""An exploration as a workbook: its settings, its documents and a sheet for each result."""

from typing import BinaryIO

import pandas as pd

from termlens.export.about import settings
from termlens.export.results import Results
from termlens.tables.workbook import MAX_ROWS, check_fits, write_workbook
from termlens.tables.writing import with_index


def write_excel(results: Results, file: BinaryIO) -> None:
    check_fits(len(results.state.table), len(results.state.table.columns))
    tables, problems = results.tables()
    problems += [
        f"{title} has {len(table):,} rows; its sheet holds the first {MAX_ROWS:,}."
        for title, table in tables.items()
        if len(table) > MAX_ROWS
    ]
    notes = pd.DataFrame({"Setting": "Note", "Value": problems + results.columns()[1]})
    sheets = {
        "Documents": with_index(results.page_frame()),
        **{title: table.head(MAX_ROWS) for title, table in tables.items()},
        "Settings": pd.concat([settings(results), notes.drop_duplicates()]),
    }
    write_workbook({title: [table] for title, table in sheets.items()}, file)
