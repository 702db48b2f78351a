"""The presentation that slides are added to: the user's template, or a plain 16:9 one."""

import io
import re
import zipfile
from copy import deepcopy
from os import PathLike
from typing import Any

from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER as KIND
from pptx.exc import PythonPptxError
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Pt

from termlens.charts.figure import CATEGORIES
from termlens.export.deck.text import Box, Paragraph, fitting_size, in_boxes, legal

WIDTH, HEIGHT, MARGIN = 960, 540, 40
LEAST_TITLE = 12
MOST_TEMPLATE_BYTES = 500_000_000  # unpacked
_TITLES = (KIND.TITLE, KIND.CENTER_TITLE)
_FOOTERS = (KIND.DATE, KIND.FOOTER, KIND.SLIDE_NUMBER)
_BODIES = (KIND.BODY, KIND.OBJECT)
_COVER_TEXT = (
    f'<a:lvl1pPr {nsdecls("a")} marL="0" indent="0" algn="l"><a:buNone/>'
    '<a:defRPr><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:defRPr></a:lvl1pPr>'
)


class Slides:
    """Adds titled slides. ``area`` is the room under a title."""

    def __init__(self, template: str | PathLike[str] | None) -> None:
        self.deck = _plain() if template is None else _emptied(template)
        layouts = [
            layout
            for master in self.deck.slide_masters
            for layout in master.slide_layouts
            if any(each.width and each.height for each in _placeholders(layout, _TITLES))
        ]
        if not layouts:
            raise ValueError("The template has no layout with a title. Add one in Slide Master.")
        self._cover = max(layouts, key=lambda each: bool(_placeholders(each, [KIND.CENTER_TITLE])))
        self._layout = min(layouts, key=self._unsuitability)
        self.area = self._area()

    def add_cover(self, title: str, subtitle: str) -> None:
        slide = self.deck.slides.add_slide(self._cover)
        _fit(slide.shapes.title, title, 40)
        for shape in _placeholders(slide, (KIND.SUBTITLE, *_BODIES))[:1]:
            _fit(shape, subtitle, 18)
        _drop_empty(slide)

    def add(self, title: str) -> Any:
        slide = self.deck.slides.add_slide(self._layout)
        _fit(slide.shapes.title, title, 24)
        _drop_empty(slide)
        for footer in _placeholders(self._layout, (KIND.SLIDE_NUMBER, KIND.FOOTER)):
            if footer.text_frame.text:
                copy = deepcopy(footer._element)
                copy.nvSpPr.cNvPr.id = max(each.shape_id for each in slide.shapes) + 1
                slide.shapes.title._element.addnext(copy)
        return slide

    def _unsuitability(self, layout: Any) -> tuple[bool, int]:
        """The best layout has a title near the top, and little else."""
        title = _box(_placeholders(layout, _TITLES)[0])
        low = title.top + title.height > 0.35 * self.deck.slide_height.pt
        return low, len(layout.placeholders) - len(_placeholders(layout, _FOOTERS))

    def _area(self) -> Box:
        width, height = self.deck.slide_width.pt, self.deck.slide_height.pt
        title = _box(_placeholders(self._layout, _TITLES)[0])
        top = min(title.top + title.height + 6, 0.4 * height)
        for owner in (self._layout, self._layout.slide_master):
            for body in map(_box, _placeholders(owner, _BODIES)):
                start = max(body.top, top)
                room = body.top + body.height - start
                if body.width > 0.6 * width and room > 0.45 * height:
                    return Box(body.left, start, body.width, room)
        return Box(0.05 * width, top, 0.9 * width, 0.9 * height - top)


def _placeholders(owner: Any, kinds: Any) -> list[Any]:
    return [each for each in owner.placeholders if each.placeholder_format.type in kinds]


def _box(shape: Any) -> Box:
    return Box(*(Emu(each or 0).pt for each in (shape.left, shape.top, shape.width, shape.height)))


def _fit(shape: Any, text: str, largest: int) -> None:
    box = _box(shape)
    box = Box(0, 0, box.width / 1.06, box.height)  # titles are often bold
    size = fitting_size([Paragraph(legal(text))], box, largest, LEAST_TITLE) or LEAST_TITLE
    run = shape.text_frame.paragraphs[0].add_run()
    run.text, run.font.size = in_boxes([Paragraph(legal(text))], box, size)[0][0].text, Pt(size)


def _drop_empty(slide: Any) -> None:
    for shape in list(slide.placeholders):
        if not (shape.has_text_frame and shape.text_frame.text):
            shape._element.getparent().remove(shape._element)


def _emptied(template: str | PathLike[str]) -> Any:
    """A .pptx or .potx file's masters, layouts and theme, without its slides."""
    if not isinstance(template, str | PathLike):
        raise TypeError(f"template is {template!r:.80}; give the path of a .pptx or .potx file.")
    try:
        with (
            zipfile.ZipFile(template) as source,
            zipfile.ZipFile(file := io.BytesIO(), "w") as copy,
        ):
            if sum(each.file_size for each in source.infolist()) > MOST_TEMPLATE_BYTES:
                raise ValueError("over 500 MB unpacked")
            for name in source.namelist():
                data = source.read(name)
                if name == "[Content_Types].xml":  # python-pptx opens no .potx
                    data = data.replace(b"ml.template.main", b"ml.presentation.main")
                copy.writestr(name, data)
        deck: Any = Presentation(file)
    except (
        OSError,
        zipfile.BadZipFile,
        KeyError,
        ValueError,
        SyntaxError,
        PythonPptxError,
    ) as error:
        reason = getattr(error, "strerror", None) or "it is no .pptx or .potx file under 500 MB"
        raise ValueError(f"Cannot read the template {str(template)!r}: {reason}.") from error
    for slide in deck.element.xpath("p:sldIdLst/p:sldId"):
        deck.part.rels.pop(slide.rId)
        slide.getparent().remove(slide)
    for listing in deck.element.xpath("p:custShowLst | .//p:ext[*[local-name()='sectionLst']]"):
        listing.getparent().remove(listing)
    return deck


def _plain() -> Any:
    """python-pptx's own template, widened, with the house colours and titles to the left."""
    deck: Any = Presentation()
    master, stretch = deck.slide_master, Pt(WIDTH) / deck.slide_width
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    for owner in (master, *master.slide_layouts):
        for place in owner.element.xpath(".//p:spPr/a:xfrm/*"):
            for name in {"x", "cx"} & set(place.attrib):
                place.set(name, str(round(int(place.get(name)) * stretch)))
    for kinds, top, height in ((_TITLES, 22, 78), (_BODIES, 110, 388)):
        shape, box = _placeholders(master, kinds)[0], Box(MARGIN, top, WIDTH - 2 * MARGIN, height)
        shape.left, shape.top, shape.width, shape.height = box.emu()
    master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")[0].set("algn", "l")
    master.element.xpath(".//p:titleStyle//a:defRPr")[0].attrib.update({"sz": "2400", "b": "1"})
    master.element.xpath(".//p:titleStyle//a:schemeClr")[0].set("val", "tx2")
    cover = master.slide_layouts[0]
    cover.background.fill.solid()
    cover.background.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_2
    for shape, top in zip(_placeholders(cover, (*_TITLES, KIND.SUBTITLE)), (150, 290), strict=True):
        shape.left, shape.top, shape.width, shape.height = Box(72, top, WIDTH - 144, 130).emu()
        style = shape.element.xpath(".//a:lstStyle")[0]
        style[:] = [parse_xml(_COVER_TEXT)]
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    colours = {f"accent{n}": each for n, each in enumerate(CATEGORIES[:6], 1)} | {"dk2": "#17324d"}
    xml = theme.blob.decode().replace('latin typeface="Calibri"', 'latin typeface="Arial"')
    for name, colour in colours.items():
        xml = re.sub(rf'(<a:{name}>\s*<a:srgbClr val=")\w+', rf"\g<1>{colour[1:].upper()}", xml)
    theme._blob = xml.encode()
    return deck
