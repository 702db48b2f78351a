"""Drafts on disk: project files in the user's own data folder, each with a label beside it."""

import os
import secrets
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from termlens.project.drafts import Label
from termlens.project.store import write_file

FOLDER_VARIABLE = "TERMLENS_DRAFTS"
MOST_DRAFTS, MOST_BYTES = 200, 1_000_000_000


@dataclass(frozen=True)
class Draft:
    """``saved`` is in milliseconds since 1970. An ``answered`` one is not offered unasked again."""

    label: Label
    saved: float
    answered: bool = False

    @property
    def path(self) -> Path:
        return folder() / f"{self.label.id}.json"


def folder() -> Path:
    named = os.environ.get(FOLDER_VARIABLE)
    return Path(named).expanduser() if named else user_data_path("termlens", False) / "drafts"


def new_path(name: str = "") -> Path:
    return folder() / f"draft-{name or secrets.token_hex(8)}.json"


def make_room() -> None:
    """Make the folder, for this user alone, and delete the oldest drafts beyond the limits."""
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    files: dict[str, list[Path]] = defaultdict(list)
    with suppress(FileNotFoundError):  # another explorer is doing the same
        for path in sorted(folder().glob("draft-*"), key=os.path.getmtime, reverse=True):
            files[path.stem].append(path)
        size = 0
        for number, paths in enumerate(files.values(), 1):
            size += sum(map(os.path.getsize, paths))
            for path in paths if number >= MOST_DRAFTS or size > MOST_BYTES else ():
                path.unlink()


def describe(draft: Draft) -> None:
    write_file(draft.path.with_suffix(".label"), msgspec.json.encode(draft))


def drafts() -> list[Draft]:
    found = []
    for path in folder().glob("draft-*.label"):
        with suppress(OSError, msgspec.MsgspecError):
            draft = msgspec.json.decode(path.read_bytes(), type=Draft)
            found += [draft] if draft.label.id == path.stem and draft.path.exists() else []
    return found


def delete(draft: Draft) -> None:
    draft.path.with_suffix(".label").unlink()
    draft.path.unlink()
