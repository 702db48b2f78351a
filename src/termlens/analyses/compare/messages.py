"""What the Compare panel sends to the page."""

from collections.abc import Collection
from typing import NotRequired, TypedDict

from termlens.analyses.compare.banner_messages import BannerView
from termlens.analyses.compare.options import CompareOptions, Trouble
from termlens.compare.shading import Shaded
from termlens.compare.trends import Period
from termlens.engine.messages import Figure
from termlens.engine.paging import Base, TableData


class Estimate(TypedDict):
    estimate: float | None
    low: float | None
    high: float | None


class TermRow(TypedDict):
    term: str


class Group(Base):
    group: str


class DependenceNotes(TypedDict):
    dependence: NotRequired[Collection[str]]  # how copies, templates and units were counted


class MarkedRow(TermRow):
    explained_by: str | None


class MarkedView(DependenceNotes):
    groups: list[str]
    group: Group
    rest: Base
    marked: int
    stand_ins: list[str]
    chart: Figure
    table: TableData[MarkedRow]


class GroupRow(Base, Estimate):
    group: str
    with_text: NotRequired[int]


class MentionRow(Base):
    mention: str


class MeansView(DependenceNotes):
    title: str
    signed: bool
    overall: GroupRow
    partial: bool
    chart: Figure
    table: TableData[GroupRow]
    notes: NotRequired[Collection[str]]
    points: NotRequired[TableData[MentionRow]]
    no_points: NotRequired[str]


class CellRow(Group):
    item: str
    base: NotRequired[int]


class MapView(DependenceNotes):
    items: list[str]
    groups: list[str]
    partial: bool
    chart: Figure
    table: TableData[CellRow]


class PeriodRow(Group):
    period: str


class TimeView(TypedDict):
    title: str
    period: Period
    reach: int
    notes: Collection[str]
    item: str
    items: Collection[str]
    groups: list[str]
    partial: bool
    brushed: tuple[str, str] | None
    chart: Figure
    table: TableData[PeriodRow]


class ChangeRow(TermRow):
    documents_before: int
    documents_after: int


class Changed(DependenceNotes):
    noun: NotRequired[str]
    within: NotRequired[Estimate | None]
    rising: NotRequired[int]
    falling: NotRequired[int]
    means: NotRequired[Collection[float]]
    change: NotRequired[Estimate]
    chart: Figure | None
    table: TableData[ChangeRow]


class ChangesView(Changed):
    spans: list[tuple[str, str]]
    sizes: Collection[Base]


class Picks(TypedDict):
    group: str | None
    term: str | None
    tag: str | None


View = MarkedView | MeansView | MapView | BannerView | TimeView | ChangesView


class Columns(TypedDict):
    by: list[str]
    date: list[str]
    rating: list[str]


class CompareContent(Trouble):
    options: CompareOptions
    columns: Columns
    group_notes: Collection[str]
    numbers: list[tuple[str, str]]  # keys and titles
    kinds: list[tuple[str, str]]
    term: str | None
    feature: str | None
    weighted: bool
    shaded: Collection[Shaded]
    picked: Picks
    shown: NotRequired[View]
