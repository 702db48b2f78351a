"""The tables that sentiment adds to the workbook."""

from contextlib import suppress

import numpy as np
import pandas as pd

from termlens.analyses.sentiment.results import (
    agreement,
    category_counts,
    overall,
)
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.core.arrays import Bools
from termlens.engine.basics import corpus, has_text, weights
from termlens.engine.cache import Snapshot


def tables(now: Snapshot) -> dict[str, pd.DataFrame]:
    """The results over all documents, by title. One that has no rows is left out."""
    found = {}
    scores, weight = overall(now), weights(now)
    found["Sentiment"] = scores.summary_in(has_text(now), weight).reset_index()
    found["Sentiment terms"] = scores.terms_in(None, weight)
    found["Features"] = scores.features(groups=SENTIMENT.part(now, "groups"), weights=weight)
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
