"""What a project keeps of a report: how to draw each page again, and nothing of a document."""

from dataclasses import dataclass, field, replace
from typing import Literal

from termlens.engine.digest import digest_of
from termlens.engine.paging import Paging
from termlens.engine.scope import Scope
from termlens.engine.sections import Section

MOST_PINS = 60
MOST_QUOTES = 4  # on a page of pinned quotes

What = Literal["chart", "table", "page", "quotes"]


@dataclass(frozen=True)
class Selection:
    """``rules`` are filters, as JSON. Those that name rows of one table are kept as ``rows``.

    ``columns`` are those that the filters read, and ``words`` what their chips said.
    """

    words: str = ""
    term: str | None = None
    feature: str | None = None
    rules: tuple[str, ...] = ()
    rows: Scope | None = None
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """Where a page comes from.

    ``name`` is a chart's path in its panel's content, a table's name, or an Overview page's key.
    ``options`` are the panel's, as JSON, and ``columns`` those of the table that they name.
    """

    what: What
    name: str
    selection: Selection = Selection()
    panel: str = ""
    options: str = "{}"
    columns: tuple[str, ...] = ()
    paging: Paging = field(default_factory=Paging)

    @property
    def id(self) -> str:
        """The same for the same thing, whoever pins it."""
        view = self.panel, self.options, self.paging.sort, self.paging.descending
        rules = self.selection.term, self.selection.feature, self.selection.rules
        rows = self.selection.rows and self.selection.rows.rows
        return digest_of(self.what, self.name, view, self.paging.search, rules, rows)


@dataclass(frozen=True)
class Passage:
    """Characters of the answer whose text has the hash ``answer``."""

    answer: str
    start: int
    end: int


@dataclass(frozen=True)
class Pin:
    """``label`` is what it was called on screen. The lowest ``place`` comes first."""

    source: Source = Source("page", "")
    label: str = ""
    place: float = 0.0
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True)
class PageEdits:
    """``rejected`` are the hashes of answers not to quote. ``dropped`` of them leave a gap."""

    title: str = ""
    comment: str = ""
    rejected: tuple[str, ...] = ()
    dropped: int = 0


@dataclass(frozen=True)
class Report:
    """``pins`` and ``edits`` are by the id of a page's source. A page needs no pin to be edited."""

    title: str = ""
    selection: Selection = Selection()
    pins: dict[str, Pin] = field(default_factory=dict)
    edits: dict[str, PageEdits] = field(default_factory=dict)

    @property
    def ordered(self) -> list[Pin]:
        return sorted(self.pins.values(), key=lambda pin: (pin.place, pin.source.id))

    def with_pin(self, pin: Pin) -> "Report":
        """A new pin goes last, and one that is there already keeps its place."""
        if (old := self.pins.get(pin.source.id)) is None and len(self.pins) >= MOST_PINS:
            raise ValueError(f"A report holds up to {MOST_PINS} pins. Remove one under Report.")
        last = max((each.place for each in self.pins.values()), default=0.0)
        placed = replace(pin, place=last + 1 if old is None else old.place)
        return replace(self, pins=self.pins | {pin.source.id: placed})

    def without(self, page: str) -> "Report":
        pins = {key: each for key, each in self.pins.items() if key != page}
        edits = {key: each for key, each in self.edits.items() if key != page}
        return replace(self, pins=pins, edits=edits)

    def moved(self, page: str, by: int) -> "Report":
        """Only the moved pin changes, so two people's moves can be joined."""
        pin, order = self.pins[page], self.ordered
        to = min(max(order.index(pin) + by, 0), len(order) - 1)
        others = [each.place for each in order if each is not pin] or [pin.place]
        places = [others[0] - 2, *others, others[-1] + 2]
        if places[to] == places[to + 1]:  # two people pinned at once
            spaced = {
                each.source.id: replace(each, place=at + 0.0) for at, each in enumerate(order)
            }
            return replace(self, pins=spaced).moved(page, by)
        placed = replace(pin, place=(places[to] + places[to + 1]) / 2)
        return replace(self, pins=self.pins | {page: placed})

    def edits_of(self, page: str) -> PageEdits:
        return self.edits.get(page, PageEdits())

    def edited(self, page: str, edits: PageEdits) -> "Report":
        return replace(self, edits=self.edits | {page: edits})


REPORT = Section("report", Report, per_question=True)
