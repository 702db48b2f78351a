"""A project laid onto a table, which need not be the one that it was made on."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import msgspec

from termlens.analyses import ANALYSES
from termlens.core.errors import InputError
from termlens.engine.fitting import on_its_table
from termlens.engine.sections import handed_over
from termlens.engine.state import State
from termlens.engine.table import Table
from termlens.project.contents import Project, parse_project, read_project
from termlens.project.lexicons import outdated_note
from termlens.tables.names import same_name

ROLE_NAMES = {"by": "group", "id": "row id", "weight": "survey weight"}


class ProjectWarning(UserWarning):
    """A note on opening a project, such as that the table lacks one of its columns.

    Examples
    --------
    >>> import textwrap
    >>> import warnings
    >>> import pandas as pd
    >>> from termlens import explorer
    >>> df = pd.DataFrame({"text": ["Good", "Bad"], "region": ["North", "South"]})
    >>> explorer(df, by="region").save("example_project.json")
    >>> with warnings.catch_warnings(record=True, action="always") as notes:
    ...     ex = explorer(df[["text"]], project="example_project.json")
    >>> print(textwrap.fill(str(notes[0].message)))
    The project's group column “region” is not in this table, so it is not
    in use. If it has a new name, rename it or choose it under Columns.
    """


def load_project(
    source: str | PathLike[str] | Mapping[str, Any], df: object, text: Hashable | None = None
) -> State:
    """A project on some rows, with its models frozen. A file is only read."""
    table = Table.of(df)
    if isinstance(source, Mapping):
        project = parse_project("The project", msgspec.json.encode(source))
    else:
        project = read_project(source)
    if text is not None:
        project = with_questions(project, [table.check("text", text)])
    state = on_its_table(onto(project, table), may_refit=False)
    if note := outdated_note(state):
        warnings.warn(note, ProjectWarning, stacklevel=2)
    return state


def with_questions(project: Project, questions: Iterable[str]) -> Project:
    listed = tuple(questions)
    text = project.text if project.text in listed else listed[0]
    sections = project.sections
    for name in set(listed) - set(project.questions) if text != project.text else ():
        sections = handed_over(sections, project.text, name)
    return replace(project, text=text, questions=listed, sections=sections)


def on_a_present_question(project: Project, table: Table) -> Project:
    """A table may lack the question that was last on screen, and have another."""
    absent = project.absent_from(table)
    present = (name for name in (project.text, *project.questions) if name not in absent)
    return replace(project, text=next(present, project.text))


def onto(project: Project, table: Table) -> State:
    """The project's state on a table. A role whose column is absent is left empty."""
    if project.text in (absent := project.absent_from(table)):
        listed = ", ".join(map(repr, table.columns[:20]))
        fault = f"The project's text is in the column {project.text!r:.80}, which this table lacks."
        raise InputError(
            f"{fault} Rename a column to match, or name one with text=. The columns are {listed}.",
            f"{fault} Rename a column to match. The columns are {listed}.",
        )
    roles: dict[str, Any] = {
        role: name for role, name in project.roles.items() if name not in absent
    }
    sections = project.sections
    for name in project.questions:  # the table may write a question's name in another case
        sections = handed_over(sections, name, same_name(name, table.columns) or name)
    return State(
        table,
        project.text,
        tuple(name for name in project.questions if name not in absent),
        analyses=tuple(ANALYSES),
        sections=sections,
        **roles | project.settings,
    )


def with_absent_columns(project: Project, earlier: Project, table: Table) -> Project:
    """With the earlier roles whose column a table lacks, as the next delivery may have it."""
    absent = earlier.absent_from(table)
    roles = {role: name for role, name in earlier.roles.items() if name in absent}
    questions = (*project.questions, *(name for name in earlier.questions if name in absent))
    return replace(project, roles=roles | project.roles, questions=questions)


def with_columns_back(state: State, project: Project, last: Table) -> State:
    """With the project's roles whose column the ``last`` table lacked, and this one has."""
    back = set(project.absent_from(last)) - set(project.absent_from(state.table))
    roles: dict[str, Any] = {
        role: name
        for role, name in project.roles.items()
        if name in back and getattr(state, role) is None
    }
    return replace(state, **roles)


def absent_notes(project: Project, table: Table) -> list[str]:
    """A sentence for each column that the project names and the table lacks."""
    named = [*(("question", name) for name in project.questions), *project.roles.items()]
    return [
        f"The project's {ROLE_NAMES.get(role, role)} column “{name}” is not in this table, so it "
        "is not in use. If it has a new name, rename it or choose it under Columns."
        for role, name in named
        if name in project.absent_from(table)
    ]
