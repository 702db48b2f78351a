"""How many documents each driver touches, against how far it moves the outcome."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from termlens import charts
from termlens.charts.drivers import FADED, HEIGHT, LOWERS, NAME_WIDTH, RAISES, legible
from termlens.charts.figure import ACCENT, NEUTRAL, figure, label, labels
from termlens.core.evidence import SIGNIFICANCE
from termlens.drivers.model import DriverModel, is_driver
from termlens.drivers.narrative import impact

MOST_POINTS, FEWEST_POINTS = 40, 12
LABEL_ROOM = 0.25  # of the axis, to the right of the last point


def impact_chart(
    terms: pd.DataFrame, model: DriverModel, chosen: int | None = None
) -> charts.Figure:
    """Draw how common each term is against its impact, with 95% intervals.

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
        Terms that only stand in for a column are hollow, and have no interval.

    Examples
    --------
    >>> from termlens import select_terms
    >>> from termlens.charts.drivers_impact import impact_chart
    >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
    >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
    >>> {points.name: points.text for points in impact_chart(found.terms, found.model).data}
    {'Higher': ('kind',), 'Lower': ('late',)}
    """
    place = np.arange(len(terms))
    passed = (terms["q_value"] < SIGNIFICANCE).to_numpy() & (place < MOST_POINTS)
    wanted = (passed | (place < FEWEST_POINTS) | (place == chosen)) & (terms["documents"] > 0)
    top = terms.assign(picked=place == chosen)[wanted]
    places = np.column_stack([np.log(top["documents"]), top["impact"]])
    names = labels(top["term"], NAME_WIDTH)
    named = legible(places, names, np.ones(len(top), bool), start=0) if len(top) else False
    top = top.assign(name=np.where(named | top["picked"], names, ""))
    drivers, explained, up = is_driver(top), top["explained_by"].notna(), top["impact"] > 0
    kinds = (
        ("Higher", RAISES, "circle", drivers & up),
        ("Lower", LOWERS, "circle", drivers & ~up),
        ("Stand-in", NEUTRAL, "diamond-open", explained),
        ("Could be chance", NEUTRAL, "circle", ~drivers & ~explained),
    )
    sizes = np.log10(top["documents"].to_numpy() if len(top) else [1])
    low, high = float(sizes.min()), float(sizes.max())
    unit = "" if model.target is None else ", % points"
    return figure(
        [_trace(top[rows], model, *look) for *look, rows in kinds if rows.any()],
        height=HEIGHT,
        showlegend=True,
        xaxis={
            "title": {"text": "Documents that have it"},
            "type": "log",
            "range": [low - 0.1, high + 0.1 + LABEL_ROOM * (high - low)],
            "dtick": "D2" if high - low > 0.6 else "D1",
            "tickformat": ",d",
        },
        yaxis={
            "title": {"text": f"Effect on {label(model.subject, 24)}{unit}"},
            "rangemode": "tozero",
        },
    )


def _trace(
    rows: pd.DataFrame, model: DriverModel, name: str, colour: str, symbol: str
) -> dict[str, Any]:
    ends = (
        [impact(value, model) for value in rows[key]]
        for key in ("impact", "impact_low", "impact_high")
    )
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": name,
        "x": rows["documents"].tolist(),
        "y": rows["impact"].tolist(),
        "text": rows["name"].tolist(),
        "textposition": "middle right",
        "cliponaxis": False,
        "opacity": 1.5 * FADED if colour == NEUTRAL else 1,
        "marker": {
            "color": np.where(rows["picked"], ACCENT, colour).tolist(),
            "size": 9,
            "symbol": symbol,
        },
        "error_y": {
            "visible": symbol == "circle",
            "array": (rows["impact_high"] - rows["impact"]).tolist(),
            "arrayminus": (rows["impact"] - rows["impact_low"]).tolist(),
            "color": colour,
            "thickness": 1,
            "width": 0,
        },
        "customdata": rows[["term", "kind"]].to_numpy().tolist(),
        "hoverinfo": "text",
        "hovertext": [
            f"{label(term, 60)}: {documents:,} documents<br>{effect} ({low} to {high})"
            for term, documents, effect, low, high in zip(
                rows["term"], rows["documents"], *ends, strict=True
            )
        ],
    }
