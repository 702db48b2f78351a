"""Clusters of documents or terms: Ward's method, and k-means from a Ward start for large sets."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Floats, Ints, blocks
from termlens.core.blas import sparing_cores
from termlens.core.inputs import check_choice, check_count
from termlens.core.matrices import presence
from termlens.core.progress import report

Method = Literal["auto", "ward", "kmeans"]

WARD_BY_DEFAULT = 4_000  # points; Ward's memory grows with their square
WARD_AT_MOST = 20_000
WARD_SAMPLE = 2_000
MOST_CLUSTERS = 500
MOST_ROUNDS = 50
SETTLED = 1e-3  # share of the points that still move when k-means stops
UNCLUSTERED = -1
NO_TERMS = "(no terms)"


@dataclass(frozen=True, eq=False)
class Partition:
    """Points in clusters that are numbered from 0, largest first.

    ``linkage`` is SciPy's matrix of every merge, under Ward's method only.
    """

    members: Ints
    centres: Floats
    linkage: Floats | None


@dataclass(frozen=True, eq=False)
class Clusters:
    """Clusters of texts or of terms, the largest first, from ``Topics.clusters``.

    Attributes
    ----------
    members : ndarray of int
        Each item's cluster, from 0; -1 for a text with no term.
    index : Index
        The texts' index, or the terms.
    names : list of str
        Each cluster's number, from 1, and leading terms.
    terms : list of list of str
        Up to ten distinctive terms for each.
    centres : ndarray of float
        Clusters by topics.
    linkage : ndarray of float or None
        Every merge, for ``scipy.cluster.hierarchy``. None under k-means.

    Examples
    --------
    >>> from termlens import find_topics
    >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
    >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
    >>> topics = find_topics(texts, 2)
    >>> topics.clusters(2)
    <Clusters of 7 items>
                  cluster  size
    1: late, parcel, lost     4
     2: staff, rude, slow     3
    """

    members: Ints
    index: pd.Index
    names: list[str]
    terms: list[list[str]]
    centres: Floats
    linkage: Floats | None

    def __repr__(self) -> str:
        table = self.table[["cluster", "size"]].to_string(index=False, max_rows=30)
        return f"<Clusters of {self.sizes.sum():,} items>\n{table}"

    @cached_property
    def sizes(self) -> Ints:
        """How many items each cluster has.

        Returns
        -------
        ndarray of int
            In the order of ``names``.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.clusters(2).sizes.tolist()
        [4, 3]
        """
        return np.bincount(self.members[self.members >= 0], minlength=len(self.names))

    @property
    def labels(self) -> pd.Series:
        """Each item's cluster, by name.

        Returns
        -------
        Series of category
            With the items' ``index``. A text with no term has "(no terms)".

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.clusters(2, of="terms").labels["parcel"]
        '1: parcel, late, lost'
        """
        names = self.names + [NO_TERMS] * bool((self.members == UNCLUSTERED).any())
        named = pd.Categorical.from_codes(self.members % len(names), pd.Index(names))
        return pd.Series(named, self.index, name="cluster")

    @property
    def table(self) -> pd.DataFrame:
        """Each cluster's size and terms.

        Returns
        -------
        DataFrame
            Largest first: the ``cluster``'s name, its ``size``, its ``share`` of the clustered
            items, and its distinctive ``terms``.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.clusters(2).table[["size", "terms"]]
           size               terms
        0     4  late, parcel, lost
        1     3   staff, rude, slow
        """
        return pd.DataFrame(
            {
                "cluster": self.names,
                "size": self.sizes,
                "share": self.sizes / max(self.sizes.sum(), 1),
                "terms": [", ".join(terms) for terms in self.terms],
            }
        )

    @cached_property
    def tree(self) -> Floats:
        """The dendrogram above the clusters, with them as its leaves.

        Returns
        -------
        ndarray of float
            A SciPy linkage matrix. A row is a merge: its two parts, Ward's height, and its
            leaves.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.clusters(2).tree.round(1).tolist()
        [[0.0, 1.0, 3.6, 2.0]]
        """
        centres, sizes = self.centres.copy(), self.sizes.clip(min=1).astype(float)
        nodes, leaves = np.arange(len(sizes)), np.ones(len(sizes))
        merges = np.empty((len(sizes) - 1, 4))
        for step in range(len(merges)):
            squares = (centres**2).sum(axis=1)
            gaps = (squares[:, None] + squares - 2 * centres @ centres.T).clip(min=0)
            costs = 2 * gaps / (1 / sizes[:, None] + 1 / sizes)
            costs[np.tril_indices(len(sizes))] = np.inf
            a, b = divmod(int(costs.argmin()), len(sizes))
            merges[step] = nodes[a], nodes[b], np.sqrt(costs[a, b]), leaves[a] + leaves[b]
            centres[a] = np.average(centres[[a, b]], axis=0, weights=sizes[[a, b]])
            sizes[a] += sizes[b]
            nodes[a], leaves[a] = len(self.names) + step, merges[step, 3]
            centres, sizes = np.delete(centres, b, axis=0), np.delete(sizes, b)
            nodes, leaves = np.delete(nodes, b), np.delete(leaves, b)
        return merges


@sparing_cores()
def partition(points: Floats, k: int, method: Method = "auto") -> Partition:
    """``k`` clusters of the rows of ``points``, or fewer if there are fewer distinct rows."""
    check_count("k", k)
    check_count("k", min(k, len(points)), most=MOST_CLUSTERS)
    check_choice("method", method, ("auto", "ward", "kmeans"))
    if method == "ward" and len(points) > WARD_AT_MOST:
        raise ValueError(
            f"method is 'ward', which takes up to {WARD_AT_MOST:,} items, but there are "
            f"{len(points):,}. Use method='kmeans'."
        )
    report("Clustering…", 0)
    if method == "ward" or (method == "auto" and len(points) <= WARD_BY_DEFAULT):
        members, linkage = _ward(points, k)
        centres = _centres(points, members)
    else:
        (members, centres), linkage = _k_means(points, k), None
    _, first, members, sizes = np.unique(
        members, return_index=True, return_inverse=True, return_counts=True
    )
    largest_first = np.lexsort([first, -sizes])
    return Partition(np.argsort(largest_first)[members], centres[largest_first], linkage)


def nearest_centres(points: Floats, centres: Floats) -> Ints:
    halves = (centres**2).sum(axis=1) / 2
    return np.concatenate(
        [(points[rows] @ centres.T - halves).argmax(axis=1) for rows in blocks(len(points), 8192)]
    )


def distinctive_terms(matrix: Any, members: Ints, n: int) -> list[Ints]:
    """For each cluster, up to ``n`` columns that are both common in it and rarer outside it."""
    membership = _membership(members)
    inside, sizes = membership @ presence(matrix), membership.sum(axis=1)
    overall = inside.sum(axis=0) / sizes.sum()
    chosen = []
    for start, stop, size in zip(inside.indptr, inside.indptr[1:], sizes, strict=False):
        columns, shares = inside.indices[start:stop], inside.data[start:stop] / size
        merit = shares * np.log(shares / overall[columns])
        best = np.lexsort([columns, -shares, -merit])[:n]
        chosen.append(columns[best[merit[best] >= 0]] if merit.max() >= 0 else columns[best])
    return chosen


def _ward(points: Floats, k: int) -> tuple[Ints, Floats]:
    from scipy.cluster import hierarchy

    if len(points) == 1:
        return np.zeros(1, int), np.empty((0, 4))
    linkage = hierarchy.linkage(points, "ward")
    # Points that differ only by rounding are never parted.
    apart = int(np.count_nonzero(linkage[:, 2] > 1e-9 * np.abs(points).max()))
    by_order = linkage.copy()
    by_order[:, 2] = np.arange(1, len(linkage) + 1)  # so that tied merges still give k clusters
    return hierarchy.fcluster(by_order, len(points) - min(k, apart + 1), "distance"), linkage


def _k_means(points: Floats, k: int) -> tuple[Ints, Floats]:
    """Each point's cluster, and the centres in use. Every point is with its nearest centre."""
    rng = np.random.default_rng(0)
    sample = points[rng.choice(len(points), min(len(points), WARD_SAMPLE), replace=False)]
    centres = _centres(sample, _ward(sample, k)[0])
    members = nearest_centres(points, centres)
    for done in range(MOST_ROUNDS):
        report("Clustering…", done / MOST_ROUNDS)
        centres = _centres(points, members)
        before, members = members, nearest_centres(points, centres)
        if np.mean(before != members) <= SETTLED:
            break
    return members, centres[np.unique(members)]


def _centres(points: Floats, members: Ints) -> Floats:
    """The mean of each cluster that has a member."""
    sizes = np.bincount(members)
    centres: Floats = (_membership(members) @ points)[sizes > 0] / sizes[sizes > 0, None]
    return centres


def _membership(members: Ints) -> Any:
    """Clusters by items, with a 1 for each member."""
    items = np.flatnonzero(members >= 0)
    shape = (members.max() + 1, len(members))
    return sparse.csr_array((np.ones(len(items)), (members[items], items)), shape)
