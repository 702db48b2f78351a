"""Start a workspace from ``explorer``'s arguments and, if there is one, its project file."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from os import PathLike

from termlens.engine.hosts import is_published
from termlens.engine.table import Table
from termlens.engine.workspace import Workspace
from termlens.project.arguments import remembered, with_given_columns, with_given_words
from termlens.project.autosave import Autosave
from termlens.project.contents import Arguments, Project, parse_project, read_project
from termlens.project.loading import ProjectWarning, onto
from termlens.project.opening import (
    first_state,
    given_columns,
    given_lexicon,
    served,
)
from termlens.project.publishing import with_numbers_for_ids, without_selection_words
from termlens.project.store import Store
from termlens.sentiment.lexicon import Lexicon
from termlens.text.languages import check_language

Columns = Iterable[Hashable] | None


def start(
    df: object,
    text: Hashable | list[Hashable] | None,
    roles: Mapping[str, Hashable | None],
    language: str,
    lexicon: Lexicon | str | None,
    project: str | PathLike[str] | None,
    columns: Columns,
    editable: bool,
) -> Autosave:
    table = Table.of(df)
    # English is the default, so it cannot be told from no wish at all.
    chosen = None if check_language(language) == "en" else check_language(language)
    given = Arguments(*given_columns(table, text, roles), chosen, given_lexicon(lexicon))
    if project is None:
        return _fresh(table, given, columns, editable)
    if is_published():  # the file is only ever read, and visitors are not told its owner's news
        autosave = _opened(read_project(project), table, given, columns, editable, may_refit=False)
        autosave.notes.clear()
        return autosave
    autosave = _with_file(project, table, given, columns, editable)
    for note in autosave.notes:
        warnings.warn(note, ProjectWarning, stacklevel=3)
    return autosave


def _with_file(
    path: str | PathLike[str], table: Table, given: Arguments, columns: Columns, editable: bool
) -> Autosave:
    store = Store(path)
    with store.locked():
        if (data := store.read()) is None:
            autosave, save_now = _fresh(table, given, columns, editable), True
        else:
            saved = parse_project(store.path.name, data)
            autosave = _opened(saved, table, given, columns, editable, may_refit=editable)
            save_now = editable and autosave.arguments != saved.arguments
        if editable:  # one that only shows a project leaves it with whoever is editing it
            store.claim()
    if found := store.recoveries():
        autosave.notes.append(
            f"Edits that did not reach this project are in {found[-1].name}, beside it"
            + (f" (the newest of {len(found)} such files)." if len(found) > 1 else ".")
            + " Open that file to see them, and delete it when you no longer need it."
        )
    autosave.keep_in(store, save_now)
    return autosave


def _fresh(table: Table, given: Arguments, columns: Columns, editable: bool) -> Autosave:
    language = given.language or "en"
    state = first_state(table, given.questions, given.roles, language, given.lexicon, columns)
    return Autosave(Workspace(state, editable), given)


def _opened(
    project: Project,
    table: Table,
    given: Arguments,
    columns: Columns,
    editable: bool,
    may_refit: bool,
) -> Autosave:
    project = with_given_columns(project, given, table)
    onto(project, table)  # so that a missing text column is reported with all the table's columns
    used = {*project.columns, *given.roles.values()} - {*project.absent_from(table)}
    saved = onto(project, served(table, used, columns))
    state = with_given_words(saved, project.arguments, given)
    if is_published():
        other_roles = [name for role, name in project.roles.items() if role != "id"]
        named = {*project.questions, *other_roles, *given.roles.values()} - {
            *project.absent_from(table)
        }
        if state.id not in served(table, named, columns).columns:
            state = with_numbers_for_ids(state)
        if len(state.table.columns) < state.table.frame.shape[1]:
            state = without_selection_words(state)
    autosave = Autosave(Workspace(state, editable), remembered(project.arguments, given, saved))
    autosave.begin_with(project, may_refit)
    return autosave
