"""Open table…: an uploaded file in place of the explorer's table."""

from pathlib import PurePath

from termlens.core.progress import report
from termlens.engine.cache import Snapshot
from termlens.engine.messages import action
from termlens.engine.paging import Tables
from termlens.engine.panel import Content, NoOptions, Panel
from termlens.engine.replacing import with_table
from termlens.engine.table import Table
from termlens.tables.suffixes import SUFFIXES


class OpenTablePanel(Panel[NoOptions]):
    name = "open_table"

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> Content:
        return {"accept": ",".join(SUFFIXES)}

    @action(edits=True, slow=True)
    def open_table(self, name: str, data: bytes) -> str:
        """Explore an uploaded table in place of this one, as an edit that can be undone."""
        from termlens.tables.reading import read_upload

        name = PurePath(name).name[-100:]
        report(f"Reading {name}…")
        try:
            table = Table.of(read_upload(name, data))
            table.likeliest_text()
        except ValueError as error:
            raise ValueError(str(error).replace("df has", f"{name!r} has", 1)) from error
        self.workspace.edit(f"Open {name}", lambda state: with_table(state, table))
        return f"Opened {name}: {len(table):,} rows, with text in “{self.workspace.state.text}”."
