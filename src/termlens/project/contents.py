"""What a project file holds, and reading one. Reading builds plain data and runs no code."""

import codecs
from dataclasses import MISSING, Field, dataclass, field, fields, make_dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from termlens.analyses import ANALYSES
from termlens.engine.analysis import Analysis
from termlens.engine.basis import RELEASE
from termlens.engine.cache import same
from termlens.engine.sections import Key, Section, Sections
from termlens.engine.state import ROLES, SELECTION, State
from termlens.engine.table import Table
from termlens.project.codec import Writer, convert
from termlens.project.lexicons import LexiconReader, StoredLists
from termlens.project.migrations import MIGRATIONS
from termlens.project.validation import check_models
from termlens.sentiment.lexicon import Lexicon
from termlens.tables.names import same_name

FORMAT, VERSION = "termlens project", len(MIGRATIONS) + 1
LARGEST_FILE = 250_000_000  # bytes
OTHER_ROLES = tuple(role for role in ROLES if role != "text")

# Every other field of the state is a key of the file, as is each section of an analysis.
_APART = ("table", "questions", "analyses", "sections", "replaying", *ROLES, *SELECTION)
_SETTINGS = [each for each in fields(State) if each.name not in _APART]
REQUIRED = ("terms", "lexicon")


@dataclass(frozen=True)
class Arguments:
    """What ``explorer`` was told. On a later opening, only an argument that differs is news."""

    questions: tuple[str, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    language: str | None = None
    lexicon: Lexicon | None = None


@dataclass(frozen=True)
class Origin:
    """``saves`` counts each recent explorer's saves that the file holds, the latest one last."""

    saved_by: str = RELEASE
    saves: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Project:
    """An exploration without its table. ``settings`` are fields of a ``State``, by name."""

    text: str
    questions: tuple[str, ...]
    roles: dict[str, str]
    settings: dict[str, Any]
    sections: Sections
    arguments: Arguments
    origin: Origin = Origin()

    @staticmethod
    def of(state: State, arguments: Arguments) -> "Project":
        roles: dict[str, str] = {
            role: name for role in OTHER_ROLES if (name := getattr(state, role)) is not None
        }
        settings = {each.name: getattr(state, each.name) for each in _SETTINGS}
        return Project(state.text, state.questions, roles, settings, state.sections, arguments)

    @property
    def columns(self) -> list[str]:
        """The names of the columns that have a role."""
        return list(dict.fromkeys([self.text, *self.questions, *self.roles.values()]))

    def absent_from(self, table: Table) -> list[str]:
        return [name for name in self.columns if same_name(name, table.columns) is None]

    def pieces(self, writer: Writer) -> list[bytes]:
        """The file, cut between its keys."""
        others = sorted({question for _, question in self.sections if question} - {self.text})
        values = {
            "format": FORMAT,
            "version": VERSION,
            "origin": self.origin,
            "text": self.text,
            "questions": self.questions,
            "roles": self.roles,
            "arguments": self.arguments,
            **self.settings,
            **self._sections_of(None),
            **self._sections_of(self.text),
            "other_questions": {name: own for name in others if (own := self._sections_of(name))},
        }
        pieces = writer.sections(values)
        if sum(map(len, pieces)) > LARGEST_FILE:
            raise ValueError(
                f"The project would be over the limit of {LARGEST_FILE // 10**6} MB. "
                "Fit fewer topics or terms, or train a linear coder."
            )
        return pieces

    def _sections_of(self, question: str | None) -> dict[str, Any]:
        """Those that are not as they start."""
        return {
            each.name: value
            for each in _sections(tuple(ANALYSES))
            if not same(
                value := self.sections.get((each.name, question), each.default), each.default
            )
        }


@dataclass(frozen=True)
class _Mark:
    format: str


@dataclass(frozen=True)
class _Head(_Mark):
    version: int
    text: str
    questions: tuple[str, ...]
    origin: Origin = field(default_factory=Origin)
    roles: dict[str, str] = field(default_factory=dict)
    arguments: Arguments = field(default_factory=Arguments)


def _sections(analyses: tuple[Analysis, ...]) -> list[Section[Any]]:
    """What people wrote comes before what was fitted."""
    written = [section for each in analyses for section in each.sections]
    return written + [model.section for each in analyses for model in each.models]


def _setting(setting: Field[Any]) -> tuple[str, Any, Any]:
    default, factory = setting.default, setting.default_factory
    if setting.name in REQUIRED:
        default = factory = MISSING
    return setting.name, setting.type, field(default=default, default_factory=factory)


@cache
def _file_type(analyses: tuple[Analysis, ...]) -> type:
    def keys(sections: list[Section[Any]]) -> list[tuple[str, Any, Any]]:
        return [(each.name, each.kind | None, field(default=None)) for each in sections]

    sections = _sections(analyses)
    question = make_dataclass("Question", keys([each for each in sections if each.per_question]))
    others: Any = ("other_questions", dict[str, question], field(default_factory=dict))  # type: ignore[valid-type]
    parts = [*map(_setting, _SETTINGS), *keys(sections), others]
    return make_dataclass("File", parts, bases=(_Head,), frozen=True, kw_only=True)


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
        for migrate in MIGRATIONS[number - 1 :]:
            parsed = migrate(parsed)
        return _project(parsed)
    except (
        ValueError,
        TypeError,
        OverflowError,
        LookupError,
        AttributeError,
        RecursionError,
    ) as error:
        raise _damaged(name, error) from None


def _is_marked(data: bytes) -> bool:
    try:
        return msgspec.json.decode(data, type=_Mark).format == FORMAT
    except msgspec.ValidationError:
        return False


def _project(parsed: dict[str, Any]) -> Project:
    lexicons = LexiconReader(convert(parsed.pop("built_in_lexicons", {}), dict[str, StoredLists]))
    file = convert(parsed, _file_type(tuple(ANALYSES)), lexicons)
    if unknown := {*file.roles, *file.arguments.roles} - set(OTHER_ROLES):
        raise ValueError(f"It has the unknown role {min(unknown)!r:.80}")
    settings = {each.name: getattr(file, each.name) for each in _SETTINGS}
    sections: dict[Key, Any] = {}
    for each in _sections(tuple(ANALYSES)):
        holders = {**file.other_questions, file.text: file} if each.per_question else {None: file}
        for question, holder in holders.items():
            if (value := getattr(holder, each.name)) is not None:
                sections[each.name, question] = value
    check_models(sections)
    return Project(
        file.text, file.questions, file.roles, settings, sections, file.arguments, file.origin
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
