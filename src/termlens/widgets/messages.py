"""What the toolbar, its menus and the document browser send to the page."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

from termlens.analyses.compare.filters import Contains, HasValue, InDates, InRange
from termlens.analyses.compare.options import Trouble
from termlens.analyses.sentiment.edits import ListName
from termlens.engine.languages import LanguageCount
from termlens.engine.paging import TableData
from termlens.engine.passages import Passage
from termlens.engine.state import Role
from termlens.engine.table import Kind
from termlens.engine.variable_filters import Between
from termlens.tables.choices import Choices

ColumnFilter = Contains | HasValue | InDates | InRange


class NonAnswersData(TypedDict):
    count: int
    wordings: Collection[tuple[str, int]]
    entries: Collection[str]
    builtIn: bool


class Chip(TypedDict):
    slot: str
    label: str


class LanguageData(TypedDict):
    code: str
    choices: list[tuple[str, str]]
    byRow: bool
    mixed: bool
    counts: list[LanguageCount]


class ToolbarContent(TypedDict):
    rows: int
    documents: int
    nonAnswers: NonAnswersData
    search: str
    chips: list[Chip]
    roles: dict[Role, str | None]
    questions: Collection[str]
    kinds: dict[str, Kind]
    labels: Mapping[str, str]
    language: LanguageData
    note: str | None
    done: list[str]
    undone: list[str]
    selected: NotRequired[int]
    weighted: NotRequired[float]
    problem: NotRequired[str]


class ShareContent(TypedDict):
    narrowed: bool


class ValueRow(TypedDict):
    value: str
    ticked: bool


class ResultRow(TypedDict):
    place: int
    ticked: bool


class Fields(TypedDict, total=False):
    results: TableData[ResultRow]
    range: Between
    column: str
    kind: Kind
    active: ColumnFilter | None
    values: TableData[ValueRow]
    limits: Sequence[float] | Sequence[str]
    notes: Collection[str]


class FiltersContent(Fields, Trouble):
    columns: list[str]
    found: list[tuple[str, str]]  # keys and titles


class Reading(TypedDict):
    at: int
    match: int | None
    previous: int | None
    next: int | None


class Text(TypedDict):
    words: int
    matches: int
    passages: list[Passage]
    reading: NotRequired[Reading]


class Document(Text):
    row: int
    score: float | None
    steps: list[str]
    caption: str
    outcome: str
    detail: object  # from the lens


class DocumentsContent(TypedDict):
    documents: list[Document]
    total: int
    page: int
    size: int
    readingPage: int
    order: str
    orders: list[tuple[str, str]]
    filters: list[str]
    unscored: str | None
    lens: str | None
    marks: Literal["match", "sentiment", "contribution"] | None
    strata: list[str]


class Entry(TypedDict):
    term: str
    words: int
    others: list[str]
    list: ListName | None
    value: float | None
    parts: NotRequired[Sequence[str]]


class HeaderRows(TypedDict):
    skip_rows: int
    header_rows: int


class OpenTableContent(TypedDict):
    accept: str
    encodings: Mapping[str, str]
    most: HeaderRows


class Offered(TypedDict, total=False):
    sheet: str | None
    encoding: str | None
    skip_rows: int | None
    header_rows: int | None


class PreviewColumn(TypedDict):
    name: str
    label: str | None
    kind: Kind
    cells: list[str]


class Preview(TypedDict):
    name: str
    choices: Choices  # the reader's corrections
    found: Offered
    sheets: list[str]
    top: list[tuple[int, list[str]]]
    notes: Collection[str]
    problem: str | None
    rows: NotRequired[int]
    width: NotRequired[int]
    questions: NotRequired[list[str]]
    columns: NotRequired[list[PreviewColumn]]
