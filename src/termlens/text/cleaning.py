"""From tokens to the cleaned text: recode, join phrases, drop stop words, stem."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import BLOCK, Bools, Ints, blocks, joined, ranges
from termlens.text import languages
from termlens.text.acronyms import acronym_words, acronyms
from termlens.text.corpus import Corpus
from termlens.text.matching import distinct_runs, find_sequences, longest_first, positions_of
from termlens.text.merges import Words, final_targets
from termlens.text.rules import TermRules
from termlens.text.stemming import stems_of, word_stems
from termlens.text.strings import sorted_order, suffixed
from termlens.text.tokens import LINK, PRIVATE, words_of
from termlens.text.trie import Matches

MERGED = "·"  # ends the label of a term that has several spellings
UNSTEMMED = "="  # ends the key of a word kept unstemmed, to part it from a stem spelled alike
LONGEST_TERM = 1000  # characters; a longer word is encoded data, and no term
_ADDRESS = r"^@|^www\.|/"  # a handle or a link; a bare domain such as amazon.com is a name
LINK_STUBS = ("http", "https")  # what is left of a link that was cut short or masked


@dataclass(frozen=True)
class Units:
    """The words and declared phrases that terms are made of, in order of key.

    ``keys`` identify them from one corpus to the next. ``forms`` are the recoded words and
    phrases of the corpus, and ``of_form`` the unit of each, or -1 if it is dropped.
    """

    keys: pa.Array
    labels: pa.Array
    stems: pa.Array
    forms: pa.Array
    of_form: Ints


@dataclass(frozen=True)
class Occurrences:
    """Things found in the stream, in order: each one's id and its first and last token.

    Those of document ``d`` are ``offsets[d]:offsets[d + 1]``.
    """

    ids: Ints
    first: Ints
    last: Ints
    offsets: Ints


class Cleaned:
    """The unit at each token of a corpus: -1 if it is dropped, or inside a phrase."""

    def __init__(self, corpus: Corpus, of_word: Ints, phrases: Matches) -> None:
        self.corpus, self._of_word, self._phrases = corpus, of_word, phrases
        self._of_spelling = of_word[corpus.fold]
        self._inside = ranges(phrases.starts, phrases.lengths)

    def renumbered(self, numbers: Ints) -> "Cleaned":
        """With each unit's entry in ``numbers`` in its place."""
        numbers = np.append(numbers, np.int32(-1))
        phrases = self._phrases._replace(which=numbers[self._phrases.which])
        return Cleaned(self.corpus, numbers[self._of_word], phrases)

    def units_in(self, tokens: slice) -> Ints:
        units = self._of_spelling.take(self.corpus.ids[tokens])
        bounds = [tokens.start, tokens.stop]
        units[self._inside[slice(*np.searchsorted(self._inside, bounds))] - tokens.start] = -1
        here = self._phrases.take(slice(*np.searchsorted(self._phrases.starts, bounds)))
        units[here.starts - tokens.start] = here.which
        return units

    def written(self, unit: int) -> list[str]:
        """The words and phrases of the text that are counted under a unit."""
        corpus, phrases = self.corpus, self._phrases.take(self._phrases.which == unit)
        words = np.flatnonzero((self._of_word == unit) & (corpus.word_counts > 0))
        found: list[str] = corpus.word_array.take(words).to_pylist()
        return sorted(found + distinct_runs(corpus, phrases.starts, phrases.lengths))

    @cached_property
    def located(self) -> Occurrences:
        def keep(part: slice) -> tuple[Ints, Ints]:
            units = self.units_in(part)
            kept = np.flatnonzero(units >= 0)
            return units.take(kept), np.add(kept, part.start, dtype=np.int32, casting="unsafe")

        size = len(self.corpus.ids)
        units, first = joined(keep, blocks(size, 2 * BLOCK), (size, size))
        last = first
        whole = self._phrases.take(self._phrases.which >= 0)
        if len(whole.starts):
            last = first.copy()
            last[np.searchsorted(first, whole.starts.astype(np.int32))] += whole.lengths - 1
        return Occurrences(units, first, last, self.corpus.offsets_among(first))


class _Forms:
    """Numbers the corpus's words, and after them the strings that only the rules have."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.added: dict[tuple[str, bool], int] = {}

    def number(self, words: Words, *, apart: bool = False) -> int:
        """``apart`` gives a second form of the same spelling, which no word has of itself."""
        form = " ".join(words)
        if not apart and (known := self.corpus.word_id(form)) >= 0:
            return known
        return self.added.setdefault((form, apart), len(self.corpus.kinds) + len(self.added))

    def strings(self) -> pa.Array:
        added = pa.array([form for form, _ in self.added], pa.large_string())
        return pa.concat_arrays([self.corpus.word_array, added])

    def set_apart(self) -> list[int]:
        return [number for (_, apart), number in self.added.items() if apart]


def all_stop_words(rules: TermRules) -> list[str]:
    listed = (
        languages.stop_words(rules.language) if rules.stop_words == "default" else rules.stop_words
    )
    return [*(listed or ()), *rules.extra_stop_words]


def has_usual_stop_words(rules: TermRules) -> bool:
    """Whether the stop list is the built-in one, or most of it."""
    usual = languages.stop_words(rules.language)
    return rules.stop_words == "default" or 2 * len(usual & {*(rules.stop_words or ())}) > len(
        usual
    )


def clean(
    corpus: Corpus, rules: TermRules, fitted: pa.Array | None = None
) -> tuple[Units, Cleaned]:
    """The units of a corpus, and where each one stands. The keys in ``fitted`` are known terms."""

    def parse(entries: Iterable[str]) -> list[Words]:
        return [words for entry in entries if (words := words_of(entry, rules.language))]

    stops, targets = parse(all_stop_words(rules)), final_targets(rules)
    hidden = _never_terms(corpus, rules, fitted)
    forms = _Forms(corpus)
    stopped, stopped_last = set(stops), {(), *parse(rules.extra_stop_words)}

    def names_a_term(old: Words, new: Words) -> bool:
        """Whether a target whose own uses are dropped is still the name of what is merged."""
        if old == new or new in stopped_last:
            return False
        if new in stopped:
            from termlens.text.typos import typo_likelihood

            return not typo_likelihood(" ".join(old), " ".join(new))
        return (word := corpus.word_id(" ".join(new))) >= 0 and bool(hidden[word])

    merged = {old: forms.number(new, apart=names_a_term(old, new)) for old, new in targets.items()}
    # To merge "IT" is to merge the acronym, and not the pronoun.
    named = stopped.intersection((word,) for word in acronym_words(rules.language))
    merged_acronyms = {old: merged.pop(old) for old in named & merged.keys()}
    recoded = np.arange(len(corpus.kinds), dtype=np.int32)
    for old, form in merged.items():
        if len(old) == 1 and (word := corpus.word_id(old[0])) >= 0:
            recoded[word] = form

    def form_of(words: Words) -> int:
        return merged[words] if words in merged else forms.number(words)

    # A stop word, or either side of a recode, is a phrase too if it has several words.
    listed = (*parse(rules.phrases), *stops, *targets.values(), *targets)
    phrases = [words for words in listed if len(words) > 1]
    spelled = [[form_of((word,)) for word in words] for words in phrases]
    matches = longest_first(find_sequences(corpus, spelled, recoded), len(corpus.ids))
    matches = matches._replace(which=np.array([*map(form_of, phrases)], np.int32)[matches.which])

    spared = (stopped - stopped_last) if rules.stop_words == "default" else set()
    matches, capitals = _with_acronyms(matches, forms, spared, merged_acronyms)

    matches = _with_tokens(matches, _foreign_stop_words(corpus, rules), forms.number(()))

    strings = forms.strings()
    dropped = np.array(pc.is_in(strings, _joined([*stops, ()])))
    dropped[: len(corpus.kinds)] |= hidden
    dropped[forms.set_apart()] = False
    counts = _count_forms(corpus, recoded, matches, len(strings))
    units = _in_capitals(_group(corpus, strings, counts, dropped, rules), capitals)
    matches = matches._replace(which=units.of_form[matches.which])
    return units, Cleaned(corpus, units.of_form[recoded], matches)


def _with_acronyms(
    matches: Matches, forms: _Forms, spared: set[Words], merged: dict[Words, int]
) -> tuple[Matches, list[int]]:
    """Add the acronyms outside phrases as matches of one token, and give their own forms."""
    corpus = forms.corpus
    at = acronyms(corpus)
    at = at[~np.isin(at, ranges(matches.starts, matches.lengths))]
    distinct, which = np.unique(corpus.words_at(at), return_inverse=True)
    words = [(word,) for word in corpus.word_array.take(distinct).to_pylist()]
    own = {word: forms.number(word, apart=True) for word in words if word in spared}
    numbers = np.array([(own | merged).get(word, -1) for word in words], np.int32)[which]
    return _with_tokens(matches, at[numbers >= 0], numbers[numbers >= 0]), list(own.values())


def _foreign_stop_words(corpus: Corpus, rules: TermRules) -> Ints:
    """The tokens that are stop words of their own row's language, unless the list is the user's."""
    found: list[Ints] = [np.empty(0, np.int32)]
    if has_usual_stop_words(rules):
        for language, (rows, part) in corpus.parts.items():
            listed = pa.array(languages.stop_words(language), pa.large_string())
            at = positions_of(part.ids, np.asarray(pc.is_in(part.word_array, listed))[part.fold])
            found.append(corpus.positions_from(rows, part, at))
    return np.concatenate(found)


def _with_tokens(matches: Matches, at: Ints, forms: Ints | int) -> Matches:
    """Add some tokens as matches of their own, where they are outside the others."""
    if not len(at):
        return matches
    found = Matches(at, np.ones(len(at), np.int64), np.full(len(at), forms, np.int32))
    outside = ~np.isin(at, ranges(matches.starts, matches.lengths))
    both = Matches.join([matches, found.take(outside)])
    return both.take(np.argsort(both.starts, kind="stable"))


def _in_capitals(units: Units, forms: list[int]) -> Units:
    if not forms:
        return units
    chosen = np.isin(np.arange(len(units.labels)), units.of_form[forms])
    chosen[chosen] = pc.is_in(units.labels.filter(chosen), units.forms.take(forms))
    capitals = pc.utf8_upper(units.labels.filter(chosen))
    return replace(units, labels=pc.replace_with_mask(units.labels, chosen, capitals))


def _never_terms(corpus: Corpus, rules: TermRules, fitted: pa.Array | None) -> Bools:
    """Whether each word is left out for what it is, whatever the stop list says."""
    hidden = np.array(pc.utf8_length(corpus.word_array)) > LONGEST_TERM
    if not rules.keep_private:
        hidden |= corpus.kinds == PRIVATE
    if not rules.keep_links:
        links = np.flatnonzero(corpus.kinds == LINK)
        links = links[np.asarray(pc.match_substring_regex(corpus.word_array.take(links), _ADDRESS))]
        if len(links) and (retweet := corpus.word_id("rt")) >= 0:
            links = np.append(links, retweet)
        stubs = np.array([*map(corpus.word_id, LINK_STUBS)])
        links = np.append(links, stubs[stubs >= 0])
        if fitted is not None:
            links = links[~np.asarray(pc.is_in(corpus.word_array.take(links), fitted))]
        hidden[links] = True
    return hidden


def _joined(phrases: list[tuple[str, ...]]) -> pa.Array:
    return pa.array([" ".join(words) for words in phrases], pa.large_string())


def _count_forms(corpus: Corpus, recoded: Ints, phrases: Matches, size: int) -> Ints:
    inside = recoded[corpus.words_at(ranges(phrases.starts, phrases.lengths))]
    counts: Ints = np.bincount(recoded, corpus.word_counts, size).astype(np.int64)
    counts += np.bincount(phrases.which, minlength=size) - np.bincount(inside, minlength=size)
    return counts


def _group(
    corpus: Corpus, forms: pa.Array, counts: Ints, dropped: Bools, rules: TermRules
) -> Units:
    """Gather the forms that share a stem into one unit. They start with the corpus's words."""
    kept = np.flatnonzero((counts > 0) & ~dropped)
    keys = stems = spellings = forms.take(kept)
    if rules.stemming != "none":
        lemmas, n_words = rules.stemming == "lemma", np.searchsorted(kept, len(corpus.kinds))
        added = stems_of(spellings[n_words:], rules.language, lemmas)
        listed = _joined([words_of(word, rules.language) for word in rules.unstemmed])
        spared = np.asarray(pc.is_in(spellings, listed))
        stems = pa.concat_arrays([word_stems(corpus, kept[:n_words], lemmas), added])
        stems = pc.replace_with_mask(stems, spared, spellings.filter(spared))
        keys = suffixed(stems, spared, UNSTEMMED)
    order = sorted_order(keys, rarity=-counts[kept], spelling=spellings)
    keys = keys.take(order)
    leads = np.ones(len(kept), bool)
    leads[1:] = pc.not_equal(keys[1:], keys[:-1])
    of_form = np.full(len(forms), -1, np.int32)
    of_form[kept[order]] = np.cumsum(leads) - 1
    keys = keys.filter(leads)
    if rules.stemming == "none":
        return Units(keys, keys, keys, forms, of_form)
    commonest, stems = spellings.take(order[leads]), stems.take(order[leads])
    merged = np.diff(np.flatnonzero(leads), append=len(leads)) > 1
    if rules.stemming == "combine":
        stems = pc.if_else(merged, stems, commonest)
    return Units(keys, suffixed(commonest, merged, MERGED), stems, forms, of_form)
