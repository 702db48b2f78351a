"""The process behind a page of ``termlens open``.

With arguments it is an ordinary kernel. With none it is the first page's: it checks the run, says
how that went on standard output, and then reads its arguments on standard input.
"""

import gc
import os
import sys
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec

from termlens.app.run import Run
from termlens.app.terminal import FAULTS, message_of, talking
from termlens.core.loading import loading

if TYPE_CHECKING:
    from termlens.engine.table import Table

OPTIONS = [
    "--InteractiveShellApp.ignore_cwd=True",  # import no file of the user's
    "--HistoryManager.enabled=False",
    "--log-level=ERROR",
]


def main(arguments: list[str]) -> None:
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # slow, and a page cannot use it
    with loading():
        table = None if arguments else _check()
        from ipykernel.kernelapp import IPKernelApp

        from termlens.app import page

        if not arguments:
            if not (sent := sys.stdin.buffer.read()):  # the command has gone
                return
            arguments, environment = msgspec.json.decode(sent)
            os.environ.update(environment)
        kernel: Any = IPKernelApp.instance()
        kernel.initialize([*arguments, *OPTIONS])
        gc.freeze()  # the modules are here to stay, so the collector need never search them
    page.prepare(table)
    del table  # so that it is freed if the page opens another
    kernel.start()


def _check() -> "Table":
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # the command's standard output has only the address
        run = Run.current()
        try:
            with talking():
                job, table = run.job.checked()
        except FAULTS as fault:
            answer.write(msgspec.json.encode(message_of(fault)) + b"\n")
            raise SystemExit(1) from None
        run = replace(run, job=job)
        run.offer()
        answer.write(msgspec.json.encode(run) + b"\n")
    return table


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main(sys.argv[1:])
