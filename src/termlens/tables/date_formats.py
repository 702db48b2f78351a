"""Where the year, month, day and time stand in one way of spelling a date.

A *shape* is a date in lower case with each digit written as 0, such as ``00 march 0000``. A column
has few shapes, so each is read once here and the digits of all rows are then picked up together.
"""

import re
from dataclasses import dataclass, field

_MONTHS = (  # English, French, German, Spanish, Italian, Portuguese and Dutch
    "january janvier januar jänner enero gennaio janeiro januari",
    "february février fevrier februar febrero febbraio fevereiro februari",
    "march mars märz maerz mrz marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre decembre dezember diciembre dicembre dezembro",
)
_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday "
    "lundi mardi mercredi jeudi vendredi samedi dimanche "
    "montag dienstag mittwoch donnerstag freitag samstag sonntag "
    "lunes martes miércoles jueves viernes sábado domingo"
)
_FILLERS = "st nd rd th of the at on de del er le à um uhr t"
_ZONE_HOURS = {
    0: "z ut utc gmt wet",
    1: "bst cet west",
    2: "cest eet",
    3: "eest msk",
    8: "awst hkt sgt",
    9: "jst kst",
    10: "aest",
    11: "aedt",
    12: "nzst",
    13: "nzdt",
    -4: "edt",
    -5: "est cdt",
    -6: "cst mdt",
    -7: "mst pdt",
    -8: "pst akdt",
    -9: "akst",
    -10: "hst",
}
_SUMMER_ZONE = re.compile(r"bst|[wce]est|.+dt")
_SHORTEST_NAME = 3


def _abbreviations(names: str) -> set[str]:
    return {name[:end] for name in names.split() for end in range(_SHORTEST_NAME, len(name) + 1)}


_MONTH_NUMBERS = {
    word: number
    for number, names in enumerate(_MONTHS, 1)
    for word in _abbreviations(names) - {"jui"}  # juin or juillet
}
_IGNORED = _abbreviations(_WEEKDAYS) | set(_FILLERS.split())
_ZONES = {name: hours for hours, names in _ZONE_HOURS.items() for name in names.split()}

_TIME = re.compile(
    r"""(?<!0)(?P<hour>00?)
    (?: (?: [:h] | (?<=0t00) ) (?P<minute>00) (?: :? (?P<second>00) (?:[.,]0+)? )? (?!0)
      | (?=\s*[ap]\.?m\b) )
    (?: \s* (?P<half>[ap]) \.?m\b\.? )?
    (?: \s* (?P<zone>[a-z]+/[a-z_/]+ | [a-z]{1,5}\b) )?
    (?: \s* (?P<sign>[+-]) (?P<zone_hour>00?) (?: :? (?P<zone_minute>00) )? (?!0|[-/.]0) )?
    (?: \s* [(\[] [^0]* [)\]] )?""",
    re.VERBOSE,
)
_PARTS = re.compile(r"0+|[^\W\d_]+")
_PUNCTUATION = re.compile(r"[\w\s,./:'’-]*")

Span = tuple[int, int]


@dataclass
class Layout:
    """``digits`` gives each numbered part's place in bytes; ``fixed`` what words have settled.

    ``first`` and ``other`` are a day and a month whose order the spelling does not show.
    """

    digits: dict[str, Span] = field(default_factory=dict)
    fixed: dict[str, int] = field(default_factory=dict)


def layout_of(shape: str) -> Layout | None:
    """How to read dates of this shape, or ``None`` if it is not that of a date."""
    layout = Layout()
    rest = _take_time(shape, layout)
    if not _PUNCTUATION.fullmatch(rest):
        return None
    numbers: list[Span] = []
    for part in _PARTS.finditer(rest):
        word = part.group()
        if word[0] == "0":
            numbers.append(part.span())
        elif word in _MONTH_NUMBERS:
            layout.fixed["month"] = _MONTH_NUMBERS[word]  # the last, as "mar" is also a weekday
        elif word not in _IGNORED and word != "q":
            return None
    if "month" in layout.fixed:
        places = _beside_month_name(numbers)
    else:
        places = _quarter(rest, numbers) if "q" in rest else _all_numbers(numbers)
    if not places:
        return None
    if "first" in places:
        layout.fixed["separator"] = ord(rest[places["first"][1]])
    layout.digits = {
        name: (len(shape[:start].encode()), len(shape[:end].encode()))
        for name, (start, end) in (layout.digits | places).items()
    }
    return layout


def _take_time(shape: str, layout: Layout) -> str:
    """Note the time of day and its zone, and return the shape with them blanked."""
    if not (time := _TIME.search(shape)):
        return shape
    for name in ("hour", "minute", "second", "zone_hour", "zone_minute"):
        if time[name]:
            layout.digits[name] = time.span(name)
    if time["half"]:
        layout.fixed["half"] = 1 if time["half"] == "a" else 2
    if time["sign"]:
        layout.fixed["zone_sign"] = 1 if time["sign"] == "+" else -1
    elif time["zone"] in _ZONES:
        layout.fixed |= {"zone_sign": 1, "zone_hour": _ZONES[time["zone"]]}
        layout.fixed["summer"] = bool(_SUMMER_ZONE.fullmatch(time["zone"]))
    end = time.start("zone") if time["zone"] in _MONTH_NUMBERS else time.end()
    return shape[: time.start()] + " " * (end - time.start()) + shape[end:]


def _widths(numbers: list[Span]) -> list[int]:
    return [end - start for start, end in numbers]


def _year(span: Span) -> dict[str, Span]:
    return {"year" if span[1] - span[0] == 4 else "short_year": span}


def _beside_month_name(numbers: list[Span]) -> dict[str, Span]:
    match _widths(numbers):
        case [4]:
            return _year(numbers[0])
        case [4, 1 | 2]:
            return _year(numbers[0]) | {"day": numbers[1]}
        case [1 | 2, 2 | 4]:
            return _year(numbers[1]) | {"day": numbers[0]}
    return {}


def _quarter(shape: str, numbers: list[Span]) -> dict[str, Span]:
    match _widths(numbers):
        case [4, 1] if "q0" in shape:
            return _year(numbers[0]) | {"quarter": numbers[1]}
        case [1, 2 | 4]:
            return _year(numbers[1]) | {"quarter": numbers[0]}
    return {}


def _all_numbers(numbers: list[Span]) -> dict[str, Span]:
    match _widths(numbers):
        case [4] | [4, 1 | 2] | [4, 1 | 2, 1 | 2]:
            return dict(zip(("year", "month", "day"), numbers, strict=False))
        case [1 | 2, 4]:
            return {"month": numbers[0], "year": numbers[1]}
        case [1 | 2, 1 | 2, 2 | 4]:
            return _year(numbers[2]) | {"first": numbers[0], "other": numbers[1]}
        case [6 | 8 | 12 | 14]:  # run together, year first
            start, end = numbers[0]
            pairs = [(at, at + 2) for at in range(start + 4, end, 2)]
            names = ("month", "day", "hour", "minute", "second")
            return {"year": (start, start + 4)} | dict(zip(names, pairs, strict=False))
    return {}
