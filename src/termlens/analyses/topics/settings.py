"""What an explorer keeps about topics."""

from dataclasses import dataclass, field

import numpy as np

from termlens.engine.sections import Section
from termlens.engine.stored import Shapes, Stored
from termlens.topics.model import TopicModel
from termlens.topics.names import TopicName
from termlens.topics.settings import TopicOptions


@dataclass(frozen=True, eq=False)
class StoredTopics(Stored):
    KIND = "topics"
    model: TopicModel


@dataclass(frozen=True, eq=False)
class StoredClusters(Stored):
    """A document belongs to the nearest centre, on the topics with the digest ``topics``."""

    KIND = "clusters"
    centres: np.ndarray  # type: ignore[type-arg, unused-ignore]
    names: tuple[str, ...]
    terms: tuple[tuple[str, ...], ...]
    topics: str

    def shapes(self) -> Shapes:
        return [(part, (len(self.centres),)) for part in (self.names, self.terms)]


@dataclass(frozen=True)
class TopicsSettings:
    options: TopicOptions = field(default_factory=TopicOptions)
    names: tuple[TopicName, ...] = ()
    n_clusters: int = 8


SETTINGS = Section("topics", TopicsSettings, per_question=True)
