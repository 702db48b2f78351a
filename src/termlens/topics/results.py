"""Topics on the documents of one corpus, and what can be asked of them."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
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
    """The topics of some texts, from ``find_topics``.

    They are named ``topic_1``, ``topic_2`` and so on, by falling variance explained, and
    ``len`` counts them. Start with ``summary``, ``passages`` and ``main_topic``. For a matrix U
    S V' and a rotation R, ``documents`` is U S R and ``terms`` is V S R.

    Attributes
    ----------
    scores : ndarray of float
        Documents by topics: the values of ``documents``.
    given_names : tuple of str
        The names given in an explorer, one for each topic or none at all. "" leaves a topic
        named by its terms.
    among : ndarray of bool or None
        If the topics were found within a selection, its rows. Only those have a main topic or a
        cluster.
    model, counts
        Internal.

    Examples
    --------
    >>> from termlens import find_topics
    >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
    >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
    >>> topics = find_topics(texts, 2)
    >>> topics
    <Topics of 7 documents>
      topic  share              terms
    topic_1    43%  rude, staff, slow
    topic_2    57% parcel, late, lost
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
        """The singular values of the matrix that was decomposed.

        Returns
        -------
        ndarray of float
            One for each topic, falling, from before the rotation.

        Examples
        --------
        >>> from termlens import Vectorizer, find_topics
        >>> texts = ["late late", "late", "rude"]
        >>> topics = find_topics(texts, 2, vectorizer=Vectorizer(), center=False)
        >>> topics.singular_values.round(2).tolist()
        [2.24, 1.0]
        """
        return self.model.singular_values.copy()

    @property
    def variance_explained(self) -> pd.Series:
        """Each topic's share of the decomposed matrix's sum of squares.

        Returns
        -------
        Series of float
            From 0 to 1, indexed by topic.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.variance_explained.round(2).to_dict()
        {'topic_1': 0.24, 'topic_2': 0.23}
        """
        return pd.Series(
            self.model.variance, self.model.columns, name="variance_explained", copy=True
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know about the fit.

        Returns
        -------
        tuple of str
            A sentence if fewer topics exist than were asked for; otherwise empty.

        Examples
        --------
        >>> import warnings
        >>> from termlens import find_topics
        >>> with warnings.catch_warnings(action="ignore"):
        ...     topics = find_topics(["late", "rude", "late"], 5)
        >>> topics.notes
        ('5 topics were asked for, but these 3 documents and 2 terms hold only 2.',)
        """
        return self.model.notes

    @property
    def documents(self) -> pd.DataFrame:
        """Each text's score on each topic.

        Returns
        -------
        DataFrame
            With the texts' index, and the columns ``topic_1``, ``topic_2`` and so on. Scores
            have no unit: the higher, the more a text is about the topic.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.documents.iloc[[0, 4]].round(2)
           topic_1  topic_2
        0    -0.10     0.12
        4     0.15    -0.12
        """
        return pd.DataFrame(self.scores, self.counts.corpus.index, self.model.columns, copy=True)

    @property
    def terms(self) -> pd.DataFrame:
        """Each term's score on each topic.

        Returns
        -------
        DataFrame
            Indexed by term, with the columns ``topic_1``, ``topic_2`` and so on.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.terms.idxmax().to_dict()
        {'topic_1': 'rude', 'topic_2': 'parcel'}
        """
        return pd.DataFrame(self.model.loadings, self._term_index, self.model.columns, copy=True)

    @cached_property
    def names(self) -> list[str]:
        """Each topic's name.

        Returns
        -------
        list of str
            The name that it was given in an explorer, or else its strongest terms.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.names
        ['rude, staff, slow', 'parcel, late, lost']
        """
        given = self.given_names or ("",) * len(self)
        return [name or self.model.label(topic) for topic, name in enumerate(given)]

    @property
    def numbered_names(self) -> list[str]:
        """Names that stay distinct, for the labels of a chart.

        Returns
        -------
        list of str
            Each of ``names``, after its number.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.numbered_names
        ['1: rude, staff, slow', '2: parcel, late, lost']
        """
        return [f"{number}: {name}" for number, name in enumerate(self.names, 1)]

    @cached_property
    def members(self) -> Ints:
        """Each text's main topic, as a number.

        Returns
        -------
        ndarray of int
            The topic's position from 0, or -1 where there is no clear topic.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.members.tolist()
        [1, 1, 1, 1, 0, 0, 0]
        """
        return np.where(self.placeable, main_topics(self.model, self.scores, self.counts), NO_TOPIC)

    @cached_property
    def placeable(self) -> Bools:
        """Internal: whether each document may have a main topic or a cluster."""
        has_text = np.diff(self.counts.corpus.offsets) > 0
        return has_text if self.among is None else has_text & self.among

    @cached_property
    def sizes(self) -> Ints:
        """How many texts have each topic as their main one.

        Returns
        -------
        ndarray of int
            In the order of the topics.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.sizes.tolist()
        [3, 4]
        """
        return np.bincount(self.members[self.members >= 0], minlength=len(self))

    @property
    def main_topic(self) -> pd.Series:
        """The topic that each text scores highest on, among those that it is clearly about.

        Returns
        -------
        Series of category
            Such as "topic_1", with the texts' index. Missing where there is no clear topic.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.main_topic.tolist()
        ['topic_2', 'topic_2', 'topic_2', 'topic_2', 'topic_1', 'topic_1', 'topic_1']
        """
        topics = pd.Categorical.from_codes(self.members, pd.Index(self.model.columns))
        return pd.Series(topics, self.counts.corpus.index, name="topic")

    @property
    def summary(self) -> pd.DataFrame:
        """Each topic's name, size and terms.

        Returns
        -------
        DataFrame
            A row for each ``topic``.

            - ``name``, ``terms``: as in ``names``, and its ten strongest terms.
            - ``documents``, ``share``: those that have it as their main topic, and their share
              of all with text.
            - ``variance_explained``: from 0 to 1.
            - ``opposite``: the terms at the far end of a two-sided topic; otherwise "".

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.summary[["topic", "documents", "terms"]]
             topic  documents               terms
        0  topic_1          3   rude, staff, slow
        1  topic_2          4  parcel, late, lost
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
        """Find a topic's strongest terms.

        Parameters
        ----------
        topic : int
            Its position, from 0.

        Returns
        -------
        ndarray of int
            Up to ten row positions in ``terms``, the strongest first.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.terms.index[topics.top_terms(0)].tolist()
        ['rude', 'staff', 'slow']
        """
        check_count("topic", topic, 0, len(self.model) - 1)
        return self.model.strongest(topic, TOP_TERMS)

    def opposite_terms(self, topic: int) -> Ints:
        """Find the terms at the far end of a two-sided topic.

        Parameters
        ----------
        topic : int
            Its position, from 0.

        Returns
        -------
        ndarray of int
            Up to five row positions in ``terms``. There are none unless the negative end is at
            least 70% as strong as the positive.

        Examples
        --------
        >>> from termlens import Vectorizer, find_topics
        >>> texts = ["late parcel", "late", "late parcel, late", "rude staff", "rude", "rude, rude"]
        >>> topics = find_topics(texts + ["so late"], 1, vectorizer=Vectorizer())
        >>> topics.names, topics.terms.index[topics.opposite_terms(0)].tolist()
        (['late, parcel'], ['rude', 'staff'])
        """
        check_count("topic", topic, 0, len(self.model) - 1)
        loadings = self.model.loadings[:, topic]
        two_sided = -loadings.min() >= TWO_SIDED * loadings.max()
        return self.model.strongest(topic, OPPOSITE_TERMS * bool(two_sided), sign=-1)

    def passages(
        self, n: int = 3, among: Bools | pd.Series | Sequence[bool] | None = None
    ) -> pd.DataFrame:
        """Give each topic's most typical passages.

        Parameters
        ----------
        n : int, default 3
            The most for each topic.
        among : array or list of bool, optional
            True for the rows to take them from. By default all.

        Returns
        -------
        DataFrame
            By ``topic``, the most typical first: the ``document`` (row position), its ``start``
            and ``end`` in characters, and the ``passage``.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.passages(1)
             topic  document  start  end              passage
        0  topic_1         6      0   16     Rude, rude staff
        1  topic_2         0      0   19  The parcel was late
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
        """Score new texts on these topics, with no refit.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.

        Returns
        -------
        DataFrame
            With the new texts' index, and the columns of ``documents``.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.transform(["My parcel is late", "Such rude staff"]).round(2)
           topic_1  topic_2
        0    -0.10     0.12
        1     0.15    -0.12
        """
        return self.model.transform(texts)

    def cluster_documents(self, k: int, method: Method = "auto") -> pd.Series:
        """Put each text in a cluster. ``clusters`` gives more detail.

        Parameters
        ----------
        k : int
            How many clusters, up to 500. If fewer exist, a warning says so.
        method : {"auto", "ward", "kmeans"}, default "auto"
            As for ``clusters``.

        Returns
        -------
        Series of category
            With the texts' index: the cluster's number and distinctive terms, or "(no terms)".

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.cluster_documents(2).value_counts().to_dict()
        {'1: late, parcel, lost': 4, '2: staff, rude, slow': 3}
        """
        return _all_or_warn(self.clusters(k, "documents", method), k)

    def cluster_terms(self, k: int, method: Method = "auto") -> pd.Series:
        """Put each term in a cluster. ``clusters`` gives more detail.

        Parameters
        ----------
        k : int
            How many clusters, up to 500. If fewer exist, a warning says so.
        method : {"auto", "ward", "kmeans"}, default "auto"
            As for ``clusters``.

        Returns
        -------
        Series of category
            Indexed by term: the cluster's number and strongest terms.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.cluster_terms(2).value_counts().to_dict()
        {'1: parcel, late, lost': 3, '2: rude, staff, slow': 3}
        """
        return _all_or_warn(self.clusters(k, "terms", method), k)

    def clusters(self, k: int, of: Items = "documents", method: Method = "auto") -> Clusters:
        """Cluster the texts or the terms on their topic scores.

        Balanced topics are clustered by the direction of their scores, since size mostly
        reflects length.

        Parameters
        ----------
        k : int
            How many clusters, up to 500. Fewer are given if fewer exist.
        of : {"documents", "terms"}, default "documents"
            What to cluster.
        method : {"auto", "ward", "kmeans"}, default "auto"
            "auto" is Ward's method for up to 4,000 items, and k-means above. Ward's takes up to
            20,000.

        Returns
        -------
        Clusters
            With their ``table``, each item's ``labels``, and the dendrogram.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> topics.clusters(2).table.round(2)
                         cluster  size  share               terms
        0  1: late, parcel, lost     4   0.57  late, parcel, lost
        1   2: staff, rude, slow     3   0.43   staff, rude, slow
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
        """Internal: which items can be clustered, and where those lie."""
        if of == "documents":
            usable = (np.diff(self.counts.matrix.indptr) > 0) & self.placeable
            points = self.scores[usable]
        else:
            usable, points = np.ones(len(self.model.loadings), bool), self.model.loadings
        return usable, points if self.model.balance is None else directions(points)

    def nearest_clusters(self, centres: Floats) -> Ints:
        """Internal: each document's nearest of some clusters' centres, or -1 if it has no term."""
        usable, points = self.points("documents")
        members = np.full(len(usable), UNCLUSTERED)
        members[usable] = nearest_centres(points, centres)
        return members

    def nearest_documents(self, document: int, n: int = 10) -> pd.DataFrame:
        """Find the texts that are most like one, by both topics and terms.

        Parameters
        ----------
        document : int
            Its row position, from 0.
        n : int, default 10
            The most to list.

        Returns
        -------
        DataFrame
            Nearest first, with those texts' index: the ``document`` (row position), and its
            ``similarity``, which is at most 1.

        Examples
        --------
        >>> from termlens import find_topics
        >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
        >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
        >>> topics = find_topics(texts, 2)
        >>> [texts[row] for row in topics.nearest_documents(4, 2)["document"]]
        ['Rude, rude staff', 'The staff were slow']
        """
        check_count("document", document, 0, len(self.scores) - 1)
        check_count("n", n)
        rows, similarity = self.document_neighbours.nearest(document, n)
        return pd.DataFrame(
            {"document": rows, "similarity": similarity}, self.counts.corpus.index[rows]
        )

    def nearest_terms(self, term: str, n: int = 10) -> pd.DataFrame:
        """Find the terms that are used most like one.

        Parameters
        ----------
        term : str
            A term of ``terms``, in any of its spellings.
        n : int, default 10
            The most to list.

        Returns
        -------
        DataFrame
            Nearest first: the ``term``, and its ``similarity``, which is at most 1.

        Examples
        --------
        >>> from termlens import find_topics, sample_data
        >>> find_topics(sample_data()["text"]).nearest_terms("refund", 3)["term"].tolist()
        ['still', 'waiting·', 'week·']
        """
        check_count("n", n)
        if not isinstance(term, str) or (column := self.counts.column(term)) < 0:
            raise ValueError(
                f"term is {term!r:.80}, which these topics do not use. Choose from .terms.index."
            )
        columns, similarity = self._term_neighbours.nearest(column, n)
        return pd.DataFrame({"term": self._term_index[columns], "similarity": similarity})

    @cached_property
    def document_neighbours(self) -> Neighbours:
        """Internal: the search behind ``nearest_documents``."""
        return Neighbours(self.scores, self.model.weigh(self.counts))

    @cached_property
    def _term_neighbours(self) -> Neighbours:
        return Neighbours(self.model.loadings, self.document_neighbours.matrix.T.tocsr())

    @property
    def _term_index(self) -> pd.Index[str]:
        index: pd.Index[str] = pd.Index(self.model.vocabulary.terms.tolist(), name="term")
        return index


def _all_or_warn(clusters: Clusters, k: int) -> pd.Series[Any]:
    if len(clusters.names) < k:
        warnings.warn(
            f"k is {k:,}, but the scores fall into only {len(clusters.names):,} distinct clusters.",
            stacklevel=3,
        )
    return clusters.labels
