"""``termlens open``. The first page's kernel reads the table while the server is still loading."""

import socket
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from termlens.app.job import Job
from termlens.app.launching import FirstKernel
from termlens.app.run import Run
from termlens.app.terminal import say
from termlens.core.loading import loading

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8866, 8916)


def open_in_browser(job: Job, port: int | None, browser: bool) -> None:
    """Check a job, so that a fault shows in the terminal, and serve it until interrupted."""
    with claim_port(port) as listener, TemporaryDirectory(prefix="termlens-") as folder:
        Run(job, str(Path(folder, "table"))).offer()
        # Notes on the table come from the kernel. The server's warnings are for programmers.
        with FirstKernel() as kernel, warnings.catch_warnings(action="ignore"):
            # jsonschema does without this, which takes a second to build a grammar for IRIs.
            sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
            with loading():
                from termlens.app.server import Server

                server = Server.of(listener, kernel, browser)
            kernel.checked_run().offer()
            say("serving the explorer at this address until you press Ctrl+C.")
            server.start()


def claim_port(port: int | None) -> socket.socket:
    """Listen on ``port``, or else on the first of the usual ones that is free."""
    if port is None:
        for usual in USUAL_PORTS:
            with suppress(OSError):
                return socket.create_server((LOOPBACK, usual))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except (OSError, OverflowError) as error:
        raise ValueError(
            f"--port is {port}, which cannot be used ({error}). Choose another, or leave it out."
        ) from error
