"""Threads that Python does not wait for in order to exit.

Daemon threads alone would be torn down in the middle of compiled code, which can crash the
process. So at exit each is made to raise ``SystemExit`` at its next line of Python, unless it is
saving. A ``ThreadPoolExecutor`` would be joined before that, so use a ``Pool``.
"""

import atexit
import ctypes
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")

GRACE_SECONDS = 1.0  # for a call into compiled code to return
WAKE_SECONDS = 0.02

_guard = threading.Lock()
_saving: list[threading.Thread] = []
exiting = threading.Event()


class _Thread(threading.Thread):
    pass


def start(work: Callable[[], object], name: str) -> None:
    """Run ``work`` on a new thread."""
    _Thread(target=work, name=name, daemon=True).start()


class Pool(Executor):
    """In place of a ``ThreadPoolExecutor``. It has a thread only while that has work."""

    def __init__(self, size: int = 1, name: str = "termlens-pool") -> None:
        self._size, self._name, self._busy = size, name, 0
        self._waiting: deque[tuple[Future[Any], Callable[[], Any]]] = deque()
        self._changed = threading.Condition()

    def submit(self, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        if exiting.is_set():  # no thread can be started any more
            future.set_result(work(*args, **kwargs))
            return future
        with self._changed:
            self._waiting.append((future, partial(work, *args, **kwargs)))
            if self._busy < self._size:
                start(self._drain, self._name)
                self._busy += 1
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """After Ctrl+C it waits for nothing, and the jobs under way end by themselves."""
        is_stopping = isinstance(sys.exception(), KeyboardInterrupt | SystemExit)
        with self._changed:
            for future, _ in self._waiting if cancel_futures or is_stopping else ():
                future.cancel()
            while wait and self._busy and not (is_stopping or exiting.is_set()):
                self._changed.wait(WAKE_SECONDS)

    def _drain(self) -> None:
        while True:
            with self._changed:
                if not self._waiting:
                    self._busy -= 1
                    self._changed.notify_all()
                    return
                future, work = self._waiting.popleft()
            try:
                if future.set_running_or_notify_cancel():
                    if exiting.is_set():
                        raise SystemExit
                    future.set_result(work())
            except BaseException as error:
                future.set_exception(error)


@contextmanager
def finishing() -> Iterator[None]:
    """Work that Python does wait for, such as saving an edit."""
    with _guard:
        _saving.append(threading.current_thread())
    try:
        yield
    finally:
        _saving.remove(threading.current_thread())


@atexit.register
def _stop_all() -> None:
    exiting.set()
    hooks = sys.unraisablehook, threading.excepthook
    # Work that is cut short may fail in any way, and nobody need hear of it.
    sys.unraisablehook, threading.excepthook = (lambda _: None), (lambda _: None)
    deadline = time.monotonic() + GRACE_SECONDS
    try:
        while running := [each for each in threading.enumerate() if isinstance(each, _Thread)]:
            with _guard:
                if not _saving and time.monotonic() > deadline:
                    _skip_destructors()
                    return
                for thread in set(running) - set(_saving):
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
                    )
            time.sleep(WAKE_SECONDS)
    finally:
        sys.unraisablehook, threading.excepthook = hooks


def _skip_destructors() -> None:
    """Once Python has finished, end with its status, before BLAS frees memory that is in use.

    Windows needs nothing, since it stops all other threads first.
    """
    if sys.platform != "win32" and hasattr(libc := ctypes.CDLL(None), "on_exit"):
        libc.on_exit(libc["_exit"], None)
