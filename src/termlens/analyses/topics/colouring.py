"""What the points of a topic map can be coloured by."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.analyses.compare.columns import column_dates
from termlens.analyses.sentiment.results import scores_or_blank
from termlens.analyses.topics.results import clusters, fitted, term_clusters, topics
from termlens.compare.grouping import groups_of
from termlens.core.arrays import Floats, Ints, divide
from termlens.core.matrices import presence
from termlens.engine.basics import numbers, weights
from termlens.engine.cache import Snapshot, derived
from termlens.topics.settings import Items

COLUMN = "column:"  # before the name of one of the table's columns
OWN = {"topic": "Main topic", "cluster": "Cluster", "sentiment": "Sentiment"}
MOST_LEVELS = 16  # as many as the legend has room for


@dataclass(frozen=True, eq=False)
class Levels:
    """Each point's place in ``names``, or -1 for the points that ``rest`` names."""

    codes: Ints
    names: list[str]
    rest: str


@dataclass(frozen=True, eq=False)
class Scale:
    """A number for each point, or NaN. A ``signed`` one has its middle at 0."""

    values: Floats
    name: str
    signed: bool = False


def choices(now: Snapshot) -> dict[str, str]:
    columns = now.state.table.named("category", "number", "date")
    return OWN | {COLUMN + name: name for name in columns}


@derived
def colouring(now: Snapshot, of: Items, by: str) -> Levels | Scale:
    found = fitted(now)
    if by == "topic":
        codes = found.members if of == "documents" else found.model.loadings.argmax(axis=1)
        return Levels(codes, topics(now).names, "No main topic")
    if by == "cluster":
        grouped = clusters(now) if of == "documents" else term_clusters(now)
        return Levels(grouped.members, grouped.names, "No terms")
    if by == "sentiment":
        of_rows: Levels | Scale = Scale(scores_or_blank(now), OWN[by], signed=True)
    else:
        of_rows = _of_column(now, by.removeprefix(COLUMN))
    if of == "documents":
        return of_rows
    given = weights(now)
    each = np.ones(len(found.scores)) if given is None else given
    return _of_terms(of_rows, presence(found.counts.matrix).T, each)


def _of_column(now: Snapshot, name: str) -> Levels | Scale:
    column, kind = now.state.table.column(name), now.state.table.kinds[name]
    if kind == "date":
        dates = pd.DatetimeIndex(column_dates(now, name).values)
        return Scale(np.asarray(dates.year + (dates.day_of_year - 1) / 366, float), name)
    if kind == "number" and column.nunique() > 2:
        values = numbers(now, name)
        return Scale(np.where(np.isfinite(values), values, np.nan), name)
    groups = groups_of(column)
    largest = groups.largest(MOST_LEVELS)
    rest = "Other or missing" if len(groups) > MOST_LEVELS else "Missing"
    return Levels(largest.codes, list(map(str, largest.labels)), rest)


def _of_terms(of_rows: Levels | Scale, having: sparse.csc_array, each: Floats) -> Levels | Scale:
    """A term takes the mean of its documents, or the level that they most exceed their share of.

    ``each`` is the weight of each document.
    """
    if isinstance(of_rows, Scale):
        known = each * np.isfinite(of_rows.values)
        values = known * np.nan_to_num(of_rows.values)
        means = divide(having @ values, having @ known)
        if of_rows.signed and known.any():  # else every term of a complaint looks alike
            return Scale(means - values.sum() / known.sum(), f"{of_rows.name} less its mean", True)
        return Scale(means, of_rows.name)
    levels = len(of_rows.names) + 1
    seen = np.column_stack(
        [having @ (each * (of_rows.codes == code - 1)) for code in range(levels)]
    )
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / max(seen.sum(), 1)
    excess = np.where(expected > 0, divide(seen - expected, np.sqrt(expected)), -np.inf)
    return Levels(excess.argmax(axis=1) - 1, of_rows.names, of_rows.rest)
