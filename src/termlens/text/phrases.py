"""Runs of words that recur often enough to be worth declaring as phrases."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

import termlens
from termlens.core.arrays import Bools, Ints, blocks, by_rows, gather, in_parallel
from termlens.core.inputs import check_choice, check_count
from termlens.text.caching import per_corpus
from termlens.text.cleaning import LINK_STUBS, all_stop_words, has_usual_stop_words
from termlens.text.corpus import Corpus, Texts, corpus_and_rules
from termlens.text.languages import LONGEST_WORD, any_stop_words
from termlens.text.matching import Sequences, longest_first
from termlens.text.merges import joined_phrases
from termlens.text.rules import TermRules
from termlens.text.tokens import NUMBER, WORD, words_of
from termlens.text.trie import Matches

MOST_WORDS = 4
# A run is packed into one integer, so only the commonest 65,535 words take part.
WORD_BITS = 16
WORD_MASK = (1 << WORD_BITS) - 1
# A run must occur twice, and once in this many tokens, which bounds the number of runs.
TOKENS_PER_OCCURRENCE = 1 << 19
PLACE_BITS = 28
# Runs are counted in parts, by first word, to bound memory. Their number is a power of two.
MOST_PARTS, PART_TOKENS = 32, 1 << 19
RARITY = 10  # added to the counts that association divides by, so that two hits are no proof

Packed = NDArray[np.uint64]


@dataclass(frozen=True)
class _Runs:
    """Every recurring run, whatever the stop list. ``words`` is the word id of each rank."""

    words: Ints
    table: pd.DataFrame  # packed, words, count, documents, association


def suggest_phrases(
    corpus: Texts,
    rules: termlens.Vectorizer | TermRules | None = None,
    *,
    by: Literal["count", "association"] = "count",
    limit: int = 1000,
) -> pd.DataFrame:
    """Find runs of two to four words that recur, to declare as phrases.

    No phrase begins or ends with a stop word, or spans punctuation.

    Parameters
    ----------
    corpus : Series, list of str or Corpus
        The texts. A ``Corpus`` is counted once, so a second call with new rules is quick.
    rules : Vectorizer, optional
        Its phrases are left out, and its stop words are used.
    by : {"count", "association"}, default "count"
        What to rank by.
    limit : int, default 1000
        The most phrases to list.

    Returns
    -------
    DataFrame
        Best first: the ``phrase``, its number of ``words``, its ``count``, the ``documents``
        that have it, and ``association``, from 0 to 1, which is high when its parts are seldom
        used apart.

    Examples
    --------
    >>> from termlens import suggest_phrases
    >>> texts = ["A late fee again", "Why the late fee?", "Late fee on my credit card"]
    >>> suggest_phrases(texts).round(2)
         phrase  words  count  documents  association
    0  late fee      2      3          3         0.38
    """
    check_choice("by", by, ["count", "association"])
    check_count("limit", limit)
    corpus, rules = corpus_and_rules(corpus, rules)
    runs = _count_runs(corpus)
    packed, lengths = runs.table["packed"].to_numpy(), runs.table["words"].to_numpy()
    first = runs.words[_word_at(packed, lengths, 0)]
    last = runs.words[_word_at(packed, lengths, lengths - 1)]
    stop = stop_word_flags(corpus, rules)
    worded = (corpus.kinds[first] == WORD) | (corpus.kinds[last] == WORD)
    known = known_phrases(rules)
    table: pd.DataFrame = runs.table[~stop[first] & ~stop[last] & worded]
    table = table.nlargest(limit + len(known), by, keep="first")
    table.insert(0, "phrase", _spell(corpus, runs.words, table))
    table = table[~table["phrase"].isin(known)].drop(columns="packed")
    return table.head(limit).reset_index(drop=True)


def stop_word_flags(corpus: Corpus, rules: TermRules) -> Bools:
    """Whether each word of the corpus is a stop word, in the language that it is mostly used in."""
    listed = [" ".join(words_of(word, rules.language)) for word in all_stop_words(rules)]

    def among(words: Iterable[str]) -> Bools:
        return np.asarray(pc.is_in(corpus.word_array, pa.array(words, pa.large_string())))

    if not corpus.parts or not has_usual_stop_words(rules):
        return among(listed)
    return among(listed) | (among(any_stop_words(corpus.parts)) & corpus.mostly_in(corpus.parts))


def known_phrases(rules: TermRules) -> set[str]:
    """The runs of words that the rules already treat as one."""
    stops = (words_of(entry, rules.language) for entry in all_stop_words(rules))
    return {" ".join(words) for words in (*joined_phrases(rules), *stops) if len(words) > 1}


def _word_at(packed: Packed, lengths: Ints, place: Ints | int) -> Ints:
    shift = (WORD_BITS * (lengths - 1 - place)).astype(np.uint64)
    return (packed >> shift & np.uint64(WORD_MASK)).astype(np.intp)


def _spell(corpus: Corpus, words: Ints, table: pd.DataFrame) -> pd.Series[str]:
    packed, lengths = table["packed"].to_numpy(), table["words"].to_numpy()
    places = [_word_at(packed, lengths, np.minimum(at, lengths - 1)) for at in range(MOST_WORDS)]
    rows = corpus.words[words[np.column_stack(places)]].tolist()
    phrases = [" ".join(row[:length]) for row, length in zip(rows, lengths, strict=True)]
    return pd.Series(phrases, index=table.index, dtype=str)


@per_corpus
def _count_runs(corpus: Corpus) -> _Runs:
    least = max(2, -(-len(corpus.ids) // TOKENS_PER_OCCURRENCE))
    counts = np.where(np.isin(corpus.kinds, [WORD, NUMBER]), corpus.word_counts, 0)
    counts[np.asarray(pc.utf8_length(corpus.word_array)) > LONGEST_WORD] = 0
    counts[[word for word in map(corpus.word_id, LINK_STUBS) if word >= 0]] = 0
    commonest = np.argsort(-counts, kind="stable")[: min((counts >= least).sum(), WORD_MASK)]
    words = np.append(-1, commonest)  # rank 0 stands for every word that takes no part
    rank = np.zeros(len(counts), np.uint16)
    rank[commonest] = np.arange(1, len(words))
    ranks = gather(rank[corpus.fold], corpus.ids)
    following = np.zeros_like(ranks)
    np.multiply(ranks[1:], corpus.marks[:-1] == 0, out=following[:-1])
    n_parts = min(1 << (len(ranks) // PART_TOKENS).bit_length(), MOST_PARTS)
    part_of = np.empty(len(ranks), np.uint8)
    for part in blocks(len(ranks)):
        idle = np.minimum(ranks[part], following[part]) == 0
        part_of[part] = ranks[part] & n_parts - 1 | idle * np.uint8(n_parts)

    count = partial(_count_part, corpus, ranks, following, part_of, least)
    parts = in_parallel(count, range(n_parts), "Finding phrases…")
    table = pd.concat([level for part in parts for level in part], ignore_index=True)
    table["association"] = _association(table, np.append(0, counts[commonest]))
    table = table.sort_values(["count", "words", "packed"], ascending=[False, False, True])
    return _Runs(words, table)


def _count_part(
    corpus: Corpus, ranks: Ints, following: Ints, part_of: Ints, least: int, part: int
) -> list[pd.DataFrame]:
    """The runs that begin with some of the words, grown a word at a time while they recur."""
    starts = np.flatnonzero(part_of == part)
    prefixes = ranks.take(starts).astype(np.uint64)  # numbers the run so far, at each start
    packed = np.arange(WORD_MASK + 1, dtype=np.uint64)  # the words of each such run
    levels = []
    for length in range(2, MOST_WORDS + 1):
        words = following[length - 2 :].take(starts)
        # Sorting keys that end in their own place is several times faster than an argsort.
        keys = prefixes << WORD_BITS
        keys |= words
        keys <<= PLACE_BITS
        keys |= np.arange(len(keys), dtype=np.uint64)
        keys = keys.compress(words != 0)
        keys.sort()
        runs = keys >> PLACE_BITS
        bounds = np.flatnonzero(np.append(True, runs[1:] != runs[:-1]))
        sizes = np.diff(bounds, append=len(runs))
        recurs = sizes >= least
        keys &= (1 << PLACE_BITS) - 1
        starts = starts.take(keys[np.repeat(recurs, sizes)].view(np.int64))
        runs, sizes = runs[bounds[recurs]], sizes[recurs]
        packed = packed[runs >> WORD_BITS] << WORD_BITS | runs & WORD_MASK
        which = np.repeat(np.arange(len(sizes)), sizes)
        prefixes = which.view(np.uint64)
        matches = Matches(starts, np.broadcast_to(length, len(starts)), which)
        found = tally(matches, corpus.rows_of(starts), len(sizes))
        levels.append(pd.DataFrame({"packed": packed, "words": length, **found}))
    return levels


def count_sequences(
    corpus: Corpus, sequences: Sequence[Sequence[int]], rows: Ints
) -> dict[str, Ints]:
    """The ``count`` and ``documents`` of some sequences of word ids, in some documents."""
    finder, narrow = Sequences(corpus, sequences), np.min_scalar_type(len(sequences))

    def count(_: Ints, lengths: Ints, tokens: Ints) -> Ints:
        found = finder.among(corpus.ids.take(tokens), corpus.marks.take(tokens))
        found = found.take(np.argsort(found.which.astype(narrow), kind="stable"))
        documents = corpus.rows_of(tokens.take(found.starts))
        return np.stack([*tally(found, documents, len(sequences)).values()])

    counts, documents = np.sum(by_rows(count, corpus.offsets, rows, "Counting phrases…"), axis=0)
    return {"count": counts, "documents": documents}


def tally(matches: Matches, rows: Ints, size: int) -> dict[str, Ints]:
    """The ``count`` and ``documents`` of each sequence, from matches sorted by it and by start.

    Where a sequence overlaps itself, as "very very" can, it counts as the browser shows it.
    """
    counts = np.bincount(matches.which, minlength=size)
    same = matches.which[1:] == matches.which[:-1]
    repeated = np.flatnonzero(same & (rows[1:] == rows[:-1]))
    in_documents = counts - np.bincount(matches.which[repeated], minlength=len(counts))
    gaps = matches.starts[repeated + 1] - matches.starts[repeated]
    overlapping = repeated[gaps < matches.lengths[repeated]]
    for number in np.unique(matches.which[overlapping]).tolist():
        own = matches.take(np.arange(*np.searchsorted(matches.which, [number, number + 1])))
        # Closing up the gaps keeps every overlap, and makes the work independent of the corpus.
        starts = np.cumsum(np.minimum(np.diff(own.starts, prepend=0), own.lengths))
        kept = longest_first(own._replace(starts=starts), int(starts[-1] + own.lengths[-1]))
        counts[number] = len(kept.starts)
    return {"count": counts, "documents": in_documents}


def _association(table: pd.DataFrame, word_counts: Ints) -> NDArray[np.float64]:
    """Dice's coefficient between the two sides of each run, at the split where it is lowest."""
    packed, counts = table["packed"].to_numpy(), table["count"].to_numpy()
    index = pd.Index(np.concatenate([np.arange(len(word_counts), dtype=np.uint64), packed]))
    totals = np.concatenate([word_counts, counts])
    apart = np.zeros(len(table))
    for tail in range(1, MOST_WORDS):
        rows = np.flatnonzero(table["words"] > tail)
        sides = np.divmod(packed[rows], np.uint64(1 << WORD_BITS * tail))
        left, right = (totals[index.get_indexer(pd.Index(side))] for side in sides)
        apart[rows] = np.maximum(apart[rows], left + right)
    association: NDArray[np.float64] = 2 * counts / (apart + RARITY)
    return association
