"""Rules that pick documents, and ways of marking up the documents picked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np

from termlens.core.arrays import Bools, Floats, Ints
from termlens.engine.cache import Snapshot


@dataclass(frozen=True)
class Highlights:
    """Runs of tokens, by their positions in the corpus.

    With ``scores`` they are coloured by sign and explained by ``notes``; without, they are the
    matches that the reader asked for, which the browser brings into view.
    """

    first: Ints
    last: Ints
    scores: Floats | None = None
    notes: Sequence[str] | None = None
    kind: Literal["match", "sentiment", "contribution"] = "match"


class Filter(ABC):
    """A rule, such as "score below 0", never a list of rows. Subclasses are frozen dataclasses."""

    SLOT: ClassVar[str | None] = None
    LABEL: ClassVar[str]
    LISTS_NON_ANSWERS: ClassVar[bool] = False  # whether the browser shows those that pass

    @property
    def slot(self) -> str:
        """A new filter replaces the one in its slot: ``SLOT``, or else one for its class alone."""
        return self.SLOT or type(self).__name__

    @property
    def label(self) -> str:
        """The words on its chip: ``LABEL`` with the fields filled in, unless it needs more."""
        return self.LABEL.format(**vars(self))

    @property
    def listing(self) -> "Filter":
        """The browser keeps its page while this stays equal."""
        return self

    def caption(self, now: Snapshot) -> str:
        """The ``label``, unless what the filter follows has been renamed or refitted."""
        return self.label

    def saved_label(self, now: Snapshot) -> str:
        """The ``caption`` for a project file, which may hold nothing of a document."""
        return self.caption(now)

    def applies(self, now: Snapshot) -> bool:
        """False while the result that it picks from is gone. It is then left out, chip and all."""
        return True

    @abstractmethod
    def mask(self, now: Snapshot) -> Bools:
        """Whether each row passes."""

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        """What made some rows pass. Runs in other rows may be included, and are ignored."""
        return None

    def rank(self, now: Snapshot) -> Floats | None:
        """For a filter with an order of its own, a number for each row: the lowest comes first."""
        return None


@dataclass(frozen=True)
class RowFilter(Filter):
    """One point of a scatter plot. Each panel's subclass names a slot of that panel's."""

    row: int

    @property
    def label(self) -> str:
        return f"Row {self.row + 1:,}"

    def mask(self, now: Snapshot) -> Bools:
        mask: Bools = np.arange(len(now.state.table)) == self.row
        return mask


Kind = TypeVar("Kind", bound=Filter)


def of_kind(now: Snapshot, kind: type[Kind]) -> Kind | None:
    return next((each for each in now.state.filters if isinstance(each, kind)), None)


def in_slot(now: Snapshot, slot: str) -> Filter | None:
    return next((each for each in now.state.filters if each.slot == slot), None)


class Lens:
    """What a panel adds to each document while it is on screen. Subclasses are frozen dataclasses.

    ``name`` is that panel's, and picks the component that draws the details.
    """

    name: ClassVar[str]

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        """Scored runs to show in place of the sentiment phrases."""
        return None

    def details(self, now: Snapshot, rows: Ints) -> list[Any] | None:
        """Plain data for each row."""
        return None
