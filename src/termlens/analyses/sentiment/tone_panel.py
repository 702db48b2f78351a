"""Reads the text for its tone while a page is open, and says that the scores are not yet final."""

import time
from typing import TypedDict

from termlens.analyses.sentiment.tones import reading
from termlens.engine.cache import Snapshot
from termlens.engine.paging import Tables
from termlens.engine.panel import NoOptions, Panel


class ToneContent(TypedDict):
    unread: bool


class TonePanel(Panel[NoOptions]):
    name = "tone"
    controls_stand_alone = True

    def controls(self, now: Snapshot) -> ToneContent:
        found = reading(now)
        return {"unread": found is not None and not now.unrecorded().read(found.counts_in)}

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> ToneContent:
        if (found := reading(now)) is not None:
            found.read()
            self.workspace.select(as_of=time.monotonic())
        return {"unread": False}
