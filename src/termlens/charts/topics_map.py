"""Documents or terms on two topics, ready for a lasso."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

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
from termlens.charts.topics import topic_colour
from termlens.core.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

HEIGHT = 430
FADED = "rgba(128,128,128,0.16)"
UNKNOWN = {"color": NEUTRAL, "symbol": "circle-open"}
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x")  # one for each round of colours
MOST_LABELS = 45
LETTER_WIDTH, LINE_HEIGHT = 0.0125, 0.04  # of a label, as shares of the map
DAY = 86_400  # seconds
DATE_UNITS = {"Y": "%Y", "M": "%b %Y", "D": "%d %b %Y", "h": "%d %b %H:%M", "m": "%d %b %H:%M"}
FEWEST_TICKS, MOST_TICKS = 3, 7


@dataclass(frozen=True, eq=False)
class Levels:
    """Each point's place in ``names``, or -1 for the points that ``rest`` names."""

    codes: Ints
    names: list[str]
    rest: str


@dataclass(frozen=True, eq=False)
class Scale:
    """A number for each point, or NaN. A ``signed`` one has its middle at 0.

    A ``dated`` one counts days since 1970.
    """

    values: Floats
    name: str
    signed: bool = False
    dated: bool = False


@dataclass(frozen=True, eq=False)
class MapPoints:
    """The points to draw. ``items`` numbers them among all; those not ``active`` are faded."""

    items: Ints
    places: Floats
    active: Bools
    hover: Sequence[str]


def score_map(
    points: MapPoints,
    colouring: Levels | Scale,
    axes: tuple[str, str],
    *,
    named: bool = False,
    outline: Sequence[tuple[float, float]] = (),
) -> "Figure":
    """A point's custom data is its item. If ``named``, the outer points show their hover text."""
    places, hover = points.places, np.array(labels(points.hover, 80), object)

    def dots(shown: Bools, name: str | None, **marker: Any) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": label(name, 26),
            "showlegend": name is not None and bool(shown.any()),
            "x": _short(places[shown, 0]),
            "y": _short(places[shown, 1]),
            "customdata": points.items[shown].tolist(),
            "hovertext": hover[shown].tolist(),
            "hoverinfo": "text",
            "marker": {"size": 7 if named else 5, "opacity": 0.8, **marker},
        }

    traces = [dots(~points.active, None, color=FADED)]
    if isinstance(colouring, Levels):
        codes = colouring.codes[points.items]
        traces.append(dots(points.active & (codes < 0), colouring.rest, **UNKNOWN))
        traces += [
            dots(
                points.active & (codes == code),
                name,
                color=topic_colour(code),
                symbol=_symbol(code),
            )
            for code, name in enumerate(colouring.names)
        ]
    else:
        values = colouring.values[points.items]
        known = points.active & np.isfinite(values)
        traces.append(dots(points.active & ~known, None, **UNKNOWN))
        traces.append(
            dots(
                known,
                None,
                color=_short(values[known], 9 if colouring.dated else 6),
                **_scale(colouring, values),
            )
        )
    if named:
        traces.append(_names(places, points.hover))
    return figure(
        traces,
        height=HEIGHT,
        dragmode="lasso",
        shapes=[_outline(outline)] if outline else [],
        legend={
            "orientation": "v",
            "x": 1,
            "y": 1,
            "yanchor": "top",
            "font": {"size": 11},
            "itemsizing": "constant",
            "itemclick": False,  # a hidden group would still be caught by the lasso
            "itemdoubleclick": False,
        },
        xaxis={"title": {"text": label(axes[0], 50)}},
        yaxis={"title": {"text": label(axes[1], 50)}},
    )


def _symbol(code: int) -> str:
    return SYMBOLS[code // len(CATEGORIES) % len(SYMBOLS)]


def _short(values: Floats, digits: int = 6) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values.tolist()]


def _scale(colouring: Scale, values: Floats) -> dict[str, Any]:
    """Colours that span most of the values, so that an outlier does not wash out the rest."""
    known = values[np.isfinite(values)]
    low, high = np.quantile(known, [0.02, 0.98]).tolist() if len(known) else (0, 1)
    if colouring.signed:
        low, high = min(low, -high), max(high, -low)
    title = {"text": label(colouring.name, 30), "side": "right"}
    ticks = _date_ticks(low, high) if colouring.dated else {}
    return {
        "colorscale": DIVERGING if colouring.signed else SEQUENTIAL,
        "cmin": low,
        "cmax": high,
        "colorbar": {"title": title, "thickness": 10, "outlinewidth": 0, **ticks},
    }


def _date_ticks(low: float, high: float) -> dict[str, Any]:
    """Plotly's colour bars hold only numbers. These ticks are whole years, months, days or so."""
    ends = (np.array([low, high]) * DAY).astype("M8[s]")
    for unit in DATE_UNITS:
        first, last = ends.astype(f"M8[{unit}]")
        if (steps := int((last - first).astype(int))) >= FEWEST_TICKS:
            break
    ticks = np.arange(first + min(steps, 1), last + 1, steps // MOST_TICKS + 1).astype("M8[s]")
    return {
        "tickvals": (ticks.astype(float) / DAY).tolist(),
        "ticktext": [tick.strftime(DATE_UNITS[unit]) for tick in ticks.tolist()],
    }


def _names(places: Floats, names: Sequence[str]) -> dict[str, Any]:
    """Labels for the points farthest out, leaving out any that would overlap another."""
    scaled = places / np.ptp(places, axis=0).clip(1e-12)
    halves = np.array([min(len(name), 20) for name in names]) * LETTER_WIDTH / 2
    shown: list[int] = []
    for point in np.argsort(-np.hypot(*scaled.T), kind="stable").tolist():
        across, up = np.abs(scaled[shown] - scaled[point]).T
        if not ((across < halves[shown] + halves[point]) & (up < LINE_HEIGHT)).any():
            shown.append(point)
        if len(shown) == MOST_LABELS:
            break
    return {
        "type": "scatter",
        "mode": "text",
        "x": _short(places[shown, 0]),
        "y": _short(places[shown, 1]),
        "text": labels((names[point] for point in shown), 20),
        "textposition": "top center",
        "textfont": {"size": 11},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _outline(corners: Sequence[tuple[float, float]]) -> dict[str, Any]:
    path = "M" + "L".join(f"{x:.8f},{y:.8f}" for x, y in corners) + "Z"
    return {"type": "path", "path": path, "line": {"color": ACCENT, "width": 1.5, "dash": "dot"}}
