"""Which answers a rule matches, and where, found on the token stream."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from termlens.coding.syntax import And, Near, Node, Not, Or, Phrase, has_places, parse
from termlens.core.arrays import Bools, Ints
from termlens.core.progress import report
from termlens.text import languages, tokens
from termlens.text.cleaning import MERGED
from termlens.text.corpus import Corpus
from termlens.text.matching import positions_of

# Rare letters, which carry * and the dot of a merged term through the tokeniser.
_STAR, _DOT = "ꙮ", "ꙭ"
_NOWHERE: Ints = np.empty(0, np.int64)


class Places(NamedTuple):
    """Runs of tokens in the stream, each from ``first`` to ``last``, in no set order."""

    first: Ints
    last: Ints


def rule_matches(corpus: Corpus, rule: str) -> Bools:
    """Whether each answer meets a rule. An answer with no words meets none, even with ``not``."""
    matches: Bools = _holds(corpus, parse(rule)) & (np.diff(corpus.offsets) > 0)
    return matches


def rule_places(corpus: Corpus, *rules: str) -> Places:
    """The words that make answers meet any of some rules, for highlighting."""
    return _joined([_evidence(corpus, parse(rule), rule_matches(corpus, rule)) for rule in rules])


def without_matches(corpus: Corpus, rules: list[str]) -> list[str]:
    """The texts, less the words that make them meet any of some rules."""
    texts = [list(text) for text in corpus.texts.to_pylist()]
    first, last = rule_places(corpus, *rules)
    for row, start, end in zip(corpus.rows_of(first), *corpus.spans(first, last), strict=True):
        texts[row][start:end] = " " * (end - start)
    return ["".join(letters) for letters in texts]


def _holds(corpus: Corpus, node: Node) -> Bools:
    holds = np.zeros(len(corpus), bool)
    match node:
        case Not(part):
            holds = ~_holds(corpus, part)
        case And(parts):
            holds = ~holds
            for part in parts:
                holds &= _holds(corpus, part)
        case Or(parts) if not has_places(node):
            holds = _holds(corpus, Or(tuple(filter(has_places, parts))))
            for part in parts:
                if not has_places(part):
                    holds |= _holds(corpus, part)
        case _:
            holds[corpus.rows_of(_places(corpus, node).first)] = True
    return holds


def _evidence(corpus: Corpus, node: Node, rows: Bools) -> Places:
    if has_places(node):
        places = _places(corpus, node)
        return _kept(places, rows[corpus.rows_of(places.first)])
    parts = node.parts if isinstance(node, And | Or) else ()
    return _joined([_evidence(corpus, part, rows & _holds(corpus, part)) for part in parts])


def _places(corpus: Corpus, node: Node) -> Places:
    report("Matching rules…")
    if isinstance(node, Near):
        left, right = _places(corpus, node.left), _places(corpus, node.right)
        sides = (left, right), (right, left)
        return _joined([_beside(corpus, one, other, node.distance) for one, other in sides])
    parts = node.parts if isinstance(node, Or) else (node,)
    phrases = {part.text for part in parts if isinstance(part, Phrase)}
    others = [_places(corpus, part) for part in parts if not isinstance(part, Phrase)]
    return _joined([*_find_phrases(corpus, sorted(phrases)), *others])


def _beside(corpus: Corpus, places: Places, others: Places, distance: int) -> Places:
    """Those of ``places`` that have one of ``others`` close by in the same answer."""

    def any_between(positions: Ints, low: Ints, high: Ints) -> Bools:
        ordered = np.sort(positions)
        found: Bools = np.searchsorted(ordered, low) < np.searchsorted(ordered, high)
        return found

    first, last = places
    rows = corpus.rows_of(first)
    start, stop = corpus.offsets[rows], corpus.offsets[rows + 1]
    before = any_between(others.last, np.maximum(first - distance, start), first)
    after = any_between(others.first, last + 1, np.minimum(last + 1 + distance, stop))
    return _kept(places, before | after)


def _find_phrases(corpus: Corpus, phrases: list[str]) -> list[Places]:
    """One pass over the stream finds each phrase's rarest word; the rest are checked around it."""
    single, anchors = np.zeros((2, len(corpus.kinds)), bool)
    longer = []
    for phrase in phrases:
        slots = [_words_like(corpus, word) for word in _patterns(phrase, corpus.language)]
        if len(slots) == 1:
            single[slots[0]] = True
        elif slots and all(map(len, slots)):
            rarest = int(np.argmin([corpus.word_counts[slot].sum() for slot in slots]))
            anchors[slots[rarest]] = True
            longer.append((phrase, slots, rarest))
    if not longer and not single.any():
        return []
    hits = positions_of(corpus.ids, (single | anchors)[corpus.fold])
    words = corpus.fold[corpus.ids[hits]]
    found = [_kept(Places(hits, hits), single[words])]
    for phrase, slots, rarest in longer:
        report("Matching rules…")
        first = hits[np.isin(words, slots[rarest])] - rarest
        # Only a phrase that was typed with punctuation inside it may span punctuation.
        gaps = tokens.split(phrase, corpus.language)[2:-1:2]
        barrier = tokens.END if any(map(tokens.gap_mark, gaps)) else tokens.CLAUSE
        found.append(_complete(corpus, first, slots, barrier))
    return found


def _complete(corpus: Corpus, first: Ints, slots: list[Ints], barrier: int) -> Places:
    first = first[(first >= 0) & (first + len(slots) <= len(corpus.ids))]
    for step, slot in enumerate(slots):
        fits = np.isin(corpus.fold[corpus.ids[first + step]], slot)
        if step:
            fits &= corpus.marks[first + step - 1] & barrier == 0
        first = first[fits]
    return Places(first, first + len(slots) - 1)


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


def _words_like(corpus: Corpus, pattern: str) -> Ints:
    if "*" in pattern:
        pieces = pattern.removesuffix(_DOT).split("*")
        if len(pieces) == 2 and not pieces[1]:
            return np.flatnonzero(pc.starts_with(corpus.word_array, pieces[0]))
        literal = ("".join(f"\\x{{{ord(letter):x}}}" for letter in piece) for piece in pieces)
        return np.flatnonzero(
            pc.match_substring_regex(corpus.word_array, f"^{'.*'.join(literal)}$")
        )
    if pattern.endswith(_DOT) and corpus.language in languages.LANGUAGES:
        stem, word = languages.reducer(corpus.language, False), pattern[:-1]
        alike = _words_like(corpus, f"{word[:2]}*")
        return alike[[stem(other) == stem(word) for other in corpus.words[alike]]]
    number = corpus.word_id(pattern.removesuffix(_DOT))
    return _NOWHERE if number < 0 else np.array([number])


def _kept(places: Places, keep: Bools) -> Places:
    return Places(places.first[keep], places.last[keep])


def _joined(parts: list[Places]) -> Places:
    return Places(*map(np.concatenate, zip(Places(_NOWHERE, _NOWHERE), *parts, strict=True)))
