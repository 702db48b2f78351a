"""What the Sentiment, Features and Lexicon panels send to the page."""

from collections.abc import Collection
from typing import Literal, NotRequired, TypedDict

from termlens.analyses.sentiment.filters import Group, Side
from termlens.analyses.terms.synonyms import Synonyms
from termlens.engine.messages import Figure
from termlens.engine.paging import Base, TableData


class Coverage(TypedDict):
    notes: list[str]


class ScoredTerm(Base):
    term: str
    score: float
    count: int
    mean: float | None
    total: float


class ScoredTerms(TypedDict):
    terms: TableData[ScoredTerm]
    term: str | None
    weighted: bool


class GroupRow(Base):
    group: Group
    mean: float | None


class SummaryView(ScoredTerms):
    groups: TableData[GroupRow]
    group: Group | None
    histogram: Figure


class ScoreRow(TypedDict):
    row: int
    text: str
    score: float | None
    positive_sum: float | None
    positive_mean: float | None
    negative_sum: float | None
    negative_mean: float | None
    steps: dict[str, list[str]]  # the arithmetic of each of those five


class DocumentsView(TypedDict):
    table: TableData[ScoreRow]
    row: int | None


class Level(Base):
    rating: str
    low: float
    high: float


class Queue(TypedDict):
    side: Side
    label: str
    documents: int
    picked: bool


class Correlation(TypedDict):
    pearson: float
    documents: int
    unscored: int
    notes: Collection[str]
    chart: Figure
    levels: TableData[Level]
    bars: list[Level]
    level: str | None
    queues: list[Queue]


class AgreementView(TypedDict):
    rating: str | None
    columns: list[str]
    problem: NotRequired[str]
    result: NotRequired[Correlation]


class LexiconChoice(TypedDict):
    coverage: Coverage
    base: str | None
    bases: list[tuple[str, str]]


class SentimentContent(LexiconChoice):
    rules: Literal["context", "basic"]
    aggregate: Literal["mean", "minmax"]
    feature: str | None
    weighted: bool
    summary: NotRequired[SummaryView]
    documents: NotRequired[DocumentsView]
    agreement: NotRequired[AgreementView]


class FeatureRow(Base):
    feature: str
    scored: int
    mean: float | None
    positive: int
    negative: int


class FeatureGroup(TypedDict):
    name: str
    terms: Collection[str]


class FeatureList(TypedDict):
    table: TableData[FeatureRow]
    chart: Figure
    charted: Collection[str]
    weighted: bool
    groups: list[FeatureGroup]
    synonyms: Synonyms | None
    columns: Collection[str]


class AboutFeature(ScoredTerms):
    mean: float | None
    base: Base
    documents: dict[Group, int]


class FeaturesContent(TypedDict):
    coverage: Coverage
    feature: str | None
    found: FeatureList
    about: NotRequired[AboutFeature]


class EntryRow(TypedDict):
    term: str
    value: NotRequired[float | None]


class EntriesView(TypedDict):
    table: TableData[EntryRow]


class ProposalRow(TypedDict):
    term: str
    score: float


class ProposalsView(TypedDict, total=False):
    table: TableData[ProposalRow]
    dismissed: int
    unscored: list[str]
    known: int
    install: str
    problem: str


class CategoryRow(TypedDict):
    category: str


class CategoriesView(TypedDict):
    table: TableData[CategoryRow]
    picked: str | None
    measure: Literal["count", "proportion"]


class Effect(TypedDict):
    label: str
    moved: int


class LexiconContent(LexiconChoice):
    changes: int
    effect: Effect | None
    term: str | None
    view: EntriesView | ProposalsView | CategoriesView
