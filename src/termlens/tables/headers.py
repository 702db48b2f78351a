"""Tell further rows of a header from the first rows of data, and name the columns from them.

Qualtrics puts the wording and an import key under each name. SurveyMonkey, and people who merge
cells, put a question over its items. Others add units. No one sign marks them all, so each cell of
a doubtful row is weighed against the rest of its column.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from termlens.tables.columns import MISSING_MARKS

Row = Sequence[str]

MAX_NAME_WORDS = 3
MAX_WORDING = 1000  # characters
MAX_SUBHEADERS = 3
JUDGED_COLUMNS = 300
FEW_ROWS = 6  # fewer say nothing of which values a column repeats
HEADER_EVIDENCE = 2  # so one odd answer is never enough

NUMBER = re.compile(r"\s*[-+]?\d[\d.,\s]*+(?:[eE][-+]?\d+\s*)?")
_CODE = re.compile(
    r"(?a)[!-~]*?\d[!-~]*+|(?:[^\W\d]{3,9},? ){0,2}\d.{0,20}\d(?:[ .A-Z]{0,7}|[ap]m)"
)
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{6}")
_QUESTION = re.compile(
    r"(?i)[?？؟:：]\W{0,2}$|[?？؟] - |^(?:please )?(?:tell us|describe|rate|specify)\b|"
    r"^(?:please (?:explain|share|list) (?:why|your|any)|bitte \w+ sie|veuillez)\b"
)
_QUESTION_NUMBER = re.compile(r"(?i)(?:q|qid|v|f)\d\S*")
_UNIT = re.compile(r"(?i)[(\[].*[)\]]|[\W_]+|\d+ ?[-–] ?\d+|text|years|days|min|kg|km|cm|eur|usd")
_UNNAMED = re.compile(r"Unnamed: \d+(?:_level_\d+)?")  # as pandas saves a blank name
_IMPORT_KEY = re.compile(r"""\{\s*["']ImportId["']""")
# What survey tools write under a question that has no items.
_OPEN_ANSWER = re.compile(
    r"(?i)open[- ]ended response|offene antwort|réponse ouverte|respuesta abierta|"
    r"risposta aperta|resposta aberta|open antwoord|自由回答"
)
_ANSWER = re.compile(r"(?i)response|antwort|réponse|respuesta|risposta|resposta|antwoord|svar|回答")
_TITLE = re.compile(r"(?i)\b(?:20\d\d|survey|export(?:ed)?|report|umfrage|enquête|encuesta)\b")
_USUAL_NAME = re.compile(
    r"(?i)(?:.{0,12}[ _])?id|nr\.?|text|comments?|feedback|answer|review|verbatim|name|date|"
    r"rating|score|region|kommentar|commentaire|comentario"
)


def is_wordy(row: Row) -> bool:
    return any(
        len(cell.split(None, MAX_NAME_WORDS)) > MAX_NAME_WORDS or _UNSPACED.search(cell)
        for cell in row
    )


def has_usual_name(row: Row) -> bool:
    return any(_USUAL_NAME.fullmatch(cell.strip()) for cell in row)


def _is_title(row: Row) -> bool:
    """Whether a row is such as "Spring survey", with at most a date or the like beside it."""
    given = [cell for cell in row if cell.strip()]
    is_brief = len(given) <= 2 and not any(map(_asks, given)) and not has_usual_name(given)
    return is_brief and any(" " in cell and _TITLE.search(cell) for cell in given)


def cell_at(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def header_length(rows: Sequence[Row]) -> int:
    """How many of ``rows``, which start with a header, belong to it."""
    for at in range(1, min(len(rows), MAX_SUBHEADERS + 1)):
        if any(map(_IMPORT_KEY.match, rows[at])):
            return at + 1
    length = 1
    while length < min(len(rows), MAX_SUBHEADERS + 1):
        body = rows[MAX_SUBHEADERS + 1 :] if len(rows) > 2 * FEW_ROWS else rows[length + 1 :]
        if not _describes_columns(rows[length], rows[length - 1], body):
            break
        length += 1
    return length


def _describes_columns(row: Row, above: Row, body: Sequence[Row]) -> bool:
    given = [cell.strip() for cell in row if cell.strip()]
    if not given:
        return False
    if len(above) > 1 and not "".join(given).strip("-–—= "):  # a rule, or no units
        return True
    if any(map(_OPEN_ANSWER.fullmatch, given)) or (_is_title(above) and has_usual_name(row)):
        return True
    width = min(max(len(row), len(above)), JUDGED_COLUMNS)
    names = [_tidy(cell_at(above, at)) for at in range(width)]
    # Whether each column comes under the same question as the one before it.
    named = next((at for at, name in enumerate(names) if name), width)
    continues = [at > named and name in ("", names[at - 1]) for at, name in enumerate(names)]
    continues.append(False)
    evidence, over_numbers = 0.0, 0
    for at, name in enumerate(names):
        column = _Column([cell_at(each, at) for each in body])
        cell = cell_at(row, at)
        if at == 0 and name and column.is_identifier and column.oddness(cell) < 0:
            return False  # it has an id like any respondent's
        if not cell:
            evidence += column.is_identifier
        elif continues[at] or continues[at + 1]:
            evidence += column.likeness_to_item(cell) / (1 if continues[at] else 2)
        else:
            evidence += column.oddness(cell) + column.likeness_to_header(cell, name)
        over_numbers += bool(cell) and column.oddness(cell) == 1
    only_units = over_numbers == len(given) <= len(above) / 2
    return only_units or evidence >= HEADER_EVIDENCE


class _Column:
    """The first cells of a column, below any header."""

    def __init__(self, cells: list[str]) -> None:
        self.values = Counter(cell for cell in cells if cell.lower() not in MISSING_MARKS)
        self._has_rows = bool(cells)
        self._size = self.values.total()
        self._shapes = Counter(map(_shape, self.values.elements()))
        self._is_typed = self._shapes["words"] < self._size / 4
        self._is_prose = 2 * sum(is_wordy([each]) for each in self.values.elements()) > self._size
        self.is_identifier = self._is_typed and len(self.values) == len(cells) > 0

    def oddness(self, cell: str) -> float:
        """Above 0 for a cell that is unlike the others, and below for one just like them."""
        if cell.lower() in MISSING_MARKS:
            return 0
        if self._is_typed:
            shape = _shape(cell)
            is_usual = shape != "words" and self._shapes[shape]
            return -2 if is_usual or cell in self.values else 1
        if cell in self.values:
            return -2
        repeats = self._size >= max(FEW_ROWS, 2 * len(self.values))
        return 0.5 if repeats and not self._is_prose else 0

    def likeness_to_item(self, cell: str) -> float:
        """An item may be a number, and that of a tick box is just what its column repeats."""
        if self.values.keys() == {cell} or _ANSWER.fullmatch(cell):
            return 1
        if self.oddness(cell):
            return 2 if self.oddness(cell) > 0 else 0
        return 0.5 if self._has_rows and not is_wordy([cell]) else 0

    def likeness_to_header(self, cell: str, name: str) -> float:
        if cell in self.values or (_shape(cell) == "number" and self._is_typed):
            return 0
        if _ANSWER.fullmatch(cell) or _USUAL_NAME.fullmatch(cell) or _key(cell) == _key(name):
            return 1
        is_numbered = bool(_QUESTION_NUMBER.fullmatch(name))
        if _asks(cell) and 5 * sum(map(_asks, self.values)) <= len(self.values):
            return 1 + is_numbered
        is_terse = self._is_prose and len(cell.split()) <= 2
        return 0.5 if is_terse or (is_numbered and is_wordy([cell])) else 0


def _asks(cell: str) -> bool:
    return len(cell) < MAX_WORDING and bool(_QUESTION.search(cell))


def _shape(cell: str) -> str:
    if len(cell) > 80:
        return "words"
    return "number" if NUMBER.fullmatch(cell) else "code" if _CODE.fullmatch(cell) else "words"


def _key(cell: str) -> str:
    return "".join(filter(str.isalnum, cell)).casefold()


def _tidy(cell: str) -> str:
    name = " ".join(cell.replace("\ufeff", "").split())
    return "" if _UNNAMED.fullmatch(name) else name


def column_names(header: Sequence[Row], width: int) -> tuple[list[str], dict[str, str]]:
    """Distinct names from the rows of a header, and the wording of the columns that have one."""
    rows = [[_tidy(cell_at(row, at)) for at in range(width)] for row in header]
    rows = [row for row in rows if any(row) and not any(map(_IMPORT_KEY.match, row))]
    given, wording = rows[0] if rows else [""] * width, [""] * width
    for row in rows[1:]:
        if _names_the_columns(row, given):
            given = row
        else:
            given, more = _with_items(given, row)
            wording = [" ".join(filter(None, parts)) for parts in zip(wording, more, strict=True)]
    names: dict[str, str] = {}
    for position, (name, label) in enumerate(zip(given, wording, strict=True), 1):
        name = name or f"(column {position})"
        while name in names:
            name = f"{name} ({position})"
        names[name] = label
    return list(names), {name: label for name, label in names.items() if label}


def heads_items(above: Row, row: Row) -> bool:
    """Whether a full row cannot name the columns without the sparse one above it."""
    items = [cell.strip() for cell in row if cell.strip()]
    has_question = any(cell.strip().endswith(("?", "？")) for cell in above)
    return has_question or len(set(items)) < len(items) or any(map(_is_filler, items))


def _is_filler(cell: str) -> bool:
    return bool(_ANSWER.fullmatch(cell) or _OPEN_ANSWER.fullmatch(cell)) or not cell.strip("-–—= ")


def _names_the_columns(row: Row, above: Row) -> bool:
    """Whether a row has a short name for each column, under a mere title or group headings."""
    pairs = [(top, cell) for top, cell in zip(above, row, strict=True) if top or cell]
    if len({cell for _, cell in pairs}) < len(pairs) or any(_is_filler(cell) for _, cell in pairs):
        return False
    return _is_title(above) or (
        not is_wordy(row)
        and not any(map(_QUESTION_NUMBER.fullmatch, above))
        and not any(_asks(cell) or _asks(top) or _key(top) == _key(cell) for top, cell in pairs)
        and 2 * sum(bool(_UNIT.fullmatch(cell)) for _, cell in pairs) <= len(pairs)
        and (not all(top for top, _ in pairs) or len("".join(above)) > len("".join(row)))
    )


def _with_items(questions: Row, below: Row) -> tuple[list[str], list[str]]:
    """Names and wording: a question over several columns is joined to each of its items."""
    spread = list(questions)
    for at in range(1, len(spread)):
        if not spread[at] and below[at] and below[at - 1]:
            spread[at] = spread[at - 1]
    names, wording, start = [], [], 0
    for question, run in groupby(spread):
        items = below[start : (start := start + len(list(run)))]
        for item in items:
            adds = "" if _is_filler(item) or _key(item) == _key(question) != "" else item
            is_name = not question or len(items) > 1
            names.append(" - ".join(filter(None, (question, adds))) if is_name else question)
            wording.append("" if is_name else adds)
    return names, wording
