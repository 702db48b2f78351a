"""A damaged file of any kind gives a result or a message of ours, never another error.

``TERMLENS_FUZZ=100 pytest tests/sturdy/test_damage.py`` tries 100 times as many.
"""

import io
import os
import random
import re
import zipfile

import pandas as pd
import pyreadstat
import pytest

import termlens
from termlens.coding.codebook_file import codebook_json
from termlens.sentiment.category_files import import_categories
from termlens.sentiment.formats import parse_file
from termlens.sentiment.lexicon import lexicon_bytes
from tests.files.uploads import read_bytes
from tests.sturdy.oversized import ods

TRIES = 60 * int(os.environ.get("TERMLENS_FUZZ", 1))
TABLE = termlens.sample_data(12).assign(text=lambda df: df["text"].str[:30] + ' "é",\n')
JUNK = [
    *(mark.encode() for mark in '"\r\n\t,;|{}[]<>%*-:\\\0 é😀\ufeff'),
    *(b"", b'""', b"\xff", b"\xff" * 4, b"9" * 30, b"1e999", b"NaN", b"null", b"\\ud800", b"sep="),
]


def damaged(data, random_):
    data = bytearray(data)
    for _ in range(random_.choice([1, 1, 2, 5])):
        at = random_.randrange(random_.choice([min(30, len(data)), len(data)]) + 1)
        junk = random_.choice([*JUNK, data[random_.randrange(len(data) + 1) :][:20]])
        data[at : at + random_.choice([0, 1, len(junk), len(junk), 30])] = junk
    return bytes(data[: random_.choice([None] * 9 + [random_.randrange(len(data) + 1)])])


def damaged_inside(data, random_):
    """A sound archive with one damaged part."""
    saved, archive = io.BytesIO(), zipfile.ZipFile(io.BytesIO(data))
    chosen = random_.choice(archive.namelist())
    with zipfile.ZipFile(saved, "w") as copy:
        for name in archive.namelist():
            part = archive.read(name)
            copy.writestr(name, damaged(part, random_) if name == chosen else part)
    return saved.getvalue()


def try_damaged(data, read, message):
    random_, refused = random.Random(0), 0
    ways = [damaged, damaged_inside] if data.startswith(b"PK") else [damaged]
    for _ in range(TRIES):
        try:
            read(random_.choice(ways)(data, random_))
        except ValueError as error:
            assert re.fullmatch(message, str(error), re.DOTALL)
            refused += 1
    assert refused


WRITERS = {
    "t.csv": TABLE.to_csv,
    "t.tsv": lambda path: TABLE.to_csv(path, sep="\t", encoding="utf-16"),
    "t.txt": lambda path: TABLE["text"].to_csv(path, index=False),
    "t.jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True, date_format="iso"),
    "t.json": lambda path: TABLE.to_json(path, date_format="iso"),
    "t.xlsx": TABLE.to_excel,
    "t.ods": lambda path: ods(path, ("name", 1, 2), (None, 2, 2), ("good", 3, 2)),
    "t.parquet": TABLE.to_parquet,
    "t.sav": lambda path: pyreadstat.write_sav(TABLE, path),
    "t.dta": lambda path: TABLE.to_stata(path, version=118),
}


@pytest.mark.parametrize("name", WRITERS)
def test_tables(name, tmp_path):
    def read(data):
        assert isinstance(read_bytes(name, data), pd.DataFrame)

    WRITERS[name](tmp_path / name)
    try_damaged((tmp_path / name).read_bytes(), read, rf"Cannot read '{name}'\. [A-Z].*\.")


LISTS = [
    lexicon_bytes(termlens.Lexicon({"good": 60, "=)": 4.5, "a, b": -1}, {"very": 1.3}, ["not"])),
    b"Ours\n\ncategory,term\nmoney,refund*\nmoney,credit card\n",
    b"splendid\t2.8\t0.6\t[3, 3, 2]\r\n:(\t-2.0\t0.5\t[-2, -2]",
    b"splendid\t3\nno fun\t-3\n",
    b"; positive\nneat\na+\n",
    b"Word,Seq_num,Negative,Positive\nGAINFUL,1,0,2009\nNULL,2,2009,0\n",
    b"%\n1\tposemo\n2\tnegemo\n%\ncheer\t1\nkind\t<of>2/1\n",
]


@pytest.mark.parametrize("data", LISTS, ids=range(len(LISTS)))
@pytest.mark.parametrize("read", [parse_file, import_categories])
def test_word_lists(data, read):
    try_damaged(data, lambda data: read(data, "x.txt"), r"(x\.txt|The file|A category).*\.")


BOOK = termlens.Codebook(
    {"Money": {"Price": 'fee* near/3 ("too high" or low) and not x'}, "Other": ""}
)


@pytest.mark.parametrize(
    "data",
    [
        codebook_json(BOOK.with_decisions(["a", "b"], ["Price", "Other"])),
        b'Ours\n\nname,rule,group\nPrice,"fee* near/3 (""too high"" or low) and not x",Money\n',
    ],
    ids=["json", "csv"],
)
def test_codebooks(data):
    def read(data):
        assert len(termlens.Codebook.parse("x", data).apply(["a fee too high", None])) == 2

    try_damaged(data, read, r"x cannot be read as a codebook\. .*\.")
