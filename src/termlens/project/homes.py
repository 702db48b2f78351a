"""Where each table's work is saved: a project file, or else a draft."""

import re
import time
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePath
from weakref import WeakKeyDictionary

from termlens.engine.replacing import is_next_delivery
from termlens.engine.state import State
from termlens.engine.table import Table
from termlens.project import draft_folder
from termlens.project.contents import Project
from termlens.project.drafts import Label
from termlens.project.store import Store


class Homes:
    """Deliveries of the same data share a file. An unrelated table gets its own."""

    def __init__(self, table: Table, first: Store, are_drafts: bool) -> None:
        self.first, self.are_drafts = first, are_drafts
        self._stores: WeakKeyDictionary[Table, Store] = WeakKeyDictionary({table: first})

    def of(self, table: Table) -> Store:
        return self._stores.get(table, self.first)

    def move(self, old: State, table: Table, project: Project) -> str | None:
        """Find the file for a table that takes another's place, and say so if it is a new one."""
        if table in self._stores:
            return None
        self._stores[table] = left = self.of(old.table)
        if is_next_delivery(old, table):
            return None
        path = draft_folder.new_path() if self.are_drafts else self._free_name(table)
        self._stores[table] = Store(path)
        self._stores[table].remember(project)
        kept = "The earlier draft" if self.are_drafts else left.path.name
        return (
            f"{table.name or 'This table'} has other columns, so the work on it is saved apart, in "
            f"{'a new draft' if self.are_drafts else path.name}. {kept} stays as it was, with its "
            "models, and Undo goes back to it."
        )

    def prepare(self, store: Store) -> None:
        if self.are_drafts and not store.path.exists():
            draft_folder.make_room()

    def describe(self, path: Path, label: Label, answered: bool = False) -> None:
        label = replace(label, id=path.stem)
        draft_folder.describe(draft_folder.Draft(label, 1000 * time.time(), answered))

    def _free_name(self, table: Table) -> Path:
        first, name = self.first.path, re.sub(r"\W+", "-", PurePath(table.name).stem)[:40]
        endings = (f"-{number}" * (number > 1) for number in count(1))
        paths = (first.with_name(f"{first.stem}.{name or 'table'}{end}.json") for end in endings)
        return next(path for path in paths if not path.exists())
