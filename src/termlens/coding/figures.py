"""What a coder reports of itself: how well it did, and which terms it goes by."""

from typing import Any

import numpy as np
import pandas as pd

from termlens.coding import evaluation
from termlens.coding.calibration import Calibration, Guesses
from termlens.coding.labels import Labels
from termlens.coding.learners import covariances
from termlens.coding.variables import WORD_COUNT, Counted, Variables
from termlens.core.arrays import Floats

NO_BETTER = (
    "The coder does no better than giving every answer the commonest code. "
    "Code more answers, or check that the codes follow from the words."
)


def figures(
    labels: Labels, calibration: Calibration, guesses: Guesses, notes: list[str]
) -> dict[str, Any]:
    """The parts of a coder that come from its out-of-fold guesses."""
    accuracy = float((guesses.given == labels.given).all(axis=1).mean())
    baseline = evaluation.commonest_share(labels.given)
    is_better = evaluation.beats(accuracy, baseline, len(labels.rows))
    return {
        "calibration": calibration,
        "accuracy": accuracy,
        "baseline": baseline,
        "f1": evaluation.pooled_f1(labels.given, guesses.given),
        "accuracy_curve": evaluation.accuracy_curve(labels.given, guesses),
        "confusion": evaluation.confusion(labels, guesses.given),
        "by_code": evaluation.by_code(labels, guesses.given),
        "notes": tuple(notes if is_better else [*notes, NO_BETTER]),
    }


def influence(
    variables: Variables, answers: Counted, labels: Labels, gains: Floats
) -> pd.DataFrame:
    """Each term's share of each code's gain. What a word's letters gain counts for its term."""
    n_terms = len(variables.vocabulary)
    known = np.flatnonzero(answers.word_terms >= 0)
    by_term = gains[: n_terms + 1].astype(float)
    np.add.at(by_term, answers.word_terms[known], gains[n_terms + 2 :][known])
    signs = np.sign(covariances(variables.design(answers), labels.given)).astype(int)
    by_term = by_term.clip(min=0) * (signs[: n_terms + 1] != 0)
    codes, terms = np.nonzero(by_term.T)
    order = np.lexsort((-by_term[terms, codes], codes))
    codes, terms = codes[order], terms[order]
    documents = np.append(np.bincount(answers.terms.indices, minlength=n_terms), len(labels.rows))
    return pd.DataFrame(
        {
            "code": pd.Index(labels.codes)[codes],
            "term": np.append(variables.vocabulary.terms, WORD_COUNT)[terms],
            "influence": 100 * by_term[terms, codes] / by_term.sum(axis=0)[codes],
            "direction": signs[terms, codes],
            "documents": documents[terms],
        }
    )
