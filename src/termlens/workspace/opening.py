"""The state that an explorer starts in."""

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from termlens.sentiment.lexicon import Lexicon
from termlens.workspace.state import State, default_lexicon, default_rules
from termlens.workspace.table import Table

OWN_APP = "TERMLENS_OPEN"  # set by `termlens open`, whose only visitor owns the data


def is_published() -> bool:
    """Whether this kernel serves a Voila app to visitors."""
    # Voila sets this for every kernel that it starts, whether preheated or not.
    return "VOILA_PREHEAT" in os.environ and OWN_APP not in os.environ


def first_state(
    df: object,
    text: Hashable | list[Hashable] | None = None,
    roles: Mapping[str, Hashable | None] | None = None,
    language: str = "en",
    lexicon: Lexicon | str | None = None,
    columns: Iterable[Hashable] | None = None,
) -> State:
    table = Table.of(df)
    listed = [] if text is None else list(text) if isinstance(text, list | tuple) else [text]
    questions = tuple(table.check("text", name) for name in listed) or (table.likeliest_text(),)
    named: dict[str, Any] = {
        role: table.check(role, name) for role, name in (roles or {}).items() if name is not None
    }
    if columns is None and is_published():
        columns = ()
    if columns is not None:
        others = [columns] if isinstance(columns, str) else columns
        table = table.showing([*questions, *named.values(), *others])
    if isinstance(lexicon, str):
        lexicon = Lexicon.builtin(lexicon)
    return State(
        table,
        questions[0],
        questions,
        terms=default_rules(language, len(table)),
        lexicon=default_lexicon(language) if lexicon is None else lexicon,
        **named,
    )
