"""How well sentiment scores agree with a rating, and where they do not."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints
from termlens.core.bases import group_bases
from termlens.core.inputs import align, check_weights
from termlens.tables.scales import Scale, read_scale

MOST_LEVELS = 11  # a rating with more values is shown in bands
LEAST_DOCUMENTS = 3
LEAST_GAP = 1.5  # standard deviations between score and rating that count as disagreeing


@dataclass(frozen=True, eq=False)
class RatingAgreement:
    """Scores against a rating, over the ``documents`` that have both.

    ``unscored`` counts rated documents with no score. ``levels`` has a row for each rating, or
    band of ratings: ``rating``, its ``low`` and ``high`` values, ``documents``, ``mean`` score
    and that mean's bases.
    ``gaps`` has, for each text, its score less its rating, both in standard deviations.
    ``notes`` say how the rating was read.
    """

    pearson: float
    documents: int
    unscored: int
    levels: pd.DataFrame
    gaps: "pd.Series[float]"
    notes: tuple[str, ...] = ()

    def queue(self) -> Ints:
        """The row positions of the documents that disagree, the worst first."""
        sizes = np.abs(self.gaps.to_numpy())
        rows = np.flatnonzero(sizes >= LEAST_GAP)
        return rows[np.argsort(-sizes[rows], kind="stable")]


def rating_agreement(scores: Any, rating: object, weights: object = None) -> RatingAgreement:
    """Compare the result of ``score_sentiment``, or a Series of scores, with a rating.

    Survey ``weights`` apply to the correlation and the means; counts are of documents.
    """
    series = scores if isinstance(scores, pd.Series) else scores.documents["score"]
    pairing = scores.index if isinstance(scores, pd.Series) else scores.corpus.pairing
    weight = None if weights is None else check_weights(weights, pairing)
    scale = read_scale(align(rating, pairing, "rating"), "rating")
    return compare_with_scale(series, scale, weight)


def compare_with_scale(
    series: "pd.Series[float]", scale: Scale, weights: Floats | None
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
