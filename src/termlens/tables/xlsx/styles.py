"""A workbook's cell formats, numbered as they are first used."""

from threading import Lock

from termlens.tables.xlsx.contents import Style
from termlens.tables.xlsx.markup import MAIN, counted, element

FONT_SIZE = 11  # points
FIRST_OWN_FORMAT = 164  # lower numbers are Excel's built-in number formats


class _Numbered(dict[str, int]):
    def __missing__(self, key: str) -> int:
        return self.setdefault(key, len(self))


class Styles:
    def __init__(self) -> None:
        self._fonts, self._borders, self._number_formats = _Numbered(), _Numbered(), _Numbered()
        # Excel reserves the first two fills.
        self._fills = _Numbered({_fill("none"): 0, _fill("gray125"): 1})
        self._formats = _Numbered()
        self._known: dict[tuple[object, ...], int] = {}
        self._lock = Lock()
        self.number({})

    def number(self, style: Style) -> int:
        with self._lock:
            if (key := tuple(style.items())) not in self._known:
                self._known[key] = self._formats[self._format(style)]
            return self._known[key]

    def xml(self) -> str:
        codes = [
            element("numFmt", numFmtId=FIRST_OWN_FORMAT + at, formatCode=code)
            for code, at in self._number_formats.items()
        ]
        parts = [
            counted("numFmts", codes),
            counted("fonts", [*self._fonts]),
            counted("fills", [*self._fills]),
            counted("borders", [*self._borders]),
            counted("cellStyleXfs", [element("xf", numFmtId=0, fontId=0, fillId=0, borderId=0)]),
            counted("cellXfs", [*self._formats]),
            counted("cellStyles", [element("cellStyle", name="Normal", xfId=0, builtinId=0)]),
        ]
        return element("styleSheet", "".join(parts), xmlns=MAIN)

    def _format(self, style: Style) -> str:
        code, colour = style.get("num_format"), style.get("bg_color")
        alignment = {
            "horizontal": style.get("align"),
            "vertical": style.get("valign"),
            "wrapText": style.get("text_wrap") or None,
            "indent": style.get("indent") or None,
        }
        applied = ("NumberFormat", "Font", "Fill", "Border", "Alignment")
        return element(
            "xf",
            element("alignment", **alignment) if any(alignment.values()) else "",
            numFmtId=FIRST_OWN_FORMAT + self._number_formats[code] if code else 0,
            fontId=self._fonts[_font(style)],
            fillId=self._fills[_fill("solid", colour)] if colour else 0,
            borderId=self._borders[_border(style)],
            xfId=0,
            quotePrefix=style.get("quote_prefix") or None,
            **{f"apply{part}": True for part in applied},
        )


def _colour(tag: str, colour: str | None) -> str:
    return element(tag, rgb=f"FF{colour[1:]}") if colour else ""


def _font(style: Style) -> str:
    parts = [
        "<b/>" * style.get("bold", False),
        "<i/>" * style.get("italic", False),
        element("sz", val=style.get("font_size", FONT_SIZE)),
        _colour("color", style.get("font_color")),
        '<name val="Calibri"/><family val="2"/>',
    ]
    return element("font", "".join(parts))


def _fill(pattern: str, colour: str | None = None) -> str:
    return element("fill", element("patternFill", _colour("fgColor", colour), patternType=pattern))


def _border(style: Style) -> str:
    def edge(side: str, is_drawn: bool | None, colour: str | None = None) -> str:
        line = _colour("color", colour) or '<color auto="1"/>'
        return element(side, line, style="thin") if is_drawn else element(side)

    left = edge("left", style.get("left"))
    bottom = edge("bottom", style.get("bottom"), style.get("bottom_color"))
    return element("border", f"{left}<right/><top/>{bottom}<diagonal/>")
