import csv
import io
from pathlib import PurePosixPath

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens.core.cells import protect, unprotect
from termlens.tables.csv_export import table_csv

FORMULAS = ["=1+1", "+1", "-_-", "@home", "\t=1", "\r1", "  =1", "＝1"]
PLAIN = ["good", "a=b", "'tis", "12", ""]


def saved(table):
    return list(csv.reader(io.StringIO(table_csv(table).decode("utf-8-sig"), newline="")))


def guard(text):
    runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(tuple("=+-@"))
    return "'" * runs + text


@pytest.mark.parametrize("dtype", [object, "string", "category", "string[pyarrow]"])
def test_formulas_are_guarded_in_any_text_column(dtype):
    table = pd.DataFrame({"=name": pd.Series([*FORMULAS, *PLAIN, None], dtype=dtype), "n": -1.5})
    table.index = [7] * len(table)
    before = table.copy()
    texts = [*(f"'{text}" for text in FORMULAS), *PLAIN, ""]
    assert saved(table) == [["'=name", "n"], *([text, "-1.5"] for text in texts)]
    pd.testing.assert_frame_equal(table, before)


def test_mixed_cells_keep_their_numbers_and_any_other_cell_is_guarded():
    table = pd.DataFrame({"a": [-3, "-3", b"=1", PurePosixPath("=A1")]})
    assert saved(table)[1:] == [["-3"], ["'-3"], ["'=1"], ["'=A1"]]


@given(st.lists(st.text("=+-@ \t\r\n'a1\u00a0"), min_size=1))
def test_a_column_is_guarded_like_its_cells(texts):
    assert saved(pd.DataFrame({"a": texts}))[1:] == [[guard(text)] for text in texts]


@pytest.mark.parametrize("text", ["10/10", "007", "may 5", "TRUE", "#N/A", "'tis", *FORMULAS])
def test_what_a_spreadsheet_would_convert_is_protected(text):
    assert protect(text) == f"'{text}"
    assert unprotect(text) == text


@given(st.text("=-' a1#") | st.text())
def test_protection_is_reversible(text):
    assert unprotect(protect(text)) == text


def test_a_carriage_return_starts_no_cell():
    text = table_csv(pd.DataFrame({"text": ["fine\r=1+1", "=2"]})).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text, newline=""))) == [["text"], ["fine\r=1+1"], ["'=2"]]


@given(st.lists(st.text('a ,;"\t\r\né'), max_size=5), st.integers(1, 2))
def test_the_csv_module_reads_back_what_was_written(texts, width):
    table = pd.DataFrame({name: pd.Series(texts, dtype=object) for name in ["a,b", "c"][:width]})
    assert saved(table) == [list(table), *([guard(text)] * width for text in texts)]
