"""Topic scores and clusters as predictors, in a form that can be applied to any texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from termlens.text.corpus import Corpus
from termlens.topics.model import TopicModel

if TYPE_CHECKING:
    from termlens.topics.clusters import Clusters
    from termlens.topics.results import Topics


@dataclass(frozen=True, eq=False)
class Themes:
    """Scores are divided by ``spreads``, so that an effect is for one standard deviation."""

    model: TopicModel
    names: tuple[str, ...]
    spreads: np.ndarray  # type: ignore[type-arg, unused-ignore]
    cluster_names: tuple[str, ...]
    centres: np.ndarray  # type: ignore[type-arg, unused-ignore]

    @staticmethod
    def of(topics: "Topics", clusters: "Clusters | None") -> "Themes":
        spreads = topics.scores.std(axis=0)
        names, centres = (clusters.names, clusters.centres) if clusters else ([], np.empty(0))
        spreads = np.where(spreads > 0, spreads, 1.0)
        return Themes(topics.model, tuple(topics.names), spreads, tuple(names), centres)

    def table(self, texts: Corpus, sources: Sequence[str]) -> pd.DataFrame:
        from termlens.topics.results import Topics

        counts = self.model.count(texts)
        found = Topics(self.model, counts, self.model.score(counts))
        columns: dict[str, object] = {}
        if "clusters" in sources:
            members = found.nearest_clusters(self.centres)
            columns |= {
                f"Cluster {name}": members == at for at, name in enumerate(self.cluster_names)
            }
        if "topics" in sources:
            scores = found.scores / self.spreads
            columns |= {
                f"Topic {at + 1}: {name}": scores[:, at] for at, name in enumerate(self.names)
            }
        return pd.DataFrame(columns, texts.index)
