"""Find and score the phrases of a corpus, redoing only the sentences that an edit touches."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import (
    BLOCK,
    Ints,
    blocks,
    distinct,
    gather,
    in_parallel,
    offsets_of,
    ranges,
    row_blocks,
)
from termlens.sentiment.block import TextBlock
from termlens.sentiment.context import apply_basic_rules, apply_context_rules
from termlens.sentiment.entries import Entries, compile_lexicon, with_stems_spelled_out
from termlens.sentiment.forms import forms_of, index_in
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.modifiers import read_as_modifiers
from termlens.sentiment.phrases import Phrases, PhraseStore
from termlens.sentiment.respelling import without_accents
from termlens.sentiment.separable import without_particles
from termlens.sentiment.word_types import word_types_of
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.matching import Sequences, positions_of

BLOCK_TOKENS = 2 * BLOCK
TOKENS_PER_PHRASE = 4  # fewer than usual, so that the store has room for edits

Spans = tuple[Ints, Ints]  # starts and lengths


@dataclass(frozen=True)
class FoundPhrases:
    """A corpus's phrases, and what they were found with; ``parts`` are those of its own parts."""

    entries: Entries
    phrases: Phrases
    parts: dict[str, "FoundPhrases"] = field(default_factory=dict)


_latest: WeakKeyDictionary[Corpus, FoundPhrases] = WeakKeyDictionary()


def find_phrases(corpus: Corpus, lexicon: Lexicon, context: bool) -> FoundPhrases:
    entries = compile_lexicon(with_stems_spelled_out(lexicon, corpus), corpus.language, context)
    found = _latest.get(corpus)
    if found is None or found.entries.indexes[-1] is not entries.indexes[-1]:
        sentences = corpus.sentences
        parts = row_blocks(sentences, BLOCK_TOKENS)
        text_blocks = [slice(sentences[part.start], sentences[part.stop]) for part in parts]
        store = PhraseStore(len(corpus.ids) // TOKENS_PER_PHRASE)
        found = FoundPhrases(entries, _score(corpus, entries, text_blocks, store))
    elif found.entries is not entries:
        found = _update(corpus, found, entries)
    _latest[corpus] = found
    return found


def _score(
    corpus: Corpus, entries: Entries, text_blocks: Sequence[slice | Spans], store: PhraseStore
) -> Phrases:
    of_spelling = word_types_of(corpus).entries_of(entries)

    def score(block: slice | Spans) -> Phrases:
        tokens = block if isinstance(block, slice) else ranges(*block)
        hits = LexiconHits(TextBlock(corpus, entries, tokens), of_spelling)
        modifiers = read_as_modifiers(hits)
        (apply_context_rules if entries.context else apply_basic_rules)(hits)
        hits.scored[modifiers] = False  # no rule may score what the user has scored otherwise
        return hits.phrases(store)

    return Phrases.join(in_parallel(score, text_blocks, "Scoring sentiment…"))


def _update(corpus: Corpus, earlier: FoundPhrases, entries: Entries) -> FoundPhrases:
    now, changed = _compare(earlier.entries, entries)
    sentences = corpus.sentences
    touched = distinct(corpus.sentences_of(_places(corpus, changed)))
    starts, stops = sentences[touched], sentences[touched + 1]
    parts = row_blocks(offsets_of(stops - starts), BLOCK_TOKENS // 2)
    phrases = earlier.phrases
    if 2 * phrases.store.size > 3 * len(phrases):  # earlier edits have replaced a third of it
        store = PhraseStore(3 * len(phrases))
        phrases = Phrases.join([phrases.take(part).copied(store) for part in blocks(len(phrases))])
    spans = [(starts[part], stops[part] - starts[part]) for part in parts]
    redone = _score(corpus, entries, spans, phrases.store)
    if (now != np.arange(len(now))).any():
        phrases = replace(phrases, entry=gather(now, phrases.entry))
    return FoundPhrases(entries, phrases.splice(starts, stops, redone))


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
