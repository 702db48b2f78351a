"""The ways that topics pick documents.

A filter names a topic by its terms, so after a refit it follows that topic or picks nothing.
"""

from dataclasses import dataclass, field

import numpy as np

from termlens.analyses.topics.results import clusters, fitted, place_of, topics
from termlens.core.arrays import Bools, Floats, Ints, ranges
from termlens.core.inputs import check_count
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter, Highlights
from termlens.engine.meaning import reading
from termlens.engine.passages import SHORT_DOCUMENT
from termlens.engine.scope import packed, unpacked
from termlens.text.cleaning import Occurrences
from termlens.text.counts import TermCounts
from termlens.text.meaning.likeness import like_document
from termlens.topics.cooccurrence import pair_occurrences
from termlens.topics.names import TopicName, name_topic
from termlens.topics.neighbours import highest
from termlens.topics.passages import best_passage
from termlens.topics.regions import inside

PICKED, LIKE = "topic", "like"
SLOTS = (PICKED, LIKE)

ALIKE = 0.3  # the similarity from which a document is listed as like another
FEWEST_ALIKE = 20  # listed even if they fall short of it
SHARED_TERMS = 12


def topic_at(now: Snapshot, topic: int) -> TopicName:
    found = topics(now)
    check_count("topic", topic, 0, len(found) - 1)
    return name_topic(found.model, topic, found.names[topic])


class _Picked(Filter):
    """Each pick in the Topics panel replaces the last."""

    SLOT = PICKED


@dataclass(frozen=True)
class InTopic(_Picked):
    """Documents with this main topic, most typical first; the row ``lead`` goes before all."""

    LABEL = "Topic: {topic.name}"
    topic: TopicName
    lead: int | None = None

    def caption(self, now: Snapshot) -> str:
        place = place_of(now, self.topic)
        return f"Topic: {topics(now).names[place]}" if place >= 0 else f"{self.label} (now gone)"

    def mask(self, now: Snapshot) -> Bools:
        place = place_of(now, self.topic)
        found: Bools = (fitted(now).members == place) & (place >= 0)
        return found

    def rank(self, now: Snapshot) -> Floats:
        scores = fitted(now).scores[:, place_of(now, self.topic)]
        return np.where(np.arange(len(scores)) == self.lead, -np.inf, -scores)

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        """The topic's terms; in a long document, only those of its most typical passage."""
        found, place = fitted(now), place_of(now, self.topic)
        runs = _uses(found.counts, rows, found.model.strongest(place, len(self.topic.keys)))
        shown, offsets = np.ones(len(runs.first), bool), found.counts.corpus.offsets
        for row in rows[offsets[rows + 1] - offsets[rows] > SHORT_DOCUMENT].tolist():
            best = best_passage(found.counts, row, found.model.loadings[:, place])
            own = (runs.first >= offsets[row]) & (runs.first < offsets[row + 1])
            shown &= ~own | ((runs.first >= best.first) & (runs.first <= best.last))
        return Highlights(runs.first[shown], runs.last[shown])


@dataclass(frozen=True)
class NoTopic(_Picked):
    LABEL = "No clear topic"

    def mask(self, now: Snapshot) -> Bools:
        found = fitted(now)
        return (found.members < 0) & found.placeable


@dataclass(frozen=True)
class InCluster(_Picked):
    """The cluster that had these ``rows``. After a refit, the one that is most like it."""

    LABEL = "Cluster {name}"
    name: str = field(compare=False)
    rows: str

    @staticmethod
    def at(now: Snapshot, cluster: int) -> "InCluster":
        found = clusters(now)
        return InCluster(found.names[cluster], packed(found.members == cluster))

    def place(self, now: Snapshot) -> int:
        found = clusters(now)
        own = found.members[unpacked(self.rows, len(found.members))]
        shared = np.bincount(own[own >= 0], minlength=len(found.names))
        return int(np.argmax(shared / (len(own) + found.sizes - shared).clip(min=1)))

    def caption(self, now: Snapshot) -> str:
        return f"Cluster {clusters(now).names[self.place(now)]}"

    def mask(self, now: Snapshot) -> Bools:
        found: Bools = clusters(now).members == self.place(now)
        return found

    def rank(self, now: Snapshot) -> Floats | None:
        along: Floats = fitted(now).scores @ clusters(now).centres[self.place(now)]
        return -along

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return AnyTerm(tuple(clusters(now).terms[self.place(now)])).highlights(now, rows)


@dataclass(frozen=True)
class InRegion(_Picked):
    """Documents whose scores on two topics lie inside an outline, drawn on the map or not."""

    LABEL = "{words}"
    across: TopicName
    up: TopicName
    outline: tuple[tuple[float, float], ...]
    words: str = "Area of the topic map"

    def mask(self, now: Snapshot) -> Bools:
        found, axes = fitted(now), self._axes(now)
        on_map: Bools = (np.diff(found.counts.corpus.offsets) > 0) & (min(axes) >= 0)
        return on_map & inside(found.scores[:, axes], np.array(self.outline))

    def rank(self, now: Snapshot) -> Floats:
        """The farthest out first, in the direction that the outline lies in."""
        along: Floats = fitted(now).scores[:, self._axes(now)] @ np.mean(self.outline, axis=0)
        return -along

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        found = fitted(now)
        columns = np.concatenate([found.top_terms(topic) for topic in self._axes(now)])
        return _uses(found.counts, rows, columns)

    def _axes(self, now: Snapshot) -> list[int]:
        return [place_of(now, self.across), place_of(now, self.up)]


@dataclass(frozen=True)
class AnyTerm(_Picked):
    """Documents with any of some terms of the topics, given by their labels."""

    terms: tuple[str, ...]

    @property
    def label(self) -> str:
        more = f" and {len(self.terms) - 3:,} more" if len(self.terms) > 3 else ""
        return f"Any of {', '.join(self.terms[:3]) or 'no terms'}{more}"

    def mask(self, now: Snapshot) -> Bools:
        found: Bools = self.rank(now) < 0
        return found

    def rank(self, now: Snapshot) -> Floats:
        counts = fitted(now).counts
        uses: Floats = counts.matrix @ self._wanted(counts).astype(np.int32)
        density: Floats = uses / np.sqrt(np.diff(counts.corpus.offsets) + 1)
        return -density

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        counts = fitted(now).counts
        return _uses(counts, rows, np.flatnonzero(self._wanted(counts)))

    def _wanted(self, counts: TermCounts) -> Bools:
        terms = set(self.terms)
        return np.array([term in terms for term in counts.vocabulary.terms])


@dataclass(frozen=True)
class NearEachOther(_Picked):
    LABEL = "{term} near {other}"
    term: str
    other: str
    window: int

    def mask(self, now: Snapshot) -> Bools:
        return np.diff(_pair(now, self).offsets) > 0

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        found = _pair(now, self)
        return Highlights(found.first, found.last)


@dataclass(frozen=True)
class LikeDocument(Filter):
    """A document, and then those most like it."""

    SLOT = LIKE
    LABEL = "Like “{opening}”"
    row: int
    opening: str

    def saved_label(self, now: Snapshot) -> str:
        return f"Like row {self.row + 1:,}"

    def mask(self, now: Snapshot) -> Bools:
        similarity, is_alike = _similarity(now, self.row)
        mask = is_alike.copy()
        mask[highest(similarity, FEWEST_ALIKE + 1)] = True
        return mask

    def rank(self, now: Snapshot) -> Floats:
        return -_similarity(now, self.row)[0]

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        if reading(now) is not None:
            return None
        found = fitted(now)
        own = found.document_neighbours.matrix[[self.row]]
        return _uses(found.counts, rows, own.indices[highest(own.data, SHARED_TERMS)])


@derived
def _similarity(now: Snapshot, row: int) -> tuple[Floats, Bools]:
    """By meaning if that is on, and otherwise by topics; and whether each is alike."""
    if (read := reading(now)) is not None:
        similarity, is_alike = like_document(read, row)
    else:
        found = fitted(now)
        if not found.counts.matrix[[row]].nnz:
            raise ValueError("This document has only rare words or stop words, so none is like it.")
        similarity = found.document_neighbours.similarity(row)
        is_alike = similarity >= ALIKE
    similarity[row] = 2  # ahead of its exact copies
    return similarity, is_alike


@derived
def _pair(now: Snapshot, pair: NearEachOther) -> Occurrences:
    counts = fitted(now).counts
    return pair_occurrences(
        counts, counts.column(pair.term), counts.column(pair.other), pair.window
    )


def _uses(counts: TermCounts, rows: Ints, columns: Ints) -> Highlights:
    """Where some columns stand in some rows, without a pass over the rest."""
    first, last = [], []
    for layer in counts.layers:
        at = ranges(layer.offsets[rows], layer.offsets[rows + 1] - layer.offsets[rows])
        at = at[np.isin(layer.ids[at], columns)]
        first.append(layer.first[at])
        last.append(layer.last[at])
    return Highlights(np.concatenate(first), np.concatenate(last))
