"""Charts of how a drivers model was chosen, and of how well it predicts."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations, cycle
from typing import Any

import numpy as np
import pandas as pd

from termlens import charts
from termlens.charts.drivers import DASHED, NAME_WIDTH
from termlens.charts.figure import ACCENT, CATEGORIES, NEUTRAL, POSITIVE, figure, label
from termlens.core.arrays import Ints
from termlens.core.wording import percent
from termlens.drivers.accuracy import Predictions
from termlens.drivers.model import Findings
from termlens.drivers.narrative import number

MOST_POINTS = 1000
MATRIX_POINTS = 300
CURVE_POINTS = 150
CRITERIA = {"aicc": "AICc", "bonferroni": "AICc", "bic": "BIC"}


def path_chart(findings: Findings) -> charts.Figure:
    """How the leading coefficients grow as the penalty eases."""
    steps, axis = _steps(findings.path)
    kinds = dict(zip(findings.terms["term"], findings.terms["kind"], strict=True))
    lines = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": label(term, NAME_WIDTH),
            "x": steps,
            "y": values.tolist(),
            "customdata": [[term, kinds[term]]] * len(steps),
            "hovertemplate": label(term, 60) + ": %{y:.3g}<extra></extra>",
            "line": {"color": colour, "width": 1.5},
            "showlegend": place < len(CATEGORIES) - 1,
        }
        for place, ((term, values), colour) in enumerate(
            zip(findings.leading_paths.items(), _named_then_grey(), strict=False)
        )
    ]
    return figure(
        lines[::-1],
        height=270,
        xaxis=axis,
        yaxis={"title": {"text": "Coefficient"}},
        legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top", "traceorder": "reversed"},
        shapes=[_upright(steps[findings.path["chosen"].argmax()], "chosen")],
    )


def tuning_chart(findings: Findings) -> charts.Figure:
    """The criterion at each step; under cross-validation, with the one-standard-error rule."""
    path = findings.path
    steps, axis = _steps(path)
    curve: dict[str, Any] = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": steps,
        "y": path["criterion"].tolist(),
        "customdata": path["terms"].tolist(),
        "hovertemplate": "%{customdata:,} terms: %{y:,.5~g}<extra></extra>",
        "marker": {"size": 4},
    }
    shapes = [_upright(steps[path["chosen"].argmax()], "chosen")]
    if "error" in path:
        curve["error_y"] = {
            "array": path["error"].tolist(),
            "color": NEUTRAL,
            "thickness": 1,
            "width": 0,
        }
        limit = float((path["criterion"] + path["error"]).iloc[path["criterion"].argmin()])
        words = {"text": "best + 1 standard error", "textposition": "start", "font": {"size": 11}}
        ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": limit, "y1": limit}
        shapes.append({"type": "line", "line": DASHED, "label": words, **ends})
    name = CRITERIA.get(str(findings.figures["tuning"]), "Held-out deviance")
    return figure([curve], height=220, xaxis=axis, yaxis={"title": {"text": name}}, shapes=shapes)


def calibration_chart(checks: Mapping[str, Predictions]) -> charts.Figure:
    """Draw mean actual values against mean predictions, in bins.

    Parameters
    ----------
    checks : dict of str to Predictions
        A name for each line, with a selection's ``training`` or ``held_out``.

    Returns
    -------
    plotly.graph_objects.Figure
        A well calibrated model follows the diagonal. Each point carries its line's name and its
        bin.

    Examples
    --------
    >>> from termlens import select_terms
    >>> from termlens.charts.drivers_fit import calibration_chart
    >>> texts = ["late parcel", "kind driver"] * 40
    >>> training = select_terms(texts, ["Yes", "No"] * 30 + ["No", "Yes"] * 10).training
    >>> calibration_chart({"Training": training}).data[-1].y
    (0.25, 0.75)
    """
    binomial = all(each.binomial for each in checks.values())
    show = percent if binomial else number
    lines = []
    for (name, found), colour in zip(checks.items(), _check_colours(checks), strict=True):
        table = found.calibration()
        lines.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": name,
                "x": table["predicted"].tolist(),
                "y": table["actual"].tolist(),
                "customdata": [[name, at] for at in range(len(table))],
                "hoverinfo": "text",
                "hovertext": [
                    f"{size:,} rows: predicted {show(predicted)}, actual {show(actual)}"
                    for predicted, actual, size in table.itertuples(index=False)
                ],
                "marker": {"color": colour, "size": 8},
            }
        )
    ticks = {"tickformat": ".0%"} if binomial else {}
    return _against_diagonal(lines, "Predicted", "Actual", ticks)


def fit_chart(checks: Mapping[str, Predictions]) -> charts.Figure:
    """ROC curves for a yes/no outcome; else actual against predicted, each point with its row."""
    pairs = list(zip(checks.items(), _check_colours(checks), strict=True))
    if all(each.binomial for each in checks.values()):
        curves = [_roc(name, found, colour) for (name, found), colour in pairs]
        return _against_diagonal(
            curves, "Share of others flagged", "Share of cases caught", {"tickformat": ".0%"}
        )
    dots = []
    for (name, found), colour in pairs:
        some = _sample(len(found.rows), MOST_POINTS)
        dots.append(
            _dots(found.predicted[some], found.actual[some], found.rows[some], colour)
            | {"name": name}
        )
    return _against_diagonal(dots, "Predicted", "Actual", {})


def scatter_matrix(predictions: pd.DataFrame) -> charts.Figure:
    """Draw each pair of some columns against each other, to compare models.

    Parameters
    ----------
    predictions : DataFrame
        The actual values, and then a column for each model. Its index holds row positions,
        which each point carries.

    Returns
    -------
    plotly.graph_objects.Figure
        With a panel for each pair.

    Examples
    --------
    >>> import pandas as pd
    >>> from termlens.charts.drivers_fit import scatter_matrix
    >>> table = pd.DataFrame({"Actual": [1, 5, 9], "Words": [2, 5, 8], "Codes": [4, 5, 6]})
    >>> len(scatter_matrix(table).data)
    3
    """
    some = predictions.iloc[_sample(len(predictions), MATRIX_POINTS)]
    if set(some.iloc[:, 0]) <= {0, 1}:  # yes/no values would lie on top of each other
        spread = np.random.default_rng(0).uniform(-0.15, 0.15, len(some))
        some = some.assign(**{some.columns[0]: some.iloc[:, 0] + spread})
        actual_ticks: dict[str, Any] = {"tickvals": [0, 1], "ticktext": ["No", "Yes"]}
    else:
        actual_ticks = {}
    side, layout, traces = len(some.columns) - 1, {}, []
    for cell, (across, down) in enumerate(combinations(range(side + 1), 2), 1):
        x, y = some.iloc[:, across], some.iloc[:, down]
        suffix = "" if cell == 1 else str(cell)
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        hover = {"hovertemplate": "%{y:.3~g}<extra></extra>"} if actual_ticks and not across else {}
        traces.append(_dots(x, y, some.index, POSITIVE) | axes | hover)
        layout[f"xaxis{suffix}"] = _cell_axis(x, across, side, f"y{suffix}", named=down == side)
        if not across:
            layout[f"xaxis{suffix}"] |= actual_ticks
        layout[f"yaxis{suffix}"] = _cell_axis(y, side - down, side, f"x{suffix}", named=not across)
    return figure(traces, height=170 + 70 * side, showlegend=False, **layout)


def _cell_axis(
    values: pd.Series[float], place: int, side: int, anchor: str, named: bool
) -> dict[str, Any]:
    return {
        "domain": [place / side, (place + 0.93) / side],
        "anchor": anchor,
        "title": {"text": values.name if named else ""},
        "showticklabels": named,
        "zeroline": False,
        "nticks": 5,
    }


def _dots(x: Any, y: Any, rows: Any, colour: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [float(f"{value:.6g}") for value in x],
        "y": [float(f"{value:.6g}") for value in y],
        "customdata": rows.tolist(),
        "hovertemplate": "%{x:.3~g}, %{y:.3~g}<extra></extra>",
        "marker": {"color": colour, "size": 4, "opacity": 0.5},
    }


def _roc(name: str, found: Predictions, colour: str) -> dict[str, Any]:
    some = np.linspace(0, len(found.roc[0]) - 1, CURVE_POINTS).round().astype(int)
    x, y = (shares[some].round(4).tolist() for shares in found.roc)
    line = {"color": colour}
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line}


def _against_diagonal(
    traces: list[dict[str, Any]], across: str, down: str, ticks: dict[str, str]
) -> charts.Figure:
    low, high = (end(end(trace["x"]) for trace in traces) for end in (min, max))
    ends = {"x0": low, "y0": low, "x1": high, "y1": high}
    return figure(
        traces,
        height=320,
        showlegend=True,
        xaxis={"title": {"text": across}, **ticks},
        yaxis={"title": {"text": down}, **ticks},
        shapes=[{"type": "line", "line": DASHED, "layer": "below", **ends}],
    )


def _steps(path: pd.DataFrame) -> tuple[list[float], dict[str, Any]]:
    if "lambda" not in path:
        return list(map(float, range(len(path)))), {"title": {"text": "Round"}, "zeroline": False}
    title = {"text": "Penalty (lambda), easing to the right"}
    return path["lambda"].tolist(), {
        "title": title,
        "type": "log",
        "autorange": "reversed",
        "dtick": "D2",
        "tickformat": "~f",
    }


def _upright(x: float, text: str) -> dict[str, Any]:
    words = {
        "text": text,
        "textposition": "end",
        "textangle": 0,
        "xanchor": "right",
        "yanchor": "top",
    }
    ends = {"yref": "paper", "y0": 0, "y1": 1, "x0": x, "x1": x}
    return {"type": "line", "line": DASHED | {"color": ACCENT}, "label": words, **ends}


def _named_then_grey() -> Any:
    yield from CATEGORIES[:-1]
    yield from cycle(["rgba(141,148,156,0.5)"])


def _check_colours(checks: Mapping[str, Predictions]) -> list[str]:
    return [NEUTRAL] * (len(checks) - 1) + [POSITIVE]


def _sample(size: int, most: int) -> Ints:
    return np.random.default_rng(0).permutation(size)[:most]
