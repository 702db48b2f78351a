"""The Sentiment panel."""

from termlens.widgets.panel import NoOptions, Panel


class SentimentPanel(Panel[NoOptions]):
    name = "sentiment"
