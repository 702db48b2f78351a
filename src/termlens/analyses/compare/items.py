"""Features, codes and topics, each as the documents that have it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from termlens.analyses.codes.filters import HasCode
from termlens.analyses.codes.results import assignment
from termlens.analyses.sentiment.results import AboutFeature, feature_terms, overall
from termlens.analyses.topics.filters import InTopic, topic_at
from termlens.analyses.topics.results import topics
from termlens.core.arrays import Bools, Ints
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.filters import Filter, Highlights

ItemKind = Literal["feature", "code", "topic"]

MOST_FEATURES = 30


@dataclass(frozen=True, eq=False)
class Items:
    """``matrix`` is documents by items, with an entry wherever a document has the item.

    For features the entry is the score about it, or NaN if it is only mentioned.
    """

    names: list[str]
    matrix: sparse.csr_array

    def rows(self, name: str, scored: bool = False) -> Bools:
        """Whether each document has an item; none has one that is no longer there."""
        mask = np.zeros(self.matrix.shape[0], bool)
        if name in self.names:
            entries = np.flatnonzero(self.matrix.indices == self.names.index(name))
            if scored:
                entries = entries[~np.isnan(self.matrix.data[entries])]
            mask[np.searchsorted(self.matrix.indptr, entries, "right") - 1] = True
        return mask


@derived_many
def items(now: Snapshot, kind: ItemKind) -> Items:
    return {"feature": _features, "code": _codes, "topic": _topics}[kind](now)


def _features(now: Snapshot) -> Items:
    """The user's own features, and the leading ones of the whole table that those do not cover."""
    scores = overall(now)
    named = [*now.part("sentiment.groups"), *now.part("sentiment.columns")]
    grouped = {term for name in named for term in feature_terms(now, name)}
    discovered = scores.features(MOST_FEATURES)["feature"].tolist()
    names = list(dict.fromkeys(named + [name for name in discovered if name not in grouped]))
    found = scores.feature_scores({name: feature_terms(now, name) for name in names})
    places = (found["document"], found["feature"].cat.codes)
    return Items(
        names, sparse.csr_array((found["score"], places), (len(scores.scores), len(names)))
    )


def _codes(now: Snapshot) -> Items:
    coded = assignment(now)
    return Items(list(coded.codebook.names), sparse.csr_array(coded.matrix))


def _topics(now: Snapshot) -> Items:
    found = topics(now)
    rows = np.flatnonzero(found.members >= 0)
    names = found.numbered_names
    entries = (np.ones(len(rows)), (rows, found.members[rows]))
    return Items(names, sparse.csr_array(entries, (len(found.members), len(names))))


@dataclass(frozen=True)
class HasItem(Filter):
    """With ``scored``, only the documents that say something good or bad about a feature."""

    kind: ItemKind
    name: str
    scored: bool = False

    @property
    def label(self) -> str:
        return f"{'opinion on' if self.scored else self.kind}: {self.name}"

    def mask(self, now: Snapshot) -> Bools:
        return items(now, self.kind).rows(self.name, self.scored)

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights | None:
        if self.kind == "code":
            return HasCode(self.name).highlights(now, rows)
        if self.kind == "feature":
            return AboutFeature(self.name).highlights(now, rows)
        if self.name not in (names := items(now, "topic").names):
            return None
        return InTopic(topic_at(now, names.index(self.name))).highlights(now, rows)
