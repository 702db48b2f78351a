"""A lexicon as arrays: its built-in, which is prepared once, with the user's changes laid over."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Floats
from termlens.sentiment import built_ins, wordlists
from termlens.sentiment.built_ins import BuiltIn
from termlens.sentiment.forms import TermIndex, forms_of, index_in, strings
from termlens.sentiment.lexicon import Lexicon, unedited
from termlens.sentiment.lists import Lists
from termlens.sentiment.respelling import among
from termlens.sentiment.rules import COMPARISON_SCORE, TOO_SCORE
from termlens.sentiment.wildcards import is_stem, spelled_out, word_finder
from termlens.text.corpus import Corpus

# Kinds of entry. A LATENT one is not in the lexicon, and is scored only where a rule says so.
SENTIMENT, INTENSIFIER, NEGATOR, LATENT, REMOVED = range(5)


@dataclass(frozen=True)
class Entries:
    """Distinct terms, with an entry a term in each array. A built-in's keep their places."""

    terms: pa.Array
    kind: NDArray[np.uint8]
    value: Floats  # a score, or an intensifier's factor
    own: Bools  # set by the user, so that no rule may discard it
    direction: Floats  # its score as a word for up or down, or 0
    size: Floats  # its score as a word for big or small, or 0
    verb: Bools  # a built-in term that is or holds a verb
    negates: Bools  # a negator that the user has scored
    boosts: Floats  # the factor of an intensifier that the user has scored, or 0
    indexes: tuple[TermIndex, ...]  # the terms that the user added, if any, and then the built-in's
    base: str | None
    general: bool  # the base is a language's lexicon for everyday text
    context: bool


def with_stems_spelled_out(lexicon: Lexicon, corpus: Corpus) -> Lexicon:
    """The user's terms such as "disappoint*" as the words that they stand for in a corpus.

    The user's entry for a whole word wins over a stem, and so does any negator or intensifier.
    """
    stems = {term: score for term, score in lexicon.changes.sentiment.items() if is_stem(term)}
    if not stems:
        return lexicon
    lexicon = lexicon.with_usual_modifiers(corpus.language)
    taken = lexicon.changes.terms.union(lexicon.removed, lexicon.negators, lexicon.intensifiers)
    words = spelled_out(stems, word_finder(corpus))
    return lexicon.edited(Lists({t: v for t, v in words.items() if t not in taken}), stems.keys())


@lru_cache(maxsize=4)
def compile_lexicon(lexicon: Lexicon, language: str, context: bool) -> Entries:
    lexicon = lexicon.with_usual_modifiers(language)
    base = _compile_base(lexicon.origin, language, context)
    if not lexicon.changes and not lexicon.removed:
        return base
    terms, kinds, values = _columns(lexicon.changes, {})
    rows, removed = np.split(
        index_in(strings([*terms, *lexicon.removed]), base.terms), [len(terms)]
    )
    added = strings(terms).filter(rows < 0)
    rows[rows < 0] = len(base.terms) + np.arange(len(added))
    more = (0, len(added))
    kind, value = np.pad(base.kind, more), np.pad(base.value, more)
    own, size = np.pad(base.own, more), np.pad(base.size, more)
    kind[removed] = REMOVED
    kind[rows], value[rows], own[rows], size[rows] = kinds, values, True, 0
    direction = np.append(
        base.direction, _values_of(added, wordlists.values_in(language, "directions"))
    )
    direction[rows[(kinds != SENTIMENT) | (values == 0)]] = 0
    usual, scored = built_ins.modifiers(language), kinds == SENTIMENT
    negates, boosts = np.pad(base.negates, more), np.pad(base.boosts, more)
    is_negator = np.array([term in usual.negators for term in terms], bool)
    negates[rows] = scored & is_negator
    if lexicon.origin is None:
        degrees = wordlists.degree_words(language) if context else {}
        boosts[rows] = scored * _values_of(strings(terms), degrees | usual.intensifiers)
        # The language's own negators follow its rules, as in "not only".
        own[rows] = (kinds != NEGATOR) | ~is_negator
    indexes = base.indexes
    if len(added):
        forms = forms_of(added, language, context)
        own_index = TermIndex(forms, len(base.terms), language, loosely=context, with_cues=False)
        indexes = (own_index, *indexes)
    terms = pa.concat_arrays([base.terms, added])
    return replace(
        base,
        terms=terms,
        kind=kind,
        value=value,
        own=own,
        direction=direction,
        size=size,
        verb=np.pad(base.verb, more),
        negates=negates,
        boosts=boosts,
        indexes=indexes,
    )


@lru_cache(maxsize=16)
def _compile_base(origin: BuiltIn | None, language: str, context: bool) -> Entries:
    """A built-in, or no lexicon at all."""
    lexicon = unedited(origin)
    name = lexicon.base
    general = origin is not None and origin.is_general
    directions = wordlists.values_in(language, "directions")
    sizes = wordlists.values_in(language, "sizes") if general else {}
    latent = _latent_terms(name, language) | (directions | sizes if general else {})
    latent = latent if context else {}
    listed, kind, value = _columns(lexicon, {t: v for t, v in latent.items() if t not in lexicon})
    terms = strings(listed)
    scores = ((kind == SENTIMENT) & (value != 0)) | (kind == LATENT)
    direction = _values_of(terms, directions) * scores
    size = _values_of(terms, sizes) * (value != 0)
    verb = among(terms, list(built_ins.verbs_of(name) if name else ()))
    forms = forms_of(terms, language, context)
    index = TermIndex(forms, 0, language, loosely=context, with_cues=True)
    own, negates, boosts = (
        np.zeros(len(terms), bool),
        np.zeros(len(terms), bool),
        np.zeros(len(terms)),
    )
    return Entries(
        terms,
        kind,
        value,
        own,
        direction,
        size,
        verb,
        negates,
        boosts,
        (index,),
        name,
        general,
        context,
    )


def _columns(
    lexicon: Lexicon, latent: Mapping[str, float]
) -> tuple[list[str], NDArray[np.uint8], Floats]:
    negators = dict.fromkeys(sorted(lexicon.negators), 0.0)
    lists = [lexicon.sentiment, lexicon.intensifiers, negators, latent]  # in the order of the kinds
    return (
        list(chain(*lists)),
        np.repeat(np.arange(len(lists), dtype=np.uint8), [len(entries) for entries in lists]),
        np.concatenate([np.fromiter(entries.values(), float) for entries in lists]),
    )


def _values_of(terms: pa.Array, values: dict[str, float]) -> Floats:
    return np.array([*values.values(), 0.0])[index_in(terms, strings(list(values)))]


def _latent_terms(name: str | None, language: str) -> dict[str, float]:
    cues = wordlists.cue_lists(language)
    latent = dict.fromkeys(cues["degree"], 0.0)
    if name:
        latent |= dict.fromkeys(cues["too"], TOO_SCORE)
    if name == "finance":
        latent |= dict.fromkeys(cues["compared"], COMPARISON_SCORE)
    return latent
