"""The report's pages as one sheet: their sentences, tables and quotes."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from termlens.engine.cache import Snapshot
from termlens.engine.quoting import quotes_of
from termlens.engine.report import Page
from termlens.export.sheets.styles import HEAD, NOTE, PROSE, ROW, SECTION, TITLE
from termlens.tables.workbook import Cell, Layout

WIDTHS = (34, 12, 10, 10, 10, 11, 16, 30)  # characters; prose runs across them all
NARROW = 14  # for the further columns of a wide table
_FIGURE = re.compile(r"([-+−]?)((?:0|[1-9]\d{0,2}(?:,\d{3}){0,3}))(\.\d{1,6})?(%?)")


def summary_sheet(now: Snapshot, title: str, pages: Sequence[Page], passages: bool) -> Layout:
    """A page that only enlarges on a sentence of another comes last."""
    told = {sentence for page in pages for sentence in page.chapter.findings}
    rows = [[Cell(title, TITLE, len(WIDTHS))]]
    for page in sorted(pages, key=lambda page: page.title in told):
        look = {**PROSE, "bold": True} if page.title in told else SECTION
        rows += [[], [Cell(page.title, look, len(WIDTHS))], *_body(now, page, passages)]
    return Layout(rows, [*WIDTHS, *[NARROW] * (max(map(len, rows)) - len(WIDTHS))])


def _body(now: Snapshot, page: Page, passages: bool) -> Iterator[list[Cell]]:
    chapter = page.chapter
    for sentence in chapter.findings:
        yield [Cell(sentence, PROSE, len(WIDTHS))]
    if chapter.table is not None and len(chapter.table):
        yield from _table(chapter.table)
    quotes = quotes_of(now, chapter.excerpts) if passages else []
    if quotes and chapter.table is not None:
        yield []
    for quote in quotes:
        said = Cell(f"“{quote.text}”", {**PROSE, "italic": True}, len(WIDTHS) - 1)
        yield [Cell(quote.reason, NOTE), said]


def _table(table: pd.DataFrame) -> Iterator[list[Cell]]:
    """Past the first, a column that holds only figures is written as numbers."""
    texts = table.astype(str).to_numpy().T.tolist()
    numeric = [
        place > 0 and all(_FIGURE.fullmatch(text) for text in column if text)
        for place, column in enumerate(texts)
    ]
    looks = [
        {"align": "right" if each else "left", "indent": int(place > 0 and not each)}
        for place, each in enumerate(numeric)
    ]
    yield [Cell(str(name), {**HEAD, **look}) for name, look in zip(table, looks, strict=True)]
    for row in zip(*texts, strict=True):
        cells = zip(row, numeric, looks, strict=True)
        yield [_figure(text) if each else Cell(text, {**ROW, **look}) for text, each, look in cells]


def _figure(text: str) -> Cell:
    """A number, with the format that shows it as it was written."""
    if (found := _FIGURE.fullmatch(text)) is None:
        return Cell(None, ROW)
    sign, whole, decimals, percent = found.groups("")
    value = float(f"{whole.replace(',', '')}{decimals}{'e-2' if percent else ''}")
    digits = "#,##0" + re.sub(r"\d", "0", decimals) + percent
    style = f"+{digits};-{digits};{digits}" if sign else digits
    return Cell(-value if sign in ("-", "−") else value, {**ROW, "num_format": style})
