"""Which drafts, on disk or in a browser's storage, belong to an explorer.

Each explorer writes only a draft of its own, so a fresh one can overwrite nobody's work.
"""

import os
import secrets
from collections import Counter
from dataclasses import dataclass
from weakref import WeakSet

from termlens.core.wording import counted
from termlens.engine.digest import column_digest, digest_of, table_digest
from termlens.engine.hosts import running_request
from termlens.engine.state import State

# The notebook, as Jupyter and Voila name it to its kernel.
_NOTEBOOK = ("JPY_SESSION_NAME", "SCRIPT_NAME", "PATH_INFO")


@dataclass(frozen=True)
class Label:
    """What a draft says of itself: digests of where it was made, on what, and of its contents.

    ``summary`` counts the work in it, and is empty when every edit has been undone. ``names`` has
    a digest of each column's name, and ``texts`` of each question's answers.
    """

    id: str
    place: str
    columns: str
    table: str
    contents: str
    summary: str
    names: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()


class Author:
    """One explorer as a writer of drafts. Its ``place`` is the same each time its cell is run."""

    def __init__(self) -> None:
        self.id, self.place = secrets.token_hex(8), _place()
        _authors.add(self)

    def label(self, state: State, contents: str, edited: bool) -> Label:
        table, summary = table_digest(state.table), _summary(state) if edited else ""
        return Label(
            self.id,
            self.place,
            columns_digest(state),
            table,
            contents,
            summary,
            _names(state),
            _texts(state),
        )

    def can_use(self, draft: Label, state: State) -> bool:
        """Whether it is another's, with some work on these answers or on much the same columns."""
        if draft.id == self.id or not draft.summary:
            return False
        shared = len({*_names(state)} & {*draft.names})
        is_related = 2 * shared >= min(len(state.table.columns), len(draft.names)) > 0
        return is_related or draft.columns == columns_digest(state) or _has_answers(draft, state)

    def continues(self, draft: Label, state: State) -> bool:
        """Whether a draft is from this cell, or on these answers and no other open explorer's."""
        if draft.place == self.place:
            return True
        taken = {author.place for author in list(_authors)}
        return draft.place not in taken and _has_answers(draft, state)

    def retire(self) -> None:
        _authors.discard(self)


_authors: WeakSet[Author] = WeakSet()
_made: Counter[str] = Counter()  # explorers made by the running cell, by its request's id


def columns_digest(state: State) -> str:
    return digest_of(sorted(state.table.columns))


def _has_answers(draft: Label, state: State) -> bool:
    return draft.table == table_digest(state.table) or bool({*draft.texts} & {*_texts(state)})


def _names(state: State) -> tuple[str, ...]:
    return tuple(digest_of(name.casefold())[:8] for name in state.table.columns)


def _texts(state: State) -> tuple[str, ...]:
    return tuple(column_digest(state.table, name) for name in state.questions)


def _summary(state: State) -> str:
    counts: Counter[str] = Counter()
    for analysis in state.analyses:
        counts.update(analysis.work(state))
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    return ", ".join(parts) or "changed settings"


def _place() -> str:
    """The notebook, the cell, and which of that cell's explorers this is."""
    request = running_request()
    run = request.get("header", {}).get("msg_id", "")
    if run not in _made:
        _made.clear()
    _made[run] += 1
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    return digest_of([os.environ.get(name) for name in _NOTEBOOK], cell, _made[run])
