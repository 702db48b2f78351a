"""Score many features at once, redoing only the mentions whose phrases have changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from threading import Lock

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from termlens.core.arrays import (
    BLOCK,
    Floats,
    Ints,
    blocks,
    by_rows,
    distinct,
    divide,
    in_parallel,
)
from termlens.core.bases import base_fields, effective_size
from termlens.core.progress import report
from termlens.core.tallies import count_by_row
from termlens.sentiment.aggregation import combine
from termlens.sentiment.finding import FoundPhrases
from termlens.sentiment.links import link
from termlens.sentiment.mentions import find_mentions
from termlens.sentiment.phrases import Phrases
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.trie import Matches

FeatureTerms = tuple[str, ...]  # of one feature

BATCHES_KEPT = 8  # for each corpus; features that are first asked for together are a batch
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class FeatureCells:
    """An entry for each document and each feature that it mentions, in that order.

    Those of document ``d`` are ``offsets[d]:offsets[d + 1]``.
    """

    features: tuple[FeatureTerms, ...]
    offsets: Ints
    feature: Ints
    mentions: Ints
    score: Floats


@dataclass(frozen=True)
class _Batch:
    cells: FeatureCells
    mentions: Matches  # with cells as ``which``
    mention_offsets: Ints
    phrases: Phrases | None  # those that the scores came from
    digests: NDArray[np.uint64]  # of each sentence's phrases


@per_corpus
def _batch_cache(corpus: Corpus) -> dict[object, list[_Batch]]:
    return {}


def score_features(
    corpus: Corpus, found: FoundPhrases, features: Sequence[FeatureTerms], aggregate: str
) -> list[FeatureCells]:
    """Batches of cells, at least one, that between them have all of some features."""
    known, rules = _batch_cache(corpus), (aggregate, found.entries.context)
    missing = dict.fromkeys(features)
    used: list[_Batch] = []
    unused = []
    for batch in known.get(rules, []):  # the largest first
        if len(used) < BATCHES_KEPT - 1 and not missing.keys().isdisjoint(batch.cells.features):
            used.append(batch)
            missing = {terms: None for terms in missing if terms not in batch.cells.features}
        else:
            unused.append(batch)
    if missing or not used:
        used.append(_unscored(corpus, tuple(missing)))
    if any(batch.phrases is not found.phrases for batch in used):
        digests = _digests(corpus, found.phrases)
        used = [_rescored(corpus, found, digests, batch, aggregate) for batch in used]
    known.clear()
    known[rules] = sorted([*used, *unused][:BATCHES_KEPT], key=lambda one: -len(one.cells.features))
    return [batch.cells for batch in used]


def _unscored(corpus: Corpus, features: tuple[FeatureTerms, ...]) -> _Batch:
    report("Finding features…")
    mentions = find_mentions(corpus, features)
    offsets = corpus.offsets_among(mentions.starts)
    counts = count_by_row([(mentions.which.__getitem__, offsets)], len(features))

    def number_cells(rows: Ints, lengths: Ints, own: Ints) -> None:
        keys = np.repeat(rows * len(features), lengths) + mentions.which[own]
        cells = slice(counts.indptr[rows[0]], counts.indptr[rows[-1] + 1])
        numbers = np.repeat(np.arange(cells.start, cells.stop), counts.data[cells])
        mentions.which[own[np.argsort(keys)]] = numbers

    if len(corpus):
        by_rows(number_cells, offsets, np.arange(len(corpus)))
    unknown = np.broadcast_to(np.nan, counts.nnz)
    cells = FeatureCells(features, counts.indptr, counts.indices, counts.data, unknown)
    return _Batch(cells, mentions, offsets, None, np.zeros(len(corpus.sentences), np.uint64))


def _rescored(
    corpus: Corpus, found: FoundPhrases, digests: NDArray[np.uint64], old: _Batch, aggregate: str
) -> _Batch:
    changed = digests != old.digests
    changed[:-1] |= changed[1:]  # a mention may take a phrase from the next sentence
    score, stale = old.cells.score.copy(), np.zeros(len(old.cells.score), bool)

    def rescore(rows: Ints, lengths: Ints, own: Ints) -> None:
        mentions = old.mentions.take(own)
        touched = changed.take(corpus.sentences_of(mentions.starts))
        cells = distinct(mentions.which.compress(touched))
        stale[cells] = True
        cell, phrases = link(corpus, found, mentions.take(stale.take(mentions.which)))
        groups = np.searchsorted(cells, cell)
        score[cells] = combine(groups, phrases.score, phrases.weight, len(cells), aggregate)

    rows = distinct(corpus.rows_of(corpus.sentences[:-1].compress(changed[:-1])))
    by_rows(rescore, old.mention_offsets, rows, "Scoring features…")
    cells = replace(old.cells, score=score)
    return replace(old, cells=cells, phrases=found.phrases, digests=digests)


def _digests(corpus: Corpus, phrases: Phrases) -> NDArray[np.uint64]:
    """A 64-bit digest of each sentence's phrases, which is 0 for none, and a last 0."""
    digests, adding = np.zeros(len(corpus.sentences), np.uint64), Lock()

    def digest(part: slice) -> None:
        own = phrases.take(part)
        mixed = np.ones(len(own), np.uint64)
        places = [column.astype(np.uint64) for column in (own.at, own.first, own.last)]
        values = [column.view(np.uint64) for column in (own.base, own.intensity)]
        for column in (*places, *values, own.rules):
            mixed ^= column
            mixed *= _MIXER
            mixed ^= mixed >> np.uint64(32)
        sentences = corpus.sentences_of(own.at)
        with adding:
            np.add.at(digests, sentences, mixed)

    in_parallel(digest, blocks(len(phrases), BLOCK // 2))
    return digests


def _places(batches: list[FeatureCells], features: Iterable[FeatureTerms]) -> list[int]:
    """Where some features are among those of the batches, end to end."""
    listed = (terms for cells in batches for terms in cells.features)
    places = {terms: place for place, terms in enumerate(listed)}
    return [places[terms] for terms in features]


def list_cells(batches: list[FeatureCells], features: Mapping[str, FeatureTerms]) -> pd.DataFrame:
    """A row for each feature and each document that mentions it, in that order."""
    listed = []
    for cells in batches:
        shape = len(cells.offsets) - 1, len(cells.features)
        numbers = np.arange(len(cells.feature))
        columns = sparse.csr_array((numbers, cells.feature, cells.offsets), shape).tocsc()
        spans = starmap(slice, pairwise(columns.indptr))
        listed += [(cells, columns.indices[span], columns.data[span]) for span in spans]
    chosen = [listed[place] for place in _places(batches, features.values())]
    feature = np.repeat(np.arange(len(chosen)), [len(rows) for _, rows, _ in chosen])
    none = np.empty(0, int)
    return pd.DataFrame(
        {
            "feature": pd.Categorical.from_codes(feature, pd.Index(list(features))),
            "document": np.concatenate([none, *(rows for _, rows, _ in chosen)]),
            "mentions": np.concatenate([none, *(cells.mentions[at] for cells, _, at in chosen)]),
            "score": np.concatenate([[], *(cells.score[at] for cells, _, at in chosen)]),
        }
    )


def total_features(
    batches: list[FeatureCells], features: Mapping[str, FeatureTerms], rows: Ints, weights: Floats
) -> pd.DataFrame:
    """A row for each feature, over some documents."""
    totals = np.hstack([_totals(cells, rows, weights) for cells in batches])
    totals = totals[:, _places(batches, features.values())]
    counts, mentions = totals[:2].astype(int)
    base, squares, points = totals[2:, :, :3].sum(axis=2)  # of the cells that have a score
    return pd.DataFrame(
        {
            "feature": pd.array(list(features), "str"),
            "mentions": mentions.sum(axis=1),
            "documents": counts.sum(axis=1),
            "scored": counts[:, :3].sum(axis=1),
            "mean": divide(points, base),
            "positive": counts[:, 1],
            "negative": counts[:, 2],
            **base_fields(base, effective_size(base, squares)),
        }
    )


def _totals(cells: FeatureCells, rows: Ints, weights: Floats) -> Floats:
    """Five sums for each feature, over its balanced, positive, negative and unscored cells."""
    size = len(cells.features)

    def total(rows: Ints, lengths: Ints, which: Ints) -> Floats:
        score = cells.score.take(which)
        side = (score > 0) + 2 * (score < 0) + 3 * np.isnan(score)
        kind = 4 * cells.feature.take(which).astype(np.intp) + side
        weight = weights.take(rows).repeat(lengths)
        values = (None, cells.mentions.take(which), weight, weight**2, score * weight)
        return np.array([np.bincount(kind, each, 4 * size) for each in values], float)

    totals: Floats = np.sum(by_rows(total, cells.offsets, rows), axis=0)
    return totals.reshape(5, size, 4)
