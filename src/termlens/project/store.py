"""One project file on disk, which other explorers may write too."""

import glob
import hashlib
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir

from termlens.core.saving import replacing
from termlens.project.contents import Origin, Project, parse_project, read_bytes

LOCK_SECONDS = 60
KEPT_VERSIONS, KEPT_WRITERS = 20, 50
Encode = Callable[[Project], bytes]


@dataclass(frozen=True)
class News:
    """A file that has changed, and the last version that it and this explorer had in common.

    It has ``missed`` saves if it was written without sight of them, as a synced folder allows.
    It ``is_own`` if this store wrote it, in a save that was interrupted.
    """

    data: bytes
    base: Project
    theirs: Project
    missed: bool
    is_own: bool


@dataclass(frozen=True)
class _Version:
    project: Project
    digest: bytes
    revision: int  # of the state that holds its work


class Store:
    """It remembers the versions that it has read and written. Use it while ``locked``.

    Locks live in Jupyter's runtime folder, so as not to litter the project's. Other users and
    machines do not see them, so each file also counts the saves that went into it.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        if not isinstance(path, str | PathLike):
            raise TypeError(f"The project is {path!r:.80}; give a file's name, such as 'a.json'.")
        self.path = Path(path).expanduser().resolve()  # a later change of folder must not move it
        self.recovery: Path | None = None  # has the work while the file cannot be read
        self._versions: list[_Version] = []
        self._writer, self._saves = secrets.token_hex(4), 0
        name = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:32]
        self._lock_file = Path(jupyter_runtime_dir(), "termlens", f"{name}.lock")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other explorers, in any process, from the file."""
        from filelock import FileLock

        with ExitStack() as stack:
            with suppress(OSError):  # without a lock, the count of saves still stands
                self._lock_file.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self._lock_file, LOCK_SECONDS))
            yield

    @property
    def latest(self) -> Project:
        return self._versions[-1].project

    def open(self) -> Project | None:
        """The project, if there is a file."""
        if (data := self._contents()) is None:
            return None
        self.remember(parse_project(self.path.name, data), data)
        return self.latest

    def remember(self, project: Project, data: bytes = b"", revision: int = 0) -> None:
        self._versions.append(_Version(project, _digest(data), revision))
        del self._versions[1:-KEPT_VERSIONS]

    def news(self, revision: int) -> News | None:
        """What a state of some ``revision`` has not seen. A file that is unreadable raises."""
        self._versions = known = [each for each in self._versions if each.revision <= revision]
        if (data := self._contents()) is None or _digest(data) == known[-1].digest:
            return None
        theirs = parse_project(self.path.name, data)
        saves = theirs.origin.saves

        def is_in_file(version: _Version) -> bool:
            last = list(version.project.origin.saves.items())[-1:]
            return all(saves.get(writer, 0) >= count for writer, count in last)

        base = next(filter(is_in_file, reversed(known)), known[0])
        is_own = list(saves.items())[-1:] == [(self._writer, self._saves)]
        is_own &= saves != self.latest.origin.saves
        return News(data, base.project, theirs, base is not known[-1], is_own)

    def write(self, project: Project, encode: Encode, revision: int) -> None:
        saves = self.latest.origin.saves
        unchanged = _digest(encode(replace(project, origin=Origin(saves=saves))))
        if unchanged != self._versions[-1].digest or not self.path.exists():
            self._saves += 1
            others = [each for each in saves.items() if each[0] != self._writer][-KEPT_WRITERS:]
            origin = Origin(saves=dict([*others, (self._writer, self._saves)]))
            project = replace(project, origin=origin)
            write_file(self.path, data := encode(project))
            self.remember(project, data, revision)
        if self.recovery is not None:
            self.recovery.unlink(missing_ok=True)
            self.recovery = None

    def recover(self, data: bytes) -> None:
        recovery = self.recovery or self._beside("recovery")
        write_file(recovery, data)
        self.recovery = recovery

    def save_copy(self, data: bytes) -> None:
        """Replace a project, after refusing a file that this termlens could not have written."""
        if on_disk := self._contents():
            parse_project(self.path.name, on_disk)
        write_file(self.path, data)

    def set_aside(self, kind: str, data: bytes) -> Path:
        write_file(path := self._beside(kind), data)
        return path

    def lost_note(self) -> str | None:
        """What to tell someone whose edits do not reach the project file."""
        if self.recovery is None:
            return None
        return (
            f"Another program has left {self.path.name} unreadable. Until it is repaired or "
            f"deleted, the edits made here are saved in {self.recovery.name}."
        )

    def left_over(self) -> list[Path]:
        """Files beside the project with edits that never reached it, the newest last."""
        stem, folder = glob.escape(self.path.stem), self.path.parent
        found = [*folder.glob(f"{stem}.recovery-*.json"), *folder.glob(f"{stem}.conflict-*.json")]
        return sorted(found, key=lambda path: path.name.rsplit("-", 3)[1:])

    def stamp(self) -> tuple[int, ...] | None:
        """Changes when the file does, and costs no read."""
        try:
            found = self.path.stat()
        except OSError:
            return None
        return found.st_mtime_ns, found.st_size, found.st_ino

    def _contents(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _beside(self, kind: str) -> Path:
        moment = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        return self.path.with_name(f"{self.path.stem}.{kind}-{moment}.json")


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()
