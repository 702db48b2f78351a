"""Keeps a workspace's project: in its file after every edit, or as bytes on request."""

import threading
import warnings
from collections.abc import Callable
from dataclasses import replace
from os import PathLike

from termlens.engine.basis import RELEASE
from termlens.engine.fitting import on_its_table, with_models_fitted, without_hidden_columns
from termlens.engine.state import State
from termlens.engine.workspace import Workspace
from termlens.project.codec import Writer
from termlens.project.contents import Arguments, Project
from termlens.project.lexicons import outdated_note, up_to_date, with_todays_built_in
from termlens.project.loading import ProjectWarning, absent_notes, onto, with_questions
from termlens.project.store import Store


class Autosave:
    """``notes`` are for the user. Each of ``listeners`` is called when they or the store change."""

    def __init__(self, workspace: Workspace, arguments: Arguments) -> None:
        self.workspace, self.arguments = workspace, arguments
        self.store: Store | None = None
        self.notes: list[str] = []
        self.listeners: list[Callable[[], None]] = []
        self._opened: Project | None = None
        self._writer, self._writing = Writer(), threading.Lock()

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

    def keep_in(self, store: Store, save_now: bool) -> None:
        self.store, self.workspace.saver = store, self
        if save_now:
            self.save_edit(self.workspace.state)

    def save_edit(self, state: State) -> None:
        if (store := self.store) is None:
            return
        had_file = store.recovery is None
        store.write(self._contents(state))
        if had_file and (note := store.lost_note()):
            warnings.warn(note, ProjectWarning, stacklevel=2)

    def save_fit(self, state: State) -> None:
        try:
            if self.store is not None and self.workspace.editable:
                self.store.write(self._contents(state), or_recover=False)
        except (OSError, ValueError) as error:
            self.notes = list(dict.fromkeys([*self.notes, f"The model was not saved. {error}"]))
            self._tell()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the project with every model that is in use, fitting any that is not yet."""
        other, state = Store(path), self._fitted()
        if self.store is not None and other.path == self.store.path:
            self.take_over(state)
        else:
            other.save_copy(self._contents(state))

    def pieces_for_page(self, fit: bool = False) -> list[bytes]:
        """The project file as a browser may have it, cut between its keys."""
        return self._pieces(without_hidden_columns(self._fitted() if fit else self.workspace.state))

    def take_over(self, state: State | None = None) -> None:
        """Make this explorer's work the project, even if another has had the file since."""
        if self.store is None:
            raise ValueError("This explorer has no project file.")
        with self.workspace.held() as latest:
            is_current = state is not None and state.revision == latest.revision
            self.store.take_over(self._contents(state if state and is_current else latest))
        self._tell()

    def restore(self, project: Project, label: str) -> None:
        """Put a project in place of the work so far, as one edit that can be undone."""

        def change(old: State) -> State:
            moved = project.text in project.absent_from(old.table)
            usable = with_questions(project, old.questions) if moved else project
            state = onto(usable, old.table)
            if self.store is not None:
                self.store.set_aside()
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
        if self.store is not None:
            self.store.release()
        self.store, self._opened, self._writer = None, None, Writer()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()

    def _fitted(self) -> State:
        state = self.workspace.state
        state = with_models_fitted(state, self.workspace.cache, state.questions)
        self.workspace.record_fits()
        return state

    def _contents(self, state: State) -> bytes:
        return b"".join(self._pieces(state))

    def _pieces(self, state: State) -> list[bytes]:
        project = Project.of(state, self.arguments)
        if (opened := self._opened) is not None:  # a column may be back with the next delivery
            absent = opened.absent_from(state.table)
            roles = {role: name for role, name in opened.roles.items() if name in absent}
            questions = (*project.questions, *(q for q in opened.questions if q in absent))
            project = replace(project, roles=roles | project.roles, questions=questions)
        with self._writing:
            return project.pieces(self._writer)
