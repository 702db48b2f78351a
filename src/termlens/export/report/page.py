"""The report as one HTML file that needs no network."""

import gzip
from collections.abc import Iterator
from importlib.resources import files

import jinja2

from termlens.core.inputs import check_choice
from termlens.engine.basics import corpus
from termlens.engine.quoting import Quote, quote
from termlens.engine.report import Chapter
from termlens.export.about import row_counts, settings
from termlens.export.results import Results


def report_html(results: Results, passages: bool = True) -> bytes:
    check_choice("passages", passages, [True, False])
    several = len(results.state.questions) > 1
    chapters = [
        (
            f"{question.state.text}: " * several + title,
            chapter,
            _quotes(question, chapter, passages),
        )
        for _, question in results.by_question()
        for title, chapter in _chapters(question)
    ]
    package = files("termlens")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string((package / "export/report/page.html.j2").read_text("utf-8"))
    page = template.render(
        state=results.state,
        row_counts=row_counts(results),
        chapters=chapters,
        n_passages=sum(len(quotes) for *_, quotes in chapters),
        settings=settings(results),
        plotly=gzip.decompress((package / "engine/static/plotly.js.gz").read_bytes()).decode(),
    )
    return page.encode(errors="replace")


def _chapters(results: Results) -> Iterator[tuple[str, Chapter]]:
    """Each result in use, by title. One that cannot be had says why instead."""
    for analysis in results.state.analyses:
        for title, make in analysis.chapters.items():
            try:
                chapter = make(results.now)
            except ValueError as error:
                chapter = Chapter([f"Not available. {error}"])
            if chapter is not None:
                yield title, chapter


def _quotes(results: Results, chapter: Chapter, wanted: bool) -> list[Quote]:
    texts, excerpts = corpus(results.now), chapter.excerpts if wanted else []
    return [quote(texts.text(each.row), each.start, each.end, each.reason) for each in excerpts]
