"""The report's pages: the pins, or else the Overview, with the analyst's words and quotes."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from termlens.analyses.codes.results import answer_keys
from termlens.analyses.overview.story import story
from termlens.analyses.report import deliveries
from termlens.analyses.report.drawing import drawn, figures_of, overview_page
from termlens.analyses.report.selections import under, words_of
from termlens.analyses.report.settings import (
    REPORT,
    Passage,
    Pin,
    Selection,
    Source,
)
from termlens.engine.cache import Derived, Snapshot, derived_many
from termlens.engine.report import SHOWN_QUOTES, Chapter, Excerpt, Page
from termlens.engine.selection import selected

KEPT_DRAWINGS = 128


@dataclass(frozen=True)
class Draft:
    """A page before the analyst's edits. With a ``problem`` it could not be drawn."""

    pin: Pin
    page: Page
    problem: str | None = None


def report_title(now: Snapshot) -> str:
    title: str = REPORT.part(now, "title")
    return title or default_title(now)


def default_title(now: Snapshot) -> str:
    """The wording of the question, or else the name of its file."""
    table, text = now.state.table, now.state.text
    if wording := table.labels.get(text):
        return wording
    name = table.name.partition(".")[0].replace("_", " ").strip()
    return f"What people say: {name}" if name else "What people say"


def report_pages(now: Snapshot) -> list[Page]:
    """The pages to export, for the question on screen. The selection on screen plays no part."""
    return [edited(now, each) for each in drafts(now)]


def drafts(now: Snapshot) -> list[Draft]:
    deliveries.this_delivery(now)  # once worked out it is recorded, for the next one's report
    if pins := REPORT.of(now).ordered:
        return [draft_of(now, each) for each in pins]
    return overview_drafts(now)


def overview_drafts(now: Snapshot) -> list[Draft]:
    try:
        pages = _overview(now, Selection())
    except ValueError as error:
        return [_failed(now, Pin(label="Overview"), str(error))]
    return [Draft(Pin(Source("page", each.key), each.title), each) for each in pages]


def draft_of(now: Snapshot, pin: Pin) -> Draft:
    try:
        return Draft(pin, _page(now, replace(pin, place=0)))
    except ValueError as error:
        return _failed(now, pin, str(error))


def edited(now: Snapshot, draft: Draft) -> Page:
    page, edits = draft.page, REPORT.of(now).edits_of(draft.pin.source.id)
    if draft.problem is not None:
        return page
    findings = [edits.comment] * bool(edits.comment) + page.chapter.findings
    chapter = replace(page.chapter, findings=findings, excerpts=quoted(now, draft)[0])
    return Page(edits.title or page.title, chapter, page.key)


def quoted(now: Snapshot, draft: Draft) -> tuple[list[Excerpt], list[Excerpt]]:
    """The excerpts that a page quotes, and those that are left to swap in."""
    edits, excerpts = REPORT.of(now).edits_of(draft.pin.source.id), draft.page.chapter.excerpts
    if edits.rejected:
        excerpts = [each for each in excerpts if answer_of(now, each.row) not in edits.rejected]
    is_chosen = draft.pin.source.what == "quotes"
    count = len(excerpts) if is_chosen else max(SHOWN_QUOTES - edits.dropped, 0)
    return excerpts[:count], excerpts[count:]


def answer_of(now: Snapshot, row: int) -> str:
    """The part of an answer's key that its text gives, so that a report holds no row's id."""
    return str(answer_keys(now).hashes[int(row)].as_py())


def hides_columns(now: Snapshot) -> bool:
    return len(now.state.table.columns) < now.state.table.frame.shape[1]


def _failed(now: Snapshot, pin: Pin, problem: str) -> Draft:
    title = f"Not available: {pin.label}"
    if hides_columns(now):  # its words may name the values of a column that is not served
        title, problem = "Not available", "It cannot be drawn from the columns that are shown here."
    return Draft(pin, Page(title, Chapter([problem]), pin.source.id), problem)


@derived_many
def _overview(now: Snapshot, selection: Selection) -> list[Page]:
    with under(now, REPORT.part(now, "selection"), selection) as then:
        pages = story(then)
        if selection == Selection() and (change := deliveries.change_page(now)):
            pages = [*pages[:2], change, *pages[2:]]
        return [_with_selection(then, each) for each in pages]


def _pinned(now: Snapshot, pin: Pin) -> Page:
    source = pin.source
    if source.what == "page":
        return overview_page(_overview(now, source.selection), source.name)
    shared = REPORT.part(now, "selection")
    with under(now, shared, source.selection) as then:
        if source.what == "quotes":
            return Page(pin.label, _quotes(then, pin.passages), source.id)
        chapter = drawn(then, source)
        page = _with_selection(then, Page(pin.label, chapter, source.id))
    if shared != Selection():  # a fitted model's figures follow no selection, and must claim none
        with under(now, Selection(), source.selection) as then:
            if figures_of(drawn(then, source)) == figures_of(chapter):
                return _with_selection(then, Page(pin.label, chapter, source.id))
    return page


_page = Derived(_pinned, KEPT_DRAWINGS)


def _with_selection(now: Snapshot, page: Page) -> Page:
    if not (words := words_of(now)):
        return page
    count = int(selected(now).sum())
    note = f"Selection: {words} ({count:,} document{'s' * (count != 1)})."
    return replace(page, chapter=replace(page.chapter, findings=[*page.chapter.findings, note]))


def _quotes(now: Snapshot, passages: tuple[Passage, ...]) -> Chapter:
    hashes, excerpts = answer_keys(now).hashes, []
    for each in passages:
        rows = np.flatnonzero(np.asarray(pc.equal(hashes, each.answer)) & selected(now))
        excerpts += [Excerpt(int(row), each.start, each.end, words_of(now)) for row in rows[:1]]
    if not excerpts:
        raise ValueError("The quoted documents are not among these ones.")
    return Chapter([], excerpts=excerpts)
