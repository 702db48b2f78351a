"""The listed words that a word may stand for: "goooood", "tres", "buenísimo", "Lieferproblem"."""

import re
from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, byte_offsets, distinct
from termlens.sentiment.grammar import Compounds, Grammar, Rewrites, grammar_of
from termlens.sentiment.notation import spelled
from termlens.sentiment.wordlists import cue_lists
from termlens.text.strings import matching

# Starts the form of an accented term without its accents. With it, "decu" finds "déçu", and
# "salé" does not find "sale".
UNACCENTED = "\x01"
MOST_STRETCHES = 3
SHORTEST_HYPHENATED_PART = 4
_JOINER = "\u200d"
_RUN = re.compile(r"([^\W\d])(?:\1{2,}|\1$)")

Guesses = tuple[Ints, pa.Array]  # the rows of some words, and what each may stand for


def among(words: pa.Array, listed: list[str]) -> Bools:
    return np.asarray(pc.is_in(words, pa.array(listed, words.type)))


def without_accents(texts: pa.Array, language: str) -> pa.Array:
    if not (letters := grammar_of(language).plain_letters):
        return texts
    is_accented = pc.invert(pc.string_is_ascii(texts))
    accented = texts.filter(is_accented)
    for letter, plain in letters.items():
        accented = pc.replace_substring(accented, letter, plain)
    return pc.replace_with_mask(texts, is_accented, accented)


def unaccented_keys(words: pa.Array, language: str) -> pa.Array:
    """The form under which each word is found whatever its accents; some have none."""
    grammar = grammar_of(language)
    keys = pc.utf8_replace_slice(without_accents(words, language), 0, 0, UNACCENTED)
    return pc.if_else(among(words, spelled(grammar.distinct_words, grammar)), words, keys)


def are_stretched(words: pa.Array, language: str) -> Bools:
    """Whether each word has a letter three times running."""
    offsets = byte_offsets(words)
    data = np.frombuffer(words.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]
    # A letter has one byte or two. Only words in which those repeat meet the slow pattern.
    repeats = (data[:-2] == data[2:]) & ((data[:-2] == data[1:-1]) | (data[:-2] > 127))
    rows = distinct(offsets.searchsorted(np.flatnonzero(repeats) + offsets[0], "right") - 1)
    letters = (*ascii_lowercase, *grammar_of(language).plain_letters)
    stretched = np.zeros(len(words), bool)
    stretched[rows] = matching(words.take(rows), "|".join(letter * 3 for letter in letters))
    return stretched


def guesses(words: pa.Array, is_word: Bools, language: str) -> Guesses:
    """Words that may stand for another, and that other; a word's likelier readings come first."""
    grammar, rows = grammar_of(language), np.flatnonzero(is_word)
    own = words.take(rows)
    parts = [
        _unstretched(own, language),
        *_rewritten(own, (*grammar.stronger, *grammar.derived)),
        _hyphenated_parts(own, language),
        *(_compound_parts(own, grammar.compounds, grammar) if grammar.compounds else ()),
    ]
    parts = [(rows[which], others) for which, others in parts]
    if grammar.plain_letters:
        keyed = [(which, unaccented_keys(others, language)) for which, others in parts]
        in_turn = (part for pair in zip(parts, keyed, strict=True) for part in pair)
        parts = [(rows, unaccented_keys(own, language)), *in_turn]
    # An emoji joined to a gender sign or another picture is read as the first of them.
    joined = np.flatnonzero(pc.match_substring(words, _JOINER))
    parts.append((joined, pc.replace_substring_regex(words.take(joined), f"{_JOINER}.*", "")))
    owners, others = zip(*parts, strict=True)
    return np.concatenate(owners), pa.concat_arrays(others)


def _unstretched(words: pa.Array, language: str) -> Guesses:
    """Words with each run of three or more of a letter cut to two, or to one."""
    stretched = are_stretched(words, language)
    if doubled := "|".join(letter * 2 for letter in grammar_of(language).doubled_letters):
        stretched |= matching(words, f"....({doubled})$")
    rows = np.flatnonzero(stretched)
    owners: list[int] = []
    others: list[str] = []
    for row, word in zip(rows.tolist(), words.take(rows).to_pylist(), strict=True):
        pieces = _RUN.split(word)
        if len(pieces) <= 2 * MOST_STRETCHES + 1:
            runs = [(piece * 2, piece) if at % 2 else (piece,) for at, piece in enumerate(pieces)]
            others += ["".join(choice) for choice in product(*runs)]
            owners += [row] * (len(others) - len(owners))
    return np.array(owners, np.intp), pa.array(others, words.type)


def _rewritten(words: pa.Array, rewrites: Rewrites) -> Iterator[Guesses]:
    for pattern, replacement in rewrites:
        rows = np.flatnonzero(matching(words, pattern))
        yield rows, pc.replace_substring_regex(words.take(rows), pattern, replacement)


def _hyphenated_parts(words: pa.Array, language: str) -> Guesses:
    """ "Great-looking" is read as its parts, unless one turns the sense round: "hassle-free"."""
    reversing = cue_lists(language, "neighbours")["reversing_part"]
    rows = np.flatnonzero(np.asarray(pc.match_substring(words, "-")) & bool(reversing))
    rows = rows[~matching(words.take(rows), rf"(^|-)({'|'.join(reversing)})(-|$)")]
    parts = pc.split_pattern(words.take(rows), "-")
    owners = np.repeat(rows, np.diff(parts.offsets.to_numpy()))
    lengths = np.asarray(pc.utf8_length(parts.flatten()))
    meaningful = np.flatnonzero(lengths >= SHORTEST_HYPHENATED_PART)[::-1]
    return owners[meaningful], parts.flatten().take(meaningful)


def _compound_parts(words: pa.Array, facts: Compounds, grammar: Grammar) -> Iterator[Guesses]:
    """A compound's possible last parts, longest first, and then its first part."""
    reversing = "|".join(spelled(facts.reversing, grammar))
    denying = "|".join(spelled(facts.denying, grammar))
    short_heads, not_heads = spelled(facts.short_heads, grammar), spelled(facts.not_heads, grammar)
    rows = np.flatnonzero(
        ~matching(words, f"^({reversing})|({reversing})$|-" if reversing else "-")
    )
    words = words.take(rows)
    lengths = np.asarray(pc.utf8_length(words))
    still = np.ones(len(rows), bool)  # no longer head of the word has been ruled out
    for cut in range(facts.shortest_part, int(lengths.max(initial=0))):
        which = np.flatnonzero(still & (lengths > cut))
        heads = pc.utf8_slice_codeunits(words.take(which), cut)
        still[which] = ~among(heads, not_heads)
        fits = still[which] & (
            (lengths[which] - cut >= facts.shortest_head) | among(heads, short_heads)
        )
        if denying:
            fits &= ~matching(pc.utf8_slice_codeunits(words.take(which), 0, cut), f"({denying})$")
        yield rows[which[fits]], heads.filter(fits)
    if modifiers := sorted(spelled(facts.modifiers, grammar), key=len, reverse=True):
        first = f"^({'|'.join(modifiers)}).{{{facts.shortest_part - 1},}}"
        for opening, parts in _rewritten(words, ((first, r"\1"),)):
            yield rows[opening], parts
