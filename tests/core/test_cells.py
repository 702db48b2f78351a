import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens.core.cells import guard, guard_table, protect, unprotect
from termlens.tables.csv_export import table_csv

FORMULAS = ["=1+1", "+1", "-_-", "@home", "\t=1", "\r1", "  =1", "＝1"]
PLAIN = ["good", "a=b", "'tis", "12", ""]


@pytest.mark.parametrize("dtype", [object, "string", "category", "string[pyarrow]"])
def test_formulas_are_guarded_in_any_text_column(dtype):
    table = pd.DataFrame({"=name": pd.Series([*FORMULAS, *PLAIN, None], dtype=dtype), "n": -1.5})
    table.index = [7] * len(table)
    before = table.copy()
    guarded = guard_table(table)
    assert guarded.columns.tolist() == ["'=name", "n"]
    assert guarded.iloc[:-1, 0].tolist() == [f"'{text}" for text in FORMULAS] + PLAIN
    assert pd.isna(guarded.iloc[-1, 0])
    assert (guarded["n"] == -1.5).all()
    pd.testing.assert_frame_equal(table, before)


def test_mixed_cells_keep_their_numbers():
    assert guard_table(pd.DataFrame({"a": [-3, "-3"]}))["a"].tolist() == [-3, "'-3"]


@given(st.lists(st.text("=+-@ \t\r\n'a1\u00a0"), min_size=1))
def test_a_column_is_guarded_like_its_cells(texts):
    assert guard_table(pd.DataFrame({"a": texts}))["a"].tolist() == [guard(t) for t in texts]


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
    rows = list(csv.reader(io.StringIO(table_csv(table).decode("utf-8-sig"), newline="")))
    assert rows == [list(table), *([guard(text)] * width for text in texts)]
