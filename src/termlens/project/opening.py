"""The state that an explorer starts in."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from termlens.core.inputs import check_choice, check_weights
from termlens.engine.hosts import is_published
from termlens.engine.languages import with_first_language
from termlens.engine.state import State, default_lexicon, default_rules
from termlens.engine.table import SAMPLE_ROWS, Table
from termlens.sentiment.built_ins import BUILT_IN
from termlens.sentiment.lexicon import Lexicon
from termlens.tables.dates import read_dates


def check_role(table: Table, role: str, name: Hashable) -> str:
    """The name of a column, refused at once if its values cannot serve in a role."""
    name = table.check(role, name)
    column, title = table.column(name), f"The {role} column {name!r}"
    if role == "weight":
        check_weights(column, column.index, title)
    elif role == "date":  # whether day or month comes first is asked on screen
        filled = column.dropna()
        read_dates(filled.iloc[:: max(len(filled) // SAMPLE_ROWS, 1)], day_first=True, name=title)
    return name


def given_columns(
    table: Table, text: Hashable | list[Hashable] | None, roles: Mapping[str, Hashable | None]
) -> tuple[tuple[str, ...], dict[str, str]]:
    """The questions and the other roles that were named, checked against the table."""
    if isinstance(text, tuple) and str(text) in table.columns:  # a name with several levels
        text = str(text)
    listed = [] if text is None else list(text) if isinstance(text, list | tuple) else [text]
    questions = tuple(table.check("text", name) for name in listed)
    named = {
        role: check_role(table, role, name) for role, name in roles.items() if name is not None
    }
    return questions, named


def given_lexicon(lexicon: object) -> Lexicon | None:
    if lexicon is None or isinstance(lexicon, Lexicon):
        return lexicon
    if not isinstance(lexicon, str):
        raise TypeError(
            f"lexicon is {lexicon!r:.80}; give a termlens.Lexicon or a name such as 'finance'."
        )
    check_choice("lexicon", lexicon, tuple(BUILT_IN))
    return Lexicon.builtin(lexicon)


def served(table: Table, used: Iterable[str], columns: Iterable[Hashable] | None) -> Table:
    """The table as the page may see it: the columns ``used`` in a role, and ``columns``."""
    if columns is None:
        return table.showing(used) if is_published() else table
    return table.showing([*used, *([columns] if isinstance(columns, str) else columns)])


def first_state(
    table: Table,
    questions: tuple[str, ...] = (),
    roles: Mapping[str, Any] | None = None,
    language: str | None = None,
    lexicon: Lexicon | None = None,
    columns: Iterable[Hashable] | None = None,
) -> State:
    from termlens.analyses import ANALYSES  # slow to load, and checking columns needs none

    questions, roles = questions or table.likeliest_questions(), roles or {}
    state = State(
        served(table, [*questions, *roles.values()], columns),
        questions[0],
        questions,
        terms=default_rules("en", len(table)),
        lexicon=default_lexicon("en") if lexicon is None else lexicon,
        analyses=tuple(ANALYSES),
        **roles,
    )
    return with_first_language(state, language, lexicon)
