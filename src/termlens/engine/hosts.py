"""Who is running the kernel: an analyst, a published app's visitor, or a program."""

import os
import sys
import threading
from typing import Any

OWN_APP = "TERMLENS_OPEN"  # set by `termlens open`, whose only visitor owns the data
_VOILA = "VOILA_PREHEAT"  # set for every kernel that Voila starts, whether preheated or not
_marimo_app = threading.Event()  # remembered, since marimo tells only the threads that run cells


def is_app() -> bool:
    """Whether Voila started this kernel."""
    return _VOILA in os.environ


def is_awaited() -> bool:
    """Whether Voila started this kernel for a page that is loading, and not ahead of time."""
    return os.environ.get(_VOILA) == "False"


def is_published() -> bool:
    """Whether this kernel serves an app to visitors, under Voila or ``marimo run``."""
    if in_marimo() and sys.modules["marimo"].app_meta().mode == "run":
        _marimo_app.set()
    return _marimo_app.is_set() or (is_app() and OWN_APP not in os.environ)


def in_marimo() -> bool:
    """Whether this thread runs marimo's cells. Merely importing marimo does not count."""
    return "marimo" in sys.modules and bool(sys.modules["marimo"].running_in_notebook())


def running_request() -> dict[str, Any]:
    """The message that asked for the running cell; empty outside a kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return getattr(shell, "parent_header", None) or {}


def has_reader() -> bool:
    """False where nbconvert or the like runs the cell, and would store what a widget shows.

    Nobody is there to type, so such a program tells the kernel that it takes no input.
    """
    return is_app() or running_request().get("content", {}).get("allow_stdin", True)
