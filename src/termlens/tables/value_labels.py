"""Give a column of an SPSS or Stata file its value labels, and keep the order of their codes."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from termlens.tables.scales import MOST_WORDED, label_of, read_scale
from termlens.tables.word_scales import direction, is_no_answer

_ZERO_TO_TEN = list(range(11))


def apply_value_labels(
    column: "pd.Series[Any]",
    labels: Mapping[Any, str],
    ordinal: bool,
    note: Callable[[str], object],
) -> "pd.Series[Any]":
    """A Categorical in the order of the codes, or the numbers if only some codes have words.

    It is ordered, from low to high, if the file calls it ``ordinal`` or its words are a scale's.
    ``note`` is told of any cells that are made missing.
    """
    # Stata's missing values .a to .z may have labels too, under letters.
    codes = sorted(code for code in labels if not isinstance(code, str)) or sorted(labels)
    answers = [code for code in codes if not is_no_answer(labels[code])]
    # "Not sure" between "Disagree" and "Agree" is the middle.
    span = codes[codes.index(answers[0]) : codes.index(answers[-1]) + 1] if answers else []
    inner = (
        span if len(span) == len(answers) + 1 and span[len(span) // 2] not in answers else answers
    )
    unanswered = sorted({*codes} - {*inner})
    words = [labels[code] for code in inner]
    way = direction(words) if len(words) <= MOST_WORDED else 0
    ordered = len(words) > 2 and (ordinal or way != 0)
    numbered = any(labels[code].strip() == label_of(code) for code in inner)
    if numbered or not column.dropna().isin(codes).all() or (ordered and inner == _ZERO_TO_TEN):
        return _without(column, {code: labels[code] for code in unanswered}, note)
    order = [*(words[::-1] if way < 0 else words), *(labels[code] for code in unanswered)]
    return column.map(labels).astype(pd.CategoricalDtype(list(dict.fromkeys(order)), ordered))


def _without(
    column: "pd.Series[Any]", unanswered: Mapping[Any, str], note: Callable[[str], object]
) -> "pd.Series[Any]":
    """Numbers, less the codes for no answer that only their labels show to be so."""
    hidden = column.isin(unanswered.keys() - {*read_scale(column).codes})
    if not hidden.any():
        return column
    code = column[hidden].iloc[0]
    note(
        f"In {column.name!r}, {hidden.sum():,} codes for no answer were read as missing, "
        f"such as {label_of(code)} ({unanswered[code]})."
    )
    return column.mask(hidden)
