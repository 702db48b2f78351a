"""Tell a word's uses as a noun from its other uses, by the words beside it."""

from collections import defaultdict
from functools import cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints
from termlens.sentiment.forms import index_in, strings
from termlens.sentiment.wordlists import cue_lists, list_names
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.strings import matching

ENDING = "_ending"  # a list named so holds the ends of words
SHORTEST_STEM = 3


@cache
def _bits(names: str) -> np.uint32:
    order = list_names("nouns")
    return np.uint32(sum(1 << order.index(name) for name in names.split()))


@cache
def _listed_words(language: str) -> tuple[pa.Array, NDArray[np.uint32]]:
    """The words of nouns.toml, and the lists that have each as flags, with a last 0."""
    flags: dict[str, np.uint32] = defaultdict(np.uint32)
    for name, words in cue_lists(language, "nouns").items():
        for word in () if name.endswith(ENDING) else words:
            flags[word] |= _bits(name)
    return strings(flags), np.array([*flags.values(), 0], np.uint32)


@per_corpus
def word_flags(corpus: Corpus) -> NDArray[np.uint32]:
    """The lists of nouns.toml that each of a corpus's words is in."""
    words, of_word = _listed_words(corpus.language)
    flags = of_word.take(index_in(corpus.word_array, words))
    for name in list_names("nouns"):
        if name.endswith(ENDING):
            flags[with_ending(corpus, name)] |= _bits(name)
    return flags


def words_in(corpus: Corpus, lists: str) -> Bools:
    """Whether each of a corpus's words is in some lists of nouns.toml."""
    listed: Bools = word_flags(corpus) & _bits(lists) != 0
    return listed


def with_ending(corpus: Corpus, name: str) -> Ints:
    """The words that have a stem and then one of a list's endings."""
    words, endings = corpus.word_array, "|".join(cue_lists(corpus.language, "nouns")[name])
    return np.flatnonzero(matching(words, f".{{{SHORTEST_STEM}}}({endings})$") if endings else [])


class WordUses:
    """Some tokens of a corpus, and the words next to them with no punctuation between."""

    def __init__(self, corpus: Corpus, at: Ints) -> None:
        flags = word_flags(corpus).take(corpus.fold)

        def flags_at(step: int) -> NDArray[np.uint32]:
            return flags.take(corpus.ids.take(at + step, mode="wrap"))

        def joined(step: int) -> Bools:
            # The last token has a mark, so the first one joins nothing.
            unmarked: Bools = corpus.marks.take(at + step, mode="wrap") == 0
            return unmarked

        self._opens = ~joined(-1)
        self._flags = {
            -2: flags_at(-2) * (~self._opens & joined(-2)),
            -1: flags_at(-1) * ~self._opens,
            0: flags_at(0),
            1: flags_at(1) * joined(0),
        }

    def has(self, lists: str, step: int = 0) -> Bools:
        """Whether the word some steps from each token is in some lists."""
        listed: Bools = self._flags[step] & _bits(lists) != 0
        return listed

    def may_be_nouns(self) -> Bools:
        """False where the words around show a verb ("it fits") or an adverb ("going back")."""
        has = self.has
        gerund = has("gerund_ending")
        either = has("also_verb") | gerund
        takes_object = has("article demonstrative object", 1)
        verb = has("before_verb", -1) | (has("adverb", -1) & has("before_verb", -2))
        verb |= has("to", -1) & (takes_object | has("also_verb"))
        verb |= has("object", 1) | (either & (takes_object | has("after_verb", 1)))
        verb |= gerund & (has("be", -1) | (has("adverb", -1) & has("be", -2)))
        verb &= ~(has("article", -1) | has("verb", 1) | (has("preposition", -1) & ~gerund))
        verb &= ~has("demonstrative", -1) | has("also_verb") & ~takes_object & has("after_verb", 1)
        named = has("article before_particle", -1) | (self._opens & has("verb", 1))
        nouns: Bools = np.where(has("particle"), named, ~verb | has("participle_ending"))
        return nouns
