"""Proper names of several words, found from how they are capitalised."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, gather, offsets_of
from termlens.core.inputs import check_count
from termlens.core.progress import report
from termlens.text.corpus import Corpus
from termlens.text.matching import find_sequences, positions_of
from termlens.text.phrases import known_phrases, stop_word_flags, tally
from termlens.text.rules import TermRules
from termlens.text.tokens import SENTENCE, WORD

MOST_WORDS = 6
MOST_CANDIDATES = 5000
LEAST_COUNT = 2
LEAST_CAPITALISED = 0.5  # of all uses; "Customer Service" is mostly written without capitals
LEAST_WHOLE = 0.15  # of its uses as a name; "Reporting Act" is mostly part of a longer one
# Words that stay in lower case inside a name: Bank of America, Rio de Janeiro.
PARTICLES = ("of", "de", "del", "della", "di", "da", "do", "dos", "du", "van", "von")


def suggest_names(
    corpus: Corpus, rules: TermRules | None = None, *, limit: int = 1000
) -> pd.DataFrame:
    """Names that ``rules`` does not have as phrases yet, commonest first.

    The columns are ``name``, as usually written, ``phrase``, as a term, and the ``count`` and
    ``documents`` of that phrase however it is capitalised.
    """
    check_count("limit", limit)
    rules = rules or TermRules(corpus.language)
    report("Finding names…")
    capital = _spelled(corpus, r"^\p{Lu}") & ~_spelled(corpus, r"^I($|\PL)")
    capital &= corpus.kinds[corpus.fold] == WORD
    candidates = _candidates(corpus, capital, stop_word_flags(corpus, rules))
    matches = find_sequences(corpus, list(candidates))
    matches = matches.take(np.lexsort([matches.starts, matches.which]))
    ends = corpus.ids[matches.starts], corpus.ids[matches.starts + matches.lengths - 1]
    as_name = np.bincount(matches.which, capital[ends[0]] & capital[ends[1]])
    whole = np.array([count for _, count in candidates.values()])
    table = pd.DataFrame(
        {
            "name": pd.Series([name for name, _ in candidates.values()], dtype=str),
            "phrase": pd.Series([" ".join(corpus.words[[*ids]]) for ids in candidates], dtype=str),
            **tally(matches, corpus.rows_of(matches.starts), len(candidates)),
        }
    )
    possessives = [f"{phrase}'s" for phrase in table["phrase"]]
    table = table[
        (as_name >= np.maximum(LEAST_CAPITALISED * table["count"], LEAST_COUNT))
        & (whole >= LEAST_WHOLE * as_name)
        & ~table["phrase"].isin([*known_phrases(rules), *possessives])
    ]
    return table.sort_values(["count", "phrase"], ascending=[False, True], ignore_index=True)[
        :limit
    ]


def opens_sentence(corpus: Corpus, positions: Ints) -> Bools:
    # Position 0 looks back at the last token of all, which ends a sentence too.
    opens: Bools = corpus.marks[positions - 1] & SENTENCE != 0
    return opens


def name_flags(corpus: Corpus) -> Bools:
    """Whether each word is mostly written as a name. In German, where nouns are too, none is."""
    as_name, lower = _name_counts(corpus)
    return (as_name > lower) & (corpus.language != "de") & ~corpus.mostly_in(["de"])


def _name_counts(corpus: Corpus) -> tuple[Ints, Ints]:
    """How often each word is written like a name inside a sentence, and in lower case."""
    at = positions_of(corpus.ids, _spelled(corpus, r"^\p{Lu}.*\p{Ll}"))
    inside = corpus.words_at(at[~opens_sentence(corpus, at)])
    size = len(corpus.kinds)
    lower = np.bincount(corpus.fold, corpus.spelling_counts * _spelled(corpus, r"^\p{Ll}"), size)
    return np.bincount(inside, minlength=size), lower.astype(np.int64)


def _spelled(corpus: Corpus, pattern: str) -> Bools:
    return np.array(pc.match_substring_regex(corpus.spelling_array, pattern))


def _candidates(
    corpus: Corpus, capital: Bools, stop: Bools
) -> dict[tuple[int, ...], tuple[str, int]]:
    """The word ids of the commonest capitalised runs, each with its usual spelling and count."""
    starts, lengths = _capitalised_runs(corpus, capital, stop)
    places = np.arange(MOST_WORDS)
    spelled = corpus.ids[np.minimum(starts[:, None] + places, len(corpus.ids) - 1)]
    spelled[places >= lengths[:, None]] = -1
    # "US" and "IT" are no stop words, though "us" and "it" are.
    function_word = stop[corpus.fold] & ~_spelled(corpus, r"^\p{Lu}{2,}$")
    commonest = pd.DataFrame(spelled).value_counts().head(MOST_CANDIDATES)
    candidates: dict[tuple[int, ...], tuple[str, int]] = {}
    for row, count in zip(commonest.index.tolist(), commonest.tolist(), strict=True):
        ids = [number for number in row if number >= 0]
        if not (function_word[ids].all() or (function_word[ids[0]] and len(ids) == 2)):
            words = tuple(corpus.fold[ids].tolist())
            name, so_far = candidates.get(words, (" ".join(corpus.spellings[ids]), 0))
            candidates[words] = name, so_far + count
    return candidates


def _capitalised_runs(corpus: Corpus, capital: Bools, stop: Bools) -> tuple[Ints, Ints]:
    """Where each longest run of capitalised words starts, and its length."""
    at = positions_of(corpus.ids, capital)
    as_name, lower = _name_counts(corpus)
    # A capital that opens a sentence says nothing, unless the word is a name elsewhere too.
    ordinary = stop | (lower > as_name)
    at = at[~(opens_sentence(corpus, at) & ordinary[corpus.words_at(at)])]
    if not len(at):
        return at, at
    particle = np.asarray(pc.is_in(corpus.spelling_array, pa.array(PARTICLES, pa.large_string())))
    before, steps = at[:-1], np.diff(at)
    bridged = (steps == 2) & particle[corpus.ids[before + 1]] & (corpus.marks[before + 1] == 0)
    joined = ((steps == 1) | bridged) & (corpus.marks[before] == 0)
    bounds = np.flatnonzero(np.concatenate([[True], ~joined, [True]]))
    starts = at[bounds[:-1]]
    lengths = at[bounds[1:] - 1] - starts + 1
    # A run all in capitals is shouting, but "US Bank" is a name.
    with_lower = offsets_of(gather(_spelled(corpus, r"\p{Ll}"), corpus.ids[at]))
    keep = (lengths > 1) & (lengths <= MOST_WORDS) & (np.diff(with_lower[bounds]) > 0)
    return starts[keep], lengths[keep]
