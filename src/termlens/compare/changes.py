"""What changed between two periods: the terms used, and the phrases behind the sentiment."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from termlens.compare.estimates import mean_difference, mean_table, sums
from termlens.compare.grouping import Groups, check_groups, optional_weights
from termlens.compare.groups import (
    contrast_items,
    corpus_for,
    count_for_groups,
    fewest_documents,
    testable,
    usable,
)
from termlens.core.arrays import Bools, Floats, Ints, distinct, divide
from termlens.core.dependence import INDEPENDENT, Repeats
from termlens.core.errors import InputError
from termlens.core.inputs import align
from termlens.tables.date_parts import Times
from termlens.tables.dates import date_span, read_dates
from termlens.text.corpus import Corpus, Texts
from termlens.text.counts import TermCounts
from termlens.text.repeats import repeats_of

SIDES = ("before", "after")
_DAY = np.timedelta64(1, "D")

Span = tuple[np.datetime64, np.datetime64]


@runtime_checkable
class Scored(Protocol):
    """The part of ``SentimentScores`` that is read here."""

    corpus: Corpus
    scores: Floats

    @property
    def contributions(self) -> pd.DataFrame: ...


@dataclass(frozen=True, eq=False)
class SentimentChange:
    """The mean score after minus the mean score before, with its 95% interval.

    ``periods`` has the two means with their intervals and bases. ``phrases`` has a row for each
    lexicon term, the largest effect first: the points it put into the mean ``before`` and
    ``after``, their difference (``points``, which sums to ``change``), and its documents in each.
    """

    change: float
    low: float
    high: float
    periods: pd.DataFrame
    phrases: pd.DataFrame


def changing_terms(
    texts: Texts,
    dates: Any,
    *,
    before: Any = None,
    after: Any = None,
    vectorizer: Any = None,
    weights: Any = None,
    unit: Any = None,
    by: Any = None,
    day_first: bool | None = None,
) -> pd.DataFrame:
    """Each term's share of documents in two periods, from the most rising to the most falling.

    A period is a date, such as ``"2008"`` or ``"2008-03"``, or a (first, last) pair. One that is
    left out is all that lies on its side of the other; with neither, the documents are halved.
    ``direction`` is "rising" or "falling" at a false discovery rate of 5%, and otherwise "steady".
    Copies, templates and rows of one ``unit`` are not separate evidence; see ``attrs["notes"]``.

    With ``by``, like is compared with like. The change in share is split into that ``within`` the
    groups, which alone is tested, and that from their changing ``mix``.
    """
    corpus = corpus_for(texts, vectorizer)
    scaled = optional_weights(weights, corpus.pairing)
    sides = _read_sides(corpus, dates, before, after, day_first, usable(corpus, scaled))
    counts = count_for_groups(corpus, vectorizer, len(SIDES))
    groups = None if by is None else check_groups(by, corpus.pairing)
    return term_changes(counts, sides, scaled, repeats_of(corpus, unit), groups)


def explain_change(
    sentiment: Scored,
    dates: Any,
    *,
    before: Any = None,
    after: Any = None,
    weights: Any = None,
    unit: Any = None,
    day_first: bool | None = None,
) -> SentimentChange:
    """Split the change in mean sentiment between two periods among the phrases that made it.

    ``sentiment`` comes from ``score_sentiment``. The rest is as for ``changing_terms``.
    """
    if not isinstance(sentiment, Scored):
        raise TypeError(
            f"sentiment is a {type(sentiment).__name__}; give the result of score_sentiment."
        )
    corpus = sentiment.corpus
    scaled = optional_weights(weights, corpus.pairing)
    sides = _read_sides(corpus, dates, before, after, day_first, usable(corpus, scaled))
    return sentiment_change(sentiment, sides, scaled, repeats_of(corpus, unit))


def two_spans(times: Times, before: Span | None, after: Span | None) -> tuple[Span, Span]:
    """Both periods, with those not given worked out from ``times``, which has no NaT."""
    if not len(times):
        raise ValueError("dates has no dates for the documents that have text. Give some.")
    days = times.astype("M8[D]")
    start, stop = days.min().astype("M8[s]"), (days.max() + _DAY).astype("M8[s]")
    if after is None:
        after = (_halfway(days) if before is None else before[1], stop)
    if before is None:
        before = (start, after[0])
    if max(before[0], after[0]) < min(before[1], after[1]):
        raise InputError(
            "before and after overlap. Give two periods with no day in common.",
            "Before and After overlap. Change their dates so that they have no day in common.",
        )
    return before, after


def sides_of(times: Times, spans: tuple[Span, Span], rows: Bools) -> Ints:
    """0 for each of ``rows`` in the first span, 1 for those in the second, and else -1."""
    before, after = (rows & (times >= start) & (times < stop) for start, stop in spans)
    for name, side in zip(SIDES, (before, after), strict=True):
        if not side.any():
            raise InputError(
                f"The period {name!r} has no documents. Choose one that has some.",
                f"No selected document is in the {name.title()} period. Change its dates.",
            )
    sides: Ints = before + 2 * after - 1
    return sides


def like_for_like(sides: Ints, groups: Groups, weights: Floats | None) -> Floats:
    """Weights that give both periods the same mix of groups, and none to a group that one lacks.

    The mix is Mantel and Haenszel's, under which a difference is most precise.
    """
    weight = (sides >= 0) * (1.0 if weights is None else weights)
    strata = pd.factorize(groups.memberships)[0]
    size, cells = strata.max() + 1, strata * len(SIDES) + sides.clip(0)
    totals = np.bincount(cells, weight, size * len(SIDES)).reshape(size, len(SIDES))
    if not (common := np.nan_to_num(divide(totals.prod(axis=1), totals.sum(axis=1)))).any():
        raise ValueError("No group has documents in both periods, so none can be compared.")
    balanced: Floats = weight * np.nan_to_num(divide(common[:, None], totals)).ravel()[cells]
    return balanced


def term_changes(
    counts: TermCounts,
    sides: Ints,
    weights: Floats | None,
    repeats: Repeats = INDEPENDENT,
    by: Groups | None = None,
) -> pd.DataFrame:
    """``changing_terms`` on terms that are already counted."""
    least = fewest_documents(int(np.count_nonzero(sides >= 0)))
    counts = testable(counts, len(SIDES))
    return item_changes(counts.matrix, counts.table["term"], sides, weights, repeats, by, least)


def item_changes(
    matrix: Any,
    names: "pd.Series[str]",
    sides: Ints,
    weights: Floats | None,
    repeats: Repeats,
    by: Groups | None,
    least: int = 0,
) -> pd.DataFrame:
    """As ``changing_terms``, for the columns of any matrix that are in ``least`` documents."""
    periods = Groups(sides, pd.Index(SIDES))
    plain, common, notes = contrast_items(matrix, periods, weights, repeats, least)
    found, parts = plain, {}
    if by is not None:
        balanced = like_for_like(sides, by, weights)
        found, _, notes = contrast_items(matrix[:, common], periods, balanced, repeats)
        within = found.share[1] - found.share[0]
        parts = {"within": within, "mix": plain.share[1] - plain.share[0] - within}
    columns = {
        "term": names.iloc[common].array,
        "direction": found.directions(1),
        "share_before": plain.share[0],
        "share_after": plain.share[1],
        **parts,
        "log_ratio": found.log_ratio[1],
        "q_value": found.q_value[1],
        "logworth": found.logworth[1],
        "documents_before": plain.documents[0],
        "documents_after": plain.documents[1],
    }
    order = np.lexsort((found.share[0] - found.share[1], -found.z[1]))
    table = pd.DataFrame(columns).take(order).reset_index(drop=True)
    table.attrs["notes"] = notes
    return table


def sentiment_change(
    sentiment: Scored, sides: Ints, weights: Floats | None, repeats: Repeats = INDEPENDENT
) -> SentimentChange:
    """``explain_change`` for rows that are already put on their sides."""
    cells = sums(sentiment.scores, weights, sides, len(SIDES), repeats)
    if not cells.n.all():
        raise ValueError(
            f"No document in the period {SIDES[cells.n.argmin()]!r} has a sentiment score. "
            "Choose a longer period."
        )
    phrases = sentiment.contributions
    rows, terms = phrases["document"].to_numpy(), phrases["term"].cat
    keep = np.flatnonzero(sides[rows] >= 0)
    rows, size = rows[keep], len(terms.categories)
    codes = terms.codes.to_numpy()[keep].astype(np.int64)
    points = phrases["points"].to_numpy()[keep] * (1 if weights is None else weights[rows])
    before, after = (
        np.bincount(sides[rows] * size + codes, points, 2 * size).reshape(2, size)
        / cells.w[:, None]
    )
    pair_rows, pair_codes = np.divmod(distinct(rows.astype(np.int64) * size + codes), size)
    documents = np.bincount(sides[pair_rows] * size + pair_codes, minlength=2 * size).reshape(
        2, size
    )
    used = np.flatnonzero(documents.any(axis=0))
    used = used[np.argsort(-np.abs(after - before)[used], kind="stable")]
    columns = {
        "term": terms.categories[used],
        "points": (after - before)[used],
        "before": before[used],
        "after": after[used],
        "documents_before": documents[0, used],
        "documents_after": documents[1, used],
    }
    periods = mean_table(cells).set_axis(pd.Index(SIDES, name="period"))
    return SentimentChange(*mean_difference(cells), periods, pd.DataFrame(columns))


def _read_sides(
    corpus: Corpus, dates: Any, before: Any, after: Any, day_first: bool | None, rows: Bools
) -> Ints:
    times = read_dates(align(dates, corpus.pairing, "dates"), day_first).values
    given = (
        None if span is None else date_span(span, name)
        for name, span in zip(SIDES, (before, after), strict=True)
    )
    return sides_of(times, two_spans(times[rows & ~np.isnat(times)], *given), rows)


def _halfway(days: Times) -> np.datetime64:
    """The start of the day that parts the documents most evenly."""
    earlier = np.cumsum(np.bincount((days - days.min()).view(np.int64)))
    if len(earlier) == 1:
        raise ValueError("dates are all on one day, so there is no change over time to find.")
    last_early = int(np.abs(earlier[:-1] - len(days) / 2).argmin())
    halfway: np.datetime64 = (days.min() + (last_early + 1) * _DAY).astype("M8[s]")
    return halfway
