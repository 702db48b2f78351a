"""Work off the message thread, in one lane for each key."""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from functools import partial

from termlens.core import threads

Job = Callable[[], None]


class Worker:
    """Runs the jobs of one key in turn and those of different keys side by side, so that a long
    fit never holds up a click. A key has a thread only while it has work, and Python does not wait
    for one in order to exit."""

    def __init__(self, when_idle: Job | None = None) -> None:
        self.when_idle = when_idle
        self._changed = threading.Condition()
        self._waiting: dict[Hashable, deque[Job]] = {}  # has a key for each running thread

    def submit(self, key: Hashable, job: Job, *, replacing: bool = True) -> None:
        """Run a job in place of any that wait under its key, or else after them."""
        if threads.exiting.is_set():
            return
        with self._changed:
            running = key in self._waiting
            if replacing or not running:
                self._waiting[key] = deque()
            self._waiting[key].append(job)
            if not running:
                threads.start(partial(self._drain, key), "termlens-worker")

    def wait(self, timeout: float | None = None, key: Hashable = None) -> bool:
        """Block until no job is left, or none under a ``key``; False if the time ran out first."""
        with self._changed:
            return self._changed.wait_for(
                lambda: not self._waiting if key is None else key not in self._waiting, timeout
            )

    def _drain(self, key: Hashable) -> None:
        while True:
            with self._changed:
                if not self._waiting[key] or threads.exiting.is_set():
                    del self._waiting[key]
                    self._changed.notify_all()
                    break
                job = self._waiting[key].popleft()
            try:
                job()
            except BaseException as error:  # the key's later jobs must still run
                threading.excepthook(
                    threading.ExceptHookArgs([type(error), error, error.__traceback__, None])
                )
        if self.when_idle and not self._waiting:
            self.when_idle()
