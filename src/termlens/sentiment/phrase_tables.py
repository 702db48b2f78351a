"""The tables of a corpus's phrases, which lie between ``offsets`` for each document."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints, divide, in_parallel, row_blocks
from termlens.sentiment.aggregation import combine
from termlens.sentiment.arithmetic import arithmetic
from termlens.sentiment.digests import number_rows
from termlens.sentiment.phrases import Phrases
from termlens.sentiment.rules import rule_factor, rule_names
from termlens.sentiment.terms import PhraseTerms

if TYPE_CHECKING:
    from termlens.sentiment.tone.reading import Tones

MEANING_TERM = "(meaning)"  # stands for the sentence model among the terms of the contributions


def document_scores(phrases: Phrases, offsets: Ints, aggregate: str) -> Floats:
    def score(rows: slice) -> Floats:
        own, groups = _of_rows(phrases, offsets, rows)
        return combine(groups, own.score, own.weight, rows.stop - rows.start, aggregate)

    return np.concatenate(in_parallel(score, row_blocks(offsets)))


def side_totals(phrases: Phrases, offsets: Ints) -> dict[str, Any]:
    """The sum and the mean of each document's positive phrases, and of its negative ones."""
    sides = (phrases.kinds.score > 0) + 2 * (phrases.kinds.score < 0)

    def add_up(rows: slice) -> Floats:
        own, groups = _of_rows(phrases, offsets, rows)
        cells, size = 3 * groups + sides.take(own.kind), 3 * (rows.stop - rows.start)
        return np.array([np.bincount(cells, each, size) for each in (own.score, None)], float)

    sums, counts = np.hstack(in_parallel(add_up, row_blocks(offsets)))
    columns = {}
    for cell, side in enumerate(("positive", "negative"), 1):
        columns[f"{side}_sum"] = sums[cell::3]
        columns[f"{side}_mean"] = divide(sums[cell::3], counts[cell::3])
    return columns


def _of_rows(phrases: Phrases, offsets: Ints, rows: slice) -> tuple[Phrases, Ints]:
    """The phrases of some documents, and which of those each is in."""
    bounds = offsets[rows.start : rows.stop + 1]
    groups = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    return phrases.take(slice(bounds[0], bounds[-1])), groups


def describe_phrases(phrases: Phrases, named: PhraseTerms, documents: Ints) -> pd.DataFrame:
    """A row a phrase. Its arithmetic is worked out once for all that are alike."""
    columns = [phrases.base, phrases.intensity, phrases.rules, phrases.weight]
    alike, examples = number_rows([named.numbers, *columns])
    terms = named.terms.take(named.numbers[examples]).to_pylist()
    bases, intensities, flags, weights = (column[examples].tolist() for column in columns)
    workings = map(arithmetic, terms, bases, intensities, flags, weights)
    working = np.fromiter(workings, object, len(terms))
    return pd.DataFrame(
        {
            "document": documents,
            "first": phrases.first,
            "last": phrases.last,
            "term": pd.array(terms, "str")[alike],
            "score": phrases.score,
            "base": columns[0],
            "intensity": columns[1],
            "factor": np.array([*map(rule_factor, flags)])[alike],
            "weight": columns[3],
            "rules": pd.array([*map(rule_names, flags)], "str")[alike],
            "arithmetic": pd.array([each.text for each in working], "str")[alike],
            "working": working[alike],
        }
    )


def list_contributions(
    named: PhraseTerms, rows: Ints, points: Floats, by_words: Floats, tones: "Tones | None"
) -> pd.DataFrame:
    """Each phrase's ``points`` in the lexicon's scores, scaled to leave room for any ``tones``."""
    numbers, terms = named.numbers, pd.Index(named.terms.to_pandas())
    if tones is not None:
        of_words, read = tones.shares[0], np.flatnonzero(np.nan_to_num(tones.means))
        rest = tones.blend(by_words) - of_words * np.nan_to_num(by_words)
        rows, points = np.append(rows, read), np.append(points * of_words[rows], rest[read])
        numbers = np.append(numbers, np.full(len(read), len(terms)))
        terms = terms.insert(len(terms), MEANING_TERM)
    term = pd.Categorical.from_codes(numbers, terms)
    return pd.DataFrame({"document": rows, "term": term, "points": points})
