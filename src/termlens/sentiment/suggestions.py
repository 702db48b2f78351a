"""Unscored words that are used the way sentiment words are, each with a proposed score."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from termlens.core.arrays import (
    BLOCK,
    Bools,
    Floats,
    Ints,
    blocks,
    count_ids,
    distinct,
    divide,
    flagged,
    in_parallel,
    ranges,
)
from termlens.core.progress import report
from termlens.sentiment.forms import index_in, strings
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.phrases import Phrases
from termlens.sentiment.wordlists import REFERENCE, cue_lists
from termlens.text.corpus import Corpus
from termlens.text.languages import any_stop_words
from termlens.text.matching import positions_of
from termlens.text.names import name_flags
from termlens.text.tokens import CLAUSE, EMOJI, SENTENCE, WORD

MOST_SUGGESTIONS = 100
LEAST_DOCUMENTS = 3
MOST_USES = 400_000  # beyond this, an even sample of the uses is as telling
EXAMPLE_REACH = 6  # words on each side

# Rounded from logistic fits that recovered hidden entries; see docs/methods/sentiment.md.
SIGN_WEIGHTS = {"paired": 3.5, "sentence": 5.0, "document": 4.5, "corpus": 3.0}
USE_WEIGHTS = {"graded": 1.2, "paired": 0.6, "closing": 0.25, "determined": -0.25}
LEAST_GRADING = 2  # times as often as chance would have it
LEAST_USAGE, LEAST_DESCRIBED = 0.8, 2
LEAN_WEIGHT, FULL_LEAN, LEAST_LEAN = 0.4, 4.0, 1.0
COUNT_WEIGHT = -0.1  # the commonest words are seldom sentiment
PRIOR_USES, PRIOR_PAIRS = 5, 2  # pull the evidence of a rare word towards nothing
POINTS_PER_LEAN, LEAST_SCORE, MOST_SCORE, SCORE_STEP = 10, 20, 60, 5


class ScoredCorpus(NamedTuple):
    """A corpus with its overall scores: the phrases ``found``, and a score for each document."""

    corpus: Corpus
    lexicon: Lexicon
    found: Phrases
    scores: Floats


@dataclass(frozen=True)
class _UnscoredUses:
    """Each use of an unscored word: its token, its word, and what stands around it."""

    at: Ints
    words: Ints
    negation: Ints  # -1 after a negator, or else 1
    partner: Ints  # the sign of a scored word that it is listed with, or 0
    cues: dict[str, Bools]


def suggest_terms(scores: ScoredCorpus) -> pd.DataFrame:
    """Frequent unscored words that seem to carry sentiment, the likeliest first.

    A word is likely if it follows intensifiers ("very boxy") and is listed with scored words
    ("cheap and boxy"). Its ``score`` leans the way of those words, and of its sentences and
    documents. The other columns are ``term``, ``count``, ``documents`` and an ``example``.
    """
    report("Finding possible sentiment terms…")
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

    # The tone around a word is not enough, or topics and groups of people would be proposed.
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
            "documents": _documents_with(corpus, best),
            "example": pd.Series(_examples(corpus, uses, best, lean), dtype=str),
        }
    )
    table = table[table["documents"] >= LEAST_DOCUMENTS]
    return table.head(MOST_SUGGESTIONS).reset_index(drop=True)


def _documents_with(corpus: Corpus, words: Ints) -> Ints:
    size = len(corpus.kinds)
    at = positions_of(corpus.ids, np.isin(np.arange(size), words).take(corpus.fold))
    cells = distinct(corpus.rows_of(at) * size + corpus.words_at(at))
    return np.bincount(cells % max(size, 1), minlength=size)[words]


def _flags(corpus: Corpus, words: Iterable[str]) -> Bools:
    """Whether each word of the corpus is one of these; the id -1 is not."""
    return np.append(index_in(corpus.word_array, strings(words)) >= 0, False)


def _find_uses(scores: ScoredCorpus) -> _UnscoredUses:
    corpus, found, lexicon = scores.corpus, scores.found, scores.lexicon
    words, marks = corpus.words_at, corpus.marks
    stops = any_stop_words(corpus.language_codes)
    ands = cue_lists(REFERENCE, "neighbours")["and_in_any_language"]
    free = np.isin(corpus.kinds, [WORD, EMOJI]) & (corpus.word_counts >= LEAST_DOCUMENTS)
    free &= ~_flags(
        corpus, chain(lexicon.sentiment, lexicon.intensifiers, lexicon.negators, stops, ands)
    )[:-1]
    signs = np.zeros(len(marks) + 2, np.int8)

    def sign(part: slice) -> None:
        own = found.take(part)
        first = own.first
        lengths = own.last - first + 1
        signs[ranges(first, lengths)] = np.sign(own.score).astype(np.int8).repeat(lengths)

    in_parallel(sign, blocks(len(found)))
    step = int(corpus.word_counts[free].sum()) // MOST_USES + 1
    is_free = free[corpus.fold]

    def sample(part: slice) -> Ints:
        at = flagged(is_free.take(corpus.ids[part]) & (signs[part] == 0))
        chosen: Ints = at[::step] + part.start
        return chosen

    at = np.concatenate(in_parallel(sample, blocks(len(marks), 4 * BLOCK)))

    # Looking back from the first token finds the last, which ends a document like any other.
    next_at = np.minimum(at + 1, len(marks) - 1)
    before = np.where(marks[at - 1] == 0, words(at - 1), -1)
    two_before = np.where((before >= 0) & (marks[at - 2] == 0), words(at - 2), -1)
    after = np.where((marks[at] == 0) & (marks[next_at] == 0), words(next_at), -1)
    is_and, is_negator = _flags(corpus, ands), _flags(corpus, lexicon.negators)
    partner = np.sign(
        (is_and[before] & (marks[at - 2] & SENTENCE == 0)) * signs[at - 2]
        + is_and[after] * signs[at + 2]
        + (marks[at - 1] == CLAUSE) * signs[at - 1]
        + (marks[at] == CLAUSE) * signs[at + 1]
    )
    cues = {
        "graded": _graders(scores)[before],
        "paired": partner != 0,
        "closing": marks[at] != 0,
        "determined": _flags(corpus, cue_lists(corpus.language, "neighbours")["before_noun"])[
            before
        ],
    }
    negation = np.where(is_negator[before] | is_negator[two_before], -1, 1)
    return _UnscoredUses(at, words(at), negation, partner, cues)


def _graders(scores: ScoredCorpus) -> Bools:
    """The intensifiers that come before scored words in this text: "real" may not, if it is
    mostly in "real estate". One that is seldom used has the benefit of the doubt."""
    corpus, terms = scores.corpus, scores.found.at
    terms = terms[corpus.marks.take(terms - 1) == 0]
    graded = np.bincount(corpus.fold, count_ids(corpus.ids.take(terms - 1), len(corpus.fold)))
    needed = LEAST_GRADING * corpus.word_counts * len(scores.found) / max(len(corpus.ids), 1)
    grades = np.append(graded + PRIOR_PAIRS >= needed, False)
    graders: Bools = _flags(corpus, scores.lexicon.intensifiers) & grades
    return graders


def _lean(scores: ScoredCorpus, uses: _UnscoredUses) -> Floats:
    """The log-odds that each word is positive, if it carries sentiment at all."""
    corpus, found, size = scores.corpus, scores.found, len(scores.corpus.kinds)
    sentence, n_sentences = corpus.sentences_of(found.at), len(corpus.sentences)
    phrases = np.bincount(sentence, minlength=n_sentences)
    own = corpus.sentences_of(uses.at)
    surroundings = {
        "sentence": divide(np.bincount(sentence, found.score, n_sentences)[own], phrases[own]),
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
    # The corpus's own tone says which way a word leans, but alone it is no evidence.
    lean += SIGN_WEIGHTS["corpus"] * usual * (np.abs(lean) > 0)
    return lean


def _examples(corpus: Corpus, uses: _UnscoredUses, words: Ints, lean: Floats) -> list[str]:
    """The most telling use of each word, with the words around it in its sentence."""
    mine = np.flatnonzero(np.isin(uses.words, words))
    agrees = uses.partner[mine] * lean[uses.words[mine]] > 0
    telling = pd.Series(2 * agrees + uses.cues["graded"][mine], index=uses.at[mine])
    best = telling.groupby(uses.words[mine]).idxmax()
    return [words_around(corpus, at) for at in best[words].tolist()]


def words_around(corpus: Corpus, at: int) -> str:
    first = last = at
    while at - first < EXAMPLE_REACH and not corpus.marks[first - 1] & SENTENCE:
        first -= 1
    while last - at < EXAMPLE_REACH and not corpus.marks[last] & SENTENCE:
        last += 1
    spelled = np.asarray(corpus.spelling_array.take(corpus.ids[first : last + 1]), object)
    pauses = np.where(corpus.marks[first : last + 1] == CLAUSE, ", ", " ")
    return "".join(spelled + pauses.astype(object)).rstrip(", ")
