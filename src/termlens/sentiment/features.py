"""Score many features at once, redoing only the documents whose phrases have changed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats, Ints, divide
from termlens.core.bases import group_bases
from termlens.sentiment.aggregation import combine
from termlens.sentiment.caching import per_corpus
from termlens.sentiment.finding import Found
from termlens.sentiment.links import link
from termlens.sentiment.mentions import find_mentions
from termlens.sentiment.phrases import Phrases
from termlens.text.corpus import Corpus
from termlens.text.matching import Matches

SETS_KEPT = 3  # sets of features remembered for each corpus
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Cells:
    """An entry for each feature and document that mentions it, in that order."""

    feature: Ints
    document: Ints
    mentions: Ints
    score: Floats


@dataclass(frozen=True)
class _Scored:
    cells: Cells
    mentions: Matches
    phrases: Phrases | None  # those that the scores came from
    digests: NDArray[np.uint64]  # of each document's phrases


@per_corpus
def _remembered(corpus: Corpus) -> dict[object, _Scored]:
    return {}


def score_features(
    corpus: Corpus, found: Found, features: tuple[tuple[str, ...], ...], aggregate: str
) -> Cells:
    known, key = _remembered(corpus), (features, aggregate, found.entries.context)
    scored = known.pop(key, None) or _unscored(corpus, features)
    if scored.phrases is not found.phrases:
        scored = _rescored(corpus, found, scored, aggregate)
    known[key] = scored
    for oldest in list(known)[:-SETS_KEPT]:
        known.pop(oldest, None)
    return scored.cells


def _unscored(corpus: Corpus, features: tuple[tuple[str, ...], ...]) -> _Scored:
    mentions, size = find_mentions(corpus, features), max(len(corpus), 1)
    keys = mentions.which * size + corpus.rows_of(mentions.starts)
    keys, counts = np.unique(keys, return_counts=True)
    cells = Cells(keys // size, keys % size, counts, np.full(len(keys), np.nan))
    return _Scored(cells, mentions, None, np.zeros(len(corpus), np.uint64))


def _rescored(corpus: Corpus, found: Found, old: _Scored, aggregate: str) -> _Scored:
    digests, cells, size = _digests(corpus, found.phrases), old.cells, len(corpus)
    changed = digests != old.digests
    mentions = old.mentions.take(np.flatnonzero(changed[corpus.rows_of(old.mentions.starts)]))
    feature, phrases = link(corpus, found, mentions)
    stale = np.flatnonzero(changed[cells.document])
    cell = np.searchsorted(
        cells.feature[stale] * size + cells.document[stale],
        feature * size + corpus.rows_of(phrases.at),
    )
    score = cells.score.copy()
    score[stale] = combine(cell, phrases.score, phrases.weight, len(stale), aggregate)
    return _Scored(replace(cells, score=score), old.mentions, found.phrases, digests)


def _digests(corpus: Corpus, phrases: Phrases) -> NDArray[np.uint64]:
    """A 64-bit digest of each document's phrases; 0 for a document with none."""
    mixed = np.ones(len(phrases), np.uint64)
    places = [column.astype(np.uint64) for column in (phrases.at, phrases.first, phrases.last)]
    values = [column.view(np.uint64) for column in (phrases.base, phrases.intensity)]
    for column in (*places, *values, phrases.rules):
        mixed ^= column
        mixed *= _MIXER
        mixed ^= mixed >> np.uint64(32)
    sums = np.append(np.uint64(0), np.cumsum(mixed))
    return np.diff(sums[np.searchsorted(phrases.at, corpus.offsets.astype(np.int32))])


def total_features(cells: Cells, names: list[str], keep: Bools, weights: Floats) -> pd.DataFrame:
    """A row for each feature, over the documents flagged in ``keep``."""
    kept = np.flatnonzero(keep.take(cells.document))
    feature, score = cells.feature.take(kept), cells.score.take(kept)
    unscored = np.isnan(score)
    weight = np.where(unscored, 0, weights.take(cells.document.take(kept)))
    side = (score > 0) + 2 * (score < 0) + 3 * unscored
    counts = np.bincount(4 * feature + side, minlength=4 * len(names)).reshape(-1, 4)
    sums = np.bincount(feature, np.where(unscored, 0, score) * weight, len(names))
    bases = group_bases(feature, weight, len(names))
    return pd.DataFrame(
        {
            "feature": pd.array(names, "str"),
            "mentions": np.bincount(feature, cells.mentions.take(kept), len(names)).astype(int),
            "documents": counts.sum(axis=1),
            "scored": counts[:, :3].sum(axis=1),
            "mean": divide(sums, bases["weighted_base"]),
            "positive": counts[:, 1],
            "negative": counts[:, 2],
            **bases,
        }
    )
