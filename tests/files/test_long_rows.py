"""Rows, cells and headers of any length are read, or refused with their limit."""

import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import termlens
from termlens.cli import main
from termlens.tables import delimited
from termlens.tables.dialects import Dialect
from tests.files.uploads import read_bytes
from tests.panels import Refused, ask

LIMIT = 400_000
LONG = "word, and more " * 20_000  # past the csv module's own limit, and within LIMIT
ROWS = "".join(f"{number},fine\n" for number in range(30))


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    sizes = {"HEAD": 10_000, "BLOCK": 20_000, "MAX_HEADER": LIMIT, "MAX_ROW": LIMIT}
    for name, size in sizes.items():
        monkeypatch.setattr(delimited, f"{name}_BYTES", size)
    before = csv.field_size_limit(1000)
    yield
    assert csv.field_size_limit(before) == 1000


@pytest.mark.parametrize("cell", [LONG, LONG.replace(" ", "\n"), LONG.replace(",", '"')], ids=len)
@pytest.mark.parametrize("at", [0, 15, 30])
@pytest.mark.parametrize("ragged", ["", "31\n"])
def test_a_long_cell_is_read_wherever_it_is(cell, at, ragged):
    texts = ["fine"] * 30
    texts.insert(at, cell)
    data = pd.DataFrame({"n": range(31), "text": texts}).to_csv(index=False) + ragged
    assert read_bytes("t.csv", data.encode())["text"].dropna().tolist() == texts


def test_a_header_longer_than_the_usual_first_look_is_read():
    names = [f"Q{number} " + "wording" * 30 for number in range(100)]
    table = pd.DataFrame([range(100), range(1, 101)], columns=names)
    pd.testing.assert_frame_equal(read_bytes("t.csv", table.to_csv(index=False).encode()), table)


REFUSED = {
    "cell": (f'n,text\n{ROWS}30,"{LONG * 2}"\n', r"line 32 is over \d+ MB long, the limit"),
    "first row": (f"n,text\n1,{'word ' * LIMIT}\n{ROWS}", r"line 2 is over \d+ MB long"),
    "one column": (f"text\nfine\n{'word ' * LIMIT}", r"line 3 is over \d+ MB long"),
    "header": (f"n,{'x' * LIMIT}\n{ROWS}", r"header is over \d+ MB long"),
    "quoted header": (f'n,"{LONG * 2}"\n{ROWS}', r"header is over \d+ MB long"),
    "open header": (f'n,"text\n{ROWS}', "header has a quotation mark that is not closed"),
    "long open header": (f'n,"text\n{ROWS * 3000}', "header has a quotation mark that is not"),
    "open": (f'n,text\n1,"so\n{ROWS}', "line 2 has a quotation mark that is not closed:"),
    "long open": (f'n,text\n1,"so\n{ROWS * 3000}', r"line 2 has .* not closed, or is over \d+ MB"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_every_way_in_names_the_fault(kind, tmp_path, capsys):
    text, message = REFUSED[kind]
    (path := tmp_path / "t.csv").write_bytes(text.encode())
    with pytest.raises(ValueError, match=message) as raised:
        termlens.read_table(path)
    assert len(str(raised.value)) < 400
    panel = termlens.explorer(["fine"], lexicon=termlens.Lexicon()).panels.open_table
    try:
        said = ask(panel, "preview", text.encode(), name="t.csv")["problem"]
    except Refused as error:
        said = str(error)
    assert said == str(raised.value)
    assert main(["score", str(path), "-o", str(tmp_path / "out.csv")])
    assert str(raised.value) in capsys.readouterr().err


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (termlens.Lexicon.read, f'term,score\ngood,5\n"{LONG}",3\n'),
        (termlens.Lexicon.read, f'term,list,value\n"{LONG},sentiment,3\n'),
        (termlens.Lexicon.read, f'"{LONG}",{LONG}\n'),
        (termlens.Codebook.read, f'name,rule\n"{LONG}",late\n'),
        (termlens.Codebook.read, f'name,rule\nLate,"{LONG}"\n'),
        (termlens.Codebook.read, 'name,description\nLate,"It came\nPrice,Too dear\n'),
        (termlens.Codebook.read, f'"{LONG}"\n'),
    ],
    ids=range(7),
)
def test_word_lists_refuse_in_a_few_plain_words(read, text, tmp_path):
    (path := tmp_path / "list.csv").write_text(text)
    with pytest.raises(ValueError, match=r"list\.csv") as raised:
        read(path)
    assert len(str(raised.value)) < 600 and "field" not in str(raised.value)


@pytest.mark.parametrize("read", [termlens.Lexicon.read, termlens.Codebook.read])
def test_a_word_list_with_an_endless_line_is_refused(read, tmp_path):
    (path := tmp_path / "list.csv").write_text(f'name,description\nLate,"{LONG * 20}"\n')
    with pytest.raises(ValueError, match="a line of over 5,000,000 characters"):
        read(path)


@pytest.mark.parametrize("ragged", ["", "3\n"])
def test_control_characters_stay_beside_a_lone_carriage_return(ragged):
    controls = "".join(map(chr, [*range(1, 9), *range(14, 32)]))
    data = f"n,te\x1ext\n1,a\rb\n2,c{controls}ÿ\n{ragged}".encode()
    table = read_bytes("t.csv", data)
    assert table.iloc[:2, 1].tolist() == ["a\rb", f"c{controls}ÿ"]
    assert "\r" not in table.columns[1]


@given(st.text('a,"\n\r ', max_size=14))
def test_the_quick_check_of_quotes_agrees_with_the_grammar(text):
    class ByGrammar(Dialect):
        def _follows_rfc_4180(self, data):
            return False

    data = f"{text}\n".encode()
    assert Dialect(",").whole_rows(data) == ByGrammar(",").whole_rows(data)
