import csv
import io
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from termlens import Categories, Lexicon, read_categories, read_lexicon, score_sentiment
from termlens.core import sheets
from termlens.sentiment.category_files import categories_bytes, import_categories
from termlens.sentiment.formats import FORMATS, parse_file, parse_pasted
from termlens.sentiment.lexicon import fold_term, lexicon_bytes
from termlens.sentiment.lists import Lists

FORMAT_1 = Path(__file__).parent / "files" / "lexicon-format-1.csv"
AWKWARD = Lexicon(
    {"-_-": -30, "10/10": 90, ";)": 35, "=)": 45.5, "café crème": 10, "nan": -5, "null": -20}
    | {"😍": 85},
    {"very": 1.3},
    ["not"],
)
VADER = "splendid\t2.8\t0.6\t[3, 3, 2]\r\n:(\t-2.0\t0.5\t[-2, -2]\r\nnull\t-0.4\t0.1\t[0, -1]"
AFINN = "splendid\t3\nno fun\t-3\nnan\t-1\n"
MASTER = "Word,Seq_num,Negative,Positive,Uncertainty\nGAINFUL,1,0,2009,0\nNULL,2,2009,0,0\n"
MASTER += "LATE,3,-2020,0,0\nMAYBE,4,0,0,2009\n"
LIWC = "%\n01\tposemo (Positive)\n2\tnegemo\n3\tnegate\n4\tmoney\n%\ncheer*\t1\ncheerless\t02\n"
LIWC += "nope\t3\nrefund*\t4\nkind\t<of>4/1\ncredit card\t4\n"


def read(text, name="list.txt", **options):
    return Lexicon().with_file(parse_file(text.encode(), name, **options))


def test_format_1_opens_whole_and_is_what_is_written():
    assert Lexicon.read(FORMAT_1) == AWKWARD
    assert lexicon_bytes(AWKWARD) == FORMAT_1.read_bytes()


@pytest.mark.parametrize("lexicon", [Lexicon(), AWKWARD, Lexicon.builtin("finance")], ids=len)
def test_round_trip(lexicon, tmp_path):
    lexicon.write(tmp_path / "mine.csv")
    assert Lexicon.read(tmp_path / "mine.csv") == lexicon


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("keeps_guard", [True, False])
def test_trip_through_a_spreadsheet(delimiter, encoding, keeps_guard):
    rows = list(csv.reader(io.StringIO(lexicon_bytes(AWKWARD).decode("utf-8-sig"))))
    assert not any(re.match(r"[-=+@\d]", term) for term, _, _ in rows)
    saved = io.StringIO()
    for term, kind, value in [*rows[:1], *reversed(rows[1:]), ["", "", ""]]:
        number = value.replace(".", ",") if delimiter == ";" else value
        cell = term if keeps_guard else term.removeprefix("'")
        csv.writer(saved, delimiter=delimiter).writerow([cell, kind, number, ""])
    assert parse_file(saved.getvalue().encode(encoding), "x.csv").lists == AWKWARD.lists


def test_a_spreadsheet_that_kept_each_line_in_one_cell():
    assert read('term,list,value\n";),sentiment,35"\n') == Lexicon({";)": 35})


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("bad,sentiment,lots", "score from -100 to 100"),
        ("bad,sentiment,nan", "score from -100 to 100"),
        ("bad,sentiment,-101", "score from -100 to 100"),
        ("very,intensifier,1,5", "comma splits"),
        ("very,booster,2", "must be sentiment"),
        ("not,negator,5", "no value"),
        (",sentiment,5", "word or expression"),
        ('"bad,sentiment,5', "quotation mark"),
        ("Good,negator,", "Line 2 has 'good'"),
        ("#NAME?,sentiment,5", "spoiled"),
        ("??,sentiment,5", "spoiled"),
    ],
)
def test_a_bad_line_is_reported_with_its_number(line, fault):
    with pytest.raises(ValueError, match=rf"mine.csv, line 4 .*{fault}"):
        read(f"term,list,value\ngood,sentiment,60\n\n{line}\nfine,sentiment,20\n", "mine.csv")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (VADER + "\nodd\tx\t1", 4),
        (AFINN + "odd\n", 4),
        (AFINN + "a\t1\nb\t7\n", 5),
        (MASTER + "ODD,5,x,0,0", 6),
        (LIWC + "odd\t9", 13),
    ],
)
def test_a_bad_line_in_a_published_format(text, number):
    with pytest.raises(ValueError, match=f"line {number} "):
        read(text)


def test_pasted_lines():
    pasted = "good 60\nnever arrived\t-70\n;), 35\n\nso-so;−2,5\nvery,intensifier,1.5\nno,negator,"
    expected = {"good": 60, "never arrived": -70, ";)": 35, "so-so": -2.5}
    assert parse_pasted(pasted) == Lists.checked(expected, {"very": 1.5}, ["no"])
    assert parse_pasted("a bit 0,7", into="intensifier") == Lists({}, {"a bit": 0.7})
    assert parse_pasted("far from\nnull", into="negator").negators == {"far from", "null"}


def test_small_scores_are_stretched_unless_the_file_is_ours():
    assert read("good,3\n").sentiment == read("term\tscore\ngood\t3\n").sentiment == {"good": 60}
    assert read("term,list,value\ngood,sentiment,3\n").sentiment == {"good": 3}
    assert read("good\t60\nfine\t3\n").sentiment == {"good": 60, "fine": 3}
    assert read(AFINN).sentiment == {"splendid": 60, "no fun": -60, "nan": -20}
    assert read(AFINN, format="termlens").sentiment["splendid"] == 3


def test_vader_is_rescaled_and_can_be_negated():
    lexicon = read(VADER)
    assert lexicon.sentiment == {"splendid": 70, ":(": -50, "null": -10}
    assert score_sentiment(["not splendid"], lexicon).scores[0] < 0
    assert not read(VADER, language="da").negators


def test_bing_liu(tmp_path):
    (tmp_path / "a.txt").write_text(";;;;\n; Opinion Lexicon: Positive\n; not negative\n\na+\nneat")
    (tmp_path / "negative-words.txt").write_bytes("2-faced\nnaïve\nnull\n".encode("cp1252"))
    lexicon = read_lexicon(tmp_path / "a.txt", tmp_path / "negative-words.txt")
    assert lexicon.sentiment == {"a+": 60, "neat": 60, "2-faced": -60, "naïve": -60, "null": -60}


def test_loughran_mcdonald():
    assert read(MASTER).sentiment == {"gainful": 60, "null": -60}
    assert import_categories(MASTER.encode(), "x").lists["uncertainty"] == ("maybe",)


def test_liwc(tmp_path):
    lexicon = read(LIWC)
    assert {lexicon.sentiment[word] for word in ("cheer", "cheerful", "kind")} == {60}
    assert score_sentiment(["cheerq"], lexicon).scores[0] == 60
    assert lexicon.sentiment["cheerless"] == -60
    assert lexicon.negators == {"nope", *Lexicon.builtin().negators}
    assert "refund" not in lexicon
    (tmp_path / "x.dic").write_text(LIWC)
    assert read_categories(tmp_path / "x.dic").lists["money"] == ("refund*", "credit card")


def test_categories_round_trip():
    categories = Categories({"=money, etc": ("refund*", "null", "-_-"), "empty": ()})
    assert import_categories(categories_bytes(categories), "x.csv") == categories


@pytest.mark.parametrize(
    ("data", "fault"), [(b" \n", "empty"), (b"PK\x03\x04", "workbook"), (b"a 1\n" * 30, "limit")]
)
def test_files_that_are_no_word_list(data, fault, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_BYTES", 100)
    with pytest.raises(ValueError, match=fault):
        parse_file(data, "x.csv")


TERMS = (st.text("=-'\",;?#ab1 \t:)", max_size=6) | st.text(max_size=8)).filter(str.strip)


@settings(max_examples=300)
@given(st.dictionaries(TERMS, st.floats(-100, 100), max_size=4), st.lists(TERMS, max_size=2))
def test_any_lexicon_comes_back_unchanged(scores, negators):
    assume(all(fold_term(fold_term(t)) == fold_term(t) != "" for t in [*scores, *negators]))
    lexicon = Lexicon(scores).with_negators(negators)
    assert parse_file(lexicon_bytes(lexicon), "x.csv").lists == lexicon.lists


@settings(max_examples=400)
@given(
    st.sampled_from([FORMAT_1.read_text("utf-8"), VADER, AFINN, MASTER, LIWC.replace("*", "")]),
    st.integers(0, 150),
    st.integers(0, 9),
    st.binary(max_size=4) | st.text('\t\r\n,;"%-.01e²', max_size=4).map(str.encode),
    st.sampled_from([None, None, None, *FORMATS]),
)
def test_a_damaged_file_gives_a_result_or_says_what_is_wrong(text, at, cut, junk, format):
    data = text.encode()[:at] + junk + text.encode()[at + cut :]
    try:
        assert isinstance(parse_file(data, "x.txt", format=format).lists, Lists)
    except ValueError as error:
        assert re.match("x.txt|The file", str(error))
    with suppress(ValueError):
        assert isinstance(import_categories(data, "x.txt"), Categories)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_trip_through_libreoffice(tmp_path):
    lexicon = AWKWARD.with_sentiment({"=1+1": 1, "true": 2, "1/2": 3, "007": 4, "@home": 5})
    lexicon.write(tmp_path / "mine.csv")
    # Comma, double quote, UTF-8; and on the way in, turn what looks like a date into one.
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--infilter=CSV:44,34,76,1,,0,false,true"]
    command += ["--convert-to", "csv:Text - txt - csv (StarCalc):59,34,76"]
    command += ["--outdir", tmp_path / "saved", tmp_path / "mine.csv"]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    assert Lexicon.read(tmp_path / "saved" / "mine.csv") == lexicon
