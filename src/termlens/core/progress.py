"""Progress and cancellation for long work, with no callback threaded through each call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("termlens_progress", default=None)


class Cancelled(BaseException):
    """Raised inside work that is no longer wanted; ``except Exception`` lets it pass."""


def report(message: str, fraction: float | None = None) -> None:
    """Say what is being done, and how far along it is from 0 to 1.

    Raises ``Cancelled`` when the listener wants the work to stop.
    """
    if (listener := _listener.get()) is not None:
        listener(message, fraction)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
