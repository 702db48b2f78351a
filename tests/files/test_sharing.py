import io
import json
import re
import zipfile

import bs4
import numpy as np
import openpyxl
import pandas as pd
import plotly.graph_objects as go
import pytest

import termlens
from termlens.engine import messages
from termlens.engine.quoting import quote
from termlens.tables.xlsx import contents, markup
from tests.panels import Refused, ask, open_table, shown

FORMULAS = ["=1+1 is good", "+1 great", "-- awful --", "@shop bad", "<r>good</r>", "007"]


def parsed(ex, tmp_path, **options):
    ex.to_html(tmp_path / "r.html", **options)
    return bs4.BeautifulSoup((tmp_path / "r.html").read_text("utf-8"), "html.parser")


def test_the_workbook_has_the_documents_and_each_result(curated, tmp_path):
    curated.to_excel(tmp_path / "w.xlsx")
    sheets = pd.read_excel(tmp_path / "w.xlsx", sheet_name=None, engine="openpyxl")
    assert {"Terms", "Sentiment", "Drivers", "Topics", "Codes", "Settings"} < set(sheets)
    frame, documents = curated.to_frame(), sheets["Documents"]
    assert list(documents) == list(frame)
    assert documents["date"].tolist() == frame["date"].tolist()
    np.testing.assert_allclose(documents["sentiment"], frame["sentiment"])
    assert sheets["Drivers"]["Term"].tolist() == curated.drivers.terms["term"].tolist()


def test_text_stays_text_in_spreadsheets(tmp_path):
    ex = termlens.explorer(pd.DataFrame({"=text": FORMULAS, "n": -1.5}))
    ex.to_excel(tmp_path / "w.xlsx")
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "w.xlsx")["Documents"]]
    assert [cell.value for cell in cells] == ["=text", *FORMULAS]
    assert {cell.data_type for cell in cells} == {"s"}
    saved = pd.read_csv(io.BytesIO(ask(ex.panels.share, "rows", format="csv").data))
    assert saved["'=text"].tolist() == [f"'{text}" for text in FORMULAS[:4]] + FORMULAS[4:]
    assert set(saved["n"]) == {-1.5}


def test_awkward_cells_reach_every_format(tmp_path):
    df = pd.DataFrame(
        {
            "text": ["good 😀 " * 6000, "bad\x00\r\ud83d food", 5],
            "when": pd.to_datetime(["1850-01-01 00:00", "2024-01-01 09:30", None], utc=True),
            "big": [2**60 + 1, 1, 2],
            "odd": [np.inf, np.nan, 1.0],
            "tags": [["a"], [], None],
        },
        pd.Index(["a", "b", "c"], name="key"),
    )
    ex = termlens.explorer(df, "text")
    ex.to_excel(tmp_path / "w.xlsx")
    _, first, second, _ = openpyxl.load_workbook(tmp_path / "w.xlsx")["Documents"].values
    assert first[1].endswith(markup.CUT_MARK)
    assert (first[0], first[3], second[2].hour) == ("a", str(2**60 + 1), 9)
    for format, read in (("csv", pd.read_csv), ("parquet", pd.read_parquet)):
        saved = read(io.BytesIO(ask(ex.panels.share, "rows", format=format).data))
        assert saved["big"].tolist() == df["big"].tolist()
        assert saved["text"][0] == df["text"]["a"]


def test_too_many_rows_for_a_sheet_are_refused(curated, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_ROWS", 100)
    with pytest.raises(ValueError, match="CSV or Parquet"):
        curated.to_excel(tmp_path / "w.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_report_has_findings_charts_counts_and_settings(curated, df, tmp_path):
    page = parsed(curated, tmp_path)
    titles = ["Terms", "Sentiment", "What opinions are about", "Drivers", "Topics", "Codes"]
    assert [each.text for each in page.section("li")] == curated.findings["sentence"].tolist()
    appendix = page.find(id="appendix")
    assert [each.text for each in appendix("h2")] == [*titles, "Groups", "Over time", "Settings"]
    assert appendix.find_previous("h2").text == "Banner table"
    assert len([go.Figure(json.loads(each["data-figure"])) for each in appendix("figure")]) == 8
    apart = df["text"].isin(["None", "N/A", "No comment", "Nothing to add"]).sum()
    assert f"{df['text'].notna().sum() - apart} of 600 rows have text" in page.header.text
    assert f"are counted apart: {apart}." in page.header.text
    assert f"quotes {len(page('blockquote'))} passages" in page.header.text
    found = curated.drivers
    assert f"{len(found.drivers)} of {len(found.terms)} candidates" in page.main.text
    assert "customer service" in page("section")[-1].text
    assert not page.select("[src], [href]")
    assert (tmp_path / "r.html").stat().st_size < 2_000_000


def test_the_report_masks_escapes_and_can_leave_out_passages(tmp_path):
    text = "Awful </script><script>alert(1)</script> mail jo.b@example.org or 555-201-9988 today"
    df = pd.DataFrame({"<b>text": [text] * 30, "group": ["<img src=x>", "b"] * 15})
    ex = termlens.explorer(df, "<b>text", by="group", outcome="group")
    page = parsed(ex, tmp_path)
    assert "<script>alert(1)</script> mail [e-mail] or [number]" in page.blockquote.text
    assert len(page("script")) == 1
    assert not page.select("img, b")
    assert not re.search(r"example\.org|201-9988", str(page))
    bare = parsed(ex, tmp_path, passages=False)
    assert not bare("blockquote")
    assert "alert(1)" not in str(bare)


def test_the_report_stays_small_with_endless_words_and_groups(tmp_path):
    texts = [f"good {'z' * 20_000}{letter} bad" for letter in "abcdefghij" * 40]
    df = pd.DataFrame({"text": texts, "group": [f"{n}{'g' * 5000}" for n in range(400)]})
    termlens.explorer(df, "text", by="group").to_html(tmp_path / "r.html")
    assert (tmp_path / "r.html").stat().st_size < 2_000_000


@pytest.mark.parametrize(
    "private",
    [
        "first.last+tag@mail.example.co.uk",
        "josé@exämple.de",
        "jo [at] example [dot] org",
        "jo at example.com",
        "(555) 201-9988",
        "+44 20 7946 0958",
        "06.12.34.56.78",
        "555\u2011201\u20119988",
        "4111 1111 1111 1111",
        "GB29 NWBK 6016 1331 9268 19",
        "AC-48213",
        "１２３４５６７８９",
    ],
)
def test_no_cut_exposes_part_of_a_private_item(private):
    for gap in range(80, 115):
        text = f"bad {'w' * gap} {private} end"
        found = quote(text, 0, 3, "")
        assert re.fullmatch(r"( w+)?( \[e-mail\]| \[number\])?( end|…)", found.after)


def test_ordinary_numbers_and_mentions_stay():
    text = "bad: $12000 in 2024, 15% of 1,299.50 for 3 days, said @shop at noon. Card ending in "
    assert quote(f"{text}4242", 0, 3, "").after == f"{text[3:]}[number]"


def test_the_page_exports_only_its_columns_and_the_selection(df):
    ex = termlens.explorer(
        df.assign(secret="hush").set_index("id"), by="region", columns=["rating"]
    )
    ex.term = "refund"
    assert shown(ex.panels.share)["narrowed"]
    saved = pd.read_csv(io.BytesIO(ask(ex.panels.share, "rows", format="csv", selected=True).data))
    assert list(saved) == ["text", "region", "rating", "sentiment"]
    assert saved["text"].tolist() == ex.selected["text"].tolist()
    book = zipfile.ZipFile(io.BytesIO(ask(ex.panels.share, "workbook").data))
    assert not re.search(b"hush|SYN-", b"".join(map(book.read, book.namelist())))


def test_a_read_only_page_gives_the_report_alone(df):
    share = termlens.explorer(df, editable=False).panels.share
    assert ask(share, "report").name == "termlens-report.html"
    for action in ("rows", "workbook", "script"):
        with pytest.raises(Refused, match="read-only"):
            ask(share, action)


def test_an_upload_replaces_the_table_keeps_the_word_lists_and_can_be_undone(make, df):
    ex = make()
    data = "Nr;Antwort\n1;The fee was très unfair\n2;Lovely staff\n".encode("cp1252")
    assert "2 rows" in open_table(ex, data, name="mine.csv")
    assert (ex.text, ex.outcome, ex.lexicon.sentiment["fee"]) == ("Antwort", None, -40)
    assert ex.to_frame()["sentiment"].gt(0).tolist() == [False, True]
    with pytest.raises(Refused, match="csv' has no column of text"):
        open_table(ex, b"a,b\n1,2\n", name="n.csv")
    ex.undo()
    assert (ex.text, ex.outcome, len(ex.selected)) == ("text", "churned", len(df))


def test_uploads_arrive_in_pieces_up_to_a_limit(df, monkeypatch):
    ex, replies = termlens.explorer(df), []
    ex.panels.open_table.send = replies.append

    def send(start, piece, more):
        request = {"id": "7", "action": "preview", "arguments": {"name": "a.csv"}}
        ex.panels.open_table._handle_custom_msg(request | {"start": start, "more": more}, [piece])
        ex.workspace.worker.wait()

    send(0, b"text\ngood f", True)
    assert not replies
    send(11, b"ood\n", False)
    assert replies[-1]["result"]["columns"][0]["cells"] == ["good food"]
    send(15, b"lost", False)
    assert "did not arrive" in replies[-1]["error"]
    monkeypatch.setattr(messages, "MAX_UPLOAD_BYTES", 3)
    send(0, b"text", True)
    assert "over the limit" in replies[-1]["error"]


def test_settings_give_the_wording_of_the_columns_in_use(tmp_path):
    df = pd.DataFrame({"Q1": ["Kind staff", "Slow reply"], "Q2": ["Lower fees", "More tills"]})
    df["Q3"], df["Q4"] = [9, 2], ["a", "b"]
    df.attrs["labels"] = {"Q1": "Why so?", "Q2": "What next?", "Q3": "How likely?", "Q4": "Unused?"}
    termlens.explorer(df, ["Q1", "Q2"], rating="Q3").to_html(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert [each in page for each in df.attrs["labels"].values()] == [True, True, True, False]


def test_every_quote_of_the_report_is_on_the_report_tab(df, tmp_path):
    df = df.assign(more=df["text"].to_numpy()[::-1])
    ex = termlens.explorer(df, ["text", "more"], outcome="churned")
    assert len(ex.topics)
    page = shown(ex.panels.report)["pages"][1]
    ask(ex.panels.report, "reject_quote", page=page["id"], row=page["quotes"][0]["row"], swap=False)
    first, *_ = shown(ex.panels.report)["appendix"]["quotes"]
    ask(ex.panels.report, "reject_quote", page="appendix", row=first["row"], swap=False)
    ex.term = "refund"
    tab = shown(ex.panels.report)
    assert tab["appendix"]["can_restore"] and first not in tab["appendix"]["quotes"]
    parts = [*tab["pages"], tab["appendix"], *tab["other_questions"]]
    seen = [one["text"] + one["reason"] for each in parts for one in each["quotes"]]
    assert all(each["quotes"] for each in parts[-2:])
    assert sorted(each.text for each in parsed(ex, tmp_path)("blockquote")) == sorted(seen)
