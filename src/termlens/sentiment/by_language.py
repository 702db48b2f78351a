"""Score each row of a mixed column with the lexicon of its own language."""

from collections.abc import Iterable
from dataclasses import fields, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from termlens.core.arrays import Ints, ranges
from termlens.core.errors import InputError
from termlens.core.inputs import check_choice
from termlens.sentiment.built_ins import BUILT_IN, default_for, modifiers
from termlens.sentiment.entries import Entries
from termlens.sentiment.finding import FoundPhrases, Replacement, find_phrases, sentence_offsets
from termlens.sentiment.forms import index_in
from termlens.sentiment.lexicon import Lexicon, fold_term
from termlens.sentiment.lists import Lists
from termlens.sentiment.phrases import Phrases
from termlens.text.column_language import in_found_language
from termlens.text.corpus import Corpus, Texts
from termlens.text.languages import name_of, stop_words

_latest: WeakKeyDictionary[Corpus, tuple[Lexicon, FoundPhrases]] = WeakKeyDictionary()


def corpus_and_lexicon(
    texts: Texts, lexicon: Lexicon | str | None, needs_lexicon: bool = True
) -> tuple[Corpus, Lexicon]:
    """Texts are read in the language of a built-in that is given, or else in the one found."""
    if isinstance(lexicon, str):
        check_choice("lexicon", lexicon, tuple(BUILT_IN))
        lexicon = Lexicon.builtin(lexicon)
    origin = None if lexicon is None else lexicon.origin
    if not isinstance(texts, Corpus):
        texts = Corpus(texts, origin.language) if origin else in_found_language(texts)
    elif origin and texts.language == "en" != origin.language:  # English is only the default
        texts = Corpus(texts, origin.language)
    if lexicon is not None:
        return texts, lexicon
    if needs_lexicon and not any(map(default_for, texts.language_codes)):
        raise InputError(
            f"lexicon is None, but the texts are in {name_of(texts.language)}, which has no "
            "built-in lexicon. Pass a Lexicon of your own, or meaning=True.",
            f"There is no built-in lexicon for {name_of(texts.language)}. "
            "Import one in the Lexicon panel, or turn Meaning on.",
        )
    return texts, Lexicon().with_base(default_for(texts.language))


@lru_cache(maxsize=32)
def lexicon_for(language: str, lexicon: Lexicon, usual: str) -> Lexicon:
    """What scores the rows of one language, in a column whose ``usual`` one has ``lexicon``."""
    if language == usual or (lexicon.origin and lexicon.origin.language == language):
        return lexicon
    if lexicon.origin:
        return lexicon.with_base(default_for(language))
    # A list of the user's own was written for the usual language, where "die" may be a complaint.
    strangers = stop_words(language) - stop_words(usual)
    own = lexicon.without(strangers | modifiers(usual).terms)
    return own if default_for(usual) else own.with_base(default_for(language))


def without_in(languages: Iterable[str], lexicon: Lexicon, terms: list[str]) -> Lexicon:
    """Remove some terms. One that only another language's built-in has is given a score of 0."""
    others = [Lexicon.builtin(name) for name in map(default_for, languages) if name]
    own = lexicon.origin.lists if lexicon.origin else Lists()
    foreign = (term for term in terms if not own.entry(fold_term(term)))
    silenced = {term: 0 for term in foreign if any(other.entry(term) for other in others)}
    return lexicon.without(terms).with_sentiment(silenced)


def find_by_language(corpus: Corpus, lexicon: Lexicon, context: bool) -> FoundPhrases:
    """``find_phrases``, with the phrases of each other language's rows found under its rules."""
    found = find_phrases(corpus, lexicon, context)
    if not corpus.parts:
        return found
    if (
        (known := _latest.get(corpus))
        and known[0] == lexicon
        and known[1].entries.context == context
    ):
        return known[1]
    entries, others, parts = found.entries, [found.phrases.take(slice(0))], {}
    for language, (rows, part) in corpus.parts.items():
        if (own := lexicon_for(language, lexicon, corpus.language)).sentiment:
            parts[language] = find_phrases(part, own, context)
            phrases = parts[language].phrases.compacted()
            entries, entry = _with_entries(entries, parts[language].entries, phrases.kinds.entry)
            at = corpus.positions_from(rows, part, phrases.at)
            others.append(replace(phrases, at=at).with_kinds(entry=entry))
    joined, rows = Phrases.join(others), np.flatnonzero(corpus.language_numbers)
    first, stop = (sentence_offsets(corpus)[edge] for edge in (rows, rows + 1))
    sentences = ranges(first, stop - first)
    counts = np.bincount(corpus.sentences_of(joined.at), minlength=len(corpus.sentences))[sentences]
    foreign = Replacement(sentences, counts, joined.take(np.argsort(joined.at)))
    merged = replace(found.splice([foreign]), entries=entries, parts=parts)
    _latest[corpus] = lexicon, merged
    return merged


def _with_entries(entries: Entries, others: Entries, used: Ints) -> tuple[Entries, Ints]:
    """``entries`` with those of ``others`` that are ``used``, and the new number of each use."""
    used, which = np.unique(used, return_inverse=True)
    terms = others.terms.take(used)
    listed = index_in(entries.terms, terms)  # only the few terms need hashing
    number = np.full(len(used), -1, np.int32)
    number[listed[listed >= 0]] = np.flatnonzero(listed >= 0)
    new = np.flatnonzero(number < 0)
    number[new] = len(entries.terms) + np.arange(len(new))
    columns = {
        each.name: np.append(column, getattr(others, each.name)[used[new]])
        for each in fields(entries)
        if isinstance(column := getattr(entries, each.name), np.ndarray)
    }
    terms = pa.concat_arrays([entries.terms, terms.take(new)])
    return replace(entries, terms=terms, **columns), number[which]  # type: ignore[arg-type]
