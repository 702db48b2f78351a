"""The Lexicon panel."""

from termlens.widgets.panel import NoOptions, Panel


class LexiconPanel(Panel[NoOptions]):
    name = "lexicon"
