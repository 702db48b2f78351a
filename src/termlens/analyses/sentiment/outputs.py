"""What sentiment adds to exports, and offers to the other models as predictors."""

from contextlib import suppress

import numpy as np
import pandas as pd

from termlens.analyses.sentiment.results import (
    ScoresWithheld,
    agreement,
    category_counts,
    feature_terms,
    overall,
)
from termlens.core.arrays import Bools
from termlens.engine.basics import corpus, has_text, weights
from termlens.engine.cache import Snapshot, derived
from termlens.sentiment.categories import as_proportions


@derived
def columns(now: Snapshot) -> pd.DataFrame:
    """``sentiment``, ``sentiment_<feature>`` and ``category_<name>``, with a row for each row.

    Scores that are withheld are missing.
    """
    features = {name: feature_terms(now, name) for name in now.part("sentiment.columns")}
    scores = np.full((1 + len(features), len(now.state.table)), np.nan)
    with suppress(ScoresWithheld):
        scores[0] = overall(now).scores
        if features:
            found = overall(now).feature_scores(features)
            scores[found["feature"].cat.codes.to_numpy(int) + 1, found["document"]] = found["score"]
    names = ["sentiment", *(f"sentiment_{name}" for name in features)]
    table = pd.DataFrame(scores.T, columns=names)
    if not now.state.categories:
        return table
    counts = category_counts(now)
    if now.part("sentiment.category_measure") == "proportion":
        counts = as_proportions(counts, corpus(now))
    return table.join(counts.add_prefix("category_"))


def tables(now: Snapshot) -> dict[str, pd.DataFrame]:
    """The results over all documents, by title. One that has no rows is left out."""
    found = {}
    with suppress(ScoresWithheld):
        scores, weight = overall(now), weights(now)
        found["Sentiment"] = scores.summary_in(has_text(now), weight).reset_index()
        found["Sentiment terms"] = scores.terms_in(None, weight)
        found["Features"] = scores.features(groups=now.part("sentiment.groups"), weights=weight)
    with suppress(ValueError):  # no rating, or none that can be compared
        found["Sentiment by rating"] = agreement(now).levels.drop(columns=["low", "high"])
    if now.state.lexicon.base is not None:
        found["Lexicon changes"] = now.state.lexicon.differences()
    found["Categories"] = category_totals(now, has_text(now))
    return {title: table for title, table in found.items() if len(table)}


def category_totals(now: Snapshot, rows: Bools) -> pd.DataFrame:
    """A row for each category, counted in some documents; ``share`` is of their words, weighted."""
    counts = category_counts(now).to_numpy(int)[rows]
    sizes, weight = np.diff(corpus(now).offsets)[rows], weights(now)
    weight = np.ones(len(sizes)) if weight is None else weight[rows]
    lists = now.state.categories.lists
    return pd.DataFrame(
        {
            "category": pd.Series(list(lists), dtype=str),
            "entries": np.array([len(entries) for entries in lists.values()], int),
            "documents": np.count_nonzero(counts, axis=0),
            "count": counts.sum(axis=0),
            "share": weight @ counts / (weight @ sizes or 1),
        }
    )
