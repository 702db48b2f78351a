"""The Topics panel."""

from termlens.widgets.panel import NoOptions, Panel


class TopicsPanel(Panel[NoOptions]):
    name = "topics"
