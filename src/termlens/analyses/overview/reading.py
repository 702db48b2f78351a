"""What was read, and the columns that could tell more."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, TypedDict

from termlens.analyses.compare.columns import MOST_UNBANDED, column_values, group_columns
from termlens.analyses.templates.filters import later_copies
from termlens.core.wording import counted, listed
from termlens.engine.basics import column_scale, has_text
from termlens.engine.cache import Snapshot, derived
from termlens.engine.languages import is_mixed, language_counts
from termlens.engine.non_answers import non_answer_notes
from termlens.engine.repeated_rows import identical_rows
from termlens.engine.report import NAMED
from termlens.tables.strata import MOST_POINTS, ROWS_PER_LEVEL

OFFERED = 3  # columns for each role

Role = Literal["by", "rating", "outcome"]


class Offer(TypedDict):
    role: Role
    column: str


def row_counts(now: Snapshot, language: str = "") -> list[str]:
    """How many rows have text, and how many are non-answers."""
    read, rows = has_text(now).sum(), len(now.state.table)
    some = "All" if read == rows else f"{read:,} of"
    counts = f"{some} {counted(rows, 'row')} {'has' if rows == 1 else 'have'} text"
    return [f"{counts}, in {language}." if language else f"{counts}.", *non_answer_notes(now)]


def what_was_read(now: Snapshot) -> list[str]:
    documents = has_text(now)
    languages = [f"{each.name} ({each.documents:,})" for each in language_counts(now)[:NAMED]]
    language = listed(languages) if is_mixed(now) else language_counts(now)[0].name
    lines = row_counts(now, language)
    if copies := int((later_copies(identical_rows(now)) & documents).sum()):
        lines.append(f"Rows that repeat an earlier one, and are not separate evidence: {copies:,}.")
    if (weight := now.state.weight) is not None:
        lines.append(f"Shares and means are weighted by “{weight}”.")
    return lines


@derived
def offers(now: Snapshot) -> list[Offer]:
    """For the roles that no column has yet."""
    state, found = now.state, list[Offer]()
    taken = {state.by, state.rating, state.outcome, state.unit, *state.questions}
    for column in (name for name in group_columns(now) if name in state.table.columns):
        for role in () if column in taken else _roles(now, column):
            if getattr(state, role) is None and sum(o["role"] == role for o in found) < OFFERED:
                found.append({"role": role, "column": column})
    return sorted(found, key=lambda offer: offer["role"])


def _roles(now: Snapshot, column: str) -> Iterator[Role]:
    with suppress(ValueError, TypeError):
        levels = len(column_values(now, column))
        is_number = now.state.table.kinds[column] == "number"
        if levels == 2:
            yield "outcome"
        if 2 < levels <= MOST_POINTS + 2 and column_scale(now, column).is_numeric:
            yield "rating"
        elif 2 <= levels <= (MOST_UNBANDED if is_number else len(now.state.table) / ROWS_PER_LEVEL):
            yield "by"
