"""What topics add to the table, the workbook and the project file."""

from dataclasses import replace

import numpy as np
import pandas as pd

from termlens.analyses.topics.results import clusters, fitted, kept, topics
from termlens.analyses.topics.settings import KeptClusters, KeptTopics
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot, derived
from termlens.engine.state import State
from termlens.topics.clusters import Clusters


def in_use(now: Snapshot) -> bool:
    return bool(now.part("topics.saved")) or kept(now) is not None


@derived
def columns(now: Snapshot) -> pd.DataFrame:
    """``topic_1`` and on, ``topic`` (the main one's name) and ``cluster``."""
    if not in_use(now):
        return pd.DataFrame(index=pd.RangeIndex(len(now.state.table)))
    found, grouped = topics(now), clusters(now)
    return pd.DataFrame(found.scores, columns=found.model.columns).assign(
        topic=pd.Categorical.from_codes(found.members, pd.Index(found.numbered_names)),
        cluster=pd.Categorical.from_codes(grouped.members, pd.Index(grouped.names)),
    )


def tables(now: Snapshot) -> dict[str, pd.DataFrame]:
    if not in_use(now):
        return {}
    return {
        "Topics": topics(now).summary,
        "Topic terms": topics(now).terms.reset_index(),
        "Clusters": clusters(now).table,
    }


def keep(state: State, now: Snapshot) -> State:
    """The state with the current topics and their clusters held as they are."""
    return _holding(state, now, clusters(now))


def keep_if_fitted(state: State, now: Snapshot) -> State:
    """As ``keep``, for so much as has been computed already."""
    return state if fitted.peek(now) is None else _holding(state, now, clusters.peek(now))


def _holding(state: State, now: Snapshot, grouped: Clusters | None) -> State:
    held = kept(now)
    centres = None if held is None else state.topics.kept_clusters
    if held is None:
        held = KeptTopics(fitted(now).model, state.text, int(np.count_nonzero(has_text(now))))
    if centres is None and grouped is not None:
        centres = KeptClusters.of(grouped)
    return replace(state, topics=replace(state.topics, kept=held, kept_clusters=centres))
