"""The Compare panel."""

from termlens.widgets.panel import NoOptions, Panel


class ComparePanel(Panel[NoOptions]):
    name = "compare"
