"""Charts of sentiment: its spread, its agreement with a rating, and what it is about."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from termlens.charts.figure import NEGATIVE, NEUTRAL, POSITIVE, figure, label, labels
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.wording import signed

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

BIN_WIDTH = 10
BINS = np.arange(-100, 101, BIN_WIDTH)  # the centre of each bar of the histogram
FADED = 0.3
BAR_HEIGHT = 21
_TICKS = [-100, -50, 0, 50, 100]


def _colours(values: Any) -> list[str]:
    return [POSITIVE if value > 0 else NEGATIVE if value < 0 else NEUTRAL for value in values]


def bin_centres(scores: Floats) -> Floats:
    centres: Floats = np.floor(scores / BIN_WIDTH + 0.5) * BIN_WIDTH
    return centres


def bins_label(low: float, high: float) -> str:
    """The scores that the bars from one centre to another cover."""
    low, high = max(low - BIN_WIDTH / 2, -100), min(high + BIN_WIDTH / 2, 100)
    return f"Score {signed(low)} to {signed(high)}"


def score_histogram(
    scores: Floats, weights: Floats | None, chosen: Bools | None = None, height: int = 190
) -> "Figure":
    """Documents by score. Those not ``chosen`` are faded; those with no score are left out.

    With ``weights`` the bars are weighted, and the hover gives the plain count too.
    """
    scored = ~np.isnan(scores)
    bins = ((bin_centres(scores[scored]) - BINS[0]) // BIN_WIDTH).astype(int)
    weight = np.ones(len(bins)) if weights is None else weights[scored]
    totals, heights = np.bincount(bins, minlength=len(BINS)), np.bincount(bins, weight, len(BINS))
    hover = [
        f"{bins_label(centre, centre)}: {total:,} documents"
        + ("" if weights is None else f", weighted {weighted:,.0f}")
        for centre, total, weighted in zip(BINS.tolist(), totals, heights, strict=True)
    ]

    def bars(sizes: Floats | Ints, opacity: float) -> dict[str, Any]:
        return {
            "type": "bar",
            "x": BINS.tolist(),
            "y": sizes.tolist(),
            "marker": {"color": _colours(BINS), "opacity": opacity},
            "unselected": {"marker": {"opacity": opacity}},
            "hovertext": hover,
            "hoverinfo": "text",
        }

    traces = [bars(heights, 1 if chosen is None else FADED)]
    if chosen is not None:
        traces.append(bars(np.bincount(bins, weight * chosen[scored], len(BINS)), 1))
    title = "Documents" if weights is None else "Documents, weighted"
    return figure(
        traces,
        height=height,
        barmode="overlay",
        bargap=0.08,
        showlegend=False,
        dragmode="select",
        selectdirection="h",
        xaxis={
            "title": {"text": "Score"},
            "range": [-106, 106],
            "tickvals": _TICKS,
            "ticktext": [signed(tick) for tick in _TICKS],
        },
        yaxis={"title": {"text": title}, "fixedrange": True, "tickformat": ",~d"},
    )


def rating_bars(levels: pd.DataFrame, rating: str) -> "Figure":
    """The mean score at each level of a rating."""
    trace = {
        "type": "bar",
        "x": list(range(len(levels))),
        "y": levels["mean"].tolist(),
        "marker": {"color": _colours(levels["mean"])},
        "customdata": levels["documents"].tolist(),
        "hovertemplate": "Mean score %{y:+.0f} in %{customdata:,} documents<extra></extra>",
    }
    ticks = {"tickvals": trace["x"], "ticktext": labels(levels["rating"], 16)}
    return figure(
        [trace],
        height=220,
        dragmode=False,
        xaxis={"title": {"text": label(rating, 40)}, **ticks},
        yaxis={"title": {"text": "Mean score"}},
    )


def feature_bars(features: pd.DataFrame, chosen: str | None = None) -> "Figure":
    """The documents that are negative and positive about each feature, and its mean score."""
    places, names = list(range(len(features))), features["feature"].tolist()
    opacity = [FADED if chosen in names and name != chosen else 1 for name in names]

    def bars(side: str, sign: int, colour: str) -> dict[str, Any]:
        counts = features[side].tolist()
        return {
            "type": "bar",
            "orientation": "h",
            "name": side.title(),
            "y": places,
            "x": [sign * count for count in counts],
            "text": [f"{count:,}" if count else "" for count in counts],
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": colour, "opacity": opacity},
            "hovertext": [
                f"{label(name, 40)}: {count:,} {side} documents; mean {mean:+.0f}"
                for name, count, mean in zip(names, counts, features["mean"].fillna(0), strict=True)
            ],
            "hoverinfo": "text",
        }

    left, right = (features[side].to_numpy().max(initial=0) for side in ("negative", "positive"))
    room = 0.27 * max(left + right, 1)  # for the counts at the ends of the bars
    return figure(
        [bars("negative", -1, NEGATIVE), bars("positive", 1, POSITIVE)],
        height=40 + BAR_HEIGHT * max(len(features), 2),
        barmode="relative",
        bargap=0.25,
        dragmode=False,
        xaxis={"range": [-left - room, right + room], "showticklabels": False, "showgrid": False},
        yaxis={
            "tickvals": places,
            "ticktext": labels(names, 22),
            "range": [len(places) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
    )
