"""Watch a project file, so that others' edits appear without a reload."""

import threading
from contextlib import suppress

from termlens.project.autosave import Autosave

SECONDS = 0.5


class Follower:
    """Polls, as network drives send no events. It runs only while a page shows the explorer."""

    def __init__(self, autosave: Autosave) -> None:
        self._autosave, self._stopped = autosave, threading.Event()

    def start(self) -> None:
        self.stop()
        self._autosave.is_shown, self._stopped = True, threading.Event()
        if self._autosave.homes is not None:
            threading.Thread(
                target=self._follow, args=(self._stopped,), name="termlens-follower", daemon=True
            ).start()

    def stop(self) -> None:
        self._autosave.is_shown = False
        self._stopped.set()

    def _follow(self, stopped: threading.Event) -> None:
        seen = None
        while not stopped.wait(SECONDS) and (store := self._autosave.store):
            if (stamp := store.stamp()) != seen:
                seen = stamp
                with suppress(OSError, ValueError):  # the next edit meets it too, and says so
                    self._autosave.refresh()
