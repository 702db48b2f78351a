"""The Share panel."""

from termlens.widgets.panel import NoOptions, Panel


class SharePanel(Panel[NoOptions]):
    name = "share"
