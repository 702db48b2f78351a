"""How well sentiment scores agree with a rating, and where they do not."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints
from termlens.core.bases import group_bases
from termlens.core.inputs import align, check_weights

MOST_LEVELS = 11  # a rating with more values is shown in bands
LEAST_DOCUMENTS = 3
LEAST_GAP = 1.5  # standard deviations between score and rating that count as disagreeing
LABELS = {
    "very negative": -2,
    "negative": -1,
    "no": -1,
    "neutral": 0,
    "mixed": 0,
    "positive": 1,
    "yes": 1,
    "very positive": 2,
}


@dataclass(frozen=True, eq=False)
class Agreement:
    """Scores against a rating, over the ``documents`` that have both.

    ``unscored`` counts rated documents with no score. ``levels`` has a row for each rating, or
    band of ratings: ``rating``, its ``low`` and ``high`` values, ``documents``, ``mean`` score
    and that mean's bases.
    ``gaps`` has, for each text, its score less its rating, both in standard deviations.
    """

    pearson: float
    documents: int
    unscored: int
    levels: pd.DataFrame
    gaps: "pd.Series[float]"

    def queue(self) -> Ints:
        """The row positions of the documents that disagree, the worst first."""
        sizes = np.abs(self.gaps.to_numpy())
        rows = np.flatnonzero(sizes >= LEAST_GAP)
        return rows[np.argsort(-sizes[rows], kind="stable")]


def rating_values(rating: "pd.Series[Any]") -> Floats:
    """A rating as numbers: as they are, by order of category, or from labels such as "negative"."""
    is_ordered = isinstance(rating.dtype, pd.CategoricalDtype) and rating.cat.ordered
    if is_ordered and not pd.api.types.is_numeric_dtype(rating.cat.categories):
        rating = rating.cat.codes.where(rating.notna()) + 1
    if pd.api.types.is_numeric_dtype(rating):
        values = rating.to_numpy(float, na_value=np.nan)
    else:
        codes, labels = pd.factorize(rating)
        words = pd.Series(labels.astype(str)).str.strip().str.lower()
        numbers = words.str.extract(r"^([-+]?\d+(?:\.\d+)?)(?:\s|/|$)")[0].astype(float)
        known = numbers if numbers.notna().any() else words.map(LABELS).astype(float)
        values = np.append(known.to_numpy(), np.nan)[codes]
        if 2 * np.isfinite(values).sum() < (codes >= 0).sum():
            raise ValueError(
                f"rating has values such as {labels[known.isna().to_numpy()][0]!r:.60}. Choose a "
                "column of numbers, of ordered categories, or of positive, neutral and negative."
            )
    return np.where(np.isfinite(values), values, np.nan)


def rating_agreement(scores: Any, rating: object, weights: object = None) -> Agreement:
    """Compare the result of ``score_sentiment``, or a Series of scores, with a rating.

    Survey ``weights`` apply to the correlation and the means; counts are of documents.
    """
    series = scores if isinstance(scores, pd.Series) else scores.documents["score"]
    pairing = scores.index if isinstance(scores, pd.Series) else scores.corpus.pairing
    given = align(rating, pairing, "rating")
    score, values = series.to_numpy(float, na_value=np.nan), rating_values(given)
    weight = np.ones(len(score)) if weights is None else check_weights(weights, pairing)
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
    return Agreement(
        float(np.average(standard_x * standard_y, weights=w)),
        len(both),
        int((~np.isnan(values)).sum()) - len(both),
        _levels(x, y, w, given.iloc[both]),
        pd.Series(gaps, index=series.index, name="gap"),
    )


def _standard(values: Floats, weights: Floats) -> Floats:
    centred = values - np.average(values, weights=weights)
    standard: Floats = centred / np.sqrt(np.average(centred**2, weights=weights))
    return standard


def _levels(
    scores: Floats, values: Floats, weights: Floats, given: "pd.Series[Any]"
) -> pd.DataFrame:
    bands = values
    if len(pd.unique(values)) > MOST_LEVELS:
        cuts = np.quantile(values, np.linspace(0, 1, MOST_LEVELS)[1:-1])
        bands = np.searchsorted(cuts, values).astype(float)
    level = pd.factorize(bands, sort=True)[0]
    table = pd.DataFrame(
        {"value": values, "score": scores * weights, "row": np.arange(len(values))}
    )
    levels = table.groupby(level).agg(
        low=("value", "min"),
        high=("value", "max"),
        documents=("score", "size"),
        mean=("score", "sum"),
        row=("row", "first"),
    )
    levels = levels.assign(**group_bases(level, weights, len(levels)))
    levels["mean"] /= levels["weighted_base"]
    names = [
        f"{low:g} to {high:g}" if low < high else label if isinstance(label, str) else f"{low:g}"
        for low, high, label in zip(
            levels["low"], levels["high"], given.iloc[levels.pop("row")], strict=True
        )
    ]
    levels.insert(0, "rating", names)
    return levels.reset_index(drop=True)
