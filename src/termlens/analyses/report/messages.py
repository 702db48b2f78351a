"""What the Report panel sends to the page."""

from typing import TypedDict

from termlens.engine.messages import Figure


class ShownQuote(TypedDict):
    row: int
    text: str
    reason: str


class ShownPage(TypedDict):
    """``title`` and ``comment`` are the analyst's, and ``heading`` stands in for a blank title."""

    id: str
    heading: str
    title: str
    comment: str
    problem: str | None
    findings: list[str]
    chart: Figure | None
    columns: list[str]
    rows: list[list[str]]
    quotes: list[ShownQuote]
    can_swap: bool
    can_restore: bool


class ReportContent(TypedDict):
    """``selection`` is the report's and ``on_screen`` the explorer's, in words; blank is all."""

    heading: str
    title: str
    selection: str
    on_screen: str
    pinned: bool
    pages: list[ShownPage]
