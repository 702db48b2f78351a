"""English stems for a whole vocabulary at once, exactly as NLTK gives them one by one.

This is the Porter2 algorithm on arrays. NLTK keeps the regions R1 and R2 as strings, and departs
from the published rules where it shortens them. Stored vocabularies are keyed by its stems, so the
regions' lengths change here in the same way.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Bools, Ints, byte_offsets, offsets_of, ranges
from termlens.text.strings import cut_up, matching

# The algorithm's exceptions, and words too short or odd for its rules, begin or are made like this.
_IRREGULAR = (
    "^(?:sk[iy]|[dlt]ying|idly|gently|ugly|early|only|singly|news|howe|atlas|cosmos|bias|andes"
    "|inning|outing|canning|herring|earring|proceed|exceed|succeed|gener|commun|arsen)|yy|[^a-z'-]"
    "|^[^a-z]|^$"
)
_WINDOW = 8  # letters compared at once; no suffix is longer

# For each suffix: the part that goes, what takes its place, and R2's length if R2 was in that part.
_Rules = dict[str, tuple[str, str, int]]


def _replacing(suffixes: str, new: str, r2: int = 0) -> _Rules:
    return {suffix: (suffix, new, r2) for suffix in suffixes.split()}


def _trimming(suffixes: str, letters: int, new: str = "") -> _Rules:
    return {suffix: (suffix[-letters:], new, 0) for suffix in suffixes.split()}


_STEP_2 = {
    **_trimming("tional entli fulli lessli li", 2),
    **_trimming("enci anci abli", 1, "e"),
    **_trimming("fulness", 4),
    **_trimming("ogi", 1),
    **_replacing("izer ization", "ize"),
    **_replacing("ational ation ator", "ate", r2=1),
    **_replacing("alism aliti alli", "al"),
    **_replacing("ousli ousness", "ous"),
    **_replacing("iveness iviti", "ive", r2=1),
    **_replacing("biliti bli", "ble"),
}
_STEP_3 = {
    **_trimming("tional", 2),
    **_trimming("alize", 3),
    **_replacing("ational", "ate"),
    **_replacing("icate iciti ical", "ic"),
    **_replacing("ful ness ative", ""),
}
_STEP_4 = _replacing(
    "ement ance ence able ible ment ant ent ism ate iti ous ive ize ion al er ic", ""
)
_LETTERS_BEFORE = {"ogi": "l", "li": "cdeghkmnrt", "ion": "st"}
_VOWELS = "aeiouy"  # a "y" that is a consonant is written "Y"


def is_regular(words: pa.Array) -> Bools:
    """Which folded words ``stems`` can take."""
    return ~matching(words, _IRREGULAR)


def stems(regular: pa.Array) -> pa.Array:
    words = _Words(regular)
    for suffix, rows in words.ending(["'s'", "'s", "'"]):
        words.replace(rows, suffix)
    _plurals(words)
    _participles(words)
    for _, rows in words.ending(["y", "Y"]):
        words.replace(rows[(words.size(rows) > 2) & ~words.has(rows, 2, _VOWELS)], "y", "i")
    for rules in (_STEP_2, _STEP_3, _STEP_4):
        for suffix, rows in words.ending([*rules]):
            region = words.r2 if rules is _STEP_4 or suffix == "ative" else words.r1
            rows = rows[region[rows] >= len(suffix)]
            if suffix in _LETTERS_BEFORE:
                rows = rows[words.has(rows, len(suffix) + 1, _LETTERS_BEFORE[suffix])]
            words.replace(rows, *rules[suffix])
    _last_letter(words)
    return words.strings()


class _Words:
    """Words in one buffer, each after a window of spaces, with the lengths of their regions."""

    def __init__(self, words: pa.Array) -> None:
        margin, nothing = pa.array([" " * _WINDOW, ""], words.type)
        padded = pc.binary_join_element_wise(margin, words, nothing)
        bounds = byte_offsets(padded)
        self._starts, self._ends = bounds[:-1] + _WINDOW, bounds[1:].copy()
        self._letters = np.frombuffer(padded.buffers()[2], np.uint8, bounds[-1]).copy()
        self._stemmed = np.flatnonzero(self._ends - self._starts > 2)
        at = np.flatnonzero(self._letters == ord("y"))
        self._letters[at[_among(self._letters[at - 1], _VOWELS + " ")]] = ord("Y")
        is_vowel = _among(self._letters, _VOWELS)
        beyond = [len(is_vowel)]
        vowels = np.append(np.flatnonzero(is_vowel), beyond)
        self._first_vowel = vowels[np.searchsorted(vowels, self._starts)]
        # A region starts after a consonant that follows a vowel.
        turns = np.append(np.flatnonzero(is_vowel[:-1] > is_vowel[1:]) + 2, beyond * 2)
        first = np.searchsorted(turns, self._starts + 1, "right").clip(max=len(turns) - 2)
        self.r1, self.r2 = ((self._ends - turns[first + nth]).clip(min=0) for nth in (0, 1))

    def size(self, rows: Ints) -> Ints:
        sizes: Ints = self._ends[rows] - self._starts[rows]
        return sizes

    def has(self, rows: Ints, back: int, letters: str) -> Bools:
        """Whether the letter so far ``back`` from the end, counted from 1, is one of some."""
        return _among(self._letters[self._ends[rows] - back], letters)

    def has_vowel_before(self, rows: Ints, last: int) -> Bools:
        found: Bools = self._first_vowel[rows] < self._ends[rows] - last
        return found

    def ends_short(self, rows: Ints, back: int) -> Bools:
        """Whether a consonant, a vowel and a consonant end so far ``back``."""
        vowels = [self.has(rows, back + 1, _VOWELS), self.has(rows, back + 2, _VOWELS)]
        return ~self.has(rows, back, _VOWELS + "wxY") & vowels[0] & ~vowels[1]

    def ending(self, suffixes: list[str], rows: Ints | None = None) -> list[tuple[str, Ints]]:
        """Each of some suffixes, with the words whose longest one it is."""
        rows = self._stemmed if rows is None else rows
        rows = rows[self.has(rows, 1, "".join(suffix[-1] for suffix in suffixes))]
        windows = np.lib.stride_tricks.sliding_window_view(self._letters, _WINDOW)
        tails = windows[self._ends[rows] - _WINDOW].view("<u8").ravel()
        found = []
        for suffix in sorted(suffixes, key=len, reverse=True):
            wanted = int.from_bytes(suffix.encode(), "little")
            if len(at := np.flatnonzero(tails >> 8 * (_WINDOW - len(suffix)) == wanted)):
                tails[at] = 0
                found.append((suffix, rows[at]))
        return found

    def replace(self, rows: Ints, old: str, new: str = "", r2: int = 0) -> None:
        self._ends[rows] += len(new) - len(old)
        for back, letter in enumerate(reversed(new.encode()), 1):
            self._letters[self._ends[rows] - back] = letter
        for region, otherwise in ((self.r1, 0), (self.r2, r2)):
            left = region[rows] - len(old)
            region[rows] = np.where(left >= 0, left + len(new), otherwise)

    def strings(self) -> pa.Array:
        sizes = self._ends - self._starts
        return pc.ascii_lower(cut_up(self._letters[ranges(self._starts, sizes)], offsets_of(sizes)))


def _plurals(words: _Words) -> None:
    for suffix, rows in words.ending(["sses", "ied", "ies", "us", "ss", "s"]):
        if suffix == "s":
            words.replace(rows[words.has_vowel_before(rows, 2)], "s")
        elif len(suffix) > 2:
            is_short = (words.size(rows) <= 4) & (suffix != "sses")
            words.replace(rows[is_short], suffix[-1:])
            words.replace(rows[~is_short], suffix[-2:])


def _participles(words: _Words) -> None:
    doubles = [2 * letter for letter in "bdfgmnprt"]
    for suffix, rows in words.ending(["eedly", "ingly", "edly", "eed", "ing", "ed"]):
        if suffix.startswith("eed"):
            words.replace(rows[words.r1[rows] >= len(suffix)], suffix, "ee")
            continue
        words.replace(rows := rows[words.has_vowel_before(rows, len(suffix))], suffix)
        endings = words.ending(["at", "bl", "iz", *doubles], rows)
        for ending, own in endings:
            if ending in doubles:
                words.replace(own, ending[-1])
            else:
                words.replace(own, "", "e")
                words.r2[own[(words.size(own) <= 5) & (words.r1[own] < 3)]] -= 1
            rows = np.setdiff1d(rows, own, assume_unique=True)
        is_pair = words.has(rows, 2, _VOWELS) & ~words.has(rows, 1, _VOWELS)
        is_short = np.where(words.size(rows) == 2, is_pair, words.ends_short(rows, 1))
        words.replace(rows := rows[is_short & (words.r1[rows] == 0)], "", "e")
        words.r1[rows] = words.r2[rows] = 0


def _last_letter(words: _Words) -> None:
    for suffix, rows in words.ending(["ll", "e"]):
        goes = words.r2[rows] > 0
        if suffix == "e":
            goes |= (words.r1[rows] > 0) & (words.size(rows) >= 4) & ~words.ends_short(rows, 2)
        words.replace(rows[goes], suffix[-1])


def _among(letters: Ints, wanted: str) -> Bools:
    table = np.zeros(256, bool)
    table[list(wanted.encode())] = True
    return table.take(letters)
