"""Open table…: preview an uploaded file, correct how it is read, and explore it."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import pyarrow.compute as pc

from termlens.core.decoding import ENCODINGS
from termlens.core.errors import on_screen
from termlens.core.progress import report
from termlens.engine.cache import Snapshot
from termlens.engine.messages import action
from termlens.engine.paging import Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.engine.replacing import with_table
from termlens.engine.state import State
from termlens.engine.table import Table
from termlens.tables.choices import MAX_HEADER_ROWS, MAX_SKIPPED_ROWS, Choices, offered
from termlens.tables.names import same_name
from termlens.tables.suffixes import SUFFIXES
from termlens.text.strings import as_strings
from termlens.widgets.messages import OpenTableContent, Preview, PreviewColumn

if TYPE_CHECKING:
    from termlens.tables.source import Source

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_LETTERS = 6, 300, 120


@dataclass(frozen=True)
class _Upload:
    """A file as last read: its table, or what went wrong."""

    source: "Source"
    table: Table | None = None
    problem: str | None = None


class OpenTablePanel(Panel[NoOptions]):
    """A preview travels as a reply, never in ``content``, so no notebook saves its rows."""

    name = "open_table"
    _upload: _Upload | None = None

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> OpenTableContent:
        return {
            "accept": ",".join(SUFFIXES),
            "encodings": ENCODINGS,
            "most": {"skip_rows": MAX_SKIPPED_ROWS, "header_rows": MAX_HEADER_ROWS},
        }

    @action(edits=True, slow=True)
    def preview(self, name: str, data: bytes) -> Preview:
        from termlens.tables.reading import uploaded

        self._upload = _read(uploaded(PurePath(name).name[-100:], data))
        return self._shown(self._upload)

    @action(edits=True, slow=True)
    def revise(self, choices: Choices) -> Preview:
        self._upload = _read(self._waiting().source.read_with(choices))
        return self._shown(self._upload)

    @action(edits=True, slow=True)
    def confirm(self, questions: list[str]) -> str:
        """Explore the previewed table in place of this one, as an edit that can be undone."""
        upload = self._waiting()
        source, table = upload.source, upload.table
        if table is not None and {*questions} - {*table.named("text")}:  # keep them as written
            upload = _read(source.read_with(replace(source.choices, text=tuple(questions))))
        if (table := upload.table) is None:
            raise ValueError(upload.problem)
        if not questions:
            raise ValueError(f"{source.name!r} has no column of text ticked.")
        chosen = tuple(table.check("text", name) for name in questions)

        self.workspace.edit(
            f"Open {source.name}",
            lambda state: with_table(state, table, chosen, self.workspace.cache),
        )
        self._upload = None
        listed = ", ".join(f"“{name}”" for name in chosen)
        return f"Opened {source.name}: {len(table):,} rows, with text in {listed}."

    @action(edits=True, slow=True)
    def discard(self) -> None:
        self._upload = None

    def _waiting(self) -> _Upload:
        if self._upload is None:
            raise ValueError("No file is waiting. Choose it again with Open table….")
        return self._upload

    def _shown(self, upload: _Upload) -> Preview:
        source, table, found = upload.source, upload.table, upload.source.found
        offers: Any = {name: getattr(found, name) for name in offered(source.suffix)}
        content: Preview = {
            "name": source.name,
            "choices": source.choices,
            "found": offers,
            "sheets": found.sheets,
            "top": [(at, [cell[:SHOWN_LETTERS] for cell in row]) for at, row in found.top.items()],
            "notes": source.notes,
            "problem": upload.problem,
        }
        if table is None:
            return content
        questions = _likely_questions(table, self.workspace.state)
        kept = {
            *[*dict.fromkeys([*questions, *table.named("text"), *table.columns])][:SHOWN_COLUMNS]
        }
        return content | {
            "rows": len(table),
            "width": len(table.columns),
            "questions": questions,
            "columns": [_column(table, name) for name in table.columns if name in kept],
        }


def _read(source: "Source") -> _Upload:
    from termlens.tables.reading import read_upload

    report(f"Reading {source.name}…")
    try:
        frame = read_upload(source)
        if not len(frame):
            raise ValueError(f"{source.name!r} has no rows below its header.")
        return _Upload(source, Table.of(frame, source.name))
    except ValueError as error:
        return _Upload(source, problem=on_screen(error))


def _likely_questions(table: Table, state: State) -> list[str]:
    """Those being explored if the table has them, or else every column of written text."""
    known = [same_name(name, table.columns) for name in state.questions]
    if any(known):
        return [name for name in known if name]
    try:
        return [*dict.fromkeys([*table.likeliest_questions(), *table.named("text")])]
    except ValueError:  # there is none, which the page says
        return []


def _column(table: Table, name: str) -> PreviewColumn:
    cells = as_strings(table.column(name).iloc[:SHOWN_ROWS])
    return {
        "name": name,
        "label": table.labels.get(name),
        "kind": table.kinds[name],
        "cells": pc.utf8_slice_codeunits(cells, 0, SHOWN_LETTERS).to_pylist(),
    }
