"""Words on which the sentence model and the lexicon disagree, each with a proposed score."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Floats, Ints, distinct, divide, ranges
from termlens.core.progress import report
from termlens.sentiment.suggestions import (
    LEAST_DOCUMENTS,
    LEAST_SCORE,
    MOST_SCORE,
    MOST_SUGGESTIONS,
    PRIOR_USES,
    SCORE_STEP,
    ScoredCorpus,
    words_around,
)
from termlens.sentiment.tone.reading import Tones
from termlens.text.languages import any_stop_words
from termlens.text.names import name_flags
from termlens.text.phrases import count_sequences
from termlens.text.tokens import EMOJI, WORD

MOST_SENTENCES = 60_000  # beyond this, an even sample is as telling
MOST_CANDIDATES = 1000
LEAST_LEAN = 18  # of the mean tone of a word's sentences, shrunk where they are few
LEAST_GAP = 5  # between the model's reading of a word's sentences and the lexicon's
LEAST_OWN_TONE = 45  # of the word read alone, which keeps out mere subjects of complaint


def disputed_terms(scored: ScoredCorpus, tones: Tones) -> pd.DataFrame:
    """With the columns of ``suggest_terms``, and ``listed``: the word's score now, if it has one.

    The model must read both the word alone and its sentences as leaning one way, while the lexicon
    leaves the word out or scores it the other way. The user's own entries are not questioned.
    """
    report("Comparing the lexicon with the sentence model…")
    corpus, lexicon, size = scored.corpus, scored.lexicon, len(scored.corpus.kinds)
    at, words, which = _uses(scored, tones)
    tone = tones.scores[which]
    gap = tone - _by_lexicon(scored)[tones.sentences[which]]
    uses = np.bincount(words, minlength=size)
    lean, excess = (np.bincount(words, each, size) / (uses + PRIOR_USES) for each in (tone, gap))

    stops = any_stop_words(corpus.language_codes)
    settled = {*stops, *lexicon.negators, *lexicon.intensifiers}
    settled |= lexicon.changes.terms | lexicon.removed
    free = ~np.asarray(pc.is_in(corpus.word_array, pa.array(settled, pa.large_string())))
    free &= np.isin(corpus.kinds, [WORD, EMOJI]) & ~name_flags(corpus) & (uses >= LEAST_DOCUMENTS)
    found = np.flatnonzero(
        free & (np.abs(lean) >= LEAST_LEAN) & (np.sign(lean) * excess >= LEAST_GAP)
    )
    listed = np.array([lexicon.sentiment.get(word, np.nan) for word in corpus.words[found]])
    found = found[~(listed * lean[found] >= 0)]
    found = found[np.argsort(-np.abs(lean[found]), kind="stable")[:MOST_CANDIDATES]]

    alone = np.zeros(size)
    if tones.head is not None:
        alone[found] = tones.head.tones([f"{word}." for word in corpus.words[found]])
    found = found[alone[found] * np.sign(lean[found]) >= LEAST_OWN_TONE][:MOST_SUGGESTIONS]
    points = np.clip(np.abs(alone + lean)[found] / 2, LEAST_SCORE, MOST_SCORE)
    mine = np.flatnonzero(np.isin(words, found))
    telling = pd.Series(gap[mine] * np.sign(lean[words[mine]]), index=at[mine])
    examples = telling.groupby(words[mine]).idxmax()[found].tolist()
    documents = count_sequences(corpus, found[:, None].tolist(), np.arange(len(corpus)))
    table = pd.DataFrame(
        {
            "term": pd.Series(corpus.words[found], dtype=str),
            "score": np.sign(lean[found]) * SCORE_STEP * np.round(points / SCORE_STEP),
            "count": corpus.word_counts[found],
            "documents": documents["documents"],
            "example": pd.Series([words_around(corpus, each) for each in examples], dtype=str),
            "listed": np.array([lexicon.sentiment.get(w, np.nan) for w in corpus.words[found]]),
        }
    )
    return table[table["documents"] >= LEAST_DOCUMENTS]


def with_disputed(by_use: pd.DataFrame, by_meaning: pd.DataFrame) -> pd.DataFrame:
    """Both kinds by turns, each word once, from the ``source`` that has it first."""
    tables = by_meaning.assign(source="meaning"), by_use.assign(source="use")
    both = pd.concat(table.reset_index(drop=True) for table in tables).sort_index(kind="stable")
    return both.drop_duplicates("term").head(MOST_SUGGESTIONS).reset_index(drop=True)


def _uses(scored: ScoredCorpus, tones: Tones) -> tuple[Ints, Ints, Ints]:
    """Each use of a word: its token, the word, and its sentence's place among the tones.

    A word is not in question where it is part of an expression, is negated, or is a form of a term.
    """
    corpus, phrases, lexicon = scored.corpus, scored.found, scored.lexicon
    which = np.arange(0, len(tones.scores), len(tones.scores) // MOST_SENTENCES + 1)
    first, last = tones.tokens(which)
    at, which = ranges(first, last - first + 1), np.repeat(which, last - first + 1)
    covered = np.zeros(len(corpus.ids), bool)
    covered[ranges(phrases.first, phrases.last - phrases.first + 1)] = True
    bare = phrases.at[(phrases.first == phrases.last) & (phrases.score * phrases.base > 0)]
    words = distinct(corpus.words_at(bare))
    words = words[np.array([word in lexicon.sentiment for word in corpus.words[words]], bool)]
    covered[bare[np.isin(corpus.words_at(bare), words)]] = False
    keep = ~covered[at]
    return at[keep], corpus.words_at(at[keep]), which[keep]


def _by_lexicon(scored: ScoredCorpus) -> Floats:
    """The mean of each sentence's phrases, or 0."""
    sentence, size = scored.corpus.sentences_of(scored.found.at), len(scored.corpus.sentences)
    sums = np.bincount(sentence, scored.found.score, size)
    return np.nan_to_num(divide(sums, np.bincount(sentence, minlength=size)))
