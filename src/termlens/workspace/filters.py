"""Rules that pick documents, and ways of marking up the documents picked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from termlens.core.arrays import Bools, Floats, Ints
from termlens.workspace.results import Snapshot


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

    @property
    def slot(self) -> str:
        """A new filter replaces the one in its slot."""
        return type(self).__name__

    @property
    @abstractmethod
    def label(self) -> str:
        """The words on its chip."""

    @abstractmethod
    def mask(self, now: Snapshot) -> Bools:
        """Whether each row passes."""

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        """What made some rows pass. Runs in other rows may be included, and are ignored."""
        return None

    def rank(self, now: Snapshot) -> Floats | None:
        """For a filter with an order of its own, a number for each row: the lowest comes first."""
        return None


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
