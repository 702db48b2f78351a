"""The edits that change an explorer's topics."""

from dataclasses import replace
from typing import Any

from termlens.analyses.topics.filters import PICKED, SLOTS, topic_at
from termlens.analyses.topics.results import CLUSTERS, TOPICS, fitted, place_of, topics_in
from termlens.analyses.topics.settings import SETTINGS
from termlens.engine.model import Rows
from termlens.engine.selection import selected
from termlens.engine.state import State
from termlens.engine.variable_filters import Between
from termlens.engine.workspace import Workspace
from termlens.topics.names import name_topic, place_names


def change(workspace: Workspace, label: str, **fields: Any) -> None:
    workspace.edit(label, lambda state: SETTINGS.update(state, **fields))


def refit(workspace: Workspace, label: str, on: Rows = "same", **options: Any) -> None:
    """Find the topics afresh, and let go of any selection that was made by the old ones."""
    now = workspace.snapshot()
    if on == "selection" and (rows := selected(now)).any():
        topics_in(now, rows)  # too few documents are refused here, with the old topics still there
    topics_again, clusters_again = TOPICS.refitting(now, on), CLUSTERS.refitting(now)

    def again(state: State) -> State:
        chosen = replace(SETTINGS.of(state).options, **options)
        return SETTINGS.update(clusters_again(topics_again(state)), options=chosen)

    scores = [each for each in now.state.filters if isinstance(each, Between)]
    ranges = [each.slot for each in scores if each.key.startswith("topic_")]
    workspace.filter(without=(*SLOTS, *ranges))
    workspace.edit(label, again)


def set_clusters(workspace: Workspace, k: int) -> None:
    again = CLUSTERS.refitting(workspace.snapshot())
    workspace.filter(without=(PICKED,))
    workspace.edit(f"Make {k} clusters", lambda state: SETTINGS.update(again(state), n_clusters=k))


def rename(workspace: Workspace, topic: int, name: str) -> None:
    """Name a topic; an empty name gives it back to its terms."""
    now, name = workspace.snapshot(), " ".join(name.split())
    model, old = fitted(now).model, SETTINGS.part(now, "names")
    was = topic_at(now, topic).name
    # Names that have no topic now stay, for a later fit may bring theirs back.
    names = [
        each
        for each, place in zip(old, place_names(model, old), strict=True)
        if place != topic and (place >= 0 or (each.name != name and place_of(now, each) != topic))
    ]
    names += [name_topic(model, topic, name)] if name else []
    change(workspace, f"Rename the topic “{was}”", names=tuple(names))


def forget_name(workspace: Workspace, name: str) -> None:
    """Drop a name that no current topic has."""
    now = workspace.snapshot()
    old = SETTINGS.part(now, "names")
    places = place_names(fitted(now).model, old)
    names = [each for each, at in zip(old, places, strict=True) if at >= 0 or each.name != name]
    change(workspace, f"Forget the topic name “{name}”", names=tuple(names))
