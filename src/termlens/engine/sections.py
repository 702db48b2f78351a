"""The parts of a state that belong to an analysis, which the engine keeps without knowing them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

if TYPE_CHECKING:
    from termlens.engine.merging import Merge
    from termlens.engine.state import State

Settings = TypeVar("Settings")
Value = TypeVar("Value")

Key = tuple[str, str | None]  # a section's name, and its question if each has its own
Sections = Mapping[Key, Any]


class Readable(Protocol):
    """A ``State``, or a ``Snapshot``, which records what was read."""

    def read(self, part: "Callable[[State], Value]") -> Value: ...


@dataclass(frozen=True, eq=False)
class Section(Generic[Settings]):
    """A frozen dataclass of settings, with a default for each. It is undone and saved by ``name``.

    With ``per_question``, each question has its own, and the one on screen is read and set.
    Two people's settings are joined field by field, unless ``merge`` is given. ``follows`` is
    another section, and how these settings keep up when that goes from one value to another.
    """

    name: str
    kind: type[Settings]
    per_question: bool = False
    merge: "Callable[[Merge, Settings, Settings, Settings], Settings] | None" = None
    follows: "tuple[Section[Any], Callable[[Settings, Any, Any], Settings]] | None" = None

    @cached_property
    def default(self) -> Settings:
        return self.kind()

    def __call__(self, state: "State") -> Settings:
        found: Settings = state.sections.get(self._key(state), self.default)
        return found

    def of(self, source: Readable) -> Settings:
        return source.read(self)

    def part(self, source: Readable, name: str) -> Any:
        """One attribute, so that a result depends on it and not on its neighbours."""
        return source.read(_part(self, name))

    def set(self, state: "State", value: Settings) -> "State":
        if value is self(state):
            return state
        return replace(state, sections={**state.sections, self._key(state): value})

    def update(self, state: "State", **fields: Any) -> "State":
        return self.set(state, replace(self(state), **fields))  # type: ignore[type-var]

    def map(self, state: "State", change: Callable[[Settings], Settings]) -> "State":
        """Change the settings of every question."""
        own = {key: change(value) for key, value in state.sections.items() if key[0] == self.name}
        return replace(state, sections={**state.sections, **own})

    def set_with_followers(self, state: "State", value: Settings) -> "State":
        """For a value that comes whole, with no word of the edits that led to it."""
        for each in (section for analysis in state.analyses for section in analysis.sections):
            if each.follows is not None and each.follows[0] is self:
                state = each.set(state, each.follows[1](each(state), self(state), value))
        return self.set(state, value)

    def _key(self, state: "State") -> Key:
        return self.name, state.text if self.per_question else None


@cache
def _part(section: Section[Any], name: str) -> "Callable[[State], Any]":
    get = attrgetter(name)
    return lambda state: get(section(state))


def handed_over(sections: Sections, old: str, new: str) -> Sections:
    """A column that takes a question's place starts with its work, unless it has its own."""
    if any(question == new for _, question in sections):
        return sections
    copies: Sections = {
        (name, new): value for (name, question), value in sections.items() if question == old
    }
    return {**sections, **copies}
