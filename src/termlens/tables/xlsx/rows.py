"""A table's rows as XML. Text is never a formula, and no value is rounded or moved by Excel."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.cells import is_formula
from termlens.core.csv_lines import concatenated, utf8_of
from termlens.tables.arrow import spelled
from termlens.tables.xlsx.contents import Style
from termlens.tables.xlsx.markup import TEXT_END, TEXT_START, cell_texts, column_name
from termlens.tables.xlsx.styles import Styles

EXACT_DIGITS = 15  # Excel rounds a longer number
DAY, MOMENT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
DAY_ZERO = np.datetime64("1899-12-30")
FIRST_DAY, LAST_DAY = np.datetime64("1900-01-01"), np.datetime64("9999-12-31")
FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900

_STRING = pa.large_string()


def rows_xml(looks: Sequence[Style], styles: Styles, rows: pd.DataFrame, first: int) -> memoryview:
    """``first`` is the number that Excel shows for the first row."""
    numbers = pa.array(np.arange(first, first + len(rows))).cast(_STRING)
    parts = [concatenated('<row r="', numbers, '">')]
    for column, (_, cells) in enumerate(rows.items()):
        rest = spelled(cells, partial(_cells, look=looks[column], styles=styles))
        parts.append(concatenated(f'<c r="{column_name(column)}', numbers, rest))
    end, between = pa.scalar("</row>", _STRING), pa.scalar("", _STRING)
    return utf8_of(pc.binary_join_element_wise(*parts, end, between, null_handling="replace"))


def _cells(values: pa.Array, look: Style, styles: Styles) -> pa.Array:
    """Each cell's XML from the end of its reference. What Excel cannot hold is written as text."""
    if values.type == _STRING:
        start = _start(look, {"quote_prefix": True}, styles, TEXT_START, is_formula(values))
        return concatenated(start, cell_texts(values), TEXT_END)
    if pa.types.is_boolean(values.type):
        digits = values.cast(pa.int8()).cast(_STRING)
        return concatenated(f'" s="{styles.number(look)}" t="b"><v>', digits, "</v></c>")
    if pa.types.is_temporal(values.type):
        if pa.types.is_timestamp(values.type) and values.type.tz:
            values = pc.local_timestamp(values)
        numbers = _serial_days(values)
        is_timed = pc.not_equal(numbers, pc.floor(numbers))
        start = _start(look | {"num_format": DAY}, {"num_format": MOMENT}, styles, "><v>", is_timed)
    else:
        numbers, start = _exact_numbers(values), f'" s="{styles.number(look)}"><v>'
    cells = concatenated(start, numbers.cast(_STRING), "</v></c>")
    if numbers.null_count == values.null_count:
        return cells
    texts = pc.replace_substring_regex(values.cast(_STRING), r"(:\d\d)\.0+$", r"\1")
    return pc.coalesce(cells, _cells(texts, look, styles))


def _start(look: Style, more: Style, styles: Styles, rest: str, has_more: pa.Array) -> pa.Array:
    usual, other = (f'" s="{styles.number(each)}" {rest}' for each in (look, look | more))
    return pc.if_else(has_more, pa.scalar(other, _STRING), pa.scalar(usual, _STRING))


def _exact_numbers(values: pa.Array) -> pa.Array:
    """Null for infinity, and for ids and decimals whose last digits Excel would change."""
    if pa.types.is_floating(values.type):
        return pc.if_else(pc.is_finite(values), values, None)
    if pa.types.is_decimal(values.type):
        digits = pc.replace_substring_regex(values.cast(_STRING), r"E.*|\D", "")
        is_short = pc.less_equal(pc.binary_length(pc.ascii_trim(digits, "0")), EXACT_DIGITS)
        return pc.if_else(is_short, values, None)
    sizes = pc.abs(values.cast(pa.float64(), safe=False))
    return pc.if_else(pc.less(sizes, 10.0**EXACT_DIGITS), values, None)


def _serial_days(dates: pa.Array) -> pa.Array:
    """Dates as Excel numbers them, and null outside its calendar."""
    moments = dates.to_numpy(zero_copy_only=False)
    whole = moments.astype("M8[D]")
    days = (whole - DAY_ZERO).astype(float) + (moments - whole) / np.timedelta64(1, "D")
    days -= days < FALSE_LEAP_DAY + 1
    return pa.array(days, mask=~((whole >= FIRST_DAY) & (whole <= LAST_DAY)))
