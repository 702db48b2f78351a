"""Plotly figures of results, for widgets, reports and plain notebooks."""
