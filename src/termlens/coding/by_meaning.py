"""Codes given by meaning: a proposed code by its prototypes, and any other by its description."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from termlens.coding.assignment import MODEL, Assignment
from termlens.coding.codeframe import Code, Codeframe
from termlens.coding.prototypes import PROBE, Prototype, unpack
from termlens.core.arrays import Floats, Ints
from termlens.text.corpus import Corpus
from termlens.text.meaning.choice import Meaning
from termlens.text.meaning.models import DEFAULTS
from termlens.text.meaning.reading import Reading, read_meaning

RIVAL_SHARE = 0.58  # of a passage's best score, which another theme needs for it to apply too
LEAST_DESCRIPTION_COSINE = 0.2
DESCRIPTION_LEAD = 0.02  # in cosine, that the best description may have over another that applies
SCORE_SCALE, COSINE_SCALE = 0.1, 0.03  # the margins that move the log-odds by 1


def reading_for(codebook: Codeframe, corpus: Corpus, meaning: Meaning) -> Reading:
    """``True`` stands for the default model that the codes were proposed with, if there is one."""
    used = [each.model for code in codebook.codes for each in code.prototypes]
    if meaning is True:
        meaning = next((DEFAULTS[name] for name in used if name in DEFAULTS), True)
    return read_meaning(corpus, meaning)


def prototype_odds(prototypes: Sequence[Prototype], vectors: Sequence[Floats]) -> Floats:
    """Passages by prototypes: log-odds, which are 0 at the edge of a theme.

    ``vectors`` has the passages' vectors at each ``context`` of the prototypes, in rising order.
    """
    contexts, bias, least_score, least_cosine = np.array(
        [(each.context, each.bias, each.least_score, each.least_cosine) for each in prototypes],
        np.float32,
    ).T
    weights = np.array([unpack(each.weights) for each in prototypes])
    centres = np.array([unpack(each.centre) for each in prototypes])
    scores, cosines = np.empty((2, len(vectors[0]), len(prototypes)), np.float32)
    for context, mixed in zip(np.unique(contexts), vectors, strict=True):
        own = contexts == context
        scores[:, own], cosines[:, own] = mixed @ weights[own].T, mixed @ centres[own].T
    scores += bias
    needed = np.maximum(least_score, RIVAL_SHARE * scores.max(axis=1, keepdims=True))
    odds: Floats = np.minimum(
        (scores - needed) / SCORE_SCALE, (cosines - least_cosine) / COSINE_SCALE
    )
    return odds


def passage_odds(codes: Sequence[Code], reading: Reading) -> Iterator[tuple[slice, Floats]]:
    """For each block of documents, their rows and the log-odds of their passages by codes."""
    owners, prototypes = _usable_prototypes(codes, reading)
    described = [at for at, code in enumerate(codes) if code.description and at not in owners]
    if not prototypes and not described:
        return
    said = [": ".join(dict.fromkeys([codes[at].name, codes[at].description])) for at in described]
    descriptions = reading.encoder.encode(said)
    contexts = sorted({np.float32(each.context).item() for each in prototypes})
    for rows in reading.blocks():
        at = reading.passages.of(np.arange(rows.start, rows.stop))
        odds = np.full((len(at), len(codes)), -np.inf, np.float32)
        if prototypes:
            found = prototype_odds(prototypes, [reading.in_context(at, each) for each in contexts])
            for owner, column in zip(owners, found.T, strict=True):
                np.maximum(odds[:, owner], column, out=odds[:, owner])
        if described:
            cosines = reading.vectors(at) @ descriptions.T
            needed = cosines.max(axis=1, keepdims=True) - DESCRIPTION_LEAD
            odds[:, described] = (cosines - needed.clip(LEAST_DESCRIPTION_COSINE)) / COSINE_SCALE
        yield rows, odds


def document_odds(codes: Sequence[Code], reading: Reading) -> Iterator[tuple[Ints, Floats]]:
    """A block at a time, the documents that have text and the log-odds of their best passages."""
    for rows, odds in passage_odds(codes, reading):
        offsets = reading.passages.offsets[rows.start : rows.stop + 1]
        if len(filled := np.flatnonzero(np.diff(offsets))):
            yield rows.start + filled, np.maximum.reduceat(odds, offsets[filled] - offsets[0])


def with_meaning(assignment: Assignment, reading: Reading) -> Assignment:
    """With the codes that meaning gives, wherever no person has decided about them."""
    codebook, given = assignment.codebook, assignment.matrix.tocsr()
    cells = [np.empty((2, 0), np.int64)]
    for rows, odds in document_odds(codebook.codes, reading):
        coded = given[rows].toarray() > 0
        odds[coded | (assignment.verdicts(rows) != 0)] = -np.inf
        found = odds > 0
        if not codebook.multiple:
            found &= np.arange(odds.shape[1]) == odds.argmax(axis=1, keepdims=True)
            found[coded.any(axis=1)] = False
        answers, columns = np.nonzero(found)
        cells.append(np.stack([rows[answers], columns]))
    answers, columns = np.hstack(cells)
    added = sparse.csc_array(
        (np.full(len(answers), MODEL, np.int8), (answers, columns)), given.shape
    )
    return replace(assignment, matrix=assignment.matrix + added)


def chances(assignment: Assignment, reading: Reading | None) -> Floats:
    """Answers by codes: 1 where a person or a rule gave a code, and 0 where a person refused it."""
    values = np.zeros(assignment.matrix.shape, np.float32)
    for rows, odds in document_odds(assignment.codebook.codes, reading) if reading else ():
        values[rows] = (1 + np.tanh(odds / 2)) / 2 * (assignment.verdicts(rows) == 0)
    values[assignment.matrix.nonzero()] = 1
    return values


def _usable_prototypes(
    codes: Sequence[Code], reading: Reading
) -> tuple[list[int], list[Prototype]]:
    """The prototypes that were made with the reading's model, and the place of each one's code."""
    every = [(at, each) for at, code in enumerate(codes) for each in code.prototypes]
    probe = reading.encoder.encode([PROBE] if every else [])
    usable = [(at, each) for at, each in every if each.suits(probe[0])]
    if others := {each.model for _, each in every if not each.suits(probe[0])}:
        warnings.warn(
            f"Some codes were proposed with {', '.join(sorted(others))}, but the texts are read "
            f"with {reading.encoder.name}, so those go by their descriptions alone. Give the same "
            "model to get the themes as they were proposed.",
            stacklevel=2,
        )
    return [at for at, _ in usable], [each for _, each in usable]
