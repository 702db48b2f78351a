"""Entries in which ``*`` stands for any letters."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping

from termlens.core.sheets import MOST_ENTRIES
from termlens.sentiment.lists import fold_term
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus

WILDCARD = "*"

_STEM = re.compile(r"[^*]*[^\W\d_]{2}\*")


class WordFinder:
    """Finds which of some words fit a pattern with wildcards."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self._order = sorted(range(len(self.words)), key=self.words.__getitem__)
        self._sorted = [self.words[number] for number in self._order]

    def find(self, pattern: str) -> list[int]:
        """The positions of the words that fit."""
        pieces = pattern.split(WILDCARD) if has_wildcard(pattern) else [pattern]
        start = bisect_left(self._sorted, pieces[0])
        stop = bisect_left(self._sorted, pieces[0] + ("\U0010ffff" if pieces[1:] else "\0"))
        if not any(pieces[1:]):
            return self._order[start:stop]
        return [self._order[at] for at in range(start, stop) if _fits(self._sorted[at], pieces)]


@per_corpus
def word_finder(corpus: Corpus) -> WordFinder:
    return WordFinder(corpus.words)


def has_wildcard(entry: str) -> bool:
    """The star of an emoticon such as ":*" is no wildcard."""
    return WILDCARD in entry and (entry == WILDCARD or any(map(str.isalnum, entry)))


def _fits(word: str, pieces: list[str]) -> bool:
    """Whether a word that begins with the first piece has the rest in turn, and no more."""
    at = len(pieces[0])
    for piece in pieces[1:-1]:
        if (at := word.find(piece, at)) < 0:
            return False
        at += len(piece)
    return word.endswith(pieces[-1], at)


def is_stem(term: str) -> bool:
    """Whether a lexicon's term stands for any ending. "f**k" and ":*" are spelled as they are."""
    return term.endswith(WILDCARD) and _STEM.fullmatch(term) is not None


def spelled_out(scores: Mapping[str, float], finder: WordFinder) -> dict[str, float]:
    """The stems among some scored terms as the words that fit them. A longer stem wins."""
    spelled = {}
    for stem in sorted(filter(is_stem, scores), key=len):
        *before, last = stem.split(" ")
        for ending in (last[:-1], *(finder.words[at] for at in finder.find(last))):
            spelled[fold_term(" ".join([*before, ending]))] = scores[stem]
        if len(spelled) > MOST_ENTRIES:
            raise ValueError(
                f"The lexicon has over {MOST_ENTRIES:,} entries, the limit, once its wildcards are "
                "spelled out. Make them longer, or import the file as categories."
            )
    return spelled
