"""What the banner table sends to the page."""

from collections.abc import Collection
from typing import Literal, TypedDict

from termlens.engine.paging import Base, TableData

RowKind = Literal["net", "member", "single", "none"]  # a member is a code within a net


class BannerHead(Base):
    column: str
    group: str
    letter: str  # the total has none
    picked: bool


class BannerRow(TypedDict):
    """Each list has an entry for each head."""

    name: str
    kind: RowKind
    picked: bool
    shares: list[str]
    letters: list[str]
    documents: list[int]


class BannerView(TypedDict):
    title: str
    heads: Collection[BannerHead]
    bases: list[tuple[str, list[int]]]
    table: TableData[BannerRow]
    notes: list[str]
