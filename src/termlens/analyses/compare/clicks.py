"""The filters that a click in the Compare panel sets, so that it lists what the number counts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.engine.basics import has_text, weights
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter, Highlights
from termlens.engine.selection import selected_rows


def slots(*parts: str) -> tuple[str, ...]:
    return tuple(f"compare {part}" for part in parts)


# A view ignores the slots that its own clicks fill, and follows all others.
COUNTED_SLOTS = slots("item", "answered", "weighted")
GROUP_SLOTS = (*COUNTED_SLOTS, *slots("group"))
PERIOD_SLOTS = (*COUNTED_SLOTS, *slots("period"))
ALL_SLOTS = (*GROUP_SLOTS, *slots("period"))


@dataclass(frozen=True)
class Picked(Filter):
    """Another filter, moved to one of the panel's own slots."""

    LABEL = "{inner.label}"
    part: str
    inner: Filter

    @property
    def slot(self) -> str:
        return slots(self.part)[0]

    def applies(self, now: Snapshot) -> bool:
        return self.inner.applies(now)

    def mask(self, now: Snapshot) -> Bools:
        return self.inner.mask(now)

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        return self.inner.highlights(now, rows)


@dataclass(frozen=True)
class HasWeight(Filter):
    LABEL = "weight above 0"

    def mask(self, now: Snapshot) -> Bools:
        weight = weights(now)
        return np.ones(len(now.state.table), bool) if weight is None else weight > 0


def picked(now: Snapshot, part: str) -> Filter | None:
    found = (each for each in now.state.filters if isinstance(each, Picked) and each.part == part)
    return next((each.inner for each in found), None)


def listing(now: Snapshot, parts: Mapping[str, Filter | None]) -> list[Picked]:
    """The filters for a click, which leave out the rows of no weight as its number did."""
    weight = weights(now)
    parts = {**parts, "weighted": None if weight is None or weight.all() else HasWeight()}
    return [Picked(part, each) for part, each in parts.items() if each is not None]


def counted_rows(now: Snapshot, without: tuple[str, ...]) -> Bools:
    """The selected rows that count toward a statistic of a column, with or without text."""
    return selected_rows(now, without) & HasWeight().mask(now)


def counted(now: Snapshot, without: tuple[str, ...]) -> Bools:
    """The selected documents that count toward a statistic of the text."""
    return counted_rows(now, without) & has_text(now)
