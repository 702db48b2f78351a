"""Where the work is kept: the Project menu, notes about the file, conflicts and drafts."""

import hashlib
from typing import Annotated, Literal, TypedDict

from msgspec import Meta

from termlens.analyses.codes.results import answer_keys
from termlens.coding.merging import Side
from termlens.engine.cache import Snapshot
from termlens.engine.digest import table_digest
from termlens.engine.messages import Download, action
from termlens.engine.paging import Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.project import draft_folder
from termlens.project.autosave import Autosave
from termlens.project.contents import parse_project, read_project
from termlens.project.draft_folder import Draft
from termlens.project.drafts import Label, columns_digest
from termlens.project.following import Follower
from termlens.project.lexicons import outdated_note

DOWNLOAD_NAME = "project.json"
MOST_DRAFTS = 1000
SHOWN_CONFLICTS, SHOWN_LETTERS = 5, 300


class Disagreement(TypedDict):
    key: str
    about: str
    text: str | None
    ours: str
    theirs: str


class ProjectContent(TypedDict):
    revision: int
    columns: str
    kept: Literal["file", "disk", "browser"]
    file: str | None
    lost: str | None
    notes: list[str]
    outdated: str | None
    conflicts: list[Disagreement]
    conflict_count: int


class DraftPieces(TypedDict):
    label: Label
    pieces: list[tuple[str, str | None]]


class Restorable(TypedDict):
    id: str
    saved: float
    summary: str
    on_disk: bool
    offered: bool
    same_data: bool


class ProjectPanel(Panel[NoOptions]):
    """The page never names a path: it sends and receives the contents of files."""

    name = "project"

    def __init__(self, autosave: Autosave) -> None:
        self.autosave, self._follower = autosave, Follower(autosave)
        super().__init__(autosave.workspace)
        autosave.listeners.append(self.retry)

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> ProjectContent:
        store, is_draft = self.autosave.store, self.autosave.is_draft
        latest = {one.key: one for each in self.autosave.disputes for one in each.conflicts}
        shown = list(latest.values())[:SHOWN_CONFLICTS]
        texts = answer_keys(now).texts([one.answer for one in shown]) if shown else []
        return {
            "revision": now.state.revision,
            "columns": columns_digest(now.state),
            "kept": "browser" if store is None else "disk" if is_draft else "file",
            "file": None if store is None or is_draft else store.path.name,
            "lost": store.lost_note() if store else None,
            "notes": self.autosave.notes,
            "outdated": outdated_note(now.state),
            "conflicts": [
                {
                    "key": one.key,
                    "about": one.about,
                    "text": text and text[:SHOWN_LETTERS],
                    "ours": one.ours,
                    "theirs": one.theirs,
                }
                for one, text in zip(shown, texts, strict=True)
            ],
            "conflict_count": len(latest),
        }

    def close(self) -> None:
        self._follower.stop()
        self.autosave.close()
        super().close()

    @action
    def follow(self, on: bool) -> None:
        (self._follower.start if on else self._follower.stop)()

    @action(edits=True, slow=True)
    def settle(self, side: Side, key: str | None = None) -> None:
        self.autosave.settle(None if key is None else [key], side)

    @action(edits=True, slow=True)
    def download(self) -> Download:
        store = self.autosave.store
        name = DOWNLOAD_NAME if store is None or self.autosave.is_draft else store.path.name
        return Download(name, b"".join(self.autosave.pieces_for_page(fit=True)))

    @action(edits=True, slow=True)
    def open_file(self, name: Annotated[str, Meta(max_length=255)], data: bytes) -> None:
        self.autosave.restore(parse_project(name, data), f"Open the project {name}")

    @action(edits=True)
    def update_lexicon(self) -> None:
        self.autosave.update_lexicon()

    @action
    def dismiss_notes(self) -> None:
        self.autosave.notes = []
        self.retry()

    # Drafts

    @action(edits=True, slow=True)
    def draft(self, known: list[str]) -> DraftPieces:
        """The work for a browser to keep, in pieces, without the text of those that it has."""
        label = self.autosave.label(self.workspace.state, bool(self.workspace.done))
        pieces = {
            hashlib.sha256(one).hexdigest()[:16]: one for one in self.autosave.pieces_for_page()
        }
        return {
            "label": label,
            "pieces": [
                (key, None if key in known else one.decode()) for key, one in pieces.items()
            ],
        }

    @action(edits=True, slow=True)
    def list_drafts(
        self, in_browser: Annotated[list[Draft], Meta(max_length=MOST_DRAFTS)]
    ) -> list[Restorable]:
        """Those that can be restored here, newest first, and which to offer unasked."""
        state, author, on_disk = self.workspace.state, self.autosave.author, self._on_disk()
        drafts = [each for each in (*on_disk, *in_browser) if author.can_use(each.label, state)]
        current = self.autosave.label(state).contents if drafts else None
        return [
            {
                "id": each.label.id,
                "saved": each.saved,
                "summary": each.label.summary,
                "on_disk": each in on_disk,
                "offered": not each.answered and author.continues(each.label, state),
                "same_data": each.label.table == table_digest(state.table),
            }
            for each in sorted(drafts, key=lambda each: -each.saved)
            if each.label.contents != current
        ]

    @action(edits=True, slow=True)
    def restore_draft(self, data: bytes) -> None:
        self.autosave.restore(parse_project("The draft", data), "Restore a draft")

    @action(edits=True, slow=True)
    def restore_from_disk(self, id: str) -> None:
        self.autosave.restore(read_project(self._find(id).path), "Restore a draft")

    @action(edits=True, slow=True)
    def answer_offers(self, ids: list[str]) -> None:
        for each in self._on_disk():
            if each.label.id in ids:
                draft_folder.describe(Draft(each.label, each.saved, answered=True))

    @action(edits=True, slow=True)
    def delete_draft(self, id: str) -> None:
        draft_folder.delete(self._find(id))

    def _on_disk(self) -> list[Draft]:
        """None for a published app, whose disk is not its visitors'."""
        if (store := self.autosave.store) is None:
            return []
        return [each for each in draft_folder.drafts() if each.label.id != store.path.stem]

    def _find(self, id: str) -> Draft:
        for each in self._on_disk():
            if each.label.id == id:
                return each
        raise ValueError("That draft has been deleted.")
