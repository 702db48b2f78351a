"""The ways in which a lexicon's terms and the rules' cues may be written, ready to be matched."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Ints
from termlens.sentiment import wordlists
from termlens.sentiment.grammar import grammar_of
from termlens.sentiment.respelling import unaccented_keys, without_accents
from termlens.text.strings import LETTER, matching
from termlens.text.tokens import gap_mark, split, words_of
from termlens.text.trie import Matches, Trie

_PLAIN = r"^[a-zß-öø-ÿœ]+([ -][a-zß-öø-ÿœ]+)*$"
_HAS_NOT = r"\b(can)?not\b"
_NO_WORD = f"[^{LETTER}0-9_]"
_CONTRACTIONS = [
    ("can't", "cant", "cannot", "can not"),
    ("won't", "wont", "will not"),
    *(
        (f"{verb}n't", f"{verb}nt", f"{verb} not")
        for verb in re.split(" ", "do does did is are was were has have had could would should")
    ),
]
_SPELLINGS_OF = {spelling: group for group in _CONTRACTIONS for spelling in group}
_CONTRACTION = rf"\b(?P<found>{'|'.join(_SPELLINGS_OF)})\b"
_AROUND_CONTRACTION = (
    rf"^(?P<before>(?:.*?{_NO_WORD})??){_CONTRACTION}(?P<after>(?:{_NO_WORD}.*)?)$"
)
_SPACE = pa.scalar(" ", pa.large_string())


@dataclass(frozen=True)
class Forms:
    """The ways in which some terms may be written, as folded words with a space between.

    ``source`` is the term of each form. Where two terms share a form, the first one has it.
    """

    strings: pa.Array
    source: Ints

    def lookup(self, words: pa.Array) -> Ints:
        """The term that each word is a form of, or -1."""
        return np.append(self.source, -1)[index_in(words, self.strings)]


class TermIndex:
    """Some terms, numbered from ``first``, and optionally the cues, to be found in one pass.

    ``source`` and ``cues`` give the term (or -1) and the cue flags of each match of ``find``.
    ``forms`` are those of one word. With ``loosely``, an expression is found whatever its accents.
    """

    def __init__(
        self, forms: Forms, first: int, language: str, *, loosely: bool, with_cues: bool
    ) -> None:
        self.first, self._language, self._loosely = first, language, loosely
        is_spaced = np.asarray(pc.match_substring(forms.strings, " "))
        self.forms = Forms(forms.strings.filter(~is_spaced), forms.source[~is_spaced] + first)
        spaced = np.flatnonzero(is_spaced)
        self.has_expressions = bool(len(spaced))
        cues, flags = cue_forms(language)
        texts = pa.concat_arrays(
            [self._as_matched(forms.strings.take(spaced)), cues if with_cues else cues[:0]]
        )
        rows = np.flatnonzero(pc.match_substring(texts, " "))[::-1]  # of equal ones the first wins
        words = pc.split_pattern(texts.take(rows), " ")
        encoded = pc.dictionary_encode(words.flatten())
        self._words: pa.Array = encoded.dictionary
        numbers, size = encoded.indices.to_numpy() + 1, len(self._words) + 1
        self._trie = Trie(numbers, words.offsets.to_numpy(), rows, size)
        self.source = np.full(len(texts), -1, np.int32)
        self.source[: len(spaced)] = forms.source[spaced] + first
        self.cues = flags[index_in(texts, cues)] * np.uint64(with_cues)

    def _as_matched(self, texts: pa.Array) -> pa.Array:
        return without_accents(texts, self._language) if self._loosely else texts

    def number(self, words: pa.Array) -> NDArray[np.uint32]:
        """Folded words as ``find`` wants them: 0 for one that is in no expression."""
        return (index_in(self._as_matched(words), self._words) + 1).astype(np.uint32)

    def find(self, numbers: Ints, marks: NDArray[np.uint8]) -> Matches:
        return self._trie.walk(self._trie.may_open(numbers[:-1], numbers[1:]), numbers.take, marks)

    def terms_among(self, found: Matches) -> Matches:
        """Those of ``find``'s matches that are terms, with ``which`` as the term."""
        found = found._replace(which=self.source.take(found.which))
        return found.take(np.flatnonzero(found.which >= 0))


def strings(items: Iterable[str]) -> pa.Array:
    return pa.array(list(items), pa.large_string())


def index_in(words: pa.Array, among: pa.Array) -> Ints:
    """The first place of each word among some others, or -1."""
    places = np.arange(len(among))
    if 2 * len(words) < len(among):  # looking a string up costs less than adding it to a table
        places = np.flatnonzero(pc.is_in(among, words))
        among = among.take(places)
    found = pc.index_in(words, among).fill_null(-1).to_numpy()
    first: Ints = np.append(places, -1).astype(np.int32)[found]
    return first


def runs_of(phrase: str, language: str) -> list[tuple[str, ...]]:
    """The folded words of a phrase, cut where punctuation parts them."""
    words = words_of(phrase, language)
    gaps = split(phrase, language)[2:-1:2] if len(words) > 1 else []
    cuts = [at for at, gap in enumerate(gaps[: len(words) - 1], 1) if gap_mark(gap)]
    return [words[start:stop] for start, stop in pairwise([0, *cuts, len(words)]) if stop > start]


def forms_of(terms: pa.Array, language: str, loosely: bool) -> Forms:
    """Terms as a corpus would hold them; ``loosely`` adds looser spellings of them."""
    plain = matching(terms, _PLAIN)
    if language == "fr":  # where a hyphen may part two words
        plain = plain & ~np.asarray(pc.match_substring(terms, "-"))
    odd = np.flatnonzero(~plain | matching(terms, _HAS_NOT))
    texts, source = terms.filter(plain), np.flatnonzero(plain)
    if len(odd):
        written = _written_forms(terms.take(odd), language, loosely)
        texts = pa.concat_arrays([texts, written.strings])
        source = np.append(source, odd[written.source])
    if not loosely:
        return Forms(texts, source)
    spaced = np.flatnonzero(pc.match_substring(texts, " "))
    hyphenated = pc.replace_substring(texts.take(spaced), " ", "-")
    texts, source = pa.concat_arrays([texts, hyphenated]), np.concatenate([source, source[spaced]])
    if not grammar_of(language).plain_letters:
        return Forms(texts, source)
    accented = ~np.asarray(pc.string_is_ascii(texts)) & ~np.asarray(pc.match_substring(texts, " "))
    keys = unaccented_keys(texts.filter(accented), language)
    return Forms(pa.concat_arrays([texts, keys]), np.concatenate([source, source[accented]]))


def _written_forms(terms: pa.Array, language: str, loosely: bool) -> Forms:
    """The terms that are their own forms, then other terms' forms, and then looser spellings."""
    pieces = pc.split_pattern(terms, " ")
    encoded = pc.dictionary_encode(pieces.flatten())
    words = strings(" ".join(words_of(piece, language)) for piece in encoded.dictionary.to_pylist())
    forms = pc.binary_join(
        pa.ListArray.from_arrays(pieces.offsets, words.take(encoded.indices)), _SPACE
    )
    forms = pc.utf8_trim(pc.replace_substring_regex(forms, "  +", " "), " ")
    differs = np.asarray(pc.not_equal(forms, terms))
    # An emoticon that the tokeniser does not know, such as "d:" or "8)", must not match a letter.
    source = np.flatnonzero(~differs | (np.asarray(pc.utf8_length(forms)) >= 3))
    forms, ranks = forms.take(source), differs[source].astype(int)
    if loosely:
        others = _other_contractions(forms)
        forms = pa.concat_arrays([forms, others.strings])
        source = np.append(source, source[others.source])
        ranks = np.append(ranks, np.full(len(others.source), 2))
    keys = pa.table({"rank": ranks, "term": terms.take(source)})
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    return Forms(forms.take(order), source[order])


def _other_contractions(forms: pa.Array) -> Forms:
    """Expressions with their first contraction spelled in each way: "can't", "can not"."""
    rows = np.flatnonzero(pc.match_substring(forms, " "))
    rows = rows[matching(forms.take(rows), f"(^|{_NO_WORD}){_CONTRACTION}({_NO_WORD}|$)")]
    if not len(rows):
        return Forms(forms[:0], rows)
    before, found, after = pc.extract_regex(forms.take(rows), _AROUND_CONTRACTION).flatten()
    groups = pa.array(_SPELLINGS_OF.values(), pa.list_(forms.type))
    groups = groups.take(index_in(found, strings(_SPELLINGS_OF)))
    which = pc.list_parent_indices(groups).to_numpy()
    parts = before.take(which), groups.flatten(), after.take(which)
    return Forms(pc.binary_join_element_wise(*parts, pa.scalar("", forms.type)), rows[which])


@cache
def cue_forms(language: str, file: str = "cues") -> tuple[pa.Array, NDArray[np.uint64]]:
    """The distinct forms of the cues, and the lists that have each as flags, with a last 0."""
    lists = wordlists.cue_lists(language, file)
    bits = np.repeat(
        [wordlists.cue_bits(name, file) for name in lists], [*map(len, lists.values())]
    )
    forms = forms_of(
        strings([cue for cues in lists.values() for cue in cues]), language, loosely=True
    )
    spaced = pc.match_substring(forms.strings, " ")
    written = pc.if_else(spaced, without_accents(forms.strings, language), forms.strings)
    distinct = pc.dictionary_encode(written)
    flags = np.zeros(len(distinct.dictionary) + 1, np.uint64)
    np.bitwise_or.at(flags, distinct.indices.to_numpy(), bits[forms.source])
    return distinct.dictionary, flags
