"""A mean, a share or the number of documents, period by period."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.compare.estimates import Cells, bases, mean_table, share_table
from termlens.compare.grouping import Groups, check_groups, check_numbers, optional_weights
from termlens.compare.means import is_share
from termlens.core.aliases import Column
from termlens.core.arrays import Floats, Ints, divide
from termlens.core.dependence import INDEPENDENT, Repeats, unit_repeats
from termlens.core.evidence import Z_95
from termlens.core.inputs import align, check_choice, check_count, pairing_of
from termlens.tables.date_parts import Times
from termlens.tables.dates import read_dates

Period = Literal["day", "week", "month", "quarter", "year"]
Measure = Literal["mean", "share", "volume"]

PERIODS: tuple[Period, ...] = get_args(Period)
MAX_POINTS = 2_000_000  # groups times periods
MAX_REACH = 64
_REACHES = (1, 2, 3, 5, 8, 13, 21, 34)  # periods on each side that the smoother may draw on
_MOST_PERIODS = 240  # when the period is chosen here
_DOCUMENTS_PER_PERIOD, _FEWEST_PERIODS = 20, 12
# NumPy's unit, how many make a period, and the shift that starts weeks on a Monday.
_STEPS = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 3),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("M", 12, 0),
}


@dataclass(frozen=True, eq=False)
class Calendar:
    """Every period from the first date to the last. ``codes`` is -1 for a row with no date.

    Period ``p`` runs from ``edges[p]`` up to, but not including, ``edges[p + 1]``.
    """

    period: Period
    codes: Ints
    edges: Times

    def __len__(self) -> int:
        return len(self.edges) - 1

    @property
    def labels(self) -> list[str]:
        return period_labels(self.edges[:-1], self.period)

    @property
    def middles(self) -> Times:
        middles: Times = self.edges[:-1] + np.diff(self.edges) // 2
        return middles


@dataclass(frozen=True, eq=False)
class Trend:
    """A mean, a share or a volume for each period, from ``trend``. ``plot_trend`` draws it.

    Attributes
    ----------
    table : DataFrame
        A row for each ``group`` and ``period`` (its first day), from the first date to the
        last. The figures are NaN in a period with no documents.

        - ``estimate``, ``standard_error``, ``low``, ``high``: the period's own figure and its
          95% interval.
        - ``smooth``, ``smooth_low``, ``smooth_high``: the same, drawing on the periods beside
          it.
        - ``documents`` and the bases, as in ``mean_by_group``.
    measure : {"mean", "share", "volume"}
        What the estimates are. A share runs from 0 to 1, and a volume is a weighted count.
    period : {"day", "week", "month", "quarter", "year"}
        As given or chosen.
    reach : int
        How many periods on each side the smoother drew on.
    notes : tuple of str
        How the dates, values and groups were read.

    Examples
    --------
    >>> from termlens import trend
    >>> volume = trend(["2024-01-05", "2024-01-20", "2024-03-02"], period="month")
    >>> volume
    <Trend: volume by month, 3 rows in .table>
    >>> volume.table[["period", "estimate", "documents"]]
          period  estimate  documents
    0 2024-01-01       2.0          2
    1 2024-02-01       NaN          0
    2 2024-03-01       1.0          1
    """

    table: pd.DataFrame
    measure: Measure
    period: Period
    reach: int
    notes: tuple[str, ...] = ()  # how the dates, values and groups were read

    @property
    def calendar(self) -> Calendar:
        """Internal: the periods, with the rows of ``table`` placed in them."""
        return calendar_of(self.table["period"].to_numpy(), self.period)

    def __repr__(self) -> str:
        return f"<Trend: {self.measure} by {self.period}, {len(self.table):,} rows in .table>"


def trend(
    dates: Column,
    values: Column | None = None,
    *,
    period: Period | None = None,
    by: Column | None = None,
    weights: Column | None = None,
    unit: Column | None = None,
    reach: int | None = None,
    day_first: bool | None = None,
) -> Trend:
    """Follow a mean, a share or the number of documents over time.

    Parameters
    ----------
    dates : Series or list
        A date for each row, in any form that ``parse_dates`` reads.
    values : Series or list, optional
        Numbers or a scale give a mean, and True/False or yes/no a share, as in
        ``mean_by_group``. With none, the rows are counted.
    period : {"day", "week", "month", "quarter", "year"}, optional
        By default, the shortest that gives a readable number of well-filled periods. Weeks
        start on Monday.
    by : Series or list, optional
        Each row's group. Rows with none form the group "(blank)", and a cell such as "Price;
        Speed" is in both groups.
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent or a product. Rows of one unit are not counted
        as separate evidence.
    reach : int, optional
        How many periods on each side the smoother draws on, from 0 (no smoothing) to 64. By
        default, the number that best predicts each period from its neighbours.
    day_first : bool, optional
        Whether 01/02/2021 is 1 February. Needed only if no date in the column settles it.

    Returns
    -------
    Trend
        Its ``table`` has a row for each group and period.

    Examples
    --------
    >>> from termlens import sample_data, trend
    >>> df = sample_data()
    >>> yearly = trend(df["date"], df["rating"], period="year")
    >>> yearly.table.set_index("period")[["estimate", "low", "high", "documents"]].round(1)
                estimate  low  high  documents
    period
    2024-01-01       6.6  6.5   6.8       1010
    2025-01-01       6.4  6.3   6.6        990
    """
    if not pd.api.types.is_list_like(dates):
        raise TypeError(f"dates is a {type(dates).__name__}; give a Series or a list of dates.")
    pairing = pairing_of(dates)
    read = read_dates(align(dates, pairing, "dates"), day_first)
    given = np.ones(len(read.values)) if values is None else align(values, pairing, "values")
    scale, calendar = check_numbers(given, "values"), calendar_of(read.values, period)
    measure: Measure = "volume" if values is None else "share" if is_share(given, scale) else "mean"
    groups, scaled = check_groups(by, pairing), optional_weights(weights, pairing)
    repeats = unit_repeats(unit, pairing)
    found = trend_of(scale.values, measure, calendar, groups, scaled, reach, repeats)
    return replace(found, notes=read.notes + scale.notes + found.notes)


def calendar_of(times: Times, period: Period | None = None) -> Calendar:
    """With no ``period``, the shortest that gives a readable number of well-filled ones."""
    check_choice("period", period, [None, *PERIODS])
    dated = ~np.isnat(times)
    if not dated.any():
        raise ValueError("dates has no dates in it. Give a column with at least one.")
    # Calendar arithmetic is slow, so it is done once a day and not once a row.
    days = times[dated].astype("M8[s]").view(np.int64) // 86_400
    every_day = np.arange(days.min(), days.max() + 1).astype("M8[D]")
    days -= days.min()
    period = period or _suitable_period(every_day, np.bincount(days))
    numbers = _period_numbers(every_day, period)
    codes = np.full(len(times), -1)
    codes[dated] = (numbers - numbers[0])[days]
    unit, step, shift = _STEPS[period]
    edges = (np.arange(numbers[0], numbers[-1] + 2) * step - shift).astype(f"M8[{unit}]")
    return Calendar(period, codes, edges.astype("M8[s]"))


def period_labels(starts: Times, period: Period) -> list[str]:
    """Such as "2021-03-22", "2021-03", "2021 Q1" or "2021"."""
    unit = {"day": "D", "week": "D", "year": "Y"}.get(period, "M")
    labels: list[str] = starts.astype(f"M8[{unit}]").astype(str).tolist()
    if period == "quarter":
        return [f"{label[:4]} Q{int(label[5:]) // 3 + 1}" for label in labels]
    return labels


def trend_of(
    values: Floats,
    measure: Measure,
    calendar: Calendar,
    groups: Groups,
    weights: Floats | None,
    reach: int | None = None,
    repeats: Repeats = INDEPENDENT,
) -> Trend:
    """A row whose value is NaN counts nowhere."""
    shape = (len(groups), len(calendar))
    if (size := shape[0] * shape[1]) > MAX_POINTS:
        raise ValueError(
            f"period {calendar.period!r} gives {shape[1]:,} periods for {shape[0]:,} groups; "
            f"the limit is {MAX_POINTS:,} in all. Choose a longer period or fewer groups."
        )
    entries = groups.spread(values), groups.spread(weights), places(groups, calendar)
    found = Cells.of(*entries, size, groups.spread_repeats(repeats))
    cells = found.sums()
    filled = cells.n > 0
    if reach is None:
        top, bottom = (cells.w, filled * 1.0) if measure == "volume" else (cells.wy, cells.w)
        reach = _best_reach(top, bottom, shape[1])
    check_count("reach", reach, 0, MAX_REACH)
    table, smooth = (_estimates(found, measure, _kernel(r), shape[1]) for r in (0, reach))
    columns = {name: table[name] for name in ("estimate", "standard_error", "low", "high")}
    columns |= {
        "smooth": smooth["estimate"],
        "smooth_low": smooth["low"],
        "smooth_high": smooth["high"],
    }
    labels = {
        "group": groups.labels.repeat(shape[1]),
        "period": np.tile(calendar.edges[:-1], shape[0]),
    }
    gapped = {name: np.where(filled, column.to_numpy(), np.nan) for name, column in columns.items()}
    table = pd.DataFrame(labels | gapped | bases(cells), copy=False)
    return Trend(table, measure, calendar.period, reach, groups.notes + found.notes)


def places(groups: Groups, calendar: Calendar) -> Ints:
    """The row of ``Trend.table`` that each of the groups' entries counts in, or -1."""
    periods = groups.spread(calendar.codes)
    placed = (groups.codes >= 0) & (periods >= 0)
    return np.where(placed, groups.codes * len(calendar) + periods, -1)


def _period_numbers(days: Times, period: Period) -> Ints:
    unit, step, shift = _STEPS[period]
    return (days.astype(f"M8[{unit}]").view(np.int64) + shift) // step


def _suitable_period(every_day: Times, documents: Ints) -> Period:
    most = np.clip(documents.sum() // _DOCUMENTS_PER_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS)
    days = every_day[documents > 0]
    for period in PERIODS:
        numbers = _period_numbers(days, period)
        spanned = numbers[-1] - numbers[0] + 1
        if spanned <= most and 2 * len(np.unique(numbers)) > spanned:
            return period
    return "year" if len(every_day) > 2 * 365 else "month" if len(every_day) > 92 else "week"


def _kernel(reach: int) -> Floats:
    """Triangular weights, 1 in the middle."""
    return 1 - np.abs(np.arange(-reach, reach + 1)) / (reach + 1)


def _spread(cells: Floats, kernel: Floats, n_periods: int) -> Floats:
    """Each cell's sum over its group's neighbouring periods, under the kernel."""
    reach = len(kernel) // 2
    if not reach or not len(cells):
        return cells
    padded = np.pad(cells.reshape(-1, n_periods), ((0, 0), (reach, reach)))
    summed = np.convolve(padded.ravel(), kernel, "same").reshape(padded.shape)
    return summed[:, reach:-reach].ravel()


def _spread_clusters(totals: Any, kernel: Floats, n_periods: int) -> Any:
    """``_spread`` for each row of a sparse matrix of clusters by cells."""
    filled, steps = np.unique(totals.indices)[:, None], np.arange(len(kernel)) - len(kernel) // 2
    source, step = np.nonzero((filled + steps) // n_periods == filled // n_periods)
    cells, size = filled[source, 0], totals.shape[1]
    return totals @ sparse.csr_array((kernel[step], (cells, cells + steps[step])), (size, size))


def _estimates(cells: Cells, measure: Measure, kernel: Floats, n_periods: int) -> pd.DataFrame:
    """Smoothing multiplies each document's weight by the kernel, so the usual errors hold."""

    def blend(totals: Any, power: int) -> Any:
        spread = _spread_clusters if sparse.issparse(totals) else _spread
        return spread(totals, kernel**power, n_periods)

    near = cells.sums(blend)
    if measure != "volume":
        return share_table(near) if measure == "share" else mean_table(near)
    periods = _spread((cells.rows.n > 0) * 1.0, kernel, n_periods)
    volume, error = divide(near.w, periods), divide(np.sqrt(near.ww), periods)
    # The score interval of a Poisson count, on the effective count.
    pull = divide(Z_95**2 * near.ww, near.w**2)
    centre, margin = volume * (1 + pull / 2), volume * np.sqrt(pull + pull**2 / 4)
    interval = {"low": centre - margin, "high": centre + margin}
    return pd.DataFrame({"estimate": volume, "standard_error": error} | interval | bases(near))


def _best_reach(top: Floats, bottom: Floats, n_periods: int) -> int:
    """The reach that best predicts each period's ``top / bottom`` from its neighbours alone."""
    if n_periods <= 2:  # smoothing would only pull the two toward each other
        return 0
    filled = bottom > 0
    if not filled.any():
        return 0
    actual, overall = top[filled] / bottom[filled], top.sum() / bottom.sum()

    def error(reach: int) -> float:
        kernel = _kernel(reach)
        kernel[reach] = 0
        guess = divide(_spread(top, kernel, n_periods), _spread(bottom, kernel, n_periods))[filled]
        return float((bottom[filled] * (np.nan_to_num(guess, nan=overall) - actual) ** 2).sum())

    return min((reach for reach in _REACHES if reach <= max(n_periods // 6, 1)), key=error)
