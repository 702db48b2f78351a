"""How likely one word is to be a misspelling of another."""

import re
import unicodedata
from itertools import pairwise

from rapidfuzz.distance import Postfix, Prefix

SHORTEST = 4
SHORTEST_FOR_ANY_SLIP = 6  # among shorter words, one letter more or less is often another word
SHORTEST_FOR_TWO_SLIPS = 8

_VOWELS = "aeiouyаеиоя"
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_DRAWN_OUT = re.compile(r"(.)\1\1")
_DOUBLED = re.compile(r"(.)(?=\1)")
_NO_VOWELS = str.maketrans("", "", _VOWELS)
_SOUNDS = ("cs", "ck", "sz", "bv", "mn", "gj", "dt", "ct")
_CONFUSED = {
    frozenset(pair)
    for pair in (
        *(pair for row in _ROWS for pair in pairwise(row)),
        *((one, other) for one in _VOWELS for other in _VOWELS),
        *_SOUNDS,
    )
}
# How likely each kind of slip is, in relation to the others.
_TYPICAL, _POSSIBLE, _UNLIKELY = 1.0, 0.2, 0.04


def bare(word: str) -> str:
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def undoubled(word: str) -> str:
    return _DOUBLED.sub("", word)


def typo_likelihood(word: str, term: str) -> float:
    """How likely someone who means ``term`` is to write ``word``; 0 if it is another word."""
    word, term = bare(word), bare(term)
    if word == term:
        return _TYPICAL
    if undoubled(word) == undoubled(term):
        return _TYPICAL if len(term) > SHORTEST or _DRAWN_OUT.search(word) else 0
    head = Prefix.similarity(word, term)
    tail = Postfix.similarity(word[head:], term[head:])
    typed, meant = word[head : len(word) - tail], term[head : len(term) - tail]
    if len(typed) == 2 and typed == meant[::-1]:
        return _TYPICAL
    # A different ending makes a plural, a tense or a coinage, such as "flowy" or "oaked".
    if not tail or len(term) < SHORTEST_FOR_ANY_SLIP:
        return 0
    if not typed and len(meant) == 1:
        return _POSSIBLE
    if len(typed) == 1 and not meant:
        return _POSSIBLE if tail > 1 else 0
    if len(typed) == len(meant) == 1:
        return _POSSIBLE if frozenset(typed + meant) in _CONFUSED else 0
    is_long = min(len(word), len(term)) >= SHORTEST_FOR_TWO_SLIPS
    return _UNLIKELY if is_long and consonants(word) == consonants(term) else 0


def consonants(word: str) -> str:
    return undoubled(word).translate(_NO_VOWELS)
