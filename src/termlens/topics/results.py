"""Topics on the documents of one corpus, and what can be asked of them."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.inputs import check_choice, check_count
from termlens.core.matrices import directions
from termlens.text.corpus import Texts
from termlens.text.counts import TermCounts
from termlens.topics.clusters import (
    UNCLUSTERED,
    Clusters,
    Method,
    distinctive_terms,
    nearest_centres,
    partition,
)
from termlens.topics.model import LABEL_TERMS, NO_TOPIC, TopicModel, label_of, main_topics
from termlens.topics.neighbours import Neighbours
from termlens.topics.passages import typical_passages
from termlens.topics.settings import Items

TOP_TERMS = 10
OPPOSITE_TERMS = 5
TWO_SIDED = 0.7  # a topic's negative end is a theme too when it is this strong beside the positive


@dataclass(frozen=True, eq=False, repr=False)
class Topics:
    """Topics, largest first, as columns ``topic_1``, ``topic_2`` and so on.

    For a matrix U S V' and a rotation R, ``documents`` is U S R and ``terms`` is V S R.
    ``given_names`` has an entry for each topic, or none; "" leaves a topic named by its terms.
    With ``among``, only those documents have a main topic or a cluster.
    """

    model: TopicModel
    counts: TermCounts
    scores: Floats
    given_names: tuple[str, ...] = ()
    among: Bools | None = None

    def __len__(self) -> int:
        return len(self.model)

    def __repr__(self) -> str:
        table = self.summary[["topic", "share", "terms"]].to_string(
            index=False, float_format="{:.0%}".format
        )
        return f"<Topics of {len(self.scores):,} documents>\n{table}"

    @property
    def singular_values(self) -> Floats:
        return self.model.singular_values.copy()

    @property
    def variance_explained(self) -> "pd.Series[float]":
        """Each topic's share of the decomposed matrix's sum of squares."""
        return pd.Series(
            self.model.variance, self.model.columns, name="variance_explained", copy=True
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return self.model.notes

    @property
    def documents(self) -> pd.DataFrame:
        return pd.DataFrame(self.scores, self.counts.corpus.index, self.model.columns, copy=True)

    @property
    def terms(self) -> pd.DataFrame:
        """Term scores, indexed by term."""
        return pd.DataFrame(self.model.loadings, self._term_index, self.model.columns, copy=True)

    @cached_property
    def names(self) -> list[str]:
        given = self.given_names or ("",) * len(self)
        return [name or self.model.label(topic) for topic, name in enumerate(given)]

    @property
    def numbered_names(self) -> list[str]:
        """Names that stay distinct, such as "1: fee, charge"."""
        return [f"{number}: {name}" for number, name in enumerate(self.names, 1)]

    @cached_property
    def members(self) -> Ints:
        """The position of each document's main topic, or -1."""
        return np.where(self.placeable, main_topics(self.model, self.scores, self.counts), NO_TOPIC)

    @cached_property
    def placeable(self) -> Bools:
        has_text = np.diff(self.counts.corpus.offsets) > 0
        return has_text if self.among is None else has_text & self.among

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.members[self.members >= 0], minlength=len(self))

    @property
    def main_topic(self) -> "pd.Series[Any]":
        """The topic that each document scores highest on; missing where it has no clear topic."""
        topics = pd.Categorical.from_codes(self.members, pd.Index(self.model.columns))
        return pd.Series(topics, self.counts.corpus.index, name="topic")

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each topic. ``documents`` have it as their main topic; ``share`` is of all
        documents with text. ``opposite`` lists the terms at the far end of a two-sided topic.
        """
        words = self.model.vocabulary.terms
        topics = range(len(self))
        return pd.DataFrame(
            {
                "topic": self.model.columns,
                "name": self.names,
                "documents": self.sizes,
                "share": self.sizes / max(int(np.count_nonzero(self.placeable)), 1),
                "variance_explained": self.model.variance,
                "terms": [", ".join(words[self.top_terms(topic)]) for topic in topics],
                "opposite": [", ".join(words[self.opposite_terms(topic)]) for topic in topics],
            }
        )

    def top_terms(self, topic: int) -> Ints:
        """The columns of a topic's strongest terms; topics count from 0 here."""
        check_count("topic", topic, 0, len(self.model) - 1)
        return self.model.strongest(topic, TOP_TERMS)

    def opposite_terms(self, topic: int) -> Ints:
        check_count("topic", topic, 0, len(self.model) - 1)
        loadings = self.model.loadings[:, topic]
        two_sided = -loadings.min() >= TWO_SIDED * loadings.max()
        return self.model.strongest(topic, OPPOSITE_TERMS * bool(two_sided), sign=-1)

    def passages(self, n: int = 3, among: Bools | None = None) -> pd.DataFrame:
        """Each topic's ``n`` most typical passages, from the rows that ``among`` marks or from all:
        ``topic``, ``document`` (row position), ``start`` and ``end`` in the text, and ``passage``.
        """
        check_count("n", n)
        corpus = self.counts.corpus
        members = self.members if among is None else np.where(among, self.members, NO_TOPIC)
        found = []
        for topic, loadings in enumerate(self.model.loadings.T):
            scores = np.where(members == topic, self.scores[:, topic], 0)
            best = typical_passages(self.counts, scores, loadings, n)
            found += [(topic, each.row, each.first, each.last) for each in best]
        topics, rows, first, last = np.array(found, np.intp).reshape(-1, 4).T
        starts, ends = corpus.spans(first, last) if found else (first, last)
        return pd.DataFrame(
            {
                "topic": np.array(self.model.columns)[topics],
                "document": rows,
                "start": starts,
                "end": ends,
                "passage": [
                    corpus.text(r)[s:e] for r, s, e in zip(rows, starts, ends, strict=True)
                ],
            }
        )

    def transform(self, texts: Texts) -> pd.DataFrame:
        """The scores of new texts on these topics, with no refit."""
        return self.model.transform(texts)

    def cluster_documents(self, k: int, method: Method = "auto") -> "pd.Series[Any]":
        """Each document's cluster, named by its distinctive terms. See ``clusters``."""
        return _all_or_warn(self.clusters(k, "documents", method), k)

    def cluster_terms(self, k: int, method: Method = "auto") -> "pd.Series[Any]":
        """Each term's cluster, named by its strongest terms. See ``clusters``."""
        return _all_or_warn(self.clusters(k, "terms", method), k)

    def clusters(self, k: int, of: Items = "documents", method: Method = "auto") -> Clusters:
        """``k`` clusters on the scores, with their table and dendrogram.

        ``"auto"`` is Ward's method for up to 4,000 items, and k-means above. Balanced topics
        are clustered by the direction of their scores, since size mostly reflects length.
        """
        check_choice("of", of, ("documents", "terms"))
        usable, placed = self.points(of)
        found = partition(placed, k, method)
        members = np.full(len(usable), UNCLUSTERED)
        members[usable] = found.members
        if of == "documents":
            index = self.counts.corpus.index
            columns = distinctive_terms(self.counts.matrix, members, TOP_TERMS)
        else:
            index = self._term_index
            order = np.argsort(-np.linalg.norm(self.model.loadings, axis=1), kind="stable")
            columns = [order[members[order] == c][:TOP_TERMS] for c in range(len(found.centres))]
        vocabulary = self.model.vocabulary
        names = [
            f"{c + 1}: {label_of(vocabulary, top[:LABEL_TERMS])}" for c, top in enumerate(columns)
        ]
        terms = [vocabulary.terms[top].tolist() for top in columns]
        return Clusters(members, index, names, terms, found.centres, found.linkage)

    def points(self, of: Items) -> tuple[Bools, Floats]:
        """Which items can be clustered, and where those lie."""
        if of == "documents":
            usable = (np.diff(self.counts.matrix.indptr) > 0) & self.placeable
            points = self.scores[usable]
        else:
            usable, points = np.ones(len(self.model.loadings), bool), self.model.loadings
        return usable, points if self.model.balance is None else directions(points)

    def nearest_clusters(self, centres: Floats) -> Ints:
        """Each document's nearest of some clusters' centres, or -1 if it has no term."""
        usable, points = self.points("documents")
        members = np.full(len(usable), UNCLUSTERED)
        members[usable] = nearest_centres(points, centres)
        return members

    def nearest_documents(self, document: int, n: int = 10) -> pd.DataFrame:
        """The documents most like the one at a position: ``document`` and ``similarity``."""
        check_count("document", document, 0, len(self.scores) - 1)
        check_count("n", n)
        rows, similarity = self.document_neighbours.nearest(document, n)
        return pd.DataFrame(
            {"document": rows, "similarity": similarity}, self.counts.corpus.index[rows]
        )

    def nearest_terms(self, term: str, n: int = 10) -> pd.DataFrame:
        """The terms used most like one, in any spelling: ``term`` and ``similarity``."""
        check_count("n", n)
        if not isinstance(term, str) or (column := self.counts.column(term)) < 0:
            raise ValueError(
                f"term is {term!r:.80}, which these topics do not use. Choose from .terms.index."
            )
        columns, similarity = self._term_neighbours.nearest(column, n)
        return pd.DataFrame({"term": self._term_index[columns], "similarity": similarity})

    @cached_property
    def document_neighbours(self) -> Neighbours:
        return Neighbours(self.scores, self.model.weigh(self.counts))

    @cached_property
    def _term_neighbours(self) -> Neighbours:
        return Neighbours(self.model.loadings, self.document_neighbours.matrix.T.tocsr())

    @property
    def _term_index(self) -> "pd.Index[str]":
        index: pd.Index[str] = pd.Index(self.model.vocabulary.terms.tolist(), name="term")
        return index


def _all_or_warn(clusters: Clusters, k: int) -> "pd.Series[Any]":
    if len(clusters.names) < k:
        warnings.warn(
            f"k is {k:,}, but the scores fall into only {len(clusters.names):,} distinct clusters.",
            stacklevel=3,
        )
    return clusters.labels
