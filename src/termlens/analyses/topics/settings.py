"""What an explorer keeps about topics."""

from dataclasses import dataclass, field

import numpy as np

from termlens.topics.clusters import Clusters
from termlens.topics.model import TopicModel
from termlens.topics.names import TopicName
from termlens.topics.settings import TopicOptions


@dataclass(frozen=True, eq=False)
class KeptClusters:
    """A document belongs to the cluster with the nearest centre."""

    centres: np.ndarray  # type: ignore[type-arg, unused-ignore]
    names: tuple[str, ...]
    terms: tuple[tuple[str, ...], ...]

    @staticmethod
    def of(clusters: Clusters) -> "KeptClusters":
        terms = tuple(map(tuple, clusters.terms))
        return KeptClusters(clusters.centres, tuple(clusters.names), terms)


@dataclass(frozen=True, eq=False)
class KeptTopics:
    """A model that was fitted on so many ``documents`` of one ``question``, or of a selection."""

    model: TopicModel
    question: str
    documents: int
    of_selection: bool = False


@dataclass(frozen=True)
class TopicsSettings:
    """``saved`` adds the scores and the clusters to the table's exports."""

    options: TopicOptions = field(default_factory=TopicOptions)
    names: tuple[TopicName, ...] = ()
    n_clusters: int = 8
    saved: bool = False
    kept: KeptTopics | None = None
    kept_clusters: KeptClusters | None = None
