"""Give a column of an SPSS or Stata file its value labels, and keep the order of their codes."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from termlens.tables.scales import MOST_WORDED, label_of
from termlens.tables.word_scales import direction, is_no_answer

_ELEVEN_POINTS = list(range(11))


def apply_value_labels(
    column: "pd.Series[Any]", labels: Mapping[Any, str], ordinal: bool = False
) -> "pd.Series[Any]":
    """A Categorical in the order of the codes, or the numbers if only some codes have words.

    It is ordered, from low to high, if the file calls it ``ordinal`` or its words are a scale's.
    Among numbers, a code labelled such as "Don't know" stays as that label.
    """
    coded = sorted(code for code in labels if isinstance(code, str) == (column.dtype.kind != "f"))
    coded = coded or sorted(labels, key=str)
    unanswered = {code: labels[code] for code in coded if is_no_answer(labels[code])}
    answers = [code for code in coded if code not in unanswered]
    words = [labels[code] for code in answers]
    way = direction(words) if len(words) <= MOST_WORDED else 0
    numbered = any(labels[code].strip() == label_of(code) for code in answers)
    if numbered or not column.dropna().isin(coded).all() or (way and answers == _ELEVEN_POINTS):
        if not column.isin(unanswered).any():
            return column
        answers = sorted(column[~column.isin(unanswered)].dropna().unique())
        labels = {code: label_of(code) for code in answers} | unanswered
        words, way, ordinal = [labels[code] for code in answers], 0, False
    order = dict.fromkeys([*(words[::-1] if way < 0 else words), *unanswered.values()])
    ordered = len(words) > 2 and (ordinal or way != 0)
    return column.map(labels).astype(pd.CategoricalDtype(list(order), ordered))
