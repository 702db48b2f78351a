"""What a page of ``termlens open`` shows."""

import pickle
import warnings
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from IPython.display import Pretty, display
from ipywidgets import register_comm_target

from termlens.app.job import Job
from termlens.app.run import Run
from termlens.core.errors import on_screen
from termlens.core.loading import loading
from termlens.core.saving import replacing
from termlens.core.threads import Pool
from termlens.engine.digest import digest_of
from termlens.engine.table import Table
from termlens.project.autosave import Autosave
from termlens.project.draft_folder import new_path
from termlens.project.loading import ProjectWarning
from termlens.project.starting import start, turn_on
from termlens.tables.reading import NoSuchTable, TableWarning
from termlens.widgets.explorer import Explorer

_prepared: list[Future[Autosave]] = []


def prepare(table: Table | None) -> None:
    """Begin to open the work, while the server is still greeting the kernel."""

    def opened() -> Autosave:
        with loading(), warnings.catch_warnings():
            for category in (TableWarning, ProjectWarning):  # the explorer shows these itself
                warnings.simplefilter("ignore", category)
            return resume(table)

    _prepared.append(Pool().submit(opened))


def show() -> None:
    register_comm_target()  # ipywidgets was loaded before there was a kernel
    try:
        display(Explorer(_prepared.pop().result()))  # type: ignore[no-untyped-call]
    except (ValueError, OSError) as error:  # a file has changed since the command checked it
        display(Pretty(_why_not_opened(error)))  # type: ignore[no-untyped-call]


def _why_not_opened(error: Exception) -> str:
    if isinstance(error, NoSuchTable):
        file = Run.current().job.file
        return f"{file} has been moved or deleted. Put it back, and reload the page."
    return f"{on_screen(error)} Reload the page to try again."


def resume(table: Table | None = None) -> Autosave:
    """The work as the last page left it, on the table that it had open.

    ``table`` is the job's own, if that has been read already.
    """
    run = Run.current()
    job, opened = run.job, Path(run.opened)
    if is_other := opened.exists():
        frame, name, project = pickle.loads(opened.read_bytes())  # only this run wrote it
        table, job = Table.of(frame, name), Job(job.file, project=project)
    elif table is None:
        table = job.table()
    path, is_draft = job.project or new_path(run.draft), run.job.project is None
    text, language = job.questions, job.language
    autosave = start(table, text, job.roles, language, None, path, None, True, is_draft)
    turn_on(autosave, run.job.meaning)
    autosave.author.place = digest_of(job.file)
    first = shown = autosave.workspace.state.table

    def keep_table() -> None:
        nonlocal shown
        if (now := autosave.workspace.state.table) is shown or autosave.store is None:
            return
        shown = now
        opened.unlink(missing_ok=True)
        if is_other or now is not first:
            with suppress(OSError, ValueError), replacing(opened) as file:  # the work is saved
                pickle.dump((now.frame, now.name, str(autosave.store.path)), file)

    autosave.workspace.listeners.append(keep_table)
    return autosave
