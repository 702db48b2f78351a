"""Find the nouns and noun phrases that sentiment may be about, with no tagger."""

import numpy as np
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, ranges
from termlens.sentiment.entries import LATENT, NEGATOR
from termlens.sentiment.finding import Found
from termlens.sentiment.forms import strings
from termlens.sentiment.mentions import nouns_of
from termlens.sentiment.passage import Passage
from termlens.sentiment.spellings import spellings_of
from termlens.sentiment.wordlists import cue_bits
from termlens.text import languages
from termlens.text.corpus import Corpus
from termlens.text.tokens import WORD

SAMPLE_TOKENS = 1_000_000
NOUN_SHARE = 0.12  # of a word's uses that must look like a noun's
PAIR_SHARE = 0.08  # of the rarer word's uses that must be in the pair
LEAST_PAIRS = 3


def discover(corpus: Corpus, found: Found, most: int) -> list[str]:
    """The commonest candidates of one or two words, each in its commonest spelling."""
    spellings, nouns = spellings_of(corpus), nouns_of(corpus)
    entries, sentences = found.entries, found.sentences
    sample = np.arange(0, len(sentences) - 1, len(corpus.ids) // SAMPLE_TOKENS + 1)
    text = Passage(corpus, entries, ranges(sentences[sample], np.diff(sentences)[sample]))
    word = spellings.spread(np.arange(len(corpus.kinds)), -1)[text.ids]
    entry = np.full(len(corpus.kinds), -1)
    entry[corpus.fold] = spellings.entries_of(entries)[:-1]
    in_lexicon = np.append(
        (entries.kind != LATENT) & ((entries.value != 0) | (entries.kind == NEGATOR)), False
    )[entry]
    content = np.append(_content_words(corpus) & ~in_lexicon, False)[word]
    at = np.flatnonzero(content)
    noun = np.append(nouns.of_word, 0)[word].astype(np.int64)
    size = len(nouns.keys)
    counts = np.bincount(noun[at], minlength=size)

    ends_phrase = ~text.runs_on(at) | text.has("function", at + 1)
    praised = np.append(in_lexicon, False)[word[at - 1]] & text.before("determiner", at - 1)
    like_noun = ends_phrase & (text.before("determiner", at) | praised)
    like_noun |= text.after("after_noun", at) | (not spellings.english)
    is_noun = np.bincount(noun[at], like_noun, size) >= np.maximum(NOUN_SHARE * counts, 1)

    heads = at[is_noun[noun[at]]]
    seconds = heads[content[heads - 1] & text.runs_on(heads - 1)]
    pairs, pair, pair_counts = np.unique(
        noun[seconds - 1] * size + noun[seconds], return_inverse=True, return_counts=True
    )
    rarer = np.minimum(counts[pairs // size], counts[pairs % size])
    bound = pair_counts >= np.maximum(PAIR_SHARE * rarer, LEAST_PAIRS)
    bound &= is_noun[pairs // size] | (pair_counts >= counts[pairs // size] / 2)
    seconds, pair = seconds[bound[pair]], pair[bound[pair]]

    group = np.concatenate([noun[heads], size + pair])
    width = len(corpus.kinds) + 1
    spelled = np.concatenate([word[heads], (word[seconds - 1] + 1) * width + word[seconds]])
    return [
        " ".join(corpus.words[[first - 1, second] if first else [second]])
        for first, second in (divmod(key, width) for key in _commonest(group, spelled, most))
    ]


def _content_words(corpus: Corpus) -> Bools:
    language, words = corpus.language, corpus.word_array
    stops = languages.stop_words(language) if language in languages.LANGUAGES else frozenset()
    content: Bools = (corpus.kinds == WORD) & ~np.asarray(pc.is_in(words, strings(stops)))
    cued = spellings_of(corpus).cues[:-1] & cue_bits("function never_feature") != 0
    content[corpus.fold[cued]] = False
    return content & (np.asarray(pc.utf8_length(words)) > 1)


def _commonest(group: Ints, spelled: Ints, most: int) -> list[int]:
    """The commonest spelling of each of the largest groups, largest group first."""
    spellings, first, counts = np.unique(spelled, return_index=True, return_counts=True)
    order = np.lexsort([-counts, group[first], -np.bincount(group)[group[first]]])
    leaders = order[np.diff(group[first][order], prepend=-1) != 0]
    found: list[int] = spellings[leaders[:most]].tolist()
    return found
