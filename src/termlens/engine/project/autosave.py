"""Keeps a workspace's project: in its file after every edit, or as bytes on request."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike

from termlens.engine.cache import same
from termlens.engine.project.codec import Writer
from termlens.engine.project.contents import RELEASE, Arguments, Origin, Project
from termlens.engine.project.digest import table_digest
from termlens.engine.project.lexicons import outdated_note, up_to_date, with_todays_built_in
from termlens.engine.project.loading import ProjectWarning, absent_notes, onto, with_questions
from termlens.engine.project.models import AREAS, Fits, fit_area, for_page, thawed, with_models
from termlens.engine.project.store import Store
from termlens.engine.state import State
from termlens.engine.workspace import Workspace


class Keeper:
    """With a ``store``, each edit is written before it takes effect, and each fit when it ends.

    ``notes`` are for the person at the screen; each of ``listeners`` is called when they change.
    """

    def __init__(self, workspace: Workspace, arguments: Arguments) -> None:
        self.workspace, self.arguments = workspace, arguments
        self.store: Store | None = None
        self.notes: list[str] = []
        self.listeners: list[Callable[[], None]] = []
        self._opened: Project | None = None
        self._fits: Fits = {}
        self._writer = Writer()
        self._latest = workspace.state  # ahead of the workspace's while an edit is being saved
        self._written = workspace.state  # with its models
        self._lock = threading.RLock()  # never held while waiting for the workspace or a result
        workspace.listeners.append(self._follow)

    def begin_with(self, project: Project, may_refit: bool) -> None:
        """Say that the workspace's first state came from a project."""
        self._latest = self.workspace.state = self._open(project, self._latest, may_refit)

    def _open(self, project: Project, state: State, may_refit: bool) -> State:
        """Take note of where a state came from, and give it with the right models live."""
        origin, self._opened, self._fits = project.origin, project, {}
        self.notes = absent_notes(project, state.table)
        if note := outdated_note(state):
            self.notes.append(f"{note} The Project menu can update it.")
        if origin.saved_by != RELEASE:
            self.notes.append(
                f"This project was saved by {origin.saved_by:.40}, and this is {RELEASE}. "
                "Its word lists and models are as they were, but if the rules for reading or "
                "scoring text have changed, some figures may differ."
            )
        elif may_refit and origin.live_models and origin.table == table_digest(state.table):
            state, self._fits = thawed(state, origin.live_models, self.workspace.cache)
        return state

    def keep_in(self, store: Store, save_now: bool) -> None:
        self.store = store
        self.workspace.savers.append(self._save_edit)
        if self.workspace.editable:
            self.workspace.cache.on_awaited.append(self._save_fit)
        # Looking for the models is also what tells the cache that they are awaited.
        self._written, _ = with_models(self._latest, self.workspace.cache, self._fits)
        if save_now:
            self._save_edit(self._latest)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the project with every model that is in use, fitting any that is not yet."""
        other = Store(path)
        if self.store is not None and other.path == self.store.path:
            return self.take_over(fit=True)
        with self._settled(fit=True) as (saved, fits):
            return other.save_copy(b"".join(self._pieces(saved, fits)))

    def pieces_for_page(self, fit: bool = False) -> list[bytes]:
        """The project file as a browser may have it, cut between its sections."""
        with self._settled(fit=fit) as (saved, fits):
            return self._pieces(for_page(saved), fits)

    def take_over(self, fit: bool = False) -> None:
        """Make this explorer's work the project, even if another has had the file since."""
        if self.store is None:
            raise ValueError("This explorer has no project file.")
        with self._settled(fit=fit) as (saved, fits):
            self.store.take_over(b"".join(self._pieces(saved, fits)))
        self._tell()

    def restore(self, project: Project, label: str) -> None:
        """Put a project in place of the work so far, as one edit that can be undone."""

        def change(old: State) -> State:
            moved = project.text in project.absent_from(old.table)
            usable = with_questions(project, old.questions) if moved else project
            state = onto(usable, old.table)
            with self._lock:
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
        with self._lock:
            if self.store is not None:
                self.store.release()
            self.store, self._opened, self._written = None, None, self._latest
            self._fits, self._writer = {}, Writer()

    def _follow(self) -> None:
        self._latest = self.workspace.state

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()

    @contextmanager
    def _settled(
        self, state: State | None = None, fit: bool = False
    ) -> Iterator[tuple[State, Fits]]:
        """Hold the lock over a state, by default the latest, with the latest of its models.

        They are looked for outside the lock, and again if an edit or a fit came in between.
        """
        while True:
            chosen, last = state or self._latest, self._fits
            table_digest(chosen.table)  # slow the first time
            found = with_models(chosen, self.workspace.cache, last, fit)
            with self._lock:
                if last is self._fits and chosen is (state or self._latest):
                    yield found
                    return

    def _pieces(self, saved: State, fits: Fits) -> list[bytes]:
        self._fits = self._fits | fits
        project = Project.of(saved, self.arguments, Origin(table_digest(saved.table), tuple(fits)))
        if (opened := self._opened) is not None:  # a column may be back with the next delivery
            absent = opened.absent_from(saved.table)
            roles = {role: name for role, name in opened.roles.items() if name in absent}
            questions = (*project.questions, *(q for q in opened.questions if q in absent))
            project = replace(project, roles=roles | project.roles, questions=questions)
        return project.pieces(self._writer)

    def _save_edit(self, state: State) -> None:
        with self._settled(state) as (saved, fits):
            if (store := self.store) is None:
                return
            had_file = store.recovery is None
            store.write(b"".join(self._pieces(saved, fits)))
            self._latest, self._written = state, saved
        if had_file and (note := store.lost_note()):
            warnings.warn(note, ProjectWarning, stacklevel=2)

    def _save_fit(self) -> None:
        """Called on the thread that has just finished a result which a project would hold."""
        try:
            with self._settled() as (saved, fits):
                known = all(same(getattr(saved, a), getattr(self._written, a)) for a in AREAS)
                if known or self.store is None:
                    return
                # Topics fitted anew have no clusters yet, and the project must not lose them.
                if any(self._fits.get(area, fit).parts - fit.parts for area, fit in fits.items()):
                    self.workspace.worker.submit((self, "complete"), self._complete)
                self.store.write(b"".join(self._pieces(saved, fits)), or_recover=False)
                self._written = saved
        except (OSError, ValueError) as error:  # the fit itself stands
            self.notes = list(dict.fromkeys([*self.notes, f"The model was not saved. {error}"]))
            self._tell()

    def _complete(self) -> None:
        if not self.workspace.closed:
            fit_area("topics", self._latest, self.workspace.cache)
