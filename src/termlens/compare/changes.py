"""What changed between two periods: the terms used, and the phrases behind the sentiment."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

import termlens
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
from termlens.core.aliases import Column, DateSpan
from termlens.core.arrays import Bools, Floats, Ints, distinct, divide
from termlens.core.dependence import INDEPENDENT, Repeats
from termlens.core.errors import InputError
from termlens.core.inputs import align
from termlens.tables.date_parts import Times
from termlens.tables.dates import date_span, read_dates
from termlens.text.corpus import Corpus, Texts
from termlens.text.counts import TermCounts
from termlens.text.repeats import repeats_of
from termlens.text.rules import TermRules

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
    """A change in mean sentiment and the phrases behind it, from ``explain_change``.

    Attributes
    ----------
    change : float
        The mean score after minus the mean score before, in points.
    low, high : float
        Its 95% interval (Welch's).
    periods : DataFrame
        The rows "before" and "after", with the figures of ``mean_by_group``.
    phrases : DataFrame
        A row for each lexicon ``term``, the largest effect first: the points that it put into
        the mean ``before`` and ``after``; their difference, ``points``, which adds up to
        ``change``; and its ``documents_before`` and ``documents_after``.

    Examples
    --------
    >>> from termlens import explain_change, score_sentiment
    >>> scores = score_sentiment(["Good", "Fine"] * 20 + ["Good", "Rude"] * 20)
    >>> change = explain_change(scores, ["2024-05-01"] * 40 + ["2025-05-01"] * 40)
    >>> change
    <SentimentChange: -55.5 points (95% interval -79.0 to -32.0), split in .phrases>
    >>> change.periods[["estimate", "documents"]].round()
            estimate  documents
    period
    before      48.0         40
    after       -8.0         40
    """

    change: float
    low: float
    high: float
    periods: pd.DataFrame
    phrases: pd.DataFrame

    def __repr__(self) -> str:
        return (
            f"<SentimentChange: {self.change:+.1f} points "
            f"(95% interval {self.low:+.1f} to {self.high:+.1f}), split in .phrases>"
        )


def changing_terms(
    texts: Texts,
    dates: Column,
    *,
    before: DateSpan | None = None,
    after: DateSpan | None = None,
    vectorizer: termlens.Vectorizer | TermRules | None = None,
    weights: Column | None = None,
    unit: Column | None = None,
    by: Column | None = None,
    day_first: bool | None = None,
) -> pd.DataFrame:
    """Find the terms that rose or fell between two periods.

    Copies and form letters are not counted as separate evidence.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    dates : Series or list
        A date for each row, in any form that ``parse_dates`` reads.
    before : date or (first, last), optional
        The earlier period. A date covers all that it names: 2024, "2024-03" or "2024-03-25". By
        default, all before ``after``; with neither, the earlier half of the documents.
    after : date or (first, last), optional
        The later period. By default, all that follows ``before``.
    vectorizer : Vectorizer, optional
        What counts as a term. By default, unstemmed words in at least five documents (fewer in
        a corpus of under 500).
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent or a product. Rows of one unit are not counted
        as separate evidence.
    by : Series or list, optional
        Groups within which to compare, so that a change in their mix is not taken for a change
        in what is said.
    day_first : bool, optional
        Whether 01/02/2021 is 1 February. Needed only if no date in the column settles it.

    Returns
    -------
    DataFrame
        A row for each ``term``, from the most rising to the most falling. ``attrs["notes"]``
        says how dependent rows were counted.

        - ``direction``: "rising" or "falling" at q < 0.05, and otherwise "steady".
        - ``share_before``, ``share_after``: its weighted share of the documents with text.
        - ``within``, ``mix``: with ``by`` only, the change in share within the groups, which
          alone is tested, and the rest.
        - ``log_ratio``, ``q_value``, ``logworth``: log2 of after over before, the false
          discovery rate, and -log10 p.
        - ``documents_before``, ``documents_after``: unweighted counts.

    Examples
    --------
    >>> from termlens import changing_terms, sample_data
    >>> df = sample_data()
    >>> changes = changing_terms(
    ...     df["text"], df["date"], before=2024, after=("2025-03", "2025-05")
    ... )
    >>> changes[["term", "direction", "share_before", "share_after"]].head(2).round(2)
         term direction  share_before  share_after
    0  update    rising          0.04         0.19
    1     app    rising          0.13         0.29
    """
    corpus = corpus_for(texts, vectorizer)
    scaled = optional_weights(weights, corpus.pairing)
    sides = _read_sides(corpus, dates, before, after, day_first, usable(corpus, scaled))
    counts = count_for_groups(corpus, vectorizer, len(SIDES))
    groups = None if by is None else check_groups(by, corpus.pairing)
    return term_changes(counts, sides, scaled, repeats_of(corpus, unit), groups)


def explain_change(
    sentiment: termlens.SentimentScores,
    dates: Column,
    *,
    before: DateSpan | None = None,
    after: DateSpan | None = None,
    weights: Column | None = None,
    unit: Column | None = None,
    day_first: bool | None = None,
) -> SentimentChange:
    """Split the change in mean sentiment between two periods among the phrases that made it.

    Parameters
    ----------
    sentiment : SentimentScores
        From ``score_sentiment``.
    dates : Series or list
        A date for each row, in any form that ``parse_dates`` reads.
    before : date or (first, last), optional
        The earlier period. A date covers all that it names: 2024, "2024-03" or "2024-03-25". By
        default, all before ``after``; with neither, the earlier half of the documents.
    after : date or (first, last), optional
        The later period. By default, all that follows ``before``.
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent or a product. Rows of one unit are not counted
        as separate evidence.
    day_first : bool, optional
        Whether 01/02/2021 is 1 February. Needed only if no date in the column settles it.

    Returns
    -------
    SentimentChange
        The ``change`` with its interval, and each term's points in ``phrases``.

    Examples
    --------
    >>> from termlens import explain_change, score_sentiment
    >>> scores = score_sentiment(["Good", "Fine"] * 20 + ["Good", "Rude"] * 20)
    >>> change = explain_change(scores, ["2024-05-01"] * 40 + ["2025-05-01"] * 40)
    >>> change.phrases[["term", "points", "documents_before", "documents_after"]].round()
       term  points  documents_before  documents_after
    0  rude   -40.0                 0               20
    1  fine   -16.0                20                0
    2  good     0.0                20               20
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
    names: pd.Series[str],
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
