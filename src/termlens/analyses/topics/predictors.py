"""Topic scores and clusters as predictors, in a form that can be applied to any texts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from termlens.analyses.topics.results import TOPICS, clusters, scored, topics, topics_in
from termlens.analyses.topics.settings import SETTINGS
from termlens.core.arrays import Bools
from termlens.engine.cache import Snapshot
from termlens.engine.stored import Shapes
from termlens.engine.variables import Encoder
from termlens.topics.model import TopicModel
from termlens.topics.results import Topics


def _learned(now: Snapshot, training: Bools | None) -> Topics:
    if training is None:
        return topics(now)
    within = TOPICS.rows(now)
    return topics_in(now, training if within is None else training & within)


@dataclass(frozen=True, eq=False)
class TopicScores(Encoder):
    """Scores are divided by ``spreads``, so that an effect is for one standard deviation."""

    KIND = "topic scores"
    model: TopicModel
    names: tuple[str, ...]
    spreads: np.ndarray  # type: ignore[type-arg, unused-ignore]

    @staticmethod
    def learn(now: Snapshot, training: Bools | None) -> "TopicScores":
        found = _learned(now, training)
        spreads = found.scores.std(axis=0)
        return TopicScores(found.model, tuple(found.names), np.where(spreads > 0, spreads, 1.0))

    def table(self, now: Snapshot) -> pd.DataFrame:
        names = [f"Topic {at}: {name}" for at, name in enumerate(self.names, 1)]
        return pd.DataFrame(scored(now, self.model).scores / self.spreads, columns=names)

    def shapes(self) -> Shapes:
        return [(part, (len(self.model),)) for part in (self.names, self.spreads)]


@dataclass(frozen=True, eq=False)
class ClusterIndicators(Encoder):
    KIND = "cluster indicators"
    model: TopicModel
    names: tuple[str, ...]
    centres: np.ndarray  # type: ignore[type-arg, unused-ignore]

    @staticmethod
    def learn(now: Snapshot, training: Bools | None) -> "ClusterIndicators":
        found, k = _learned(now, training), SETTINGS.part(now, "n_clusters")
        grouped = clusters(now) if training is None else found.clusters(k, method="kmeans")
        return ClusterIndicators(found.model, tuple(grouped.names), grouped.centres)

    def table(self, now: Snapshot) -> pd.DataFrame:
        members = scored(now, self.model).nearest_clusters(self.centres)
        return pd.DataFrame(
            {f"Cluster {name}": members == at for at, name in enumerate(self.names)}
        )

    def shapes(self) -> Shapes:
        return [(self.centres, (len(self.names), len(self.model)))]
