"""Text on slides. A file cannot measure its fonts, so fitting it rests on a generous estimate."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

LETTER, LINE, GAP = 0.54, 1.2, 0.75  # a letter's width, a line's height and a gap, in font sizes
SMALL = 0.8  # the size of a quote's reason
INSET, INDENT = 8, 20  # points
_ILLEGAL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Box:
    """In points."""

    left: float
    top: float
    width: float
    height: float

    def emu(self) -> tuple[int, ...]:
        return tuple(Pt(each) for each in (self.left, self.top, self.width, self.height))

    def beside(self, share: float, gap: float = 20) -> tuple["Box", "Box"]:
        width = self.width * share - gap / 2
        rest = replace(self, left=self.left + width + gap, width=self.width - width - gap)
        return replace(self, width=width), rest

    def above(self, height: float) -> tuple["Box", "Box"]:
        rest = replace(self, top=self.top + height, height=self.height - height)
        return replace(self, height=height), rest


@dataclass(frozen=True)
class Paragraph:
    """A sentence or, with a ``source`` to show under it, a quote."""

    text: str
    source: str | None = None
    bullet: bool = False


def legal(text: object) -> str:
    """Without the characters that XML cannot hold."""
    return " ".join(_ILLEGAL.sub(" ", str(text)).split())


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def width_of(text: str) -> float:
    """In font sizes."""
    return sum(
        1 if unicodedata.east_asian_width(each) in "WF" else 0.68 if each.isupper() else LETTER
        for each in text
    ) - 0.24 * text.count(" ")


def lines_in(text: str, width: float, size: float) -> int:
    room, lines, used = max(width / size, 1), 1, 0.0
    for word in text.split():
        needed = width_of(word)
        if used and used + needed > room:
            lines, used = lines + 1, 0
        extra = max(math.ceil(needed / room) - 1, 0)
        lines, used = lines + extra, used + needed - extra * room + width_of(" ")
    return lines


def height_of(paragraphs: Sequence[Paragraph], width: float, size: float) -> float:
    width -= 2 * INSET
    lines = sum(
        lines_in(each.text, width - INDENT * each.bullet, size)
        + (SMALL * lines_in(each.source, width, size * SMALL) if each.source else 0)
        for each in paragraphs
    )
    return size * (LINE * lines + GAP * (len(paragraphs) - 1)) + INSET


def fitting_size(paragraphs: Sequence[Paragraph], box: Box, largest: int, least: int) -> int | None:
    sizes = range(largest, least - 1, -1)
    return next((n for n in sizes if height_of(paragraphs, box.width, n) <= box.height), None)


def in_boxes(paragraphs: Sequence[Paragraph], box: Box, size: int) -> list[list[Paragraph]]:
    """Spread evenly over as few boxes as hold them. One that fills a box alone is cut short."""
    whole = []
    for each in paragraphs:
        while len(each.text) > 2 and height_of([each], box.width, size) > box.height:
            each = replace(each, text=shortened(each.text, len(each.text) * 9 // 10))
        whole.append(each)

    def packed(most: int) -> list[list[Paragraph]]:
        boxes: list[list[Paragraph]] = [[]]
        for each in whole:
            if boxes[-1] and (
                len(boxes[-1]) == most
                or height_of([*boxes[-1], each], box.width, size) > box.height
            ):
                boxes.append([])
            boxes[-1].append(each)
        return boxes

    full = packed(len(whole))
    return min(packed(math.ceil(len(whole) / len(full))), full, key=len)


def add_text(slide: Any, paragraphs: Sequence[Paragraph], box: Box, size: int) -> None:
    frame = slide.shapes.add_textbox(*box.emu()).text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    for number, each in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.space_before = Pt(size * GAP * bool(number))
        run = paragraph.add_run()
        run.text, run.font.size, run.font.italic = (
            legal(each.text),
            Pt(size),
            each.source is not None,
        )
        if each.bullet:
            properties = paragraph._p.get_or_add_pPr()
            properties.attrib.update({"marL": str(Pt(INDENT)), "indent": str(-Pt(INDENT))})
            properties.append(parse_xml(f'<a:buChar {nsdecls("a")} char="•"/>'))
        if each.source:
            run = frame.add_paragraph().add_run()
            run.text, run.font.size = legal(each.source), Pt(round(size * SMALL))
            run.font.color.theme_color = MSO_THEME_COLOR.ACCENT_1
