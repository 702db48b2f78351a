"""The words of a corpus that a typed word stands for, whatever their accents and hyphens."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints
from termlens.text.caching import per_vocabulary
from termlens.text.corpus import Corpus
from termlens.text.languages import LONGEST_WORD
from termlens.text.tokens import LINK, PRIVATE

MOST_PARTS = 8  # a word with more hyphens than this is found only whole

# Letters of their own, which change the word: "schön" is not "schon", nor "año" "ano".
_OWN_LETTERS = {"da": "æøå", "de": "äöü", "es": "ñ", "no": "æøå", "ru": "й", "sv": "åäö"}
_PLAIN_LETTERS = {"ß": "ss", "œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"}
_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_NUMBER_BREAK = re.compile(r"(?<=\d) (?=\d)")


class _Entry(NamedTuple):
    """Some parts in a row of one word: where they meet, and whether they begin and end it."""

    word: int
    breaks: frozenset[int]
    opens: bool
    closes: bool


@dataclass(frozen=True)
class _Index:
    plain: pa.Array  # every word, without accents
    entries: dict[str, list[_Entry]]  # of the words with accents or parts, by ``_solid`` spelling
    hyphenated: Bools


def unaccented(words: pa.Array) -> pa.Array:
    plain = pc.replace_substring_regex(pc.utf8_normalize(words, "NFD"), r"[\x{300}-\x{36F}]", "")
    for letter, replacement in _PLAIN_LETTERS.items():
        plain = pc.replace_substring(plain, letter, replacement)
    return plain


def parts_of(word: str) -> list[str]:
    """A word cut at its hyphens, with the & of "r&d" spelled out."""
    return _HYPHEN.sub(" ", word).replace("&", " and ").split()


def _solid(parts: Sequence[str]) -> str:
    """Parts run together, unless that would make one number of two."""
    return _NUMBER_BREAK.sub("-", " ".join(parts)).replace(" ", "")


def _breaks(parts: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, parts[:-1])))


@per_vocabulary
def _index(corpus: Corpus) -> _Index:
    words = corpus.word_array
    foreign = pc.invert(pc.string_is_ascii(words))
    plain = pc.replace_with_mask(words, foreign, unaccented(words.filter(foreign)))
    varied = np.array(pc.or_(pc.not_equal(plain, words), pc.match_substring_regex(words, "[-&]")))
    varied &= np.asarray(pc.utf8_length(words)) <= LONGEST_WORD
    ids = np.flatnonzero(varied & ~np.isin(corpus.kinds, [LINK, PRIVATE]))
    entries = defaultdict(list)
    for word, spelling in zip(ids.tolist(), plain.take(ids).to_pylist(), strict=True):
        parts = parts_of(spelling)
        is_whole = "&" in spelling or len(parts) > MOST_PARTS
        for start, stop in combinations((0, len(parts)) if is_whole else range(len(parts) + 1), 2):
            run = parts[start:stop]
            entry = _Entry(word, frozenset(_breaks(run)), start == 0, stop == len(parts))
            entries[_solid(run)].append(entry)
    return _Index(plain, dict(entries), np.asarray(pc.match_substring(words, "-")))


class Variants:
    """Looks up typed words, ignoring accents.

    A language's own letters count where they are typed. With ``exact``, so does any typed accent,
    and in a language with letters of its own, so does the lack of one.
    """

    def __init__(self, corpus: Corpus, exact: bool) -> None:
        self._corpus, self._exact, self._index = corpus, exact, _index(corpus)

    def holding(self, pieces: Sequence[Sequence[str]], *, opens: bool, closes: bool) -> Ints:
        """The words that hold some typed words in a row, each given as its parts.

        With ``opens`` or ``closes``, nothing may come before or after them in the word.
        """
        corpus = self._corpus
        typed = [part for parts in pieces for part in parts]
        plain = [_plain(part) for part in typed]
        ends = accumulate(map(len, pieces[:-1]))
        spaces = {sum(map(len, plain[:end])) for end in ends}
        found = {
            entry.word
            for entry in self._index.entries.get(_solid(plain), ())
            if spaces <= entry.breaks and entry.opens >= opens and entry.closes >= closes
        }
        if len(pieces) == 1:
            spellings = _solid(plain), "-".join(typed)
            found |= {corpus.word_id(spelling) for spelling in spellings} - {-1}
        if self._needs_accents(solid := _solid(typed)):
            found = {word for word in found if solid in _solid(parts_of(corpus.words[word]))}
        return np.array(sorted(found), np.intp)

    def like(self, pattern: str) -> Ints:
        """The words that fit a pattern in which * is any letters, whole or from a hyphen on."""
        words = self._corpus.word_array
        if not self._needs_accents(pattern):
            words, pattern = self._index.plain, _plain(pattern)
        literal = ("".join(f"\\x{{{ord(c):x}}}" for c in piece) for piece in pattern.split("*"))
        body = ".*".join(literal)
        opens = np.asarray(pc.starts_with(words, pattern.partition("*")[0]))
        likely = np.flatnonzero(opens | self._index.hyphenated)  # the pattern is ten times slower
        fits = pc.match_substring_regex(words.take(likely), f"^([^/@]*-)?{body}(-|$)")
        return likely[np.flatnonzero(fits)]

    def _needs_accents(self, typed: str) -> bool:
        own = set(_OWN_LETTERS.get(self._corpus.language, ""))
        if self._exact:
            return bool(own) or _plain(typed) != typed
        return not own.isdisjoint(typed)


def _plain(word: str) -> str:
    if word.isascii():
        return word
    return str(unaccented(pa.array([word.encode(errors="replace")], pa.string()))[0].as_py())
