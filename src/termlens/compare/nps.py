"""Net Promoter Score, and the points that go with mentioning each code or feature."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.compare.estimates import Cells, Sums, bases, estimate_table
from termlens.compare.grouping import Groups, check_groups, check_numbers, optional_weights
from termlens.compare.mentions import Mentions
from termlens.core.aliases import Column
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
    """A Net Promoter Score, overall and in parts, from ``net_promoter``.

    Attributes
    ----------
    score, standard_error : float
        In points; the score runs from -100 to 100.
    low, high : float
        Its 95% interval (adjusted Wald).
    groups : DataFrame
        A row for each group, with the columns of ``mean_by_group``, where ``estimate`` is the
        score; and the shares, from 0 to 1, of ``promoters``, ``passives`` and ``detractors``.
    points : DataFrame
        A row for each ``mention``, the most costly first. These are associations, not causes.

        - ``share``: of those who gave a rating, the share who make the mention.
        - ``score``, ``score_elsewhere``: their score, and that of the others.
        - ``difference``, ``low``, ``high``, ``q_value``: the first minus the second, its 95%
          interval and its false discovery rate.
        - ``points``: the overall score minus what it is without them.
        - ``documents`` and the bases, as in ``mean_by_group``: of those who make it.
    rated : int
        How many rows have a rating.
    notes : tuple of str
        How the columns were read.

    Examples
    --------
    >>> from termlens import count_categories, net_promoter, sample_data
    >>> df = sample_data()
    >>> mentions = count_categories(df["text"], {"Fees": ["fee*"], "App": ["app"]}) > 0
    >>> nps = net_promoter(df["rating"], mentions=mentions)
    >>> nps.points[["mention", "score", "score_elsewhere", "points"]].round(1)
      mention  score  score_elsewhere  points
    0    Fees  -44.1            -21.8    -2.1
    1     App  -13.3            -25.5     1.6
    """

    score: float
    standard_error: float
    low: float
    high: float
    groups: pd.DataFrame
    points: pd.DataFrame
    rated: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"<NetPromoter: {self.score:.1f} (95% interval {self.low:.1f} to {self.high:.1f}), "
            f"{self.rated:,} ratings>"
        )


def net_promoter(
    ratings: Column,
    by: Column | None = None,
    *,
    mentions: pd.DataFrame | None = None,
    weights: Column | None = None,
    unit: Column | None = None,
) -> NetPromoter:
    """Give the share who rate 9 or 10 minus the share who rate 0 to 6, in points.

    Parameters
    ----------
    ratings : Series or list
        Whole numbers from 0 to 10. Missing ones are left out, as are codes for no answer, such
        as 99.
    by : Series or list, optional
        Each row's group. Rows with none form the group "(blank)", and a cell such as "Price;
        Speed" is in both groups.
    mentions : DataFrame, optional
        A yes/no column for each code or feature, as ``Codebook.apply`` gives.
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent or a product. Rows of one unit are not counted
        as separate evidence.

    Returns
    -------
    NetPromoter
        The ``score`` with its interval, the same for the ``groups``, and the ``points`` that go
        with each mention.

    Examples
    --------
    >>> from termlens import net_promoter, sample_data
    >>> df = sample_data()
    >>> nps = net_promoter(df["rating"], df["region"])
    >>> nps
    <NetPromoter: -23.9 (95% interval -27.4 to -20.4), 2,000 ratings>
    >>> nps.groups[["group", "estimate", "low", "high"]].round()
       group  estimate   low  high
    0   East     -28.0 -34.0 -22.0
    1  North     -39.0 -46.0 -32.0
    2  South     -11.0 -17.0  -5.0
    3   West     -22.0 -30.0 -14.0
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
