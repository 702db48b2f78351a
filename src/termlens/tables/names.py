"""Find the column that a user means by a name."""

import difflib
from collections.abc import Iterable, Sequence


def same_name(name: str, columns: Iterable[str]) -> str | None:
    """The column of that name, or the only one that differs in case or surrounding spaces."""
    alike = [each for each in columns if each.strip().casefold() == name.strip().casefold()]
    return name if name in alike else alike[0] if len(alike) == 1 else None


def column_named(argument: str, name: object, columns: Sequence[str]) -> str:
    """As ``same_name``, but with an error that names ``argument`` if there is none."""
    if (spelled := same_name(str(name), columns)) is not None:
        return spelled
    close = difflib.get_close_matches(str(name)[:200], columns, 1)
    listed = ", ".join(map(repr, columns[:20]))
    raise ValueError(
        f"{argument} is {name!r:.80}, which is not a column here. "
        + (f"Did you mean {close[0]!r}?" if close else f"Choose from {listed}.")
    )
