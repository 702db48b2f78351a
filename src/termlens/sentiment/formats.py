"""Lexicons and categories to and from files, uploads and pasted text.

Our lexicon file is CSV with the columns ``term``, ``list`` and ``value``, and holds every entry.
It is a stored format: whatever this module has ever written, it must go on reading.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from termlens.core.cells import protect, unprotect
from termlens.core.inputs import check_choice
from termlens.core.saving import replacing
from termlens.core.sheets import (
    at_line,
    cells,
    csv_bytes,
    header,
    lines,
    read_bytes,
    text_of,
    untitled,
)
from termlens.sentiment import published
from termlens.sentiment.categories import Categories
from termlens.sentiment.lexicon import MAX_FACTOR, MAX_SCORE, Lexicon
from termlens.text.dictionary import word_forms

LISTS = ("sentiment", "intensifier", "negator")
FORMATS = {
    "termlens": "a termlens lexicon",
    "vader": "VADER, with scores multiplied by 25",
    "afinn": "AFINN, with scores multiplied by 20",
    "liu": "a list of positive or negative words, each scored 60 or -60",
    "loughran-mcdonald": "Loughran-McDonald, with each word scored 60 or -60",
    "liwc": "LIWC, with each word scored 60 or -60",
}
_COLUMNS = {"term": ("term", "word", "phrase"), "list": ("list",), "value": ("value", "score")}
_NUMBER = re.compile(r"[-+−]?(?:\d++[.,]?\d*+|[.,]\d+)(?:[eE][-+]?\d+)?")
# What is left of a cell that a spreadsheet ran as a formula, or could not encode.
_SPOILED = re.compile(r"#(?:NAME\?|VALUE!|REF!|ERROR!|DIV/0!|NUM!)|Err:5\d\d|\?+")

Entry = tuple[str, str, str]  # term, list and value, as written


@dataclass(frozen=True)
class Imported:
    """A file's entries, and the key in ``FORMATS`` of what the file was taken to be."""

    entries: Lexicon
    format: str
    language: str

    def onto(self, lexicon: Lexicon) -> Lexicon:
        """A lexicon with these entries added."""
        merged = merge(lexicon, self.entries)
        if self.format == "termlens" or self.language != "en" or merged.negators:
            return merged
        general = Lexicon.builtin()  # or else "not good" would count as good
        return merge(Lexicon(None, general.intensifiers, general.negators), merged)


def read_lexicon(
    path: str | PathLike[str],
    *more: str | PathLike[str],
    format: str | None = None,
    language: str = "en",
) -> Lexicon:
    """A lexicon from one file or several, such as Bing Liu's two; a later file wins.

    The format is recognised from the contents unless it is given. A published English lexicon
    that has no negators is given the built-in negators and intensifiers.
    """
    lexicon = Lexicon()
    for each in (path, *more):
        data = read_bytes(each)
        found = import_lexicon(data, Path(each).name, format=format, language=language)
        lexicon = found.onto(lexicon)
    return lexicon


def import_lexicon(
    data: bytes,
    name: str,
    *,
    format: str | None = None,
    language: str = "en",
    words: Iterable[str] = (),
) -> Imported:
    """An uploaded lexicon. LIWC's wildcards are spelled out from a dictionary and ``words``."""
    check_choice("format", format, [None, *FORMATS])
    text = untitled(text_of(data, name), _columns)
    if not text.strip():
        raise ValueError(f"{name} is empty. Give a file with a term and its score on each line.")
    if format is None:
        format = (None if _columns(text) else published.recognise(text, name)) or "termlens"
    if format == "termlens":
        return Imported(parse_lexicon(text, name), format, language)
    if format in ("vader", "afinn"):
        limit = published.VADER_LIMIT if format == "vader" else published.AFINN_LIMIT
        lexicon = published.read_graded(text, name, limit)
    elif format == "liu":
        lexicon = published.read_liu(text, name)
    else:
        lists = (published.liwc_lists if format == "liwc" else published.master_lists)(text, name)
        forms = word_forms(language) if published.has_wildcards(lists) else ()
        lexicon = published.from_lists(lists, name, filter(str.islower, chain(forms, words)))
    return Imported(lexicon, format, language)


def merge(lexicon: Lexicon, other: Lexicon) -> Lexicon:
    """The entries of both; ``other`` wins."""
    scored = lexicon.with_sentiment(other.sentiment)
    return scored.with_intensifiers(other.intensifiers).with_negators(other.negators)


def parse_lexicon(text: str, name: str = "The text", *, into: str = "sentiment") -> Lexicon:
    """Our own format, or pasted lines such as ``good 60``, which go ``into`` one list."""
    check_choice("into", into, LISTS)
    columns, (_, delimiter) = _columns(text), header(text)
    found: dict[str, tuple[str, float | None, int]] = {}
    for number, line in islice(lines(text), 1 if columns else 0, None):
        with at_line(name, number, line):
            entry = _row(line, delimiter, columns) if columns else _pasted(line, into)
            if not any(entry):
                continue
            term, kind, value = _checked(entry, into)
            earlier = found.setdefault(term, (kind, value, number))
            if earlier[:2] != (kind, value):
                raise ValueError(f"Line {earlier[2]} has {term!r} too. Keep one of the two.")

    def values(wanted: str) -> dict[str, float]:
        return {term: value or 0 for term, (kind, value, _) in found.items() if kind == wanted}

    return Lexicon(values("sentiment"), values("intensifier"), values("negator"))


def _columns(text: str) -> dict[str, int]:
    """Where each of our columns is, if the first line names them."""
    names, _ = header(text)
    places = {
        column: next(names.index(alias) for alias in aliases if alias in names)
        for column, aliases in _COLUMNS.items()
        if not set(aliases).isdisjoint(names)
    }
    return places if {"term", "value"} <= places.keys() else {}


def _row(line: str, delimiter: str, columns: dict[str, int]) -> Entry:
    row = cells(line, delimiter)
    if len(row) == 1 and len(columns) == len(_COLUMNS):
        # A spreadsheet that splits on semicolons has kept the whole line in one cell.
        row = row[0].rsplit(",", len(columns) - 1)
    after = row[columns["value"] + 1 :]
    if after and after[0].isdecimal() and delimiter == "," and columns["value"] == len(columns) - 1:
        raise ValueError("A comma splits the number. Write it with a point, as in 1.5.")
    term, kind, value = (
        row[columns[column]].strip() if columns.get(column, len(row)) < len(row) else ""
        for column in _COLUMNS
    )
    if _SPOILED.fullmatch(term):
        raise ValueError(
            "A spreadsheet has spoiled this term. Type it again after an apostrophe, "
            'and save as "CSV UTF-8".'
        )
    return term, kind, value


def _pasted(line: str, into: str) -> Entry:
    """A line with no header: a term, perhaps a list and a value, parted in any usual way."""
    for delimiter in "\t;, ":
        rest, _, value = line.strip().rpartition(delimiter)
        rest, value = rest.strip(), value.strip()
        if delimiter == "," and re.search(r"\s[-+−]?\d+$", rest) and value.isdecimal():
            continue  # a decimal comma, as in "very 1,5"
        if rest and value.lower() == "negator":
            return _unquoted(rest), "negator", ""
        if rest and (_NUMBER.fullmatch(value) or not value or delimiter == "\t"):
            term, _, kind = rest.rpartition(delimiter)
            if term and kind.strip().lower() in LISTS and delimiter != " ":
                return _unquoted(term.strip()), kind.strip(), value
            if into != "negator" or delimiter != " ":
                return _unquoted(rest), "", value
    return _unquoted(line.strip()), "", ""


def _unquoted(term: str) -> str:
    is_quoted = len(term) > 2 and term[0] == term[-1] == '"'
    return term[1:-1].replace('""', '"') if is_quoted else term


def _checked(entry: Entry, into: str) -> tuple[str, str, float | None]:
    written, kind, text = entry
    kind = kind.lower().removesuffix("s") or into
    if kind not in LISTS:
        raise ValueError("The list must be sentiment, intensifier or negator.")
    (term,) = Lexicon({unprotect(written): 0}).terms
    if kind == "negator":
        if text:
            raise ValueError("A negator has no value. Remove the value, or change the list.")
        return term, kind, None
    least, most = (-MAX_SCORE, MAX_SCORE) if kind == "sentiment" else (0, MAX_FACTOR)
    value = float(text.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(text) else None
    if value is None or not least <= value <= most:
        wanted = "score" if kind == "sentiment" else "factor"
        raise ValueError(f"Give the term and then a {wanted} from {least} to {most}.")
    return term, kind, value


def entries(lexicon: Lexicon) -> Iterator[Entry]:
    """Every entry as written: list by list, in alphabetical order."""
    for kind, values in (("sentiment", lexicon.sentiment), ("intensifier", lexicon.intensifiers)):
        for term in sorted(values):
            yield term, kind, repr(values[term]).removesuffix(".0")
    for term in sorted(lexicon.negators):
        yield term, "negator", ""


def lexicon_bytes(lexicon: Lexicon) -> bytes:
    rows = ((protect(term), kind, value) for term, kind, value in entries(lexicon))
    return csv_bytes(chain([tuple(_COLUMNS)], rows))


def write_lexicon(lexicon: Lexicon, path: str | PathLike[str]) -> None:
    data = lexicon_bytes(lexicon)
    with replacing(path) as file:
        file.write(data)


def read_categories(path: str | PathLike[str]) -> Categories:
    """Categories from a LIWC ``.dic`` file, Loughran-McDonald, or CSV of ``category,term``."""
    return import_categories(read_bytes(path), Path(path).name)


def import_categories(data: bytes, name: str) -> Categories:
    text = untitled(text_of(data, name), _category_columns)
    readers = {"liwc": published.liwc_lists, "loughran-mcdonald": published.master_lists}
    lists = readers.get(published.recognise(text, name) or "", _category_lists)(text, name)
    return Categories().with_lists(lists)


def _category_columns(text: str) -> list[int]:
    """Where the category and the term are, if the first line names them."""
    names = ["term" if name in _COLUMNS["term"] else name for name in header(text)[0]]
    return (
        [names.index("category"), names.index("term")] if {"category", "term"} <= {*names} else []
    )


def _category_lists(text: str, name: str) -> dict[str, list[str]]:
    places, (_, delimiter) = _category_columns(text), header(text)
    if not places:
        raise ValueError(
            f"{name}, line 1: give a LIWC .dic file, or CSV with the columns category and term."
        )
    lists: dict[str, list[str]] = {}
    for number, line in islice(lines(text), 1, None):
        with at_line(name, number, line):
            row = dict(enumerate(cells(line, delimiter)))
            title, term = (unprotect(row.get(place, "").strip()) for place in places)
            if title or term:
                added = Categories({title: (term,) if term else ()})
                lists.setdefault(title, []).extend(added.lists[title])
    return lists


def categories_bytes(categories: Categories) -> bytes:
    rows = (
        (protect(name), protect(term))
        for name, terms in categories.lists.items()
        for term in terms or [""]
    )
    return csv_bytes(chain([("category", "term")], rows))


def write_categories(categories: Categories, path: str | PathLike[str]) -> None:
    data = categories_bytes(categories)
    with replacing(path) as file:
        file.write(data)
