"""Proper names of several words, found from how they are capitalised."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import termlens
from termlens.core.arrays import Bools, Ints
from termlens.core.inputs import check_count
from termlens.core.progress import report
from termlens.text.caching import per_corpus, per_vocabulary
from termlens.text.corpus import Corpus, Texts, corpus_and_rules
from termlens.text.matching import find_sequences, positions_of
from termlens.text.phrases import known_phrases, stop_word_flags, tally
from termlens.text.rules import TermRules
from termlens.text.strings import cut_up
from termlens.text.tokens import SENTENCE, WORD

MOST_WORDS = 6
MOST_CANDIDATES = 5000
LEAST_COUNT = 2
LEAST_CAPITALISED = 0.5  # of all uses; "Customer Service" is mostly written without capitals
LEAST_WHOLE = 0.15  # of its uses as a name; "Reporting Act" is mostly part of a longer one
# Words that stay in lower case inside a name: Bank of America, Rio de Janeiro.
PARTICLES = ("of", "de", "del", "della", "di", "da", "do", "dos", "du", "van", "von")


class _Runs(NamedTuple):
    """The distinct longest runs of capitalised words, whatever the stop list.

    Each has a row of ``spellings`` filled up with -1, whether it ``opens`` a sentence, and a count.
    The last two arrays have an entry for each spelling of the corpus.
    """

    spellings: Ints
    opens: Bools
    counts: Ints
    has_lower: Bools
    is_acronym: Bools


def suggest_names(
    corpus: Texts, rules: termlens.Vectorizer | TermRules | None = None, *, limit: int = 1000
) -> pd.DataFrame:
    """Find names of several words, such as "Bank of America", to declare as phrases.

    Parameters
    ----------
    corpus : Series, list of str or Corpus
        The texts. A name must be written with capitals at least twice.
    rules : Vectorizer, optional
        Its phrases are left out, and its stop words are used.
    limit : int, default 1000
        The most names to list.

    Returns
    -------
    DataFrame
        Commonest first: the ``name`` as it is usually written, the ``phrase`` that it makes as
        a term, and that phrase's ``count`` and ``documents`` however it is capitalised.

    Examples
    --------
    >>> from termlens import suggest_names
    >>> texts = [
    ...     "I wrote to Bank of Utopia",
    ...     "Is Bank of Utopia open?",
    ...     "bank of utopia is slow",
    ... ]
    >>> suggest_names(texts)
                 name          phrase  count  documents
    0  Bank of Utopia  bank of utopia      3          3
    """
    check_count("limit", limit)
    corpus, rules = corpus_and_rules(corpus, rules)
    report("Finding names…")
    candidates = _candidates(corpus, stop_word_flags(corpus, rules))
    count, documents, as_name = _uses(corpus, list(candidates))
    whole = np.array([count for _, count in candidates.values()])
    words = corpus.words
    phrases = [" ".join([words[word] for word in ids]) for ids in candidates]
    table = pd.DataFrame(
        {
            "name": pd.Series([name for name, _ in candidates.values()], dtype=str),
            "phrase": pd.Series(phrases, dtype=str),
            "count": count,
            "documents": documents,
        }
    )
    possessives = (f"{phrase}'s" for phrase in phrases)
    unwanted = {*known_phrases(rules), *possessives}
    names: pd.DataFrame = table[
        (as_name >= np.maximum(LEAST_CAPITALISED * table["count"], LEAST_COUNT))
        & (whole >= LEAST_WHOLE * as_name)
        & np.array([phrase not in unwanted for phrase in phrases], bool)
    ]
    order = ["count", "phrase"]
    return names.sort_values(order, ascending=[False, True], ignore_index=True).head(limit)


def opens_sentence(corpus: Corpus, positions: Ints) -> Bools:
    # Position 0 looks back at the last token of all, which ends a sentence too.
    opens: Bools = corpus.marks[positions - 1] & SENTENCE != 0
    return opens


def name_flags(corpus: Corpus) -> Bools:
    """Whether each word is mostly written as a name. In German, where nouns are too, none is."""
    as_name, lower = _name_counts(corpus)
    return (as_name > lower) & (corpus.language != "de") & ~corpus.mostly_in(["de"])


@per_corpus
def _name_counts(corpus: Corpus) -> tuple[Ints, Ints]:
    """How often each word is written like a name inside a sentence, and in lower case."""
    at = positions_of(corpus.ids, _spelled(corpus, r"^\p{Lu}.*\p{Ll}"))
    inside = corpus.words_at(at[~opens_sentence(corpus, at)])
    size = len(corpus.kinds)
    lower = np.bincount(corpus.fold, corpus.spelling_counts * _spelled(corpus, r"^\p{Ll}"), size)
    return np.bincount(inside, minlength=size), lower.astype(np.int64)


def _spelled(corpus: Corpus, pattern: str) -> Bools:
    return np.array(pc.match_substring_regex(corpus.spelling_array, pattern))


@per_vocabulary
def _capitalised(corpus: Corpus) -> Bools:
    capital = _spelled(corpus, r"^\p{Lu}") & ~_spelled(corpus, r"^I($|\PL)")
    return capital & np.equal(corpus.kinds[corpus.fold], WORD)


def _candidates(corpus: Corpus, stop: Bools) -> dict[tuple[int, ...], tuple[str, int]]:
    """The word ids of the commonest capitalised runs, each with its usual spelling and count."""
    runs, capital = _capitalised_runs(corpus), np.append(_capitalised(corpus), False)
    # A stop word that opens a sentence is no part of a name, and nor is a particle after it.
    skipped = (runs.opens & stop[corpus.fold[runs.spellings[:, 0]]]).astype(np.intp)
    skipped += skipped & ~capital[runs.spellings[:, 1]]
    spelled = np.take_along_axis(runs.spellings, skipped[:, None] + np.arange(MOST_WORDS + 1), 1)
    # A run all in capitals is shouting, but "US Bank" is a name.
    keep = (spelled[:, 1] >= 0) & (spelled[:, -1] < 0) & runs.has_lower[spelled].any(axis=1)
    spelled, counts = _distinct_rows(spelled[keep], runs.counts[keep])
    commonest = np.argsort(-counts, kind="stable")[:MOST_CANDIDATES]
    spelled, counts = spelled[commonest], counts[commonest]
    lengths = np.count_nonzero(spelled >= 0, axis=1)
    # "US" and "IT" are no stop words, though "us" and "it" are.
    function_word = np.append(stop[corpus.fold] & ~runs.is_acronym, True)[spelled]
    keep = ~(function_word.all(axis=1) | (function_word[:, 0] & (lengths == 2)))
    columns = corpus.spellings[spelled], corpus.fold[spelled], lengths, counts
    candidates: dict[tuple[int, ...], tuple[str, int]] = {}
    for written, ids, length, count in zip(*(each[keep].tolist() for each in columns), strict=True):
        words = tuple(ids[:length])
        name, so_far = candidates.get(words, (" ".join(written[:length]), 0))
        candidates[words] = name, so_far + count
    return candidates


@per_corpus
def _capitalised_runs(corpus: Corpus) -> _Runs:
    capital = _capitalised(corpus)
    at = positions_of(corpus.ids, capital)
    as_name, lower = _name_counts(corpus)
    # A capital that opens a sentence says nothing, unless the word is a name elsewhere too.
    at = at[~(opens_sentence(corpus, at) & (lower > as_name)[corpus.words_at(at)])]
    particle = np.asarray(pc.is_in(corpus.spelling_array, pa.array(PARTICLES, pa.large_string())))
    before, steps = at[:-1], np.diff(at)
    bridged = (steps == 2) & particle[corpus.ids[before + 1]] & (corpus.marks[before + 1] == 0)
    joined = ((steps == 1) | bridged) & (corpus.marks[before] == 0)
    edges = np.flatnonzero(np.diff(joined, prepend=False, append=False))
    starts, lengths = at[edges[::2]], at[edges[1::2]] - at[edges[::2]] + 1
    places = np.arange(MOST_WORDS + 3)  # with room for a stop word and a particle, and to run over
    spelled = corpus.ids.take(starts[:, None] + places, mode="clip")
    spelled[places >= lengths[:, None]] = -1
    table = np.column_stack([spelled, opens_sentence(corpus, starts)])
    table, counts = _distinct_rows(table, np.ones(len(table), np.int64))
    has_lower = np.append(_spelled(corpus, r"\p{Ll}") & capital, False)
    is_acronym = _spelled(corpus, r"^\p{Lu}{2,}$")
    return _Runs(table[:, :-1], table[:, -1] > 0, counts, has_lower, is_acronym)


def _distinct_rows(table: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in order of first use, and the sum of the ``counts`` of each."""
    width = table.shape[1] * table.itemsize
    rows = pc.dictionary_encode(cut_up(table.tobytes(), width * np.arange(len(table) + 1)))
    which = rows.indices.to_numpy()
    first = np.flatnonzero(np.diff(np.maximum.accumulate(which), prepend=-1))
    return table[first], np.bincount(which, counts).astype(np.int64)


def _uses(corpus: Corpus, sequences: list[tuple[int, ...]]) -> Ints:
    """For some runs of words: their counts, their documents, and their uses with capitals."""
    known, capital = _known_uses(corpus), _capitalised(corpus)
    if new := [words for words in sequences if words not in known]:
        matches = find_sequences(corpus, new)
        matches = matches.take(np.argsort(matches.which.astype(np.uint16), kind="stable"))
        ends = corpus.ids[matches.starts], corpus.ids[matches.starts + matches.lengths - 1]
        as_name = np.bincount(matches.which[capital[ends[0]] & capital[ends[1]]], None, len(new))
        totals = tally(matches, corpus.rows_of(matches.starts), len(new)).values()
        known.update(zip(new, np.column_stack([*totals, as_name]).tolist(), strict=True))
    return np.array([known[words] for words in sequences], np.int64).reshape(-1, 3).T


@per_corpus
def _known_uses(corpus: Corpus) -> dict[tuple[int, ...], list[int]]:
    """Those counted so far: an edit to the stop list brings few new runs, or none."""
    return {}
