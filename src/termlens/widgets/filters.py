"""The Filters panel."""

from termlens.widgets.panel import NoOptions, Panel


class FiltersPanel(Panel[NoOptions]):
    name = "filters"
