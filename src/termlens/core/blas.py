"""Keep BLAS to half of the cores while a model is fitted.

Its threads wait for each other by spinning. Once a browser or anything else takes one of their
cores, a fit that uses them all takes several times as long as one that uses half.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module

from threadpoolctl import ThreadpoolController

from termlens.core.arrays import THREADS
from termlens.core.threads import exiting

_guard = threading.Lock()
_limits = ExitStack()
_fits = 0  # the setting belongs to the process, so the last fit to end restores it


@contextmanager
def sparing_cores(with_scipy: bool = True) -> Iterator[None]:
    """A context or, as ``@sparing_cores()``, a decorator. It never raises a lower setting.

    SciPy has a BLAS of its own, which must be loaded to be set. A fit by NumPy alone needs none.
    """
    global _fits
    if with_scipy:
        import_module("scipy.linalg")
    with _guard:
        _fits += 1
        _in_a_passing_thread(_lower)
    try:
        yield
    finally:
        with _guard:
            _fits -= 1
            if not _fits and not exiting.is_set():  # by then no thread may start
                _in_a_passing_thread(_limits.close)


def _lower() -> None:
    for library in ThreadpoolController().select(user_api="blas").lib_controllers:
        if (before := library.num_threads) > (half := max(THREADS // 2, 1)):
            library.set_num_threads(half)
            _limits.callback(library.set_num_threads, before)


def _in_a_passing_thread(work: Callable[[], None]) -> None:
    """threadpoolctl ignores every other thread for as long as the one that set a limit lives."""
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
