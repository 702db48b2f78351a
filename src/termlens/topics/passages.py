"""The passages that best show what a topic is about."""

from dataclasses import dataclass

import numpy as np

from termlens.core.arrays import Floats, Ints
from termlens.text.counts import TermCounts
from termlens.text.tokens import SENTENCE
from termlens.topics.neighbours import highest

PASSAGE_WORDS = 40
CANDIDATES = 20  # documents looked at for each passage wanted
MOST_OVERLAP = 0.6  # share of its terms that a passage may have in common with an earlier one


@dataclass(frozen=True)
class Passage:
    """Tokens ``first`` to ``last`` of the corpus, which lie in the document at ``row``."""

    row: int
    first: int
    last: int


def typical_passages(counts: TermCounts, scores: Floats, loadings: Floats, n: int) -> list[Passage]:
    """Up to ``n`` unlike passages, from the documents that score highest on one topic."""
    chosen: list[tuple[Passage, set[int]]] = []
    for row in highest(scores, n * CANDIDATES).tolist():
        passage = best_passage(counts, row, loadings)
        ids, places = _terms_of(counts, row)
        terms = set(ids[(places >= passage.first) & (places <= passage.last)].tolist())
        if all(len(terms & seen) <= MOST_OVERLAP * len(terms) for _, seen in chosen):
            chosen.append((passage, terms))
        if len(chosen) == n:
            break
    return [passage for passage, _ in chosen]


def best_passage(counts: TermCounts, row: int, loadings: Floats) -> Passage:
    """The stretch of a document with most weight, begun at a sentence where that loses little."""
    start, stop = counts.corpus.offsets[row : row + 2].tolist()
    if stop - start <= PASSAGE_WORDS:
        return Passage(row, start, stop - 1)
    ids, places = _terms_of(counts, row)
    ends = start + np.flatnonzero(counts.corpus.marks[start:stop] & SENTENCE)
    openings = np.append(start, ends[:-1] + 1)
    firsts = np.concatenate([openings, places])
    running = np.append(0, np.cumsum(loadings[ids].clip(min=0)))
    held = (
        running[np.searchsorted(places, firsts + PASSAGE_WORDS)]
        - running[np.searchsorted(places, firsts)]
    )
    held[len(openings) :] /= 2
    first = int(firsts[held.argmax()])
    last = min(first + PASSAGE_WORDS, stop) - 1
    near = ends[(ends >= first + PASSAGE_WORDS * 2 // 3) & (ends <= last + PASSAGE_WORDS // 4)]
    return Passage(row, first, int(near[-1]) if len(near) else last)


def _terms_of(counts: TermCounts, row: int) -> tuple[Ints, Ints]:
    """The column and the first token of each term in a document's cleaned text."""
    span = slice(*counts.cleaned.offsets[row : row + 2])
    ids, places = counts.cleaned.ids[span], counts.cleaned.first[span]
    return ids[ids >= 0], places[ids >= 0]
