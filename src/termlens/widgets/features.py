"""The Features panel."""

from termlens.widgets.panel import NoOptions, Panel


class FeaturesPanel(Panel[NoOptions]):
    name = "features"
