"""Lexicons in a project: the edits to a built-in, and a copy of that built-in as it was.

The copy is what keeps scores still when a later termlens ships other entries.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from termlens.engine.state import State
from termlens.sentiment.lexicon import BUILT_IN, Lexicon, LexiconEdits
from termlens.sentiment.lexicon_patch import LexiconPatch

Earlier = Mapping[str, Lexicon]  # by name, built-ins as a project had them, where today's differ


@dataclass(frozen=True)
class Entries:
    sentiment: dict[str, float]
    intensifiers: dict[str, float]
    negators: tuple[str, ...]

    @staticmethod
    def of(lexicon: Lexicon) -> "Entries":
        scores, factors = sorted(lexicon.sentiment.items()), sorted(lexicon.intensifiers.items())
        return Entries(dict(scores), dict(factors), tuple(sorted(lexicon.negators)))

    def lexicon(self) -> Lexicon:
        return Lexicon(self.sentiment, self.intensifiers, self.negators)


def built_in(name: str, earlier: Earlier) -> Lexicon:
    return earlier[name] if name in earlier else Lexicon.builtin(name)


def as_edits(lexicon: Lexicon, earlier: Earlier) -> LexiconEdits:
    """What the user changed, leaving out what merely differs between two versions of a built-in."""
    if lexicon.base is None or lexicon.base not in earlier:
        return lexicon.edits()
    base = earlier[lexicon.base]
    patch = LexiconPatch.between(base, lexicon)
    entries, removed = Entries.of(patch.entries), tuple(sorted(patch.removed))
    return LexiconEdits(lexicon.base, base.version, **vars(entries), removed=removed)


class LexiconReader:
    """Makes one file's lexicons, and gathers in ``earlier`` the built-ins that have changed."""

    def __init__(self, copies: Mapping[str, Entries]) -> None:
        self._copies = copies
        self.earlier: dict[str, Lexicon] = {}

    def read(self, edits: LexiconEdits) -> Lexicon:
        name = edits.base
        if name is None or (name in BUILT_IN and edits.version == Lexicon.builtin(name).version):
            return Lexicon.from_edits(edits)
        if name not in self._copies:
            raise ValueError(f"It lacks its copy of the built-in lexicon {name!r:.40}")
        if name not in self.earlier:
            self.earlier[name] = self._copies[name].lexicon()
        changes = Lexicon(edits.sentiment, edits.intensifiers, edits.negators)
        return LexiconPatch(changes, frozenset(edits.removed)).apply(self.earlier[name])


def up_to_date(lexicon: Lexicon, earlier: Earlier) -> Lexicon:
    """The same edits, made to today's built-in."""
    return Lexicon.from_edits(as_edits(lexicon, earlier))


def with_todays_built_in(state: State) -> State:
    lexicon = up_to_date(state.lexicon, state.earlier_built_ins)
    return replace(state, lexicon=lexicon, earlier_built_ins={})


def outdated_note(state: State) -> str | None:
    """What to tell someone whose project scores with an earlier version of a built-in."""
    if (name := state.lexicon.base) is None or name not in state.earlier_built_ins:
        return None
    patch = LexiconPatch.between(state.earlier_built_ins[name], Lexicon.builtin(name))
    return (
        f"The built-in “{name}” lexicon has changed since this project was made (entries that "
        f"differ: {len(patch.entries) + len(patch.removed):,}). The project still uses the earlier "
        "version, so its scores have not moved."
    )
