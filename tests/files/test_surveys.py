"""Exports as survey tools, spreadsheets and statistics packages write them."""

import datetime as dt
import io
import random
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

import termlens
from termlens import read_table
from termlens.engine.table import Table
from termlens.tables import reading
from tests.files.uploads import as_csv, as_xlsx, read_bytes

pytestmark = pytest.mark.filterwarnings("ignore::termlens.tables.reading.TableWarning")

PEOPLE = 24
CELLS = {
    "#": lambda n: 114_000 + n,
    "r": lambda n: f"R_{n}kQ{n * 7}x",
    "n": lambda n: n * 7 % 11,
    "d": lambda n: f"2024-03-{n % 28 + 1:02} 10:00:00",
    "c": lambda n: ("Good", "Poor", "Fair")[n % 3],
    "x": lambda n: "Email" if n % 3 else "",
    "t": lambda n: f"The bus was {'very ' * n}late",
    "s": lambda n: "" if n % 4 else f"The bus was {'very ' * n}late",
    "_": lambda n: "",
}
KEYS = '{"ImportId":"QID1"}|{"ImportId":"QID2_TEXT"}'
OPEN = "Open-Ended Response"
# The rows above the data, the kind of each column, and the names that they should get.
HEADERS = [
    (["ID|Likely?|Why?", f"|Response|{OPEN}"], "#nt", "ID|Likely?|Why?"),
    (["ID|Smoke?|Steak", "|Response|Response"], "#cc", "ID|Smoke?|Steak"),
    (["Smoke?|Steak", "Response|Response"], "cc", "Smoke?|Steak"),
    (["Why?", OPEN], "t", "Why?"),
    (["ID|Zufrieden?|Warum?", "|Beantwortung|Freitext"], "#ct", "ID|Zufrieden?|Warum?"),
    (["ID|Ocena|Dlaczego?", "|Odpowiedź|Odpowiedź otwarta"], "#nt", "ID|Ocena|Dlaczego?"),
    (["ID|Rate|||Why?", f"|A|B|C|{OPEN}"], "#nnnt", "ID|Rate - A|Rate - B|Rate - C|Why?"),
    (["Rate|||Why?", f"A|B|C|{OPEN}"], "ccct", "Rate - A|Rate - B|Rate - C|Why?"),
    (
        ["ID|Rate|||||", "|A|B|C|D|E|F"],
        "#cccccc",
        "ID|" + "|".join(f"Rate - {x}" for x in "ABCDEF"),
    ),
    (["ID|Name three||", "|1|2|3"], "#ttt", "ID|Name three - 1|Name three - 2|Name three - 3"),
    (["ID|How?||Why", "|Email|Other|"], "#xst", "ID|How? - Email|How? - Other|Why"),
    (["ID|Job|", "|Response|Other (specify)"], "#cs", "ID|Job|Job - Other (specify)"),
    (["ID|Rate|Unnamed: 2", "|A|B"], "#nn", "ID|Rate - A|Rate - B"),
    (["id|why|Rate|Rate", "id|why|A|B"], "#tnn", "id|why|Rate - A|Rate - B"),
    (
        ["Old||New|", "Taste|Price|Taste|Price"],
        "nnnn",
        "Old - Taste|Old - Price|New - Taste|New - Price",
    ),
    (["Q1|Q2", "How likely?|Why?", KEYS], "nt", "Q1|Q2"),
    (["Q2", "Why did you give that score?"], "t", "Q2"),
    (["Q1|Q2", "Please describe your visit|Anything else we should know"], "tt", "Q1|Q2"),
    (["Q1|Q2", KEYS], "tt", "Q1|Q2"),
    (["Q1|Q2", "What went well?|What went badly?"], "tt", "Q1|Q2"),
    (["Q1|Q2", "Rate us from 0 to 10|Tell us about your trip"], "nt", "Q1|Q2"),
    (["ResponseId|Q2", "Response ID|Tell us more"], "rt", "ResponseId|Q2"),
    (["StartDate|Q1|Q2", "Startdatum|Ihre Bewertung|Ihre Meinung"], "dct", "StartDate|Q1|Q2"),
    (["Q1|Q2", "満足度は?|理由を教えてください"], "ct", "Q1|Q2"),
    (["id|why|rating|day", "||-|"], "#tnd", "id|why|rating|day"),
    (["why|rating", "|-"], "tn", "why|rating"),
    (["why|age", "|years"], "tn", "why|age"),
    (["id|why|age|rating", "||(years)|0-10"], "#tnn", "id|why|age|rating"),
    (["Comment|Age|Weight", "text|years|kg"], "tnn", "Comment|Age|Weight"),
    (["Details|Values", "text|rating"], "tn", "text|rating"),
    (["Details||Values|", "id|text|rating|age"], "#tnn", "id|text|rating|age"),
    (["Spring survey|", "who|said"], "ct", "who|said"),
    (["|Spring survey", "who|said"], "ct", "who|said"),
    (["Spring survey|", "nr|said"], "#s", "nr|said"),
    (["Spring survey||", "All regions||", "nr|said|more"], "#ss", "nr|said|more"),
    (["Spring survey", "comment"], "t", "comment"),
    (["Spring survey||May", "Stars|Age|What went well?"], "nnt", "Stars|Age|What went well?"),
    (["Spring survey|March 2024", "id|comment"], "#t", "id|comment"),
    (["Spring survey||March 2024", "nr|said|stars"], "#tn", "nr|said|stars"),
    (["Spring survey||", "ID|Rate|", "|A|B"], "#nn", "ID|Rate - A|Rate - B"),
]


def rows_of(header, kinds, people=PEOPLE):
    body = [[CELLS[kind](n) for kind in kinds] for n in range(people)]
    return [row.split("|") for row in header] + body


@pytest.mark.parametrize("header, kinds, names", HEADERS, ids=str)
@pytest.mark.parametrize("people", [8, PEOPLE])
@pytest.mark.parametrize("name, save", [("t.csv", as_csv), ("t.xlsx", as_xlsx)])
def test_one_row_a_respondent_and_a_name_for_each_column(header, kinds, names, people, name, save):
    table = read_bytes(name, save(rows_of(header, kinds, people)))
    assert (list(table), len(table)) == (names.split("|"), people)
    assert [dtype.kind == "i" for dtype in table.dtypes] == [kind in "#n" for kind in kinds]


@pytest.mark.parametrize(
    "header, kinds, first",
    [
        ("why|rating", "tn", "Why is it so slow?|3"),
        ("why|rating", "tn", "It was late again today|don't know"),
        ("Q1|Q2", "nt", "unsure|It was late again today"),
        ("id|why|rating|age", "#tnn", "7|Response|no idea|private"),
        ("why|verdict", "tc", "Feedback|Superb"),
        ("id|why", "#t", "|It was late again today"),
        ("id|why||", "#ttt", "7|Late|Dirty|Rude"),
        ("who|why", "rt", "anonymous|It was late again today"),
    ],
)
def test_an_unusual_first_respondent_stays(header, kinds, first):
    assert len(read_bytes("t.csv", as_csv(rows_of([header, first], kinds)))) == PEOPLE + 1


@pytest.mark.parametrize("name", ["airline_tweets", "clothing_reviews", "complaints", "wine"])
def test_no_first_row_of_real_data_is_taken_for_a_header(name, data):
    whole, chance = data(name), random.Random(1)
    for seed in range(25):
        columns = chance.sample(list(whole), chance.randint(2, min(5, whole.shape[1])))
        table = whole[columns].sample(chance.choice([5, 15, 60]), random_state=seed)
        read = read_bytes("t.csv", table.to_csv(index=False).encode())
        assert (list(read), len(read)) == (columns, len(table.dropna(how="all")))


def test_an_empty_column_is_not_taken_for_the_text():
    table = read_bytes("t.csv", as_csv(rows_of(["id|email|name|verdict|why"], "#__ct")))
    assert Table.of(table).likeliest_text() == "why"


def test_qualtrics_wording_is_the_label(tmp_path):
    rows = rows_of(["Q1|Q2", "How likely?|Why is\nthat?", KEYS], "nt")
    table = read_bytes("t.csv", as_csv(rows))
    assert table.attrs["labels"] == {"Q1": "How likely?", "Q2": "Why is that?"}
    table.head().to_parquet(tmp_path / "t.parquet")
    assert Table.of(read_table(tmp_path / "t.parquet")).showing(["Q2"]).labels == {
        "Q2": "Why is that?"
    }


def test_merged_cells_fill_their_rows_and_join_the_header():
    rows = [["", "area", "why", "Rate", ""], ["", "", "", "A", "B"]]
    rows += [
        ["", {0: "North", 3: "South"}.get(n, ""), f"Trip {n} was late", n, 1] for n in range(7)
    ]
    merged = ["B2:B3", "C2:C3", "D2:E2", "B4:B6", "B7:B9"]
    table = read_bytes("t.xlsx", as_xlsx([[], *rows], merged))
    assert list(table) == ["area", "why", "Rate - A", "Rate - B"]
    assert table["area"].fillna("").tolist() == ["North"] * 3 + ["South"] * 3 + [""]


@pytest.mark.parametrize(
    "first, second, chosen",
    [
        (("cn", 40), ("#t", 12), 1),  # a summary, then the answers
        (("rt", 12), ("#t", 90), 1),  # the questions, then the answers
        (("#t", 30), ("#t", 50), 0),  # two waves
        (("#t", 30), ("#cn", 900), 0),  # the answers, then a look-up table
        (("t", 2), ("#c", 30), 1),  # a cover, then one-word answers
    ],
)
def test_the_sheet_of_answers_is_read(first, second, chosen):
    one, two = (rows_of(["|".join("abc"[: len(x)])], x, n) for x, n in (first, second))
    assert len(read_bytes("t.xlsx", as_xlsx(One=one, Two=two))) == (first, second)[chosen][1]


@pytest.mark.parametrize("name, save", [("t.csv", as_csv), ("t.xlsx", as_xlsx)])
def test_the_header_can_be_stated(name, save, tmp_path):
    (path := tmp_path / name).write_bytes(save([[], *rows_of(["a|b", "c|d", "e|f"], "tt")]))
    table = read_table(path, skip_rows=2, header_rows=2)
    assert (list(table), len(table), table.attrs["labels"]) == (
        ["c", "d"],
        24,
        {"c": "e", "d": "f"},
    )
    assert read_table(path, skip_rows=4, header_rows=0).shape == (PEOPLE, 2)
    with pytest.raises(ValueError, match="no table below row 90"):
        read_table(path, skip_rows=90)


def test_chosen_text_columns_stay_as_written(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c\n1.50,It was late again,ok\n2,It was on time,fine\n")
    table = read_table(tmp_path / "t.csv", text=["C", "a"])
    assert table["a"].tolist() == ["1.50", "2"]
    assert termlens.explorer(table).workspace.state.questions == ("c", "a")


@pytest.mark.parametrize(
    "choices, cause",
    [
        ({"encoding": "klingon"}, "give a name such as"),
        ({"encoding": "base64"}, "give a name such as"),
        ({"encoding": "utf-8"}, "not text in UTF-8"),
        ({"skip_rows": -1}, "from 0 to 100"),
        ({"header_rows": "2"}, "from 0 to 10"),
        ({"sheet": 0}, "no such choice"),
        ({"text": "txt"}, "Did you mean 'text'"),
    ],
)
def test_bad_choices_are_named(choices, cause, tmp_path):
    (tmp_path / "t.csv").write_bytes("n,text\n1,Très bon café\n".encode("cp1252"))
    with pytest.raises(ValueError, match=cause):
        read_table(tmp_path / "t.csv", **choices)


@pytest.mark.parametrize(
    "encoding, text",
    [
        ("cp1250", "Obsługa była bardzo miła, ale przesyłka się spóźniła"),
        ("cp1250", "Zboží přišlo pozdě a krabice byla poškozená"),
        ("cp1250", "A szállítás késett, de az ügyfélszolgálat segítőkész volt"),
        ("cp1252", "São João não é longe"),
        ("cp1252", "Leveransen var försenad och lådan trasig"),
        ("cp1253", "Η παράδοση καθυστέρησε πολύ"),
        ("cp1254", "Teslimat çok geç geldi, kutu hasarlıydı, teşekkürler"),
        ("cp1255", "המשלוח הגיע באיחור"),
        ("cp1256", "وصل الطلب متأخرا والصندوق تالف"),
        ("cp1257", "Pristatymas vėlavo, o dėžė buvo pažeista"),
        ("shift_jis", "配達が遅れて、箱が壊れていました。"),
        ("euc_jp", "配達が遅れて、箱が壊れていました。"),
        ("gbk", "送货太慢了,包装也坏了"),
        ("big5", "送貨太慢了,包裝也壞了"),
        ("euc_kr", "배송이 늦었고 상자가 파손되었습니다"),
    ],
)
@pytest.mark.parametrize("kinds", ["#", "#d" + "nc" * 60], ids=len)
def test_older_encodings_give_the_right_letters(encoding, text, kinds):
    header, *body = rows_of(["|".join(f"v{n}" for n in range(len(kinds)))], kinds)
    data = as_csv([[*header, "text"], *([*row, text] for row in body)], encoding)
    assert set(read_bytes("t.csv", data)["text"]) == {text}
    assert set(read_bytes("t.csv", data, encoding=encoding)["text"]) == {text}


@pytest.mark.parametrize(
    "encoding, text",
    [
        ("cp1250", "Zboží přišlo pozdě"),
        ("cp932", "とても良い"),
        ("cp1252", "naïve"),
        ("cp1252", "20°C"),
    ],
)
def test_one_cell_among_english_ones_keeps_its_letters(encoding, text):
    data = as_csv([*rows_of(["id|text"], "#t", 60), [1, text]], encoding)
    assert read_bytes("t.csv", data)["text"].iloc[-1] == text


@pytest.mark.parametrize(
    "cells, other, separator, are_ticks",
    [
        ("1,2 1,3 2 2,10", "0.75", ",", True),
        ("3,1 1,5 2", "0.75", ",", True),
        ("1,2 1,3 2", "7", ",", True),
        ("1,2 3 2,10", "0,75", ";", True),
        ("1,2 1,3 2,3 2,5 4", "7", ";", True),
        ("1,2,4 1,3 2", "7", ";", True),
        ("1,5 2,5 4 3,5 4,5", "7", ";", False),
        ("1,2 1,3 2", "0,75", ";", False),
        ("7,3 8,1 6,4", "7", ",", False),
        ("1,10 1,20 2,15 2,30", "7", ";", False),
        ("1,2 0,8 1,3", "7", ",", False),
    ],
)
def test_tick_box_codes_are_no_decimals(cells, other, separator, are_ticks):
    rows = [["x", "y"], *([cell, other] for cell in cells.split())]
    expected = [c if are_ticks else float(c.replace(",", ".")) for c in cells.split()]
    assert read_bytes("t.csv", as_csv(rows, delimiter=separator))["x"].tolist() == expected


@pytest.mark.parametrize(
    "display, count, day",
    [
        ("%tdnn/dd/CCYY", 23376, "2024-01-01"),
        ("%-td", -1, "1959-12-31"),
        ("%dD_m_Y", 23376, "2024-01-01"),
        ("%tcDDmonCCYY_HH:MM", 2019686400000 + 90_000, "2024-01-01 00:01:30"),
        ("%tw", 64 * 52 + 2, "2024-01-15"),
        ("%tmMon_CCYY", 769, "2024-02-01"),
        ("%tq", 257, "2024-04-01"),
        ("%th", 129, "2024-07-01"),
    ],
)
def test_stata_dates(display, count, day, tmp_path):
    table = pd.DataFrame({"d": [count, np.nan], "n": [count, 1.0]})
    pyreadstat.write_dta(table, tmp_path / "t.dta", variable_format={"d": display})
    read = read_table(tmp_path / "t.dta")
    assert read["d"].tolist() == [pd.Timestamp(day), pd.NaT]
    assert read["n"].tolist() == [count, 1]


@pytest.mark.parametrize("display", ["DATE11", "EDATE10", "DATETIME20", "MOYR8"])
def test_an_impossible_spss_date_costs_only_its_cell(display, tmp_path):
    seconds = (dt.date(2024, 3, 1) - dt.date(1582, 10, 14)).days * 86_400
    table = pd.DataFrame({"d": [seconds, 9e11, -1e300], "at": [37_800.0] * 3})
    formats = {"d": display, "at": "TIME8"}
    path = tmp_path / "t.sav"
    pyreadstat.write_sav(table, path, variable_format=formats, column_labels={"d": "When?"})
    read = read_table(path)
    assert read["d"].tolist() == [pd.Timestamp("2024-03-01"), pd.NaT, pd.NaT]
    assert (read["at"][0], read.attrs["labels"]) == ("10:30:00", {"d": "When?"})
    assert "left empty: 2" in read.attrs["note"]


def test_long_ids_with_a_null_keep_every_digit(tmp_path):
    ids = [1234567890123456789, None, 1234567890123456791]
    table = pa.table({"id": ids, "rating": [1, None, 3]})
    pq.write_table(table, tmp_path / "t.parquet")
    for source in (read_table(tmp_path / "t.parquet"), table, pl.from_arrow(table)):
        frame = Table.of(source).frame
        assert frame["id"].to_numpy(object, na_value=None).tolist() == ids
        assert frame["rating"].dtype == float


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(100, 110, 2, name="case"),
        pd.Index(list("vwxyz"), name="case"),
        pd.MultiIndex.from_arrays([list("vwxyz"), range(5)], names=["case", "wave"]),
    ],
)
def test_a_named_index_is_streamed(index, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHUNK_ROWS", 2)
    table = pd.DataFrame({"text": list("abcde")}, index)
    table.to_parquet(tmp_path / "t.parquet")
    streamed = pd.concat(reading.read_chunks(tmp_path / "t.parquet"))
    assert list(streamed.to_dict("list").items()) == [*table.reset_index().to_dict("list").items()]


@pytest.mark.parametrize(
    "winter, summer",
    [
        ("2025/01/31 6:00:00 PM PST", "2025/07/15 9:00:00 AM PDT"),
        ("2025-01-31 18:00 GMT", "2025-07-15 09:00 BST"),
        ("2025-01-31T18:00:00-08:00", "2025-07-15T09:00:00-07:00"),
        ("2025-01-31T18:00:00+11:00", "2025-07-15T09:00:00+10:00"),
    ],
)
def test_summer_time_is_no_second_zone(winter, summer):
    expected = [pd.Timestamp("2025-01-31 18:00"), pd.Timestamp("2025-07-15 09:00")]
    assert termlens.parse_dates([winter, summer]).tolist() == expected


def test_neighbouring_zones_are_still_two():
    assert termlens.parse_dates(["2025-01-31 18:00 PST", "2025-01-31 19:00 MST"]).nunique() == 1


def test_a_real_surveymonkey_export(data_path):
    table = read_table(data_path("wine").with_name("steak-risk-survey.csv"))
    assert (len(table), table["RespondentID"].dtype.kind) == (550, "i")
    assert set(table["Gender"].dropna()) == {"Female", "Male"}


def test_merged_cells_fill_their_rows_in_opendocument():
    def cell(text, rows=1):
        span = f'table:number-rows-spanned="{rows}" office:value-type="string"'
        return f"<table:table-cell {span}><text:p>{text}</text:p></table:table-cell>"

    gap, covered = (
        '<table:table-cell table:number-columns-repeated="2"/>',
        "<table:covered-table-cell/>",
    )
    rows = [
        cell("shop") + cell("text"),
        cell("North", 2) + cell("Slow to answer"),
        covered + cell("Kind staff"),
        "<table:table-cell/>" + cell("No shop given"),
    ]
    body = '<table:table-row table:number-rows-repeated="3"><table:table-cell/></table:table-row>'
    body += "".join(f"<table:table-row>{gap}{row}</table:table-row>" for row in rows)
    sheet = f'<table:table table:name="Answers">{body}</table:table>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")
    shops = read_bytes("t.ods", buffer.getvalue())["shop"]
    assert shops.fillna("").tolist() == ["North", "North", ""]
