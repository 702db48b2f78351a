"""The job of ``termlens open``, passed to each page's kernel in the environment."""

import os
import pickle
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from termlens.app.job import Job
from termlens.core.saving import replacing
from termlens.engine.digest import digest_of
from termlens.engine.hosts import OWN_APP
from termlens.engine.meaning import MEANING
from termlens.engine.table import Table
from termlens.project.autosave import Autosave
from termlens.project.contents import read_project
from termlens.project.draft_folder import new_path
from termlens.project.loading import ProjectWarning, on_a_present_question
from termlens.project.starting import start, turn_on
from termlens.tables.reading import TableWarning
from termlens.text.meaning.models import ModelUnavailable

SAMPLE_ROLES = {
    "outcome": "churned",
    "date": "date",
    "by": "region",
    "id": "id",
    "rating": "rating",
}


@dataclass(frozen=True)
class _Run:
    """All its pages share a project: the job's, or else ``draft``.

    ``opened`` is a file in a private folder, with the table that Open table… last gave.
    """

    job: Job
    draft: str
    opened: str


@contextmanager
def offering(job: Job) -> Iterator[None]:
    """Check a job, so that a fault shows in the terminal, and leave it for the kernels."""
    job = (
        Job(roles=SAMPLE_ROLES, meaning=job.meaning)
        if job.file is None
        else _checked(job, job.file)
    )
    with TemporaryDirectory(prefix="termlens-") as folder:
        run = _Run(job, str(new_path()), str(Path(folder, "table")))
        os.environ[OWN_APP] = msgspec.json.encode(run).decode()
        yield


def _checked(job: Job, file: str) -> Job:
    project = Path(job.project).expanduser().absolute() if job.project else None
    if project and not project.parent.is_dir():
        raise ValueError(f"--project is {job.project!r}, whose folder does not exist.")
    table, trial = job.table(), replace(job, project=None)
    if project and project.exists():
        saved = on_a_present_question(read_project(project), rows := Table.of(table))
        is_there = saved.text not in saved.absent_from(rows)
        trial = replace(job, questions=job.questions or (saved.text,) * is_there)
    # The model is fetched here, where progress shows.
    try:
        model = MEANING.of(trial.state(table)).model
    except ModelUnavailable as error:
        warnings.warn(str(error), ProjectWarning, stacklevel=2)
        model = None
    job = replace(job, meaning=None if model is None else job.meaning)
    file = str(Path(file).expanduser().absolute())
    return replace(job, file=file, project=str(project) if project else None)


def show() -> None:
    from IPython.display import Pretty, display

    from termlens.widgets.explorer import Explorer

    try:
        with warnings.catch_warnings():  # the explorer shows these itself
            for category in (TableWarning, ProjectWarning):
                warnings.simplefilter("ignore", category)
            display(Explorer(resume()))  # type: ignore[no-untyped-call]
    except (ValueError, OSError) as error:  # a file has changed since the command checked it
        display(Pretty(str(error)))  # type: ignore[no-untyped-call]


def resume() -> Autosave:
    """The work as the last page left it, on the table that it had open."""
    run = msgspec.json.decode(os.environ[OWN_APP], type=_Run)
    job, opened = run.job, Path(run.opened)
    if is_other := opened.exists():
        frame, name, project = pickle.loads(opened.read_bytes())  # only this run wrote it
        table, job = Table.of(frame, name), Job(job.file, project=project)
    else:
        table = Table.of(job.table(), Path(job.file or "").name)
    path, is_draft = job.project or run.draft, run.job.project is None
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
