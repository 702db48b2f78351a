"""Periods to mark on charts over time."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from termlens.tables.dates import date_span

LONGEST_LABEL = 200


@dataclass(frozen=True)
class Shaded:
    """A period to mark on charts over time. Each end covers all that it names, as "2009-06"."""

    first: str
    last: str
    label: str = ""

    def __post_init__(self) -> None:
        date_span((self.first, self.last), "The shaded period")
        if len(self.label) > LONGEST_LABEL:
            raise ValueError(f"A period's name can have {LONGEST_LABEL} characters. Shorten it.")


def as_shaded(periods: Iterable[Any]) -> tuple[Shaded, ...]:
    """A caller's (first, last) or (first, last, name) for each period."""
    shaded = []
    for period in periods:
        if isinstance(period, Shaded):
            shaded.append(period)
        elif isinstance(period, tuple | list) and len(period) in (2, 3):
            shaded.append(Shaded(*(str(part).removesuffix(" 00:00:00") for part in period)))
        else:
            raise TypeError(
                f"A shaded period is {period!r:.80}; give a list such as "
                "[('2007-12', '2009-06', 'Recession')]."
            )
    return tuple(shaded)
