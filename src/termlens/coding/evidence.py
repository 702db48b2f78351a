"""Why an answer has a code: the passage that fits it best, and the words there that do."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from termlens.coding.assignment import Assignment
from termlens.coding.learned import Learned
from termlens.coding.scoring import Scoring
from termlens.coding.space import Block
from termlens.core.arrays import Floats, Ints, ranges
from termlens.text.languages import any_stop_words
from termlens.text.meaning.encoders import unit
from termlens.text.meaning.passages import passages_of, subject_words
from termlens.text.meaning.reading import Reading

MOST_WORDS = 3
WORD_SHARE = 0.6  # of the best word's likeness to the code, which another needs to be shown


class Evidence(NamedTuple):
    """The passage is the corpus's tokens ``start:stop``, and ``words`` stand at ``tokens``."""

    row: int
    code: str
    chance: float
    passage: int
    start: int
    stop: int
    words: tuple[str, ...]
    tokens: tuple[int, ...]


class Sources(NamedTuple):
    """For each code of each answer: the row, the code's place, its best passage, and its chance."""

    rows: Ints
    codes: Ints
    passages: Ints
    chances: Floats


def best_passages(
    scoring: Scoring, assignment: Assignment, learned: Learned, rows: Ints | None = None
) -> Sources:
    """For the codes that ``assignment`` has on some ``rows``, or on all, in order of rows."""
    none = np.empty(0, np.intp)
    if scoring.space is None or (rows is not None and not len(rows)):
        return Sources(none, none, none, np.empty(0))
    reading, matrix = scoring.space.reading, assignment.matrix.tocsr()
    offsets, firsts = reading.passages.offsets, reading.first_rows
    wanted = np.arange(matrix.shape[0]) if rows is None else np.unique(rows)
    wanted = wanted[np.diff(offsets)[wanted] > 0]
    places, codes = matrix[wanted].nonzero()
    owners, passages, chances = wanted[places], np.zeros(len(places), int), np.zeros(len(places))
    if not len(owners):
        return Sources(none, none, none, np.empty(0))
    order = np.argsort(firsts[owners], kind="stable")
    stand_ins = firsts[owners[order]]
    if rows is None:
        verdicts = scoring.all_verdicts(assignment.codebook, learned)
    else:
        own = Block(reading, np.unique(stand_ins))
        verdicts = scoring.verdicts(assignment.codebook, learned, [own])
    for block, likely, _, fits in verdicts:
        cells = order[slice(*np.searchsorted(stand_ins, [block.rows[0], block.rows[-1] + 1]))]
        documents = np.searchsorted(block.rows, firsts[owners[cells]])
        starts, own_codes = block.offsets[documents], codes[cells]
        counts, best = block.offsets[documents + 1] - starts, np.zeros(len(cells), np.intp)
        several = np.flatnonzero(counts > 1)
        counts = counts[several]
        at, which = ranges(starts[several], counts), np.repeat(several, counts)
        ranked = at[np.lexsort((-fits[at, own_codes[which]], which))]
        best[several] = ranked[np.cumsum(counts) - counts] - starts[several]
        passages[cells] = offsets[owners[cells]] + best
        chances[cells] = likely[documents, own_codes]
    return Sources(owners, codes, passages, chances)


def explain(
    scoring: Scoring, assignment: Assignment, learned: Learned, rows: Ints | None
) -> list[Evidence]:
    """The evidence for each code of some answers, such as those on one page."""
    if scoring.space is None or learned.centres is None or learned.frame is None:
        return []
    reading, found = scoring.space.reading, best_passages(scoring, assignment, learned, rows)
    corpus, bounds = reading.corpus, reading.passages.bounds
    every = ranges(bounds[found.passages], reading.passages.lengths(found.passages))
    words, vectors = _word_vectors(reading, np.unique(corpus.words_at(every)))
    likeness = np.full((len(words) + 1, len(learned.names)), -np.inf)
    # What a code is about, and what sets it apart, which says nothing if it has no rivals.
    telling = learned.centres.topics + unit(learned.centres.directions) * (len(learned.names) > 1)
    likeness[:-1] = (vectors - learned.frame.mean) @ telling.T
    evidence = []
    for row, code, passage, chance in zip(*(part.tolist() for part in found), strict=True):
        start, stop = bounds[passage : passage + 2].tolist()
        own = corpus.words_at(slice(start, stop))
        values = likeness[np.where(np.isin(own, words), np.searchsorted(words, own), -1), code]
        ranked = np.argsort(-values, kind="stable")
        strong = ranked[values[ranked] >= max(WORD_SHARE * values.max(), 0)]
        chosen = list(dict.fromkeys(own[strong].tolist()))[:MOST_WORDS]
        spelled = tuple(corpus.word_array.take(np.array(chosen, int)).to_pylist())
        tokens = tuple((start + np.flatnonzero(np.isin(own, chosen))).tolist())
        evidence.append(
            Evidence(row, learned.names[code], chance, passage, start, stop, spelled, tokens)
        )
    return evidence


def evidence_table(scoring: Scoring, assignment: Assignment, learned: Learned) -> pd.DataFrame:
    corpus, found = scoring.keys.corpus, explain(scoring, assignment, learned, None)
    table = pd.DataFrame(found, columns=Evidence._fields).rename(columns={"row": "document"})
    rows, first, stop = (table[part].to_numpy(int) for part in ("document", "start", "stop"))
    spans = zip(corpus.texts.take(rows).to_pylist(), *corpus.spans(first, stop - 1), strict=True)
    return table.assign(
        passage=table["passage"] - passages_of(corpus).offsets[rows],
        text=[text[start:end] for text, start, end in spans],
        words=table["words"].map(", ".join),
    )[["document", "code", "chance", "passage", "text", "words"]]


def _word_vectors(reading: Reading, words: Ints) -> tuple[Ints, Floats]:
    """Those of some words that can be a subject, each read by itself."""
    corpus = reading.corpus
    empty = any_stop_words(corpus.language_codes)
    words = words[subject_words(corpus)[words]]
    spelled = corpus.word_array.take(words).to_pylist()
    kept = np.array([word not in empty for word in spelled], bool)
    return words[kept], reading.encoder.encode([word for word in spelled if word not in empty])
