"""A Bayesian network, drawn on a ring around its outcome."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

import termlens
from termlens import charts
from termlens.charts.figure import ACCENT, NEGATIVE, NEUTRAL, POSITIVE, figure, label, labels
from termlens.core.arrays import Floats

if TYPE_CHECKING:
    from termlens.coding.network import Network

NODE_SIZE = 18  # pixels across, for an influence of 100
LETTER_WIDTH, BOX_PADDING = 7, 12  # pixels, to keep arrowheads clear of the outcome's box
FLATNESS = 0.65  # the ring's usual height over its width
LABEL_WIDTH = 20
FAINT = "rgba(128,128,128,0.3)"


def network_chart(network: termlens.Network) -> charts.Figure:
    """Draw the codes that bear on an outcome, in a ring around it.

    Parameters
    ----------
    network : Network
        From ``fit_network``.

    Returns
    -------
    plotly.graph_objects.Figure
        Size is influence, and colour and sign are direction. Points follow
        ``network.influence``.

    Examples
    --------
    >>> import pandas as pd
    >>> from termlens import fit_network
    >>> from termlens.charts.codes_network import network_chart
    >>> codes = pd.DataFrame({"Fees": ([1] * 4 + [0] * 4) * 20, "App": [1] * 80 + [0] * 80})
    >>> network = fit_network(codes, (["Yes"] * 3 + ["No"] * 5) * 20)
    >>> [points.text for points in network_chart(network).data if points.text]
    [('+ Fees',)]
    """
    table = network.influence
    angles = _angles(network)
    places = dict(zip(table["code"], zip(np.cos(angles), np.sin(angles), strict=True), strict=True))
    sizes = (NODE_SIZE * np.sqrt(table["influence"].to_numpy(float) / 100)).clip(8, 34)
    radii = dict(zip(table["code"], sizes / 2, strict=True))
    places[network.outcome] = (0.0, 0.0)
    signs = np.where(table["direction"] > 0, "+", "−")
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": np.cos(angles).round(4).tolist(),
        "y": np.sin(angles).round(4).tolist(),
        "text": [
            f"{sign} {name}"
            for sign, name in zip(signs, labels(table["code"], LABEL_WIDTH), strict=True)
        ],
        "textposition": list(map(_outside, angles)),
        "hovertext": labels(table["code"]),
        "customdata": table["influence"].tolist(),
        "hovertemplate": "%{hovertext}: influence %{customdata:.0f}<extra></extra>",
        "cliponaxis": False,
        "marker": {
            "size": sizes.tolist(),
            "color": np.where(table["direction"] > 0, POSITIVE, NEGATIVE).tolist(),
            "opacity": 1,
            "line": {"width": 0},
        },
    }
    centre = {
        "x": 0,
        "y": 0,
        "text": label(network.outcome, LABEL_WIDTH),
        "showarrow": False,
        "bgcolor": ACCENT,
        "borderpad": 5,
        "font": {"color": "white"},
    }
    arrows = [
        _arrow(
            places[source],
            places[target],
            radii.get(target) or _box_reach(places[source], network.outcome),
            network.outcome in (source, target),
        )
        for source, target in network.edges.to_numpy()
    ]
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        [nodes],
        height=min(240 + 12 * len(table), 440),
        showlegend=False,
        annotations=[*arrows, centre],
        xaxis=hidden | {"range": [-2.2, 2.2]},
        yaxis=hidden | {"range": [-1.25, 1.25]},
    )


def _angles(network: Network) -> Floats:
    """Evenly spaced places, with codes that are joined to each other side by side."""
    from scipy import sparse
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    rows = {code: row for row, code in enumerate(network.influence["code"])}
    joined = np.eye(len(rows))
    for source, target in network.edges.to_numpy():
        if source in rows and target in rows:
            joined[rows[source], rows[target]] = 1
    order = reverse_cuthill_mckee(sparse.csr_matrix(joined)) if rows else np.empty(0, int)
    # An odd number of places keeps any two codes from facing each other through the outcome.
    return np.asarray(np.pi / 2 + 2 * np.pi * np.argsort(order) / (len(rows) | 1))


def _outside(angle: float) -> str:
    """Where a label goes. Near the top and the bottom, neighbours' labels lean apart."""
    across, up = np.cos(angle), np.sin(angle)
    vertical = "middle" if abs(up) < 0.5 else "top" if up > 0 else "bottom"
    return f"{vertical} {'center' if abs(across) < 0.01 else 'right' if across > 0 else 'left'}"


def _box_reach(towards: tuple[float, float], name: str) -> float:
    """How far the outcome's box extends towards a place."""
    across, up = abs(towards[0]), FLATNESS * abs(towards[1])
    half_width = (LETTER_WIDTH * min(len(name), LABEL_WIDTH) + BOX_PADDING) / 2
    return float(np.hypot(across, up) / max(across / half_width, up / BOX_PADDING))


def _arrow(start: Any, end: Any, clearance: float, strong: bool) -> dict[str, Any]:
    return {
        "ax": float(start[0]),
        "ay": float(start[1]),
        "axref": "x",
        "ayref": "y",
        "x": float(end[0]),
        "y": float(end[1]),
        "text": "",
        "standoff": float(clearance) + 2,
        "startstandoff": 10,
        "arrowhead": 2,
        "arrowwidth": 1.5 if strong else 1,
        "arrowcolor": NEUTRAL if strong else FAINT,
    }
