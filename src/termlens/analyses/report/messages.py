"""What the Report panel sends to the page."""

from typing import NotRequired, TypedDict

from termlens.engine.messages import Figure


class ShownQuote(TypedDict):
    row: int
    text: str
    reason: str


class Quoting(TypedDict):
    id: str
    quotes: list[ShownQuote]
    can_swap: bool
    can_restore: bool


class ShownPage(Quoting):
    """``title`` and ``comment`` are the analyst's, and ``heading`` stands in for a blank title."""

    heading: str
    title: str
    comment: str
    problem: str | None
    findings: list[str]
    chart: Figure | None
    columns: list[str]
    rows: list[list[str]]


class OtherQuestion(TypedDict):
    name: str
    pages: int
    quotes: list[ShownQuote]


class ReportContent(TypedDict):
    """``selection`` is the report's and ``on_screen`` the explorer's, in words; blank is all."""

    heading: str
    title: str
    selection: str
    on_screen: str
    pinned: bool
    pages: list[ShownPage]
    appendix: NotRequired[Quoting]
    other_questions: NotRequired[list[OtherQuestion]]
