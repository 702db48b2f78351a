"""Work off the message thread, where the newest request of each kind replaces a waiting one."""

import threading
from collections.abc import Callable, Hashable

Job = Callable[[], None]


class Worker:
    """Runs the jobs of one key in turn and those of different keys side by side, so that a long
    fit never holds up a click. A key has a thread only while it has work."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: dict[Hashable, Job | None] = {}  # has a key for each running thread

    def submit(self, key: Hashable, job: Job) -> None:
        with self._changed:
            running = key in self._waiting
            self._waiting[key] = job
            if not running:
                threading.Thread(target=self._drain, args=(key,), name="termlens-worker").start()

    def wait(self, timeout: float | None = None) -> bool:
        """Block until no job is left; False if the time ran out first."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting, timeout)

    def _drain(self, key: Hashable) -> None:
        while True:
            with self._changed:
                job, self._waiting[key] = self._waiting[key], None
                if job is None:
                    del self._waiting[key]
                    self._changed.notify_all()
                    return
            try:
                job()
            except BaseException as error:  # the key's later jobs must still run
                threading.excepthook(
                    threading.ExceptHookArgs([type(error), error, error.__traceback__, None])
                )
