"""The Compare panel's options, and the pieces that its views share."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypedDict

from msgspec import Meta

from termlens.analyses.compare.banner import banner_columns
from termlens.analyses.compare.columns import date_columns, group_columns, rating_columns
from termlens.compare.trends import MAX_REACH, Period
from termlens.core.bases import SMALL_BASE
from termlens.core.errors import on_screen
from termlens.engine.basics import weights
from termlens.engine.cache import Snapshot
from termlens.engine.paging import Column
from termlens.engine.variables import Items, Number, Tags, items, variables
from termlens.tables.dates import AmbiguousDates

Key = Annotated[str, Meta(max_length=200)]  # of a variable
View = Literal["terms", "sentiment", "map", "banner", "nps", "time", "changes"]

Q_VALUE = Column(
    "q_value",
    "q-value",
    "p",
    "The share of findings this strong that are expected to be chance, counting every test made.",
)
LOG_RATIO = Column(
    "log_ratio",
    "Log ratio",
    "score",
    "+1 is twice as common, +2 four times, and −1 half as common.",
)
WITH_TEXT = Column("with_text", "With text", "count", "Those who also wrote: a click lists them.")


@dataclass(frozen=True)
class CompareOptions:
    """``by`` and ``date`` stand in for the roles of those names where roles cannot be changed."""

    view: View = "terms"
    by: str | None = None
    date: str | None = None
    rating: str | None = None
    selection: bool = False  # set the selection against the rest, not each group
    group: str | None = None
    measure: Key = "sentiment"  # the number whose mean is compared
    kind: Key = "feature"  # the tags whose shares are
    scores: bool = False  # map the sentiment about features, not how often they come up
    banner: tuple[str, ...] | None = None  # stands in for the saved columns
    subject: Key = "sentiment"
    item: str | None = None
    period: Period | None = None
    split: Literal["none", "lines", "map"] = "none"
    reach: Annotated[int, Meta(ge=0, le=MAX_REACH)] | None = None
    change: Key = "terms"  # or "sentiment", or some tags
    within: str | None = None  # the groups to hold steady over a change; "" for none
    before: tuple[str, str] | None = None
    after: tuple[str, str] | None = None

    def settled(self, now: Snapshot) -> "CompareOptions":
        """With a column for each purpose that the table has one for."""
        return replace(
            self,
            by=one_of(group_columns(now), self.by),
            within=now.state.by if self.within is None else self.within,
            banner=banner_columns(now, self.banner),
            date=one_of(date_columns(now), self.date),
            rating=one_of(rating_columns(now), self.rating),
            measure=one_of(list(variables(now, Number)), self.measure) or self.measure,
        )


def one_of(choices: list[str], wanted: str | None) -> str | None:
    return wanted if wanted in choices else next(iter(choices), None)


class Trouble(TypedDict, total=False):
    """What stands in for a view that cannot be drawn. For unclear dates, the page asks."""

    problem: str
    unclear_date: str | None


def problem(error: ValueError) -> Trouble:
    unclear = error.example if isinstance(error, AmbiguousDates) else None
    return {"problem": on_screen(error), "unclear_date": unclear}


def some_items(now: Snapshot, kind: str) -> Items:
    if kind not in variables(now, Tags) or not (found := items(now, kind)).names:
        raise ValueError(f"There are no {kind}s yet. Add some in the {kind.title()}s panel.")
    return found


def estimate_columns(title: str, kind: Any = "score") -> list[Column]:
    meaning = "The 95% interval: the range that the figure for a very large sample would lie in."
    return [
        Column("estimate", title, kind),
        Column("low", "Low", kind, meaning),
        Column("high", "High", kind, meaning),
    ]


def base_columns(now: Snapshot, title: str = "Documents", key: str = "documents") -> list[Column]:
    """The unweighted base, and the weighted and effective ones when there are weights."""
    plain = Column(
        key, title, "count", f"Unweighted. * marks an effective base under {SMALL_BASE}."
    )
    if weights(now) is None:
        return [plain]
    return [
        plain,
        Column("weighted_base", "Weighted", "count", "The sum of the weights, which average 1."),
        Column("effective_base", "Effective", "count", "The unweighted sample as precise as this."),
    ]
