import datetime as dt
import json

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from termlens import read_table
from termlens.tables import delimited, reading, records, source
from termlens.tables.reading import TableWarning, read_chunks
from tests.files.uploads import read_bytes
from tests.sturdy.oversized import ods, parquet, xlsx

pytestmark = pytest.mark.filterwarnings("error::termlens.tables.reading.TableWarning")

CLEAN = pd.DataFrame(
    {
        "id": ["007", "008", "009", "010", "011", "012"],
        "text": [
            "Très bon café, mais le service était lent; dommage",
            'She said "never again",\nand left',
            "None",
            "N/A",
            None,
            "It’s 5 € too much",
        ],
        "rating": [4, 1, 3, 3, 5, 2],
        "weight": [1.25, 0.5, np.nan, 1234.5, 1.0, 0.875],
    }
)
PLAIN = CLEAN.to_csv(index=False, lineterminator="\n")
EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
SAVED = {
    "plain": PLAIN.encode(),
    "byte order mark": PLAIN.encode("utf-8-sig"),
    "European Excel": EUROPEAN.encode("cp1252"),
    "Unicode text": CLEAN.to_csv(index=False, sep="\t").encode("utf-16"),
    "UTF-16 unmarked": PLAIN.encode("utf-16-le"),
    "bars": CLEAN.to_csv(index=False, sep="|").encode(),
    "all quoted": CLEAN.to_csv(index=False, quoting=1).encode(),
    "title": f"Customer survey\n\n{PLAIN}".encode(),
    "padded title": f"Survey, spring;;;\r\n;;;\r\n{EUROPEAN}".encode(),
    "title with no gap": f"Customer survey\n{PLAIN}".encode(),
    "separator line": f"sep=;\n{EUROPEAN}".encode(),
    "empty rows": (PLAIN.replace("\n009", "\n\n,,,\n  \n009") + ",,,\n\n").encode(),
    "empty column": EUROPEAN.replace("\r\n", ";\r\n").encode(),
    "short row": PLAIN.replace("3,\n", "3\n").encode(),
    "missing marks": PLAIN.replace("3,\n", "3,#N/A\n").encode(),
    "thousands": EUROPEAN.replace("1234,5", "1.234,5").encode(),
    "spaced thousands": EUROPEAN.replace("1234,5", "1\u00a0234,5").encode(),
    "no last line end": PLAIN.rstrip().encode(),
}


def upload(text, name="t.csv"):
    return read_bytes(name, text.encode())


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 37)
    monkeypatch.setattr(records, "BLOCK_BYTES", 37)
    monkeypatch.setattr(reading, "MAX_CHUNK_ROWS", 2)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", ["t.csv", "T.TXT"])
def test_each_way_of_saving_gives_the_clean_table(way, name, tmp_path, small_blocks):
    path = tmp_path / name
    path.write_bytes(SAVED[way])
    assert_frame_equal(read_table(path), CLEAN)
    assert_frame_equal(read_bytes(name, SAVED[way]), CLEAN)
    chunks = list(read_chunks(path))
    assert len(chunks) > 1
    assert all(chunk.dtypes.equals(CLEAN.dtypes) for chunk in chunks)
    assert_frame_equal(pd.concat(chunks), CLEAN)


@pytest.mark.parametrize(
    "suffix, write",
    [
        (".xlsx", lambda path: CLEAN.to_excel(path, index=False, startrow=2, startcol=1)),
        (".parquet", CLEAN.to_parquet),
        (".jsonl", lambda path: CLEAN.to_json(path, orient="records", lines=True)),
        (".json", lambda path: CLEAN.to_json(path, orient="records", indent=1)),
        (".json", CLEAN.to_json),
        (".json", lambda path: CLEAN.to_json(path, orient="index", indent=1)),
        (".sav", lambda path: pyreadstat.write_sav(CLEAN, path)),
        (".dta", lambda path: CLEAN.to_stata(path, write_index=False, version=118)),
    ],
)
def test_each_format_gives_the_clean_table(suffix, write, tmp_path, small_blocks):
    path = tmp_path / f"t{suffix}"
    write(path)
    assert_frame_equal(read_table(path), CLEAN, check_dtype=False)
    assert_frame_equal(read_bytes(path.name, path.read_bytes()), read_table(path))
    chunks = list(read_chunks(path))
    assert all(chunk.dtypes.equals(chunks[0].dtypes) for chunk in chunks)
    assert_frame_equal(pd.concat(chunks).astype(CLEAN.dtypes), CLEAN)


@given(
    st.lists(st.text('ab ,;"\n\t|é😀', max_size=20), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
)
def test_any_text_comes_back_as_written(texts, separator):
    table = pd.DataFrame({"n": range(len(texts)), "text": [f"{t}{'word ' * 20}" for t in texts]})
    assert_frame_equal(upload(table.to_csv(index=False, sep=separator)), table)


@pytest.mark.parametrize("name", ["french_tweets", "complaints", "airline_tweets", "beige_book"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("alone", [False, True])
def test_real_text_comes_back_as_written(name, separator, alone, data):
    table = data(name).head(150)[["text"] if alone else slice(None)]
    read = upload(table.to_csv(index=False, sep=separator))
    assert list(read) == list(table)
    assert read["text"].tolist() == table["text"].tolist()


@pytest.mark.parametrize(
    "name, text, expected",
    [
        (
            "t.csv",
            "text\nGood, fast\nBad\nOk, cheap, but late\n",
            ["Good, fast", "Bad", "Ok, cheap, but late"],
        ),
        ("t.csv", "text\nGood, fast\nBad, slow\n", ["Good, fast", "Bad, slow"]),
        ("t.csv", 'text\n"Good, fast"\n""\nBad\n', ["Good, fast", None, "Bad"]),
        ("t.csv", "Customer survey 2024\n\ntext\nGood\nBad\n", ["Good", "Bad"]),
        ("t.csv", "text\n\nGood\nBad\n", ["Good", "Bad"]),
        ("t.csv", 'Survey, spring\n\ntext\n"Good, fast"\nBad\n', ["Good, fast", "Bad"]),
        ("t.csv", "# Exported: today\n# By: shop\ntext\nGood\nBad\n", ["Good", "Bad"]),
        ("t.json", '{"text": ["a", "b"], "n": [1, 2]}', ["a", "b"]),
        ("t.json", '{\n "text": "a"\n}', ["a"]),
        ("t.json", '{"text": "a"}\n{"text": "b"}', ["a", "b"]),
        ("t.jsonl", '{"text": "a"}\r{"text": "b"}\r', ["a", "b"]),
        ("t.txt", "Good food, slow service\nWe left\n", ["Good food, slow service", "We left"]),
        ("t.txt", '"Great" is too kind\nA 5" screen\n', ['"Great" is too kind', 'A 5" screen']),
        (
            "t.tsv",
            'n\ttext\n1\t"Open quote\n2\tsaid "no" twice\n',
            ['"Open quote', 'said "no" twice'],
        ),
        ("t.csv", 'n, text\n1, "a, b"\n2, c\n', ["a, b", "c"]),
        ("t.csv", ",text\n0,a\n1,b\n", ["a", "b"]),
        ("t.csv", "n,text\r1,a\r2,b\r", ["a", "b"]),
        ("t.csv", '"n\no",text\r1,"a\nb"\r2,c\r', ["a\nb", "c"]),
        ("t.csv", "n,text\r\r\n1,a\r\r\n2,b\r\r\n", ["a", "b"]),
        ("t.csv", 'text,n\na\r\rb,1\n"c,\rd",2\ne\rf,3\n', ["a\r\rb", "c,\rd", "e\rf"]),
        ("t.csv", "n,text\r\n1,a\rb\r\n2,c\r\n", ["a\rb", "c"]),
        ("t.csv", "\ufeffn,text\r\n1,a\x1eb\r\n2,c\r\n", ["a\x1eb", "c"]),
        ("t.csv", "n,text\n\n1,a\n2,b\n", ["a", "b"]),
        ("t.csv", "n,text,more,most\n1,a\n2,b\n", ["a", "b"]),
        ("t.csv", "Our survey\n\nn,text,more\n1,a\n2,b,c\n3,d\n", ["a", "b", "d"]),
        ("t.csv", "text,n\nSome,1\nFew,2\nTotal,5\n", ["Some", "Few", "Total"]),
        ("t.csv", "text,n\nTotal,1\nTotal,2\n", ["Total", "Total"]),
        ("t.csv", "Survey,spring\n\nn,text\n1,a\n2,b\n", ["a", "b"]),
        ("t.csv", "Survey, spring\n\nwho,text\nAl,a\nBo,b\n", ["a", "b"]),
        ("t.csv", "n,text\n", []),
        ("t.jsonl", '{"text": "cut \\ud83d"}\n{"n": NaN}\n', ["cut ?", None]),
    ],
)
def test_typed_files(name, text, expected):
    assert upload(text, name)["text"].to_numpy(object, na_value=None).tolist() == expected


def test_russian_windows_file():
    table = pd.DataFrame({"n": [1, 2], "отзыв": ["Очень хороший сервис", "Доставка опоздала"]})
    assert_frame_equal(read_bytes("t.csv", table.to_csv(index=False).encode("cp1251")), table)


def test_an_accent_far_into_a_file_decides_its_encoding():
    data = ("n,text\n" + "1,plain words\n" * 200_000 + "2,un très bon café\n").encode("cp1252")
    assert read_bytes("t.csv", data)["text"].iloc[-1] == "un très bon café"


@pytest.mark.parametrize(
    "cells, separator, expected",
    [
        (["1.234", "2.500"], ",", [1.234, 2.5]),
        (['"1,234"', "7"], ",", [1234, 7]),
        (['"1,5"', "7"], ",", [1.5, 7]),
        (["1,234", "2,500"], ";", [1.234, 2.5]),
        (["1.234", "0.500"], ";", [1.234, 0.5]),
        (["1.234.567", "1.234"], ";", [1234567, 1234]),
        (["+1", " −2 "], ",", [1, -2]),
        (["1e-3", "2E2"], ",", [0.001, 200]),
        (["TRUE", "false"], ",", [True, False]),
        (["+4915112345678", "1"], ",", ["+4915112345678", "1"]),
        (["1234567890123456789", "1"], ",", ["1234567890123456789", "1"]),
        (["01.02.2024", "03.04.2024"], ";", ["01.02.2024", "03.04.2024"]),
        (["NA", "None"], ",", ["NA", "None"]),
    ],
)
def test_numbers(cells, separator, expected):
    text = "".join(f"a{separator}{cell}\n" for cell in ["x", *cells])
    assert upload(text)["x"].tolist() == expected


def test_another_column_settles_points_as_thousands():
    assert upload("x;y\n1.234;0,5\n2.500;1,5\n")["x"].tolist() == [1234, 2500]


@pytest.mark.parametrize(
    "text, note, expected",
    [
        ("t;x\na;1.234\nb;2.500\n", "decimals or thousands", ["1.234", "2.500"]),
        ("t,x\n" + "a,1\n" * 9 + "b,about 2\n", "'about 2' is no number", ["1"] * 9 + ["about 2"]),
        ("x\n" + "Yes\nNo\n" * 2 + "yes\nNO.\n", "typed in two ways", ["Yes", "No"] * 3),
        ("t,x,y\na,1,2\nb,3,4\nTotal,4,6\n", "totals", [1, 3]),
        ("t,x\na,1\nb,3\nTotal,4\n", "totals", [1, 3]),
        ("t;x\na;1,5\nb;3,2\nSumme;4,7\n", "totals", [1.5, 3.2]),
        ('t,x\na,700\nb,800\nGrand total,"1,500"\n', "totals", [700, 800]),
        ("Exported:,today\nBy:,shop\n\nt,x,y\na,1,2\nb,3,4\n", "Row 4 was taken", [1, 3]),
        ("t,x\n--,--\na,1\nb,3\n", "describes the columns", [1, 3]),
        ("t,x,y\nWhy?,How old?,How many?\na,1,2\nb,3,4\n", "describes the columns", [1, 3]),
    ],
)
def test_doubtful_choices_are_named(text, note, expected, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.warns(TableWarning, match=note):
        table = read_table(tmp_path / "t.csv")
    assert table["x"].tolist() == expected
    assert note in table.attrs["note"]


def test_a_file_with_no_header_keeps_its_first_row():
    table = upload("5,the food was really good\n1,never again\n")
    assert table.to_numpy().tolist() == [[5, "the food was really good"], [1, "never again"]]


def test_repeated_names_stay_apart():
    assert list(upload("why, why ,\na,b,c\n")) == ["why", "why (2)", "(column 3)"]


@pytest.mark.parametrize(
    "name, data, cause",
    [
        ("t.csv", b"", "empty"),
        ("t.csv", b"\n \n", "empty"),
        ("t.csv", b"n,text\n1,fine\n2,good, but late\n3,ok\n", "Line 3 has 3 cells"),
        ("t.csv", b'n,text\n1,fine\n2,"open\n3,"ok"\n', "line 3 has a quotation mark"),
        ("t.csv", b"Our survey\n\nn,text,x\n1,good, but late,2\n2,ok,3\n", "Line 4 has 4 cells"),
        ("t.csv", b'n,text\n1,"cut off', "line 2 has a quotation mark"),
        ("t.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not text"),
        ("t.csv", b"a," * 20_001 + b"a\n", "limit is 20,000"),
        ("t.pdf", b"%PDF", "must end in one of"),
        ("t.xlsx", b"n,text\n", "not a workbook"),
        ("t.parquet", b"n,text\n1,a\n", "damaged"),
        ("t.sav", b"n,text\n", "damaged"),
        ("t.jsonl", b'{"a": 1}\n{"a": \n', "Line 2 is not valid JSON"),
        ("t.json", b'{"columns": ["a"], "data": [[1], [2]]}', "rows are unclear"),
        ("t.csv", b"n,text\r" + b"1,a\r" * 30 + b"2,b,c\r", "Line 32 has 3 cells"),
        ("t.json", b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_faults_are_named(name, data, cause, small_blocks):
    with pytest.raises(ValueError, match=f"Cannot read '{name}'.*{cause}"):
        read_bytes(name, data)


def test_bad_paths(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match=r"no \.txt files"):
        read_table(tmp_path)
    with pytest.raises(TypeError, match="path is a DataFrame"):
        read_table(CLEAN)


def test_a_file_over_the_limit_is_refused_but_streams(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 100)
    (tmp_path / "t.csv").write_bytes(SAVED["plain"])
    with pytest.raises(ValueError, match="termlens score"):
        read_table(tmp_path / "t.csv")
    assert_frame_equal(pd.concat(read_chunks(tmp_path / "t.csv")), CLEAN)


def test_sheets_and_dates(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    book.active.append(["About this survey"])
    answers = book.create_sheet("Answers")
    for row in [("day", "text"), (dt.date(2024, 2, 1), "a"), (dt.datetime(2024, 2, 3, 9), 5)]:
        answers.append(row)
    book.save(path)
    with pytest.warns(TableWarning, match="'Answers' was read"):
        table = read_table(path)
    assert table["day"].tolist() == [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-02-03 09:00")]
    assert table["text"].tolist() == ["a", "5"]
    assert_frame_equal(read_table(path, "answers"), table)
    assert list(read_table(path, 0)) == ["About this survey"]
    with pytest.raises(ValueError, match="choose one of 'Sheet', 'Answers'"):
        read_table(path, "Data")
    answers["XFD1048576"] = "stray"
    book.save(path)
    with pytest.raises(ValueError, match="limit of 100,000,000 cells"):
        read_table(path)


def test_spss_labels_replace_codes_only_where_each_code_has_one(tmp_path):
    labels = {"left": {1: "Yes", 2: "No"}, "score": {0: "Not at all", 10: "Extremely"}}
    coded = pd.DataFrame({"left": [1, 2, 1], "score": [0, 7, 10]})
    pyreadstat.write_sav(coded, tmp_path / "t.sav", variable_value_labels=labels)
    table = read_table(tmp_path / "t.sav")
    assert table.to_dict("list") == {"left": ["Yes", "No", "Yes"], "score": [0, 7, 10]}


def test_nested_json():
    record = {"user": {"age": 30}, "tags": ["a", "é"]}
    assert upload(json.dumps(record), "t.jsonl").to_dict("records") == [
        {"user.age": 30, "tags": '["a", "é"]'}
    ]


def test_json_rows_inside_an_object():
    table = upload('{"status": "ok", "results": [{"text": "a"}, {"text": "b"}]}', "t.json")
    assert table.to_dict("list") == {"text": ["a", "b"]}
    assert "taken from 'results'" in table.attrs["note"]


def test_formatting_far_beyond_a_table_is_no_part_of_it(tmp_path):
    far = {"dimension": "A1:AMJ1048576", "blanks": [("AMJ", 1_048_576)]}
    assert read_table(xlsx(tmp_path / "t.xlsx", [("A", 1), ("A", 2)], **far)).shape == (1, 1)
    assert read_table(ods(tmp_path / "t.ods", ("a", 3, 2), (None, 10**6, 16_384))).shape == (2, 2)


def test_parquet_with_nested_columns_and_any_encoding(tmp_path):
    table = pa.table({"a.b": ["x"], "tags": [["y"]], "user": [{"name": "z"}], "text": ["w"]})
    for options in ({}, {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}}):
        pq.write_table(table, tmp_path / "t.parquet", **options)
        assert_frame_equal(read_table(tmp_path / "t.parquet"), table.to_pandas())


def test_long_repeated_texts_are_streamed_a_few_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_BYTES", 100_000)
    sizes = [len(chunk) for chunk in read_chunks(parquet(tmp_path / "t.pq", "a" * 10_000, 100))]
    assert sum(sizes) == 100
    assert max(sizes) <= 10


def test_folder(tmp_path):
    (tmp_path / "late").mkdir()
    (tmp_path / "10.TXT").write_bytes("Le café était très bon\r\nMerci".encode("cp1252"))
    (tmp_path / "2.txt").write_bytes("a,b\n1,2".encode("utf-16"))
    (tmp_path / "late" / "1.txt").write_bytes(b"")
    (tmp_path / "._2.txt").write_bytes(b"\0\5\26\7")
    assert read_table(tmp_path).fillna("").to_numpy().tolist() == [
        ["2.txt", "a,b\n1,2", ""],
        ["10.TXT", "Le café était très bon\nMerci", ""],
        ["late/1.txt", "", "late"],
    ]
