"""Net Promoter Score, and the points that go with mentioning each code or feature."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.compare.estimates import Cells, Sums, bases, estimate_table
from termlens.compare.grouping import Groups, check_groups, check_numbers, optional_weights
from termlens.compare.mentions import Mentions
from termlens.core.arrays import Floats, divide
from termlens.core.dependence import INDEPENDENT, Repeats, unit_repeats
from termlens.core.evidence import Z_95, logworth, q_values
from termlens.core.indicators import check_indicators, read_indicators
from termlens.core.inputs import align_table, index_of, pairing_of
from termlens.tables.scales import Scale

LOWEST_PROMOTER, HIGHEST_DETRACTOR, TOP_RATING = 9, 6, 10
ENDS = (0, TOP_RATING)
POINTS = 100.0
# The adjusted Wald interval adds three respondents: half passive, and a quarter at each end.
_ADDED, _ADDED_AT_ENDS = 3.0, 1.5


@dataclass(frozen=True, eq=False)
class NetPromoter:
    """``score`` runs from -100 to 100, and ``low`` and ``high`` bound its 95% interval.

    ``groups`` has the score (``estimate``), bases and shares of promoters, passives and
    detractors in each group. ``points`` has a row for each mention: ``difference`` is the score of
    those who make it minus that of the others, with ``low``, ``high`` and ``q_value``; ``points``
    is the overall score minus what it is without them. Both are associations, not causes.
    ``rated`` is the score's base, and ``notes`` say how the columns were read.
    """

    score: float
    standard_error: float
    low: float
    high: float
    groups: pd.DataFrame
    points: pd.DataFrame
    rated: int
    notes: tuple[str, ...]


def net_promoter(
    ratings: Any,
    by: Any = None,
    *,
    mentions: pd.DataFrame | None = None,
    weights: Any = None,
    unit: Any = None,
) -> NetPromoter:
    """The share who rate 9 or 10 minus the share who rate 0 to 6, in points.

    ``mentions`` has a yes/no column for each code or feature. Missing ratings are left out, and so
    are codes for no answer, such as 99. ``unit`` says whose row each is, such as a customer, and
    makes the errors cluster-robust.
    """
    scale = check_numbers(ratings, "ratings", ENDS)
    votes, pairing = votes_of(scale), pairing_of(ratings)
    groups, scaled = check_groups(by, pairing), optional_weights(weights, pairing)
    table = pd.DataFrame(index=index_of(pairing)) if mentions is None else mentions
    table = align_table(check_indicators(table, "mentions"), pairing, "mentions")
    flags = sparse.csr_array(read_indicators(table, "mentions"))
    repeats = unit_repeats(unit, pairing)
    everyone = Cells.of(votes, scaled, None, 1, repeats)
    overall = score_table(everyone.sums()).iloc[0]
    return NetPromoter(
        score=float(overall["estimate"]),
        standard_error=float(overall["standard_error"]),
        low=float(overall["low"]),
        high=float(overall["high"]),
        groups=scores_by_group(votes, groups, scaled, repeats),
        points=mention_points(votes, flags, table.columns, scaled, repeats),
        rated=int(overall["documents"]),
        notes=scale.code_notes + groups.notes + everyone.notes,
    )


def is_recommendation(scale: Scale) -> bool:
    """Whether a column could be a 0-10 rating: whole numbers in range that reach the promoters."""
    reaches = scale.is_numeric and bool((scale.values >= LOWEST_PROMOTER).any())
    return reaches and not scale.in_words and not len(_off_scale(scale.values))


def votes_of(scale: Scale) -> Floats:
    """100 for a promoter, -100 for a detractor, 0 for a passive and NaN for no rating."""
    ratings, title = scale.values, scale.title("ratings")
    if len(wrong := _off_scale(ratings)):
        raise ValueError(
            f"{title} holds {wrong[0]:g} ({len(wrong):,} of {len(ratings):,} rows are off the "
            "scale). Give whole numbers from 0 to 10, and set codes for no answer to missing."
        )
    if np.isnan(ratings).all():
        raise ValueError(f"{title} has no values. Give whole numbers from 0 to 10.")
    if scale.in_words:
        raise ValueError(
            f"{title} holds words such as {next(iter(scale.points))!r:.60}. "
            "Give whole numbers from 0 to 10."
        )
    sides = (ratings >= LOWEST_PROMOTER).astype(float) - (ratings <= HIGHEST_DETRACTOR)
    return np.where(np.isnan(ratings), np.nan, POINTS * sides)


def score_table(cells: Sums) -> pd.DataFrame:
    centre, variance = _adjusted(cells)
    margin = Z_95 * np.sqrt(variance)
    low, high = (
        (centre - margin).clip(-POINTS, cells.mean),
        (centre + margin).clip(cells.mean, POINTS),
    )
    return estimate_table(cells, low, high)


def scores_by_group(
    votes: Floats, groups: Groups, weights: Floats | None, repeats: Repeats = INDEPENDENT
) -> pd.DataFrame:
    cells = groups.cells(votes, weights, repeats)
    table = score_table(cells.sums())
    table.attrs["notes"] = cells.notes
    table.insert(0, "group", groups.labels)
    for name, vote in (("promoters", POINTS), ("passives", 0), ("detractors", -POINTS)):
        table[name] = groups.sums(np.where(np.isnan(votes), np.nan, votes == vote), weights).mean
    return table


def mention_points(
    votes: Floats, matrix: Any, names: Any, weights: Floats | None, repeats: Repeats = INDEPENDENT
) -> pd.DataFrame:
    """``NetPromoter.points`` for the columns of a CSR matrix, the most costly first."""
    found = Mentions.of(votes, matrix, weights, repeats)
    everyone, those, others = found.everyone, found.those, found.others
    (centre, variance), (other_centre, other_variance) = _adjusted(those), _adjusted(others)
    gap, variance = centre - other_centre, variance + other_variance
    z, error = found.deviates(gap, variance), np.sqrt(variance * found.ratios)
    those = replace(those, squares=those.squares * np.maximum(found.ratios, 1))
    difference = those.mean - others.mean
    columns = {
        "mention": names,
        "share": divide(those.w, everyone.w),
        "score": those.mean,
        "score_elsewhere": others.mean,
        "difference": difference,
        "low": np.minimum(gap - Z_95 * error, difference),
        "high": np.maximum(gap + Z_95 * error, difference),
        "points": everyone.mean - others.mean,
        "q_value": q_values(logworth(z)),
    }
    table = pd.DataFrame(columns | bases(those))
    return table.sort_values("points", kind="stable", ignore_index=True)


def _adjusted(cells: Sums) -> tuple[Floats, Floats]:
    """The centre and variance of the adjusted Wald interval, on the effective base."""
    base, mean = cells.effective_base, cells.mean
    spread = np.nan_to_num(cells.variance * divide(cells.pieces - 1, cells.pieces)) * base
    centre = mean * base / (base + _ADDED)
    square = ((spread + mean**2) * base + _ADDED_AT_ENDS * POINTS**2) / (base + _ADDED)
    return centre, (square - centre**2) / (base + _ADDED)


def _off_scale(ratings: Floats) -> Floats:
    return ratings[(ratings < 0) | (ratings > TOP_RATING) | (ratings > np.floor(ratings))]
