"""The filters that clicks in the Sentiment, Lexicon and Features panels set."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from termlens.analyses.sentiment.results import agreement, overall, scores_under, sentiment
from termlens.charts.sentiment import bin_centres, bins_label
from termlens.core.arrays import Bools, Floats, Ints
from termlens.engine.basics import corpus, has_text, numbers, rows_with
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter, Highlights, RowFilter
from termlens.sentiment.agreement import LEAST_GAP
from termlens.sentiment.categories import find_entries
from termlens.sentiment.lexicon import Lexicon

SCORE, SCORED_TERM, RATING, CATEGORY, ROW = "score", "scored term", "rating", "category", "row"

Group = Literal["all", "positive", "negative", "balanced", "no evidence"]
GROUPS: dict[Group, str] = {
    "all": "All scored",
    "positive": "Positive",
    "negative": "Negative",
    "balanced": "Balanced",
    "no evidence": "No evidence",
}
Side = Literal["either", "high", "low"]
SIDES: dict[Side, str] = {
    "either": "Score disagrees with rating",
    "high": "Scored higher than rated",
    "low": "Scored lower than rated",
}


@dataclass(frozen=True)
class InBins(Filter):
    """The documents in the histogram's bars from one centre to another."""

    SLOT = SCORE
    low: int
    high: int

    @property
    def label(self) -> str:
        return bins_label(self.low, self.high)

    def mask(self, now: Snapshot) -> Bools:
        centres = bin_centres(sentiment(now).scores)
        return (centres >= self.low) & (centres <= self.high)


@dataclass(frozen=True)
class InGroup(Filter):
    SLOT = SCORE
    group: Group

    @property
    def label(self) -> str:
        return GROUPS[self.group]

    def mask(self, now: Snapshot) -> Bools:
        scores = sentiment(now).scores
        if self.group in ("all", "no evidence"):
            unscored = np.isnan(scores)
            return ~unscored if self.group == "all" else unscored & has_text(now)
        mask: Bools = np.sign(scores) == {"positive": 1, "negative": -1, "balanced": 0}[self.group]
        return mask


class _Highlighted(Filter):
    """The documents with any of its highlights, which cover all rows whichever are asked for."""

    def mask(self, now: Snapshot) -> Bools:
        return rows_with(corpus(now), self.highlights(now, np.empty(0, int)).first)

    @abstractmethod
    def highlights(self, now: Snapshot, rows: Ints) -> Highlights: ...


@dataclass(frozen=True)
class HasScoredTerm(_Highlighted):
    """The documents whose score a term has a part in."""

    SLOT = SCORED_TERM
    LABEL = "Scored for “{term}”"
    term: str

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        own = sentiment(now).phrases_of(self.term)
        return Highlights(own.first, own.last)


@dataclass(frozen=True)
class Rated(Filter):
    """The scored documents with a rating from ``low`` to ``high``."""

    SLOT = RATING
    LABEL = "{column}: {name}, scored"
    column: str
    name: str
    low: float
    high: float

    def mask(self, now: Snapshot) -> Bools:
        values = numbers(now, self.column)
        return (values >= self.low) & (values <= self.high) & ~np.isnan(overall(now).scores)


@dataclass(frozen=True)
class FarFromRating(Filter):
    """The documents whose score is far from their rating, the furthest first."""

    SLOT = RATING
    side: Side

    @property
    def label(self) -> str:
        return SIDES[self.side]

    def mask(self, now: Snapshot) -> Bools:
        return -self.rank(now) >= LEAST_GAP

    def rank(self, now: Snapshot) -> Floats:
        if now.state.rating is None:
            return np.full(len(now.state.table), np.nan)
        gaps = agreement(now).gaps.to_numpy()
        rank: Floats = {"either": -np.abs(gaps), "high": -gaps, "low": gaps}[self.side]
        return rank


@derived
def _category_runs(now: Snapshot, entries: tuple[str, ...]) -> Highlights:
    found = find_entries(corpus(now), entries)
    return Highlights(found.starts, found.starts + found.lengths - 1)


@dataclass(frozen=True)
class InCategory(_Highlighted):
    SLOT = CATEGORY
    LABEL = "Category: {name}"
    name: str

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return _category_runs(now, now.state.categories.lists.get(self.name, ()))


class ScoredRow(RowFilter):
    SLOT = ROW


@derived
def _movement(now: Snapshot, old: Lexicon, new: Lexicon) -> Floats:
    """How far each score moves; NaN where it stays. Gaining or losing a score is a move."""
    before, after = scores_under(now, old).scores, scores_under(now, new).scores
    stays = np.isclose(before, after, rtol=0, atol=1e-6, equal_nan=True)
    return np.where(stays, np.nan, np.abs(np.nan_to_num(after) - np.nan_to_num(before)))


@dataclass(frozen=True)
class Moved(Filter):
    """The documents whose score an edit of the lexicon changed, the most changed first."""

    LABEL = "Moved by the edit"
    before: Lexicon
    after: Lexicon

    def mask(self, now: Snapshot) -> Bools:
        return ~np.isnan(self.rank(now))

    def rank(self, now: Snapshot) -> Floats:
        return -_movement(now, self.before, self.after)
