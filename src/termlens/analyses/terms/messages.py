"""What the Terms panel sends to the page."""

from typing import TypedDict

from termlens.analyses.terms.lists import ListName
from termlens.analyses.terms.synonyms import Synonyms
from termlens.charts.cloud import Cloud
from termlens.engine.paging import TableData
from termlens.text.rules import Stemming, Weighting


class Settings(TypedDict):
    stemming: Stemming
    ngrams: int
    bridge_stop_words: bool
    markers: bool
    min_docs: float
    weighting: Weighting
    keep_private: bool
    keep_links: bool


class TermRow(TypedDict):
    term: str


class PhraseRow(TypedDict):
    phrase: str


class SpellingRow(TypedDict):
    word: str


class Line(TypedDict):
    row: int
    at: int
    before: str
    match: str
    after: str


class ContextData(TypedDict):
    lines: list[Line]
    total: int
    page: int
    size: int


class ListsData(TypedDict):
    text: str
    sizes: dict[ListName, int]


class Imported(TypedDict):
    added: int
    removed: list[str]


class View(TypedDict, total=False):
    problem: str
    term: str | None
    forms: list[str]
    phrase: str | None
    terms: TableData[TermRow]
    phrases: TableData[PhraseRow]
    spellings: TableData[SpellingRow]
    synonyms: Synonyms
    names: TableData[PhraseRow]
    cloud: Cloud
    centre: float | None
    colour: str | None
    columns: list[str]
    context: ContextData
    lists: ListsData


class TermsContent(View):
    settings: Settings
