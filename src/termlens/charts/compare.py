"""Charts that compare groups. A point's ``customdata``, or a cell's position, names its subject."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from termlens.charts.figure import (
    ACCENT,
    DIVERGING,
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    figure,
    label,
    labels,
)
from termlens.core.arrays import Bools, Floats
from termlens.core.evidence import SIGNIFICANCE

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_POINTS = 400
NAMED_POINTS = 24
_ALWAYS_NAMED = 8  # so that the nearest misses can be read when little is marked
ROW_HEIGHT = 20
SMALL_MARK = " *"
CELL_INK = "#111"  # reads on every colour of the scale, in either theme
_FULL_LOG_RATIO = 1.5  # where the colour of a share is strongest
_UNCLEAR = 0.3  # of its colour is left to a difference that chance could explain
# Rarer is neither bad nor good, so shares keep clear of the colours of sentiment.
_RARER_TO_COMMONER = [[0, "#74c2a8"], [0.5, "#e4e6e9"], [1, "#a48be6"]]
_LABEL_ROOM = (0.0135, 0.095)  # of a letter, as parts of the chart's width and height


def marked_terms_chart(terms: pd.DataFrame) -> "Figure":
    """One group's rows of ``GroupComparison.terms``: how common each term is, and how typical."""
    used = np.flatnonzero((terms["share"] > 0) | (terms["q_value"] < SIGNIFICANCE))
    points = terms.take(
        used[np.argsort(-terms["logworth"].to_numpy()[used], kind="stable")[:MOST_POINTS]]
    )
    here, elsewhere, ratio = points[["share", "share_elsewhere", "log_ratio"]].to_numpy().T
    clear, words = points["q_value"].to_numpy() < SIGNIFICANCE, points["term"].tolist()
    explained = points["explained_by"].notna().to_numpy()
    clear = clear & ~explained
    size, named = np.maximum(here, elsewhere), clear | (np.arange(len(words)) < _ALWAYS_NAMED)
    details = [
        f"<b>{label(word, 40)}</b>: {a:.1%} here, {b:.1%} elsewhere"
        for word, a, b in zip(words, here.tolist(), elsewhere.tolist(), strict=True)
    ]
    each = {
        "x": size.round(7),
        "y": ratio.round(2),
        "text": np.array(_roomy_names(words, np.log(size), ratio, named), object),
        "customdata": np.array(words, object),
        "hovertext": np.array(details, object),
    }
    kinds = (
        ("No clear difference", NEUTRAL, 0.35, ~clear & ~explained),
        *[("Stand-in", ACCENT, 0.35, explained)] * bool(explained.any()),
        ("Used more", POSITIVE, 0.85, clear & (ratio > 0)),
        ("Used less", NEGATIVE, 0.85, clear & (ratio < 0)),
    )
    traces = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": name,
            "textposition": "top center",
            "textfont": {"size": 11},
            "cliponaxis": False,
            "hoverinfo": "text",
            "marker": {"color": colour, "opacity": opacity, "size": 7},
            **{key: values[rows].tolist() for key, values in each.items()},
        }
        for name, colour, opacity, rows in kinds
    ]
    return figure(
        traces,
        height=270,
        xaxis={
            "type": "log",
            "tickformat": ".2~%",
            "dtick": "D2",
            "title": {"text": "Share of documents, on the side that uses it more"},
        },
        yaxis={"title": {"text": "Log ratio"}},
    )


def _roomy_names(terms: list[str], x: Floats, y: Floats, wanted: Bools) -> list[str]:
    """The terms of the first wanted points whose names would not collide, and "" for the rest."""
    names = [""] * len(terms)
    if not terms:
        return names
    x, y = (values / max(float(np.ptp(values)), 1) for values in (x, y))
    placed: list[int] = []
    for new in np.flatnonzero(wanted)[: 10 * NAMED_POINTS]:
        if len(placed) < NAMED_POINTS and all(
            abs(y[new] - y[old]) > _LABEL_ROOM[1]
            or abs(x[new] - x[old]) > _LABEL_ROOM[0] * (len(terms[new]) + len(terms[old])) / 2
            for old in placed
        ):
            placed.append(int(new))
            names[new] = label(terms[new], 24)
    return names


def interval_chart(
    table: pd.DataFrame, title: str, overall: float | None = None, signed: bool = True
) -> "Figure":
    """Each group's ``estimate`` and interval. Small bases are hollow, and ``overall`` is dotted.

    A ``signed`` estimate is a score from -100 to 100.
    """
    estimate = table["estimate"]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": estimate.round(4).tolist(),
        "y": list(range(len(table))),
        "error_x": {
            "array": (table["high"] - estimate).round(4).tolist(),
            "arrayminus": (estimate - table["low"]).round(4).tolist(),
            "color": NEUTRAL,
            "thickness": 1.5,
            "width": 0,
        },
        "marker": {
            "size": 9,
            "color": np.where(estimate < 0, NEGATIVE, POSITIVE).tolist(),
            "symbol": np.where(table["small_base"], "circle-open", "circle").tolist(),
        },
        "customdata": table["group"].tolist(),
        "hovertext": [
            f"<b>{label(row.group, 60)}</b>: {describe(row, '+.1f' if signed else '.3g')}"
            for row in table.itertuples()
        ],
        "hoverinfo": "text",
    }
    line = {"type": "line", "x0": overall, "x1": overall, "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        [trace],
        height=70 + ROW_HEIGHT * len(table),
        xaxis={
            "title": {"text": label(title, 90)},
            "fixedrange": True,
            "range": _span(table) if signed else None,
        },
        yaxis=rows_axis(marked(table["group"], table["small_base"], 30)),
        shapes=[]
        if pd.isna(overall)
        else [line | {"line": {"color": NEUTRAL, "dash": "dot", "width": 1}}],
    )


def _span(table: pd.DataFrame) -> list[float]:
    """Room for every estimate and the firm intervals; a tiny group's may run off the chart."""
    firm = table if table["small_base"].all() else table[~table["small_base"]]
    ends = pd.concat([table["estimate"], firm["low"], firm["high"]]).dropna().clip(-100, 100)
    low, high = (ends.min(), ends.max()) if len(ends) else (0, 0)
    return [low - 1 - (high - low) / 20, high + 1 + (high - low) / 20]


def effects_chart(names: Sequence[str], effects: Sequence[float], title: str) -> "Figure":
    """A bar for each name, to the right for a gain and to the left for a loss."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": np.round(effects, 3).tolist(),
        "y": list(range(len(names))),
        "marker": {"color": [POSITIVE if effect > 0 else NEGATIVE for effect in effects]},
        "customdata": list(names),
        "hovertemplate": "%{x:+.2f}<extra></extra>",
    }
    return figure(
        [trace],
        height=70 + (ROW_HEIGHT - 3) * len(names),
        xaxis={"title": {"text": title}, "fixedrange": True},
        yaxis=rows_axis(labels(names, 30)),
    )


def items_heat_map(table: pd.DataFrame, items: Sequence[str], groups: Sequence[str]) -> "Figure":
    """Some ``items`` down and ``groups`` across, from a table with a row for each pair.

    A ``share`` is coloured by its ratio to the share elsewhere, and an ``estimate`` by its value.
    """
    cells = table.set_index(["item", "group"]).loc[pd.MultiIndex.from_product([items, groups])]
    rows: list[Any] = list(cells.itertuples())
    if "share" in cells:
        clear, limit, scale = cells["q_value"] < SIGNIFICANCE, _FULL_LOG_RATIO, _RARER_TO_COMMONER
        shade = cells["log_ratio"].clip(-limit, limit) * np.where(clear, 1, _UNCLEAR)
        arrows = np.where(clear, np.where(shade > 0, "▲", "▼"), "")
        texts = [f"{share:.0%}{arrow}" for share, arrow in zip(cells["share"], arrows, strict=True)]
        details = [f"{row.share:.1%}, {row.documents:,} of {row.base:,} documents" for row in rows]
        small = cells["small_base"].iloc[: len(groups)].tolist()
    else:
        shade, limit = cells["estimate"], max(float(cells["estimate"].abs().quantile(0.95)), 1)
        texts = [
            _whole(row.estimate) + "*" * row.small_base if row.documents else "" for row in rows
        ]
        details = [describe(row, "+.1f") for row in rows]
        small, scale = [False] * len(groups), DIVERGING

    def grid(values: Any) -> Any:
        return np.reshape(values, (len(items), len(groups))).tolist()

    places = (f"<b>{label(item, 40)}</b>, {label(group, 40)}" for item in items for group in groups)
    trace = {
        "type": "heatmap",
        "z": grid(shade.round(2).to_numpy()),
        "zmin": -limit,
        "zmax": limit,
        "colorscale": scale,
        "showscale": False,
        "text": grid(texts),
        "texttemplate": "%{text}",
        "textfont": {"size": 11, "color": CELL_INK},
        "hovertext": grid(
            [f"{place}<br>{text}" for place, text in zip(places, details, strict=True)]
        ),
        "hoverinfo": "text",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    across = rows_axis(marked(groups, small, 18)) | {
        "side": "top",
        "range": [-0.5, len(groups) - 0.5],
    }
    height = (100 if len(groups) > 6 else 50) + ROW_HEIGHT * len(items)
    return figure([trace], height=height, xaxis=across, yaxis=rows_axis(labels(items, 30)))


def _whole(score: float) -> str:
    return f"{score:+.0f}".replace("-", "−") if round(score) else "0"


def largest(table: pd.DataFrame, key: str, most: int) -> list[Any]:
    """Those of a column's values that have the most documents, in the table's order."""
    sizes = table.groupby(key, sort=False)["documents"].sum()
    return sizes.index[sizes.rank(method="first", ascending=False) <= most].tolist()


def rows_axis(names: Sequence[str]) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2… from the top, so that names cut short may be alike."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": list(names),
        "range": [len(names) - 0.5, -0.5],
        "fixedrange": True,
        "zeroline": False,
        "showgrid": False,
        "ticks": "",
    }


def marked(names: Any, small: Any, width: int) -> list[str]:
    return [
        label(name, width) + SMALL_MARK * bool(mark)
        for name, mark in zip(names, small, strict=True)
    ]


def describe(row: Any, style: str) -> str:
    """A row of estimates in words, with its numbers in a format ``style``."""
    if not row.documents:
        return "no documents"
    interval = "" if np.isnan(row.low) else f" ({row.low:{style}} to {row.high:{style}})"
    plural = "s" * (row.documents != 1)
    base = f"{row.documents:,} document{plural}"
    if hasattr(row, "with_text"):
        base = f"{row.documents:,} rating{plural}, {row.with_text:,} with text"
    return f"{row.estimate:{style}}{interval}, {base}{', small base' * row.small_base}"
