"""Lexicons, categories and codebooks as spreadsheets and people save them."""

import pytest

from termlens import Categories, Codebook
from termlens.sentiment.category_files import import_categories
from termlens.sentiment.formats import parse_file

READERS = {
    "term,score\ngood,60\n": (
        lambda data: parse_file(data, "x").lists.sentiment,
        {"good": 60},
    ),
    "term,category\nfee,Money\n": (
        lambda data: import_categories(data, "x"),
        Categories({"Money": ("fee",)}),
    ),
    "name,rule\nPrice,fee\n": (lambda data: Codebook.parse("x", data), Codebook({"Price": "fee"})),
}


@pytest.mark.parametrize("text", READERS)
@pytest.mark.parametrize(
    "above", ["", "sep=,\r\n", "# Exported: today\n# By: us\n", "Our list,\n,\n", '"Ours, new"\n\n']
)
def test_a_title_above_the_header_is_left_out(text, above):
    read, expected = READERS[text]
    assert read((above + text).encode()) == expected


@pytest.mark.parametrize("text", READERS)
@pytest.mark.parametrize("above", ["apple,5\n", "apple,\n", "apple,5\n\n"])
def test_an_entry_above_the_header_is_not_dropped_in_silence(text, above):
    with pytest.raises(ValueError, match="line"):
        READERS[text][0]((above + text).encode())


def test_lines_under_a_title_keep_their_numbers():
    with pytest.raises(ValueError, match="line 4"):
        parse_file(b"Ours\n\nterm,score\ngood,lots\n", "x")
    with pytest.raises(ValueError, match="Line 4"):
        Codebook.parse("x", b"Ours\n\nname,rule\nPrice,(fee\n")


@pytest.mark.parametrize("line", ["{}\t{}", "{},{}", "{};{}.0", '"{}"\t"{}"', '"{}",{}'])
def test_afinn_keeps_its_scale_through_a_spreadsheet(line):
    text = "\r\n".join([line.format("good", 3), line.format("no fun", "−2")])
    assert parse_file(text.encode(), "AFINN.csv").lists.sentiment == {"good": 60, "no fun": -40}
