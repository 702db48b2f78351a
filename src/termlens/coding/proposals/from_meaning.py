"""Themes found among sentence vectors, each with a prototype that finds it again."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from termlens.coding.proposals.clustering import (
    BROAD_THEMES,
    find_clusters,
    least_cosine,
    membership,
    reduced,
)
from termlens.coding.proposals.question import question_words
from termlens.coding.proposals.sample import Sample, draw_sample
from termlens.coding.prototypes import LEAST_ANSWERS, PROBE, PROBE_LENGTH, Prototype, pack
from termlens.coding.space import has_several_subjects
from termlens.core.arrays import Bools, Floats, Ints
from termlens.text.counts import TermCounts
from termlens.text.meaning.encoders import unit
from termlens.text.meaning.reading import Reading

CONTEXT = 0.8  # the share of such a document in each of its passages
WORD_DIMENSIONS = 100
PENALTY = 1.5
LEAST_SCORE = 0.3  # of the median score in a theme
LEAST_COSINE = 0.6  # of the median cosine with a theme's centre
OWN_SHARE = 0.5  # of a theme's own median in that; the rest is the median over all themes
LOOSE = 0.56  # of the median over all themes, under which a theme's own makes it no theme
OTHERS = 4_000  # answers outside the chosen ones, which a new theme learns to leave alone


@dataclass(frozen=True, eq=False)
class Found:
    """``labels`` has the theme of each piece of the sample, or -1, and ``vectors`` its vector."""

    sample: Sample
    vectors: Floats
    labels: Ints
    prototypes: list[Prototype]
    question_terms: Ints


def find_by_meaning(reading: Reading, counts: TermCounts, n: int | None, among: Bools) -> Found:
    sample = draw_sample(reading.corpus, among, n)
    by_passage = has_several_subjects(reading, sample.rows)
    sample = sample.by_passage(reading.passages) if by_passage else sample
    vectors = _vectors(reading, sample)
    read = np.flatnonzero(vectors.any(axis=1))
    sample, vectors = sample.take(read), vectors[read]
    sample.check()
    once = sample.without_variants(vectors)
    sample, vectors = sample.take(once), vectors[once]
    echoed: Ints = np.empty(0, np.intp)
    directions = vectors[:0]
    if (n or 0) <= BROAD_THEMES:  # narrow themes need even common words to tell them apart
        echoed, directions = question_words(reading, counts, sample, vectors)
    subjects = vectors - vectors @ directions.T @ directions
    points = unit(subjects - subjects.mean(axis=0))
    # Words say more of a long text than its mean vector does, and little of a short one.
    word_weight = np.clip(np.log(np.median(sample.stops - sample.starts) / 6) / 3, 0, 0.8)
    terms = sample.terms(counts)
    words = _word_components(terms[:, np.delete(np.arange(terms.shape[1]), echoed)])
    points = reduced(np.hstack([points, np.float32(word_weight) * words]))
    labels = find_clusters(points, vectors, sample.weights, n, LEAST_ANSWERS)
    labels = _without_loose_themes(vectors, sample.weights, labels)
    others = draw_sample(reading.corpus, ~among, None, OTHERS)
    outside = _vectors(reading, others.by_passage(reading.passages) if by_passage else others)
    context = 0.0 if by_passage else CONTEXT
    prototypes = _prototypes(reading, vectors, sample.weights, labels, outside, context)
    return Found(sample, subjects, labels, prototypes, echoed)


def _vectors(reading: Reading, sample: Sample) -> Floats:
    if sample.passages is None:
        return reading.document_vectors(sample.rows)
    return unit(reading.vectors(sample.passages))


def _word_components(terms: sparse.csr_array) -> Floats:
    """Unit rows from latent semantic analysis of some term counts."""
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.utils.extmath import randomized_svd

    terms = terms[:, np.bincount(terms.indices, minlength=terms.shape[1]) >= 3]
    if not terms.nnz:
        return np.empty((terms.shape[0], 0), np.float32)
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(terms).astype(np.float32)
    size = min(WORD_DIMENSIONS, *weighted.shape)
    left, values, _ = randomized_svd(weighted, size, n_iter=3, random_state=0)
    return unit((left - left.mean(axis=0)) * values)


def _usual_cosines(vectors: Floats, weights: Floats, labels: Ints) -> tuple[Floats, float]:
    """The median cosine of a piece with the rest of its theme: in each theme, and over all."""
    sums = membership(labels, labels.max() + 1, weights) @ vectors
    own, themes = vectors[labels >= 0], labels[labels >= 0]
    cosines = np.einsum("ij,ij->i", own, unit(sums[themes] - own))
    medians = [np.median(cosines[themes == theme]) for theme in range(len(sums))]
    return np.array(medians), float(np.median(cosines))


def _without_loose_themes(vectors: Floats, weights: Floats, labels: Ints) -> Ints:
    """Answers about all sorts of other things gather in clusters too, but far looser ones."""
    medians, overall = _usual_cosines(vectors, weights, labels)
    firm = medians >= LOOSE * overall
    firm[medians.argmax()] = True
    return np.append(np.where(firm, np.cumsum(firm) - 1, -1), -1)[labels]


def _prototypes(
    reading: Reading,
    vectors: Floats,
    weights: Floats,
    labels: Ints,
    outside: Floats,
    context: float,
) -> list[Prototype]:
    """Ridge regression of each theme on the vectors, so that its score needs no other theme."""
    n, inside = labels.max() + 1, np.flatnonzero(labels >= 0)
    members = membership(labels, n, weights)
    sums, sizes = members @ vectors, members.sum(axis=1)
    total = weights.sum() + len(outside)
    mean = (weights @ vectors + outside.sum(axis=0)) / total
    scatter = (vectors.T * weights) @ vectors + outside.T @ outside - total * np.outer(mean, mean)
    scatter += PENALTY * np.eye(len(mean))
    slopes = np.linalg.solve(scatter, (sums - np.outer(sizes, mean)).T).T
    biases = sizes / total - slopes @ mean
    own, members_of = vectors[inside], labels[inside]
    scores = np.einsum("ij,ij->i", own, slopes[members_of]) + biases[members_of]
    medians, overall = _usual_cosines(vectors, weights, labels)
    fingerprint = pack(reading.encoder.encode([PROBE])[0, :PROBE_LENGTH])
    prototypes = []
    for theme, centre in enumerate(unit(sums)):
        usual = OWN_SHARE * medians[theme] + (1 - OWN_SHARE) * overall
        numbers = (
            biases[theme],
            LEAST_SCORE * np.median(scores[members_of == theme]),
            least_cosine(usual, LEAST_COSINE),
            context,
        )
        packed = reading.encoder.name, fingerprint, pack(centre), pack(slopes[theme])
        prototypes.append(Prototype(*packed, *(round(float(each), 4) for each in numbers)))
    return prototypes
