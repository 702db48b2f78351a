"""Plain bar charts for a report's themes and findings."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from termlens.charts.figure import ACCENT, NEUTRAL, figure, labels

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

BAR_HEIGHT = 26


def bars_chart(title: str, values: Mapping[str, float], marked: str | None, style: str) -> "Figure":
    """With a ``marked`` bar, the others are grey."""
    places = list(range(len(values)))
    trace = {
        "type": "bar",
        "orientation": "h",
        "name": labels([title])[0],
        "x": list(map(float, values.values())),
        "y": places,
        "marker": {"color": [ACCENT if marked in (name, None) else NEUTRAL for name in values]},
        "texttemplate": f"%{{x:{style}}}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure(
        [trace],
        height=70 + BAR_HEIGHT * len(values),
        margin={"r": 48},
        xaxis={"title": {"text": trace["name"]}, "tickformat": "~%" if style.endswith("%") else ""},
        yaxis={
            "tickvals": places,
            "ticktext": labels(values, 40),
            "autorange": "reversed",
            "showgrid": False,
            "zeroline": False,
        },
    )
