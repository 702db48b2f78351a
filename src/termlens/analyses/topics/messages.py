"""What the Topics panel sends to the page."""

from collections.abc import Collection
from typing import Required, TypedDict

from termlens.engine.messages import Figure
from termlens.engine.model import FitNote
from termlens.engine.paging import TableData
from termlens.topics.settings import TopicOptions


class Quote(TypedDict):
    row: int
    text: str


class Topic(TypedDict):
    name: str
    given: str
    colour: str
    terms: Collection[str]
    opposite: Collection[str]
    documents: int
    share: float | None
    sentiment: float | None
    scored: int
    passages: list[Quote]


class CardsContent(TypedDict):
    cards: list[Topic]
    unplaced: int
    picked: int | None
    term: str | None


class TopicRow(TypedDict):
    number: int


class PickableRow(TopicRow):
    picked: bool


class TermRow(TypedDict):
    term: str


class ScoreRange(TypedDict):
    topic: int
    low: float
    high: float


class MapContent(TypedDict):
    figure: Figure
    names: Collection[str]
    axes: list[int]
    ranges: list[ScoreRange]
    colours: list[tuple[str, str]]
    colour: str
    problem: str | None
    drawn: int
    total: int
    table: TableData[PickableRow | TermRow]
    term: str | None
    near: list[str]


class ClustersContent(TypedDict):
    figure: Figure
    table: TableData[PickableRow]


class LinkRow(TermRow):
    other: str


class NetworkContent(TypedDict):
    figure: Figure
    table: TableData[LinkRow]
    chosen: Collection[str]


class ScreeContent(TypedDict):
    figure: Figure
    explained: float
    kept: int
    table: TableData[TopicRow]


class Limits(TypedDict):
    topics: int
    clusters: int


class Controls(TypedDict):
    settings: TopicOptions
    k: int
    limits: Limits


class View(TypedDict, total=False):
    cards: CardsContent
    map: MapContent
    clusters: ClustersContent
    network: NetworkContent
    scree: ScreeContent


class TopicsContent(Controls, View, total=False):
    fit: Required[FitNote]
    problem: str
    notes: Collection[str]
    names: Collection[str]
    lost: list[str]
    documents: int
    placeable: int
    listed: int
    selected: int
    weighted: bool
