"""Sentiment under the explorer's lexicon, overall and about the chosen feature."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.analyses.sentiment.tones import tones
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.progress import report
from termlens.core.wording import counted, listed
from termlens.engine.basics import column_scale, corpus, has_text, rows_with, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter, Highlights
from termlens.engine.languages import is_mixed, language_counts
from termlens.engine.meaning import sentence_model
from termlens.sentiment.agreement import RatingAgreement, compare_with_scale
from termlens.sentiment.built_ins import default_for
from termlens.sentiment.categories import count_categories
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.scores import SentimentScores
from termlens.sentiment.scoring import score_sentiment
from termlens.sentiment.tone.reading import Tones
from termlens.text.languages import OTHER
from termlens.text.meaning.models import ENGLISH

MOST_NAMED = 3  # languages in a note


@derived
def by_lexicon(now: Snapshot, lexicon: Lexicon) -> SentimentScores:
    texts = corpus(now)
    report("Scoring sentiment…")
    rules, aggregate = SENTIMENT.part(now, "rules"), SENTIMENT.part(now, "aggregate")
    return score_sentiment(texts, lexicon, rules=rules, aggregate=aggregate)


@derived
def _with_tones(now: Snapshot, scores: SentimentScores, found: Tones) -> SentimentScores:
    return scores.with_tones(found)


def scores_under(now: Snapshot, lexicon: Lexicon) -> SentimentScores:
    """It is not derived itself, so that an export which waits for the model holds up no panel."""
    scores, found = by_lexicon(now, lexicon), tones(now)
    return scores if found is None else _with_tones(now, scores, found)


def overall(now: Snapshot) -> SentimentScores:
    return scores_under(now, now.state.lexicon)


def language_notes(now: Snapshot) -> tuple[list[str], list[str]]:
    """In a mixed column: which other built-ins score its rows, and which rows have none."""
    lexicon, usual = now.state.lexicon, now.state.language
    if not is_mixed(now) or (lexicon.origin is None and default_for(usual)):
        return [], []
    others = language_counts(now)[1:]
    scored = [each.name for each in others if default_for(each.code)]
    is_read = sentence_model(now) not in (None, ENGLISH)
    lacking = [each for each in others if not default_for(each.code) and not is_read]
    named = [each.name for each in lacking if each.code != OTHER][:MOST_NAMED]
    named += ["other languages"] * (len(named) < len(lacking))
    own = f"Documents in {listed(scored)} are scored with their own language's built-in lexicon"
    none = (
        f"There is no built-in lexicon for {listed(named)} "
        f"({counted(sum(each.documents for each in lacking), 'document')})"
    )
    return (
        [f"{own} and your edits."] * bool(scored),
        [f"{none}, so only your own entries score them."] * bool(lacking),
    )


def feature_terms(now: Snapshot, feature: str) -> tuple[str, ...]:
    """What a feature stands for: the members of its group, or else itself."""
    terms: tuple[str, ...] = SENTIMENT.part(now, "groups").get(feature, (feature,))
    return terms


@derived
def _about(now: Snapshot, terms: tuple[str, ...]) -> SentimentScores:
    return overall(now).about(terms)


def sentiment(now: Snapshot) -> SentimentScores:
    """The scores that every panel shows: about the chosen feature, if there is one."""
    feature = now.state.feature
    return overall(now) if feature is None else _about(now, feature_terms(now, feature))


def scores_or_blank(now: Snapshot, about_feature: bool = True) -> Floats:
    """Each row's score, or NaN throughout where the Sentiment panel says why there are none."""
    try:
        return (sentiment if about_feature else overall)(now).scores
    except ValueError:
        return np.full(len(now.state.table), np.nan)


def agreement_in(now: Snapshot, rows: Bools) -> RatingAgreement:
    """How the overall scores of some rows agree with the rating column."""
    if (name := now.state.rating) is None:
        raise ValueError("No rating is chosen. Choose its column under Sentiment, Agreement.")
    scale = column_scale(now, name)
    chosen = replace(scale, values=np.where(rows, scale.values, np.nan))
    return compare_with_scale(pd.Series(overall(now).scores), chosen, weights(now))


@derived
def agreement(now: Snapshot) -> RatingAgreement:
    return agreement_in(now, has_text(now))


@derived
def category_counts(now: Snapshot) -> pd.DataFrame:
    return count_categories(corpus(now), now.state.categories).reset_index(drop=True)


@dataclass(frozen=True)
class AboutFeature(Filter):
    """The documents that mention the chosen feature."""

    SLOT = "feature"
    LABEL = "About: {feature}"
    feature: str

    def mask(self, now: Snapshot) -> Bools:
        return rows_with(corpus(now), self._mentions(now).first)

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return self._mentions(now)

    def _mentions(self, now: Snapshot) -> Highlights:
        found = _about(now, feature_terms(now, self.feature)).mentions
        assert found is not None
        return Highlights(found.starts, found.starts + found.lengths - 1)
