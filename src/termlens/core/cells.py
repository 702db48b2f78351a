"""Keep text as text when a spreadsheet opens a CSV file, by putting an apostrophe before it."""

import re

import pyarrow as pa
import pyarrow.compute as pc

GUARD = "'"

# Both Python and Arrow read this pattern, so it lists its spaces.
_FORMULA = "^(?:[\t\r]|[ \t\r\n\u00a0\u3000\ufeff]*[=+\\-@＝＋－＠])"
_RUNS = re.compile(_FORMULA)
# Numbers, dates and times of any locale, truth values, error codes, and the guard itself.
_CONVERTS = re.compile(r"(?is)['#?]|.*\d|(?:true|false|wahr|falsch|vrai|faux|verdadero|falso)$")


def is_formula(texts: pa.Array) -> pa.Array:
    """Whether a spreadsheet would run each text, if it were typed into a cell."""
    return pc.match_substring_regex(texts, _FORMULA)


def guarded(texts: pa.Array) -> pa.Array:
    """The texts as cells that no spreadsheet runs as formulas."""
    if not pc.any(runs := is_formula(texts)).as_py():
        return texts
    return pc.replace_with_mask(texts, runs, pc.utf8_replace_slice(texts.filter(runs), 0, 0, GUARD))


def protect(text: str) -> str:
    """``text`` as a cell that a spreadsheet also saves unchanged, for files that are read back.

    Beyond formulas, it guards what would turn into a number or a date, such as "10/10".
    """
    return GUARD + text if _RUNS.match(text) or _CONVERTS.match(text) else text


def unprotect(cell: str) -> str:
    """The inverse of ``protect``. It also reads a cell whose guard a spreadsheet has dropped."""
    return cell[1:] if cell.startswith(GUARD) and protect(cell[1:]) == cell else cell
