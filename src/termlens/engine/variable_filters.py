"""Filters on what any analysis says of each document."""

from dataclasses import dataclass

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.core.inputs import check_range
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter, Highlights
from termlens.engine.variables import Number, Tags, find, items, variable


@dataclass(frozen=True)
class _OnVariable(Filter):
    key: str

    @property
    def slot(self) -> str:
        return f"result {self.key}"

    def applies(self, now: Snapshot) -> bool:
        return bool(find(now, Number, self.key) or find(now, Tags, self.key))


@dataclass(frozen=True)
class HasTag(_OnVariable):
    """With ``scored``, only the documents that say something good or bad about it."""

    name: str
    scored: bool = False

    @property
    def label(self) -> str:
        return f"{'opinion on' if self.scored else self.key}: {self.name}"

    def mask(self, now: Snapshot) -> Bools:
        return items(now, self.key).rows(self.name, self.scored)

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        tags = variable(now, Tags, self.key)
        if self.name not in items(now, self.key).names:
            return None
        own = tags.marks(self.name) if tags.marks else tags.filter and tags.filter(now, self.name)
        return own.highlights(now, rows) if own else None


@dataclass(frozen=True)
class Untagged(_OnVariable):
    words: str
    LABEL = "{words}"

    def mask(self, now: Snapshot) -> Bools:
        bare: Bools = np.diff(items(now, self.key).matrix.indptr) == 0
        return bare & has_text(now)


@dataclass(frozen=True)
class Between(_OnVariable):
    """A number from ``low`` to ``high``."""

    LABEL = "{title}: {low:g} to {high:g}"
    title: str
    low: float
    high: float

    def __post_init__(self) -> None:
        check_range(self.low, self.high)

    @staticmethod
    def current(now: Snapshot, key: str) -> "Between":
        """The filter on a number, or else a round range that holds all its values."""
        for each in now.state.filters:
            if isinstance(each, Between) and each.key == key:
                return each
        number = variable(now, Number, key)
        values = number.values(now)
        if not len(values := values[np.isfinite(values)]):
            raise ValueError(f"No document has a value for {number.title.lower()}.")
        low, high = np.floor(values.min() * 1000) / 1000, np.ceil(values.max() * 1000) / 1000
        return Between(key, number.title, float(low), float(high))

    def mask(self, now: Snapshot) -> Bools:
        values = variable(now, Number, self.key).values(now)
        return (values >= self.low) & (values <= self.high)


@dataclass(frozen=True)
class HasValue(_OnVariable):
    LABEL = "with a {title} score"
    title: str

    def mask(self, now: Snapshot) -> Bools:
        return ~np.isnan(variable(now, Number, self.key).values(now))
