"""The codings of the answers that a table holds, and how well two of them agree."""

import re
from typing import Any

import pandas as pd

from termlens.analyses.codes.results import assignment
from termlens.coding.agreement import CodingAgreement, compare_labels
from termlens.coding.labels import Labels, read_labels
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.state import CODEBOOK

SAMPLED_CELLS = 2_000
FEW_CODES = 20
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid))$|[a-z]I[Dd]$")


@derived
def agreement(now: Snapshot, first: str | None, second: str | None) -> CodingAgreement:
    return compare_labels(coding_of(now, first), coding_of(now, second))


@derived_many
def coding_of(now: Snapshot, name: str | None) -> Labels:
    """The codes in a column of the table; None stands for the explorer's own."""
    if name is None:
        return assignment(now).labels()
    column = now.state.table.column(name).where(has_text(now))
    return read_labels(column, column.index, f"The column {name!r}", CODEBOOK.part(now, "names"))


@derived
def coded_columns(now: Snapshot) -> list[str]:
    """The columns that may hold codes: not ids, measurements or free text."""
    table, taken = now.state.table, (*now.state.questions, now.state.id, now.state.weight)
    names = [name for name in table.named("category", "number", "text") if name not in taken]
    return [name for name in names if _may_hold_codes(name, table.column(name))]


def _may_hold_codes(name: str, column: "pd.Series[Any]") -> bool:
    if _ID_NAME.search(name) and "code" not in name.lower():
        return False
    filled = column.dropna()
    cells = filled.iloc[:: len(filled) // SAMPLED_CELLS + 1]
    try:
        labels = read_labels(cells, cells.index)
    except ValueError:  # too many different values
        return False
    n_codes, n_given = len(labels.codes), labels.given.sum()
    is_begun = 2 * len(filled) < len(column)  # its first few codes need not repeat
    repeats = 2 * n_codes <= n_given or (n_codes <= FEW_CODES and (n_codes < n_given or is_begun))
    measured = sum(isinstance(code, float) for code in labels.codes) > FEW_CODES
    return bool(n_codes and repeats and not measured)
