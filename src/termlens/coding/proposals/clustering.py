"""Themes as groups of vectors: many small clusters, merged until the wanted number is left.

k-means alone cuts a large theme into several of average size. Merging lets sizes differ.
"""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from termlens.core.arrays import Floats, Ints
from termlens.core.matrices import nearest_rows
from termlens.core.progress import report
from termlens.text.meaning.encoders import unit

MESSAGE = "Looking for themes…"
DIMENSIONS = 128
FEWEST_NEIGHBOURS, MOST_NEIGHBOURS = 2, 15
NEIGHBOUR_WEIGHT = 2.0  # of the neighbours' mean, beside a vector's own weight of 1
STRAY = 0.5  # of the usual cosine with neighbours, under which an answer is in no theme
WIDEST_GAP = 0.25  # below a usual cosine; it sets the limit where answers are close together
SIZE_POWER = 0.7  # Ward's method has 1, which evens out sizes; 0 ignores them
SPARE = 30  # small clusters, beyond two for each theme
BROAD_THEMES = 40  # or fewer; more are narrow ones
RUNS, REFINEMENTS = 6, 5
CHOSEN_FROM, MOST_CHOSEN = 3, 200
CLEAR = 0.4  # the silhouette of a theme that stands well apart
# What halving or doubling the usual number of themes has to gain in silhouette: a sum, and a share.
UNUSUAL, UNUSUAL_SHARE = 0.02, 0.1


def usual_number(answers: int) -> int:
    """How many themes a person would want for so many different answers, if none stand out."""
    return int(np.clip(np.sqrt(answers) / 4, 3, 20))


def least_cosine(usual: float, share: float) -> float:
    return max(share * usual, usual - WIDEST_GAP)


def reduced(vectors: Floats) -> Floats:
    """Centred unit rows on their leading principal components."""
    centred = vectors - vectors.mean(axis=0)
    return unit(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:])


def membership(labels: Ints, n: int, weights: Floats | None = None) -> sparse.csr_array:
    """Groups by rows. A label of -1 is in no group."""
    rows = np.flatnonzero(labels >= 0)
    values = np.ones(len(rows), np.float32) if weights is None else weights[rows]
    return sparse.csr_array((values, (labels[rows], rows)), (n, len(labels)))


def find_clusters(
    points: Floats, vectors: Floats, weights: Floats, n: int | None, least: int
) -> Ints:
    """Each unit row's cluster, or -1 for a stray. Every cluster weighs ``least`` or more.

    ``vectors`` are those that the points were made from, which show better what is a stray.
    """
    aim = n or int(np.clip(len(points) / 40, CHOSEN_FROM, MOST_CHOSEN))
    k = int(np.clip(len(points) / aim / 3, FEWEST_NEIGHBOURS, MOST_NEIGHBOURS))
    kept, smooth, labels = np.arange(len(points)), points, np.full(len(points), -1)
    if len(points) > 4 * max(k, aim):
        nearest = _neighbours(points, k)
        cosines = np.einsum("ij,ij->i", vectors, nearest @ vectors) / k
        # An answer that many people gave is a theme by itself.
        alone = weights >= least
        kept = np.flatnonzero((cosines >= least_cosine(np.median(cosines), STRAY)) | alone)
        for _ in range(2):
            pull = NEIGHBOUR_WEIGHT / k / weights[:, None]
            smooth = unit(smooth + pull * (nearest @ smooth))
    points, smooth, weights = points[kept], smooth[kept], weights[kept]
    if n is None:
        small = _small_clusters(smooth, weights, 2 * aim + SPARE, 0)
        found = _clearest(points, weights, small, _merged(smooth, weights, small, least))
        n = int(found.max()) + 1
    if n <= BROAD_THEMES:
        labels[kept] = _consensus(smooth, weights, n, least)
    else:
        labels[kept] = _refined(points, weights, _cut(smooth, weights, n, least, 0), least)
    return labels


def _cut(points: Floats, weights: Floats, n: int, least: int, seed: int) -> Ints:
    small = _small_clusters(points, weights, 2 * n + SPARE, seed)
    return next(each for each in _merged(points, weights, small, least) if each.max() < n)[small]


def _consensus(points: Floats, weights: Floats, n: int, least: int) -> Ints:
    """Broad themes can be cut in many ways, so keep together what several runs keep together."""
    runs = [np.eye(n, dtype=np.float32)[_cut(points, weights, n, least, s)] for s in range(RUNS)]
    small = _small_clusters(points, weights, 3 * (n + SPARE), RUNS)
    levels = _merged(unit(np.hstack(runs)), weights, small, least)
    return next(each for each in levels if each.max() < n)[small]


def _refined(points: Floats, weights: Floats, labels: Ints, least: int) -> Ints:
    """A few rounds of moving each point to its nearest centre, unless a cluster gets too small."""
    n = labels.max() + 1
    for _ in range(REFINEMENTS):
        moved = (points @ unit(membership(labels, n, weights) @ points).T).argmax(axis=1)
        if np.bincount(moved, weights, n).min() < least:
            break
        labels = moved
    return labels


def _neighbours(points: Floats, k: int) -> sparse.csr_array:
    """A 1 for each row's ``k`` nearest others."""
    columns = nearest_rows(points, k + 1, MESSAGE)[0][:, 1:].ravel()
    cells = np.ones(len(columns), np.float32), columns, np.arange(len(points) + 1) * k
    return sparse.csr_array(cells, (len(points), len(points)))


def _small_clusters(points: Floats, weights: Floats, n: int, seed: int) -> Ints:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    report(MESSAGE)
    n = min(n, len(points))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal points
        model = KMeans(n, n_init=1, max_iter=15, random_state=seed).fit(
            points, sample_weight=weights
        )
    return np.unique(model.labels_, return_inverse=True)[1]


def _merged(points: Floats, weights: Floats, labels: Ints, least: int) -> Iterator[Ints]:
    """The group of each cluster after each merge, once no group is too small."""
    n = labels.max() + 1
    members = membership(labels, n, weights)
    sums, sizes = members @ points, members.sum(axis=1)
    groups, live = np.arange(n), np.ones(n, bool)

    def costs_of(group: int) -> Floats:
        size = sizes * sizes[group] / (sizes + sizes[group])
        costs: Floats = (1 - centres @ centres[group]) * size**SIZE_POWER
        costs[~live] = costs[group] = np.inf
        return costs

    centres = unit(sums)
    costs = np.array([costs_of(group) for group in range(n)])
    for _ in range(n - 1):
        if not len(choices := np.flatnonzero(live & (sizes < least))):
            yield np.unique(groups, return_inverse=True)[1]
            choices = np.flatnonzero(live)
        row, into = divmod(int(costs[choices].argmin()), n)
        gone = choices[row]
        sums[into], sizes[into] = sums[into] + sums[gone], sizes[into] + sizes[gone]
        centres[into], groups[groups == gone], live[gone] = unit(sums[into]), into, False
        costs[into] = costs[:, into] = costs_of(into)
        costs[:, gone] = np.inf
    yield np.zeros(n, int)


def _clearest(points: Floats, weights: Floats, labels: Ints, levels: Iterator[Ints]) -> Ints:
    """The level with the best silhouette by cosine distance, favouring the usual number."""
    members = membership(labels, labels.max() + 1, weights)
    products, sizes = (members @ points) @ points.T, members.sum(axis=1)
    rows, best, chosen, last = np.arange(len(points)), -np.inf, labels * 0, np.inf
    usual = usual_number(len(points))
    for groups in levels:
        n = groups.max() + 1
        if n > min(MOST_CHOSEN, 0.93 * last) or n < 2:
            continue
        last, own, joined = n, groups[labels], membership(groups, n)
        sums, totals = joined @ products, joined @ sizes
        inside = 1 - (sums[own, rows] - 1) / (totals[own] - 1)
        sums[own, rows] = -np.inf
        outside = 1 - (sums / totals[:, None]).max(axis=0)
        widths = (outside - inside) / np.maximum(inside, outside).clip(min=1e-6)
        if n <= usual and (np.bincount(own, weights * widths) / totals).min() >= CLEAR:
            widths = np.ones(len(widths))  # joining themes that are all clear only seems clearer
        score = np.average(widths, weights=weights)
        score -= (UNUSUAL + UNUSUAL_SHARE * score) * abs(np.log2(n / usual))
        if score > best:
            best, chosen = score, own
    return chosen
