"""Folds for cross-validation, and the tables that say how well out-of-fold guesses did."""

import numpy as np
import pandas as pd

from termlens.coding.calibration import Guesses
from termlens.coding.labels import Labels
from termlens.core.arrays import Bools, Ints, divide

FOLDS = 5
NO_CODE = "(none)"


def deal_folds(classes: Ints, seed: int, groups: Ints | None = None, count: int = FOLDS) -> Ints:
    """Each row's fold. Every class is spread evenly, and a group stays together."""
    groups = np.arange(len(classes)) if groups is None else groups
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(firsts))
    folds = np.empty(len(firsts), np.intp)
    folds[np.lexsort((shuffled, classes[firsts]))] = np.arange(len(firsts)) % count
    return folds[group_of]


def commonest_share(given: Bools) -> float:
    return float(
        np.unique(np.packbits(given, axis=1), axis=0, return_counts=True)[1].max() / len(given)
    )


def beats(accuracy: float, baseline: float, n: float) -> bool:
    """Whether an accuracy on ``n`` answers is above a baseline by more than its standard error."""
    return bool(accuracy - baseline > np.sqrt(baseline * (1 - baseline) / n))


def pooled_f1(given: Bools, guessed: Bools) -> float:
    return float(2 * (given & guessed).sum() / (given.sum() + guessed.sum()))


def accuracy_curve(given: Bools, guesses: Guesses) -> pd.DataFrame:
    """A row for each threshold, highest first, about the answers that are at least so confident."""
    order = np.argsort(-guesses.confidence, kind="stable")
    confidence = guesses.confidence[order]
    thresholds = np.floor(confidence * 1000) / 1000
    answers = np.arange(1, len(order) + 1)
    curve = pd.DataFrame(
        {
            "threshold": thresholds,
            "answers": answers,
            "share": answers / len(order),
            "accuracy": np.cumsum((guesses.given == given).all(axis=1)[order]) / answers,
            "confidence": np.cumsum(confidence) / answers,
        }
    )
    return curve.drop_duplicates("threshold", keep="last", ignore_index=True)


def confusion(labels: Labels, guessed: Bools) -> pd.DataFrame:
    """People's codes by the model's."""
    missed, added = mistakes(labels.given, guessed)
    counts = missed.T.astype(float) @ added + np.diag([*(labels.given & guessed).sum(axis=0), 0])
    names = [*labels.codes, NO_CODE]
    if not labels.multiple:
        counts, names = counts[:-1, :-1], names[:-1]
    rows, columns = pd.Index(names, name="person"), pd.Index(names, name="model")
    return pd.DataFrame(counts.astype(int), rows, columns)


def mistakes(given: Bools, guessed: Bools) -> tuple[Bools, Bools]:
    """The codes missed and wrongly added, with a last column for ``(none)``.

    In the confusion table an answer counts once for each pair of a missed and an added code.
    """
    missed, added = given & ~guessed, guessed & ~given
    wrong = (given != guessed).any(axis=1)
    return (
        np.column_stack([missed, wrong & ~missed.any(axis=1)]),
        np.column_stack([added, wrong & ~added.any(axis=1)]),
    )


def by_code(labels: Labels, guessed: Bools) -> pd.DataFrame:
    """``precision`` is NaN for a code that the model never gave."""
    answers, guesses = labels.given.sum(axis=0), guessed.sum(axis=0)
    right = (labels.given & guessed).sum(axis=0)
    return pd.DataFrame(
        {
            "code": labels.codes,
            "answers": answers,
            "precision": divide(right, guesses),
            "recall": right / answers,
            "f1": 2 * right / (answers + guesses),
        }
    )
