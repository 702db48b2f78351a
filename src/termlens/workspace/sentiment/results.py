"""Sentiment under the explorer's lexicon, overall and about the chosen feature."""

from dataclasses import dataclass

from termlens.core.arrays import Bools, Ints
from termlens.core.progress import report
from termlens.sentiment.scores import SentimentScores, score_sentiment
from termlens.workspace.basics import corpus, rows_with
from termlens.workspace.filters import Filter, Highlights
from termlens.workspace.results import Snapshot, derived


@derived
def overall(now: Snapshot) -> SentimentScores:
    texts, lexicon = corpus(now), now.state.lexicon
    report("Scoring sentiment…")
    return score_sentiment(texts, lexicon)


@derived
def sentiment(now: Snapshot) -> SentimentScores:
    """The scores that every panel shows: about the chosen feature, if there is one."""
    feature = now.state.feature
    return overall(now) if feature is None else overall(now).about(feature)


@dataclass(frozen=True)
class AboutFeature(Filter):
    """The documents that mention the chosen feature."""

    feature: str

    @property
    def slot(self) -> str:
        return "feature"

    @property
    def label(self) -> str:
        return f"About: {self.feature}"

    def mask(self, now: Snapshot) -> Bools:
        return rows_with(corpus(now), self._mentions(now).first)

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return self._mentions(now)

    def _mentions(self, now: Snapshot) -> Highlights:
        found = sentiment(now).mentions
        assert found is not None
        return Highlights(found.starts, found.starts + found.lengths - 1)
