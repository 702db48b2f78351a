"""The explorer's templates, and the rows that repeat an earlier one."""

from contextlib import suppress

from termlens.analyses.compare.columns import column_dates, date_columns
from termlens.compare.templates import Templates
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.tables.date_parts import Times


@derived
def templates(now: Snapshot) -> Templates:
    return Templates(corpus(now))


def dates(now: Snapshot) -> tuple[str, Times] | None:
    """The likeliest column of dates that can be read."""
    for name in date_columns(now):
        with suppress(ValueError):
            return name, column_dates(now, name).values
    return None
