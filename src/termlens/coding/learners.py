"""The kinds of model. Each is fitted to a design, and says what each variable gained it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from termlens.coding.calibration import link
from termlens.coding.scorers import Neighbours, Scorer, Trees
from termlens.coding.variables import Design, rounded
from termlens.core.arrays import Bools, Floats
from termlens.core.matrices import directions

RIDGE = 0.6
SVM_RIDGE = 0.6  # 1 / (2 C)
TOLERANCE = 0.005
MOST_NEWTON_STEPS = 6
FOREST_TREES, FOREST_LEAVES = 50, 150
BOOSTING_ROUNDS, BOOSTING_LEAVES, BOOSTING_RATE = 50, 12, 0.25
BLEND_SLOPE = 8.0  # on this scale the linear scores count about twice the forest's log-odds
DIMENSIONS, MOST_POINTS = 40, 5_000


class Task(NamedTuple):
    """What a model learns from. ``pulse`` is called often, and raises if the work is cancelled."""

    design: Design
    given: Bools
    multiple: bool
    seed: int
    pulse: Callable[[], None]


class Fitted(NamedTuple):
    """``gains`` has a column a code, and a row for each direct variable, then for each word."""

    scorer: Scorer
    gains: Floats


def fit_linear(task: Task) -> Fitted:
    """Ridge regression on each code's 0/1 column."""
    targets = task.given.astype(np.float32)
    duals = _solve(task, targets, RIDGE, np.ones_like(task.given), np.zeros_like(targets))
    return _linear(task, duals)


def fit_svm(task: Task) -> Fitted:
    """A linear support vector machine for each code, with squared hinge loss.

    Each Newton step is a ridge regression on the answers that are still inside the margin.
    """
    signs = np.where(task.given, 1, -1).astype(np.float32)
    inside, duals = np.ones_like(task.given), np.zeros_like(signs)
    for _ in range(MOST_NEWTON_STEPS):
        duals = _solve(task, signs, SVM_RIDGE, inside, duals * inside)
        before, inside = inside, signs * task.design.times(task.design.transposed_times(duals)) < 1
        if (before != inside).mean() < 2 * TOLERANCE:
            break
    return _linear(task, duals)


def _solve(task: Task, targets: Floats, ridge: float, active: Bools, start: Floats) -> Floats:
    """Dual ridge weights of the ``active`` answers, for all codes in one conjugate-gradient run."""

    def multiply(flat: Floats) -> Floats:
        task.pulse()
        duals = flat.reshape(targets.shape)
        fitted = task.design.times(task.design.transposed_times(duals))
        return np.ravel(fitted * active + np.float32(ridge) * duals)

    system = LinearOperator((targets.size,) * 2, multiply, dtype=np.float32)
    solution = cg(system, np.ravel(targets * active), start.ravel(), rtol=TOLERANCE, maxiter=300)[0]
    return np.reshape(solution, targets.shape)


def _linear(task: Task, duals: Floats) -> Fitted:
    """A variable's gain is its coefficient times its covariance with the code (Pratt's measure)."""
    design = task.design
    coefficients = design.transposed_times(duals)
    split = design.direct.shape[1]
    slopes = np.vstack([coefficients[:split], design.spelling @ coefficients[split:]])
    return Fitted(Scorer(rounded(coefficients)), slopes * covariances(design, task.given))


def covariances(design: Design, given: Bools) -> Floats:
    """Of each direct variable, then each word, with each code."""
    centred = (given - given.mean(axis=0)).astype(np.float32)
    return np.vstack([design.direct.T @ centred, design.words.T @ centred])


def fit_knn(task: Task) -> Fitted:
    """Nearest neighbours by cosine, in the leading dimensions of the weighted terms."""
    from sklearn.utils.extmath import randomized_svd

    terms = task.design.direct[:, :-1]
    axes = randomized_svd(terms, min(DIMENSIONS, *terms.shape), n_iter=3, random_state=task.seed)[2]
    projection = rounded(np.vstack([axes.T, np.zeros(len(axes))]))
    kept = np.sort(np.random.default_rng(task.seed).permutation(len(task.given))[:MOST_POINTS])
    points = rounded(directions(task.design.direct[kept] @ projection))
    neighbours = Neighbours(projection, points, task.given[kept].astype(float))
    # Each variable's part in the squared distance between a code's answers and the rest.
    return Fitted(Scorer(neighbours=neighbours), covariances(task.design, task.given) ** 2)


def fit_forest(task: Task) -> Fitted:
    """A random forest whose leaves hold each code's share."""
    grove, rng = _Grove(task), np.random.default_rng(task.seed)
    targets = task.given.astype(float)
    for _ in range(FOREST_TREES):
        draws = np.bincount(rng.integers(len(targets), size=len(targets)), minlength=len(targets))
        tree = grove.grow(targets, draws, max_leaf_nodes=FOREST_LEAVES, max_features="sqrt")
        grove.add(tree, tree.value[:, :, 0] / FOREST_TREES)
    return grove.fitted(votes=True)


def fit_boosting(task: Task) -> Fitted:
    """Multinomial gradient boosting, with one tree a round for all codes and Newton leaf values."""
    grove = _Grove(task)
    scores = np.zeros(task.given.shape)
    for _ in range(BOOSTING_ROUNDS):
        chances = link(scores, task.multiple)
        errors = task.given - chances
        tree = grove.grow(errors, None, max_leaf_nodes=BOOSTING_LEAVES, max_features=0.1)
        leaves = tree.apply(grove.rows)
        cells = np.ones(len(leaves)), (leaves, np.arange(len(leaves)))
        members = sparse.csr_array(cells, (tree.node_count, len(leaves)))
        steps = BOOSTING_RATE * (members @ errors) / (members @ (chances * (1 - chances)) + 1)
        scores += steps[leaves]
        grove.add(tree, steps)
    return grove.fitted(votes=False)


def fit_blend(task: Task) -> Fitted:
    """The linear model and the forest together, as their mistakes differ."""
    linear, forest = fit_linear(task), fit_forest(task)
    coefficients = rounded(BLEND_SLOPE * np.asarray(linear.scorer.coefficients))
    parts = [each.gains.clip(min=0) for each in (linear, forest)]
    gains = [part / part.sum(axis=0).clip(min=1e-12) for part in parts]
    return Fitted(Scorer(coefficients, forest.scorer.trees), 2 * gains[0] + gains[1])


class _Grove:
    """Grows scikit-learn's trees, and gathers them into plain arrays."""

    def __init__(self, task: Task) -> None:
        self.task, direct = task, task.design.direct
        cells = direct.data, direct.indices.astype(np.int32), direct.indptr.astype(np.int32)
        self.rows = sparse.csr_matrix(cells, direct.shape)
        self.columns = self.rows.tocsc()
        self.random = np.random.RandomState(task.seed)
        self.gains = np.zeros((direct.shape[1] + task.design.words.shape[1], task.given.shape[1]))
        self.parts: list[tuple[Any, ...]] = []
        self.n_splits = self.n_leaves = 0

    def grow(self, targets: Floats, weights: Any, **limits: Any) -> Any:
        from sklearn.tree import DecisionTreeRegressor

        self.task.pulse()
        tree = DecisionTreeRegressor(random_state=self.random, **limits)
        return tree.fit(self.columns, targets, weights, check_input=False).tree_

    def add(self, tree: Any, values: Floats) -> None:
        splits = tree.children_left >= 0
        left, right = tree.children_left[splits], tree.children_right[splits]
        numbers = np.where(
            splits, self.n_splits + np.cumsum(splits) - 1, -self.n_leaves - np.cumsum(~splits)
        )
        squares = tree.weighted_n_node_samples[:, None] * tree.value[:, :, 0] ** 2
        np.add.at(
            self.gains, tree.feature[splits], squares[left] + squares[right] - squares[splits]
        )
        nodes = tree.feature[splits], tree.threshold[splits], numbers[left], numbers[right]
        self.parts.append((numbers[:1], *nodes, rounded(values[~splits])))
        self.n_splits += splits.sum()
        self.n_leaves += (~splits).sum()

    def fitted(self, votes: bool) -> Fitted:
        roots, variable, threshold, left, right, values = map(
            np.concatenate, zip(*self.parts, strict=True)
        )
        return Fitted(
            Scorer(trees=Trees(roots, variable, threshold, left, right, values, votes)), self.gains
        )


LEARNERS: dict[str, Callable[[Task], Fitted]] = {
    "linear": fit_linear,
    "svm": fit_svm,
    "boosting": fit_boosting,
    "forest": fit_forest,
    "knn": fit_knn,
    "blend": fit_blend,
}
