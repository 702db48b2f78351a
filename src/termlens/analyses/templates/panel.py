"""The Templates panel, and the line that points out repeated rows when a table opens."""

from typing import Literal, TypedDict

import numpy as np

from termlens.analyses.compare.columns import likeliest_dates
from termlens.analyses.templates.filters import (
    ONCE,
    TEMPLATE,
    CountedOnce,
    InTemplate,
    Repeated,
    later_copies,
)
from termlens.analyses.templates.results import templates
from termlens.charts.templates import copies_over_time
from termlens.compare.trends import calendar_of
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot
from termlens.engine.filters import of_kind
from termlens.engine.messages import Figure, action
from termlens.engine.paging import Column, TableData, Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.engine.repeated_rows import identical_rows, shared_ids
from termlens.engine.selection import selected


class TemplateRow(TypedDict):
    template: int
    text: str


class Chosen(TypedDict):
    number: int
    text: str
    varies: str
    chart: Figure | None


class TemplatesContent(TypedDict):
    documents: int
    copies: int
    templates: int
    once: bool
    chosen: Chosen | None
    table: TableData[TemplateRow]


class TemplatesPanel(Panel[NoOptions]):
    name = "templates"

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> TemplatesContent:
        rows, dated = selected(now, (TEMPLATE, ONCE)), likeliest_dates(now)
        summary = templates(now).summary_of(rows, dated[1] if dated else None)
        columns = [
            Column("template", "No.", "count"),
            Column("text", "Wording", help="[…] stands where the copies differ."),
            Column("documents", "Documents", "count", bar=True),
            Column("varies", "What varies"),
        ]
        if dated:
            summary["first_date"] = summary["first_date"].dt.strftime("%Y-%m-%d")
            halves = f"Its share of the later half against the earlier, by {dated[0]}."
            columns[3:3] = [
                Column("first_date", "First seen"),
                Column("trend", "Trend", help=halves),
            ]
        listed = summary.drop(columns=["example", "last_date"], errors="ignore")
        once, picked = of_kind(now, CountedOnce), of_kind(now, InTemplate)
        return {
            "documents": int(rows.sum()),
            "copies": int(summary["documents"].sum()),
            "templates": len(summary),
            "once": once is not None and once.templates,
            "chosen": _chosen(now, picked) if picked and picked.applies(now) else None,
            "table": table("templates", listed, columns, size=8, of_rows=True),
        }

    @action
    def pick(self, number: int | None) -> None:
        """List a template's copies, every one of them."""
        if number is None:
            self.workspace.filter(without=(TEMPLATE,))
        else:
            self.workspace.filter(InTemplate(number), without=(ONCE,))

    @action
    def count_once(self, once: bool) -> None:
        self.workspace.filter(*[CountedOnce()] * once, without=(ONCE, TEMPLATE))


def _chosen(now: Snapshot, picked: InTemplate) -> Chosen:
    wording, chart = templates(now).wording(picked.number - 1), None
    if (dated := likeliest_dates(now)) is not None:
        times = np.where(selected(now, (TEMPLATE, ONCE)), dated[1], np.datetime64("NaT"))
        if not np.isnat(times).all():
            calendar = calendar_of(times)
            periods = calendar.codes[picked.mask(now) & (calendar.codes >= 0)]
            copies = np.bincount(periods, minlength=len(calendar))
            chart = copies_over_time(calendar, copies)
    return {
        "number": picked.number,
        "text": wording.fixed,
        "varies": wording.varies,
        "chart": chart,
    }


class RepeatsContent(TypedDict):
    """How many documents repeat an earlier row, and how many others repeat only its ``id``."""

    rows: int
    ids: int
    id: str | None
    once: bool


class RepeatsPanel(Panel[NoOptions]):
    name = "repeats"

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> RepeatsContent:
        rows = later_copies(identical_rows(now))
        return {
            "rows": int((rows & has_text(now)).sum()),
            "ids": int((later_copies(shared_ids(now)) & ~rows & has_text(now)).sum()),
            "id": now.state.id,
            "once": of_kind(now, CountedOnce) is not None,
        }

    @action
    def list_repeated(self, what: Literal["rows", "ids"]) -> None:
        self.workspace.filter(Repeated(what), without=(ONCE,))

    @action
    def count_once(self) -> None:
        self.workspace.filter(CountedOnce(templates=False), without=(TEMPLATE,))
