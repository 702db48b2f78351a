"""The explorer's topics and clusters: fitted on every document, or replayed from a kept model."""

from dataclasses import replace

from termlens.analyses.topics.settings import KeptClusters, KeptTopics
from termlens.engine.basics import corpus, term_counts
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.state import is_other_question
from termlens.text.counts import count_terms
from termlens.topics.clusters import Clusters
from termlens.topics.fitting import fit_topics
from termlens.topics.names import TopicName, names_by_topic, place_names
from termlens.topics.results import Topics


def kept(now: Snapshot) -> KeptTopics | None:
    """The kept model, unless it is another question's or another language's."""
    found: KeptTopics | None = now.part("topics.kept")
    if found is None or found.model.vocabulary.rules.language != now.state.language:
        return None
    return None if is_other_question(now.state, found.question) else found


@derived
def fitted(now: Snapshot) -> Topics:
    """The topics without their given names, so that a new name recomputes nothing."""
    if (old := kept(now)) is None:
        return fit_topics(term_counts(now), now.part("topics.options"))
    counts = count_terms(corpus(now), old.model.vocabulary)
    return Topics(old.model, counts, old.model.score(counts))


@derived
def topics(now: Snapshot) -> Topics:
    found = fitted(now)
    return replace(found, given_names=names_by_topic(found.model, now.part("topics.names")))


@derived_many
def place_of(now: Snapshot, topic: TopicName) -> int:
    """Which of the current topics an earlier one is, or -1 if it is gone."""
    return int(place_names(fitted(now).model, [topic])[0])


@derived
def clusters(now: Snapshot) -> Clusters:
    """K-means from Ward's clusters, at any size, so that new rows are placed by the same rule."""
    found = fitted(now)
    old: KeptClusters | None = now.part("topics.kept_clusters")
    if old is None or kept(now) is None:
        return found.clusters(now.part("topics.n_clusters"), "documents", "kmeans")
    members = found.nearest_clusters(old.centres)
    terms = [list(each) for each in old.terms]
    return Clusters(members, found.counts.corpus.index, list(old.names), terms, old.centres, None)


@derived
def term_clusters(now: Snapshot) -> Clusters:
    return fitted(now).clusters(now.part("topics.n_clusters"), "terms", "kmeans")
