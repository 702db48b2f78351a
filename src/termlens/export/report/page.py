"""The report as one HTML file that needs no network."""

import gzip
from dataclasses import replace
from importlib.resources import files

import jinja2

from termlens.core.inputs import check_choice
from termlens.export.about import row_counts, settings
from termlens.export.report.sections import sections
from termlens.export.results import Results


def report_html(results: Results, passages: bool = True) -> bytes:
    check_choice("passages", passages, [True, False])
    found = {
        title: section if passages else replace(section, quotes=[])
        for title, section in sections(results)
    }
    package = files("termlens")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string((package / "export/report/page.html.j2").read_text("utf-8"))
    page = template.render(
        state=results.state,
        row_counts=row_counts(results),
        sections=found,
        n_passages=sum(len(section.quotes) for section in found.values()),
        settings=settings(results),
        plotly=gzip.decompress((package / "engine/static/plotly.js.gz").read_bytes()).decode(),
    )
    return page.encode(errors="replace")
