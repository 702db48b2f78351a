"""The kinds of model. Each is fitted to a design, and says what each variable gained it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from termlens.coding.calibration import link
from termlens.coding.forests import Forest
from termlens.coding.ridge import Ridge, principal_axes
from termlens.coding.scorers import Neighbours, Scorer
from termlens.coding.variables import Design, rounded
from termlens.core.arrays import Bools, Floats
from termlens.core.matrices import directions

RIDGE = 0.6
SVM_RIDGE = 0.6  # 1 / (2 C)
SETTLED = 0.01  # the share of answers that cross the margin in a last Newton step
MOST_NEWTON_STEPS = 6
FOREST_TREES, FOREST_LEAVES = 50, 150
BOOSTING_ROUNDS, BOOSTING_LEAVES, BOOSTING_RATE = 50, 12, 0.25
BLEND_SLOPE = 8.0  # on this scale the linear scores count about twice the forest's log-odds
DIMENSIONS, MOST_POINTS = 40, 5_000
SPARE_DIMENSIONS, POWER_STEPS = 10, 4  # of the randomised SVD


class Task(NamedTuple):
    """What a model learns from. ``pulse`` is called often, and raises if the work is cancelled."""

    design: Design
    given: Bools
    multiple: bool
    seed: int
    pulse: Callable[[], None]


class Fitted(NamedTuple):
    """``gains()`` has a column a code, and a row for each direct variable, then for each word."""

    scorer: Scorer
    gains: Callable[[], Floats]


def fit_linear(task: Task) -> Fitted:
    """Ridge regression on each code's 0/1 column."""
    ridge = Ridge(task.design, RIDGE, task.given.shape[1], task.pulse)
    return _linear(task, ridge.solve(task.given.astype(np.float32)))


def fit_svm(task: Task) -> Fitted:
    """A linear support vector machine for each code, with squared hinge loss.

    Each Newton step is a ridge regression on the answers that are still inside the margin.
    """
    signs = np.where(task.given, 1, -1).astype(np.float32)
    ridge = Ridge(task.design, SVM_RIDGE, task.given.shape[1], task.pulse)
    inside, duals = np.ones_like(task.given), ridge.solve(signs)
    for _ in range(MOST_NEWTON_STEPS - 1):
        before, inside = inside, signs * task.design.times(task.design.transposed_times(duals)) < 1
        if (before != inside).mean() < SETTLED:
            break
        duals = ridge.solve(signs, inside, duals)
    return _linear(task, duals)


def _linear(task: Task, duals: Floats) -> Fitted:
    """A variable's gain is its coefficient times its covariance with the code (Pratt's measure)."""
    coefficients = task.design.transposed_times(duals)

    def gains() -> Floats:
        design, split = task.design, task.design.direct.shape[1]
        slopes = np.vstack([coefficients[:split], design.spelling @ coefficients[split:]])
        return slopes * covariances(design, task.given)

    return Fitted(Scorer(rounded(coefficients)), gains)


def covariances(design: Design, given: Bools) -> Floats:
    """Of each direct variable, then each word, with each code."""
    centred = (given - given.mean(axis=0)).astype(np.float32)
    return np.vstack([design.direct.T @ centred, design.words.T @ centred])


def fit_knn(task: Task) -> Fitted:
    """Nearest neighbours by cosine, in the leading dimensions of the weighted terms."""
    terms, rng = task.design.direct[:, :-1], np.random.default_rng(task.seed)
    axes = rng.standard_normal((terms.shape[1], DIMENSIONS + SPARE_DIMENSIONS), np.float32)
    for _ in range(POWER_STEPS):
        axes = principal_axes(terms.T @ principal_axes(terms @ axes)[0])[0]
    projection = rounded(np.pad(axes[:, :DIMENSIONS], ((0, 1), (0, 0))))
    kept = np.sort(rng.permutation(len(task.given))[:MOST_POINTS])
    points = rounded(directions(task.design.direct[kept] @ projection))
    neighbours = Neighbours(projection, points, task.given[kept].astype(float))
    # Each variable's part in the squared distance between a code's answers and the rest.
    return Fitted(Scorer(neighbours=neighbours), lambda: covariances(task.design, task.given) ** 2)


def fit_forest(task: Task) -> Fitted:
    """A random forest whose leaves hold each code's share."""
    (n_answers, n_codes), targets = task.given.shape, sparse.csr_array(task.given, dtype=np.float32)
    forest, n_tried = (
        Forest(task.design, n_codes, task.seed),
        int(task.design.direct.shape[1] ** 0.5),
    )
    for _ in range(FOREST_TREES):
        task.pulse()
        draws = np.bincount(forest.random.integers(n_answers, size=n_answers), minlength=n_answers)
        tree = forest.grow(targets, draws, FOREST_LEAVES, n_tried)
        forest.add(tree, tree.means / FOREST_TREES)
    return _of_trees(task, forest, votes=True)


def fit_boosting(task: Task) -> Fitted:
    """Multinomial gradient boosting, with one tree a round for all codes and Newton leaf values."""
    forest, scores = Forest(task.design, task.given.shape[1], task.seed), np.zeros(task.given.shape)
    errors = sparse.csr_array(np.ones(scores.shape, np.float32))
    once, n_tried = np.ones(len(scores), int), max(task.design.direct.shape[1] // 10, 1)
    for _ in range(BOOSTING_ROUNDS):
        task.pulse()
        chances = link(scores, task.multiple)
        errors.data[:] = (task.given - chances).ravel()
        tree = forest.grow(errors, once, BOOSTING_LEAVES, n_tried)
        members = (tree.leaf_of == np.arange(len(tree.means))[:, None]).astype(float)
        totals = tree.means * members.sum(axis=1, keepdims=True)
        steps = BOOSTING_RATE * totals / (members @ (chances * (1 - chances)) + 1)
        scores += steps[tree.leaf_of]
        forest.add(tree, steps)
    return _of_trees(task, forest, votes=False)


def _of_trees(task: Task, forest: Forest, votes: bool) -> Fitted:
    no_words = (0, task.design.words.shape[1]), (0, 0)
    return Fitted(Scorer(trees=forest.trees(votes)), lambda: np.pad(forest.gains, no_words))


def fit_blend(task: Task) -> Fitted:
    """The linear model and the forest together, as their mistakes differ."""
    linear, forest = fit_linear(task), fit_forest(task)
    coefficients = rounded(BLEND_SLOPE * np.asarray(linear.scorer.coefficients))

    def gains() -> Floats:
        parts = [each.gains().clip(min=0) for each in (linear, forest)]
        shares = [part / part.sum(axis=0).clip(min=1e-12) for part in parts]
        blended: Floats = 2 * shares[0] + shares[1]
        return blended

    return Fitted(Scorer(coefficients, forest.scorer.trees), gains)


LEARNERS: dict[str, Callable[[Task], Fitted]] = {
    "linear": fit_linear,
    "svm": fit_svm,
    "boosting": fit_boosting,
    "forest": fit_forest,
    "knn": fit_knn,
    "blend": fit_blend,
}
