import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from termlens import Code, Codebook, explorer, sample_data
from termlens.engine.report import SHARE, TEXT, Chapter, Page, short_table
from termlens.export.excel import write_excel
from termlens.export.results import Results
from termlens.export.sheets.summary import summary_sheets
from termlens.tables.xlsx.contents import Table
from termlens.tables.xlsx.workbook import write_workbook
from tests.panels import ask, shown

CODES = [Code("=Refund", "refund", "Money"), Code("Price", "price", "Money"), Code("App", "app")]


@pytest.fixture(scope="module")
def ex():
    df = sample_data().head(900)
    df = df.assign(text=df["text"] + " Write to jo@example.com", again=df["text"].str.upper())
    ex = explorer(df, "text", by="region", date="date", weight="weight", columns=df.columns)
    ex.codebook = Codebook(CODES)
    ex.panels.compare.banner(["region", "channel"])
    return ex


def written(ex, **options):
    write_excel(Results.of(ex.panels.compare.workspace.state), file := io.BytesIO(), **options)
    return file


@pytest.fixture(scope="module")
def book(ex):
    return openpyxl.load_workbook(written(ex, title="=Spring wave"))


def test_it_opens_on_the_summary_and_keeps_the_rows_for_later(book):
    names = book.sheetnames
    assert names[:5] == ["Summary", "Banner", "Quotes", "Codes", "Nets"]
    assert names.index("Sentiment over time") < names.index("Documents") < names.index("Terms")
    assert book["Summary"]["A1"].value == "=Spring wave"
    assert all(book[name].freeze_panes for name in ["Banner", *names[3:]])
    cells = [cell for name in names[:5] for row in book[name] for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_results_have_plain_headings_and_shares_show_as_percentages(book):
    for sheet in book.worksheets[3:]:
        assert sheet.title == "Documents" or not [one for one in sheet[1] if "_" in one.value]
    nets = {heading.value: cell for heading, cell in book["Nets"].columns}
    assert (nets["Net"].value, nets["Share"].number_format) == ("Money", "0.0%")
    total = next(row[1] for row in book["Banner"].values if row[0] == "Money (net)")
    assert nets["Share"].value == pytest.approx(total)


def test_the_banner_has_the_figures_on_screen(ex, book):
    view = shown(ex.panels.compare, view="banner")["shown"]
    rows = {row[0]: row[1:] for row in book["Banner"].values}
    for label, sizes in view["bases"]:
        assert list(rows[label][::2]) == sizes
    for row in view["table"]["rows"]:
        cells = rows[row["name"] + " (net)" * (row["kind"] == "net")]
        assert [f"{share:.1%}" for share in cells[::2]] == row["shares"]
        assert [letters or "" for letters in cells[1::2]] == row["letters"]
    assert any(any(row["letters"]) for row in view["table"]["rows"])


def test_quotes_are_masked(book):
    quotes = [row[1] for row in book["Quotes"].values if str(row[1]).startswith("“")]
    assert "[e-mail]" in " ".join(quotes)
    assert "jo@" not in " ".join(quotes)


def test_without_passages_no_document_is_anywhere_in_it(ex):
    file = written(ex, passages=False)
    with zipfile.ZipFile(file) as parts:
        whole = b"".join(map(parts.read, parts.namelist())).decode().lower()
    texts = ex.to_frame()["again"].dropna().str.lower()
    assert not [text for text in texts if len(text) > 30 and text[:30] in whole]
    rows = pd.read_excel(file, "Documents", engine="openpyxl")
    assert list(rows) == [name for name in ex.to_frame() if name not in ("text", "again")]


def test_a_pages_figures_become_numbers_and_its_labels_stay_text(ex):
    cells = {"Year": [2024, 7], "Share": [0.10512, None], "Gap": [1200.4, -3.5]}
    styles = {"Year": TEXT, "Share": SHARE, "Gap": "{:+,.0f}", "Shop": TEXT}
    frame = pd.DataFrame(cells | {"Shop": ["007", "12"]})
    table = short_table(frame, {name: (name, style) for name, style in styles.items()})
    pages = [Page("Shops", Chapter([], table=table))]
    sheets = summary_sheets(ex.panels.compare.workspace.snapshot(), "Title", pages, True)
    write_workbook(sheets, file := io.BytesIO())
    *_, first, second = openpyxl.load_workbook(file).active
    assert [cell.value for cell in first[:4]] == ["2024", 0.10512, 1200.4, "007"]
    assert [cell.value for cell in second[:4]] == ["7", None, -3.5, "12"]
    assert first[1].number_format == "#,##0.0%"
    assert first[2].number_format == "+#,##0;-#,##0;#,##0"


@pytest.mark.parametrize("kind", ["int8", "uint64", "Int64", "float32", "int64[pyarrow]"])
def test_numbers_of_every_type_are_written_as_numbers(kind):
    write_workbook({"Rows": Table([pd.DataFrame({"n": [3, 0]}, dtype=kind)])}, file := io.BytesIO())
    assert list(openpyxl.load_workbook(file).active.values) == [("n",), (3,), (0,)]


@pytest.mark.parametrize("texts", [["ok"], ["", None], ["late bus", "late bus"]])
def test_a_table_too_small_for_themes_still_gives_a_workbook(texts):
    ex = explorer(pd.DataFrame({"text": [*texts, "fine"], "shop": "A"}), "text", by="shop")
    assert {"Summary", "Documents"} < set(openpyxl.load_workbook(written(ex)).sheetnames)


def test_the_banner_covers_the_selection_that_the_report_is_about():
    ex = explorer(sample_data().head(600), "text", by="region")
    ex.codebook = Codebook(CODES)
    ex.term = "refund"
    ask(ex.panels.report, "use_selection", on=True)
    size, ex.term = len(ex.selected), None
    rows = {row[0]: row[1] for row in openpyxl.load_workbook(written(ex))["Banner"].values}
    assert (rows["Base"], rows["=Refund"]) == (size, 1)
    assert "Selection: refund." in rows
