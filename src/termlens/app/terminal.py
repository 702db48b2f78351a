"""What the command says on standard error."""

import re
import signal
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from termlens.app.job import READING, ROLES
from termlens.core.progress import listening

FAULTS = (ValueError, TypeError, OSError, MemoryError)  # each is told in one line
# The messages that Python callers get name arguments; here they should name options.
AS_OPTIONS = {f"{name}=": f"--{name} " for name in ("text", "language", "outcome")} | {
    f"{name} is ": f"--{name} is " for name in ("text", "language", *ROLES)
}
AS_OPTIONS |= {f"{name} is ": f"--{name.replace('_', '-')} is " for name in READING}


def say(message: str) -> None:
    print(f"termlens: {message}", file=sys.stderr, flush=True)


def message_of(fault: BaseException) -> str:
    if isinstance(fault, MemoryError):
        from termlens.core.inputs import OUT_OF_MEMORY

        return OUT_OF_MEMORY
    return str(fault)


def in_options(message: str) -> str:
    for argument, option in AS_OPTIONS.items():
        if argument.endswith("=") or message.startswith(argument):
            message = message.replace(argument, option, 1)
    message = re.sub(r"(--[a-z]+) ([.,])", r"\1\2", message)  # named with no value
    return message.replace("df has", "The table has").replace("path is", "FILE is")


@contextmanager
def talking() -> Iterator[None]:
    """Warnings and progress go to standard error, and a request to stop unwinds like Ctrl+C."""
    told = time.monotonic()

    def progress(message: str, fraction: float | None) -> None:
        nonlocal told
        if time.monotonic() - told >= 1:
            told = time.monotonic()
            say(message if fraction is None else f"{message} ({fraction:.0%})")

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with warnings.catch_warnings(), listening(progress):
            warnings.showwarning = lambda message, *_, **__: say(
                f"note: {in_options(str(message))}"
            )
            yield
    finally:
        signal.signal(signal.SIGTERM, before)
