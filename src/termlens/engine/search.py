"""The documents that hold a term, or match what was typed in the search box."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.engine.basics import corpus, rows_with, term_counts
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.filters import Filter, Highlights
from termlens.text.cleaning import MERGED, all_stop_words
from termlens.text.matching import find_phrase
from termlens.text.merges import final_targets, joined_phrases
from termlens.text.queries import Matcher, Node, Or, Phrase
from termlens.text.search_syntax import parse_search
from termlens.text.tokens import words_of
from termlens.text.variants import Variants, parts_of

LONGEST_SEARCH = 500


@dataclass(frozen=True)
class Hits:
    rows: Bools
    runs: Highlights


def _hits(now: Snapshot, first: Ints, last: Ints) -> Hits:
    return Hits(rows_with(corpus(now), first), Highlights(first, last))


@derived_many
def term_hits(now: Snapshot, term: str) -> Hits:
    """A term under any of its spellings; anything else, such as a suggested phrase, as written."""
    try:
        counts = term_counts(now)
    except ValueError:  # with no terms at all, words can still be looked for
        return phrase_hits(now, term)
    if (column := counts.column(term)) < 0:
        return phrase_hits(now, term)
    found = counts.occurrences(column)
    return Hits(np.diff(found.offsets) > 0, Highlights(found.first, found.last))


@derived_many
def phrase_hits(now: Snapshot, phrase: str) -> Hits:
    found = find_phrase(corpus(now), words_of(phrase.replace(MERGED, ""), now.state.language))
    return _hits(now, found.starts, found.starts + found.lengths - 1)


@derived_many
def search_hits(now: Snapshot, query: str) -> Hits:
    rules, matcher = now.state.terms, Matcher(corpus(now))
    tree = parse_search(query, rules.language, joined_phrases(rules), partial(_with_merges, now))
    return Hits(matcher.rows(tree), Highlights(*matcher.evidence(tree).outermost()))


def _with_merges(now: Snapshot, typed: Phrase) -> Node:
    """A word or phrase, or anything that is counted under the same term.

    Quotes keep to what is written, unless they hold a phrase that others were merged into.
    """
    rules, texts = now.state.terms, corpus(now)
    plain = replace(typed, text=typed.text.replace(MERGED, ""))
    words = words_of(plain.text, rules.language)
    if "*" in plain.text or not (rules.recodes or rules.stemming != "none"):
        return plain
    if typed.exact and (len(words) < 2 or words not in final_targets(rules).values()):
        return plain
    try:
        counts = term_counts(now)
    except ValueError:
        return plain
    unit = counts.unit(words)
    if unit < 0 and len(words) == 1:  # it may be a term with other accents or hyphens
        alike = Variants(texts, exact=False).holding([parts_of(words[0])], opens=True, closes=True)
        unit = max((counts.unit((word,)) for word in texts.words[alike]), default=-1)
    if unit < 0:
        return plain
    written = counts.text.written(unit)
    # A term that is only named after a stop word has none of that word's uses.
    own = [] if " ".join(words) in set(all_stop_words(rules)) - set(written) else [plain]
    return Or((*own, *map(Phrase, written)))


@dataclass(frozen=True)
class Search(Filter):
    """What was typed in the search box, as ``text.search_syntax`` reads it."""

    LABEL = "Search: {query}"
    query: str

    def __post_init__(self) -> None:
        if len(self.query) > LONGEST_SEARCH:
            raise ValueError(f"A search can have {LONGEST_SEARCH} characters at most. Shorten it.")

    def mask(self, now: Snapshot) -> Bools:
        return search_hits(now, self.query).rows

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        runs = search_hits(now, self.query).runs
        return runs if len(runs.first) else None


@dataclass(frozen=True)
class HasPhrase(Filter):
    """Documents with some words in a row, as given, whatever the term rules make of them."""

    LABEL = "“{phrase}”"
    phrase: str

    def mask(self, now: Snapshot) -> Bools:
        return phrase_hits(now, self.phrase).rows

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return phrase_hits(now, self.phrase).runs
