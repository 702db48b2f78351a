"""One project file on disk, and which of the explorers that have opened it may write it."""

import glob
import hashlib
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir

from termlens.core.saving import replacing
from termlens.project.contents import parse_project, read_bytes

LOCK_SECONDS = 60


class Store:
    """The file is this store's to write while nobody has claimed it since and it is unchanged.

    Claims live in Jupyter's runtime folder, so that opening a project neither changes it nor
    litters its folder. Other users and machines do not see them; there the first to write wins.
    Either way the loser's work goes to ``recovery``, a whole project beside the first.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        if not isinstance(path, str | PathLike):
            raise TypeError(f"The project is {path!r:.80}; give a file's name, such as 'a.json'.")
        self.path = Path(path).expanduser().resolve()  # a later change of folder must not move it
        self.recovery: Path | None = None
        self._seen: bytes | None = None
        self._token: str | None = None
        name = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:32]
        self._claim_file = Path(jupyter_runtime_dir(), "termlens", name)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other explorers, in any process, from the file."""
        from filelock import FileLock

        with ExitStack() as stack:
            with suppress(OSError):  # without a lock, the check of the contents still stands
                self._claim_file.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self._claim_file.with_suffix(".lock"), LOCK_SECONDS))
            yield

    def read(self) -> bytes | None:
        """The contents, if there is a file. They are what a later ``write`` expects to replace."""
        self._seen = self._contents()
        return self._seen

    def claim(self) -> None:
        self._token = secrets.token_hex(8)
        with suppress(OSError):
            self._claim_file.write_text(self._token)

    def release(self) -> None:
        with self.locked(), suppress(OSError):
            if self._token is not None and self._claimant() == self._token:
                self._claim_file.unlink()

    def write(self, data: bytes, *, or_recover: bool = True) -> None:
        """Replace the file, or if it is no longer this store's, the recovery file."""
        with self.locked():
            if self.recovery is None and self._is_mine(on_disk := self._contents()):
                if self._token is None:
                    self.claim()
                if data != on_disk:
                    _write(self.path, data)
                self._seen = data
            elif or_recover or self.recovery is not None:
                recovery = self.recovery or self._beside("recovery")
                _write(recovery, data)
                self.recovery = recovery

    def take_over(self, data: bytes) -> None:
        """Replace the file whoever has it. Work in it that this store never saw is set aside."""
        with self.locked():
            if (on_disk := self._replaceable()) and on_disk not in (self._seen, data):
                _write(self._beside("recovery"), on_disk)
            _write(self.path, data)
            self.claim()
            if self.recovery is not None:
                self.recovery.unlink(missing_ok=True)
            self._seen, self.recovery = data, None

    def save_copy(self, data: bytes) -> None:
        """Write the file once, with no claim on it."""
        with self.locked():
            self._replaceable()
            _write(self.path, data)

    def set_aside(self) -> None:
        """Copy what this store last wrote, before other work takes its place."""
        if last := (self._seen if self.recovery is None else read_bytes(self.recovery)):
            _write(self._beside("earlier"), last)

    def lost_note(self) -> str | None:
        """What to tell someone whose edits no longer reach the project file."""
        if self.recovery is None:
            return None
        return (
            f"Another explorer or program has taken over {self.path.name}, so the edits made "
            f"here are being saved in {self.recovery.name} instead."
        )

    def recoveries(self) -> list[Path]:
        return sorted(self.path.parent.glob(f"{glob.escape(self.path.stem)}.recovery-*.json"))

    def _contents(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _replaceable(self) -> bytes | None:
        """The contents, after refusing any that this termlens could not have written."""
        if on_disk := self._contents():
            parse_project(self.path.name, on_disk)
        return on_disk

    def _claimant(self) -> str | None:
        try:
            return self._claim_file.read_text(errors="replace")
        except OSError:
            return None

    def _is_mine(self, on_disk: bytes | None) -> bool:
        unclaimed = self._token is None or self._claimant() in (None, "", self._token)
        return unclaimed and on_disk in (None, self._seen)

    def _beside(self, kind: str) -> Path:
        moment = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        return self.path.with_name(f"{self.path.stem}.{kind}-{moment}.json")


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
