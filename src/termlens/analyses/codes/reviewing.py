"""Lists whose answers keep their places while they are coded."""

from dataclasses import dataclass

import numpy as np

from termlens.analyses.codes.filters import CodeFilter
from termlens.core.arrays import Bools, Floats, Ints
from termlens.engine.basics import rows_mask
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter, Highlights


@dataclass(frozen=True, eq=False)
class _Kept(CodeFilter):
    source: Filter

    @property
    def listing(self) -> Filter:
        return self.source

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        return self.source.highlights(now, rows)


@dataclass(frozen=True)
class Reviewed(_Kept):
    """A list, with the ``rows`` that hand coding would have taken from under the keyboard."""

    rows: frozenset[int]

    @staticmethod
    def of(listed: Filter, rows: Ints) -> "Reviewed":
        held = listed.rows if isinstance(listed, Reviewed) else frozenset()
        return Reviewed(listed.listing, held.union(rows.tolist()))

    @property
    def label(self) -> str:
        return f"{self.source.label} + {len(self.rows):,} just reviewed"

    def mask(self, now: Snapshot) -> Bools:
        return self.source.mask(now) | rows_mask(now, np.fromiter(self.rows, np.intp))

    def rank(self, now: Snapshot) -> Floats | None:
        return self.source.rank(now)


@dataclass(frozen=True, eq=False)
class Held(_Kept):
    """A list as it stood at the first hand code, since each one moves the codes by meaning."""

    rows: Bools
    order: Floats | None

    @property
    def label(self) -> str:
        return f"{self.source.label}, as first listed"

    def mask(self, now: Snapshot) -> Bools:
        return self.rows

    def rank(self, now: Snapshot) -> Floats | None:
        return self.order
