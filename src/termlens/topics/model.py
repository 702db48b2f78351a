"""Fitted topics as plain data: all that is needed to name them and to score new text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints
from termlens.core.matrices import presence, row_sums
from termlens.text.cleaning import MERGED
from termlens.text.corpus import Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.vocabulary import Vocabulary
from termlens.topics.balance import Balance

LABEL_TERMS = 3
NO_TOPIC = -1
EVIDENCE = 0.4  # over a document's terms, the sum of (loading / the topic's top loading) squared
LEAST_COSINE = 0.02  # between a document and its main topic
ROUNDING = 1e-12  # a score this small is 0, as when every document is the same


@dataclass(frozen=True, eq=False)
class TopicModel:
    """A document's scores are its weighted terms times ``axes``, less ``origin``.

    ``loadings`` are the term scores. ``variance`` is each topic's share of the sum of squares of
    the matrix that was decomposed, and ``scree`` the same for the dimensions before rotation,
    with a few further ones. With no ``balance``, terms are weighted
    as the vocabulary says.
    """

    vocabulary: Vocabulary
    balance: Balance | None
    axes: np.ndarray  # type: ignore[type-arg, unused-ignore]
    origin: np.ndarray  # type: ignore[type-arg, unused-ignore]
    loadings: np.ndarray  # type: ignore[type-arg, unused-ignore]
    singular_values: np.ndarray  # type: ignore[type-arg, unused-ignore]
    variance: np.ndarray  # type: ignore[type-arg, unused-ignore]
    scree: np.ndarray  # type: ignore[type-arg, unused-ignore]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.origin)

    @property
    def columns(self) -> list[str]:
        return [f"topic_{number + 1}" for number in range(len(self))]

    def strongest(self, topic: int, n: int, sign: int = 1) -> Ints:
        """The columns of up to ``n`` terms that load most on a topic, or with -1 against it."""
        loadings = sign * self.loadings[:, topic]
        order = np.argsort(-loadings, kind="stable")[:n]
        best: Ints = order[loadings[order] > 1e-9 * np.abs(loadings).max()]
        return best

    def label(self, topic: int) -> str:
        return label_of(self.vocabulary, self.strongest(topic, LABEL_TERMS)) or "(no variation)"

    def count(self, texts: Texts) -> TermCounts:
        return count_terms(as_corpus(texts, self.vocabulary.rules.language), self.vocabulary)

    def weigh(self, counts: TermCounts) -> Any:
        if self.balance is None:
            return counts.weighted().astype(np.float64, copy=False)
        return self.balance.weigh(counts.matrix)

    def score(self, counts: TermCounts) -> Floats:
        """Documents by topics. Under a balance, a document with no term scores 0 throughout."""
        scores: Floats = self.weigh(counts) @ self.axes
        scores -= self.origin
        return scores

    def transform(self, texts: Texts) -> pd.DataFrame:
        """The scores of any texts on these topics."""
        counts = self.count(texts)
        return pd.DataFrame(self.score(counts), counts.corpus.index, self.columns)


def main_topics(model: TopicModel, scores: Floats, counts: TermCounts) -> Ints:
    """Each document's highest topic among those that it is clearly about, or ``NO_TOPIC``.

    Under a balance, it must use the topic's leading terms, and not be all about other things.
    """
    clear = (np.diff(counts.matrix.indptr) > 0)[:, None] & (scores > ROUNDING)
    if model.balance is not None:
        leading = (model.loadings / model.loadings.max(axis=0).clip(ROUNDING)).clip(0) ** 2
        weighed = model.weigh(counts)
        lengths = np.sqrt(row_sums(weighed, weighed.data**2))[:, None]
        clear &= (presence(counts.matrix) @ leading >= EVIDENCE) & (
            scores >= LEAST_COSINE * lengths
        )
    return np.where(clear.any(axis=1), np.where(clear, scores, 0).argmax(axis=1), NO_TOPIC)


def label_of(vocabulary: Vocabulary, columns: Ints) -> str:
    """Some terms as a name, such as "mortgage, loan, home"."""
    return ", ".join(term.removesuffix(MERGED) for term in vocabulary.terms[columns])
