"""How well sentiment scores agree with a rating, and where they do not."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

import termlens
from termlens.core.aliases import Column
from termlens.core.arrays import Floats, Ints
from termlens.core.bases import group_bases
from termlens.core.inputs import align, check_weights
from termlens.tables.scales import Scale, read_scale

MOST_LEVELS = 11  # a rating with more values is shown in bands
LEAST_DOCUMENTS = 3
LEAST_GAP = 1.5  # standard deviations between score and rating that count as disagreeing


@dataclass(frozen=True, eq=False)
class RatingAgreement:
    """How sentiment scores agree with a rating, from ``rating_agreement``.

    Attributes
    ----------
    pearson : float
        Their correlation, from -1 to 1.
    documents : int
        How many have both a score and a rating.
    unscored : int
        How many have a rating and no score.
    levels : DataFrame
        A row for each rating from low to high, or past 11 ratings for each band: its name as
        ``rating``, its ``low`` and ``high`` values, its ``documents``, their ``mean`` score,
        and that mean's bases, as in ``mean_by_group``.
    gaps : Series of float
        Each text's score less its rating, both in standard deviations. NaN where either is
        missing.
    notes : tuple of str
        How the rating was read.

    Examples
    --------
    >>> from termlens import rating_agreement, score_sentiment
    >>> agreement = rating_agreement(score_sentiment(["Great", "Bad", "Good"]), [5, 1, 5])
    >>> agreement.levels[["rating", "documents", "mean"]].round()
      rating  documents  mean
    0      1          1 -70.0
    1      5          2  72.0
    """

    pearson: float
    documents: int
    unscored: int
    levels: pd.DataFrame
    gaps: pd.Series
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return (
            f"<RatingAgreement: correlation {self.pearson:.2f} in {self.documents:,} documents, "
            f"{len(self.queue()):,} in .queue()>"
        )

    def queue(self) -> Ints:
        """List the documents whose score and rating disagree, to read and correct.

        Returns
        -------
        ndarray of int
            Their row positions, the worst first. Each has a gap of at least 1.5.

        Examples
        --------
        >>> from termlens import rating_agreement, score_sentiment
        >>> texts = ["Great", "Good", "Bad", "Awful", "Lovely", "Oh, just wonderful"]
        >>> agreement = rating_agreement(score_sentiment(texts), [5, 4, 3, 2, 5, 1])
        >>> [texts[row] for row in agreement.queue()]
        ['Oh, just wonderful']
        """
        sizes = np.abs(self.gaps.to_numpy())
        rows = np.flatnonzero(sizes >= LEAST_GAP)
        return rows[np.argsort(-sizes[rows], kind="stable")]


def rating_agreement(
    scores: termlens.SentimentScores | pd.Series, rating: Column, weights: Column | None = None
) -> RatingAgreement:
    """Measure how well sentiment scores agree with a rating.

    Parameters
    ----------
    scores : SentimentScores or Series of float
        From ``score_sentiment``, or any scores.
    rating : Series or list
        Numbers, or a scale in words, read as in ``mean_by_group``.
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.

    Returns
    -------
    RatingAgreement
        The correlation, the mean score at each rating, and the documents that disagree.

    Examples
    --------
    >>> from termlens import rating_agreement, score_sentiment
    >>> texts = ["Great", "Good", "Bad", "Awful", "Lovely", "Oh, just wonderful"]
    >>> rating_agreement(score_sentiment(texts), [5, 4, 3, 2, 5, 1])
    <RatingAgreement: correlation 0.36 in 6 documents, 1 in .queue()>
    """
    if not isinstance(scores, pd.Series | termlens.SentimentScores):
        raise TypeError(
            f"scores is a {type(scores).__name__}; give the result of score_sentiment, or a Series."
        )
    series = scores if isinstance(scores, pd.Series) else scores.documents["score"]
    pairing = scores.index if isinstance(scores, pd.Series) else scores.corpus.pairing
    weight = None if weights is None else check_weights(weights, pairing)
    scale = read_scale(align(rating, pairing, "rating"), "rating")
    return compare_with_scale(series, scale, weight)


def compare_with_scale(
    series: pd.Series[float], scale: Scale, weights: Floats | None
) -> RatingAgreement:
    """``rating_agreement`` for a rating that is already read."""
    values = np.where(np.isfinite(scale.values), scale.values, np.nan)
    if sum(scale.unread.values()) > np.count_nonzero(~np.isnan(values)):
        raise ValueError(
            f"rating has values such as {next(iter(scale.unread))!r:.60}. Choose a column of "
            "numbers, of ordered categories, or of words such as poor, fair and good."
        )
    score = series.to_numpy(float, na_value=np.nan)
    weight = np.ones(len(score)) if weights is None else weights
    both = np.flatnonzero(~np.isnan(score) & ~np.isnan(values))
    x, y, w = score[both], values[both], weight[both]
    if np.count_nonzero(w) < LEAST_DOCUMENTS or np.ptp(x[w > 0]) == 0 or np.ptp(y[w > 0]) == 0:
        raise ValueError(
            f"rating cannot be compared with the scores: {len(both):,} documents have both, with "
            f"{len(np.unique(y)):,} different ratings and {len(np.unique(x)):,} different scores. "
            "Choose a rating that varies among the scored documents."
        )
    standard_x, standard_y = _standard(x, w), _standard(y, w)
    gaps = np.full(len(score), np.nan)
    gaps[both] = standard_x - standard_y
    return RatingAgreement(
        float(np.average(standard_x * standard_y, weights=w)),
        len(both),
        int((~np.isnan(values)).sum()) - len(both),
        _levels(x, y, w, scale.names),
        pd.Series(gaps, index=series.index, name="gap"),
        scale.notes,
    )


def _standard(values: Floats, weights: Floats) -> Floats:
    centred = values - np.average(values, weights=weights)
    standard: Floats = centred / np.sqrt(np.average(centred**2, weights=weights))
    return standard


def _levels(
    scores: Floats, values: Floats, weights: Floats, names: dict[float, str]
) -> pd.DataFrame:
    bands = values
    if len(pd.unique(values)) > MOST_LEVELS:
        cuts = np.quantile(values, np.linspace(0, 1, MOST_LEVELS)[1:-1])
        bands = np.searchsorted(cuts, values).astype(float)
    level = pd.factorize(bands, sort=True)[0]
    table = pd.DataFrame({"value": values, "score": scores * weights})
    levels = table.groupby(level).agg(
        low=("value", "min"),
        high=("value", "max"),
        documents=("score", "size"),
        mean=("score", "sum"),
    )
    levels = levels.assign(**group_bases(level, weights, len(levels)))
    levels["mean"] /= levels["weighted_base"]
    labels = [
        f"{low:g} to {high:g}" if low < high else names.get(low, f"{low:g}")
        for low, high in zip(levels["low"], levels["high"], strict=True)
    ]
    levels.insert(0, "rating", labels)
    return levels.reset_index(drop=True)
