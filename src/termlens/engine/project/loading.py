"""A project laid onto a table, which need not be the one that it was made on."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace
from os import PathLike
from typing import Any

from termlens.engine.project.contents import Project, read_project
from termlens.engine.project.lexicons import outdated_note
from termlens.engine.state import State
from termlens.engine.table import Table

ROLE_NAMES = {"by": "group", "id": "row id", "weight": "survey weight"}


class ProjectWarning(UserWarning):
    """Something about a project that its owner should know, though it stops nothing."""


def load_project(path: str | PathLike[str], df: object, text: Hashable | None = None) -> State:
    """A project file on some rows, with its models kept. The file is only read."""
    table, project = Table.of(df), read_project(path)
    if text is not None:
        project = with_questions(project, [table.check("text", text)])
    state = onto(project, table)
    if note := outdated_note(state):
        warnings.warn(note, ProjectWarning, stacklevel=2)
    return state


def with_questions(project: Project, questions: Iterable[str]) -> Project:
    listed = tuple(questions)
    text = project.text if project.text in listed else listed[0]
    return replace(project, text=text, questions=listed)


def onto(project: Project, table: Table) -> State:
    """The project's state on a table. A role whose column is absent is left empty."""
    if project.text in (absent := project.absent_from(table)):
        listed = ", ".join(map(repr, table.columns[:20]))
        raise ValueError(
            f"The project's text is in the column {project.text!r:.80}, which this table lacks. "
            f"Rename a column to match, or name one with text=. The columns are {listed}."
        )
    roles: dict[str, Any] = {
        role: name for role, name in project.roles.items() if name not in absent
    }
    return State(
        table,
        project.text,
        tuple(name for name in project.questions if name not in absent),
        **roles | project.settings,
    )


def absent_notes(project: Project, table: Table) -> list[str]:
    """A sentence for each column that the project names and the table lacks."""
    named = [*(("question", name) for name in project.questions), *project.roles.items()]
    return [
        f"The project's {ROLE_NAMES.get(role, role)} column “{name}” is not in this table, so it "
        "is not in use. If it has a new name, rename it or choose it under Columns."
        for role, name in named
        if name in project.absent_from(table)
    ]
