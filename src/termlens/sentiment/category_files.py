"""Categories to and from files, uploads and typed text."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from termlens.core.cells import protect, unprotect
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
from termlens.sentiment.score_tables import TERM_NAMES, named_place

_CATEGORY_NAMES = ("category", "categorie", "theme", "topic", "group", "emotion", "label", "name")
_TYPED_ENTRY = re.compile(r'\s*+"((?:[^"]|""){1,200})"\s*(?:[,;\t]|$)|((?:[^,;\t]|(?<!\w);)+)')


def read_categories(path: str | PathLike[str]) -> Categories:
    r"""Read named word lists from a file.

    Parameters
    ----------
    path : str or path
        CSV with the columns category and term, in which a row may have several entries; or a
        LIWC, Loughran-McDonald or NRC file.

    Returns
    -------
    Categories
        In the file's order.

    Examples
    --------
    >>> from pathlib import Path
    >>> from termlens import read_categories
    >>> _ = Path("example_lists.csv").write_text("category,term\nmoney,fee\nmoney,refund*\n")
    >>> read_categories("example_lists.csv")
    Categories({'money': ('fee', 'refund*')})
    """
    return import_categories(read_bytes(path), Path(path).name)


def import_categories(data: bytes, name: str) -> Categories:
    text = untitled(text_of(data, name), _columns)
    format = published.recognise(text, name)
    if format in ("liwc", "loughran-mcdonald", "nrc") and "category" not in header(text)[0]:
        return Categories().with_lists(published.named_lists(text, name, format))
    return Categories().with_entries(_table(text, name))


def typed_entries(text: str, whole: Collection[str] = ()) -> list[str]:
    """Entries parted by commas or line breaks. Quoted ones, and lines in ``whole``, are not cut."""
    found: list[str] = []
    for line in map(str.strip, text.splitlines()):
        pieces = (
            quoted.replace('""', '"') or plain for quoted, plain in _TYPED_ENTRY.findall(line)
        )
        found += [line] if line in whole else filter(None, map(str.strip, pieces))
    return found


def _columns(text: str) -> tuple[int, int] | None:
    """Where the category and its first term are, if the first line names them."""
    names = [re.sub(r"[ _]?\d+$", "", name) for name in header(text)[0]]
    title, term = named_place(names, _CATEGORY_NAMES), named_place(names, TERM_NAMES)
    return None if title is None or term is None else (title, term)


def _table(text: str, name: str) -> dict[str, list[str]]:
    if (columns := _columns(text)) is None:
        raise ValueError(
            f"{name}, line 1: give CSV with the columns category and term, or a LIWC, "
            "Loughran-McDonald or NRC file."
        )
    (title_at, term_at), (names, delimiter) = columns, header(text)
    # Further entries stand under no heading or one like "term 2"; any other column is a remark.
    alike = re.compile(rf"({'|'.join(TERM_NAMES)})?s?[ _]?\d*")
    others = {at for at, each in enumerate(names) if at != term_at and not alike.fullmatch(each)}
    lists: dict[str, list[str]] = {}
    title = ""
    for number, line in islice(lines(text), 1, None):
        with at_line(name, number, line):
            row = [cell.strip() for cell in cells(line, delimiter)]
            if not any(row):
                continue
            title = unprotect("".join(row[title_at : title_at + 1])) or title  # merged cells
            written = (cell for at, cell in enumerate(row) if at >= term_at and at not in others)
            entries = tuple(entry for cell in written for entry in _cell_entries(cell))
            lists.setdefault(title, []).extend(Categories({title: entries}).lists[title])
    return lists


def _cell_entries(cell: str) -> list[str]:
    return typed_entries(cell) if unprotect(cell) == cell else [unprotect(cell)]


def _cell(entry: str) -> str:
    """An entry as a cell that is read back whole."""
    cell = protect(entry)
    return cell if _cell_entries(cell) == [entry] else '"' + entry.replace('"', '""') + '"'


def categories_bytes(categories: Categories) -> bytes:
    rows = (
        (protect(name), cell)
        for name, entries in categories.lists.items()
        for cell in [*map(_cell, entries)] or [""]
    )
    return csv_bytes(chain([("category", "term")], rows))


def write_categories(categories: Categories, path: str | PathLike[str]) -> None:
    """Save named word lists as CSV, which ``read_categories`` reads back.

    Parameters
    ----------
    categories : Categories
        The lists.
    path : str or path
        The file gets the columns category and term, with a row for each entry.

    Examples
    --------
    >>> from pathlib import Path
    >>> from termlens import Categories, write_categories
    >>> write_categories(Categories({"money": ["fee", "refund*"]}), "example_lists.csv")
    >>> Path("example_lists.csv").read_text("utf-8-sig").split()
    ['category,term', 'money,fee', 'money,refund*']
    """
    data = categories_bytes(categories)
    with replacing(path) as file:
        file.write(data)
