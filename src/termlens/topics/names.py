"""Names that analysts give to topics. A name follows its topic's terms, never its position."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Floats, Ints
from termlens.topics.model import TopicModel

SIGNATURE_TERMS = 20
SAME_TOPIC = 0.6  # the cosine between two topics' strongest terms at which they are one topic
CLEAR_LEAD = 0.2  # over the runner-up, so that neither half of a split topic inherits the name


@dataclass(frozen=True)
class TopicName:
    """A name, with the keys and loadings of the strongest terms of the topic it was given to."""

    name: str
    keys: tuple[str, ...]
    loadings: tuple[float, ...]


def name_topic(model: TopicModel, topic: int, name: str) -> TopicName:
    columns = model.strongest(topic, SIGNATURE_TERMS)
    keys = model.vocabulary.keys.take(columns).to_pylist()
    return TopicName(name, tuple(keys), tuple(model.loadings[columns, topic].tolist()))


def place_names(model: TopicModel, names: Sequence[TopicName]) -> Ints:
    """The topic that each name belongs to, or -1 where no topic is plainly the same.

    A topic takes one name at most: the one that fits it best, and of equals the latest.
    """
    places = np.full(len(names), -1)
    fits = [_likeness(model, name) for name in names]
    for number in sorted(range(len(names)), key=lambda i: (-round(fits[i].max(), 9), -i)):
        best, (second, first) = int(fits[number].argmax()), np.sort(np.append(fits[number], 0))[-2:]
        plain = np.isclose(first, 1) or (first >= SAME_TOPIC and first - second >= CLEAR_LEAD)
        if plain and best not in places:
            places[number] = best
    return places


def names_by_topic(model: TopicModel, names: Sequence[TopicName]) -> tuple[str, ...]:
    """The name of each topic, or "" where it has none."""
    given = dict(zip(place_names(model, names).tolist(), names, strict=True))
    return tuple(given[topic].name if topic in given else "" for topic in range(len(model)))


def _likeness(model: TopicModel, name: TopicName) -> Floats:
    keys = model.vocabulary.keys
    columns = pc.index_in(pa.array(name.keys, keys.type), keys).fill_null(-1).to_numpy()
    was = np.zeros(len(keys) + 1)
    was[columns] = name.loadings
    likeness = np.zeros(len(model))
    for topic in range(len(model)):
        strongest = model.strongest(topic, SIGNATURE_TERMS)
        now = model.loadings[strongest, topic]
        if scale := np.linalg.norm(now) * np.linalg.norm(name.loadings):
            likeness[topic] = now @ was[strongest] / scale
    return likeness
