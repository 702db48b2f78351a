"""Unscored words that are used the way sentiment words are, each with a proposed score."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Floats, Ints, ranges
from termlens.core.progress import report
from termlens.text.corpus import Corpus
from termlens.text.languages import LANGUAGES, stop_words
from termlens.text.matching import positions_of
from termlens.text.names import name_flags
from termlens.text.tokens import CLAUSE, EMOJI, SENTENCE, WORD

if TYPE_CHECKING:
    from termlens.sentiment.scores import SentimentScores

MOST_SUGGESTIONS = 100
LEAST_DOCUMENTS = 3
MOST_USES = 400_000  # beyond this, an even sample of the uses is as telling
EXAMPLE_REACH = 6  # words on each side

AND = ("and", "und", "et", "y", "e", "en", "og", "och", "și", "и")
DETERMINERS = ("the", "my", "your", "their", "our", "his", "this", "these")

# Rounded from logistic fits that recovered hidden entries; see docs/sentiment.md.
SIGN_WEIGHTS = {"paired": 3.5, "sentence": 5.0, "document": 4.5, "corpus": 3.0}
USE_WEIGHTS = {"graded": 1.2, "paired": 0.6, "closing": 0.25, "determined": -0.25}
LEAST_USAGE, LEAST_DESCRIBED = 0.8, 2
LEAN_WEIGHT, FULL_LEAN, LEAST_LEAN = 0.4, 4.0, 1.0
COUNT_WEIGHT = -0.1  # the commonest words are seldom sentiment
PRIOR_USES, PRIOR_PAIRS = 5, 2  # pull the evidence of a rare word towards nothing
POINTS_PER_LEAN, LEAST_SCORE, MOST_SCORE, SCORE_STEP = 10, 20, 60, 5


@dataclass(frozen=True)
class _Uses:
    """Each use of an unscored word: its token, its word, and what stands around it."""

    at: Ints
    words: Ints
    negation: Ints  # -1 after a negator, or else 1
    partner: Ints  # the sign of a scored word that it is listed with, or 0
    cues: dict[str, Bools]


def suggest_terms(scores: "SentimentScores") -> pd.DataFrame:
    """Frequent unscored words that seem to carry sentiment, the likeliest first.

    A word is likely if it follows intensifiers ("very boxy") and is listed with scored words
    ("cheap and boxy"). Its ``score`` leans the way of those words, and of its sentences and
    documents. The other columns are ``term``, ``count``, ``documents`` and an ``example``.
    """
    report("Finding possible sentiment terms…")
    scores = scores if scores.feature is None else scores.about(None)
    corpus, size = scores.corpus, len(scores.corpus.kinds)
    uses = _find_uses(scores)
    count = np.bincount(uses.words, minlength=size)
    lean = _lean(scores, uses)
    usage = np.zeros(size)
    for cue, flags in uses.cues.items():
        expected = count * flags.sum() / max(len(flags), 1)
        seen = np.bincount(uses.words, flags, size)
        usage += USE_WEIGHTS[cue] * np.log((seen + 1) / (expected + 1))
    likelihood = usage + LEAN_WEIGHT * np.minimum(np.abs(lean), FULL_LEAN)
    likelihood += COUNT_WEIGHT * np.log1p(count)

    # A mood around a word is not enough, or topics and groups of people would be proposed.
    described = np.bincount(uses.words, uses.cues["graded"] | uses.cues["paired"], size)
    is_used_so = (usage >= LEAST_USAGE) & (described >= LEAST_DESCRIBED)
    eligible = np.flatnonzero(is_used_so & (np.abs(lean) >= LEAST_LEAN) & ~name_flags(corpus))
    best = eligible[np.argsort(-likelihood[eligible], kind="stable")[: 2 * MOST_SUGGESTIONS]]
    points = np.clip(np.abs(lean[best]) * POINTS_PER_LEAN, LEAST_SCORE, MOST_SCORE)
    table = pd.DataFrame(
        {
            "term": pd.Series(corpus.words[best], dtype=str),
            "score": np.sign(lean[best]) * SCORE_STEP * np.round(points / SCORE_STEP),
            "count": corpus.word_counts[best],
            "documents": _documents(corpus, best),
            "example": pd.Series(_examples(corpus, uses, best, lean), dtype=str),
        }
    )
    table = table[table["documents"] >= LEAST_DOCUMENTS]
    return table.head(MOST_SUGGESTIONS).reset_index(drop=True)


def _flags(corpus: Corpus, words: Iterable[str]) -> Bools:
    """Whether each word of the corpus is one of these; the id -1 is not."""
    listed = pc.is_in(corpus.word_array, pa.array(list(words), pa.large_string()))
    return np.append(listed, False).astype(bool)


def _find_uses(scores: "SentimentScores") -> _Uses:
    corpus, found, lexicon = scores.corpus, scores.found, scores.lexicon
    words, marks = corpus.word_ids, corpus.marks
    stops = stop_words(corpus.language) if corpus.language in LANGUAGES else ()
    free = np.isin(corpus.kinds, [WORD, EMOJI]) & (corpus.word_counts >= LEAST_DOCUMENTS)
    free &= ~_flags(corpus, [*lexicon.terms, *stops, *AND])[:-1]
    signs = np.zeros(len(words) + 2, np.int8)
    lengths = found.last - found.first + 1
    signs[ranges(found.first, lengths)] = np.repeat(np.sign(found.score), lengths)
    at = positions_of(words, free)
    at = at[signs[at] == 0]
    at = at[:: len(at) // MOST_USES + 1]

    # Looking back from the first token finds the last, which ends a document like any other.
    next_at = np.minimum(at + 1, len(words) - 1)
    before = np.where(marks[at - 1] == 0, words[at - 1], -1)
    two_before = np.where((before >= 0) & (marks[at - 2] == 0), words[at - 2], -1)
    after = np.where((marks[at] == 0) & (marks[next_at] == 0), words[next_at], -1)
    is_and, is_negator = _flags(corpus, AND), _flags(corpus, lexicon.negators)
    partner = np.sign(
        (is_and[before] & (marks[at - 2] & SENTENCE == 0)) * signs[at - 2]
        + is_and[after] * signs[at + 2]
        + (marks[at - 1] == CLAUSE) * signs[at - 1]
        + (marks[at] == CLAUSE) * signs[at + 1]
    )
    cues = {
        "graded": _flags(corpus, lexicon.intensifiers)[before],
        "paired": partner != 0,
        "closing": marks[at] != 0,
        "determined": _flags(corpus, DETERMINERS)[before],
    }
    negation = np.where(is_negator[before] | is_negator[two_before], -1, 1)
    return _Uses(at, words[at], negation, partner, cues)


def _lean(scores: "SentimentScores", uses: _Uses) -> Floats:
    """The log-odds that each word is positive, if it carries sentiment at all."""
    corpus, found, size = scores.corpus, scores.found, len(scores.corpus.kinds)
    ends = np.flatnonzero(corpus.marks & SENTENCE)
    sentence = np.searchsorted(ends, found.at)
    phrases = np.bincount(sentence, minlength=len(ends))
    means = np.bincount(sentence, found.score, len(ends)) / np.where(phrases, phrases, np.nan)
    surroundings = {
        "sentence": means[np.searchsorted(ends, uses.at)],
        "document": scores.scores[corpus.rows_of(uses.at)],
    }
    pairs = np.bincount(uses.words, uses.partner != 0, size)
    agreeing = np.bincount(uses.words, uses.partner * uses.negation, size)
    lean: Floats = SIGN_WEIGHTS["paired"] * agreeing / (pairs + PRIOR_PAIRS)
    for name, around in surroundings.items():
        known = ~np.isnan(around)
        words, values = uses.words[known], (around * uses.negation)[known] / 100
        usual = values.sum() / max(len(values), 1)
        excess = np.bincount(words, values - usual, size)
        lean += SIGN_WEIGHTS[name] * excess / (np.bincount(words, minlength=size) + PRIOR_USES)
    # The corpus's own mood says which way a word leans, but alone it is no evidence.
    lean += SIGN_WEIGHTS["corpus"] * usual * (np.abs(lean) > 0)
    return lean


def _documents(corpus: Corpus, words: Ints) -> Ints:
    number = np.full(len(corpus.kinds), -1)
    number[words] = np.arange(len(words))
    at = positions_of(corpus.word_ids, number >= 0)
    cells = pd.unique(number[corpus.word_ids[at]] * len(corpus) + corpus.rows_of(at))
    return np.bincount(cells // max(len(corpus), 1), minlength=len(words))


def _examples(corpus: Corpus, uses: _Uses, words: Ints, lean: Floats) -> list[str]:
    """The most telling use of each word, with the words around it in its sentence."""
    mine = np.flatnonzero(np.isin(uses.words, words))
    agrees = uses.partner[mine] * lean[uses.words[mine]] > 0
    telling = pd.Series(2 * agrees + uses.cues["graded"][mine], index=uses.at[mine])
    best = telling.groupby(uses.words[mine]).idxmax()
    return [_around(corpus, at) for at in best[words].tolist()]


def _around(corpus: Corpus, at: int) -> str:
    first = last = at
    while at - first < EXAMPLE_REACH and not corpus.marks[first - 1] & SENTENCE:
        first -= 1
    while last - at < EXAMPLE_REACH and not corpus.marks[last] & SENTENCE:
        last += 1
    spelled = corpus.spellings[corpus.ids[first : last + 1]]
    pauses = np.where(corpus.marks[first : last + 1] == CLAUSE, ", ", " ")
    return "".join(spelled + pauses.astype(object)).rstrip(", ")
