"""The server's side of a page's kernel, whose own side is ``termlens.app.kernel``."""

import os
import sys
from subprocess import PIPE, Popen
from typing import Any, Self

import msgspec
from jupyter_client.launcher import launch_kernel

from termlens.app.run import Run

COMMAND = [sys.executable, "-P", "-m", "termlens.app.kernel"]  # -P: import no file of the user's


class FirstKernel:
    """A process that checks the run and reads its table, and becomes a kernel when a page comes."""

    def __init__(self) -> None:
        self._process: Any = launch_kernel(COMMAND, stdin=PIPE, stdout=PIPE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.terminate()

    @property
    def is_waiting(self) -> bool:
        return not self._process.stdin.closed and self._process.poll() is None

    def checked_run(self) -> Run:
        """Wait for the check, and raise any fault that it found."""
        if not (line := self._process.stdout.readline()):
            raise OSError("Python stopped while reading the table, perhaps for lack of memory.")
        if isinstance(answer := msgspec.json.decode(line, type=Run | str), str):
            raise ValueError(answer)
        return answer

    def become(self, command: list[str], environment: dict[str, str]) -> "Popen[bytes]":
        """The process, now running as if it had been started with this command and environment."""
        added = dict(environment.items() - os.environ.items())
        with self._process.stdin as pipe:
            pipe.write(msgspec.json.encode([command[len(COMMAND) :], added]))
        process: Popen[bytes] = self._process
        return process
