"""Columns, names and indexes that pandas allows and file formats do not."""

import datetime as dt
import io
import ipaddress
import json
import uuid
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import termlens
from termlens.cli import main
from termlens.tables import reading
from termlens.tables.writing import WRITERS, with_index
from tests.panels import ask, shown

ID = uuid.UUID(int=7)
NOON = dt.datetime(2024, 5, 1, 12)


def objects(*cells):
    return pd.Series([*cells, None], dtype=object)


def arrow(*cells, kind=None):
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array([*cells, None], kind)))


MONTHS = pd.Series(pd.PeriodIndex(["2024-01", "2024-02", None], freq="M"))
BANDS = pd.Series(pd.cut([5, 15, np.nan], [0, 10, 20]))
# Each has two values and a missing one, and is listed with its first cell as CSV gives it.
ODD = {
    "cut": (BANDS, "(0, 10]"),
    "date bands": (pd.Series(pd.cut(MONTHS.dt.start_time, 2)), None),
    "interval": (pd.Series(pd.arrays.IntervalArray.from_tuples([(0, 1), (1, 2), None])), None),
    "period": (MONTHS, "2024-01"),
    "period category": (MONTHS.astype("category"), "2024-01"),
    "mixed category": (objects(1, "a").astype("category"), "1"),
    "tuple category": (objects((1, "a"), (2, "b")).astype("category"), "(1, 'a')"),
    "mixed": (objects(1, "a"), "1"),
    "date and number": (objects(NOON, 5), "2024-05-01 12:00:00"),
    "truth and number": (objects(True, 2), "True"),
    "complex": (pd.Series([1 + 2j, 3j, np.nan]), "(1+2j)"),
    "half": (pd.Series([0.5, 2, None], dtype="float16"), "0.5"),
    "long": (pd.Series([0.5, 2, np.nan], dtype=np.longdouble), "0.5"),
    "sparse": (pd.Series(pd.arrays.SparseArray([1.5, 0, np.nan])), "1.5"),
    "sparse text": (pd.Series(pd.arrays.SparseArray(["a", "b", None])), "a"),
    "tuple": (objects((1, "a"), (2, "b")), "(1, 'a')"),
    "list": (objects(["a"], ["b", "c"]), "['a']"),
    "array": (objects(np.arange(2), np.arange(3)), "[0, 1]"),
    "matrix": (objects(np.eye(1), np.eye(2)), "[[1.0]]"),
    "set": (objects(frozenset("a"), frozenset("b")), None),
    "dict": (objects({"a": 1}, {"a": "x"}), "{'a': 1}"),
    "nested empty": (objects({"a": {}}, {"b": {}}), "{'a': {}}"),
    "decimal": (objects(Decimal("1.50"), Decimal("-2.25")), "1.50"),
    "odd decimal": (objects(Decimal("Infinity"), Decimal("1e90")), "Infinity"),
    "fraction": (objects(Fraction(1, 3), Fraction(1, 2)), "1/3"),
    "huge": (objects(2**70, 1), str(2**70)),
    "uuid": (objects(ID, uuid.UUID(int=8)), str(ID)),
    "uuids": (objects([ID], [ID, ID]), None),
    "address": (objects(*map(ipaddress.ip_address, (1, 2))), "0.0.0.1"),
    "timedelta": (pd.Series(pd.to_timedelta(["1 day", "-2h", None])), "1 days 00:00:00"),
    "offset": (objects(pd.DateOffset(months=1), pd.DateOffset(months=2)), None),
    "time": (objects(dt.time(9, 30), dt.time(10)), "09:30:00"),
    "early": (objects(dt.date(1, 1, 1), dt.date(2024, 1, 1)), "0001-01-01"),
    "bytes": (objects(b"caf\xc3\xa9", b"\xff"), "café"),
    "surrogate": (objects("a\ud83d", "b"), "a?"),
    "arrow list": (arrow([1], [2, 3]), "[1]"),
    "arrow struct": (arrow({"a": 1}, {"a": 2}), "{'a': 1}"),
    "arrow dictionary": (arrow("a", "b", kind=pa.dictionary(pa.int8(), pa.string())), "a"),
    "arrow decimal": (arrow(Decimal("1.5"), Decimal("2.5")), "1.5"),
    "arrow date": (arrow(NOON.date(), dt.date(2024, 6, 1)), "2024-05-01"),
    "arrow duration": (arrow(dt.timedelta(1), dt.timedelta(2)), None),
}
TEXTS = ["Great staff and a quick refund", "Awful delay and rude staff", "The refund was late"]
READERS = {
    ".csv": lambda file: pd.read_csv(file, dtype=str),
    ".parquet": lambda file: pq.read_table(file).to_pandas(),
    ".jsonl": lambda file: pd.DataFrame(map(json.loads, file)),
    ".xlsx": lambda file: pd.read_excel(file, "Documents", engine="openpyxl", dtype=object),
}


def everything(times=1):
    frame = pd.DataFrame({"text": TEXTS} | {name: cells for name, (cells, _) in ODD.items()})
    return frame.iloc[[0, 1, 2] * times].reset_index(drop=True)


def through(suffix, frame):
    WRITERS[suffix]([with_index(frame)], file := io.BytesIO())
    return READERS[suffix](io.BytesIO(file.getvalue()))


@pytest.mark.parametrize("suffix", READERS)
def test_every_column_keeps_its_values_apart_and_its_gaps(suffix):
    found = through(suffix, everything())
    assert list(found) == ["text", *ODD]
    for name, (_, first) in ODD.items():
        assert found[name].isna().tolist() == [False, False, True], name
        assert str(found[name][0]) != str(found[name][1]), name
        assert suffix != ".csv" or first in (None, found[name][0]), name


def test_parquet_keeps_the_types_that_it_has():
    found = through(".parquet", everything())
    for name in ("decimal", "timedelta", "time", "early", "bytes", "sparse", "half"):
        assert found[name][:2].tolist() == ODD[name][0][:2].tolist()
    assert found["list"][1].tolist() == ["b", "c"]
    assert found["date and number"][:2].tolist() == [str(NOON), "5"]


@pytest.mark.parametrize("suffix", READERS)
def test_names_of_any_type_and_the_named_levels_of_an_index_are_kept(suffix):
    frame = pd.DataFrame([[1, 2, 3, 4]] * 3, columns=[0, ("a", "b"), None, NOON])
    levels = [BANDS, MONTHS, [7, 8, 9], [1, 1, 1], [2, 2, 2]]
    frame.index = pd.MultiIndex.from_arrays(levels, names=["band", 5, None, "0", "band"])
    found = through(suffix, frame)
    assert [*map(str, found)] == ["band", "5", "0", "('a', 'b')", "None", str(NOON)]
    assert [*map(str, found.iloc[1])] == ["(10, 20]", "2024-02", "1", "2", "3", "4"]


def test_an_explorer_exports_and_saves_them(tmp_path):
    df = everything(10)
    ex = termlens.explorer(df, "text", columns=df.columns, by="cut", project=tmp_path / "p.json")
    ex.codebook = termlens.Codebook({"Refunds": "refund"})
    for format in ("csv", "parquet"):
        saved = READERS[f".{format}"](io.BytesIO(ask(ex.panels.share, "rows", format=format).data))
        assert saved.shape == ex.to_frame().shape
    for action in ("workbook", "report", "deck", "script"):
        assert ask(ex.panels.share, action).data
    again = termlens.explorer(df, project=tmp_path / "p.json")
    assert (again.by, again.codebook) == ("cut", ex.codebook)


@pytest.mark.parametrize("name", ODD)
def test_any_column_can_be_the_groups_and_the_id_of_a_saved_project(name, tmp_path):
    df = pd.DataFrame({"text": TEXTS, name: ODD[name][0]}).iloc[[0, 1, 2] * 4]
    ex = termlens.explorer(df, "text", by=name, id=name, lexicon=termlens.Lexicon({"great": 50}))
    ask(ex.panels.codes, "pick", row=0, name="Praise")
    groups = shown(ex.panels.compare, view="sentiment")["shown"]["table"]["rows"]
    ex.save(tmp_path / "p.json")
    again = termlens.explorer(df, project=tmp_path / "p.json")
    assert again.to_frame()["code: Praise"].iloc[0]
    assert shown(again.panels.compare, view="sentiment")["shown"]["table"]["rows"] == groups


def test_two_levels_of_column_names_reach_the_exports(tmp_path):
    names = pd.MultiIndex.from_tuples([("Q1", "why"), ("Q1", "score")])
    df = pd.DataFrame(zip(TEXTS, [9, 2, 4], strict=True), columns=names)
    ex = termlens.explorer(df, ("Q1", "why"), project=tmp_path / "p.json", columns=names)
    expected = [*map(str, names), "sentiment"]
    assert [*map(str, ex.to_frame())] == [*map(str, ex.apply(df))] == expected
    assert (
        list(pd.read_parquet(io.BytesIO(ask(ex.panels.share, "rows", format="parquet").data)))
        == expected
    )
    assert list(READERS[".xlsx"](io.BytesIO(ask(ex.panels.share, "workbook").data))) == expected


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.skipif(pa.cpp_version_info.major < 19, reason="it cannot write the input's UUIDs")
def test_the_command_scores_a_parquet_file_of_them_in_chunks(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHUNK_ROWS", 1)
    kept = ["interval", "period", "list", "decimal", "uuid", "timedelta", "time", "bytes", "half"]
    everything()[["text", *kept]][::-1].to_parquet(given := tmp_path / "in.parquet", index=False)
    out = tmp_path / f"out{suffix}"
    assert not main(["score", str(given), "-o", str(out)])
    found = READERS[suffix](io.BytesIO(out.read_bytes()))
    assert found[kept].isna().sum(axis="columns").tolist() == [len(kept), 0, 0]
    assert (found["period"][2], found["uuid"][2]) == ("2024-01", str(ID))
