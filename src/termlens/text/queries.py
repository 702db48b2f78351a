"""A search or a code's rule as a tree, and the documents and words that meet it."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.core.progress import report
from termlens.text.corpus import Corpus
from termlens.text.finding import Places, find_phrases

DEFAULT_DISTANCE = 5
FARTHEST = 1_000
QUOTES = '"“”„«»'


@dataclass(frozen=True)
class Phrase:
    """One word or several in a row, as typed. If ``exact``, its accents must be there too."""

    text: str
    exact: bool = False


@dataclass(frozen=True)
class Near:
    """Two things, in either order, whose closest words are at most ``distance`` places apart."""

    left: "Node"
    right: "Node"
    distance: int


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node: TypeAlias = Phrase | Near | Not | And | Or


def has_places(node: Node) -> bool:
    """Whether a node stands for places in a text, rather than for a fact about all of it."""
    if isinstance(node, Or):
        return all(map(has_places, node.parts))
    return isinstance(node, Phrase | Near)


class Matcher:
    """Finds trees in one corpus, and looks for each part only once."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._found: dict[Node, Places] = {}

    def rows(self, node: Node) -> Bools:
        """Whether each document meets a tree. One with no words meets none, even with ``Not``."""
        rows: Bools = self._holds(node) & (np.diff(self._corpus.offsets) > 0)
        return rows

    def evidence(self, node: Node, within: Bools | None = None) -> Places:
        """The words that make documents meet a tree."""
        rows = self._holds(node) if within is None else within & self._holds(node)
        if has_places(node):
            places = self._places(node)
            return places.take(rows[self._corpus.rows_of(places.first)])
        parts = node.parts if isinstance(node, And | Or) else ()
        return Places.join([self.evidence(part, rows) for part in parts])

    def _holds(self, node: Node) -> Bools:
        holds = np.zeros(len(self._corpus), bool)
        match node:
            case Not(part):
                holds = ~self._holds(part)
            case And(parts):
                holds = ~holds
                for part in parts:
                    holds &= self._holds(part)
            case Or(parts) if not has_places(node):
                holds = self._holds(Or(tuple(filter(has_places, parts))))
                for part in parts:
                    if not has_places(part):
                        holds |= self._holds(part)
            case _:
                holds[self._corpus.rows_of(self._places(node).first)] = True
        return holds

    def _places(self, node: Node) -> Places:
        if node not in self._found:
            report("Finding words…")
            self._found[node] = Places.join(self._find(node))
        return self._found[node]

    def _find(self, node: Node) -> list[Places]:
        if isinstance(node, Near):
            left, right = self._places(node.left), self._places(node.right)
            sides = (left, right), (right, left)
            return [_beside(self._corpus, one, other, node.distance) for one, other in sides]
        parts = dict.fromkeys(node.parts if isinstance(node, Or) else (node,))
        phrases = [(part.text, part.exact) for part in parts if isinstance(part, Phrase)]
        others = [self._places(part) for part in parts if not isinstance(part, Phrase)]
        return [*find_phrases(self._corpus, phrases), *others]


def _beside(corpus: Corpus, places: Places, others: Places, distance: int) -> Places:
    """Those of ``places`` that have one of ``others`` close by in the same answer."""

    def any_between(positions: Ints, low: Ints, high: Ints) -> Bools:
        ordered = np.sort(positions)
        found: Bools = np.searchsorted(ordered, low) < np.searchsorted(ordered, high)
        return found

    first, last = places
    rows = corpus.rows_of(first)
    start, stop = corpus.offsets[rows], corpus.offsets[rows + 1]
    before = any_between(others.last, np.maximum(first - distance, start), first)
    after = any_between(others.first, last + 1, np.minimum(last + 1 + distance, stop))
    return places.take(before | after)
