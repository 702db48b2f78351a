"""Settle a saved project with the arguments of the cell that opens it.

A cell that is run again says what it said before, and must not undo what was since changed on
screen. So the project wins, except where an argument differs from the one that it remembers.
"""

from dataclasses import replace

from termlens.engine.languages import with_language
from termlens.engine.state import State
from termlens.engine.table import Table
from termlens.project.contents import Arguments, Project
from termlens.project.lexicons import up_to_date
from termlens.project.loading import with_questions
from termlens.sentiment.lexicon import Lexicon, unedited
from termlens.sentiment.lexicon_patch import LexiconPatch


def with_given_columns(project: Project, given: Arguments, table: Table) -> Project:
    """An argument also stands in for a column of the project's that the table lacks."""
    before, roles = project.arguments, dict(project.roles)
    absent = project.absent_from(table)
    for role, name in given.roles.items():
        if name != before.roles.get(role) or roles.get(role) in absent:
            roles[role] = name
    if given.questions and (given.questions != before.questions or project.text in absent):
        project = with_questions(project, given.questions)
    return replace(project, roles=roles)


def with_given_words(state: State, before: Arguments, given: Arguments) -> State:
    """A new language, or a new lexicon with the edits that were made to the old one."""
    if given.language not in (None, before.language):
        state = with_language(state, given.language)
    if given.lexicon is None or not _is_new(given.lexicon, before, state):
        return state
    start = before.lexicon
    if start is None or start.origin != state.lexicon.origin:
        start = unedited(state.lexicon.origin)
    edits = LexiconPatch.between(start, state.lexicon)
    return replace(state, lexicon=edits.apply(given.lexicon))


def remembered(before: Arguments, given: Arguments, state: State) -> Arguments:
    """The arguments to compare with next time. One that was left out is not forgotten."""
    new_lexicon = given.lexicon is not None and _is_new(given.lexicon, before, state)
    return Arguments(
        given.questions or before.questions,
        before.roles | given.roles,
        given.language or before.language,
        given.lexicon if new_lexicon else before.lexicon,
    )


def _is_new(lexicon: Lexicon, before: Arguments, state: State) -> bool:
    """Naming the same built-in after an upgrade is no request for its new entries."""
    old = state.lexicon if before.lexicon is None else before.lexicon
    if before.lexicon is None and old.base is not None and lexicon == Lexicon.builtin(old.base):
        return False
    return lexicon not in (old, up_to_date(old))
