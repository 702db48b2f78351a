"""The Overview panel: what people talk about, what to know, and what was read."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypedDict, TypeVar

from termlens.analyses.codes.edits import codebook_edit
from termlens.analyses.codes.results import has_meaning
from termlens.analyses.compare.clicks import ALL_SLOTS, listing, picked
from termlens.analyses.overview.findings import findings, subject, theme_table
from termlens.analyses.overview.quotes import word_shares
from termlens.analyses.overview.reading import Offer, offers, what_was_read
from termlens.analyses.overview.sizes import theme_sizes
from termlens.analyses.overview.story import NOTHING, is_quiet, theme_quotes, themes_note
from termlens.analyses.overview.themes import has_codes, proposed
from termlens.core.arrays import side_by_side
from termlens.engine.basics import corpus, repeats
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.messages import action
from termlens.engine.paging import Column, TableData, Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.engine.strata import other_columns
from termlens.engine.variable_filters import HasTag
from termlens.text.repair import repair

LONGEST_QUOTE = 300  # characters
WORTH_A_THREAD = 10_000  # rows

Result = TypeVar("Result")

COLUMNS = [
    Column("theme", "Theme"),
    Column("share", "Share", "percent", "Of the documents, with its 95% interval", True),
    Column("documents", "Documents", "count"),
    Column("sentiment", "Sentiment", "score", "The mean score, from −100 to +100"),
    Column("trend", "Trend", help="A clear change from the earlier half to the later"),
    Column("stands_out", "Stands out in", help="The group in which it is most clearly commoner"),
]


class ThemeRow(TypedDict):
    theme: str
    share: float


class ThemeDetails(TypedDict):
    theme: str
    low: float
    high: float
    quote: str


class Told(TypedDict):
    """``options`` make the ``panel`` show it."""

    key: str
    kind: str
    sentence: str
    documents: int
    panel: str
    options: dict[str, str | None]
    picked: bool


class OverviewContent(TypedDict):
    documents: int
    findings: list[Told]
    quiet: str | None
    proposed: bool
    meaning: bool
    note: str | None
    picked: str | None
    table: TableData[ThemeRow]
    details: list[ThemeDetails]
    read: list[str]
    offers: list[Offer]


class OverviewPanel(Panel[NoOptions]):
    name = "overview"

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> OverviewContent:
        about = _meanwhile(now, subject, _without_themes)
        told, themes = _meanwhile(now, findings, _sizes_and_quotes), theme_table(now)
        quotes = {
            each.reason: repair(corpus(now).text(each.row)[each.start : each.end][:LONGEST_QUOTE])
            for each in theme_quotes(now, about, tuple(themes["theme"]))
        }
        chosen = {part: each for part in ("item", "group", "period") if (each := picked(now, part))}
        item = chosen.get("item")
        columns = [each for each in COLUMNS if each.kind != "text" or themes[each.key].any()]
        return {
            "documents": about.rows.sum(),
            "findings": [
                {
                    "key": each.finding.key,
                    "kind": each.finding.kind,
                    "sentence": each.finding.sentence,
                    "documents": each.rows.sum(),
                    "panel": each.finding.panel,
                    "options": dict(each.finding.options),
                    "picked": each.finding.filters == chosen,
                }
                for each in told
            ],
            "quiet": NOTHING if is_quiet(told) else None,
            "proposed": not has_codes(now),
            "meaning": has_meaning(now),
            "note": themes_note(now),
            "picked": item.name if isinstance(item, HasTag) and len(chosen) == 1 else None,
            "table": table("themes", themes, columns, size=len(themes) or 1),
            "details": [
                {"theme": name, "low": low, "high": high, "quote": quotes.get(name, "")}
                for name, low, high in themes[["theme", "low", "high"]].to_numpy()
            ],
            "read": what_was_read(now),
            "offers": offers(now),
        }

    @action(slow=True)
    def list_theme(self, name: str) -> None:
        self._list({"item": HasTag(subject(self.workspace.snapshot().unrecorded()).key, name)})

    @action(slow=True)
    def list_finding(self, sentence: str) -> None:
        for each in findings(self.workspace.snapshot().unrecorded()):
            if each.finding.sentence == sentence:
                return self._list(each.finding.filters)
        raise ValueError("That finding no longer holds for these documents.")

    @action(edits=True, slow=True)
    def keep_themes(self) -> None:
        if has_codes(now := self.workspace.snapshot()):
            raise ValueError("There are codes already. Propose more in the Codes panel.")
        codebook = proposed(now)
        self.workspace.edit("Keep the themes as codes", codebook_edit(lambda _: codebook))
        self.workspace.filter(without=ALL_SLOTS)

    def _list(self, parts: Mapping[str, Filter]) -> None:
        added = listing(self.workspace.snapshot().unrecorded(), parts)
        self.workspace.filter(*added, without=ALL_SLOTS)


def _meanwhile(
    now: Snapshot, work: Callable[[Snapshot], Result], ahead: Callable[[Snapshot], object]
) -> Result:
    """Some work, while in a large table another thread works ``ahead`` on what is wanted next."""

    def prepare() -> None:
        with suppress(ValueError):  # it is raised again when its result is wanted
            ahead(now.unrecorded())

    if len(now.state.table) < WORTH_A_THREAD:
        return work(now)
    return side_by_side(lambda: work(now), prepare)[0]


def _without_themes(now: Snapshot) -> object:
    return repeats(now), what_was_read(now), offers(now), other_columns(now, ()), word_shares(now)


def _sizes_and_quotes(now: Snapshot) -> object:
    return theme_quotes(now, about := subject(now), tuple(theme_sizes(now, about)["theme"]))
