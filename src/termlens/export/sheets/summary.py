"""The report's pages as sheets: their sentences, tables and quotes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import pandas as pd

from termlens.engine.cache import Snapshot
from termlens.engine.quoting import Quote, quotes_of
from termlens.engine.report import Page, ShownNumber
from termlens.export.sheets.headings import SMALL_P, WHOLE
from termlens.export.sheets.styles import HEAD, NOTE, PROSE, ROW, SECTION, TITLE
from termlens.tables.xlsx.contents import Cell, Layout, Style

WIDTHS = (34, 12, 10, 10, 10, 11, 11, 42)  # characters; prose runs across them all
NARROW = 14  # for the further columns of a wide table


def summary_sheets(
    now: Snapshot, title: str, pages: Sequence[Page], passages: bool
) -> dict[str, Layout]:
    """To keep the summary short, a second sheet takes the quotes that back what it says.

    They are those of a table's rows, and of pages that only enlarge on a sentence of another.
    """
    told = {sentence for page in pages for sentence in page.chapter.findings}
    summary: list[list[Cell]] = []
    backing: list[list[Cell]] = []
    for page in sorted(pages, key=lambda page: page.title in told):
        chapter, enlarges = page.chapter, page.title in told
        look = {**PROSE, "bold": True} if enlarges else SECTION
        heading = [[], [Cell(page.title, look, len(WIDTHS))]]
        body = [[Cell(sentence, PROSE, len(WIDTHS))] for sentence in chapter.findings]
        body += [] if chapter.table is None else _table(chapter.table)
        quotes = _quotes(quotes_of(now, chapter.excerpts) if passages else [])
        if quotes and enlarges:
            backing += heading + body + quotes
        elif quotes and chapter.table is not None:
            summary += heading + body
            backing += heading + quotes
        else:
            summary += heading + body + quotes
    sheets = {"Summary": _layout(title, summary)}
    return sheets | ({"Quotes": _layout("In people's own words", backing)} if backing else {})


def _layout(title: str, body: list[list[Cell]]) -> Layout:
    rows = [[Cell(title, TITLE, len(WIDTHS))], *body]
    return Layout(rows, [*WIDTHS, *[NARROW] * (max(map(len, rows)) - len(WIDTHS))])


def _quotes(quotes: list[Quote]) -> list[list[Cell]]:
    """A reason is given once for a run of quotes."""
    look, rows = PROSE | {"italic": True}, []
    for reason, run in groupby(quotes, lambda quote: quote.reason):
        for place, quote in enumerate(run):
            said = Cell(f"“{quote.text}”", look, len(WIDTHS) - 1)
            rows.append([Cell(None if place else reason, NOTE), said])
    return rows


def _table(table: pd.DataFrame) -> Iterator[list[Cell]]:
    """A column with numbers in it is set to the right."""
    texts = table.to_numpy().T.tolist()
    numeric = [any(isinstance(text, ShownNumber) for text in column) for column in texts]
    looks: list[Style] = [
        {"align": "right" if each else "left", "indent": int(place > 0 and not each)}
        for place, each in enumerate(numeric)
    ]
    spans = [1] * len(texts)
    if texts and not numeric[-1]:  # words at the end take the room that is left
        spans[-1] = max(len(WIDTHS) - len(texts) + 1, 1)
    headed = zip(table, looks, spans, strict=True)
    yield [Cell(str(name), {**HEAD, **look}, span) for name, look, span in headed]
    for row in zip(*texts, strict=True):
        yield [
            _figure(text) if is_figure else Cell(text, {**ROW, **look}, span)
            for text, is_figure, look, span in zip(row, numeric, looks, spans, strict=True)
        ]


def _figure(text: str) -> Cell:
    """A number, with the format that shows it as the report does."""
    if not isinstance(text, ShownNumber):
        return Cell(text, ROW | {"align": "right"})
    places = len(text.rstrip("%").partition(".")[2])
    digits = f"{WHOLE}{'.' * bool(places)}{'0' * places}{'%' * text.endswith('%')}"
    if text.startswith("<"):
        digits = SMALL_P
    elif "e" in text:
        digits = "0.0E+00"
    elif text.startswith(("+", "-", "−")):
        digits = f"+{digits};-{digits};{digits}"
    return Cell(text.value, ROW | {"num_format": digits})
