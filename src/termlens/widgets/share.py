"""The Export menu: results out as files."""

import io
from typing import TYPE_CHECKING, Literal

from termlens.core.progress import report
from termlens.engine.cache import Snapshot
from termlens.engine.messages import Download, action
from termlens.engine.paging import Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.engine.selection import active_filters, selected_rows
from termlens.widgets.messages import ShareContent

if TYPE_CHECKING:
    from termlens.export.results import Results


class SharePanel(Panel[NoOptions]):
    name = "share"

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> ShareContent:
        return {"narrowed": bool(active_filters(now))}

    def results(self) -> "Results":
        from termlens.export.results import Results

        return Results.of(self.workspace.state, self.workspace.cache)

    @action(edits=True, slow=True)
    def rows(self, format: Literal["csv", "parquet"], selected: bool = False) -> Download:
        from termlens.tables.writing import with_index, writer_for

        wanted = selected_rows(self.workspace.snapshot()) if selected else slice(None)
        frame = with_index(self.results().page_frame()[wanted])
        name, file = f"termlens-{'selection' if selected else 'rows'}.{format}", io.BytesIO()
        report(f"Writing {len(frame):,} rows…")
        writer_for(name)([frame], file)
        return Download(name, file.getvalue())

    @action(edits=True, slow=True)
    def workbook(self, passages: bool = True) -> Download:
        from termlens.export.excel import write_excel

        write_excel(self.results(), file := io.BytesIO(), passages=passages)
        return Download("termlens-results.xlsx", file.getvalue())

    @action(slow=True)
    def report(self, passages: bool = True) -> Download:
        from termlens.export.report.page import write_html

        write_html(self.results(), file := io.BytesIO(), passages=passages)
        return Download("termlens-report.html", file.getvalue())

    @action(slow=True)
    def deck(self, passages: bool = True) -> Download:
        from termlens.export.deck.slides import write_deck

        write_deck(self.results(), file := io.BytesIO(), passages=passages)
        return Download("termlens-report.pptx", file.getvalue())

    # It names the rows that were coded by hand, so it counts as an export of rows.
    @action(edits=True, slow=True)
    def script(self) -> Download:
        from termlens.export.script import script

        return Download("analysis.py", script(self.results()).encode())
