"""An exploration as a workbook: summary and banner, results, and then rows and technical tables."""

from contextlib import suppress
from functools import partial
from operator import call
from typing import BinaryIO

import pandas as pd

from termlens.analyses.compare.banner_views import reported_banner
from termlens.analyses.report.pages import report_pages
from termlens.core.concurrency import concurrently
from termlens.core.inputs import check_choice
from termlens.engine.fitting import with_models_fitted
from termlens.export.about import settings
from termlens.export.contents import title_of
from termlens.export.results import Results
from termlens.export.sheets.banner import banner_sheet
from termlens.export.sheets.headings import number_format, plain_table
from termlens.export.sheets.summary import summary_sheets
from termlens.tables.writing import with_index
from termlens.tables.xlsx.contents import MAX_ROWS, Layout, Table, check_fits
from termlens.tables.xlsx.workbook import writing_workbook

MANY_ROWS = 10_000  # from which a second thread pays
FRONT = ("Summary", "Banner", "Quotes")
# The results that come before the documents, in order. The others follow them.
LEADING = (
    *("Codes", "Nets", "Sentiment", "Sentiment by group", "Net Promoter Score"),
    *("Sentiment over time", "Volume over time", "Features", "Drivers", "Topics"),
)


def write_excel(
    results: Results, file: BinaryIO, title: str | None = None, passages: bool = True
) -> None:
    """Without ``passages`` it has no quote, and none of the table's columns of free text."""
    check_choice("passages", passages, [True, False])
    check_fits(len(results.state.table), len(results.state.table.columns))
    title = title_of(results, title)
    with writing_workbook(file) as book:
        jobs = [partial(_fit_and_score, results), partial(_draft_reports, results)]
        if len(results.state.table) >= MANY_ROWS:  # fills the cache on two threads
            concurrently(call, jobs, worthwhile=True)
        else:
            _fit(results)
        added, lacking = results.columns()
        book.add({"Documents": _documents(results, added, passages)})
        first, problems = _front_sheets(results, title, passages)
        tables, missing = _result_sheets(results)
        notes = pd.DataFrame({"Setting": "Note", "Value": problems + missing + lacking})
        about = Table([pd.concat([settings(results), notes.drop_duplicates()])])
        book.add({**first, **tables, "Settings": about})
        leading = [name for kind in LEADING for name in tables if _kind(name) == kind]
        book.order = [*dict.fromkeys([*first, *leading, *book.order])]


def _fit(results: Results) -> None:
    with_models_fitted(results.state, results.cache, results.state.questions)  # for the tables


def _fit_and_score(results: Results) -> None:
    _fit(results)
    results.tables()


def _draft_reports(results: Results) -> None:
    """They need no model, so they can go into the cache meanwhile. Their sheets say what failed."""
    for _, question in results.by_question():
        with suppress(ValueError):
            report_pages(question.now)


def _result_sheets(results: Results) -> tuple[dict[str, Table], list[str]]:
    """Each result's table, and why any is missing or cut short."""
    tables, problems = results.tables()
    problems += [
        f"{name} has {len(table):,} rows; its sheet holds the first {MAX_ROWS:,}."
        for name, table in tables.items()
        if len(table) > MAX_ROWS
    ]
    plain = {name: plain_table(_kind(name), table.head(MAX_ROWS)) for name, table in tables.items()}
    return plain, problems


def _kind(title: str) -> str:
    return title.rpartition(": ")[2]


def _front_sheets(
    results: Results, title: str, passages: bool
) -> tuple[dict[str, Layout], list[str]]:
    """Each question's summary and banner, and why any is missing."""
    sheets: dict[str, Layout] = {}
    problems = []
    for prefix, question in results.by_question():
        now, found = question.now, {}
        try:
            heading = prefix + title
            found = summary_sheets(now, heading, report_pages(now), passages)
        except ValueError as error:
            problems.append(f"{prefix}No summary: {error}")
        try:
            banner = reported_banner(now)
        except ValueError as error:
            problems.append(f"{prefix}No banner table: {error}")
        else:
            found["Banner"] = banner_sheet(banner, f"{prefix}{banner.tags.title}s by group")
        sheets |= {prefix + name: found[name] for name in FRONT if name in found}
    return sheets, problems


def _documents(results: Results, added: pd.DataFrame, passages: bool) -> Table:
    """The table's own columns are left as they are, and results are shown rounded."""
    frame, state = results.page_frame(), results.state
    if not passages:
        texts = {*state.questions, state.text, *state.table.named("text")}
        names = [str(name) for name in state.table.frame if str(name) in state.table.columns]
        kept = [name not in texts for name in names] + [True] * added.shape[1]
        frame = frame.loc[:, kept].reset_index(drop=True)  # an index can be made of the text
    frame = with_index(frame)
    formats = {
        place: style
        for place, (name, cells) in enumerate(added.items(), frame.shape[1] - added.shape[1])
        if cells.dtype.kind == "f" and (style := number_format(str(name), cells))
    }
    return Table([frame], formats)
