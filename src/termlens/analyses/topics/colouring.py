"""What the points of a topic map can be coloured by."""

import numpy as np
from scipy import sparse

from termlens.analyses.compare.columns import column_dates
from termlens.analyses.topics.results import fitted, term_clusters, topics
from termlens.charts.topics_map import Levels, Scale
from termlens.compare.grouping import groups_of
from termlens.core.arrays import Floats, divide
from termlens.core.matrices import presence
from termlens.engine.basics import numbers, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.variables import Number, Tags, find, items, variable, variables
from termlens.topics.settings import Items

COLUMN = "column:"  # before the name of one of the table's columns
MOST_LEVELS = 16  # as many as the legend has room for


def choices(now: Snapshot) -> dict[str, str]:
    found = {key: each.title for key, each in variables(now, Tags).items() if each.exclusive}
    found |= {key: each.title for key, each in variables(now, Number).items()}
    columns = now.state.table.named("category", "number", "date")
    return found | {COLUMN + name: name for name in columns}


@derived
def colouring(now: Snapshot, of: Items, by: str) -> Levels | Scale:
    found = fitted(now)
    if (of, by) == ("terms", "topic"):
        return Levels(found.model.loadings.argmax(axis=1), topics(now).numbered_names, "")
    if (of, by) == ("terms", "cluster"):
        return Levels(term_clusters(now).members, term_clusters(now).names, "")
    if by.startswith(COLUMN):
        of_rows = _of_column(now, by.removeprefix(COLUMN))
    elif (number := find(now, Number, by)) is not None:
        of_rows = Scale(number.values(now), number.title, number.signed)
    else:
        tagged = items(now, by)
        of_rows = Levels(tagged.members, tagged.names, variable(now, Tags, by).untagged)
    if of == "documents":
        return of_rows
    given = weights(now)
    each = np.ones(len(found.scores)) if given is None else given
    return _of_terms(of_rows, presence(found.counts.matrix).T, each)


def _of_column(now: Snapshot, name: str) -> Levels | Scale:
    column, kind = now.state.table.column(name), now.state.table.kinds[name]
    if kind == "date":
        days = (column_dates(now, name).values - np.datetime64(0, "s")) / np.timedelta64(1, "D")
        return Scale(days, name, dated=True)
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
        return Scale(means, of_rows.name, dated=of_rows.dated)
    levels = len(of_rows.names) + 1
    seen = np.column_stack(
        [having @ (each * (of_rows.codes == code - 1)) for code in range(levels)]
    )
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / max(seen.sum(), 1)
    excess = np.where(expected > 0, divide(seen - expected, np.sqrt(expected)), -np.inf)
    return Levels(excess.argmax(axis=1) - 1, of_rows.names, of_rows.rest)
