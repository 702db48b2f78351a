"""Near-duplicates and shared boilerplate, from a sample of each text's runs of four words.

A run is sampled by its hash, so every text that has it samples it. Each run belongs to the most
typical text that has it, and a text joins the one that owns most of its runs. No pair of texts is
ever compared, so the time grows with the number of words.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Floats, Ints, in_parallel, row_blocks
from termlens.text.corpus import Corpus

FEWEST_WORDS = 12  # shorter texts that match may be separate people giving the same answer
RUN = 4
NEAR = 0.35  # the share of its runs that a near-duplicate has from its original
SAME = 0.6  # with this share, a text takes its own near-duplicates along to its original
RELATED = 0.45  # the share that a template has from a larger one that it is a version of
FEWEST_RUNS = 12  # that a near-duplicate shares, unless its share is ``SAME``
FEWEST_SAMPLED = 4  # sampled runs, for any link
PASSAGE = 20  # words in a row that make boilerplate
FEWEST_SHARING = 5  # documents, for a passage to be boilerplate and not a quotation
SAMPLED_RUNS, LOWEST_RATE = 300_000, 1 / 8
_LOW = np.uint64(2**32 - 1)
_HALF = np.uint64(32)


@dataclass(frozen=True, eq=False)
class Matches:
    """Each array has an entry for each document.

    ``originals`` is the row of the most typical copy of its template, or -1, and ``shared`` is
    about how much of it comes from there. Identical ``texts`` have the same number.
    """

    originals: Ints
    shared: Floats
    texts: Ints


class _Loans(NamedTuple):
    """How many sampled ``runs`` each text has from each owner, and whether they make a passage."""

    texts: Ints
    owners: Ints
    runs: Ints
    passage: Bools


def match_templates(corpus: Corpus) -> Matches:
    """Case, punctuation, numbers and masks such as XXXX are ignored, except in short texts."""
    lengths = np.diff(corpus.offsets)
    words = int(lengths[lengths >= FEWEST_WORDS].sum())
    rate = float(np.clip(SAMPLED_RUNS / max(words, 1), LOWEST_RATE, 1))
    digests, hashes, rows, places = _sample_runs(corpus, rate)
    short = digests == 0
    strings = pc.ascii_lower(corpus.texts.filter(short & (lengths > 0)))
    digests[short & (lengths > 0)] = -1 - pc.dictionary_encode(strings).indices.to_numpy()
    texts = pd.factorize(digests)[0].astype(np.int32)
    copies = np.bincount(texts)
    first = np.empty(len(copies), np.intp)
    first[texts[::-1]] = np.arange(len(texts))[::-1]
    if len(copies) < len(texts):
        once = np.flatnonzero((first[texts] == np.arange(len(texts)))[rows])
        hashes, rows, places = hashes[once], rows[once], places[once]
    sampled = np.bincount(texts.take(rows), minlength=len(copies))
    loans = _loans(hashes, texts.take(rows), places, copies, sampled)
    parents, shared = _parents(loans, sampled, rate)
    originals = _originals(parents, shared, copies)
    originals, shared = _gathered(originals, shared, loans, sampled, rate)
    shared[originals == np.arange(len(copies))] = 1
    # An original has as much from its template as its copies typically do.
    followers = np.flatnonzero(originals != np.arange(len(copies)))
    typical = pd.Series(shared[followers]).groupby(originals[followers]).median()
    alone = copies[typical.index] == 1
    shared[typical.index[alone]] = typical.to_numpy()[alone]
    found = (np.bincount(originals, copies)[originals] > 1)[texts] & ~short
    rows = np.where(found, first[originals][texts], -1)
    return Matches(rows, shared[texts] * found, texts.astype(np.intp))


def _sample_runs(corpus: Corpus, rate: float) -> tuple[Ints, Ints, Ints, Ints]:
    """A digest of each text (0 if it is short), and each sampled run's hash, row and place."""
    ignored = pc.match_substring_regex(corpus.word_array, r"\d|^(?:\PL|xx+)*$")
    of_word = np.random.default_rng(0).integers(1, 2**32, len(ignored), np.uint32)
    of_word[np.asarray(ignored)] = 0
    of_spelling, highest = of_word[corpus.fold], np.uint32(rate * (2**32 - 1))

    def sample(part: slice) -> tuple[Ints, Ints, Ints, Ints]:
        bounds = corpus.offsets[part.start : part.stop + 1]
        words = of_spelling.take(corpus.ids[bounds[0] : bounds[-1]], mode="wrap")
        bounds, counted = bounds - bounds[0], words != 0
        bounds = bounds - np.searchsorted(np.flatnonzero(~counted), bounds)
        words = np.append(words[counted], np.ones(RUN, np.uint32))
        pairs = words[:-1] * np.uint32(0x9E3779B1) ^ words[1:]
        runs = pairs[:-2] * np.uint32(0x85EBCA6B) ^ pairs[2:]
        lengths = np.diff(bounds)
        long = lengths >= FEWEST_WORDS
        inside = np.repeat(np.append(long, False), np.append(lengths, 1))
        inside[bounds[1:][long, None] - np.arange(1, RUN)] = False
        runs *= inside
        digests = np.zeros(len(lengths), np.int64)
        digests[long] = np.add.reduceat(runs, bounds[:-1][long], dtype=np.int64)
        digests[long] += lengths[long] << 40
        places = np.flatnonzero((runs <= highest) & inside)
        each = np.diff(np.searchsorted(places, bounds))
        rows = np.repeat(np.arange(part.start, part.stop, dtype=np.int32), each)
        return digests, runs.take(places), rows, places.astype(np.int32)

    parts = in_parallel(sample, row_blocks(corpus.offsets))
    digests, hashes, rows, places = map(np.concatenate, zip(*parts, strict=True))
    return digests, hashes, rows, places


def _loans(hashes: Ints, texts: Ints, places: Ints, copies: Ints, sampled: Ints) -> _Loans:
    n, none = len(copies), np.zeros(0, np.intp)
    keys = hashes.astype(np.uint64) << _HALF | np.arange(len(hashes), dtype=np.uint64)
    keys.sort()
    leads = _leads(keys >> _HALF)
    repeated = np.flatnonzero(~(leads & np.append(leads[1:], True)))
    if not len(repeated):
        return _Loans(none, none, none, none > 0)
    at, starts = (keys.take(repeated) & _LOW).view(np.intp), np.flatnonzero(leads.take(repeated))
    users, sizes = texts.take(at), np.diff(starts, append=len(at))
    commonness = np.repeat(np.log(np.add.reduceat(copies.take(users), starts)), sizes)
    by_rank = np.argsort(-np.bincount(users, commonness, n) / (sampled + 1), kind="stable")
    ranks = np.empty(n, np.int32)
    ranks[by_rank] = np.arange(n)
    owners = np.full(len(hashes), -1, np.int32)
    owners[at] = np.repeat(by_rank[np.minimum.reduceat(ranks.take(users), starts)], sizes)
    borrowed = np.flatnonzero((owners >= 0) & (owners != texts))
    if not len(borrowed):
        return _Loans(none, none, none, none > 0)

    # Stretches of a text's sampled runs that have one owner, and then each owner's total.
    pairs = texts.take(borrowed).astype(np.int64) * n + owners.take(borrowed)
    starts = np.flatnonzero(_leads(pairs) | (np.diff(borrowed, prepend=0) > 1))
    runs = np.diff(starts, append=len(pairs))
    starts, runs = starts[runs >= FEWEST_SAMPLED], runs[runs >= FEWEST_SAMPLED]
    spans = places[borrowed[starts + runs - 1]] - places[borrowed[starts]] + RUN
    passages = pairs[starts[spans >= PASSAGE]]
    pairs, votes = np.unique(pairs, return_counts=True)
    return _Loans(*np.divmod(pairs, n), votes, pd.Index(pairs).isin(passages))


def _parents(loans: _Loans, sampled: Ints, rate: float) -> tuple[Ints, Floats]:
    """The more typical text that each distinct text draws on, or itself, and by how much."""
    shares = loans.runs / sampled[loans.texts]
    near = (shares >= NEAR) & (loans.runs >= FEWEST_RUNS * rate) | (shares >= SAME)
    linked = np.flatnonzero((near | loans.passage) & (loans.runs >= FEWEST_SAMPLED))
    return _strongest(loans.texts[linked], loans.owners[linked], shares[linked], len(sampled))


def _strongest(texts: Ints, owners: Ints, shares: Floats, n: int) -> tuple[Ints, Floats]:
    parents, shared, order = np.arange(n), np.zeros(n), np.argsort(shares, kind="stable")
    parents[texts[order]], shared[texts[order]] = owners[order], shares[order]  # the last stays
    return parents, shared


def _gathered(
    originals: Ints, shared: Floats, loans: _Loans, sampled: Ints, rate: float
) -> tuple[Ints, Floats]:
    """A reworded copy has a little from each of many copies, so it is judged against them all."""
    n = len(originals)
    sizes = np.bincount(originals, minlength=n)
    one, other = originals[loans.texts], originals[loans.owners]
    upward = np.flatnonzero(sizes[other] > np.maximum(sizes[one], 2))
    pair_of, pairs = pd.factorize(one[upward] * n + other[upward])
    (one, other), runs = np.divmod(pairs, n), np.bincount(pair_of, loans.runs[upward])
    shares = runs / np.bincount(originals, sampled, n)[one]
    linked = shares >= np.where(sizes[one] > 1, RELATED, NEAR)
    linked &= runs >= max(FEWEST_SAMPLED - 1, FEWEST_RUNS * rate)
    larger, found = _strongest(one[linked], other[linked], shares[linked], n)
    return _roots(larger)[originals], np.maximum(shared, found)


def _roots(parents: Ints) -> Ints:
    while not np.array_equal(further := parents[parents], parents):
        parents = further
    return parents


def _originals(parents: Ints, shared: Floats, copies: Ints) -> Ints:
    """Only close links are followed further, so that templates do not chain into one."""
    itself = np.arange(len(parents))
    roots = _roots(np.where(shared >= SAME, parents, itself))
    # A text with near-duplicates of its own leads them, whatever passage it shares with others.
    near = (shared >= NEAR) & (parents != itself)
    leading = np.zeros(len(parents), bool)
    leading[roots[parents[near]]] = True
    originals = np.where(leading, itself, roots[parents])
    originals = np.where(originals[originals] == originals, originals, originals[originals])
    rare = np.bincount(originals, copies, len(copies))[originals] < FEWEST_SHARING
    found: Ints = np.where(rare & ~near, itself, originals)
    return found


def _leads(keys: Ints) -> Bools:
    """Whether each key differs from the one before it."""
    leads = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=leads[1:])
    return leads
