"""Charts of a selection's table of terms. Each point carries its term and its kind."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from termlens import charts
from termlens.charts.figure import (
    ACCENT,
    NEUTRAL,
    figure,
    label,
    labels,
)
from termlens.core.arrays import Bools, Floats
from termlens.core.evidence import SIGNIFICANCE
from termlens.drivers.model import DriverModel, is_driver, odds
from termlens.drivers.narrative import number

# Not the blue and orange of good and bad: more of an outcome may be either.
RAISES, LOWERS = "#b8438a", "#a38a12"
ROWS = 15
ROW_HEIGHT = 18
HEIGHT = 60 + ROWS * ROW_HEIGHT
NAME_WIDTH = 24
MOST_POINTS = 1000
MOST_NAMED = 14
LETTER, LINE = 0.022, 0.07  # the room that they take, as shares of the range of the points
FADED = 0.4
LOGWORTH = "Logworth (−log₁₀ p)"
DASHED = {"color": NEUTRAL, "width": 1, "dash": "dash"}


def ranked_chart(
    terms: pd.DataFrame, model: DriverModel, chosen: int | None = None
) -> charts.Figure:
    """The strongest candidates as bars of logworth, coloured by odds ratio or effect."""
    top = terms.head(ROWS)
    reach = float(top["effect"].abs().quantile(0.7)) or 1.0
    bars = _points(top, model) | {
        "type": "bar",
        "orientation": "h",
        "x": top["logworth"].tolist(),
        "y": list(range(len(top))),
        "text": [_size(effect, model) for effect in top["effect"]],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {
            "color": top["effect"].tolist(),
            "colorscale": [[0, LOWERS], [0.5, "#b9bec4"], [1, RAISES]],
            "cmin": -reach,
            "cmax": reach,
            "opacity": _opacities(top),
        },
    }
    size = "odds ratio" if model.target is not None else "effect"
    across = {"title": {"text": f"{LOGWORTH}, labelled with the {size}"}, "fixedrange": True}
    across["range"] = [0, 1.15 * max(top["logworth"].max(), 1)]
    return figure([bars], xaxis=across, **_by_row(top, chosen))


def forest_chart(
    terms: pd.DataFrame, model: DriverModel, chosen: int | None = None
) -> charts.Figure:
    """Draw the strongest candidates' effects with their 95% intervals.

    Parameters
    ----------
    terms : DataFrame
        A selection's ``terms``.
    model : DriverModel
        Internal, so pass that selection's ``model``.
    chosen : int, optional
        The position in ``terms`` of a row to mark.

    Returns
    -------
    plotly.graph_objects.Figure
        With a row for each term.

    Examples
    --------
    >>> from termlens import select_terms
    >>> from termlens.charts.drivers import forest_chart
    >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
    >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
    >>> forest_chart(found.terms, found.model).layout.yaxis.ticktext
    ('late', 'kind')
    """
    top = terms.head(ROWS)
    effect, low, high = (_shown(top[name], model) for name in ("effect", "low", "high"))
    points = _points(top, model) | {
        "type": "scatter",
        "mode": "markers",
        "x": effect.tolist(),
        "y": list(range(len(top))),
        "marker": {"color": _colours(top["effect"]), "size": 9, "opacity": _opacities(top)},
        "error_x": {
            "array": (high - effect).tolist(),
            "arrayminus": (effect - low).tolist(),
            "color": NEUTRAL,
            "thickness": 1.5,
            "width": 0,
        },
    }
    layout = _by_row(top, chosen)
    layout["shapes"].append(_no_effect(model))
    return figure([points], xaxis=_effect_axis(model, ", with 95% interval"), **layout)


def volcano_chart(
    terms: pd.DataFrame, model: DriverModel, chosen: int | None = None
) -> charts.Figure:
    """Evidence against size, for the strongest candidates."""
    top = terms.head(MOST_POINTS)
    drivers = is_driver(top).to_numpy()
    picked = np.arange(len(top)) == chosen
    names = labels(top["term"], NAME_WIDTH)
    named = legible(top[["effect", "logworth"]].to_numpy(), names, drivers) | picked
    points = _points(top, model) | {
        "type": "scatter",
        "mode": "markers+text",
        "x": _rounded(_shown(top["effect"], model)),
        "y": _rounded(top["logworth"].to_numpy()),
        "text": np.where(named, names, "").tolist(),
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {
            "color": np.select(
                [picked, drivers], [ACCENT, _colours(top["effect"])], NEUTRAL
            ).tolist(),
            "size": np.select([picked, drivers], [12, 8], 5).tolist(),
            "opacity": np.where(drivers | picked, 0.9, FADED).tolist(),
            "line": {"width": 0},
        },
    }
    cut = _threshold(terms)
    return figure(
        [points],
        height=HEIGHT,
        xaxis=_effect_axis(model),
        yaxis={"title": {"text": LOGWORTH}, "rangemode": "tozero"},
        shapes=[_no_effect(model), _across(cut, f"q &lt; {SIGNIFICANCE} above", "bottom left")],
        uirevision=label(model.subject),
    )


def contributions_chart(contributions: pd.DataFrame, model: DriverModel) -> charts.Figure:
    """The candidates that move predictions most, over all documents."""
    top = contributions.head(10)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": (top["share"] * np.sign(top["coefficient"])).tolist(),
        "y": list(range(len(top))),
        "marker": {"color": _colours(top["coefficient"])},
        "customdata": top[["term", "kind"]].to_numpy().tolist(),
        "hovertext": [
            f"{label(term)}: {share:.1%} of all contributions"
            for term, share in zip(top["term"], top["share"], strict=True)
        ],
        "hoverinfo": "text",
    }
    title = f"Share of all contributions: lowers or raises {label(model.subject, 40)}"
    across = {"title": {"text": title}, "tickformat": ".1~%", "fixedrange": True}
    return figure([bars], height=_height(top), xaxis=across, yaxis=_names(top))


def _points(terms: pd.DataFrame, model: DriverModel) -> dict[str, Any]:
    size = "Odds ratio" if model.target is not None else "Effect"
    sizes = (_shown(terms[name], model) for name in ("effect", "low", "high"))
    rows = zip(terms["term"], terms["documents"], terms["q_value"], *sizes, strict=True)
    return {
        "customdata": terms[["term", "kind"]].to_numpy().tolist(),
        "hoverinfo": "text",
        "hovertext": [
            f"{label(term, 60)}: {documents:,} documents<br>"
            f"{size} {number(effect)} ({number(low)} to {number(high)}), q = {q:.2g}"
            for term, documents, q, effect, low, high in rows
        ],
    }


def _by_row(top: pd.DataFrame, chosen: int | None) -> dict[str, Any]:
    """A row for each term, a band behind the chosen one, and a line under the last driver."""
    drivers = int((top["q_value"] < SIGNIFICANCE).sum())
    shapes = []
    if drivers < len(top):
        shapes.append(_across(drivers - 0.5, f"q ≥ {SIGNIFICANCE} below", "top right"))
    if chosen is not None and chosen < len(top):
        band = {"type": "rect", "fillcolor": ACCENT, "opacity": 0.15, "line": {"width": 0}}
        rows = {"xref": "paper", "x0": 0, "x1": 1, "y0": chosen - 0.5, "y1": chosen + 0.5}
        shapes.append(band | rows | {"layer": "below"})
    return {"height": _height(top), "yaxis": _names(top), "shapes": shapes}


def _height(top: pd.DataFrame) -> int:
    return HEIGHT - ROW_HEIGHT * (ROWS - max(len(top), 3))


def _names(top: pd.DataFrame) -> dict[str, Any]:
    return {
        "tickvals": list(range(len(top))),
        "ticktext": [
            name
            + (f" (stands in for {label(column, NAME_WIDTH)})" if isinstance(column, str) else "")
            for name, column in zip(
                labels(top["term"], NAME_WIDTH),
                top.reindex(columns=["explained_by"])["explained_by"],
                strict=True,
            )
        ],
        "range": [len(top) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }


def _across(y: float, text: str, corner: str) -> dict[str, Any]:
    anchor, side = corner.split()
    end = "end" if side == "right" else "start"
    words = {"text": text, "textposition": end, "yanchor": anchor, "font": {"size": 11}}
    ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
    return {"type": "line", "line": DASHED, "label": words, **ends}


def _no_effect(model: DriverModel) -> dict[str, Any]:
    x = 0 if model.target is None else 1
    ends = {"yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x}
    return {"type": "line", "line": {"color": NEUTRAL, "width": 1}, "layer": "below", **ends}


def _effect_axis(model: DriverModel, more: str = "") -> dict[str, Any]:
    if model.target is None:
        return {"title": {"text": f"Effect on {label(model.outcome, 30)}{more}"}}
    ticks = [0.0001, 0.001, 0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 100, 1000, 10_000]
    return {"title": {"text": f"Odds ratio{more}"}, "type": "log", "tickvals": ticks}


def _threshold(terms: pd.DataFrame) -> float:
    """The logworth that parts the drivers from the rest."""
    drivers = terms["q_value"] < SIGNIFICANCE
    cut = -np.log10(SIGNIFICANCE * max(drivers.sum(), 1) / len(terms))
    return float(min(cut, terms["logworth"][drivers].to_numpy().min(initial=np.inf)))


def legible(places: Floats, names: Sequence[str], wanted: Bools, start: float = -0.5) -> Bools:
    """Which points to name: the first of those whose names would cover no other.

    A name starts ``start`` times its width from its point, so 0 puts it on the right.
    """
    x, y = (places / np.ptp(places, axis=0).clip(min=1e-9)).T
    widths = LETTER * np.array([len(name) + 2 for name in names])
    left = x + start * widths
    named: list[int] = []
    for at in np.flatnonzero(wanted).tolist():
        across = (left[named] < left[at] + widths[at]) & (left[at] < (left + widths)[named])
        if len(named) < MOST_NAMED and not (across & (abs(y[named] - y[at]) <= LINE)).any():
            named.append(at)
    return np.isin(np.arange(len(places)), named)


def _shown(effects: pd.Series[float], model: DriverModel) -> Floats:
    values: Floats = effects.to_numpy()
    return values if model.target is None else odds(values)


def _size(effect: float, model: DriverModel) -> str:
    if model.target is None:
        return "+" * (effect > 0) + number(effect)
    return f"×{number(float(odds(np.array(effect))))}"


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.4g}") for value in values]


def _colours(values: pd.Series[float]) -> Any:
    return np.where(values > 0, RAISES, LOWERS).tolist()


def _opacities(top: pd.DataFrame) -> Any:
    return np.where(is_driver(top), 1.0, FADED).tolist()
