"""The passages behind the codes that came by meaning: their words, and their own sentiment."""

import numpy as np
import pandas as pd

from termlens.analyses.codes.messages import Reason
from termlens.analyses.codes.results import Coded
from termlens.analyses.sentiment.results import sentiment
from termlens.coding.assignment import MODEL, RULE
from termlens.coding.evidence import Evidence, Sources, best_passages, explain
from termlens.core.arrays import Floats, Ints, divide, ranges
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Highlights
from termlens.sentiment.aggregation import combine
from termlens.sentiment.scores import SentimentScores
from termlens.text.corpus import Corpus
from termlens.text.meaning.passages import passages_of
from termlens.text.repair import repair

LONGEST_QUOTE = 600  # characters


@derived
def _explained(now: Snapshot, coded: Coded, rows: tuple[int, ...]) -> list[Evidence]:
    """A rule shows its own matches."""
    if coded.scoring is None or coded.learned is None:
        return []
    found = explain(coded.scoring, coded.assignment, coded.learned, np.array(rows, np.intp))
    matrix, names = coded.assignment.matrix, coded.learned.names
    return [each for each in found if matrix[each.row, names.index(each.code)] != RULE]


@derived
def _sources(now: Snapshot, coded: Coded) -> Sources:
    """Of all the codes that the model gave."""
    if coded.scoring is None or coded.learned is None:
        none = np.empty(0, np.intp)
        return Sources(none, none, none, np.empty(0))
    found = best_passages(coded.scoring, coded.assignment, coded.learned)
    if not len(found.rows):
        return found
    by_model = coded.assignment.matrix.tocsr()[found.rows, found.codes] == MODEL
    return Sources(*(part[by_model] for part in found))


def least_chances(now: Snapshot, coded: Coded) -> Floats:
    """For each answer, the lowest chance among the codes that the model gave it."""
    found, least = _sources(now, coded), np.ones(len(coded.assignment.index))
    np.minimum.at(least, found.rows, found.chances)
    return least


@derived
def best_chances(now: Snapshot, coded: Coded, names: tuple[str, ...]) -> Floats:
    """For each answer, the highest chance among some codes that the model gave it, or else 1."""
    found, best = _sources(now, coded), np.zeros(len(coded.assignment.index))
    own = np.isin(found.codes, list(map(coded.assignment.codebook.names.index, names)))
    np.maximum.at(best, found.rows[own], found.chances[own])
    return np.where(best > 0, best, 1)


def passage_scores(scores: SentimentScores, which: Ints) -> Floats:
    """The sentiment of some passages. One that is a whole answer has that answer's score."""
    passages, places = passages_of(scores.corpus), scores.found.at
    low, high = (
        places.searchsorted(passages.bounds[edge].astype(places.dtype))
        for edge in (which, which + 1)
    )
    found, rows = scores.found.take(ranges(low, high - low)), passages.rows[which]
    owners = np.repeat(np.arange(len(which)), high - low)
    own = combine(owners, found.score, found.weight, len(which), scores.aggregate)
    is_whole = passages.offsets[rows + 1] - passages.offsets[rows] == 1
    return np.where(is_whole, scores.scores[rows], own)


def code_sentiment(
    now: Snapshot, coded: Coded, scores: SentimentScores, weight: Floats
) -> tuple[Floats, "pd.Series[float]"]:
    """The mean for each code, and for each group by name.

    A code that the model gave has the score of its passage, and any other that of its answer.
    """
    cells, codes = coded.assignment.matrix.tocsr().tocoo(), coded.assignment.codebook.codes
    rows, values, found = cells.row.astype(np.int64), scores.scores[cells.row], _sources(now, coded)
    at = np.searchsorted(rows * len(codes) + cells.col, found.rows * len(codes) + found.codes)
    in_part = np.diff(passages_of(scores.corpus).offsets)[found.rows] > 1
    values[at[in_part]] = passage_scores(scores, found.passages[in_part])
    scored = ~np.isnan(values)
    rows, columns, values = rows[scored], cells.col[scored], values[scored]

    def means(items: Ints, size: int, each: Floats) -> Floats:
        return divide(np.bincount(items, each * values, size), np.bincount(items, each, size))

    of_code, groups = pd.factorize(np.array([code.group for code in codes], object))
    pairs = pd.factorize(rows * len(groups) + of_code[columns])[0]
    once = weight[rows] / np.bincount(pairs)[pairs]  # an answer counts once in a group
    by_group = pd.Series(means(of_code[columns], len(groups), once), groups)
    return means(columns, len(codes), weight[rows]), by_group


def highlights(now: Snapshot, coded: Coded, names: set[str], rows: Ints) -> Highlights:
    """The passage that gave each of some codes; in an answer of one passage, the words."""
    runs: list[tuple[int, int]] = []
    for each in _explained(now, coded, tuple(rows.tolist())):
        if each.code in names and _is_whole(corpus(now), each):
            runs += [(token, token) for token in each.tokens]
        elif each.code in names:
            runs.append((each.start, each.stop - 1))
    return Highlights(*np.array(runs, np.int64).reshape(-1, 2).T)


def reasons(now: Snapshot, coded: Coded, rows: Ints) -> dict[tuple[int, str], Reason]:
    """By row and code."""
    texts, found = corpus(now), _explained(now, coded, tuple(rows.tolist()))
    if not found:
        return {}
    try:
        scores = passage_scores(sentiment(now), np.array([each.passage for each in found]))
    except ValueError:  # the browser says why there are none
        scores = np.full(len(found), np.nan)
    first, stop = np.array([(each.start, each.stop) for each in found]).T
    return {
        (each.row, each.code): {
            "chance": each.chance,
            "words": each.words,
            "passage": each.passage - passages_of(texts).offsets[each.row],
            "text": None if _is_whole(texts, each) else text,
            "score": score,
        }
        for each, score, text in zip(found, scores, quotes(texts, first, stop - 1), strict=True)
    }


def quotes(texts: Corpus, first: Ints, last: Ints) -> list[str]:
    """Some runs of tokens as they are read."""
    spans = zip(texts.rows_of(first).tolist(), *texts.spans(first, last), strict=True)
    return [
        repair(texts.text(row)[start : min(end, start + LONGEST_QUOTE)])
        for row, start, end in spans
    ]


def _is_whole(texts: Corpus, evidence: Evidence) -> bool:
    return [evidence.start, evidence.stop] == [*texts.offsets[evidence.row : evidence.row + 2]]
