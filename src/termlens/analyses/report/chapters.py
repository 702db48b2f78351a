"""What the analyses add to a report: the banner table after its pages, and the appendix."""

from collections.abc import Callable
from dataclasses import replace

from termlens.analyses.report.pages import answer_of
from termlens.analyses.report.selections import ALL_ROWS
from termlens.analyses.report.settings import REPORT
from termlens.core.errors import on_screen
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.report import Chapter, Page

APPENDIX = "appendix"  # the key of its edits, among those of the pages

Make = Callable[[Snapshot], Chapter | None]


def closing_pages(now: Snapshot) -> list[Page]:
    makers = [one for each in now.state.analyses for one in each.closing_chapters.items()]
    return _pages(now, makers)


def appendix_pages(now: Snapshot) -> list[Page]:
    """They quote no answer that was dropped, whether here or from another page."""
    dropped = {answer for each in REPORT.of(now).edits.values() for answer in each.rejected}

    def edited(page: Page) -> Page:
        kept = [each for each in page.chapter.excerpts if answer_of(now, each.row) not in dropped]
        return replace(page, chapter=replace(page.chapter, excerpts=kept))

    pages = _pages(now, [one for each in now.state.analyses for one in each.chapters.items()])
    return [*map(edited, pages)] if dropped else pages


def _pages(now: Snapshot, makers: list[tuple[str, Make]]) -> list[Page]:
    """Each result in use, on all rows."""
    with now.selecting(**ALL_ROWS) as then:
        chapters = {title: _chapter(then, make) for title, make in makers}
    return [Page(title, chapter) for title, chapter in chapters.items() if chapter is not None]


@derived_many
def _chapter(now: Snapshot, make: Make) -> Chapter | None:
    try:
        return make(now)
    except ValueError as error:
        return Chapter([f"Not available. {on_screen(error)}"])
