"""The job of ``termlens open``, passed to each page's kernel in the environment."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from termlens.app.job import Job
from termlens.engine.hosts import OWN_APP
from termlens.project.loading import ProjectWarning
from termlens.tables.reading import TableWarning

SAMPLE_ROLES = {
    "outcome": "churned",
    "date": "date",
    "by": "region",
    "id": "id",
    "rating": "rating",
}


def offer(job: Job) -> None:
    """Check a job, so that a fault shows in the terminal, and leave it for the kernels."""
    file, project = (
        name and Path(name).expanduser().absolute() for name in (job.file, job.project)
    )
    if job.file is None:
        job = Job(roles=SAMPLE_ROLES)
    else:
        if project and not project.parent.is_dir():
            raise ValueError(f"--project is {job.project!r}, whose folder does not exist.")
        replace(job, project=job.project if project and project.exists() else None).state(
            job.table()
        )
        job = replace(job, file=str(file), project=str(project) if project else None)
    os.environ[OWN_APP] = msgspec.json.encode(job).decode()


def show() -> None:
    from IPython.display import Pretty, display

    from termlens.widgets.explorer import explorer

    job = msgspec.json.decode(os.environ[OWN_APP], type=Job)
    options: dict[str, Any] = {"project": job.project, "language": job.language or "en"}
    options |= job.roles
    try:
        with warnings.catch_warnings():  # the explorer shows these itself
            for category in (TableWarning, ProjectWarning):
                warnings.simplefilter("ignore", category)
            display(explorer(job.table(), list(job.questions), **options))  # type: ignore[no-untyped-call]
    except (ValueError, OSError) as error:  # a file has changed since the command checked it
        display(Pretty(str(error)))  # type: ignore[no-untyped-call]
