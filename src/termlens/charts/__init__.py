"""Plotly figures of results, for widgets, reports and plain notebooks."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plotly.graph_objects import Figure as Figure
else:

    def __getattr__(name):
        """Lets annotations name Plotly's ``Figure`` without importing it for the first screen."""
        if name != "Figure":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from plotly.graph_objects import Figure

        return Figure
