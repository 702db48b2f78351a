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

    A column and its opposite are collinear too; the second array is -1 for one side, else 1.
    """
    probe = np.random.default_rng(0).random(columns.n_rows)
    same = pd.factorize(columns.sums(probe))[0]
    leads = np.unique(same, return_index=True)[1]
    compared = np.sort(leads[np.argsort(-columns.sizes[leads], kind="stable")[:MOST_COMPARED]])
    common = columns if len(compared) == columns.n_columns else columns.take(compared)
    correlations = common.correlations(weights)
    left, right = np.nonzero((correlations > COLLINEAR) | (correlations < -COLLINEAR))
    ends = np.append(leads[same], compared[left]), np.append(np.arange(len(same)), compared[right])
    links = sparse.coo_array((np.ones(len(ends[0])), ends), (len(same), len(same)))
    groups: Ints = connected_components(links, directed=False)[1]
    _, first, group_at = np.unique(groups[compared], return_index=True, return_inverse=True)
    signs = np.ones(len(same))
    signs[compared[correlations[first[group_at], np.arange(len(compared))] < 0]] = -1
    return groups, signs[leads[same]]
