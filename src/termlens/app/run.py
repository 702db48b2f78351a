"""One run of ``termlens open``, which is passed to each page's kernel in the environment."""

import os
import secrets
from dataclasses import dataclass, field

import msgspec

from termlens.app.job import Job
from termlens.engine.hosts import OWN_APP


@dataclass(frozen=True)
class Run:
    """All its pages share a project: the job's, or else the one named ``draft``.

    ``opened`` is a file in a private folder, with the table that Open table… last gave.
    """

    job: Job
    opened: str
    draft: str = field(default_factory=lambda: secrets.token_hex(8))

    @staticmethod
    def current() -> "Run":
        return msgspec.json.decode(os.environ[OWN_APP], type=Run)

    def offer(self) -> None:
        """Make it the run of this process, and of any that it starts."""
        os.environ[OWN_APP] = msgspec.json.encode(self).decode()
