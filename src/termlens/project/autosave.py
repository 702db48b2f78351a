"""Keeps a workspace's project: in its file after every edit, or as bytes on request."""

import hashlib
import threading
import warnings
from collections.abc import Callable, Collection
from dataclasses import replace
from os import PathLike

from termlens.coding.merging import Side
from termlens.core.wording import counted
from termlens.engine.basis import RELEASE
from termlens.engine.fitting import on_its_table, with_models_fitted, without_hidden_columns
from termlens.engine.merging import Merge
from termlens.engine.state import State
from termlens.engine.workspace import Workspace
from termlens.project.codec import Writer
from termlens.project.contents import Arguments, Project
from termlens.project.drafts import Author, Label
from termlens.project.homes import Homes
from termlens.project.lexicons import outdated_note, up_to_date, with_todays_built_in
from termlens.project.loading import (
    ProjectWarning,
    absent_notes,
    on_a_present_question,
    onto,
    with_absent_columns,
    with_columns_back,
    with_questions,
)
from termlens.project.merging import Dispute, merged, taken_in
from termlens.project.resuming import with_fits_signed
from termlens.project.store import News, Store


class Autosave:
    """``notes`` are for the user. Each of ``listeners`` is called when they or the store change.

    While no page ``is_shown``, what must not be missed is also a warning.
    """

    def __init__(self, workspace: Workspace, arguments: Arguments) -> None:
        self.workspace, self.arguments, self.author = workspace, arguments, Author()
        self.homes: Homes | None = None
        self.notes: list[str] = []
        self.listeners: list[Callable[[], None]] = []
        self.is_shown = False
        self._disputes: dict[Store, list[Dispute]] = {}
        self._opened: Project | None = None  # knows the roles whose column this table lacks
        self._writer, self._writing = Writer(), threading.Lock()
        self._digester = Writer(brief=True)

    @property
    def store(self) -> Store | None:
        return self.homes.of(self.workspace.state.table) if self.homes else None

    @property
    def is_draft(self) -> bool:
        return self.homes is not None and self.homes.are_drafts

    @property
    def disputes(self) -> list[Dispute]:
        return self._disputes.get(store, []) if (store := self.store) else []

    def begin_with(self, project: Project, may_refit: bool) -> None:
        """Say that the workspace's first state came from a project."""
        self.workspace.state = self._open(project, self.workspace.state, may_refit)

    def _open(self, project: Project, state: State, may_refit: bool) -> State:
        """Take note of where a state came from, and give it with the right models frozen."""
        self._opened, self.notes = project, absent_notes(project, state.table)
        if note := outdated_note(state):
            self.notes.append(f"{note} The Project menu can update it.")
        if (saved_by := project.origin.saved_by) != RELEASE:
            self.notes.append(
                f"This project was saved by {saved_by:.40}, and this is {RELEASE}. "
                "Its word lists, codes and models are as they were. The rules for reading and "
                "scoring text improve between releases, so some figures may differ."
            )
        return on_its_table(state, may_refit and saved_by == RELEASE)

    def keep_in(self, store: Store, is_new: bool, is_draft: bool) -> None:
        state = self.workspace.state
        self.homes, self.workspace.saver = Homes(state.table, store, is_draft), self
        if is_new:
            store.remember(self._project(state))

    def save_edit(self, state: State) -> State:
        old, opened = self.workspace.state, self._opened
        if self.homes is None:
            return state
        if state.table is not old.table:
            note = self.homes.move(old, state.table, Project.of(state, self.arguments))
            self._opened = self.homes.of(state.table).latest
            state = with_columns_back(state, self._opened, old.table)
            self.notes = [note] if note else absent_notes(self._opened, state.table)
            self._tell()
        try:
            return self._sync(state)
        except (OSError, ValueError) as error:
            if not self.is_draft:  # nobody asked for a draft, so it must not stop the work
                self._opened = opened
                raise
            self._note(f"No draft could be kept, so download the project. {error}")
            return state

    def save_fit(self, state: State) -> State:
        store = self.store
        if store is None or not self.workspace.editable:
            return state
        try:  # looking starts no draft
            return state if self.is_draft and not store.path.exists() else self._sync(state)
        except (OSError, ValueError) as error:
            self._note(f"The model was not saved. {error}")
            return state

    def refresh(self) -> None:
        """Take in what others have saved."""
        self.workspace.receive(lambda state: self._sync(state, write=False))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the project with every model that is in use, fitting any that is not yet."""
        other, fitted = Store(path), self._fitted()

        def saved(state: State) -> State:
            is_current = state.revision == fitted.revision
            return self._sync(replace(state, sections=fitted.sections) if is_current else state)

        if (store := self.store) is not None and other.path == store.path:
            self.workspace.receive(saved)
            if store.recovery is None:
                return
        with other.locked():
            other.save_copy(self._encode(self._signed(fitted)))

    def pieces_for_page(self, fit: bool = False) -> list[bytes]:
        """The project file as a browser may have it, cut between its keys."""
        state = without_hidden_columns(self._fitted() if fit else self.workspace.state)
        return self._pieces(self._signed(state) if fit else self._project(state))

    def label(self, state: State, edited: bool = True) -> Label:
        work = self._project(without_hidden_columns(state))
        return self.author.label(state, hashlib.sha256(self._encode(work)).hexdigest()[:16], edited)

    def settle(self, keys: Collection[str] | None, side: Side) -> None:
        """Decide some conflicts for one side, or with None all, as an edit that can be undone."""
        disputes = list(self.disputes)
        keys = {one.key for each in disputes for one in each.conflicts} if keys is None else keys

        def change(state: State) -> State:
            project = self._project(state)
            for each in disputes:
                if own := [one.key for one in each.conflicts if one.key in keys]:
                    project = each.settled(project, own, side)
            return taken_in(project, state)

        self.workspace.edit("Choose between conflicting edits", change)
        for each in disputes:
            each.conflicts = [one for one in each.conflicts if one.key not in keys]
            if not each.conflicts:
                each.copy.unlink(missing_ok=True)
                self.disputes.remove(each)
        self._tell()

    def restore(self, project: Project, label: str) -> None:
        """Put a project in place of the work so far, as one edit that can be undone."""

        def change(old: State) -> State:
            usable = on_a_present_question(project, old.table)
            if moved := usable.text in project.absent_from(old.table):
                usable = with_questions(project, old.questions)
            state = onto(usable, old.table)
            if self.homes and (store := self.store) and store.path.exists():
                copy = store.set_aside("earlier", self._encode(self._project(old)))
                if self.is_draft:
                    self.homes.describe(copy, self.label(old), answered=True)
            state = self._open(usable, state, may_refit=True)
            if moved:
                self.notes.append(
                    f"The project's text was in “{project.text}”, which this table lacks, "
                    f"so it now reads “{state.text}”."
                )
            return replace(state, lens=old.lens, revision=old.revision)

        self.workspace.edit(label, change)
        self._tell()

    def update_lexicon(self) -> None:
        """Move to today's built-in lexicon, keeping the user's own entries."""
        if (given := self.arguments.lexicon) is not None:
            given = up_to_date(given)
            self.arguments = replace(self.arguments, lexicon=given)
        self.workspace.edit("Use the new built-in lexicon", with_todays_built_in)

    def close(self) -> None:
        self.author.retire()
        self.homes, self._opened, self._disputes, self._writer = None, None, {}, Writer()
        self._digester = Writer(brief=True)

    def _sync(self, state: State, write: bool = True) -> State:
        """Merge the file's news into a state, and ``write`` the result."""
        if (homes := self.homes) is None:
            return state
        store = homes.of(state.table)
        with store.locked():
            try:
                news = store.news(self.workspace.state.revision)
            except ValueError:
                if write:
                    self._recover(store, state)
                return state
            if news is not None:
                state = self._joined(store, news, state)
            if write or store.recovery or (news and news.missed and self.workspace.editable):
                homes.prepare(store)
                store.write(project := self._signed(state), self._encode, state.revision)
                self._opened = project
                if homes.are_drafts:
                    homes.describe(store.path, self.label(state))
        return state

    def _joined(self, store: Store, news: News, state: State) -> State:
        merge, sides = Merge(), (news.base, self._project(state), news.theirs)
        project = merged(merge, *sides)
        state = replace(taken_in(project, state), revision=state.revision + 1)
        if (found := merge.conflicts) and not news.is_own:
            copy = store.set_aside("conflict", news.data)
            if self.homes and self.is_draft:  # so that it can be found if nobody answers
                theirs = taken_in(merged(Merge(prefer="theirs"), *sides), state)
                self.homes.describe(copy, self.label(theirs), answered=True)
            self._disputes.setdefault(store, []).append(Dispute(sides, found, copy))
            self._warn(
                f"{counted(len(found), 'edit')} made here and elsewhere in {store.path.name} could "
                f"not be joined, such as {found[0].about}: {found[0].ours} here, {found[0].theirs} "
                f"there. The other version is in {copy.name}. Display the explorer to choose."
            )
        store.remember(news.theirs, news.data, state.revision)
        self._opened, self.arguments = project, project.arguments
        return state

    def _recover(self, store: Store, state: State) -> None:
        is_first = store.recovery is None
        store.recover(self._encode(self._project(state)))
        if is_first:
            self._warn(str(store.lost_note()))

    def _warn(self, message: str) -> None:
        self._tell()
        if not self.is_shown:
            warnings.warn(message, ProjectWarning, stacklevel=2)

    def _note(self, note: str) -> None:
        self.notes = list(dict.fromkeys([*self.notes, note]))
        self._tell()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()

    def _fitted(self) -> State:
        state = self.workspace.state
        state = with_models_fitted(state, self.workspace.cache, state.questions)
        self.workspace.record_fits()
        return state

    def _project(self, state: State) -> Project:
        project = Project.of(state, self.arguments)
        return with_absent_columns(project, self._opened or project, state.table)

    def _signed(self, state: State) -> Project:
        with self._writing:
            return self._project(with_fits_signed(state, self.workspace.cache, self._digester))

    def _encode(self, project: Project) -> bytes:
        return b"".join(self._pieces(project))

    def _pieces(self, project: Project) -> list[bytes]:
        with self._writing:
            return project.pieces(self._writer)
