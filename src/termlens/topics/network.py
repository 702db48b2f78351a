"""A word network: common terms, joined where they stand together more than chance would have it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from termlens.core.arrays import Bools, Floats, Ints
from termlens.text.counts import TermCounts
from termlens.topics.cooccurrence import commonest, cooccurrence_of, documents_with, pair_documents
from termlens.topics.settings import Measure

CANDIDATES = 3  # terms counted for each one drawn
LINKS_EACH = 3
LEAST_EVIDENCE = 10.83  # the log-likelihood ratio at p = 0.001
LAYOUT_ROUNDS, PARTING_ROUNDS = 300, 60
ROOM = np.array([0.135, 0.08])  # the width and height of a node and its label
ROOMY_NODES = 60  # with more, each gets less


@dataclass(frozen=True, eq=False)
class WordNetwork:
    """``columns`` are the terms, in so many ``documents``, at ``positions`` in the unit square.

    ``links`` has a row of two node numbers for each link, strongest first; ``together`` counts
    the documents in which the two stand within a window.
    """

    columns: Ints
    documents: Ints
    positions: Floats
    links: Ints
    together: Ints
    association: Floats


def word_network(
    counts: TermCounts,
    size: int,
    window: int,
    measure: Measure,
    rows: Bools | None = None,
    importance: Floats | None = None,
) -> WordNetwork:
    """``size`` terms that have a link in the marked ``rows``, each with its few strongest links.

    They are the commonest there, after weighting by ``importance``, such as a topic loading.
    """
    documents = documents_with(counts, rows)
    merit = documents if importance is None else np.sqrt(documents) * (importance + 1e-12)
    candidates = commonest(counts, merit, size * CANDIDATES)
    found = cooccurrence_of(counts, candidates, window, measure, rows)
    evidence = replace(found, measure="log_likelihood").association.toarray()
    # A few short texts cannot reach the usual bar, and are shown as they are.
    linked = evidence >= (LEAST_EVIDENCE if (evidence >= LEAST_EVIDENCE).any() else 1e-9)
    nodes = np.flatnonzero(linked.any(axis=1))[:size]
    strength = np.where(linked, found.association.toarray(), 0)[np.ix_(nodes, nodes)]
    kept = np.zeros(strength.shape, bool)
    np.put_along_axis(kept, np.argsort(-strength, kind="stable")[:, :LINKS_EACH], True, axis=1)
    kept = (kept | kept.T) & (strength > 0)
    joined = kept.any(axis=1)
    both = np.ix_(joined, joined)
    nodes, kept, strength = nodes[joined], kept[both], strength[both]
    one, other = np.nonzero(np.triu(kept))
    order = np.argsort(-strength[one, other], kind="stable")
    one, other = one[order], other[order]
    columns, links = candidates[nodes], np.column_stack([one, other])
    together = pair_documents(counts, columns[links], window, rows)
    return WordNetwork(
        columns, documents[columns], lay_out(kept), links, together, strength[one, other]
    )


def lay_out(linked: Bools) -> Floats:
    """Positions whose distances follow the number of steps between nodes (stress majorisation)."""
    from scipy.sparse.csgraph import shortest_path

    if not len(linked):
        return np.empty((0, 2))
    steps = shortest_path(sparse.csr_array(linked), unweighted=True)
    steps = np.minimum(steps, steps[np.isfinite(steps)].max() + 1) ** 0.75
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    squares = steps**2 - (steps**2).mean(axis=0)
    positions = np.linalg.eigh(squares - squares.mean(axis=1, keepdims=True))[1][:, :2]
    positions = positions + np.random.default_rng(0).normal(0, 1e-3, positions.shape)
    for _ in range(LAYOUT_ROUNDS):
        pull = weights * steps / np.linalg.norm(positions[:, None] - positions, axis=2).clip(1e-9)
        positions = solve @ (np.diag(pull.sum(axis=1)) - pull) @ positions
    return _parted(_in_unit_square(positions))


def _parted(positions: Floats) -> Floats:
    """Nodes nudged apart until each has room for its label."""
    room = ROOM * min(1.0, np.sqrt(ROOMY_NODES / len(positions)))
    for _ in range(PARTING_ROUNDS):
        gaps = (positions[:, None] - positions) / room
        distances = np.linalg.norm(gaps, axis=2, keepdims=True).clip(1e-9)
        push = (gaps / distances * (1 - distances).clip(min=0)).sum(axis=1)
        positions = (positions + push * room / 4).clip(0, 1)
    return positions


def _in_unit_square(positions: Floats) -> Floats:
    placed: Floats = (positions - positions.min(axis=0)) / np.ptp(positions, axis=0).clip(1e-9)
    return placed
