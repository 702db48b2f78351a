"""The explorer's topics and clusters."""

from dataclasses import replace

import numpy as np

from termlens.analyses.topics.settings import SETTINGS, StoredClusters, StoredTopics
from termlens.core.arrays import Bools
from termlens.engine.basics import corpus, term_counts
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.digest import digest_of
from termlens.engine.model import Model
from termlens.text.counts import count_terms
from termlens.topics.clusters import Clusters
from termlens.topics.fitting import fit_topics
from termlens.topics.model import TopicModel
from termlens.topics.names import TopicName, names_by_topic, place_names
from termlens.topics.results import Topics


def topics_in(now: Snapshot, rows: Bools) -> Topics:
    """The topics of some rows, on those rows alone."""
    counts = count_terms(corpus(now).take(np.flatnonzero(rows)), now.state.terms)
    return fit_topics(counts, SETTINGS.part(now, "options"))


def scored(now: Snapshot, model: TopicModel, among: Bools | None = None) -> Topics:
    counts = model.count(corpus(now))
    return Topics(model, counts, model.score(counts), among=among)


def topics_digest(singular_values: list[float]) -> str:
    """Tells one fit from another."""
    return digest_of([float(value) for value in singular_values])


class _TopicsModel(Model[Topics, StoredTopics]):
    """Topics that are found within a selection are the main topics of its documents only."""

    name = "topics"
    applies_as_fitted = True

    def fit(self, now: Snapshot) -> Topics:
        if (rows := self.rows(now)) is None:
            return fit_topics(term_counts(now), SETTINGS.part(now, "options"))
        return scored(now, topics_in(now, rows).model, rows)

    def freeze(self, now: Snapshot, result: Topics) -> StoredTopics:
        return StoredTopics(result.model)

    def apply(self, now: Snapshot, stored: StoredTopics) -> Topics:
        return scored(now, stored.model, self.rows(now))

    def suits(self, now: Snapshot, stored: StoredTopics) -> bool:
        return stored.model.vocabulary.rules.language == now.state.language

    def settings(self, now: Snapshot) -> dict[str, object]:
        return {"the word lists": now.state.terms, "the non-answers": now.state.non_answers}


class _ClustersModel(Model[Clusters, StoredClusters]):
    """K-means from Ward's clusters, at any size, so that new rows are placed by the same rule."""

    name = "clusters"
    applies_as_fitted = True

    def fit(self, now: Snapshot) -> Clusters:
        return fitted(now).clusters(SETTINGS.part(now, "n_clusters"), "documents", "kmeans")

    def freeze(self, now: Snapshot, result: Clusters) -> StoredClusters:
        digest = topics_digest(fitted(now).model.singular_values.tolist())
        terms = tuple(map(tuple, result.terms))
        return StoredClusters(result.centres, tuple(result.names), terms, digest)

    def apply(self, now: Snapshot, stored: StoredClusters) -> Clusters:
        members = fitted(now).nearest_clusters(stored.centres)
        names, terms = list(stored.names), [list(each) for each in stored.terms]
        return Clusters(members, corpus(now).index, names, terms, stored.centres, None)

    def suits(self, now: Snapshot, stored: StoredClusters) -> bool:
        parent = TOPICS.frozen(now)
        return parent is not None and stored.topics == topics_digest(
            parent.model.singular_values.tolist()
        )

    def is_wanted(self, now: Snapshot) -> bool:
        return TOPICS.in_use(now)

    def rows(self, now: Snapshot) -> Bools | None:
        return TOPICS.rows(now)


TOPICS, CLUSTERS = _TopicsModel(), _ClustersModel()
fitted = TOPICS.current  # without the given names, so that a new name recomputes nothing
clusters = CLUSTERS.current


@derived
def topics(now: Snapshot) -> Topics:
    found = fitted(now)
    return replace(found, given_names=names_by_topic(found.model, SETTINGS.part(now, "names")))


@derived_many
def place_of(now: Snapshot, topic: TopicName) -> int:
    """Which of the current topics an earlier one is, or -1 if it is gone."""
    return int(place_names(fitted(now).model, [topic])[0])


@derived
def term_clusters(now: Snapshot) -> Clusters:
    return fitted(now).clusters(SETTINGS.part(now, "n_clusters"), "terms", "kmeans")
