"""One score from three: a code's centre, a regression on hand-coded vectors, and the words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from termlens.coding.calibration import link, log_partition, logit
from termlens.coding.centres import Anchors, Centres, described_share, fit_centres
from termlens.coding.space import Block, Frame, Space
from termlens.core.arrays import Bools, Floats, Ints

RIDGE = 1.0
RIDGE_SLOPE = 6.0  # takes its scores to about the scale of log-odds
# For the centres, the regression and the words: where the codes' own words tell what answers are
# about, and where they do not, as with "passive" or 7.
USUAL_WEIGHTS, BLIND_WEIGHTS = np.array([0.7, 0.3, 0.3]), np.array([0.05, 0.3, 1.0])
WEIGHT_PENALTY = 20.0
LOWEST_ODDS = -15.0  # those of a code of which a fold knows nothing
TELLING_SHARE = 0.25  # of the answers; if so many resemble a description, those are believed
LEAST_SHARE = 0.01


class Reach(NamedTuple):
    """For the passages of a block: each code's share, and the chance that any code applies."""

    shares: Floats
    on_topic: Floats


@dataclass(frozen=True, eq=False)
class MeaningScorer:
    """What meaning adds to a coder's scores. Plain data.

    ``columns`` has the row of ``centres`` for each of the coder's codes, and ``slopes`` and
    ``intercepts`` their regression. ``weights`` are for the centres, the regression and the words.
    """

    frame: Frame
    centres: Centres
    columns: Ints
    slopes: Floats
    intercepts: Floats
    weights: Floats
    multiple: bool

    def __post_init__(self) -> None:
        codes, width = self.centres.topics.shape
        if (
            self.slopes.shape != (len(self.columns), width)
            or self.intercepts.shape != self.columns.shape
            or (self.frame.mean.shape, self.weights.shape) != ((width,), (3,))
            or not np.isin(self.columns, np.arange(codes)).all()
        ):
            raise ValueError("The saved coder is damaged. Train it again.")

    @property
    def directions(self) -> Floats:
        return np.vstack([self.slopes, self.centres.stacked(self.frame)])

    def scores(self, block: Block, products: Floats, by_words: Floats) -> Floats:
        """For a block's documents, given their products with ``directions``."""
        own, rest = np.split(products, [len(self.columns)], axis=1)
        by_centre = centre_odds(block, rest, self.centres, self.frame, self.multiple)
        parts = by_centre[:, self.columns], block.of_documents(own) + self.intercepts, by_words
        return np.asarray(
            sum(w * part for w, part in zip(self.weights.tolist(), parts, strict=True))
        )

    def with_words(self, space: Space, by_words: Floats) -> Floats:
        """For every row of a reading."""
        scores, weights = self.weights[2] * by_words, space.weights(self.directions)
        for block in space.blocks:
            scores[block.rows] = self.scores(block, block.products(weights), by_words[block.rows])
        every: Floats = scores[space.reading.first_rows]
        return every


def reach(block: Block, products: Floats, centres: Centres, frame: Frame) -> Reach:
    # By columns, as sums and maxima over a few codes are then several times quicker.
    products = np.asfortranarray(block.in_context(products, frame.context))
    shares = link(centres.odds(products, frame), False)
    return Reach(shares, centres.on_topic(products, frame) * block.is_read)


def centre_odds(
    block: Block, products: Floats, centres: Centres, frame: Frame, multiple: bool
) -> Floats:
    """Documents by codes: from the whole of each if it has one code, or else its best passage."""
    if not multiple:
        return centres.odds(block.of_documents(products), frame)
    shares, on_topic = reach(block, products, centres, frame)
    return logit(block.best(shares * on_topic[:, None]).clip(LEAST_SHARE, 1 - LEAST_SHARE))


class HandCoded:
    """Hand-coded answers in folds, with their regression, which no description changes."""

    def __init__(self, space: Space, rows: Ints, given: Bools, folds: Ints) -> None:
        has_text = np.diff(space.reading.passages.offsets)[rows] > 0
        self.space, self.given, self.has_text = space, given, has_text
        self.halves = halves = folds % 2  # centres are fitted at each edit, so in fewer folds
        self.blocks = {
            half: Block(space.reading, rows[has_text & (halves == half)])
            for half in np.unique(halves[has_text])
        }
        self.vectors = np.zeros((len(rows), len(space.frame.mean)), np.float32)
        for half, block in self.blocks.items():
            self.vectors[has_text & (halves == half)] = block.document_vectors()
        self.regression = _ridge(self.vectors, given)
        self.regressed = np.zeros(given.shape)
        for fold in np.unique(folds):
            slopes, intercepts = _ridge(self.vectors[folds != fold], given[folds != fold])
            self.regressed[folds == fold] = self.vectors[folds == fold] @ slopes.T + intercepts

    @cached_property
    def typicality(self) -> float:
        """1 if the answers could be a random sample, and down to 0 if they are of a few kinds."""
        points = self.vectors[self.has_text] - self.space.usual_document
        offset = points.mean(axis=0) / np.sqrt((points**2).sum(axis=1).mean() + 1e-9)
        return float(np.interp(offset @ offset - 1 / len(points), (0.025, 0.07), (1, 0)))


class Mixed(NamedTuple):
    """``scores`` are out of fold, as are the centres' ``shares`` of the hand-coded answers."""

    scorer: MeaningScorer
    scores: Floats
    shares: Floats
    told: float  # from 0 to 1, how far the codes' own words tell what answers are about


def mix(coded: HandCoded, anchors: Anchors, columns: Ints, by_words: Floats, slope: float) -> Mixed:
    """Weigh the three scores by how they do on hand-coded answers that they have not seen.

    ``by_words`` has the words' out-of-fold scores, and ``slope`` takes those to log-odds.
    """
    space, frame, multiple = coded.space, coded.space.frame, bool((coded.given.sum(1) != 1).any())
    given = np.zeros((len(coded.given), len(anchors.counts)), bool)
    given[:, columns] = coded.given
    told = min(described_share(space, anchors) / TELLING_SHARE, 1)
    plenty = min((len(given) / len(columns) - 1) / 2, 1)  # one example makes a poor regression
    usual = told * USUAL_WEIGHTS * (1, plenty, plenty) + (1 - told) * BLIND_WEIGHTS
    slope = max(slope, 1 / max(float(by_words.std()), 0.1))  # a few answers can hide all skill
    odds, likeness = np.zeros(given.shape), np.zeros(len(given))
    for half, block in coded.blocks.items():
        seen, held = (
            coded.has_text & (coded.halves != half),
            coded.has_text & (coded.halves == half),
        )
        centres = fit_centres(
            space, anchors.with_examples(coded.vectors[seen], given[seen]), given[seen].sum(axis=0)
        )
        products = block.products(space.weights(centres.stacked(frame)))
        odds[held] = centre_odds(block, products, centres, frame, multiple)
        nearest = centres.likeness(block.in_context(products, frame.context), frame)
        likeness[held] = block.best(nearest)
    odds = odds.clip(min=LOWEST_ODDS)
    parts = np.stack([odds[:, columns], coded.regressed, slope * by_words], axis=-1)
    weights = _weights(parts, coded.given, multiple, usual)
    kept = coded.has_text
    centres = fit_centres(
        space, anchors.with_examples(coded.vectors[kept], given[kept]), given.sum(axis=0)
    )
    if (kept := kept & given.any(axis=1)).any() and not multiple:
        centres = centres.covering(likeness[kept])
    scorer = MeaningScorer(
        frame, centres, columns, *coded.regression, weights * (1, 1, slope), multiple
    )
    return Mixed(scorer, parts @ weights, link(odds, multiple), told)


def _ridge(vectors: Floats, given: Bools) -> tuple[Floats, Floats]:
    mean, shares = vectors.mean(axis=0), given.mean(axis=0, dtype=np.float32)
    centred = vectors - mean
    scatter = centred.T @ centred + RIDGE * np.eye(len(mean), dtype=np.float32)
    slopes = np.linalg.solve(scatter, centred.T @ (given - shares)).T
    return RIDGE_SLOPE * slopes, RIDGE_SLOPE * (shares - slopes @ mean)


def _weights(parts: Floats, given: Bools, multiple: bool, usual: Floats) -> Floats:
    """By maximum likelihood, drawn toward the usual ones. None is below 0."""
    from scipy.optimize import minimize

    def loss(line: Floats) -> tuple[float, Floats]:
        odds, away = parts @ line[:-1] + line[-1], line[:-1] - usual
        normalisers, chances = log_partition(odds, multiple)
        total, errors = normalisers - odds[given].sum(), chances - given
        slopes = np.append(np.tensordot(errors, parts) + WEIGHT_PENALTY * away, errors.sum())
        return (total + WEIGHT_PENALTY / 2 * away @ away) / len(given), slopes / len(given)

    bounds = [(0, None)] * len(usual) + [(None, None)]
    line = minimize(loss, np.append(usual, 0), jac=True, bounds=bounds, tol=1e-6).x
    return np.asarray(line[:-1])
