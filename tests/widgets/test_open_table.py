import io

import pandas as pd
import pytest

import termlens
from tests.files.uploads import as_csv, as_xlsx
from tests.panels import Refused, ask, open_table, shown

WORDING = ["How likely?", "What went well?", "What went badly?"]
SURVEY = [["Q1", "Q2", "Q3"], WORDING]
SURVEY += [[n % 11, f"Obsługa była miła {n} razy", f"Przesyłka szła {n} dni"] for n in range(20)]


@pytest.fixture
def ex():
    return termlens.explorer(termlens.sample_data(60))


def test_a_preview_changes_nothing_until_it_is_confirmed(ex):
    panel = ex.panels.open_table
    preview = ask(panel, "preview", as_csv(SURVEY, "cp1250"), name="t.csv")
    assert preview["found"] == {"encoding": "cp1250", "skip_rows": 0, "header_rows": 2}
    assert [column["label"] for column in preview["columns"]] == WORDING
    assert (preview["rows"], {*preview["questions"]}, ex.text) == (20, {"Q2", "Q3"}, "text")
    assert "Obsługa" not in str(shown(panel))
    assert "20 rows" in ask(panel, "confirm", questions=["Q3", "Q2"])
    toolbar = shown(ex.panels.toolbar)
    assert (toolbar["questions"], toolbar["labels"]["Q3"]) == (["Q3", "Q2"], WORDING[2])
    ex.undo()
    assert ex.text == "text"


def test_a_file_that_fails_can_be_corrected(ex):
    panel = ex.panels.open_table
    ask(panel, "preview", as_csv(SURVEY, "cp1250"), name="t.csv")
    assert "not text in UTF-8" in ask(panel, "revise", choices={"encoding": "utf-8"})["problem"]
    with pytest.raises(Refused, match="not text in UTF-8"):
        ask(panel, "confirm", questions=["Q2"])
    preview = ask(panel, "revise", choices={"skip_rows": 1, "header_rows": 1})
    assert [column["name"] for column in preview["columns"]] == WORDING
    ask(panel, "discard")
    with pytest.raises(Refused, match="No file is waiting"):
        ask(panel, "confirm", questions=WORDING[1:])


def test_another_sheet_can_be_chosen(ex):
    panel, data = ex.panels.open_table, as_xlsx(Notes=[["note"], ["Read me"]], Data=SURVEY)
    preview = ask(panel, "preview", data, name="t.xlsx")
    assert (preview["sheets"], preview["found"]["sheet"]) == (["Notes", "Data"], "Data")
    ask(panel, "revise", choices={"sheet": "Notes"})
    ask(panel, "confirm", questions=["note"])
    assert ex.selected["note"].tolist() == ["Read me"]


def test_a_read_only_page_opens_nothing():
    with pytest.raises(Refused, match="read-only"):
        open_table(termlens.explorer(["a b"], editable=False), b"text\nc d\n", "t.csv")


def test_a_hidden_column_keeps_its_wording_to_itself():
    df = pd.DataFrame({"Q2": ["It was late"], "Q9": [1]})
    df.attrs["labels"] = {"Q2": "Why?", "Q9": "Income"}
    assert shown(termlens.explorer(df, columns=[]).panels.toolbar)["labels"] == {"Q2": "Why?"}


def test_a_column_of_bytes_harms_no_view():
    df = termlens.sample_data(200)
    df["blob"] = [None, *(bytes([255, 65 + n % 2]) for n in range(199))]
    ex = termlens.explorer(df, by="region", date="date", rating="rating")
    assert shown(ex.panels.compare)
    ex.by = "blob"
    assert shown(ex.panels.compare)
    assert ex.selected["blob"][1] == b"\xffA"


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_bands_and_periods_are_downloaded_as_text(format):
    df = pd.DataFrame({"text": ["good food", "bad food"], "band": pd.cut([1, 9], [0, 5])})
    df["month"] = pd.PeriodIndex(["2024-01", "2024-02"], freq="M")
    df["span"] = df["band"].astype("interval[float64]")
    data = ask(termlens.explorer(df).panels.share, "rows", format=format).data
    saved = getattr(pd, f"read_{format}")(io.BytesIO(data))
    assert saved["band"].fillna("").tolist() == ["(0, 5]", ""]
    assert (saved["month"][0], saved["span"][0]) == ("2024-01", "(0.0, 5.0]")
