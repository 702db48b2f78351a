"""Keep text as text when a spreadsheet opens a CSV file, by putting an apostrophe before it."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

GUARD = "'"

# Both Python and Arrow read this pattern, so it lists its spaces.
_FORMULA = "^(?:[\t\r]|[ \t\r\n\u00a0\u3000\ufeff]*[=+\\-@＝＋－＠])"
_RUNS = re.compile(_FORMULA)
# Numbers, dates and times of any locale, truth values, error codes, and the guard itself.
_CONVERTS = re.compile(r"(?is)['#?]|.*\d|(?:true|false|wahr|falsch|vrai|faux|verdadero|falso)$")


def guard(text: str) -> str:
    """``text`` as a cell that no spreadsheet runs as a formula."""
    return GUARD + text if _RUNS.match(text) else text


def guard_table(table: pd.DataFrame) -> pd.DataFrame:
    """A copy with every text cell and column name guarded. Numbers stay numbers."""
    guarded = table.copy(deep=False)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind in "OU":
            guarded.isetitem(position, _guard_column(table.iloc[:, position]).array)
    return guarded.rename(columns=_guard_value)


def _guard_value(value: object) -> object:
    return guard(value) if isinstance(value, str) else value


def _guard_column(column: "pd.Series[str]") -> "pd.Series[str]":
    is_coded = isinstance(column.dtype, pd.CategoricalDtype)
    if is_coded and all(_guard_value(each) is each for each in column.cat.categories):
        return column
    try:
        strings = pa.array(column, pa.large_string(), from_pandas=True)
        runs = pc.match_substring_regex(strings, _FORMULA).fill_null(False)
    except (pa.ArrowException, UnicodeError, TypeError):  # categories, or cells of mixed types
        cells = [_guard_value(cell) for cell in column]
        return pd.Series(cells, index=column.index, dtype=object)
    if not pc.any(runs).as_py():
        return column
    guarded = pc.if_else(runs, pc.utf8_replace_slice(strings, 0, 0, GUARD), strings)
    return pd.Series(pd.arrays.ArrowExtensionArray(guarded), index=column.index)


def protect(text: str) -> str:
    """``text`` as a cell that a spreadsheet also saves unchanged, for files that are read back.

    Beyond formulas, it guards what would turn into a number or a date, such as "10/10".
    """
    return GUARD + text if _RUNS.match(text) or _CONVERTS.match(text) else text


def unprotect(cell: str) -> str:
    """The inverse of ``protect``. It also reads a cell whose guard a spreadsheet has dropped."""
    return cell[1:] if cell.startswith(GUARD) and protect(cell[1:]) == cell else cell
