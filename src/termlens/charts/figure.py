"""What every chart shares: colours that work on light and dark, and labels that stay text."""

import html
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# Blue against orange is told apart under every common kind of colour blindness.
POSITIVE, NEGATIVE, NEUTRAL, ACCENT = "#2f7fc1", "#dd6b20", "#8d949c", "#7b61c9"
DIVERGING = [[0, NEGATIVE], [0.5, "#b9bec4"], [1, POSITIVE]]
SEQUENTIAL = [[0, "#c6d4e1"], [1, "#17568c"]]
CATEGORIES = [
    "#2f7fc1", "#dd6b20", "#2a9d78", "#c4569b", "#c9a20e",
    "#7b61c9", "#56b4e9", "#a2673f", "#8fa832", "#8d949c",
]  # fmt: skip

_GRID = "rgba(128,128,128,0.2)"
_AXIS = {
    "automargin": True,
    "gridcolor": _GRID,
    "ticklabelstandoff": 4,
    "zerolinecolor": NEUTRAL,
    "title": {"standoff": 6, "font": {"size": 12}},
}
_TEMPLATE = {
    "layout": {
        "colorway": CATEGORIES,
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "hovermode": "closest",
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "margin": {"l": 8, "r": 12, "t": 16, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def figure(traces: Iterable[dict[str, Any]], *, height: int = 300, **layout: Any) -> "Figure":
    """A figure in the house style, from traces and layout spelled out as nested dicts.

    Plotly's check of each property costs more than most panels' work, so it is left to the tests.
    """
    from plotly.graph_objects import Figure

    layout = {"template": _TEMPLATE, "height": height, **layout}
    return Figure({"data": list(traces), "layout": layout}, _validate=False)


def label(text: object, width: int | None = None) -> str:
    """Users' text for any place in a chart, where Plotly would read it as markup or a template."""
    plain = " ".join(str(text).split())
    if width is not None and len(plain) > width:
        plain = plain[: width - 1] + "…"
    return html.escape(plain, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def labels(texts: Iterable[object], width: int | None = None) -> list[str]:
    return [label(text, width) for text in texts]
