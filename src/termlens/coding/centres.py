"""Where each code lies among the answers: it starts at what is known of it, and is pulled toward
the uncoded answers that lie nearest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from termlens.coding.calibration import link
from termlens.coding.space import NEIGHBOURS, Frame, Space
from termlens.core.arrays import Bools, Floats, Ints
from termlens.text.meaning.encoders import unit

ROUNDS = 3
SHARPNESS = 40.0  # log-odds for each unit of cosine, while centres are being pulled
SLOPE = 27.0  # the same for the chances in the end
FEW_MEMBERS = 3.0  # at which a code's answers count by half
KEPT_START = 0.05  # what is left of the description in the centre of a large code
SCALING_STEPS = 6
MOST_COUNTERS, COUNTER_RIDGE, LONGEST_PUSH = 30, 0.02, 1.5
ALIKE = 0.5  # the cosine with a refused passage from which an answer no longer pulls the centre
EDGE_WIDTH = 0.025  # the cosine that moves the log-odds of being on topic by 1
LEAST_COSINE = 0.23
MISSED = 0.09  # of the hand-coded answers, the share that may fall outside the edge
DESCRIPTION_SHARE = 0.35  # in the centre that says whether an answer is on topic

# Pairs hold the value for a coarse codeframe and for a fine one. The sizes that a few broad codes
# reach say much about their true sizes. Those of many narrow codes mostly show which names happen
# to lie near everything, and any answer is likelier to resemble one of them by chance.
COARSE, FINE = 12, 70  # codes
EXAMPLE_WEIGHT = (0.35, 0.6)  # beside 1 for the description
SIZE_POWER = (0.45, 0.0)
BALANCE = (0.0, 0.7)
CORE = (0.9, 0.66)  # of the usual cosine with a description, from which an answer is in its core
EDGE = (0.45, 0.58)  # of the usual cosine with a centre, from which an answer is on topic
MOST_EDGE = 0.62

CATCH_ALLS = frozenset(
    {"other", "others", "misc", "miscellaneous", "none", "none of these", "n/a", "uncoded"}
    | {"sonstiges", "andere", "autre", "autres", "otro", "otros", "altro", "outro", "outros"}
)


class Anchors(NamedTuple):
    """What is known of each code, as rows.

    ``described`` is a unit vector or zeros, and ``examples`` the sum of ``counts`` unit vectors.
    ``counters`` are vectors of things that do not belong under the codes marked in ``refused``.
    """

    described: Floats
    examples: Floats
    counts: Floats
    counters: Floats
    refused: Bools

    @staticmethod
    def of(described: Floats) -> "Anchors":
        n, nothing = len(described), np.zeros_like(described)
        return Anchors(
            described, nothing, np.zeros(n, np.float32), nothing[:0], np.zeros((0, n), bool)
        )

    def with_examples(self, vectors: Floats, given: Bools) -> "Anchors":
        shares = (given / given.sum(axis=1, keepdims=True).clip(min=1)).astype(np.float32)
        return self._replace(
            examples=self.examples + shares.T @ vectors, counts=self.counts + shares.sum(axis=0)
        )


@dataclass(frozen=True, eq=False)
class Centres:
    """Plain data, with a row for each code.

    ``directions`` say which code a passage is nearest. It is about some code if its cosine with one
    of ``topics`` reaches ``edge``. A code of which nothing is known has zeros.
    """

    directions: Floats
    topics: Floats
    edge: float

    def __post_init__(self) -> None:
        if self.directions.ndim != 2 or self.directions.shape != self.topics.shape:
            raise ValueError("The saved codes' centres are damaged. Learn them again.")

    def same_as(self, other: "Centres") -> bool:
        pairs = (self.directions, other.directions), (self.topics, other.topics)
        return all(np.array_equal(*pair) for pair in pairs)

    def with_rows(self, rows: Ints, other: "Centres", its_rows: Ints) -> "Centres":
        """With some codes' centres taken from ``other``."""
        directions, topics = self.directions.copy(), self.topics.copy()
        directions[rows], topics[rows] = other.directions[its_rows], other.topics[its_rows]
        return replace(self, directions=directions, topics=topics)

    def stacked(self, frame: Frame) -> Floats:
        """The directions whose products with unit vectors ``odds`` and ``likeness`` take."""
        return np.vstack([self.directions, self.topics, frame.mean])

    def odds(self, products: Floats, frame: Frame) -> Floats:
        """Log-odds among the codes."""
        odds = _from_origin(products[:, : len(self.topics)], products, self.directions, frame, 1)
        odds[:, ~self.topics.any(axis=1)] = -50
        return odds

    def likeness(self, products: Floats, frame: Frame) -> Floats:
        """The cosine with the nearest code."""
        own = products[:, len(self.topics) : 2 * len(self.topics)]
        cosines = _from_origin(own, products, self.topics, frame, frame.centring)
        nearest: Floats = cosines.max(axis=1)
        return nearest

    def on_topic(self, products: Floats, frame: Frame) -> Floats:
        return link((self.likeness(products, frame) - np.float32(self.edge)) / EDGE_WIDTH, True)

    def covering(self, likeness: Floats) -> "Centres":
        """With the edge moved out, if it leaves out many of some answers that people gave codes."""
        outward = max(self.edge - float(np.quantile(likeness, MISSED)), 0)
        return replace(self, edge=self.edge - outward * len(likeness) / (len(likeness) + 10))


def fineness(n_codes: int) -> float:
    return float(np.clip(np.log(max(n_codes, 1) / COARSE) / np.log(FINE / COARSE), 0, 1))


def statement(name: str, description: str = "") -> str:
    """What a code's own words say that it is about; nothing for a name such as Other or 12."""
    name = _in_words(name)
    if name.casefold() in CATCH_ALLS or not any(map(str.isalpha, name)):
        name = ""
    return ": ".join(dict.fromkeys(filter(None, [name, _in_words(description)])))


def _in_words(name: str) -> str:
    """``card_arrival`` and ``cardArrival`` as a person would write them."""
    return " ".join(re.sub(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name).split()) or name


def fit_centres(space: Space, anchors: Anchors, tallies: Floats | None = None) -> Centres:
    """``tallies`` counts each code in a random sample of hand-coded answers."""
    tallies = np.zeros(len(anchors.counts)) if tallies is None else tallies
    known = anchors.described.any(axis=1) | (anchors.counts > 0)
    directions, topics = np.zeros((2, *anchors.described.shape), np.float32)
    if not known.any() or not len(space.vectors):
        return Centres(directions, topics, 1.0)
    of_known = Anchors(
        anchors.described[known],
        anchors.examples[known],
        anchors.counts[known],
        anchors.counters,
        anchors.refused[:, known],
    )
    directions[known], topics[known], edge = _fit(space, of_known, tallies[known])
    return Centres(directions, topics, edge)


def _fit(space: Space, anchors: Anchors, tallies: Floats) -> tuple[Floats, Floats, float]:
    mean, centring, n_codes = (
        space.frame.mean,
        np.float32(space.frame.centring),
        len(anchors.counts),
    )
    fine, points, counts = fineness(n_codes), space.centred, anchors.counts[:, None]
    settled = len(points) / (len(points) + 30)  # a few answers say little about what is usual

    def setting(pair: Sequence[float]) -> float:
        return pair[0] + fine * (pair[1] - pair[0])

    has_words = anchors.described.any(axis=1, keepdims=True)
    shared = anchors.described.sum(axis=0) / np.float32(has_words.sum() + 3)
    described = unit(anchors.described - (centring * mean + (1 - centring) * shared)) * has_words
    examples = anchors.examples - counts * mean
    start = unit(described + setting(EXAMPLE_WEIGHT) * examples)
    plain = unit(anchors.described - centring * mean) * has_words
    plain = unit(plain + setting(EXAMPLE_WEIGHT) * (anchors.examples - counts * centring * mean))

    smoothing, lengths = space.smoothing(int(np.clip(len(points) / (3 * n_codes), 0, NEIGHBOURS)))
    core = _core(smoothing @ (space.half_centred @ plain.T), setting(CORE) * settled)
    directions, firmness = start, np.sqrt(1 + counts / 10)
    for _ in range(ROUNDS):
        odds = (smoothing @ (points @ directions.T)) * (SHARPNESS / lengths)
        shares = _toward(link(odds, False), tallies, setting(BALANCE))
        sizes = shares.sum(axis=0)[:, None] + counts
        pulled = unit(shares.T @ points + examples)
        pulled *= sizes / (sizes + FEW_MEMBERS)
        directions = _whitened(unit(firmness * start + pulled), space, fine)

    kept = KEPT_START + 1 / (sizes + 1)
    directions = _whitened(unit(kept * start + pulled), space, 1)
    sizes = shares.sum(axis=0)[:, None] + 5
    directions *= SLOPE * (sizes / np.sqrt(np.mean(sizes**2))) ** setting(SIZE_POWER)

    counters = unit(anchors.counters - centring * mean)
    members = shares * core
    for code in np.flatnonzero(anchors.refused.any(axis=0)):
        refused = counters[anchors.refused[:, code]]
        refused = refused[np.argsort(-refused @ plain[code])[:MOST_COUNTERS]]
        own = np.flatnonzero(members[:, code] > 0.05)
        likeness = space.half_centred[own] @ np.vstack([plain[code], refused]).T
        members[own[likeness[:, 1:].max(axis=1) > likeness[:, 0].clip(min=ALIKE)], code] = 0
    sizes = members.sum(axis=0)
    weights = sizes / (sizes + FEW_MEMBERS)
    sums = members.T @ space.half_centred
    topics = unit(DESCRIPTION_SHARE * firmness * plain + unit(sums) * weights[:, None])
    usual = (sums * topics).sum(axis=1) / (sizes + 1e-6) @ weights / (weights.sum() + 1e-6)
    share = min(setting(EDGE) + 0.05 * max(np.log(n_codes / FINE), 0), MOST_EDGE)
    edge = max(float(share * settled * usual), LEAST_COSINE)

    away = _pushes(space, counters, anchors.refused, topics, edge)
    directions -= away * np.linalg.norm(directions, axis=1, keepdims=True) / 2
    return directions, topics - away, edge


def _pushes(space: Space, counters: Floats, refused: Bools, topics: Floats, edge: float) -> Floats:
    """For each code, about the least change that puts what was refused it outside the edge.

    It is made of the refused passages' neighbourhoods, so that their like go too. It is at right
    angles to the centre, so that the code's other answers stay, on average, where they were.
    """
    excess = (counters @ topics.T - edge + 2 * EDGE_WIDTH) * refused
    pushes, points = np.zeros_like(topics), space.half_centred
    count = int(np.clip(len(points) // 50, 1, NEIGHBOURS))
    for code in np.flatnonzero((excess > 0).any(axis=0)):
        worst = np.argsort(-excess[:, code])[: min((excess[:, code] > 0).sum(), MOST_COUNTERS)]
        nearest = np.argpartition(counters[worst] @ points.T, -count, axis=1)[:, -count:]
        around = points[nearest].mean(axis=1) + counters[worst] / count
        around -= np.outer(around @ topics[code], topics[code])
        system = around @ around.T + COUNTER_RIDGE * np.eye(len(worst))
        pushes[code] = np.linalg.solve(system, excess[worst, code]) @ around
    lengths = np.linalg.norm(pushes, axis=1, keepdims=True)
    pushes /= np.maximum(lengths / LONGEST_PUSH, 1)
    return pushes


def described_share(space: Space, anchors: Anchors) -> float:
    """The share of the answers that plainly resemble what is known of some code."""
    origin = np.float32(space.frame.centring) * space.frame.mean
    known = anchors.described + anchors.examples
    plain = unit(unit(known) - origin) * known.any(axis=1, keepdims=True)
    near = (space.half_centred @ plain.T).max(axis=1) > LEAST_COSINE
    return float(near.sum() / max(len(near), 1))


def _toward(shares: Floats, tallies: Floats, balance: float) -> Floats:
    """Shares scaled toward equal sizes, and toward those that a random sample shows.

    The sample counts as far as it differs from the sizes expected by more than chance.
    """
    n, slack = float(tallies.sum()), np.float32(0.1 / len(tallies))
    wanted = (shares.mean(axis=0) + slack) ** (1 - balance)
    wanted /= wanted.sum()
    dispersion = ((tallies - n * wanted) ** 2 / (n * wanted + 0.5)).sum() / len(tallies)
    known = 1 - 1 / max(float(dispersion), 1)
    wanted = ((1 - known) * wanted + known * tallies / max(n, 1)).astype(np.float32)
    for _ in range(1 + round(SCALING_STEPS * known)):
        shares = shares * (wanted / (shares.mean(axis=0) + slack))
        shares /= shares.sum(axis=1, keepdims=True)
    return shares


def _core(cosines: Floats, share: float) -> Floats:
    """A column with the chance that each point is plainly about one of the codes.

    The usual cosine leans on each code's nearest points, so answers off topic hardly move it.
    """
    nearest, best = cosines.argmax(axis=1), cosines.max(axis=1).clip(min=1e-3)
    cubes, squares = (np.bincount(nearest, best**power) for power in (3, 2))
    usual = np.mean(cubes[squares > 0] / squares[squares > 0])
    least = np.float32(max(LEAST_COSINE, share * usual))
    return link((best[:, None] - least) / EDGE_WIDTH, True)


def _whitened(directions: Floats, space: Space, share: float) -> Floats:
    if not share:
        return directions
    white = directions @ space.whitening
    white /= np.sqrt((white * directions).sum(axis=1, keepdims=True).clip(min=1e-9))
    mixed: Floats = share * white + (1 - share) * directions
    return mixed


def _from_origin(own: Floats, products: Floats, rows: Floats, frame: Frame, share: float) -> Floats:
    """Products with ``rows``, for vectors less a ``share`` of the mean and back at length 1."""
    origin = (share * frame.mean).astype(np.float32)
    squares = 1 - 2 * share * products[:, -1:] + origin @ origin
    moved: Floats = own - (rows @ origin).astype(np.float32)
    moved /= np.sqrt(squares.clip(min=1e-4))
    return moved
