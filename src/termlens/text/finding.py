"""Where typed words and phrases stand in the text, for searches and for codes' rules."""

import re
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints
from termlens.core.progress import report
from termlens.text import languages, tokens
from termlens.text.acronyms import acronym_spellings, in_capitals
from termlens.text.cleaning import MERGED
from termlens.text.corpus import Corpus
from termlens.text.matching import positions_of
from termlens.text.stemming import word_stems
from termlens.text.variants import MOST_PARTS, Variants, parts_of

MOST_WORDINGS = 64  # ways in which one phrase may be hyphenated

# Rare letters, which carry * and the dot of a merged term through the tokeniser.
_STAR, _DOT = "ꙮ", "ꙭ"
_NOWHERE: Ints = np.empty(0, np.int64)
_AMPERSAND = re.compile(r"\s&\s|(?<=\w{3})&(?=\w{3})")


class Places(NamedTuple):
    """Runs of tokens in the stream, each from ``first`` to ``last``, in no set order."""

    first: Ints
    last: Ints

    def take(self, keep: Bools | Ints) -> "Places":
        return Places(self.first[keep], self.last[keep])

    def outermost(self) -> "Places":
        """In order, and without those that lie inside another."""
        ordered = self.take(np.lexsort((-self.last, self.first)))
        reach = np.maximum.accumulate(np.append(-1, ordered.last))
        return ordered.take(ordered.last > reach[:-1])

    @staticmethod
    def join(parts: "list[Places]") -> "Places":
        return Places(*map(np.concatenate, zip(Places(_NOWHERE, _NOWHERE), *parts, strict=True)))


class _Wording(NamedTuple):
    """One way to write a phrase: the words that may stand at each of its tokens."""

    slots: tuple[Ints, ...]
    ampersand: bool = False  # whether an "and" is written as &, which is no token


def find_phrases(corpus: Corpus, phrases: list[tuple[str, bool]]) -> list[Places]:
    """The places of some phrases, each given with whether its accents must be there.

    One pass over the stream finds each phrase's rarest word; the rest are checked around it.
    """
    single, anchors = np.zeros((2, len(corpus.kinds)), bool)
    longer, found = [], []
    for phrase, exact in phrases:
        if phrase in acronym_spellings(corpus.language).values():
            found.append(Places(at := in_capitals(corpus, phrase), at))
            continue
        for wording in _wordings(corpus, phrase, Variants(corpus, exact)):
            slots = wording.slots
            if len(slots) == 1:
                single[slots[0]] = True
            else:
                rarest = int(np.argmin([corpus.word_counts[slot].sum() for slot in slots]))
                anchors[slots[rarest]] = True
                longer.append((phrase, wording, rarest))
    if not longer and not single.any():
        return found
    hits = positions_of(corpus.ids, (single | anchors)[corpus.fold])
    words = corpus.words_at(hits)
    found.append(Places(hits, hits).take(single[words]))
    for phrase, wording, rarest in longer:
        report("Finding words…")
        first = hits[np.isin(words, wording.slots[rarest])] - rarest
        # Only a phrase that was typed with punctuation inside it may span punctuation.
        gaps = tokens.split(phrase, corpus.language)[2:-1:2]
        barrier = tokens.END if any(map(tokens.gap_mark, gaps)) else tokens.CLAUSE
        found.append(_complete(corpus, first, wording, barrier))
    return found


def _complete(corpus: Corpus, first: Ints, wording: _Wording, barrier: int) -> Places:
    first = first[(first >= 0) & (first + len(wording.slots) <= len(corpus.ids))]
    for step, slot in enumerate(wording.slots):
        fits = np.isin(corpus.words_at(first + step), slot)
        if step:
            fits &= corpus.marks[first + step - 1] & barrier == 0
        first = first[fits]
    if wording.ampersand:
        rows, which = np.unique(corpus.rows_of(first), return_inverse=True)
        first = first[np.asarray(pc.match_substring(corpus.texts.take(rows), "&"))[which]]
    return Places(first, first + len(wording.slots) - 1)


def _wordings(corpus: Corpus, phrase: str, variants: Variants) -> list[_Wording]:
    """The ways to cut a phrase into tokens that the corpus has: "well made" or "well-made"."""
    words = _patterns(_AMPERSAND.sub(" and ", phrase), corpus.language)
    parts: list[tuple[int, str]] = []
    for number, word in enumerate(words):
        cut = parts_of(word)
        is_whole = _is_open(word) or len(cut) > MOST_PARTS or "/" in word  # such as a link
        parts += [(number, part) for part in ([word] if is_whole else cut)]
    size = len(parts)
    rests = {size: [_Wording(())]}  # the wordings of the parts from each one on
    for start in reversed(range(size)):
        rests[start] = []
        for stop in range(start + 1, min(start + MOST_PARTS, size) + 1):
            if not rests[stop]:
                continue
            slot = _slot(corpus, variants, parts[start:stop], start > 0, stop < size)
            if len(slot):
                rests[start] += [each._replace(slots=(slot, *each.slots)) for each in rests[stop]]
        if parts[start][1] == "and" and 0 < start < size - 1:
            rests[start] += [each._replace(ampersand=True) for each in rests[start + 1]]
        del rests[start][MOST_WORDINGS:]
    return rests[0] if size else []


def _is_open(pattern: str) -> bool:
    """Whether a typed word has a * or a dot, and so stands for others."""
    return "*" in pattern or pattern.endswith(_DOT)


def _slot(
    corpus: Corpus, variants: Variants, parts: list[tuple[int, str]], opens: bool, closes: bool
) -> Ints:
    """The words that can stand for some parts in a row, each numbered by its typed word."""
    if not any(_is_open(part) for _, part in parts):
        pieces = [[part for _, part in word] for _, word in groupby(parts, lambda part: part[0])]
        return variants.holding(pieces, opens=opens, closes=closes)
    if len(parts) > 1:
        return _NOWHERE
    word = parts[0][1].removesuffix(_DOT)
    if "*" in word:
        return variants.like(word)
    forms = [word]
    if corpus.language in languages.LANGUAGES:
        alike = np.flatnonzero(pc.starts_with(corpus.word_array, word[:2]))
        same = pc.equal(word_stems(corpus, alike), languages.reducer(corpus.language, False)(word))
        forms += corpus.word_array.take(alike).filter(same).to_pylist()
    found = [variants.holding([parts_of(form)], opens=opens, closes=closes) for form in forms]
    return np.concatenate(found)


def _patterns(phrase: str, language: str) -> list[str]:
    """The folded words of a phrase, with their wildcards."""
    if "*" not in phrase and MERGED not in phrase:
        return list(tokens.words_of(phrase, language))
    patterns = []
    for chunk in phrase.split():
        stem = chunk.removesuffix(MERGED) + _DOT if chunk[1:].endswith(MERGED) else chunk
        words = tokens.words_of(stem.replace("*", _STAR), language)
        if _STAR in words and chunk.strip("*,;.!?"):  # as in $* or *%, which are one word
            words = tuple(tokens.fold([chunk], language))
        patterns += [word.replace(_STAR, "*") for word in words]
    return patterns
