"""Any column of a table as strata, to compare like with like."""

import re
from typing import Any, Literal

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats
from termlens.core.inputs import Pairing, align_table
from termlens.core.labels import factorize_labels
from termlens.core.strata import Strata, bands
from termlens.tables.date_parts import Times
from termlens.tables.scales import label_of, read_scale

BLANK = "(blank)"
ROWS_PER_LEVEL = 5  # numbers that repeat this often are levels, as branches are
MOST_POINTS = 11  # of a rating
MOST_PERIODS = 120
UNITS = {4: "Y", 7: "M", 10: "D", 13: "h"}  # by the length of a period's label

_CODING = re.compile(
    r"(theme|topic|reason|issue|aspect|sentiment|emotion|intent|coding)s?\b"
    r"|^((hand|manual|human|main|primary|first|second|sub|text|comment|q) ?)*"
    r"(code|tag|label)[sd]?\b"
)
_MAYBE_CODING = re.compile(r"categor|type|class|code|tag|label|subject|mention|about|problem")


def column_strata(name: str, column: "pd.Series[Any]") -> Strata | None:
    """None for a column that cannot group rows, such as an id or a constant."""
    if column.dtype.kind == "M":
        column = periods(pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy())
    codes, levels = factorize_labels(column)
    filled = np.count_nonzero(codes >= 0)
    if column.dtype.kind in "iuf" and not has_levels(column):
        values = column.to_numpy(float, na_value=np.nan)
        is_id = len(levels) == filled and not (levels.to_numpy(float) % 1).any()
        return None if is_id or not np.isfinite(values).any() else _banded(name, values)
    if len(levels) > max(filled / 2, 1) or len(levels) + (filled < len(codes)) < 2:
        return None
    points = None
    if 1 < len(levels) <= MOST_POINTS + 2:  # with room for "Don't know" and the like
        scale = read_scale(pd.Series(levels))
        if scale.is_numeric and np.isfinite(scale.values).any():
            points = np.append(scale.values, np.nan)
    labels = [*map(label_of, levels), BLANK]
    return Strata(name, codes % len(labels), labels, points, _coding(name))


def table_strata(table: pd.DataFrame) -> list[Strata]:
    found = (column_strata(str(name), column) for name, column in table.items())
    return [each for each in found if each is not None]


def strata_of(given: Any, pairing: Pairing) -> list[Strata]:
    """A caller's ``check_against``: a table, one column, or strata that are already made."""
    if given is None or (isinstance(given, list) and all(isinstance(c, Strata) for c in given)):
        return given or []
    if not isinstance(given, pd.DataFrame | pd.Series):
        raise TypeError(f"check_against is a {type(given).__name__}; give a DataFrame or a Series.")
    return table_strata(align_table(pd.DataFrame(given), pairing, "check_against"))


def has_levels(numbers: "pd.Series[Any]") -> bool:
    return bool(numbers.nunique() * ROWS_PER_LEVEL <= numbers.count())


def periods(times: Times, like: str | None = None) -> "pd.Series[Any]":
    """Each time's hour, day, month or year: the shortest that are few enough, or ``like`` one."""
    for unit in [UNITS.get(len(like), "Y")] if like else reversed(UNITS.values()):
        codes, starts = pd.factorize(times.astype(f"datetime64[{unit}]").view(np.int64))
        if len(starts) <= min(MOST_PERIODS, len(times) / (2 * ROWS_PER_LEVEL)):
            break
    labels = pd.Index(np.datetime_as_string(starts.view(f"datetime64[{unit}]")))
    column = pd.Series(pd.Categorical.from_codes(codes, labels.str.replace("T", " ")))
    return column.mask(np.isnat(times))


def _banded(name: str, values: Floats) -> Strata:
    known = np.isfinite(values)
    codes = np.full(len(values), -1)
    codes[known] = bands(values[known])
    ends = pd.Series(values[known]).groupby(codes[known]).agg(["min", "max"]).to_numpy()
    labels = [*(f"{low:,.6g} to {high:,.6g}" for low, high in ends), BLANK]
    return Strata(name, codes % len(labels), labels, coding=_coding(name))


def _coding(name: str) -> Literal["yes", "maybe", "no"]:
    words = re.sub(r"[\W\d_]+", " ", name.casefold()).strip()
    return "yes" if _CODING.search(words) else "maybe" if _MAYBE_CODING.search(words) else "no"
