"""The Project panel."""

from termlens.widgets.panel import NoOptions, Panel


class ProjectPanel(Panel[NoOptions]):
    name = "project"
