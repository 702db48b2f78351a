"""Find and score the phrases of a corpus, redoing only the sentences that an edit touches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import (
    BLOCK,
    THREADS,
    Ints,
    blocks,
    flagged,
    in_parallel,
    offsets_of,
    ranges,
    row_blocks,
    side_by_side,
)
from termlens.sentiment.block import TextBlock, count_before
from termlens.sentiment.context import apply_basic_rules, apply_context_rules, weigh_by_strength
from termlens.sentiment.entries import Entries, compile_lexicon, with_stems_spelled_out
from termlens.sentiment.forms import forms_of, index_in
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.modifiers import read_as_modifiers
from termlens.sentiment.phrases import Phrases, merge_kinds
from termlens.sentiment.respelling import without_accents
from termlens.sentiment.separable import without_particles
from termlens.sentiment.token_classes import token_classes_of
from termlens.sentiment.word_types import word_types_of
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.matching import Sequences, positions_of

BLOCK_TOKENS = 4 * BLOCK
MESSAGE = "Scoring sentiment…"
PHRASES_PER_KIND = 16  # fewer than in a large corpus
RESULTS_KEPT = 3  # for each corpus, so that an edit after Undo need not redo the one undone


class Replacement(NamedTuple):
    """Some sentences in order, how many phrases each now has, and those phrases."""

    sentences: Ints
    counts: Ints
    phrases: Phrases


@dataclass(frozen=True)
class FoundPhrases:
    """A corpus's phrases, and what they were found with; ``parts`` are those of its own parts.

    The phrases of sentence ``s`` are ``offsets[s]:offsets[s + 1]``.
    """

    entries: Entries
    phrases: Phrases
    offsets: Ints
    parts: dict[str, "FoundPhrases"] = field(default_factory=dict)

    def splice(self, replacements: Sequence[Replacement]) -> "FoundPhrases":
        """With some replacements, which are in order, in the place of their sentences' phrases."""
        old, counts = self.phrases, np.diff(self.offsets)
        if len(old.kinds.entry) * PHRASES_PER_KIND > len(old):  # edits leave unused ones behind
            old = old.compacted()
        for each in replacements:
            counts[each.sentences] = each.counts
        offsets = _offsets([counts])
        kinds, numbers = merge_kinds([*(each.phrases for each in replacements), old])
        at, kind = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
        edges = [0, *(each.sentences[0] for each in replacements[1:]), len(counts)]

        def fill(number: int) -> None:
            sentences, own, new = replacements[number]
            low, high = edges[number : number + 2]
            was = old.take(slice(self.offsets[low], self.offsets[high]))
            starts = self.offsets[low:high] - self.offsets[low]
            starts[sentences - low] = offsets_of(own)[:-1] + len(was)
            which, places = ranges(starts, counts[low:high]), slice(offsets[low], offsets[high])
            renumbered = numbers[-1].take(was.kind), numbers[number].take(new.kind)
            at[places] = np.concatenate([was.at, new.at]).take(which)
            kind[places] = np.concatenate(renumbered).take(which)

        in_parallel(fill, range(len(replacements)))
        return replace(self, phrases=Phrases(at, kind, kinds), offsets=offsets)


@per_corpus
def _recent(corpus: Corpus) -> list[FoundPhrases]:
    return []


def find_phrases(corpus: Corpus, lexicon: Lexicon, context: bool) -> FoundPhrases:
    entries = compile_lexicon(with_stems_spelled_out(lexicon, corpus), corpus.language, context)
    recent = _recent(corpus)
    alike = [each for each in recent if each.entries.indexes[-1] is entries.indexes[-1]]
    found = next((each for each in alike if each.entries is entries), None)
    if found is None and alike:
        compared = [(each, *_compare(each.entries, entries)) for each in alike]
        nearest, now, changed = min(compared, key=lambda each: len(each[2]))
        found = _update(corpus, nearest, entries, now, changed)
        alike.sort(key=lambda each: each is not nearest)  # Undo goes back to it, so it must stay
    elif found is None:
        found = _score_all(corpus, entries)
    recent[:] = [found, *(each for each in alike if each is not found)][:RESULTS_KEPT]
    return found


def _score_all(corpus: Corpus, entries: Entries) -> FoundPhrases:
    score, parts = _scorer(corpus, entries), even_blocks(corpus.sentences)
    scored = in_parallel(lambda part: score(np.arange(part.start, part.stop)), parts, MESSAGE)
    phrases = Phrases.join([each.phrases for each in scored])
    return FoundPhrases(entries, phrases, _offsets([each.counts for each in scored]))


def _update(
    corpus: Corpus, old: FoundPhrases, entries: Entries, now: Ints, changed: pa.Array
) -> FoundPhrases:
    """An earlier result, with its entries as ``now`` and the sentences with a ``changed`` term
    redone."""
    entry = np.append(now, np.int32(-1))[old.phrases.kinds.entry]
    found = FoundPhrases(entries, old.phrases.with_kinds(entry=entry), old.offsets)
    touched = _sentences_with(corpus, changed)
    if not len(touched):
        return found
    score, bounds = _scorer(corpus, entries), corpus.sentences
    parts = even_blocks(offsets_of(bounds[1:].take(touched) - bounds.take(touched)))
    return found.splice(in_parallel(lambda part: score(touched[part]), parts, MESSAGE))


def _offsets(counts: list[Ints]) -> Ints:
    offsets = np.concatenate([[0], *counts], dtype=np.int32)
    return np.cumsum(offsets, out=offsets)


def even_blocks(offsets: Ints) -> list[slice]:
    """Blocks of sentences: few, since each has a fixed cost, and as many for each thread."""
    tokens = int(offsets[-1])
    threads = min(THREADS, 4 * tokens // BLOCK_TOKENS + 1)
    count = threads * (tokens // (threads * BLOCK_TOKENS) + 1)
    return row_blocks(offsets, tokens // count + 1, max(len(offsets), 1))


def _scorer(corpus: Corpus, entries: Entries) -> Callable[[Ints], Replacement]:
    """A function that scores some sentences. What its calls share is ready before they start."""
    types = word_types_of(corpus)
    _, of_spelling = side_by_side(
        lambda: token_classes_of(corpus, entries.indexes[-1]), lambda: types.entries_of(entries)
    )

    def score(sentences: Ints) -> Replacement:
        hits = LexiconHits(TextBlock(corpus, entries, sentences), of_spelling)
        modifiers = read_as_modifiers(hits)
        (apply_context_rules if entries.context else apply_basic_rules)(hits)
        hits.scored[modifiers] = False  # no rule may score what the user has scored otherwise
        phrases = weigh_by_strength(hits.phrases()) if entries.context else hits.phrases()
        earlier = count_before(hits.scored).take(hits.before(hits.text.starts))
        return Replacement(sentences, np.diff(earlier), phrases)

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
        same &= getattr(old, column) == np.append(getattr(new, column), False).take(now)
    fresh = np.ones(len(new.terms), bool)
    fresh[now.compress(same)] = False
    return now, pa.concat_arrays([old.terms.filter(~same), new.terms.filter(fresh)])


def _sentences_with(corpus: Corpus, terms: pa.Array) -> Ints:
    """The sentences that may have any of some terms."""
    language = corpus.language
    terms = pa.concat_arrays([terms, *without_particles(terms, language)])
    forms = forms_of(terms.filter(pc.not_equal(terms, "")), language, loosely=True)
    wanted = np.maximum(*word_types_of(corpus).lookup(forms))[:-1] >= 0
    touched = np.zeros(len(corpus.sentences), bool)
    touched[corpus.sentences_of(_expression_starts(corpus, forms.strings))] = True

    def mark(part: slice) -> None:
        touched[corpus.sentences_of(positions_of(corpus.ids[part], wanted) + part.start)] = True

    in_parallel(mark, blocks(len(corpus.ids) if wanted.any() else 0, BLOCK_TOKENS))
    return flagged(touched)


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


@per_corpus
def sentence_offsets(corpus: Corpus) -> Ints:
    """Where each document's sentences start, and then where the last one's end."""
    return corpus.offsets_among(corpus.sentences[:-1])
