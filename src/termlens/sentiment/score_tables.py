"""Tables of terms and values, with a header or without, from a file or pasted."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from termlens.core.cells import unprotect
from termlens.core.inputs import check_choice
from termlens.core.sheets import at_line, cells, header, lines, untitled
from termlens.sentiment.lists import LISTS, MAX_FACTOR, MAX_SCORE, Entry, Lists, checked_term
from termlens.sentiment.scales import NUMBER, UNGRADED_SCORE, Scores, number_in, repeated

REMOVED = "removed"  # in place of a list, for a built-in's term that the user took out
SAMPLE_LINES = 50
SIGNS = {"positive": 1, "pos": 1, "negative": -1, "neg": -1, "neutral": 0}

# Names of columns, the surest first.
TERM_NAMES = (
    *("term", "word", "phrase", "token", "lemma", "keyword", "expression", "entry", "text"),
    *("wort", "begriff", "mot", "terme", "palabra", "término", "parola", "palavra", "woord"),
)
_VALUE_NAMES = ("value", "score", "sentiment", "polarity", "valence", "weight", "rating", "mean")
# What is left of a cell that a spreadsheet ran as a formula, or could not encode.
_SPOILED = re.compile(r"#(?:NAME\?|VALUE!|REF!|ERROR!|DIV/0!|NUM!)|Err:5\d\d|\?+")
_SPACED_NUMBERS = re.compile(rf"(\D{{1,200}}?) ++({NUMBER.pattern})(?: +{NUMBER.pattern})+")
_FIGURES = re.compile(r"\W*\d[\d\We]*")  # meant as a number, even if it cannot be read as one
_SCORED_LINE = re.compile(rf'(?!"?# ).*?[\t,;] *"?{NUMBER.pattern}"?(?:[\t,;].*)?')
_SPLIT_NUMBER = "A comma splits the number. Write it with a point, as in 1.5."

Row = tuple[str, str, str, str]  # term, list, value and mark, as written


@dataclass(frozen=True)
class _Columns:
    """Where each part of an entry stands in a row of ``width`` cells."""

    delimiter: str
    width: int
    term: int
    value: int
    kind: int | None = None
    sign: int | None = None  # says positive or negative
    mark: int | None = None
    less: int | None = None  # a negative score, to be taken from the positive one


@dataclass
class ScoreTable:
    scores: Scores
    modifiers: Lists = field(default_factory=Lists)
    names_lists: bool = False
    is_labelled: bool = False  # with words such as "positive" for scores
    heading: str = ""  # of the scores
    marks_heading: str = ""
    marked: frozenset[str] = frozenset()
    doubts: tuple[str, ...] = ()


def named_place(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """The column that has one of some names, singular or plural."""
    singular = [name.removesuffix("s").replace("entrie", "entry") for name in names]
    return next((singular.index(name) for name in wanted if name in singular), None)


def is_header(text: str) -> bool:
    """Whether the first line names a column of terms, and another."""
    names = [name for name in header(text)[0] if name]
    has_values = any(map(NUMBER.fullmatch, names)) or (len(names) == 2 and names[1] in SIGNS)
    return len(names) > 1 and not has_values and named_place(names, TERM_NAMES) is not None


def without_title(text: str) -> str:
    """``text`` with any title above its header, or else above its first score, made blank."""
    text = untitled(text, is_header)
    if is_header(text) or text.lstrip().startswith("%"):  # LIWC's categories are no title
        return text
    return untitled(text, lambda line: _SCORED_LINE.fullmatch(line[:500]))


def names_lists(text: str) -> bool:
    return is_header(text) and "list" in header(text)[0]


def read_table(
    text: str, name: str, *, into: str = "sentiment", is_file: bool = False
) -> ScoreTable:
    """Entries that name no list go ``into`` one. A file's header may have any names."""
    check_choice("into", into, LISTS)
    table, (names, delimiter) = ScoreTable(Scores(name)), header(text)
    sample = [line for _, line in islice(lines(text), SAMPLE_LINES)]
    has_header = is_header(text) and (into != "negator" or names_lists(text))
    if is_file and not has_header and _is_other_header(sample):
        has_header, table.doubts = (
            True,
            (f"The first line, {sample[0]!r:.60}, is taken as a header.",),
        )
    if has_header and len(names) > 1:
        columns = _columns(_split(sample[1:], delimiter), delimiter, names)
        table.heading = names[columns.value]
        table.marks_heading = "" if columns.mark is None else names[columns.mark]
        table.names_lists = columns.kind is not None
        _fill(table, text, 1, lambda line: _row(line, columns), into)
    else:
        _fill(table, text, int(has_header), _headerless(sample[has_header:], into), into)
    return table


def _fill(table: ScoreTable, text: str, skip: int, row_of: Callable[[str], Row], into: str) -> None:
    found: dict[str, tuple[Entry, int]] = {}
    marked, graded = set(), False
    for number, line in islice(lines(text), skip, None):
        with at_line(table.scores.name, number, line):
            written, kind, value, mark = row_of(line)
            if not (written or kind or value):
                continue
            term = checked_term("The line", unprotect(written))
            entry = _entry(kind.lower().removesuffix("s") or into, value)
            first, earlier = found.setdefault(term, (entry, number))
            if first != entry and {first[0], entry[0]} != {"sentiment"}:
                raise repeated(term, earlier)
        if entry[0] == "sentiment":
            table.scores.add(term, entry[1] or 0.0, number, line)
            graded |= value.lower() not in SIGNS
        if mark or entry[0] == REMOVED:
            marked.add(term)
        table.names_lists |= bool(kind)
    factors = {t: value or 0.0 for t, ((kind, value), _) in found.items() if kind == "intensifier"}
    negators = frozenset(term for term, ((kind, _), _) in found.items() if kind == "negator")
    table.modifiers, table.marked = Lists({}, factors, negators), frozenset(marked)
    table.is_labelled = bool(table.scores.given) and not graded


def _entry(kind: str, text: str) -> Entry:
    if kind in ("negator", REMOVED):
        if text:
            raise ValueError(
                "A negator or a removed term has no value. Remove the value, or change the list."
            )
        return kind, None
    value = number_in(text)
    if kind == "intensifier":
        if value is None or not 0 <= value <= MAX_FACTOR:
            raise ValueError(f"Give the term and then a factor from 0 to {MAX_FACTOR}.")
    elif kind != "sentiment":
        raise ValueError("The list must be sentiment, intensifier or negator.")
    elif text.lower() in SIGNS:
        value = float(SIGNS[text.lower()] * UNGRADED_SCORE)
    elif value is None:
        raise ValueError(f"Give the term and then a score from -{MAX_SCORE} to {MAX_SCORE}.")
    return kind, value


def _is_other_header(sample: list[str]) -> bool:
    """Whether the first line has names where all the others have a value."""
    pieces = [re.split(r'[\t;, "]+', line.strip(' \t;,"').lower()) for line in sample]
    valued = [
        any(NUMBER.fullmatch(p) or p in (*SIGNS, "negator") for p in row[1:]) for row in pieces
    ]
    return len(sample) > 1 and len(pieces[0]) > 1 and not valued[0] and all(valued[1:])


def _split(sample: list[str], delimiter: str) -> list[list[str]]:
    rows = []
    for line in sample:
        with suppress(ValueError):  # it is reported when its turn comes
            rows.append([cell.strip().lower() for cell in cells(line, delimiter)])
    return [row for row in rows if any(row)]


def _mostly(rows: list[list[str]], test: Callable[[str], object]) -> list[int]:
    """The columns in which most rows pass a test."""
    return [
        place
        for place in range(min(max(map(len, rows), default=0), SAMPLE_LINES))
        if 2 * sum(bool(test(row[place])) for row in rows if place < len(row)) > len(rows)
    ]


def _columns(rows: list[list[str]], delimiter: str, names: Sequence[str] = ()) -> _Columns:
    """The columns, by their names where those are known and otherwise by what they hold."""
    numbers, signs = _mostly(rows, _FIGURES.fullmatch), _mostly(rows, SIGNS.__contains__)
    width = len(names) or min(map(len, rows))
    term = named_place(names, TERM_NAMES)
    if term is None:
        term = next((at for at in range(width) if at not in numbers + signs), 0)
    kind = named_place(names, ["list"])
    named = [at for wanted in _VALUE_NAMES for at, name in enumerate(names) if wanted in name]
    exact = [names.index(name) for name in ("value", "score") if name in names]
    later = [at for at in numbers if at > term]
    choices = [*exact, *(at for at in named if at in numbers), *later, *signs, *named, *numbers]
    others = (at for at in (*choices, *range(width)) if at not in (term, kind) and at < width)
    value = next(others, width - 1)
    sign = next((at for at in signs if at not in (term, value)), None)
    mark = next((at for at, name in enumerate(names) if name.startswith("edited from ")), None)
    sides = {names[at][:3]: at for at in numbers if at < len(names)}
    if {"pos", "neg"} <= sides.keys() and not exact:
        return _Columns(delimiter, width, term, sides["pos"], less=sides["neg"])
    return _Columns(delimiter, width, term, value, kind, sign, mark)


def _row(line: str, columns: _Columns) -> Row:
    row = cells(line, columns.delimiter)
    if len(row) == 1 and columns.kind is not None:
        # A spreadsheet that splits on semicolons has kept the whole line in one cell.
        row = row[0].rsplit(",", columns.width - 1)
    term, kind, value, mark, sign, less, after = (
        "" if place is None or place >= len(row) else row[place].strip()
        for place in (
            *(columns.term, columns.kind, columns.value),
            *(columns.mark, columns.sign, columns.less, columns.value + 1),
        )
    )
    is_last = columns.value == columns.width - 1 or columns.value + 1 == columns.mark
    if is_last and after.isdecimal() and columns.delimiter == ",":
        raise ValueError(_SPLIT_NUMBER)
    if _SPOILED.fullmatch(term):
        raise ValueError(
            "A spreadsheet has spoiled this term. Type it again after an apostrophe, "
            'and save as "CSV UTF-8".'
        )
    if SIGNS.get(sign.lower()) == -1 and value[:1].isdecimal():  # a strength, with its sign apart
        value = "-" + value
    if (taken := number_in(less)) and (given := number_in(value)) is not None:
        value = f"{given - abs(taken):.6f}"
    return term, kind, value, mark


def _headerless(sample: list[str], into: str) -> Callable[[str], Row]:
    """How to read lines that have no header: as a table, if they have further columns."""
    for delimiter in "\t;,":
        rows = _split(sample, delimiter)
        is_wide = rows and all(len(row) > 2 for row in rows)
        has_values = _mostly(rows, lambda cell: NUMBER.fullmatch(cell) or cell in SIGNS)
        if is_wide and has_values and not any(cell in LISTS for row in rows for cell in row[1:]):
            columns = _columns(rows, delimiter)
            return lambda line: _row(line, columns)
        if 2 * sum(len(row) > 1 for row in rows) > len(rows):
            break
    if all(_SPACED_NUMBERS.fullmatch(line.strip()) for line in sample) and (
        len(sample) > 1 or "." in "".join(sample)
    ):
        return lambda line: _typed(_SPACED_NUMBERS.sub(r"\1\t\2", line.strip(), count=1), into)
    return lambda line: _typed(line, into)


def _typed(line: str, into: str) -> Row:
    """A term, perhaps a list and a value, parted in any usual way."""
    line = line.strip()
    if not line.strip("\t;,"):
        return "", "", "", ""
    for delimiter in "\t;, ":
        rest, _, value = (part.strip() for part in line.rpartition(delimiter))
        if delimiter == "," and re.search(r"\s[-+−]?\d+$", rest) and value.isdecimal():
            continue  # a decimal comma, as in "very 1,5"
        if rest and value.lower() == "negator":
            return _unquoted(rest), "negator", "", ""
        term, _, before = (part.strip() for part in rest.rpartition(delimiter))
        if term and delimiter != " " and before.lower() in LISTS:
            return _unquoted(term), before, value, ""
        if delimiter != " " and NUMBER.fullmatch(before) and any(map(str.isalpha, term)):
            if delimiter == "," and value.isdecimal() and "." not in before:
                raise ValueError(_SPLIT_NUMBER)
            row = [cell.strip() for cell in line.split(delimiter)]  # it has further columns
            at = next(at for at in range(1, len(row)) if NUMBER.fullmatch(row[at]))
            return _unquoted(delimiter.join(row[:at])), "", row[at], ""
        is_value = NUMBER.fullmatch(value) or (value.lower() in SIGNS and delimiter != " ")
        if (
            rest
            and (is_value or not value or delimiter == "\t")
            and (into, delimiter) != ("negator", " ")
        ):
            return _unquoted(rest), "", value, ""
    return _unquoted(line), "", "", ""


def _unquoted(term: str) -> str:
    is_quoted = len(term) > 2 and term[0] == term[-1] == '"'
    return term[1:-1].replace('""', '"') if is_quoted else term
