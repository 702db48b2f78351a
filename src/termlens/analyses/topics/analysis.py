"""Topics and clusters, as the rest of the explorer uses them."""

from functools import partial

import pandas as pd

from termlens.analyses.topics.filters import InCluster, InTopic, topic_at
from termlens.analyses.topics.predictors import ClusterIndicators, TopicScores
from termlens.analyses.topics.results import CLUSTERS, TOPICS, clusters, fitted, topics
from termlens.analyses.topics.settings import SETTINGS
from termlens.charts.topics import topic_sizes
from termlens.core.arrays import Floats
from termlens.core.wording import listed, percent
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.report import COUNT, NAMED, SHARE, TEXT, Chapter, Excerpt, quoted, short_table
from termlens.engine.state import State
from termlens.engine.variables import Items, Number, Predictor, Tags, Variable


def chapter(now: Snapshot) -> Chapter | None:
    if not TOPICS.in_use(now):
        return None
    found = topics(now)
    summary = found.summary.sort_values("documents", ascending=False, kind="stable")
    largest = summary.head(NAMED)
    named = [f"{quoted(row['name'])} ({percent(row['share'])})" for _, row in largest.iterrows()]
    findings = [
        f"There are {len(found)} topics. The largest: {listed(named)}.",
        TOPICS.note(now).text,
        *found.notes,
    ]
    columns = {
        "name": ("Topic", TEXT),
        "terms": ("Strongest terms", TEXT),
        "documents": ("Documents", COUNT),
        "share": ("Share", SHARE),
    }
    excerpts = [
        Excerpt(row["document"], row["start"], row["end"], f"Typical of {quoted(row['name'])}")
        for _, row in largest.merge(found.passages(1), on="topic").iterrows()
    ]
    return Chapter(findings, topic_sizes(found), short_table(summary, columns), excerpts)


def _scores(topic: int, now: Snapshot) -> Floats:
    return fitted(now).scores[:, topic]


def _main_topics(now: Snapshot) -> Items:
    return Items.of_members(topics(now).numbered_names, fitted(now).members)


def _clusters(now: Snapshot) -> Items:
    return Items.of_members(clusters(now).names, clusters(now).members)


def _in_topic(now: Snapshot, name: str) -> Filter:
    return InTopic(topic_at(now, topics(now).numbered_names.index(name)))


def _in_cluster(now: Snapshot, name: str) -> Filter:
    return InCluster.at(now, clusters(now).names.index(name))


class TopicsAnalysis(Analysis):
    subject = "topics"
    sections = (SETTINGS,)
    models = (TOPICS, CLUSTERS)
    panels = ("termlens.analyses.topics.panel:TopicsPanel",)
    results = {"topics": topics}
    chapters = {"Topics": chapter}

    def variables(self, now: Snapshot) -> list[Variable]:
        """The scores are those of the last fit, since counting the topics could take another."""
        last, used = TOPICS.stored(now), TOPICS.in_use(now)
        scores = [
            Number(key, f"Score on topic {at + 1}", partial(_scores, at), minor=True)
            for at, key in enumerate([] if last is None else last.model.columns)
        ]
        tags = partial(Tags, exclusive=True, exported=used)
        return [
            *scores,
            tags("topic", "Topic", _main_topics, filter=_in_topic, untagged="No clear topic"),
            tags("cluster", "Cluster", _clusters, filter=_in_cluster, untagged="No cluster"),
        ]

    def predictors(self, now: Snapshot) -> list[Predictor]:
        return [
            Predictor("topics", "Topic scores, standardised", learn=TopicScores.learn),
            Predictor("clusters", "Clusters", learn=ClusterIndicators.learn),
        ]

    def tables(self, now: Snapshot) -> dict[str, pd.DataFrame]:
        if not TOPICS.in_use(now):
            return {}
        return {
            "Topics": topics(now).summary,
            "Topic terms": topics(now).terms.reset_index(),
            "Clusters": clusters(now).table,
        }

    def described(self, now: Snapshot) -> dict[str, object]:
        if not TOPICS.in_use(now):
            return {}
        sizes = f"{len(fitted(now))} topics, {len(clusters(now).names)} clusters"
        return {"Topics": f"{sizes}. {TOPICS.note(now).text}"}

    def work(self, state: State) -> dict[str, int]:
        return {"topic name": len(SETTINGS.of(state).names)}
