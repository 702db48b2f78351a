"""Candidates that cannot be told apart, and are therefore fitted as one."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from termlens.core.arrays import Floats, Ints
from termlens.drivers.sparse_design import Columns

COLLINEAR = 0.95
MOST_COMPARED = 2000  # the commonest columns; among the rest only exact copies are found


def collinear_groups(columns: Columns, weights: Floats) -> tuple[Ints, Floats]:
    """A group number for each column, shared by those that always or nearly always go together.

    The commonest columns have the lowest numbers. A column and its opposite are collinear too;
    the second array is -1 for one side, else 1.
    """
    probe = np.random.default_rng(0).random(columns.n_rows)
    same = pd.factorize(columns.sums(probe))[0]
    leads = np.unique(same, return_index=True)[1]
    compared = leads[np.argsort(-columns.sizes[leads], kind="stable")[:MOST_COMPARED]]
    correlations = columns.take(compared).correlations(weights)
    close = np.flatnonzero((correlations > COLLINEAR) | (correlations < -COLLINEAR))
    left, right = np.divmod(close, len(compared))
    ends = np.append(leads[same], compared[left]), np.append(np.arange(len(same)), compared[right])
    links = sparse.coo_array((np.ones(len(ends[0])), ends), (len(same), len(same)))
    groups: Ints = connected_components(links, directed=False)[1]
    by_place = np.argsort(compared)
    _, first, group_at = np.unique(groups[compared[by_place]], True, True)
    signs = np.ones(len(same))
    signs[compared[by_place[correlations[by_place[first[group_at]], by_place] < 0]]] = -1
    ranked = np.empty_like(groups)
    ranked[columns.commonest_first] = pd.factorize(groups[columns.commonest_first])[0]
    return ranked, signs[leads[same]]
