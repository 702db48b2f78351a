"""The Terms panel."""

from termlens.widgets.panel import NoOptions, Panel


class TermsPanel(Panel[NoOptions]):
    name = "terms"
