"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of ``path`` once the block ends without an error.

    A failure, a killed process or a power cut leaves the old file or the new one. An old file
    passes on its permissions, and a symbolic link keeps pointing at the new contents.
    """
    target = Path(path).expanduser().resolve()
    _check_writable(target, os.fspath(path))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        # Opened again because some writers close the file that they are handed.
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_suffix(path: str | os.PathLike[str], *suffixes: str) -> None:
    """Refuse a name that promises another format, which is likely that of the user's own data."""
    if Path(path).suffix.lower() not in ("", *suffixes):
        raise ValueError(f"Cannot write {os.fspath(path)!r}: its name must end in {suffixes[0]}.")


def _check_writable(target: Path, name: str) -> None:
    if not target.parent.is_dir():
        raise ValueError(f"Cannot write {name!r}: its folder does not exist. Create it first.")
    if target.exists() and not target.is_file():
        raise ValueError(f"Cannot write {name!r}: it is a folder or a device. Give a file's name.")
    if not os.access(target.parent, os.W_OK) or (
        target.exists() and not os.access(target, os.W_OK)
    ):
        raise PermissionError(f"Cannot write {name!r}: it is read-only. Choose another place.")
