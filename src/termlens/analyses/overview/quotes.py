"""Passages that are typical of a theme, and feel as it does."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from termlens.analyses.codes.evidence import passage_scores
from termlens.analyses.sentiment.results import overall, scores_or_blank
from termlens.core.arrays import Bools, Floats, Ints, distinct, ranges
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter
from termlens.engine.report import Excerpt, excerpts_at
from termlens.text.meaning.passages import passages_of, subject_words

READ = 80  # documents, among which the quotes are chosen
FEWEST_WORDS, MOST_WORDS = 7, 40
ALIKE = 0.4  # of their words, shared by two quotes that say the same
NEUTRAL = 10  # a theme whose score is nearer to 0 asks for no sign


class Candidates(NamedTuple):
    """Some passages of a theme's documents, and how typical each is. Sentiment has no part."""

    rows: Ints  # all of the documents
    passages: Ints
    fit: Floats


def candidates(now: Snapshot, rows: Bools, theme: Filter) -> Candidates:
    among = np.flatnonzero(rows)
    if not len(among):
        return Candidates(among, among, np.empty(0))
    read = np.sort(np.random.default_rng(0).choice(among, min(READ, len(among)), replace=False))
    passages = passages_of(corpus(now))
    at = passages.of(read)
    if (marks := theme.highlights(now, read)) is not None:
        marked = at[np.isin(at, np.searchsorted(passages.bounds, marks.first, "right") - 1)]
        at = marked if len(marked) else at
    return Candidates(among, at, _typicality(now, passages.bounds[at], passages.lengths(at)))


def typical(now: Snapshot, found: Candidates, sign: float = 0, n: int = 5) -> list[int]:
    """Passages, the best first. With no ``sign``, they take that of the documents' mean score."""
    texts, (among, at, fit) = corpus(now), found
    if not len(among):
        return []
    passages = passages_of(texts)
    starts, lengths, disagrees = passages.bounds[at], passages.lengths(at), np.zeros(len(at), bool)
    if np.isfinite(scores := scores_or_blank(now, about_feature=False)[among]).any():
        mean = np.nanmean(scores)
        if wanted := np.sign(sign or mean * (abs(mean) > NEUTRAL)):
            disagrees = np.nan_to_num(passage_scores(overall(now), at)) * wanted <= 0
    order = np.lexsort((-fit, (lengths < FEWEST_WORDS) | (lengths > MOST_WORDS), disagrees))
    order = order[disagrees[order] <= disagrees.min()]
    order = order[~pd.Index(passages.rows[at][order]).duplicated()]
    chosen: dict[int, set[int]] = {}
    for place in order.tolist():
        words = set(texts.words_at(starts[place] + np.arange(lengths[place])).tolist())
        if all(len(words & other) < ALIKE * len(words | other) for other in chosen.values()):
            chosen[place] = words
        if len(chosen) == n:
            break
    return [int(at[place]) for place in chosen]


def excerpts_of(now: Snapshot, passages: list[int]) -> list[Excerpt]:
    bounds, at = passages_of(corpus(now)).bounds, np.array(passages, np.intp)
    return excerpts_at(corpus(now), bounds[at], bounds[at + 1] - 1, "")


def _typicality(now: Snapshot, starts: Ints, lengths: Ints) -> Floats:
    """How much each passage uses the words that these passages share, and other text lacks."""
    ids, usual = corpus(now).words_at(ranges(starts, lengths)), word_shares(now)
    pairs = distinct(np.repeat(np.arange(len(starts)), lengths) * len(usual) + ids)
    owners, words = np.divmod(pairs, len(usual))
    kinds, which, counts = np.unique(words, return_inverse=True, return_counts=True)
    lift = np.log(counts / len(ids) / usual[kinds]).clip(0) * np.sqrt(counts - 1)
    lift *= subject_words(corpus(now))[kinds]
    fit: Floats = np.bincount(owners, lift[which], len(starts)) / np.sqrt(lengths + FEWEST_WORDS)
    return fit


@derived
def word_shares(now: Snapshot) -> Floats:
    texts = corpus(now)
    every = max(len(texts.ids) // 1_000_000, 1)
    ids = texts.words_at(np.arange(0, len(texts.ids), every))
    return (np.bincount(ids, minlength=len(texts.words)) + 1) / len(ids)
