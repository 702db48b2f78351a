"""What a project file holds, and reading one. Reading builds plain data and runs no code."""

import codecs
from dataclasses import MISSING, Field, dataclass, field, fields, make_dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from termlens import __version__
from termlens.engine.project.codec import Writer, convert
from termlens.engine.project.lexicons import LexiconReader, StoredLists
from termlens.engine.project.validation import check_models
from termlens.engine.state import ROLES, SELECTION, State
from termlens.engine.table import Table
from termlens.sentiment.lexicon import Lexicon
from termlens.tables.names import same_name

FORMAT, VERSION = "termlens project", 1
RELEASE = f"termlens {__version__}"
LARGEST_FILE = 250_000_000  # bytes
OTHER_ROLES = tuple(role for role in ROLES if role != "text")

# Every other field of the state is a section of the file, under its own name.
_APART = ("table", "questions", *ROLES, *SELECTION)
_SETTINGS = [each for each in fields(State) if each.name not in _APART]
_REQUIRED = ("terms", "lexicon", "codebook")


@dataclass(frozen=True)
class Arguments:
    """What ``explorer`` was told. On a later opening, only an argument that differs is news."""

    questions: tuple[str, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    language: str | None = None
    lexicon: Lexicon | None = None


@dataclass(frozen=True)
class Origin:
    """A digest of the table, and the areas whose models were still following its edits."""

    table: str = ""
    live_models: tuple[str, ...] = ()
    saved_by: str = RELEASE


@dataclass(frozen=True)
class Project:
    """An exploration without its table. ``settings`` are fields of a ``State``, by name."""

    text: str
    questions: tuple[str, ...]
    roles: dict[str, str]
    settings: dict[str, Any]
    arguments: Arguments
    origin: Origin

    @staticmethod
    def of(state: State, arguments: Arguments, origin: Origin) -> "Project":
        roles = {role: name for role in OTHER_ROLES if (name := getattr(state, role)) is not None}
        settings = {each.name: getattr(state, each.name) for each in _SETTINGS}
        return Project(state.text, state.questions, roles, settings, arguments, origin)

    @property
    def columns(self) -> list[str]:
        """The names of the columns that have a role."""
        return list(dict.fromkeys([self.text, *self.questions, *self.roles.values()]))

    def absent_from(self, table: Table) -> list[str]:
        return [name for name in self.columns if same_name(name, table.columns) is None]

    def pieces(self, writer: Writer) -> list[bytes]:
        """The file, cut between its sections."""
        sections = {
            "format": FORMAT,
            "version": VERSION,
            "origin": self.origin,
            "text": self.text,
            "questions": self.questions,
            "roles": self.roles,
            "arguments": self.arguments,
            # What people wrote comes before what was fitted.
            **{name: self.settings[name] for name in _REQUIRED},
            **self.settings,
        }
        pieces = writer.sections(sections)
        if sum(map(len, pieces)) > LARGEST_FILE:
            raise ValueError(
                f"The project would be over the limit of {LARGEST_FILE // 10**6} MB. "
                "Fit fewer topics or terms, or train a linear coder."
            )
        return pieces


@dataclass(frozen=True)
class _Mark:
    format: str


@dataclass(frozen=True)
class _Head(_Mark):
    version: int
    origin: Origin
    text: str
    questions: tuple[str, ...]
    roles: dict[str, str]
    arguments: Arguments


def _section(setting: Field[Any]) -> tuple[str, Any, Any]:
    default, factory = setting.default, setting.default_factory
    if setting.name in _REQUIRED:
        default = factory = MISSING
    return setting.name, setting.type, field(default=default, default_factory=factory)


_File = make_dataclass("_File", map(_section, _SETTINGS), bases=(_Head,), frozen=True, kw_only=True)


def read_project(path: str | PathLike[str]) -> Project:
    return parse_project(Path(path).name, read_bytes(path))


def read_bytes(path: str | PathLike[str]) -> bytes:
    file = Path(path).expanduser()
    if not file.is_file():
        found = "is a folder or a device" if file.exists() else "does not exist"
        raise ValueError(f"The project {str(path)!r} {found}. Give the name of a project file.")
    _check_size(file.name, file.stat().st_size)
    return file.read_bytes()


def parse_project(name: str, data: bytes) -> Project:
    """The project in a file's contents; ``name`` is for messages."""
    _check_size(name, len(data))
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        # Data given by mistake is only skimmed, as parsing it takes many times its size.
        parsed = msgspec.json.decode(data) if _is_marked(data) else None
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise _damaged(name, error if data.strip() else "It is empty") from None
    if parsed is None:
        raise ValueError(
            f"{name} is not a termlens project, and has been left as it is. "
            "Choose a file that termlens saved, or a new name."
        )
    if type(number := parsed.get("version")) is not int or number < 1:
        raise _damaged(name, f"Its version is {number!r:.40}")
    if number > VERSION:
        raise ValueError(
            f"{name} is a project of format version {number}, newer than the version {VERSION} "
            "that this termlens reads, and has been left as it is. Upgrade termlens to open it."
        )
    try:
        return _project(parsed)
    except (ValueError, TypeError, OverflowError, LookupError, RecursionError) as error:
        raise _damaged(name, error) from None


def _is_marked(data: bytes) -> bool:
    try:
        return msgspec.json.decode(data, type=_Mark).format == FORMAT
    except msgspec.ValidationError:
        return False


def _project(parsed: dict[str, Any]) -> Project:
    lexicons = LexiconReader(convert(parsed.pop("built_in_lexicons", {}), dict[str, StoredLists]))
    file = convert(parsed, _File, lexicons)
    if unknown := {*file.roles, *file.arguments.roles} - set(OTHER_ROLES):
        raise ValueError(f"It has the unknown role {min(unknown)!r:.80}")
    settings = {each.name: getattr(file, each.name) for each in _SETTINGS}
    for area in (file.drivers, file.topics, file.coding):
        check_models(area)
    return Project(
        file.text,
        file.questions,
        file.roles,
        settings,
        file.arguments,
        file.origin,
    )


def _check_size(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        raise ValueError(
            f"{name} is over the limit of {LARGEST_FILE // 10**6} MB for a project. "
            "Check that it is the project file, not the data."
        )


def _damaged(name: str, problem: object) -> ValueError:
    return ValueError(
        f"{name} is damaged, or was saved by a newer termlens, and has been left as it is. "
        f"{str(problem).rstrip('.'):.400}. Repair it, restore a copy, upgrade termlens, or start "
        "a project under another name."
    )
