"""Charts of codes: their sizes, the coder's accuracy curve, and the terms that sway it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from termlens import charts
from termlens.charts.figure import ACCENT, CATEGORIES, NEGATIVE, NEUTRAL, POSITIVE, figure, labels
from termlens.coding.coder import Coder

LABEL_WIDTH = 32
BAR_HEIGHT = 20
FEWEST_ON_CURVE = 5  # the accuracy of fewer answers than this is noise
SOURCE_COLOURS = {"person": CATEGORIES[2], "rule": CATEGORIES[5], "model": CATEGORIES[4]}


def codes_chart(summary: pd.DataFrame) -> charts.Figure:
    """Answers for each code by source, beside those still uncoded, from ``Assignment.summary``."""
    uncoded = summary["answers"].where(summary["code"].isna(), 0)
    names = summary["code"].fillna("Uncoded")
    parts = {f"By {source}": (summary[source], colour) for source, colour in SOURCE_COLOURS.items()}
    traces = [
        _bars(names, sizes, colour, name, "%{x:,} answers")
        for name, (sizes, colour) in (parts | {"Uncoded": (uncoded, NEUTRAL)}).items()
    ]
    return _bar_chart(traces, names, "Answers")


def influence_chart(coder: Coder, code: Hashable, terms: int = 15) -> charts.Figure:
    """Draw the terms that a coder leans on most for one code, as bars.

    Parameters
    ----------
    coder : Coder
        From ``fit_coder``.
    code : str
        One of its ``codes``.
    terms : int, default 15
        How many to show. A bar's ``y`` is its term's rank.

    Returns
    -------
    plotly.graph_objects.Figure
        Terms that point away from the code run to the left.

    Examples
    --------
    >>> from termlens import fit_coder
    >>> from termlens.charts.codes import influence_chart
    >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
    >>> coder = fit_coder(texts, codes, model="linear")
    >>> [bars.name for bars in influence_chart(coder, "Price").data]
    ['Towards', 'Away']
    """
    table = coder.influence[coder.influence["code"] == code].head(terms)
    signed = table["influence"] * table["direction"]
    traces = [
        _bars(table["term"], signed.where(table["direction"] == sign), colour, name, "%{x:+.1f}")
        for sign, colour, name in ((1, POSITIVE, "Towards"), (-1, NEGATIVE, "Away"))
    ]
    return _bar_chart(traces, table["term"], "Influence (all terms = 100)")


def accuracy_chart(coder: Coder, accuracy: float | None = None) -> charts.Figure:
    """Draw a coder's accuracy against the share of the answers that it codes.

    Parameters
    ----------
    coder : Coder
        From ``fit_coder``.
    accuracy : float, optional
        An accuracy to mark, from 0 to 1.

    Returns
    -------
    plotly.graph_objects.Figure
        The surest answers come first.

    Examples
    --------
    >>> from termlens import fit_coder
    >>> from termlens.charts.codes import accuracy_chart
    >>> texts, codes = ["too dear", "rude staff"] * 10, ["Price", "Staff"] * 10
    >>> coder = fit_coder(texts, codes, model="linear")
    >>> accuracy_chart(coder, 0.9).data[0].y[-1]  # on all the answers
    1.0
    """
    curve = coder.accuracy_curve
    curve = curve[curve["answers"] >= min(FEWEST_ON_CURVE, coder.n_answers)]
    line = {
        "type": "scatter",
        "mode": "lines" if len(curve) > 1 else "markers",
        "x": curve["share"].round(4).tolist(),
        "y": curve["accuracy"].round(4).tolist(),
        "line": {"color": POSITIVE, "width": 2},
        "hovertemplate": "The surest %{x:.0%} are %{y:.0%} right<extra></extra>",
    }
    traces, shapes = [line], []
    if accuracy is not None:
        level = {"type": "line", "x0": 0, "x1": 1, "y0": accuracy, "y1": accuracy}
        shapes.append(level | {"line": {"color": NEUTRAL, "width": 1, "dash": "dash"}})
        chosen = curve[curve["threshold"] >= coder.threshold(accuracy)].tail(1)
        point = {"x": chosen["share"].tolist(), "y": chosen["accuracy"].tolist()}
        traces.append(line | point | {"mode": "markers", "marker": {"color": ACCENT, "size": 10}})
    lowest = min(curve["accuracy"].min(), accuracy or 1)
    return figure(
        traces,
        height=220,
        showlegend=False,
        shapes=shapes,
        xaxis={
            "title": {"text": "Share coded by machine"},
            "tickformat": ".0%",
            "range": [0, 1.02],
        },
        yaxis={"title": {"text": "Accuracy"}, "tickformat": ".0%", "range": [lowest - 0.05, 1.01]},
    )


def _bars(names: Any, sizes: Any, colour: str, name: str, value: str) -> dict[str, Any]:
    shown = np.flatnonzero(sizes.fillna(0))
    return {
        "type": "bar",
        "orientation": "h",
        "name": labels([name], LABEL_WIDTH * 2)[0],
        "x": sizes.iloc[shown].tolist(),
        "y": shown.tolist(),
        "width": 0.75,
        "hovertext": labels(names.iloc[shown]),
        "marker": {"color": colour},
        "hovertemplate": f"%{{hovertext}}: {value}<extra></extra>",
    }


def _bar_chart(traces: list[dict[str, Any]], names: Any, title: str) -> charts.Figure:
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels(names, LABEL_WIDTH)}
    return figure(
        traces,
        height=80 + BAR_HEIGHT * len(names),
        barmode="relative",
        showlegend=True,
        xaxis={"title": {"text": title}},
        yaxis=ticks | {"range": [len(names) - 0.5, -0.5], "showgrid": False, "zeroline": False},
    )
