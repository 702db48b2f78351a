"""Lay a report's sections out on slides."""

from datetime import UTC, datetime
from os import PathLike
from typing import BinaryIO

import pandas as pd

from termlens.export.about import basis
from termlens.export.contents import MASKING, Section, main_sections, title_of
from termlens.export.deck.charts import add_chart
from termlens.export.deck.figures import Plot, read_figure
from termlens.export.deck.tables import add_table, split_table
from termlens.export.deck.template import Slides
from termlens.export.deck.text import (
    INSET,
    Paragraph,
    add_text,
    fitting_size,
    height_of,
    in_boxes,
    legal,
    shortened,
)
from termlens.export.results import Results

CHART_SHARE = 0.6  # of the width, beside text
MOST_BESIDE = 5  # quotes beside a chart
TALLEST_BAR = 90  # points
NOTE_SIZES, LEAST_SIZE, LONGEST_SOURCE = (14, 11), 14, 120


def write_deck(
    results: Results,
    file: BinaryIO,
    title: str | None = None,
    passages: bool = True,
    template: str | PathLike[str] | None = None,
) -> None:
    title, slides = title_of(results, title), Slides(template)
    sections = main_sections(results, passages)
    quoted = any(section.quotes for section in sections)
    slides.add_cover(title, basis(results) + f" {MASKING}" * quoted)
    for section in sections:
        add_section(slides, section)
    about = slides.deck.core_properties
    about.title, about.author, about.last_modified_by = shortened(legal(title), 255), "", ""
    about.comments, about.created = "", datetime.now(UTC)
    about.modified = about.created
    slides.deck.save(file)


def add_section(slides: Slides, section: Section) -> None:
    """The chart with its sentences and quotes, and then whatever that slide has no room for."""
    chapter, title = section.chapter, section.title
    figure = None if chapter.chart is None else read_figure(chapter.chart)
    tables = [
        each for each in (figure, chapter.table) if isinstance(each, pd.DataFrame) and len(each)
    ]
    sentences = [Paragraph(legal(each)) for each in chapter.findings]
    quotes = _quotes(section)
    # Sentences stand under a chart or a table if they are few enough to leave it room.
    area, notes = slides.area, []
    joined = [Paragraph(" ".join(each.text for each in sentences))]
    small = fitting_size(joined, area.above(area.height / 8)[0], *NOTE_SIZES) or NOTE_SIZES[1]
    height = height_of(joined, area.width, small) + INSET
    if sentences and (isinstance(figure, Plot) or tables) and height <= area.height / 3:
        notes, sentences = joined, []
    area, below = area.above(area.height - height * bool(notes))

    def new_slide(title: str) -> object:
        slide = slides.add(title)
        if notes:
            add_text(slide, notes, below.above(INSET)[1], small)
        return slide

    if isinstance(figure, Plot):
        slide, box = new_slide(title), area
        left, right = area.beside(CHART_SHARE)
        beside = sentences + quotes
        if beside and len(quotes) <= MOST_BESIDE and (size := fitting_size(beside, right, 17, 11)):
            add_text(slide, beside, right, size)
            box, sentences, quotes = left, [], []
        if figure.kind == "bars":
            box = box.above(min(box.height, TALLEST_BAR * (len(figure.categories) + 1)))[0]
        add_chart(slide, figure, box, title)
    for table in tables:
        parts = split_table(table, area)
        for number, part in enumerate(parts, 1):
            counted = f" ({number} of {len(parts)})" * (len(parts) > 1)
            add_table(new_slide(title + counted), part, area)
    if not (isinstance(figure, Plot) or tables or sentences or quotes):
        slides.add(title)
    listed = [Paragraph(each.text, bullet=len(sentences) > 1) for each in sentences]
    if len(quotes) <= MOST_BESIDE:
        listed, quotes = listed + quotes, []
    _add_columns(slides, title, listed, 1)
    _add_columns(slides, f"{title.rstrip('.')}: in their words", quotes, 2)


def _quotes(section: Section) -> list[Paragraph]:
    """A reason that they all share is left out, if the title gives it."""
    reasons = {each.reason for each in section.quotes}
    is_said = len(reasons) == 1 and reasons.pop() in section.title
    return [
        Paragraph(
            f"“{legal(each.text)}”",
            "" if is_said else shortened(legal(each.reason), LONGEST_SOURCE),
        )
        for each in section.quotes
    ]


def _add_columns(slides: Slides, title: str, paragraphs: list[Paragraph], columns: int) -> None:
    if not paragraphs:
        return
    boxes = slides.area.beside(0.5) if columns == 2 else (slides.area,)
    ways = {size: in_boxes(paragraphs, boxes[0], size) for size in range(20, LEAST_SIZE - 1, -1)}
    whole = [size for size, way in ways.items() if [p for box in way for p in box] == paragraphs]
    size = min(whole or [LEAST_SIZE], key=lambda each: -(-len(ways[each]) // columns))
    for first in range(0, len(ways[size]), columns):
        slide = slides.add(title + " (continued)" * bool(first))
        for box, part in zip(boxes, ways[size][first:], strict=False):
            add_text(slide, part, box, size)
