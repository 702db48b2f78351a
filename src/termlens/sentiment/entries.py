"""A lexicon as arrays, ready to be matched against any corpus."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats, Ints
from termlens.sentiment import wordlists
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.rules import COMPARISON_SCORE, TOO_SCORE
from termlens.sentiment.trie import Trie
from termlens.text.tokens import words_of

# Kinds of entry. A LATENT one is not in the lexicon, and is scored only where a rule says so.
SENTIMENT, INTENSIFIER, NEGATOR, LATENT = range(4)

_PLAIN = r"^[a-z]+([ -][a-z]+)*$"
_HAS_NOT = r"\b(can)?not\b"
_CONTRACTIONS = [
    ("can't", "cant", "cannot", "can not"),
    ("won't", "wont", "will not"),
    *(
        (f"{verb}n't", f"{verb}nt", f"{verb} not")
        for verb in re.split(" ", "do does did is are was were has have had could would should")
    ),
]
_SPELLINGS_OF = {spelling: group for group in _CONTRACTIONS for spelling in group}
_CONTRACTION = re.compile(rf"\b({'|'.join(_SPELLINGS_OF)})\b")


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


@dataclass(frozen=True)
class Entries:
    """Every term of a lexicon, with an entry a term in each array."""

    terms: pa.Array
    kind: NDArray[np.uint8]
    value: Floats  # a score, or an intensifier's factor
    own: Bools  # set by the user, so that no rule may discard it
    direction: Floats  # its score as a word for up or down, or 0
    size: Floats  # its score as a word for big or small, or 0
    forms: Forms
    trie: Trie  # of the forms that have several words
    base: str | None


def strings(items: "list[str] | set[str] | frozenset[str]") -> pa.Array:
    return pa.array(list(items), pa.large_string())


def index_in(words: pa.Array, among: pa.Array) -> Ints:
    found: Ints = pc.index_in(words, among).fill_null(-1).to_numpy()
    return found


@lru_cache(maxsize=4)
def compile_lexicon(lexicon: Lexicon, language: str, context: bool) -> Entries:
    latent = _latent_terms(lexicon) if context and language == "en" else {}
    lists = [lexicon.sentiment, lexicon.intensifiers, dict.fromkeys(sorted(lexicon.negators), 0.0)]
    lists.append(latent)
    terms = pa.concat_arrays([strings(list(entries)) for entries in lists])
    value = np.concatenate([np.fromiter(entries.values(), float) for entries in lists])
    kind = np.repeat(np.arange(len(lists), dtype=np.uint8), [len(entries) for entries in lists])
    own = index_in(terms, strings(lexicon.changes.terms)) >= 0
    direction = _values_of(terms, wordlists.directions())
    size = _values_of(terms, wordlists.sizes() if lexicon.base == "general" else {})
    direction[(kind == INTENSIFIER) | (kind == NEGATOR) | (value == 0)] = 0
    size[own | (value == 0)] = 0
    forms = forms_of(terms, language, loosely=context)
    return Entries(
        terms, kind, value, own, direction, size, forms, Trie(forms.strings), lexicon.base
    )


def _values_of(terms: pa.Array, values: dict[str, float]) -> Floats:
    return np.array([*values.values(), 0.0])[index_in(terms, strings(list(values)))]


def _latent_terms(lexicon: Lexicon) -> dict[str, float]:
    cues = wordlists.cue_lists()
    latent = dict.fromkeys(cues["too"], TOO_SCORE) if lexicon.base else {}
    if lexicon.base == "general":
        latent |= wordlists.directions() | wordlists.sizes()
    if lexicon.base == "finance":
        latent |= dict.fromkeys(cues["compared"], COMPARISON_SCORE)
    return {term: score for term, score in latent.items() if term not in lexicon}


def forms_of(terms: pa.Array, language: str, loosely: bool) -> Forms:
    """Terms as a corpus would hold them; ``loosely`` adds hyphenated and contracted spellings."""
    plain = np.asarray(pc.match_substring_regex(terms, _PLAIN))
    if language == "fr":  # where a hyphen may part two words
        plain = plain & ~np.asarray(pc.match_substring(terms, "-"))
    odd = np.flatnonzero(~plain | np.asarray(pc.match_substring_regex(terms, _HAS_NOT)))
    written = [
        (rank, term, form, row)
        for row, term in zip(odd.tolist(), terms.take(odd).to_pylist(), strict=True)
        for rank, form in _written_forms(term, language, loosely)
    ]
    _, _, forms, rows = zip(*sorted(written), strict=True) if written else ((), (), (), ())
    texts = pa.concat_arrays([terms.filter(plain), strings(list(forms))])
    source = np.concatenate([np.flatnonzero(plain), np.array(rows, np.intp)])
    if not loosely:
        return Forms(texts, source)
    spaced = np.flatnonzero(pc.match_substring(texts, " "))
    hyphenated = pc.replace_substring(texts.take(spaced), " ", "-")
    return Forms(pa.concat_arrays([texts, hyphenated]), np.concatenate([source, source[spaced]]))


@lru_cache(maxsize=1 << 16)
def _written_forms(term: str, language: str, loosely: bool) -> tuple[tuple[int, str], ...]:
    """A term's forms, each with a rank: 0 if it is the term itself."""
    form = " ".join(word for piece in term.split(" ") for word in words_of(piece, language))
    # An emoticon that the tokeniser does not know, such as "d:" or "8)", must not match a letter.
    if form != term and len(form) < 3:
        return ()
    exact = (int(form != term), form)
    found = _CONTRACTION.search(form) if loosely and " " in form else None
    if found is None:
        return (exact,)
    before, after = form[: found.start()], form[found.end() :]
    return exact, *((2, before + other + after) for other in _SPELLINGS_OF[found[0]])


@dataclass(frozen=True)
class Cues:
    """The cue lists as distinct forms, each with the flags of the lists that have it."""

    strings: pa.Array
    flags: NDArray[np.uint64]  # with a last entry of 0, for words that are no cue
    trie: Trie


@cache
def compile_cues() -> Cues:
    lists = wordlists.cue_lists()
    bits = np.repeat([wordlists.cue_bits(name) for name in lists], [*map(len, lists.values())])
    forms = forms_of(strings([cue for cues in lists.values() for cue in cues]), "en", loosely=True)
    distinct = pc.dictionary_encode(forms.strings)
    flags = np.zeros(len(distinct.dictionary) + 1, np.uint64)
    np.bitwise_or.at(flags, distinct.indices.to_numpy(), bits[forms.source])
    return Cues(distinct.dictionary, flags, Trie(distinct.dictionary))
