"""The results that every part of the explorer starts from."""

from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.dependence import Repeats
from termlens.core.inputs import check_weights
from termlens.core.progress import report
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.language_settings import LANGUAGE
from termlens.tables.scales import Scale, read_scale
from termlens.text.corpus import Corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.repeats import repeats_of


@derived
def corpus(now: Snapshot) -> Corpus:
    """The current question's texts, with the table's index."""
    texts, language = now.state.table.column(now.state.text), now.state.language
    report(f"Reading {len(texts):,} texts…")
    return Corpus(texts, language, now.state.non_answers, LANGUAGE.part(now, "by_row"))


@derived
def has_text(now: Snapshot) -> Bools:
    """Rows with at least one word: the documents. The rest keep their rows and count apart."""
    filled: Bools = np.diff(corpus(now).offsets) > 0
    return filled


@derived
def term_counts(now: Snapshot) -> TermCounts:
    texts, rules = corpus(now), now.state.terms
    report("Counting terms…")
    return count_terms(texts, rules)


@derived
def weights(now: Snapshot) -> Floats | None:
    """Each row's survey weight, with a mean of 1; None when no column has that role."""
    if (name := now.state.weight) is None:
        return None
    column = now.state.table.column(name)
    return check_weights(column, column.index, f"The weight column {name!r}")


def unit_column(now: Snapshot) -> "pd.Series[Any] | None":
    """Whose row each is. With no unit, rows that share an id are one."""
    name = now.state.unit or now.state.id
    return None if name is None else now.state.table.column(name)


@derived
def repeats(now: Snapshot) -> Repeats:
    """The rows that are not separate evidence."""
    return repeats_of(corpus(now), unit_column(now))


@derived_many
def column_scale(now: Snapshot, name: str) -> Scale:
    return read_scale(now.state.table.column(name), name)


def numbers(now: Snapshot, name: str) -> Floats:
    """A column as floats, NaN where a cell is no number, no point of a scale, or no answer."""
    return column_scale(now, name).values


def rows_mask(now: Snapshot, rows: Ints) -> Bools:
    mask = np.zeros(len(now.state.table), bool)
    mask[rows] = True
    return mask


def rows_with(texts: Corpus, positions: Ints) -> Bools:
    """Whether each document holds any of some tokens."""
    mask = np.zeros(len(texts), bool)
    mask[texts.rows_of(positions)] = True
    return mask
