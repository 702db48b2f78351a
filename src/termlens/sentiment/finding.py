"""Find and score the phrases of a corpus, redoing only the sentences that an edit touches."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import (
    BLOCK,
    THREADS,
    Ints,
    distinct,
    in_parallel,
    offsets_of,
    row_blocks,
)
from termlens.sentiment.block import TextBlock
from termlens.sentiment.context import apply_basic_rules, apply_context_rules, weigh_by_strength
from termlens.sentiment.entries import Entries, compile_lexicon, with_stems_spelled_out
from termlens.sentiment.forms import forms_of, index_in
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.modifiers import read_as_modifiers
from termlens.sentiment.phrases import Phrases, Replacement
from termlens.sentiment.respelling import without_accents
from termlens.sentiment.separable import without_particles
from termlens.sentiment.token_classes import token_classes_of
from termlens.sentiment.word_types import word_types_of
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.matching import Sequences, positions_of

BLOCK_TOKENS = 4 * BLOCK
MESSAGE = "Scoring sentiment…"
RESULTS_KEPT = 3  # for each corpus, so that an edit after Undo need not redo the one undone


@dataclass(frozen=True)
class FoundPhrases:
    """A corpus's phrases, and what they were found with; ``parts`` are those of its own parts."""

    entries: Entries
    phrases: Phrases
    parts: dict[str, "FoundPhrases"] = field(default_factory=dict)


@per_corpus
def _recent(corpus: Corpus) -> list[FoundPhrases]:
    return []


def find_phrases(corpus: Corpus, lexicon: Lexicon, context: bool) -> FoundPhrases:
    entries = compile_lexicon(with_stems_spelled_out(lexicon, corpus), corpus.language, context)
    recent = _recent(corpus)
    alike = [each for each in recent if each.entries.indexes[-1] is entries.indexes[-1]]
    found = next((each for each in alike if each.entries is entries), None)
    if found is None:
        phrases = _update(corpus, alike, entries) if alike else _score_all(corpus, entries)
        found = FoundPhrases(entries, phrases)
    recent[:] = [found, *(each for each in alike if each is not found)][:RESULTS_KEPT]
    return found


def _score_all(corpus: Corpus, entries: Entries) -> Phrases:
    score = _scorer(corpus, entries)
    parts = _even_blocks(corpus.sentences)
    return Phrases.join(
        in_parallel(lambda part: score(np.arange(part.start, part.stop)), parts, MESSAGE)
    )


def _update(corpus: Corpus, earlier: list[FoundPhrases], entries: Entries) -> Phrases:
    """The nearest of some earlier results, with the sentences that have a changed term redone."""
    compared = [(each.phrases, *_compare(each.entries, entries)) for each in earlier]
    phrases, now, changed = min(compared, key=lambda each: len(each[2]))
    phrases = phrases.with_kinds(entry=np.append(now, np.int32(-1))[phrases.kinds.entry])
    touched = distinct(corpus.sentences_of(_places(corpus, changed)))
    if not len(touched):
        return phrases
    score, bounds = _scorer(corpus, entries), corpus.sentences
    starts, stops = bounds.take(touched), bounds[1:].take(touched)

    def redo(part: slice) -> Replacement:
        # Sentences that follow one another are replaced as one span.
        gaps = np.flatnonzero(np.diff(touched[part]) > 1)
        firsts, lasts = np.append(0, gaps + 1), np.append(gaps, -1)
        return Replacement(starts[part][firsts], stops[part][lasts], score(touched[part]))

    return phrases.splice(in_parallel(redo, _even_blocks(offsets_of(stops - starts)), MESSAGE))


def _even_blocks(offsets: Ints) -> list[slice]:
    """Blocks of sentences: few, since each has a fixed cost, and as many for each thread."""
    tokens = int(offsets[-1])
    threads = min(THREADS, 4 * tokens // BLOCK_TOKENS + 1)
    count = threads * (tokens // (threads * BLOCK_TOKENS) + 1)
    return row_blocks(offsets, tokens // count + 1, max(len(offsets), 1))


def _scorer(corpus: Corpus, entries: Entries) -> Callable[[Ints], Phrases]:
    """A function that scores some sentences. What its calls share is ready before they start."""
    of_spelling = word_types_of(corpus).entries_of(entries)
    _ = token_classes_of(corpus, entries.indexes[-1]).expression_offsets

    def score(sentences: Ints) -> Phrases:
        hits = LexiconHits(TextBlock(corpus, entries, sentences), of_spelling)
        modifiers = read_as_modifiers(hits)
        (apply_context_rules if entries.context else apply_basic_rules)(hits)
        hits.scored[modifiers] = False  # no rule may score what the user has scored otherwise
        return weigh_by_strength(hits.phrases()) if entries.context else hits.phrases()

    return score


def _compare(old: Entries, new: Entries) -> tuple[Ints, pa.Array]:
    """The new number of each old entry (-1 for none), and the terms that differ."""
    shared = new.indexes[0].first if len(new.indexes) > 1 else len(new.terms)
    added = index_in(old.terms[shared:], new.terms[shared:])
    now = np.concatenate(
        [np.arange(shared), np.where(added < 0, -1, added + shared)], dtype=np.int32
    )
    same = now >= 0
    for column in ("kind", "value", "own"):
        same[same] = getattr(old, column)[same] == getattr(new, column)[now[same]]
    fresh = np.ones(len(new.terms), bool)
    fresh[now[same]] = False
    return now, pa.concat_arrays([old.terms.filter(~same), new.terms.filter(fresh)])


def _places(corpus: Corpus, terms: pa.Array) -> Ints:
    """Where any of some terms may start."""
    language = corpus.language
    terms = pa.concat_arrays([terms, *without_particles(terms, language)])
    forms = forms_of(terms.filter(pc.not_equal(terms, "")), language, loosely=True)
    wanted = np.maximum(*word_types_of(corpus).lookup(forms))[:-1] >= 0
    found = [_expression_starts(corpus, forms.strings)]
    if wanted.any():
        found.append(positions_of(corpus.ids, wanted))
    return np.concatenate(found)


def _expression_starts(corpus: Corpus, forms: pa.Array) -> Ints:
    """Where those of some forms that have several words start, whatever their accents."""
    spaced = without_accents(forms.filter(pc.match_substring(forms, " ")), corpus.language)
    if not len(spaced):
        return np.empty(0, np.intp)
    plain, same_as = _unaccented_words(corpus)
    words = pc.split_pattern(spaced, " ")
    numbered = np.split(index_in(words.flatten(), plain), words.offsets.to_numpy()[1:-1])
    return Sequences(corpus, [each.tolist() for each in numbered], same_as).everywhere().starts


@per_corpus
def _unaccented_words(corpus: Corpus) -> tuple[pa.Array, Ints]:
    encoded = pc.dictionary_encode(without_accents(corpus.word_array, corpus.language))
    return encoded.dictionary, encoded.indices.to_numpy()
