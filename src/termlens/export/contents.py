"""What a report holds, whether it is written as a web page or as a deck."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from termlens.analyses.report.pages import report_pages, report_title
from termlens.core.inputs import check_choice
from termlens.engine.quoting import Quote, quotes_of
from termlens.engine.report import Chapter
from termlens.export.results import Results

BANNER = "Banner"  # how the title of the banner table's chapter starts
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

    def chapters(question: Results) -> Iterator[tuple[str, Chapter]]:
        yield from ((page.title, page.chapter) for page in report_pages(question.now))
        yield from _chapters(question, banner=True)

    return _sections(results, chapters, passages)


def appendix_sections(results: Results, passages: bool) -> list[Section]:
    return _sections(results, lambda question: _chapters(question, banner=False), passages)


def _sections(
    results: Results, chapters: Callable[[Results], Iterator[tuple[str, Chapter]]], passages: bool
) -> list[Section]:
    several = len(results.state.questions) > 1
    return [
        Section(
            f"{question.state.text}: " * several + title,
            chapter,
            quotes_of(question.now, chapter.excerpts if passages else []),
        )
        for _, question in results.by_question()
        for title, chapter in chapters(question)
    ]


def _chapters(results: Results, banner: bool) -> Iterator[tuple[str, Chapter]]:
    """Each result in use, by title. One that cannot be had says why instead."""
    for analysis in results.state.analyses:
        for title, make in analysis.chapters.items():
            if title.startswith(BANNER) != banner:
                continue
            try:
                chapter = make(results.now)
            except ValueError as error:
                chapter = Chapter([f"Not available. {error}"])
            if chapter is not None:
                yield title, chapter
