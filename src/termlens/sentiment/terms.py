"""The term that each scored phrase counts under, and the totals of those terms."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Floats, Ints, by_rows, distinct, divide, gather
from termlens.core.bases import base_fields, effective_size
from termlens.sentiment.entries import SENTIMENT, Entries
from termlens.sentiment.forms import index_in, strings
from termlens.sentiment.phrases import Phrases
from termlens.sentiment.rules import Rule
from termlens.text.corpus import Corpus
from termlens.text.matching import positions_of


class PhraseTerms(NamedTuple):
    """The ``numbers`` of some phrases among ``terms``, which begin with the lexicon's entries."""

    numbers: Ints
    terms: pa.Array


def name_phrases(corpus: Corpus, entries: Entries, phrases: Phrases) -> PhraseTerms:
    """A phrase goes by its entry, but "too" is named with its word."""
    kinds = phrases.kinds
    is_too = (kinds.rules & Rule.TOO.bit != 0) & (entries.kind[kinds.entry] != SENTIMENT)
    toos, numbers = positions_of(phrases.kind, is_too), gather(kinds.entry, phrases.kind)
    pairs, pair = np.unique(
        numbers[toos] * np.int64(len(corpus.kinds)) + corpus.words_at(phrases.at[toos] + 1),
        return_inverse=True,
    )
    too, word = np.divmod(pairs, max(len(corpus.kinds), 1))
    names = pc.binary_join_element_wise(
        entries.terms.take(too), corpus.word_array.take(word), strings([" "])[0]
    )
    # A name that is an entry already keeps that number. Only the few names need hashing.
    listed = index_in(entries.terms, names)
    number = np.full(len(names), -1)
    number[listed[listed >= 0]] = np.flatnonzero(listed >= 0)
    new = np.flatnonzero(number < 0)
    number[new] = len(entries.terms) + np.arange(len(new))
    numbers[toos] = number[pair]
    terms = pa.concat_arrays([entries.terms, names.take(new)])
    return PhraseTerms(numbers, terms)


def total_terms(
    entries: Entries,
    phrases: Phrases,
    named: PhraseTerms,
    offsets: Ints,
    rows: Ints,
    weights: Floats | None,
) -> pd.DataFrame:
    """A row for each term of some documents, whose phrases lie between ``offsets``."""
    size = len(named.terms)
    bits = size.bit_length()

    def total(rows: Ints, lengths: Ints, which: Ints) -> tuple[list[Any], Ints]:
        term = named.numbers.take(which).astype(np.intp)
        score = phrases.kinds.score.take(phrases.kind.take(which))
        key_type: Any = np.int32 if len(rows) << bits < 2**31 else np.int64  # int32 sorts faster
        row_keys = np.arange(len(rows), dtype=key_type) << bits
        cells = distinct(np.repeat(row_keys, lengths) | term.astype(key_type)).astype(np.intp)
        held = cells & (1 << bits) - 1
        count, documents = np.bincount(term, minlength=size), np.bincount(held, minlength=size)
        weighted = [count, documents, documents]
        if weights is not None:
            weight = weights.take(rows)
            of_phrase, of_cell = weight.repeat(lengths), weight.take(cells >> bits)
            score *= of_phrase
            pairs = ((term, of_phrase), (held, of_cell), (held, of_cell**2))
            weighted = [np.bincount(ids, values, size) for ids, values in pairs]
        last = np.full(size, -1)
        last[term] = which
        return [count, documents, np.bincount(term, score, size), *weighted], last

    sums, lasts = zip(*by_rows(total, offsets, rows), strict=True)
    last = reduce(np.maximum, lasts)
    totals = [reduce(np.add, column) for column in zip(*sums, strict=True)]
    used = np.flatnonzero(last >= 0)
    used = used[np.asarray(pc.sort_indices(named.terms.take(used)))]
    used = used[np.argsort(-totals[0][used], kind="stable")]
    count, documents, points, mass, base, squares = (each[used].astype(float) for each in totals)
    score = phrases.take(last[used]).base
    listed = np.flatnonzero(np.append(entries.kind == SENTIMENT, False).take(used, mode="clip"))
    score[listed] = entries.value[used[listed]]
    return pd.DataFrame(
        {
            "term": named.terms.take(used).to_pandas(),
            "score": score,
            "count": count.astype(int),
            "documents": documents.astype(int),
            "mean": divide(points, mass),
            "total": points,
            **base_fields(base, effective_size(base, squares)),
        }
    )
