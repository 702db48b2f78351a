"""Where the work is kept: the Project menu, notes about the file, and the browser's draft."""

import hashlib
from typing import Annotated, Any

from msgspec import Meta

from termlens.engine.cache import Snapshot
from termlens.engine.digest import digest_of, table_digest
from termlens.engine.messages import Download, action
from termlens.engine.paging import Tables
from termlens.engine.panel import Content, NoOptions, Panel
from termlens.project.autosave import Autosave
from termlens.project.contents import parse_project
from termlens.project.drafts import Author, Label, columns_digest
from termlens.project.lexicons import outdated_note

DOWNLOAD_NAME = "project.json"
MOST_DRAFTS = 1000


class ProjectPanel(Panel[NoOptions]):
    """The page never names a path: it sends and receives the contents of files."""

    name = "project"

    def __init__(self, autosave: Autosave) -> None:
        self.autosave, self._author = autosave, Author()
        super().__init__(autosave.workspace)
        autosave.listeners.append(self.retry)

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> Content:
        store = self.autosave.store
        return {
            "revision": now.state.revision,
            "columns": columns_digest(now.state),
            "file": store and store.path.name,
            "lost": store and store.lost_note(),
            "notes": self.autosave.notes,
            "outdated": outdated_note(now.state),
        }

    def close(self) -> None:
        self.autosave.close()
        self._author.retire()
        super().close()

    @action(edits=True, slow=True)
    def download(self) -> Download:
        store = self.autosave.store
        name = DOWNLOAD_NAME if store is None else store.path.name
        return Download(name, b"".join(self.autosave.pieces_for_page(fit=True)))

    @action(edits=True, slow=True)
    def open_file(self, name: Annotated[str, Meta(max_length=255)], data: bytes) -> None:
        self.autosave.restore(parse_project(name, data), f"Open the project {name}")

    @action(edits=True, slow=True)
    def restore_draft(self, data: bytes) -> None:
        self.autosave.restore(parse_project("The draft", data), "Restore a draft")

    @action(edits=True, slow=True)
    def draft(self, known: list[str]) -> dict[str, Any]:
        """The work as a project file in pieces, without the text of those that the page has."""
        state, edited = self.workspace.state, bool(self.workspace.done)
        pieces, had = self._pieces_by_key(), set(known)
        return {
            "label": self._author.label(state, digest_of(*pieces), edited),
            "pieces": [
                (key, None if key in had else text.decode()) for key, text in pieces.items()
            ],
        }

    @action(edits=True, slow=True)
    def sort_drafts(
        self, drafts: Annotated[list[Label], Meta(max_length=MOST_DRAFTS)]
    ) -> list[dict[str, Any]]:
        """Those that can be restored here, and whether each should be offered unasked."""
        state = self.workspace.state
        if not (usable := self._author.usable(drafts, state)):
            return []
        current = digest_of(*self._pieces_by_key())
        return [
            {
                "id": each.id,
                "offered": self._author.continues(each, state),
                "same_data": each.table == table_digest(state.table),
            }
            for each in usable
            if each.contents != current
        ]

    @action(edits=True, slow=True)
    def take_over(self) -> None:
        self.autosave.take_over()

    @action(edits=True)
    def update_lexicon(self) -> None:
        self.autosave.update_lexicon()

    @action
    def dismiss_notes(self) -> None:
        self.autosave.notes = []
        self.retry()

    def _pieces_by_key(self) -> dict[str, bytes]:
        pieces = self.autosave.pieces_for_page()
        return {hashlib.sha256(piece).hexdigest()[:16]: piece for piece in pieces}
