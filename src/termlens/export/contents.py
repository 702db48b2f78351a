"""What a report holds, whether it is written as a web page or as a deck."""

from collections.abc import Callable
from dataclasses import dataclass

from termlens.analyses.report.chapters import appendix_pages, closing_pages
from termlens.analyses.report.pages import report_pages, report_title
from termlens.core.inputs import check_choice
from termlens.engine.cache import Snapshot
from termlens.engine.quoting import Quote, quotes_of
from termlens.engine.report import Chapter, Page
from termlens.export.results import Results

LONGEST_TITLE = 300
MASKING = (
    "Names, addresses, contact details and account numbers in quotes are masked automatically."
)


@dataclass(frozen=True)
class Section:
    title: str
    chapter: Chapter
    quotes: list[Quote]


def title_of(results: Results, title: str | None) -> str:
    if title is not None and not isinstance(title, str):
        raise TypeError(f"title is {title!r:.80}; give a string.")
    if title and len(title) > LONGEST_TITLE:
        raise ValueError(f"title is {len(title):,} characters long; the most is {LONGEST_TITLE}.")
    return " ".join((title or "").split()) or report_title(results.now)


def main_sections(results: Results, passages: bool) -> list[Section]:
    """Each question's pages, and then its banner table."""
    check_choice("passages", passages, [True, False])
    return _sections(results, lambda now: report_pages(now) + closing_pages(now), passages)


def appendix_sections(results: Results, passages: bool) -> list[Section]:
    return _sections(results, appendix_pages, passages)


def _sections(
    results: Results, pages: Callable[[Snapshot], list[Page]], passages: bool
) -> list[Section]:
    several = len(results.state.questions) > 1
    return [
        Section(
            f"{question.state.text}: " * several + page.title,
            page.chapter,
            quotes_of(question.now, page.chapter.excerpts if passages else []),
        )
        for _, question in results.by_question()
        for page in pages(question.now)
    ]
