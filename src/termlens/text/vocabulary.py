"""The fitted columns of a documents-by-terms matrix, and how their counts are weighted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from termlens.core.arrays import Floats, Ints
from termlens.text.rules import TermRules, Weighting

FITTED_WEIGHTINGS = ("tfidf", "entropy")  # under the others, every term has a factor of 1


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """All that is needed to count new text in the same columns. It holds no document.

    ``keys`` identify the terms, ``labels`` name them for people, and ``stems`` are the forms they
    are counted under. ``weights`` holds each term's factor under ``tfidf`` or ``entropy``, or 1.
    """

    rules: TermRules
    keys: pa.Array
    labels: pa.Array
    stems: pa.Array
    weights: np.ndarray  # type: ignore[type-arg, unused-ignore]

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def terms(self) -> NDArray[np.object_]:
        """The labels, as Python strings."""
        return np.asarray(self.labels, dtype=object)

    def take(self, columns: Ints) -> Self:
        return replace(
            self,
            keys=self.keys.take(columns),
            labels=self.labels.take(columns),
            stems=self.stems.take(columns),
            weights=self.weights[columns],
        )


def term_weights(counts: sparse.csr_array, weighting: Weighting) -> Floats:
    """Each term's factor, from the documents that the vocabulary is fitted on."""
    n_documents, n_terms = counts.shape
    weights: Floats = np.ones(n_terms)
    if weighting == "tfidf":
        weights = np.log10(n_documents / np.bincount(counts.indices, minlength=n_terms).clip(min=1))
    elif weighting == "entropy" and n_documents > 1:
        shares = counts.data / np.bincount(counts.indices, counts.data, n_terms)[counts.indices]
        weights += np.bincount(counts.indices, shares * np.log(shares), n_terms) / np.log(
            n_documents
        )
    return weights


def weigh(counts: sparse.csr_array, vocabulary: Vocabulary, n_tokens: Ints) -> sparse.csr_array:
    """Counts under the vocabulary's weighting: whole numbers for the first three, else floats."""
    x = counts.data
    match vocabulary.rules.weighting:
        case "count":
            values = x.astype(np.int64)
        case "binary":
            values = np.ones(len(x), np.int64)
        case "ternary":
            values = np.minimum(x, 2, dtype=np.int64)
        case "log":
            values = np.log10(1.0 + x)
        case "tfidf":
            values = x * vocabulary.weights.take(counts.indices)
        case "entropy":
            values = np.log2(1.0 + x) * vocabulary.weights.take(counts.indices)
        case "proportion":
            values = x / np.repeat(n_tokens.clip(min=1), np.diff(counts.indptr))
    return sparse.csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
