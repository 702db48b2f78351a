"""Sentiment, features and categories, as the rest of the explorer uses them."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.analyses.sentiment import outputs, report
from termlens.analyses.sentiment.filters import GROUPS, InGroup
from termlens.analyses.sentiment.results import (
    AboutFeature,
    by_lexicon,
    category_counts,
    feature_terms,
    language_notes,
    overall,
    scores_or_blank,
)
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.analyses.sentiment.tones import tones
from termlens.core.arrays import Floats
from termlens.engine.analysis import Analysis
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter
from termlens.engine.report import some
from termlens.engine.state import State
from termlens.engine.variables import Items, Number, Predictor, Tags, Variable
from termlens.sentiment.categories import as_proportions

MOST_FEATURES = 30


def _leaning(now: Snapshot) -> Items:
    masks = [InGroup(group).mask(now) for group in GROUPS]
    return Items(list(GROUPS.values()), sparse.csr_array(np.column_stack(masks)))


def _features(now: Snapshot) -> Items:
    """The user's own features, and the leading ones of the whole table that those do not cover."""
    scores = overall(now)
    named = [*SENTIMENT.part(now, "groups"), *SENTIMENT.part(now, "columns")]
    grouped = {term for name in named for term in feature_terms(now, name)}
    discovered = scores.features(MOST_FEATURES)["feature"].tolist()
    names = list(dict.fromkeys(named + [name for name in discovered if name not in grouped]))
    found = scores.feature_scores({name: feature_terms(now, name) for name in names})
    places = (found["document"], found["feature"].cat.codes)
    shape = (len(scores.scores), len(names))
    return Items(names, sparse.csr_array((found["score"], places), shape))


@derived
def _feature_columns(now: Snapshot) -> dict[str, Floats]:
    """The score about each feature that is exported."""
    features = {name: feature_terms(now, name) for name in SENTIMENT.part(now, "columns")}
    scores = np.full((len(features), len(now.state.table)), np.nan)
    found = overall(now).feature_scores(features)
    scores[found["feature"].cat.codes.to_numpy(int), found["document"]] = found["score"]
    return dict(zip(features, scores, strict=True))


def _feature_column(name: str, now: Snapshot) -> Floats:
    return _feature_columns(now)[name]


def _category_column(name: str, now: Snapshot) -> Floats:
    counts = category_counts(now)[[name]]
    if SENTIMENT.part(now, "category_measure") == "proportion":
        counts = as_proportions(counts, corpus(now))
    return counts[name].to_numpy()


def _phrase_counts(now: Snapshot) -> pd.DataFrame:
    phrases, size = by_lexicon(now, now.state.lexicon).contributions, len(now.state.table)
    sides = {"Positive phrases": phrases["points"] > 0, "Negative phrases": phrases["points"] < 0}
    return pd.DataFrame(
        {
            name: np.bincount(phrases["document"][side], minlength=size)
            for name, side in sides.items()
        }
    )


def _category_table(now: Snapshot) -> pd.DataFrame:
    return category_counts(now).add_prefix("Category: ")


_GROUP_OF = {words: group for group, words in GROUPS.items()}
_ALWAYS: list[Variable] = [
    Number(
        "sentiment",
        "Sentiment",
        scores_or_blank,
        signed=True,
        extremes=("Most negative first", "Most positive first"),
    ),
    Tags(
        "leaning",
        "Positive or negative",
        _leaning,
        minor=True,
        exported=False,
        filter=lambda _, name: InGroup(_GROUP_OF[name]),
    ),
    Tags("feature", "Feature", _features, exported=False, marks=AboutFeature),
]


class SentimentAnalysis(Analysis):
    subject = "sentiment"
    sections = (SENTIMENT,)
    panels = (
        "termlens.analyses.sentiment.panel:SentimentPanel",
        "termlens.analyses.sentiment.lexicon_panel:LexiconPanel",
        "termlens.analyses.sentiment.features_panel:FeaturesPanel",
        "termlens.analyses.sentiment.tone_panel:TonePanel",
    )
    results = {"lexicon": lambda now: now.state.lexicon, "sentiment": overall}
    chapters = {"Sentiment": report.sentiment, "What opinions are about": report.features}

    def variables(self, now: Snapshot) -> list[Variable]:
        about = [
            Number(
                f"sentiment_{name}",
                f"Sentiment about {name}",
                partial(_feature_column, name),
                minor=True,
            )
            for name in SENTIMENT.part(now, "columns")
        ]
        counts = [
            Number(
                f"category_{name}", f"Category: {name}", partial(_category_column, name), minor=True
            )
            for name in now.state.categories.lists
        ]
        return [*_ALWAYS, *about, *counts]

    def predictors(self, now: Snapshot) -> list[Predictor]:
        any_lists = bool(now.state.categories.lists)
        return [
            Predictor("sentiment", "Sentiment counts", _phrase_counts),
            Predictor("categories", "Category counts", _category_table, available=any_lists),
        ]

    def chosen(self, now: Snapshot) -> list[Filter]:
        return [AboutFeature(feature)] if (feature := now.state.feature) else []

    def tables(self, now: Snapshot) -> dict[str, pd.DataFrame]:
        return outputs.tables(now)

    def described(self, now: Snapshot) -> dict[str, object]:
        lexicon, settings = now.state.lexicon, SENTIMENT.of(now)
        return {
            "Lexicon": f"{lexicon.base or 'your own'}, {len(lexicon):,} entries",
            "Lexicon entries added or changed": lexicon.base
            and some(sorted(lexicon.changes.terms)),
            "Lexicon entries removed": some(sorted(lexicon.removed)),
            "Sentiment rules": settings.rules,
            "Document score": settings.aggregate,
            "Categories": some(now.state.categories.lists),
        }

    def caveats(self, now: Snapshot) -> list[str]:
        try:
            tones(now)
        except ValueError as error:
            return [f"There are no sentiment scores. {error}"]
        return language_notes(now)[1]

    def work(self, state: State) -> dict[str, int]:
        return {"lexicon edit": len(state.lexicon.changes) + len(state.lexicon.removed)}
