"""Regression trees on a design's direct variables, gathered into plain arrays."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from termlens.coding.scorers import Trees, loop_cells
from termlens.coding.variables import Design, rounded
from termlens.core.arrays import Floats, Ints


class Tree(NamedTuple):
    """``splits`` has each split's variable and two children, numbered as in ``Trees``.

    ``leaf_of`` is each answer's leaf, and ``means`` each leaf's mean of the targets.
    """

    splits: Ints
    thresholds: Floats
    leaf_of: Ints
    means: Floats


class Forest:
    """Grows the trees that scikit-learn would, many times faster.

    Its columns are sorted once for all trees, and an answer costs as much as it has codes rather
    than as much as there are. ``gains`` has each direct variable's gain for each code so far.
    """

    def __init__(self, design: Design, n_codes: int, seed: int) -> None:
        matrix = design.direct.tocsc()
        order = _largest_first(matrix)
        self._columns = loop_cells(matrix.indptr, matrix.indices[order], matrix.data[order])
        self.gains = np.zeros((matrix.shape[1], n_codes))
        self.random = np.random.default_rng(seed)
        self._trees: list[tuple[Tree, Floats]] = []

    def grow(self, targets: sparse.csr_array, weights: Ints, leaves: int, n_tried: int) -> Tree:
        """A tree of so many ``leaves`` at most. Each split is the best of ``n_tried`` variables."""
        from termlens.coding.tree_loops import grow_tree

        leaf_of, sums = np.zeros(len(weights), np.int16), np.zeros((leaves, targets.shape[1] + 2))
        splits, thresholds = np.zeros((leaves - 1, 3), np.int64), np.zeros(leaves - 1)
        cells = loop_cells(targets.indptr, targets.indices, targets.data)
        seed = int(self.random.integers(2**63))
        filled = leaf_of, sums, splits, thresholds, self.gains
        n = grow_tree(self._columns, cells, weights.astype(float), n_tried, seed, *filled)
        return Tree(splits[: n - 1], thresholds[: n - 1], leaf_of, sums[:n, :-2] / sums[:n, -1:])

    def add(self, tree: Tree, values: Floats) -> None:
        """Keep a tree, with these values at its leaves."""
        self._trees.append((tree, values))

    def trees(self, votes: bool) -> Trees:
        trees, values = zip(*self._trees, strict=True)
        sizes = np.array([len(tree.splits) for tree in trees])
        first_split = np.cumsum(sizes) - sizes
        first_leaf = first_split + np.arange(len(trees))
        variable, *children = np.concatenate([tree.splits for tree in trees]).T
        left, right = (
            np.where(each < 0, each - first_leaf.repeat(sizes), each + first_split.repeat(sizes))
            for each in children
        )
        roots = np.where(sizes, first_split, -1 - first_leaf)
        thresholds = np.concatenate([tree.thresholds for tree in trees])
        leaves = rounded(np.concatenate(values))
        return Trees(roots, variable.copy(), thresholds, left, right, leaves, votes)


def _largest_first(matrix: sparse.csc_array) -> Ints:
    """The order of the cells that sorts each column, from one sort of integers."""
    bits = matrix.data.astype(np.float32, copy=False).view(np.int32).astype(np.int64)
    columns = np.repeat(np.arange(matrix.shape[1]), np.diff(matrix.indptr))
    return np.argsort((columns << 33) - np.where(bits < 0, -(bits & 0x7FFFFFFF), bits))
