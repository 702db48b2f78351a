"""Find and score the phrases of a corpus, redoing only the sentences that an edit touches."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import BLOCK, Ints, in_parallel, offsets_of, ranges, row_blocks
from termlens.core.progress import report
from termlens.sentiment.context import apply_basic_rules, apply_context_rules
from termlens.sentiment.entries import Entries, compile_lexicon, forms_of, index_in
from termlens.sentiment.hits import Hits
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.passage import Passage
from termlens.sentiment.phrases import Phrases
from termlens.sentiment.spellings import spellings_of
from termlens.text.corpus import Corpus
from termlens.text.matching import positions_of
from termlens.text.tokens import SENTENCE

PASSAGE_TOKENS = 2 * BLOCK
PASSAGES_PER_REPORT = 16


@dataclass(frozen=True)
class Found:
    """A corpus's phrases, and what they were found with."""

    entries: Entries
    context: bool
    phrases: Phrases
    sentences: Ints  # where each sentence of the corpus starts, and then where the last ends


_latest: "WeakKeyDictionary[Corpus, Found]" = WeakKeyDictionary()


def find_phrases(corpus: Corpus, lexicon: Lexicon, context: bool) -> Found:
    entries = compile_lexicon(lexicon, corpus.language, context)
    earlier = _latest.get(corpus)
    if earlier is not None and (earlier.context, earlier.entries.base) == (context, entries.base):
        found = earlier if earlier.entries is entries else _update(corpus, earlier, entries)
    else:
        ends = np.flatnonzero(corpus.marks & SENTENCE != 0)
        sentences = np.concatenate([[0], ends + 1], dtype=np.int32)
        found = Found(entries, context, _score(corpus, entries, context, sentences), sentences)
    _latest[corpus] = found
    return found


def _score(
    corpus: Corpus, entries: Entries, context: bool, sentences: Ints, only: Ints | None = None
) -> Phrases:
    """The phrases of all sentences, or of ``only`` those with some numbers."""
    spellings = spellings_of(corpus)
    of_spelling = spellings.spread(spellings.lookup(entries.forms, loosely=context), -1)
    words = spellings.spread(entries.trie.number(spellings.words), 0)
    lengths = None if only is None else sentences[only + 1] - sentences[only]

    def score(part: slice) -> Phrases:
        tokens: slice | Ints = slice(sentences[part.start], sentences[part.stop])
        if only is not None and lengths is not None:
            tokens = ranges(sentences[only[part]], lengths[part])
        hits = Hits(Passage(corpus, spellings, tokens), entries, of_spelling, words)
        (apply_context_rules if context else apply_basic_rules)(hits)
        return hits.phrases()

    parts = row_blocks(sentences if lengths is None else offsets_of(lengths), PASSAGE_TOKENS)
    scored: list[Phrases] = []
    for done in range(0, len(parts), PASSAGES_PER_REPORT):
        report("Scoring sentiment…", done / len(parts))
        scored += in_parallel(score, parts[done : done + PASSAGES_PER_REPORT])
    return Phrases.join(scored)


def _update(corpus: Corpus, earlier: Found, entries: Entries) -> Found:
    old, sentences = earlier.entries, earlier.sentences
    now = index_in(old.terms, entries.terms)
    same = now >= 0
    for column in ("kind", "value", "own"):
        same[same] = getattr(old, column)[same] == getattr(entries, column)[now[same]]
    fresh = np.ones(len(entries.terms), bool)
    fresh[now[same]] = False
    changed = pa.concat_arrays([old.terms.filter(~same), entries.terms.filter(fresh)])

    places = _places(corpus, changed, earlier.context).astype(np.int32)
    touched = np.searchsorted(sentences, places, "right") - 1
    touched = touched[np.diff(touched, prepend=-1) > 0]
    redone = _score(corpus, entries, earlier.context, sentences, touched)

    before = replace(earlier.phrases, entry=now.take(earlier.phrases.entry))
    low, high = (np.searchsorted(before.at, sentences[touched + step]) for step in (0, 1))
    middle = np.searchsorted(redone.at, sentences[touched]) + len(before)
    # Runs of phrases, by turns from the untouched sentences and from those that were redone.
    starts = np.insert(np.append(0, high), np.arange(1, len(high) + 1), middle)
    stops = np.append(middle, len(before) + len(redone))[1:]
    stops = np.insert(np.append(low, len(before)), np.arange(1, len(low) + 1), stops)
    phrases = Phrases.join([before, redone]).take(ranges(starts, stops - starts))
    return replace(earlier, entries=entries, phrases=phrases)


def _places(corpus: Corpus, terms: pa.Array, loosely: bool) -> Ints:
    """Positions that include one in every match of some terms: those of its rarest word."""
    forms = forms_of(terms, corpus.language, loosely)
    wanted = spellings_of(corpus).lookup(forms, loosely) >= 0
    split = pc.split_pattern(forms.strings.filter(pc.match_substring(forms.strings, " ")), " ")
    if len(split):
        words = np.array([corpus.word_id(word) for word in split.flatten().to_pylist()])
        bounds = split.offsets.to_numpy()
        counts = np.append(corpus.word_counts, 0)[words]
        order = np.lexsort([counts, np.repeat(np.arange(len(split)), np.diff(bounds))])
        rarest = words[order[bounds[:-1]]]
        wanted[rarest[rarest >= 0]] = True
    return positions_of(corpus.ids, wanted[corpus.fold])
