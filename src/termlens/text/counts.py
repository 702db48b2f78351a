"""How often each term stands in each document, and where."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from termlens.core.arrays import Ints, count_ids, gather, offsets_of, side_by_side
from termlens.core.errors import InputError
from termlens.core.tallies import Found, count_by_column, count_by_row
from termlens.text.cleaning import MERGED, Cleaned, Occurrences, Units, all_stop_words, clean
from termlens.text.corpus import Corpus, as_corpus
from termlens.text.grams import MARKERS, Layer, layers
from termlens.text.languages import reducer
from termlens.text.matching import positions_of
from termlens.text.merges import Words, final_targets
from termlens.text.rules import TermRules
from termlens.text.tokens import words_of
from termlens.text.vocabulary import FITTED_WEIGHTINGS, Vocabulary, term_weights, weigh


@dataclass(frozen=True, eq=False)
class TermCounts:
    """A corpus counted in a vocabulary's columns.

    ``text`` has the units and ``longer`` the occurrences of the other terms; ``columns`` is the
    column of each of those, units first, or -1 if it has none. The counting is done on first use.
    """

    corpus: Corpus
    vocabulary: Vocabulary
    units: Units
    text: Cleaned
    longer: tuple[Occurrences, ...]
    columns: Ints

    @property
    def _found(self) -> tuple[Occurrences, ...]:
        return self.text.located, *self.longer

    @cached_property
    def layers(self) -> tuple[Occurrences, ...]:
        """The occurrences of the terms of each length, with columns as ids."""
        return tuple(replace(layer, ids=gather(self.columns, layer.ids)) for layer in self._found)

    @property
    def cleaned(self) -> Occurrences:
        """The text as words and declared phrases."""
        return self.layers[0]

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Plain counts, documents by terms."""
        return count_by_row(self._in_columns(), len(self.vocabulary))

    @property
    def totals(self) -> Ints:
        """How often each term occurs."""
        return self._sums[0]

    @property
    def n_documents(self) -> Ints:
        """How many documents have each term."""
        return self._sums[1]

    @cached_property
    def _sums(self) -> tuple[Ints, Ints]:
        if "matrix" in vars(self):
            matrix = self.matrix
            return side_by_side(
                lambda: (np.ones(matrix.shape[0], matrix.dtype) @ matrix).astype(np.int64),
                lambda: count_ids(matrix.indices, matrix.shape[1]),
            )
        return count_by_column(self._in_columns(), len(self.vocabulary))

    def _in_columns(self) -> list[Found]:
        def of(layer: Occurrences) -> Found:
            return lambda part: self.columns.take(layer.ids[part]), layer.offsets

        words = self.text.renumbered(self.columns[: len(self.units.keys)])
        return [(words.units_in, self.corpus.offsets), *map(of, self.longer)]

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each column: ``term``, ``stem``, ``count`` and ``documents``."""
        return terms_table(self.vocabulary, self.totals, self.n_documents)

    def weighted(self) -> sparse.csr_array:
        return weigh(self.matrix, self.vocabulary, np.diff(self.corpus.offsets))

    def occurrences(self, columns: int | Ints) -> Occurrences:
        """Every place where one term, or any of several, stands."""
        wanted = np.zeros(len(self.vocabulary) + 1, bool)
        wanted[columns] = True
        found = []
        for layer in self._found:
            at = positions_of(layer.ids, wanted[self.columns])
            rows = np.searchsorted(layer.offsets, at, "right") - 1
            found.append(
                np.stack([self.columns[layer.ids[at]], layer.first[at], layer.last[at], rows])
            )
        table = np.hstack(found)
        ids, first, last, rows = table[:, np.lexsort(table[[1, 3]])] if len(found) > 1 else table
        return Occurrences(
            ids, first, last, offsets_of(np.bincount(rows, minlength=len(self.corpus)))
        )

    def column(self, term: str) -> int:
        """The column of a term, given its label or any of its spellings; -1 if there is none."""
        column: int = pc.index(self.vocabulary.labels, term).as_py()
        if column >= 0:
            return column
        words = words_of(term.replace(MERGED, ""), self.corpus.language)
        if (whole := self.unit(words)) >= 0:
            # A stem that has one form in the text merges nothing: "universe" is not "university".
            forms = self.units.forms.filter(self.units.of_form == whole).to_pylist()
            is_it = len(forms) > 1 or " ".join(self._targets.get(words, words)) in forms
            return int(self.columns[whole]) if is_it else -1
        units = [self.unit((word,)) for word in words]
        if len(units) < 2 or min(units) < 0:
            return -1
        key = " ".join(self.units.keys.take(units).to_pylist())
        return int(pc.index(self.vocabulary.keys, key).as_py())

    def forms(self, column: int) -> list[str]:
        """The spellings, after recoding, that are counted under a word or a declared phrase."""
        of_form = np.append(self.columns, -1)[self.units.of_form]
        return sorted(self.units.forms.filter(of_form == column).to_pylist())

    def written(self, column: int) -> list[str]:
        """As ``forms``, but as the text has them, before any recoding."""
        units = np.flatnonzero(self.columns[: len(self.units.keys)] == column)
        return [each for unit in units.tolist() for each in self.text.written(unit)]

    def unit(self, words: Words) -> int:
        """The unit that a word or phrase is counted under, or would be if the text had it."""
        units, rules = self.units, self.vocabulary.rules
        form = " ".join(self._targets.get(words, words))
        alike = np.flatnonzero(pc.equal(units.forms, form))
        if (unit := units.of_form[alike].max(initial=-1)) >= 0:
            return int(unit)
        if rules.stemming == "none" or not form or form in all_stop_words(rules):
            return -1
        stem = reducer(rules.language, rules.stemming == "lemma")(form)
        return int(pc.index(units.keys, stem).as_py())

    @cached_property
    def _targets(self) -> dict[Words, Words]:
        return final_targets(self.vocabulary.rules)

    def take(self, columns: Ints) -> "TermCounts":
        """The same counts in only some of the columns."""
        part = self._placed(columns, np.arange(len(columns)), self.vocabulary.take(columns))
        if "_sums" in vars(self):
            vars(part)["_sums"] = self.totals[columns], self.n_documents[columns]
        return part

    def _placed(self, columns: Ints, places: Ints, vocabulary: Vocabulary) -> "TermCounts":
        """The counts in another vocabulary, where some ``columns`` of this one have ``places``."""
        moved = np.full(len(self.vocabulary) + 1, -1, np.int32)
        moved[columns] = places
        return replace(self, vocabulary=vocabulary, columns=moved[self.columns])


def count_terms(corpus: Corpus, rules: TermRules | Vocabulary) -> TermCounts:
    """Fit a vocabulary under some rules, or count in the columns of one already fitted."""
    if isinstance(rules, Vocabulary):
        counts = _count_all(corpus, rules.rules, rules.keys)
        here = pc.index_in(rules.keys, counts.vocabulary.keys).fill_null(-1).to_numpy()
        return counts._placed(here[here >= 0], np.flatnonzero(here >= 0), rules)
    counts = _count_all(corpus, rules)
    if len(columns := _within_limits(counts, rules)) < len(counts.vocabulary):
        counts = counts.take(columns)
    if not len(columns):
        raise _no_terms(corpus, rules, len(counts.units.keys))
    if rules.weighting not in FITTED_WEIGHTINGS:
        return counts
    weights = term_weights(counts.matrix, rules.weighting)
    weighted = replace(counts, vocabulary=replace(counts.vocabulary, weights=weights))
    vars(weighted)["matrix"] = counts.matrix
    return weighted


def terms_table(vocabulary: Vocabulary, totals: Ints, n_documents: Ints) -> pd.DataFrame:
    columns = {"term": vocabulary.labels, "stem": vocabulary.stems}
    table: pd.DataFrame = pa.table(
        columns | {"count": totals, "documents": n_documents}
    ).to_pandas()
    return table


def _count_all(corpus: Corpus, rules: TermRules, fitted: pa.Array | None = None) -> TermCounts:
    units, cleaned = clean(as_corpus(corpus, rules.language), rules, fitted)
    has_longer = rules.ngrams > 1 or rules.markers
    stack = list(layers(corpus, cleaned.located, len(units.keys), rules)) if has_longer else []

    def names(unit_names: pa.Array) -> pa.Array:
        return pa.concat_arrays([unit_names, *(layer.names(unit_names) for layer in stack)])

    if units.labels is units.keys:
        keys = labels = stems = names(units.keys)
    else:
        keys, labels = side_by_side(lambda: names(units.keys), lambda: names(units.labels))
        stems = keys if units.stems is units.keys else names(units.stems)
    longer, start = [], len(units.keys)
    for layer in stack:
        longer.append(replace(layer.found, ids=layer.found.ids + start))
        start += len(layer.parts)
    if (first := _first_alike(keys, units, stack)) is not None:
        is_first = first == np.arange(len(keys))
        leads, same = np.flatnonzero(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[first]
        keys, labels, stems = (strings.take(leads) for strings in (keys, labels, stems))
        longer = [replace(layer, ids=gather(same, layer.ids)) for layer in longer]
    vocabulary = Vocabulary(rules, keys, labels, stems, np.ones(len(keys)))
    columns = np.arange(len(keys), dtype=np.int32)
    return TermCounts(corpus, vocabulary, units, cleaned, tuple(longer), columns)


def _first_alike(keys: pa.Array, units: Units, stack: list[Layer]) -> Ints | None:
    """The first term with each term's key, or None if all differ.

    A declared phrase and a run of its words can be spelled alike, and are then one term.
    """
    if not stack or not (is_phrase := np.asarray(pc.match_substring(units.keys, " "))).any():
        return None
    in_part = np.append(is_phrase, np.zeros(len(MARKERS), bool))
    has_phrase = np.concatenate([is_phrase, *(in_part[layer.parts].any(axis=1) for layer in stack)])
    alike = np.flatnonzero(pc.is_in(keys, keys.filter(has_phrase)))
    own = keys.take(alike)
    first = np.arange(len(keys))
    first[alike] = alike[pc.index_in(own, own).to_numpy()]
    return first if (first[alike] != alike).any() else None


def _within_limits(counts: TermCounts, rules: TermRules) -> Ints:
    least = rules.min_docs
    if isinstance(least, float):
        least = math.ceil(round(least * len(counts.corpus), 9))
    keep = np.ones(len(counts.vocabulary), bool)
    if least > 1:
        keep &= counts.n_documents >= least
    if rules.min_count > 1:
        keep &= counts.totals >= rules.min_count
    columns = np.flatnonzero(keep)
    if rules.max_terms is not None and len(columns) > rules.max_terms:
        columns = np.sort(
            columns[np.argsort(-counts.totals[columns], kind="stable")[: rules.max_terms]]
        )
    return columns


def _no_terms(corpus: Corpus, rules: TermRules, n_units: int) -> ValueError:
    if not len(corpus):
        return InputError(
            "texts has no rows, so there are no terms. Give at least one text.",
            "There are no documents here, so there are no terms.",
        )
    if not len(corpus.ids):
        return ValueError(
            "There are no terms: every text is empty or missing, or a non-answer. "
            "Choose a column that holds text."
        )
    if not n_units:
        fault = "No terms are left: every word is a stop word, a link, a mask or a private number."
        return InputError(
            f"{fault} Shorten the stop list, or pass stop_words=None.",
            f"{fault} Shorten the stop list in the Terms panel.",
        )
    return InputError(
        f"No terms are left: none meets min_docs={rules.min_docs} and min_count={rules.min_count} "
        f"in these {len(corpus):,} documents. Lower those limits.",
        f"No terms are left: none is common enough in these {len(corpus):,} documents. "
        "Lower “Fewest documents” under Term settings, in the Terms panel.",
    )
