"""A template's copies over time."""

from typing import TYPE_CHECKING

from termlens.charts.figure import POSITIVE, figure
from termlens.compare.trends import Calendar
from termlens.core.arrays import Ints

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def copies_over_time(calendar: Calendar, copies: Ints) -> "Figure":
    bars = {
        "type": "bar",
        "x": calendar.middles.astype(str).tolist(),
        "y": copies.tolist(),
        "customdata": calendar.labels,
        "marker": {"color": POSITIVE},
        "hovertemplate": "%{customdata}: %{y:,}<extra></extra>",
    }
    yaxis = {"title": {"text": f"Copies a {calendar.period}"}}
    return figure([bars], height=150, xaxis={"type": "date"}, yaxis=yaxis)
