"""Where a feature is mentioned, in the singular or the plural."""

from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Ints, flagged, joined, offsets_of, ranges
from termlens.sentiment.finding import even_blocks
from termlens.sentiment.forms import index_in, strings
from termlens.sentiment.grammar import grammar_of
from termlens.sentiment.nouns import WordUses
from termlens.sentiment.respelling import among, without_accents
from termlens.sentiment.wordlists import cue_lists
from termlens.text import languages
from termlens.text.caching import per_corpus
from termlens.text.cleaning import LONGEST_TERM, MERGED
from termlens.text.corpus import Corpus
from termlens.text.matching import Sequences
from termlens.text.tokens import words_of
from termlens.text.trie import Matches

Feature: TypeAlias = str | Iterable[str]

_SHARED_START = 2  # letters that the spellings of one stem have in common
MOST_SPELLINGS = 1000
_LONGEST = 1 << 31  # more words than any mention has
_TOKENS_PER_MENTION = 4  # fewer than with any but the commonest features


def check_feature(feature: object) -> tuple[str, ...]:
    """The terms of a feature: one term or phrase, or a group of them."""
    several = isinstance(feature, Iterable) and not isinstance(feature, str | bytes)
    terms = tuple(feature) if several else (feature,)  # type: ignore[arg-type]
    if not all(isinstance(term, str) for term in terms):
        raise TypeError(f"feature is {feature!r:.80}; give a term, a phrase or a list of them.")
    names = tuple(map(str, terms))
    if max(map(len, names), default=0) > LONGEST_TERM:
        raise ValueError(f"feature is {feature!r:.80}; keep a term to {LONGEST_TERM:,} characters.")
    if not names or not all(words_of(name, "en") for name in names):
        raise ValueError(f"feature is {feature!r:.80}; give at least one word, or None.")
    return names


def noun_keys(words: pa.Array, language: str) -> pa.Array:
    """A key for each folded word, which a noun shares with its plural."""
    keys = words
    for pattern, replacement in grammar_of(language).plurals:
        changes = pc.match_substring_regex(keys, pattern)  # which is far quicker than replacing
        changed = pc.replace_substring_regex(keys.filter(changes), pattern, replacement)
        keys = pc.replace_with_mask(keys, changes, changed)
    keys = pc.if_else(among(words, cue_lists(language, "nouns")["no_singular"]), words, keys)
    return without_accents(keys, language)


class Nouns:
    """A corpus's words, numbered so that singular and plural are the same."""

    def __init__(self, corpus: Corpus) -> None:
        encoded = pc.dictionary_encode(noun_keys(corpus.word_array, corpus.language))
        self.keys: pa.Array = encoded.dictionary
        self.of_word: Ints = encoded.indices.to_numpy()

    def number(self, words: Sequence[str], language: str) -> dict[str, int]:
        numbers = index_in(noun_keys(strings(words), language), self.keys)
        return dict(zip(words, numbers.tolist(), strict=True))


nouns_of = per_corpus(Nouns)


def find_mentions(corpus: Corpus, features: Sequence[Sequence[str]]) -> Matches:
    """The mentions of some features in stream order, with ``which`` as the feature's number.

    Those of one feature never overlap; "loan demand" is a mention of "demand" as well. A single
    word is a mention only where it may be a noun, unless it is named as a stem or a verb.
    """
    nouns = nouns_of(corpus)
    sharing: dict[tuple[int, ...], dict[int, bool]] = {}  # features, and whether any use counts
    spelled = [
        (number, words, _counts_any_use(term, words, corpus.language))
        for number, terms in enumerate(features)
        for term in terms
        for words in _spell_out(corpus, term)
    ]
    noun = nouns.number([word for _, words, _ in spelled for word in words], corpus.language)
    for number, words, always in spelled:
        sharers = sharing.setdefault(tuple(noun[word] for word in words), {})
        sharers[number] = always or sharers.get(number, False)
    sequences = Sequences(corpus, list(sharing), nouns.of_word)
    any_use = np.array([always for each in sharing.values() for always in each.values()], bool)
    counts = np.array([len(numbers) for numbers in sharing.values()], np.intp)
    owners = np.array([number for numbers in sharing.values() for number in numbers], np.intp)
    first_owner, bounds = offsets_of(counts), corpus.sentences

    def mentions_in(sentences: slice) -> tuple[Ints, ...]:
        tokens = slice(int(bounds[sentences.start]), int(bounds[sentences.stop]))
        found = sequences.among(corpus.ids[tokens], corpus.marks[tokens])
        owner = ranges(first_owner[found.which], counts[found.which])
        found = found.take(np.repeat(np.arange(len(found.which)), counts[found.which]))
        found = found._replace(which=owners[owner])
        is_noun = WordUses(corpus, found.starts + tokens.start).may_be_nouns()
        found = found.take(flagged(is_noun | any_use[owner]))
        found = found.take(np.argsort(found.starts * _LONGEST - found.lengths, kind="stable"))
        # Each feature gets a stretch of its own, so that only its own mentions can overlap.
        order = np.argsort(found.which.astype(np.min_scalar_type(len(features))), kind="stable")
        places = (found.which * len(corpus.ids) + found.starts)[order]
        reached = np.maximum.accumulate(places + found.lengths[order])
        stands = np.ones(len(order), bool)
        stands[order[1:]] = places[1:] >= reached[:-1]
        found = found._replace(starts=found.starts + tokens.start).take(flagged(stands))
        return tuple(column.astype(np.int32) for column in found)

    likely = 3 * [len(corpus.ids) // _TOKENS_PER_MENTION]
    return Matches(*joined(mentions_in, even_blocks(bounds), likely))


def _counts_any_use(term: str, words: tuple[str, ...], language: str) -> bool:
    """Whether a term is a phrase, a stem or a verb, and so need not be used as a noun."""
    return len(words) != 1 or MERGED in term or words[0] in cue_lists(language, "nouns")["action"]


def _spell_out(corpus: Corpus, term: str) -> list[tuple[str, ...]]:
    """The word sequences that a term stands for: several for a merged one such as "deliver·"."""
    language = corpus.language
    words = words_of(term.replace(MERGED, ""), language)
    if MERGED not in term or language not in languages.LANGUAGES:
        return [words, ("-".join(words),), tuple(" ".join(words).replace("-", " ").split())]
    stem = languages.reducer(language, False)
    choices = []
    for word in words:
        alike = corpus.word_array.filter(pc.starts_with(corpus.word_array, word[:_SHARED_START]))
        choices.append([other for other in alike.to_pylist() if stem(other) == stem(word)])
    return list(islice(product(*choices), MOST_SPELLINGS))
