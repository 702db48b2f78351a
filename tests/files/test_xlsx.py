"""The workbook writer, read back by openpyxl and calamine."""

import datetime as dt
import io
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook

from termlens.core.progress import Cancelled, listening
from termlens.tables import blocks
from termlens.tables.xlsx.contents import Cell, Layout, Table
from termlens.tables.xlsx.markup import CUT_MARK, column_name
from termlens.tables.xlsx.workbook import write_workbook

PIECES = ["_x000D_", "_x005F", "_x0041", "_", "\r", "\n", "\t", " ", "\0", "\x1b", "\uffff", "😀"]
PIECES += ["<r>", "</t>", "&amp;", "]]>", "=", "a", '"']


def written(**sheets):
    write_workbook(sheets, file := io.BytesIO())
    file.seek(0)
    return file


def column(values, dtype=object):
    frame = pd.DataFrame({"a": pd.Series(values, dtype=dtype), "last": 0})
    return [row[0] for row in openpyxl.load_workbook(written(Rows=Table([frame]))).active][1:]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), min_size=1, max_size=4))
def test_any_text_is_read_back_as_it_was(texts):
    table = Table([pd.DataFrame({texts[0]: texts[1:]}, dtype=object)])
    file = written(Rows=table, Laid=Layout([[Cell(text)] for text in texts], [20]))
    for sheet in openpyxl.load_workbook(file):
        assert [(unescape(cell.value), cell.data_type) for (cell,) in sheet] == [
            (text, "s") for text in texts
        ]


def test_calamine_reads_codes_and_control_characters_back():
    texts = ["a_x000D_b", "a\r\nb\rc", "bell\x07", " padded ", "_x0041_x0042_", "=1+1"]
    book = CalamineWorkbook.from_filelike(written(Rows=Table([pd.DataFrame({"a": texts})])))
    assert book.get_sheet_by_index(0).to_python()[1:] == [[text] for text in texts]


def test_only_a_text_past_excels_limit_is_cut():
    full = ["a" * 32_767, "é" * 32_767, "&" * 32_767, "😀" * 16_383]
    assert [cell.value for cell in column(full)] == full
    for cell in column([text + "ab" for text in full]):
        assert cell.value.endswith(CUT_MARK) and len(cell.value.encode("utf-16-le")) <= 2 * 32_767


def test_what_could_run_stays_text_after_an_edit():
    assert [cell.quotePrefix for cell in column(["=A1", " +1", "a=1"])] == [True, True, False]


def test_each_cell_of_a_mixed_column_keeps_its_type():
    same = [1, "1", 2.5, True, None, dt.datetime(2024, 2, 29, 9, 30), 10**15 - 1]
    assert [cell.value for cell in column(same)] == same
    others = [10**15, 2**70, -np.inf, Decimal("1.50"), Decimal("0.1234567890123456"), 1j]
    expected = [str(10**15), str(2**70), "-inf", 1.5, "0.1234567890123456", "1j"]
    assert [cell.value for cell in column(others)] == expected


def test_dates_keep_their_day_and_clock_time():
    days = ["1900-01-01", "1900-02-28", "1900-03-01", "1969-12-31 23:59:59", "9999-12-31"]
    cells = column([*days, "1899-12-31", None], "datetime64[s]")
    assert [cell.value for cell in cells] == [*map(pd.Timestamp, days), "1899-12-31 00:00:00", None]
    assert [cell.number_format for cell in cells[2:4]] == ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"]
    zoned = [pd.Timestamp("2024-07-01 09:00", tz=zone) for zone in ("Asia/Tokyo", "UTC", None)]
    assert [cell.value for cell in column(zoned)] == [dt.datetime(2024, 7, 1, 9)] * 3


def test_floats_are_exact():
    values = np.random.default_rng(0).normal(size=50) * 10.0 ** np.arange(-25, 25)
    assert [cell.value for cell in column(values, float)] == values.tolist()


def test_rows_stay_in_order_across_blocks_and_chunks(monkeypatch):
    monkeypatch.setattr(blocks, "FEWEST_ROWS", 3)
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 1)
    frame = pd.DataFrame({"n": range(40), "text": [f"row {n}" for n in range(40)]})
    file = written(Rows=Table(iter([frame[:0], frame[:11], frame[11:]])))
    pd.testing.assert_frame_equal(pd.read_excel(file, engine="calamine"), frame)
    assert openpyxl.load_workbook(file).active.auto_filter.ref == "A1:B41"


def test_a_layout_has_its_looks_merges_and_print_titles():
    look = {"bold": True, "bg_color": "#EFECF8", "bottom": True, "align": "center"}
    rows = [[Cell("Title", look, 2)], [], [Cell("Share"), Cell(0.25, {"num_format": '0%"<"'})]]
    sheet = openpyxl.load_workbook(written(Laid=Layout(rows, [30, 10], (1, 1)))).active
    top = sheet["A1"]
    assert (top.font.b, top.fill.fgColor.rgb, top.border.bottom.style) == (True, "FFEFECF8", "thin")
    assert (top.alignment.horizontal, sheet["B3"].number_format) == ("center", '0%"<"')
    assert (str(sheet.merged_cells), sheet.freeze_panes) == ("A1:B1", "B2")
    assert (sheet.print_title_rows, sheet.print_title_cols) == ("$1:$1", "$A:$A")


def test_any_titles_give_distinct_names_that_excel_allows():
    titles = ["a/b", "A:B", "[]", "History", "😀" * 20, "R&D <1>", "x" * 40 + "1", "x" * 50 + "1"]
    file = written(**dict.fromkeys(titles, Table([pd.DataFrame()])))
    names = openpyxl.load_workbook(file).sheetnames
    assert names[:4] == ["ab", "AB (2)", "Sheet", "History (2)"] and "R&D <1>" in names
    assert len(set(names)) == len(titles)
    assert max(len(name.encode("utf-16-le")) for name in names) <= 2 * 31
    with zipfile.ZipFile(file) as parts:
        assert all(len(ElementTree.fromstring(parts.read(name))) for name in parts.namelist())


def test_columns_are_lettered_as_in_excel():
    assert [*map(column_name, range(16_384))] == [*map(get_column_letter, range(1, 16_385))]


def test_writing_can_be_cancelled():
    def cancel(*_):
        raise Cancelled

    with listening(cancel), pytest.raises(Cancelled):
        written(Rows=Table([pd.DataFrame({"n": [1]})]))
