"""Passages like a query, documents like a document, and words like each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from termlens.core.arrays import Bools, Floats, Ints
from termlens.text.meaning.encoders import Encoder, unit
from termlens.text.meaning.reading import Reading

LEAST_LIKENESS = 0.3  # of the way from the usual cosine to 1
BEST_FEW, SHARE_OF_BEST = 5, 0.62  # a match reaches this share of the mean of the best few
SYNONYM = 0.7  # the cosine between two words, once what all the words share is halved
MOST_SYNONYMS = 5
# The members of a series lie close together, and never mean the same.
SERIES = ("two", "five", "ten", "second", "tuesday", "saturday", "yesterday", "june", "blue")


class Likeness(NamedTuple):
    """For each document: how alike it is, whether that is enough, and its closest passage."""

    values: Floats
    is_alike: Bools
    passages: Ints


def like_query(reading: Reading, query: str) -> Likeness:
    """A document is as like a query as its closest passage."""
    passages, size = reading.passages, len(reading.corpus)
    direction = reading.encoder.encode([query])
    cosines = np.concatenate([part[:, 0] for _, part in reading.products(direction)])
    values = np.full(size, -1, np.float32)
    np.maximum.at(values, passages.rows, cosines)
    closest = np.flatnonzero(cosines == values[passages.rows])[::-1]
    best = np.zeros(size, np.intp)
    best[passages.rows[closest]] = closest
    return Likeness(values, _is_alike(values, values[reading.distinct_rows]), best)


def like_document(reading: Reading, row: int) -> tuple[Floats, Bools]:
    """Each document's cosine with one, and whether that makes it alike."""
    own = reading.document_vectors(np.array([row]))[0]
    if not own.any():
        raise ValueError("This document has no words that the model reads, so none is like it.")
    blocks = (np.arange(rows.start, rows.stop) for rows in reading.blocks())
    values = np.concatenate([reading.document_vectors(rows) @ own for rows in blocks])
    others = np.setdiff1d(reading.distinct_rows, reading.first_rows[row])
    return values, _is_alike(values, values[others])


def _is_alike(values: Floats, distinct: Floats) -> Bools:
    """Measured from the usual value, since some models and some tables put all texts close."""
    if not len(distinct):
        return np.zeros(len(values), bool)
    usual = max(float(np.quantile(distinct, 0.25)), 0)
    best = np.sort(distinct)[-BEST_FEW:].mean()
    return values >= usual + max(LEAST_LIKENESS * (1 - usual), SHARE_OF_BEST * (best - usual))


def synonyms(encoder: Encoder, words: Sequence[str], signs: Ints) -> list[list[int]]:
    """Groups of words that mean much the same, each led by the earliest of them.

    Opposites lie close together too, so only words with the same sign of sentiment are joined.
    """
    vectors = encoder.encode(words)
    is_free = (vectors @ encoder.encode(SERIES).T).max(axis=1) < SYNONYM
    vectors = unit(vectors - vectors.sum(axis=0) / (2 * len(words) + 20))
    cosines = (vectors @ vectors.T) * (signs[:, None] == signs)
    groups = []
    for lead in range(len(words)):
        near = np.flatnonzero(is_free & (cosines[lead] >= SYNONYM) & is_free[lead])
        if len(near) > 1:
            closest = near[np.argsort(-cosines[lead, near], kind="stable")[: MOST_SYNONYMS + 1]]
            is_free[closest] = False
            groups.append(sorted(closest.tolist()))
    return groups
