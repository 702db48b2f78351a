"""The documents that hold a term, or match what was typed in the search box."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from termlens.core.arrays import Bools, Floats, Ints
from termlens.engine.basics import corpus, rows_with, term_counts
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.filters import Filter, Highlights
from termlens.engine.meaning import for_selection, reading
from termlens.text.acronyms import acronym_spellings
from termlens.text.cleaning import MERGED, all_stop_words, has_usual_stop_words
from termlens.text.matching import find_phrase
from termlens.text.meaning.likeness import Likeness, like_query
from termlens.text.meaning.passages import passages_of
from termlens.text.merges import final_targets, joined_phrases
from termlens.text.queries import Matcher, Node, Or, Phrase
from termlens.text.search_syntax import is_plain, parse_search
from termlens.text.tokens import words_of
from termlens.text.variants import Variants, parts_of

LONGEST_SEARCH = 500
SHORTEST_MEANT = 4  # letters; less is the start of a word that is being typed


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


def _is_by_meaning(now: Snapshot, query: str) -> bool:
    """Several plain words are searched for by meaning too, and so is one that no document has."""
    if reading(now) is None or len(query.strip()) < SHORTEST_MEANT or not is_plain(query):
        return False
    words = words_of(query, now.state.language)
    return len(words) > 1 or (bool(words) and not search_hits(now, query).rows.any())


@derived
def _meant(now: Snapshot, query: str) -> Likeness | None:
    if not _is_by_meaning(now, query) or not (read := reading(now)) or not len(read.passages):
        return None
    with for_selection(now):
        return like_query(read, query)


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
    acronyms = acronym_spellings(rules.language) if has_usual_stop_words(rules) else {}
    return Or((*own, *(Phrase(acronyms.get(each, each)) for each in written)))


@dataclass(frozen=True)
class Search(Filter):
    """What was typed in the search box, as ``text.search_syntax`` reads it."""

    LABEL = "Search: {query}"
    query: str

    def __post_init__(self) -> None:
        if len(self.query) > LONGEST_SEARCH:
            raise ValueError(f"A search can have {LONGEST_SEARCH} characters at most. Shorten it.")

    def caption(self, now: Snapshot) -> str:
        return f"Search by meaning: {self.query}" if _is_by_meaning(now, self.query) else self.label

    def mask(self, now: Snapshot) -> Bools:
        rows, meant = search_hits(now, self.query).rows, _meant(now, self.query)
        return rows if meant is None else rows | meant.is_alike

    def rank(self, now: Snapshot) -> Floats | None:
        """The closest in meaning first, and before them those that have the words."""
        meant = _meant(now, self.query)
        return None if meant is None else -meant.values - 2.0 * search_hits(now, self.query).rows

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        hits, meant = search_hits(now, self.query), _meant(now, self.query)
        runs = hits.runs
        if meant is not None:  # the closest passage, where there are several
            passages = passages_of(corpus(now))
            at = meant.passages[rows[~hits.rows[rows] & (np.diff(passages.offsets)[rows] > 1)]]
            first, last = passages.bounds[at], passages.bounds[at + 1] - 1
            runs = Highlights(np.append(runs.first, first), np.append(runs.last, last))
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
