"""The Codes panel."""

from termlens.widgets.panel import NoOptions, Panel


class CodesPanel(Panel[NoOptions]):
    name = "codes"
