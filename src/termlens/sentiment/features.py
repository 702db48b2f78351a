"""Score many features at once, redoing only the mentions whose phrases have changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, starmap

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import (
    BLOCK,
    Floats,
    Ints,
    blocks,
    by_rows,
    divide,
    flagged,
    in_parallel,
    row_blocks,
)
from termlens.core.bases import base_fields, effective_size
from termlens.core.progress import report
from termlens.core.tallies import count_by_row
from termlens.sentiment.aggregation import combine
from termlens.sentiment.block import count_before
from termlens.sentiment.digests import Digests, digest_rows
from termlens.sentiment.finding import FoundPhrases, sentence_offsets
from termlens.sentiment.links import Linker, within_reach
from termlens.sentiment.mentions import find_mentions
from termlens.sentiment.phrases import Phrases
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.trie import Matches

FeatureTerms = tuple[str, ...]  # of one feature

BATCHES_KEPT = 8  # for each corpus; features that are first asked for together are a batch
SCORINGS_KEPT = 2  # for each batch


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
class _Scoring:
    """The scores of a batch's cells under some phrases."""

    phrases: Phrases | None
    digests: Digests  # of each sentence's phrases
    score: Floats


@dataclass(frozen=True)
class _Batch:
    cells: FeatureCells
    mentions: Matches  # in order of cell, which is their ``which``
    mention_offsets: Ints
    scorings: tuple[_Scoring, ...]  # the latest first, and then those that Undo may go back to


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
    if any(batch.scorings[0].phrases is not found.phrases for batch in used):
        linker = Linker(corpus, found)
        digests = _digests(found.phrases, found.offsets)
        used = [_rescored(linker, digests, batch, aggregate) for batch in used]
    known.clear()
    known[rules] = sorted([*used, *unused][:BATCHES_KEPT], key=lambda one: -len(one.cells.features))
    return [batch.cells for batch in used]


def _unscored(corpus: Corpus, features: tuple[FeatureTerms, ...]) -> _Batch:
    report("Finding features…")
    mentions = find_mentions(corpus, features)
    offsets = corpus.offsets_among(mentions.starts)
    counts = count_by_row([(mentions.which.__getitem__, offsets)], len(features))

    def order_by_cell(rows: slice) -> None:
        bounds = offsets[rows.start : rows.stop + 1]
        own = mentions.take(slice(bounds[0], bounds[-1]))
        keys = np.repeat(np.arange(len(bounds) - 1) * len(features), np.diff(bounds)) + own.which
        bits = len(keys).bit_length()
        order = np.sort(keys << bits | np.arange(len(keys))) & (1 << bits) - 1
        own.starts[:], own.lengths[:] = own.starts.take(order), own.lengths.take(order)
        cells = slice(counts.indptr[rows.start], counts.indptr[rows.stop])
        own.which[:] = np.repeat(np.arange(cells.start, cells.stop), counts.data[cells])

    in_parallel(order_by_cell, row_blocks(offsets))
    unknown = np.broadcast_to(np.nan, counts.nnz)
    cells = FeatureCells(features, counts.indptr, counts.indices, counts.data, unknown)
    no_phrases = np.broadcast_to(np.uint64(0), len(corpus.sentences))
    return _Batch(cells, mentions, offsets, (_Scoring(None, no_phrases, unknown),))


def _rescored(linker: Linker, digests: Digests, old: _Batch, aggregate: str) -> _Batch:
    differences = [(digests != each.digests, each) for each in old.scorings[::-1]]  # older first
    changed, nearest = min(differences, key=lambda pair: np.count_nonzero(pair[0]))
    corpus, score = linker.corpus, nearest.score.copy()
    changed = within_reach(corpus, changed)

    def rescore(rows: Ints, lengths: Ints, own: Ints) -> None:
        if not len(own):
            return
        cell = old.mentions.which.take(own).astype(np.intp)
        first = cell[0]
        cell -= first
        stale = np.zeros(cell[-1] + 1, bool)
        sentences = corpus.sentences_of(old.mentions.starts.take(own))
        stale[cell.compress(changed.take(sentences))] = True
        redone = flagged(stale.take(cell))
        cells, own = flagged(stale), own.take(redone)
        starts, sizes = old.mentions.starts.take(own), old.mentions.lengths.take(own)
        links = linker.link(Matches(starts, sizes, count_before(stale).take(cell.take(redone))))
        score[cells + first] = combine(links.feature, *linker.scores(links), len(cells), aggregate)

    rows = flagged(np.diff(count_before(changed).take(sentence_offsets(corpus))) > 0)
    by_rows(rescore, old.mention_offsets, rows, "Scoring features…")
    phrases = linker.found.phrases
    earlier = [each for each in old.scorings if each.phrases not in (None, phrases)]
    earlier.sort(key=lambda each: each is not nearest)  # Undo goes back to it, so it must stay
    scorings = (_Scoring(phrases, digests, score), *earlier)[:SCORINGS_KEPT]
    return replace(old, cells=replace(old.cells, score=score), scorings=scorings)


def _digests(phrases: Phrases, offsets: Ints) -> Digests:
    """A digest of each sentence's phrases, which is 0 for none, and a last 0."""
    digests, kinds = np.zeros(len(offsets), np.uint64), phrases.kinds
    of_kind = digest_rows([kinds.before, kinds.after, kinds.base, kinds.intensity, kinds.rules])

    def digest(sentences: slice) -> None:
        bounds = offsets[sentences.start : sentences.stop + 1]
        own = phrases.take(slice(bounds[0], bounds[-1]))
        sums = np.zeros(len(own) + 1, np.uint64)
        np.cumsum(digest_rows([of_kind.take(own.kind), own.at]), out=sums[1:])
        digests[sentences] = np.diff(sums.take(bounds - bounds[0]))

    in_parallel(digest, blocks(len(offsets) - 1, BLOCK // 2))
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
    batches: list[FeatureCells],
    features: Mapping[str, FeatureTerms],
    rows: Ints,
    weights: Floats | None,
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


def _totals(cells: FeatureCells, rows: Ints, weights: Floats | None) -> Floats:
    """Five sums for each feature, over its balanced, positive, negative and unscored cells."""
    size = len(cells.features)

    def total(rows: Ints, lengths: Ints, which: Ints) -> Floats:
        score = cells.score.take(which)
        side = (score > 0) + np.uint8(2) * (score < 0) + np.uint8(3) * np.isnan(score)
        kind = (4 * cells.feature.take(which) + side).astype(np.intp)
        add_up = partial(np.bincount, kind, minlength=4 * size)
        count, mentions = add_up(), add_up(cells.mentions.take(which))
        if weights is None:
            return np.array([count, mentions, count, count, add_up(score)], float)
        weight = weights.take(rows).repeat(lengths)
        return np.array([count, mentions, *map(add_up, (weight, weight**2, score * weight))], float)

    totals: Floats = np.sum(by_rows(total, cells.offsets, rows), axis=0)
    return totals.reshape(5, size, 4)
