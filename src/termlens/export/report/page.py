"""The report as one HTML file that needs no network."""

import gzip
from importlib.resources import files
from typing import BinaryIO

import jinja2

from termlens.export.about import basis, settings
from termlens.export.contents import MASKING, appendix_sections, main_sections, title_of
from termlens.export.results import Results


def write_html(
    results: Results, file: BinaryIO, title: str | None = None, passages: bool = True
) -> None:
    title = title_of(results, title)
    sections, appendix = main_sections(results, passages), appendix_sections(results, passages)
    package = files("termlens")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string((package / "export/report/page.html.j2").read_text("utf-8"))
    page = template.render(
        title=title,
        language=results.state.language,
        basis=basis(results),
        sections=sections,
        appendix=appendix,
        n_passages=sum(len(each.quotes) for each in sections + appendix),
        masking=MASKING,
        settings=settings(results),
        plotly=gzip.decompress((package / "engine/static/plotly.js.gz").read_bytes()).decode(),
    )
    file.write(page.encode(errors="replace"))
