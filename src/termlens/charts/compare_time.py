"""Charts of a ``Trend``. Points stand at the middle of their periods."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from termlens import charts
from termlens.charts.compare import ROW_HEIGHT, describe, largest, rows_axis
from termlens.charts.figure import (
    ACCENT,
    CATEGORIES,
    DIVERGING,
    NEUTRAL,
    SEQUENTIAL,
    figure,
    label,
    labels,
)
from termlens.compare.shading import Shaded, as_shaded
from termlens.compare.trends import Trend
from termlens.core.aliases import Date, DateSpan
from termlens.tables.date_parts import Times
from termlens.tables.dates import date_span

MOST_LINES = 6
_MOST_DESCRIBED = 1500  # points whose interval and base travel with them, to show on hover
_MOST_NAMED_SHADES = 12
_FORMATS = {"mean": "+.1f", "share": ".1%", "volume": ",.0f"}
_TITLES = {"mean": "Mean", "share": "Share of documents", "volume": "Documents"}


def plot_trend(
    trend: Trend,
    *,
    title: str | None = None,
    shade: Iterable[Sequence[Date] | Shaded] = (),
    brushed: DateSpan | None = None,
) -> charts.Figure:
    """Draw a trend as points, a smooth line and its 95% band, for the six largest groups.

    Parameters
    ----------
    trend : Trend
        From ``trend``.
    title : str, optional
        For the vertical axis. By default it names the measure.
    shade : list of tuple, optional
        Periods to shade, each as (first, last) or (first, last, name).
    brushed : date or (first, last), optional
        One more period, drawn as a selection. If it is given at all, even as ``()``, a drag
        selects rather than zooms.

    Returns
    -------
    plotly.graph_objects.Figure
        A notebook shows it when it ends a cell. Hollow points have small bases.

    Examples
    --------
    >>> from termlens import plot_trend, sample_data, trend
    >>> df = sample_data()
    >>> monthly = trend(df["date"], df["rating"], period="month", by=df["region"])
    >>> figure = plot_trend(monthly, title="Rating", shade=[("2025-03", "2025-05", "Outage")])
    >>> [line.name for line in figure.data if line.showlegend]
    ['East', 'North', 'South', 'West']
    """
    calendar, groups = trend.calendar, largest(trend.table, "group", MOST_LINES)
    numbers = {group: number for number, group in enumerate(trend.table["group"].unique())}
    span = _height_range(trend, groups)
    widest = np.inf if len(groups) == 1 else span[1] - span[0]
    traces = []
    for place, group in enumerate(groups):
        rows = trend.table[trend.table["group"] == group]
        common = {
            "type": "scatter",
            "x": _dates(calendar.middles),
            "name": label(group, 24),
            "legendgroup": str(place),
            "showlegend": False,
        }
        colour = CATEGORIES[place]
        lines = {"mode": "lines", "hoverinfo": "skip"}
        line = {"y": _rounded(rows["smooth"]), "line": {"color": colour, "width": 2}}
        points = _points(trend, rows, calendar.labels, len(groups))
        points["customdata"] = [numbers[group]] * len(rows)
        points["marker"]["color"] = colour
        traces += [
            common | lines | _band(rows, calendar.middles, colour, widest),
            common | lines | line | {"showlegend": len(groups) > 1},
            common | points,
        ]
    yaxis: dict[str, Any] = {"title": {"text": label(title or _TITLES[trend.measure], 44)}}
    yaxis |= {"fixedrange": True, "range": span}
    if trend.measure == "share":
        yaxis["tickformat"] = ".1~%"
    return figure(traces, height=290, yaxis=yaxis, **_time_layout(calendar.edges, shade, brushed))


def plot_trend_map(
    trend: Trend,
    *,
    title: str | None = None,
    shade: Iterable[Sequence[Date] | Shaded] = (),
    brushed: DateSpan | None = None,
) -> charts.Figure:
    """Draw a trend as a heat map of groups by periods.

    Parameters
    ----------
    trend : Trend
        From ``trend``, with ``by``.
    title : str, optional
        For the colour bar. By default it names the measure.
    shade : list of tuple, optional
        Periods to mark above the map, each as (first, last) or (first, last, name).
    brushed : date or (first, last), optional
        A period drawn as a selection, as in ``plot_trend``.

    Returns
    -------
    plotly.graph_objects.Figure
        A notebook shows it when it ends a cell. Periods with no documents stay blank.

    Examples
    --------
    >>> from termlens import plot_trend_map, sample_data, trend
    >>> df = sample_data()
    >>> monthly = trend(df["date"], df["rating"], period="month", by=df["region"])
    >>> (cells,) = plot_trend_map(monthly, title="Rating").data
    >>> cells.type, len(cells.z), len(cells.z[0])  # regions by months
    ('heatmap', 4, 24)
    """
    calendar, table = trend.calendar, trend.table
    groups, style = table["group"].unique().tolist(), _FORMATS[trend.measure]
    shape = (len(groups), len(calendar))
    peak = float(np.nan_to_num(table["estimate"].abs().quantile(0.98))) or 1
    signed = trend.measure == "mean"
    trace: dict[str, Any] = {
        "type": "heatmap",
        "x": _dates(calendar.edges),
        "y": list(range(len(groups))),
        "z": np.reshape(_rounded(table["estimate"]), shape).tolist(),
        "zmin": -peak if signed else 0,
        "zmax": peak,
        "colorscale": DIVERGING if signed else SEQUENTIAL,
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "tickformat": ".1~%" if trend.measure == "share" else "",
            "title": {"text": label(title or _TITLES[trend.measure], 36), "side": "right"},
        },
        "hoverongaps": False,
        "hovertemplate": f"%{{x|%Y-%m-%d}}: %{{z:{style}}}<extra></extra>",
        "ygap": 1,
    }
    if len(table) <= _MOST_DESCRIBED:
        described = _described(table, calendar.labels * len(groups), style)
        trace |= {"hovertext": np.reshape(described, shape).tolist()}
        trace |= {"hovertemplate": "%{hovertext}<extra></extra>"}
    layout = _time_layout(calendar.edges, shade, brushed, strip=True)
    height = max(60 + ROW_HEIGHT * len(groups), 200)
    return figure([trace], height=height, yaxis=rows_axis(labels(groups, 26)), **layout)


def _points(trend: Trend, rows: pd.DataFrame, periods: list[str], n_groups: int) -> dict[str, Any]:
    style, crowded = _FORMATS[trend.measure], len(rows) * n_groups > 100
    small = rows["small_base"].to_numpy() & (trend.measure != "volume")
    points: dict[str, Any] = {
        "mode": "markers",
        "y": _rounded(rows["estimate"]),
        "marker": {"size": 4 if crowded else 7, "opacity": 0.6, "symbol": (100 * small).tolist()},
        "hovertemplate": f"%{{x|%Y-%m-%d}}: %{{y:{style}}}",
    }
    if len(rows) * n_groups <= _MOST_DESCRIBED:
        points["hovertext"] = _described(rows, periods, style)
        points["hovertemplate"] = "%{hovertext}<extra></extra>"
    return points


def _described(rows: pd.DataFrame, periods: Sequence[str], style: str) -> list[str]:
    return [
        f"<b>{period}</b>, {label(row.group, 30)}<br>{describe(row, style)}"
        for period, row in zip(periods, rows.itertuples(), strict=True)
    ]


def _band(rows: pd.DataFrame, middles: Times, colour: str, widest: float) -> dict[str, Any]:
    """One closed shape for each run of periods between gaps. One too wide would hide the others."""
    dates, low, high = _dates(middles), _rounded(rows["smooth_low"]), _rounded(rows["smooth_high"])
    known = np.flatnonzero(rows["smooth_high"] - rows["smooth_low"] < widest)
    x: list[str | None] = []
    y: list[float | None] = []
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        x += [*(dates[at] for at in (*run, *run[::-1])), None]
        y += [*(low[at] for at in run), *(high[at] for at in run[::-1]), None]
    return {
        "x": x,
        "y": y,
        "fill": "toself",
        "fillcolor": _faint(colour, 0.16),
        "line": {"width": 0},
    }


def _height_range(trend: Trend, groups: list[Any]) -> list[float]:
    """Room for every point. The wide band of a nearly empty period may run off the chart."""
    rows = trend.table[trend.table["group"].isin(groups)]
    ends = [rows["estimate"].min(), rows["estimate"].max()]
    ends += [rows["smooth_low"].quantile(0.05), rows["smooth_high"].quantile(0.95)]
    known = [end for end in ends if not np.isnan(end)] or [0.0]
    low, high = (min(known) if trend.measure == "mean" else 0), max(known)
    room = (high - low) / 20 or 1
    return [low - room, high + room]


def _time_layout(
    edges: Times, shade: Iterable[Any], brushed: Any, strip: bool = False
) -> dict[str, Any]:
    """With ``strip``, shading is a band above the chart, where it hides no colour."""

    def box(period: Any, colour: str, **look: Any) -> dict[str, Any]:
        x0, x1 = _dates(np.clip(np.array(date_span(period)), edges[0], edges[-1]))
        place = {"type": "rect", "x0": x0, "x1": x1, "yref": "paper", "y0": 0, "y1": 1}
        return place | {"fillcolor": colour, "line": {"width": 0}} | look

    look = {"ysizemode": "pixel", "yanchor": 1, "y0": 2, "y1": 8} if strip else {"layer": "below"}
    colour = NEUTRAL if strip else _faint(NEUTRAL, 0.25)
    boxes = [
        (box((each.first, each.last), colour, **look), each.label) for each in as_shaded(shade)
    ]
    shown = [(shape, name) for shape, name in boxes if shape["x0"] != shape["x1"]]
    named = {name: shape["x0"] for shape, name in reversed(shown) if name}  # each name once
    above = {"yref": "paper", "y": 1, "yanchor": "top", "xanchor": "left", "showarrow": False}
    above |= {"yanchor": "bottom", "yshift": 7} if strip else {}
    shapes = [shape for shape, _ in shown]
    if brushed:
        shapes.append(box(brushed, _faint(ACCENT, 0.12), line={"color": ACCENT, "width": 1}))
    return {
        "xaxis": {"type": "date", "range": _dates(edges[[0, -1]]), "showgrid": False},
        "shapes": shapes,
        "annotations": [
            above | {"x": x, "text": label(name, 24), "font": {"size": 10}}
            for name, x in list(named.items())[:_MOST_NAMED_SHADES]
        ],
        "margin": {"t": 24},
        "dragmode": "select" if brushed is not None else "zoom",
        "selectdirection": "h",
    }


def _dates(times: Times) -> list[str]:
    return [text.removesuffix("T00:00") for text in times.astype("M8[m]").astype(str).tolist()]


def _rounded(values: pd.Series[float]) -> list[float]:
    return values.round(5 if values.abs().max() <= 1 else 2).tolist()


def _faint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
