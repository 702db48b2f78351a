"""The Drivers panel."""

from termlens.widgets.panel import NoOptions, Panel


class DriversPanel(Panel[NoOptions]):
    name = "drivers"
