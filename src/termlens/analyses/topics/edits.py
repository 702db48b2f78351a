"""The edits that change an explorer's topics."""

from dataclasses import replace
from typing import Any

import numpy as np

from termlens.analyses.topics.filters import SLOTS, InTopic, ScoreRange, topic_at
from termlens.analyses.topics.results import fitted, place_of
from termlens.analyses.topics.settings import KeptTopics
from termlens.engine.basics import corpus
from termlens.engine.selection import selected
from termlens.engine.workspace import Workspace
from termlens.text.counts import count_terms
from termlens.topics.fitting import fit_topics
from termlens.topics.names import name_topic, place_names


def change(workspace: Workspace, label: str, **fields: Any) -> None:
    workspace.edit(label, lambda state: replace(state, topics=replace(state.topics, **fields)))


def refit(workspace: Workspace, label: str, kept: KeptTopics | None = None, **options: Any) -> None:
    """Let go of any kept model, and of any selection that was made by the old topics."""
    chosen = replace(workspace.state.topics.options, **options)
    ranges = [each.slot for each in workspace.state.filters if isinstance(each, ScoreRange)]
    workspace.filter(without=(*SLOTS, *ranges))
    change(workspace, label, options=chosen, kept=kept, kept_clusters=None)


def fit_on_selection(workspace: Workspace) -> None:
    """Learn topics from the selected documents. Every document is then scored on them."""
    now = workspace.snapshot()
    rows = np.flatnonzero(selected(now))
    if not len(rows):
        raise ValueError("No documents are selected, so there is nothing to find topics in.")
    counts = count_terms(corpus(now).take(rows), now.state.terms)
    model = fit_topics(counts, now.state.topics.options).model
    label = f"Find topics in {len(rows):,} selected documents"
    refit(workspace, label, KeptTopics(model, now.state.text, len(rows), of_selection=True))


def rename(workspace: Workspace, topic: int, name: str) -> None:
    """Name a topic; an empty name gives it back to its terms."""
    now, name = workspace.snapshot(), " ".join(name.split())
    model, old = fitted(now).model, now.state.topics.names
    was = topic_at(now, topic).name
    # Names that have no topic now stay, for a later fit may bring theirs back.
    names = [
        each
        for each, place in zip(old, place_names(model, old), strict=True)
        if place != topic and (place >= 0 or (each.name != name and place_of(now, each) != topic))
    ]
    names += [name_topic(model, topic, name)] if name else []
    change(workspace, f"Rename the topic “{was}”", names=tuple(names))
    for each in now.state.filters:
        if isinstance(each, InTopic | ScoreRange) and place_of(now, each.topic) == topic:
            workspace.filter(
                replace(each, topic=topic_at(workspace.snapshot(), topic)), without=(each.slot,)
            )


def forget_name(workspace: Workspace, name: str) -> None:
    """Drop a name that no current topic has."""
    now = workspace.snapshot()
    old = now.state.topics.names
    places = place_names(fitted(now).model, old)
    names = [each for each, at in zip(old, places, strict=True) if at >= 0 or each.name != name]
    change(workspace, f"Forget the topic name “{name}”", names=tuple(names))
