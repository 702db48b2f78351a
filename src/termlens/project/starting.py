"""Start a workspace from ``explorer``'s arguments and, if there is one, its project file."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from os import PathLike

from termlens.core.memory import keep_little_memory
from termlens.engine.hosts import has_reader, is_published, running_request
from termlens.engine.meaning import MEANING, with_meaning
from termlens.engine.table import Table
from termlens.engine.workspace import Workspace
from termlens.project.arguments import remembered, with_given_columns, with_given_words
from termlens.project.autosave import Autosave
from termlens.project.contents import Arguments, Project, read_project
from termlens.project.draft_folder import new_path
from termlens.project.loading import ProjectWarning, on_a_present_question, onto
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
from termlens.text.meaning.choice import Meaning
from termlens.text.meaning.models import ModelUnavailable

Columns = Iterable[Hashable] | None


def start(
    df: object,
    text: Hashable | list[Hashable] | None,
    roles: Mapping[str, Hashable | None],
    language: str | None,
    lexicon: Lexicon | str | None,
    project: str | PathLike[str] | None,
    columns: Columns,
    editable: bool,
    is_draft: bool = False,
) -> Autosave:
    """``project`` is a file in the drafts folder if it ``is_draft``. A notebook gets a new one."""
    if is_published():
        keep_little_memory()
    table = df if isinstance(df, Table) else Table.of(df)
    if project is None and editable and running_request() and has_reader() and not is_published():
        project, is_draft = new_path(), True
    chosen = None if language is None else check_language(language)
    given = Arguments(*given_columns(table, text, roles), chosen, given_lexicon(lexicon))
    if project is None:
        return _fresh(table, given, columns, editable)
    if is_published():  # the file is only ever read, and visitors are not told its owner's news
        autosave = _opened(read_project(project), table, given, columns, editable, may_refit=False)
        autosave.notes.clear()
        return autosave
    autosave = _with_file(project, table, given, columns, editable, is_draft)
    for note in autosave.notes:
        warnings.warn(note, ProjectWarning, stacklevel=3)
    return autosave


def turn_on(autosave: Autosave, meaning: Meaning) -> None:
    """Follow ``meaning=``. If the model cannot be had, the explorer opens without it."""
    workspace = autosave.workspace
    try:
        state = with_meaning(workspace.state, meaning, workspace.cache)
    except ModelUnavailable as error:
        autosave.notes.append(str(error))
        warnings.warn(str(error), ProjectWarning, stacklevel=3)
        return
    is_news = workspace.editable and MEANING.of(state) != MEANING.of(workspace.state)
    workspace.receive(lambda _: autosave.save_edit(state) if is_news and autosave.store else state)


def _with_file(
    path: str | PathLike[str],
    table: Table,
    given: Arguments,
    columns: Columns,
    editable: bool,
    is_draft: bool,
) -> Autosave:
    store = Store(path)
    if (saved := store.open()) is None:
        autosave, save_now = _fresh(table, given, columns, editable), not is_draft
    else:
        autosave = _opened(saved, table, given, columns, editable, may_refit=editable)
        save_now = editable and autosave.arguments != saved.arguments
    if not is_draft and (found := store.left_over()):
        autosave.notes.append(
            f"Edits that did not reach this project are in {found[-1].name}, beside it"
            + (f" (the newest of {len(found)} such files)." if len(found) > 1 else ".")
            + " Open that file to see them, and delete it when you no longer need it."
        )
    autosave.keep_in(store, saved is None, is_draft)
    if save_now:
        autosave.workspace.receive(autosave.save_edit)
    return autosave


def _fresh(table: Table, given: Arguments, columns: Columns, editable: bool) -> Autosave:
    state = first_state(table, given.questions, given.roles, given.language, given.lexicon, columns)
    return Autosave(Workspace(state, editable), given)


def _opened(
    project: Project,
    table: Table,
    given: Arguments,
    columns: Columns,
    editable: bool,
    may_refit: bool,
) -> Autosave:
    project = on_a_present_question(with_given_columns(project, given, table), table)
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
