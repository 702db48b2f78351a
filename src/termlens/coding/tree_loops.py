"""Grow decision trees, and send answers down them, in compiled code."""

from typing import Any

import numpy as np

from termlens.core.arrays import Floats, Ints
from termlens.core.compiling import compiled

LEAST_GAIN = 1e-7
MULTIPLIER, INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)  # Knuth's
HALF = np.uint64(32)

Cells = tuple[Ints, Ints, Floats]  # a sparse matrix's indptr, indices and data


@compiled()
def grow_tree(
    columns: Cells,
    targets: Cells,
    weights: Floats,
    n_tried: int,
    seed: int,
    leaf_of: Ints,
    sums: Floats,
    splits: Ints,
    thresholds: Floats,
    gains: Floats,
) -> int:
    """Split the leaf that gains most in squared error, until ``sums`` has no row for another.

    ``columns`` is a CSC matrix with each column's largest values first, and ``targets`` is CSR.
    The arguments from ``leaf_of`` on start as zeros and are filled in: each answer's leaf; each
    leaf's sums of the targets, of their squares and of the weights; each split's variable and two
    children; its threshold; and each variable's gain for each code. Returns the number of leaves.
    """
    starts, rows, values = columns
    n_codes, most = sums.shape[1] - 2, len(sums)
    order, scratch = np.arange(len(starts) - 1), np.zeros(n_codes)
    # Until a leaf is searched, its variable is -1 and its gain is the most that it could be.
    best, cuts, variables, parents = (
        np.zeros(most),
        np.zeros(most),
        np.arange(most),
        np.arange(most),
    )
    for row in range(len(weights)):
        if weights[row]:
            _add(targets, np.uint32(row), weights[row], sums[0])
        else:
            leaf_of[row] = -1
    best[0], variables[0] = _error(sums[0]), -1
    random, new = np.uint64(seed), 1
    while new < most:
        leaf: Any = np.int64(0)  # a plain 0 would compile each function below twice
        for other in range(new):
            if best[other] > best[leaf]:
                leaf = other
        if best[leaf] < LEAST_GAIN:
            break
        if variables[leaf] < 0:
            best[leaf], variables[leaf], cuts[leaf], random = _best_split(
                columns,
                targets,
                weights,
                leaf_of,
                leaf,
                sums[leaf],
                order,
                n_tried,
                random,
                scratch,
            )
            continue
        column, split, left, right = variables[leaf], new - 1, sums[leaf], sums[new]
        for cell in range(starts[column], starts[column + 1]):
            if values[cell] > cuts[leaf] and leaf_of[rows[cell]] == leaf:
                leaf_of[rows[cell]] = new
                _add(targets, rows[cell], weights[rows[cell]], right)
        for code in range(n_codes):
            both, part = left[code], right[code]
            rest = (both - part) * (both - part) / (left[-1] - right[-1])
            gains[column, code] += part * part / right[-1] + rest - both * both / left[-1]
        for place in range(n_codes + 2):
            left[place] -= right[place]
        if split:
            splits[parents[leaf], 1 if splits[parents[leaf], 1] == -1 - leaf else 2] = split
        splits[split, 0], splits[split, 1], splits[split, 2] = column, -1 - leaf, -1 - new
        thresholds[split], parents[leaf], parents[new] = cuts[leaf], split, split
        best[leaf], variables[leaf], best[new], variables[new] = _error(left), -1, _error(right), -1
        new += 1
    return new


@compiled()
def _best_split(
    columns: Cells,
    targets: Cells,
    weights: Floats,
    leaf_of: Ints,
    leaf: int,
    sums: Floats,
    order: Ints,
    n_tried: int,
    random: np.uint64,
    right: Floats,
) -> tuple[float, int, float, np.uint64]:
    """Its gain, variable and threshold, and the next state of ``random``.

    It is the best of ``n_tried`` random columns, or of more until one varies within the leaf.
    """
    starts, rows, values = columns
    firsts, codes, amounts = targets
    whole, squares = sums[-1], (sums[-2] - _error(sums)) * sums[-1]
    best, variable, threshold = -1.0, 0, 0.0
    for tried in range(len(order)):
        if best >= 0 and tried >= n_tried:
            break
        random = random * MULTIPLIER + INCREMENT
        at = tried + np.int64((random >> HALF) * np.uint64(len(order) - tried) >> HALF)
        column = order[at]
        order[at], order[tried] = order[tried], column
        # Answers move to the right one by one. A last step stands for those that have 0.
        size = own = shared = last = 0.0
        cell, stop = starts[column], starts[column + 1]
        while True:
            while cell < stop and leaf_of[rows[np.uint64(cell)]] != leaf:
                cell += 1
            value = values[cell] if cell < stop else 0.0
            if 0 < size < whole and value < last:
                explained = own / size + (squares - 2 * shared + own) / (whole - size)
                if explained > best:
                    best, variable, threshold = explained, column, (value + last) / 2
            if cell == stop:
                break
            row = rows[cell]
            for each in range(np.uint64(firsts[row]), np.uint64(firsts[row + 1])):
                code, amount = codes[each], weights[row] * amounts[each]
                own += amount * (2 * right[code] + amount)
                shared += amount * sums[code]
                right[code] += amount
            size, last, cell = size + weights[row], value, cell + 1
        for place in range(len(right) if size else 0):
            right[place] = 0.0
    return best - squares / whole, variable, threshold, random


@compiled()
def _add(targets: Cells, row: np.uint32, weight: float, sums: Floats) -> None:
    firsts, codes, amounts = targets
    sums[-1] += weight
    for cell in range(firsts[row], firsts[row + 1]):
        sums[codes[cell]] += weight * amounts[cell]
        sums[-2] += weight * amounts[cell] * amounts[cell]


@compiled()
def _error(sums: Floats) -> float:
    """A leaf's squared error about its means."""
    squares = 0.0
    for code in range(len(sums) - 2):
        squares += sums[code] * sums[code]
    return float(sums[-2] - squares / sums[-1])


@compiled()
def sum_leaves(
    answers: Cells, tests: Cells, roots: Ints, left: Ints, right: Ints, values: Floats
) -> Floats:
    """The sum of the leaves that each row of a CSR matrix reaches.

    ``tests`` lists each variable's splits and thresholds, the lowest first. An answer lacks most
    terms, so it goes left a hundred times for each time it goes right. So only the splits on its
    own terms are tried, and it jumps to the first that it passes in each run of left turns.
    """
    (indptr, indices, data), (starts, splits, thresholds) = answers, tests
    total, never = np.zeros((len(indptr) - 1, values.shape[1])), len(left)
    ends, passed = np.arange(never), np.arange(never)  # each split's leftmost leaf names its run
    for split in range(never - 1, -1, -1):
        ends[split] = -1 - left[split] if left[split] < 0 else ends[left[split]]
    first = np.arange(len(values))
    for leaf in range(len(values)):
        first[leaf] = never
    for answer in range(len(total)):
        count = 0
        for cell in range(indptr[answer], indptr[answer + 1]):
            for test in range(starts[indices[cell]], starts[indices[cell] + 1]):
                if data[cell] <= thresholds[test]:
                    break
                run = passed[count] = ends[splits[test]]
                first[run], count = min(first[run], splits[test]), count + 1
        for node in roots:
            while node >= 0:
                split = first[ends[node]]
                node = right[split] if node <= split < never else -1 - ends[node]
            for code in range(values.shape[1]):
                total[answer, code] += values[-1 - node, code]
        for each in range(count):
            first[passed[each]] = never
    return total
