"""Lexicons in a project: the edits to a built-in, and a copy of that built-in as it was.

The copy is what keeps a project's entries when a later termlens ships others.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from termlens.engine.state import State
from termlens.sentiment.built_ins import BUILT_IN, BuiltIn, installed, version_of
from termlens.sentiment.lexicon import Lexicon, LexiconEdits
from termlens.sentiment.lists import Lists


@dataclass(frozen=True)
class StoredLists:
    sentiment: dict[str, float]
    intensifiers: dict[str, float]
    negators: tuple[str, ...]

    @staticmethod
    def of(built_in: BuiltIn) -> "StoredLists":
        lists = built_in.lists.only(built_in.lists.terms)
        return StoredLists(lists.sentiment, lists.intensifiers, tuple(sorted(lists.negators)))


def by_key(built_ins: Iterable[BuiltIn]) -> dict[str, BuiltIn]:
    """Copies by name, and any further version of the same built-in by its name and version."""
    keyed: dict[str, BuiltIn] = {}
    for each in sorted(built_ins, key=lambda each: (each.name, each.lists.version)):
        keyed[f"{each.name} {each.lists.version}" if each.name in keyed else each.name] = each
    return keyed


class LexiconReader:
    """Makes one file's lexicons, each on the version of its built-in that it was saved with."""

    def __init__(self, copies: Mapping[str, StoredLists]) -> None:
        self._copies = copies
        self._read: dict[str, BuiltIn] = {}

    def read(self, edits: LexiconEdits) -> Lexicon:
        name = edits.base
        if name is not None and name not in BUILT_IN:
            raise ValueError(
                f"It needs the built-in lexicon {name!r:.40}, which this termlens lacks"
            )
        if name is None or edits.version in (None, installed(name).lists.version):
            return Lexicon.from_edits(edits)
        key = next((key for key in (f"{name} {edits.version}", name) if key in self._copies), None)
        if key is None:
            raise ValueError(f"It lacks its copy of the built-in lexicon {name!r:.40}")
        if key not in self._read:
            self._read[key] = version_of(name, Lists.checked(**vars(self._copies[key])))
        return Lexicon.from_edits(edits, self._read[key])


def up_to_date(lexicon: Lexicon) -> Lexicon:
    """The same edits, made to the installed version of the built-in."""
    return lexicon.with_base(lexicon.base)


def with_todays_built_in(state: State) -> State:
    return replace(state, lexicon=up_to_date(state.lexicon))


def outdated_note(state: State) -> str | None:
    """What to tell someone whose project scores with an earlier version of a built-in."""
    if (origin := state.lexicon.origin) is None or origin.is_installed:
        return None
    differing = origin.lists.differing(installed(origin.name).lists)
    return (
        f"The built-in “{origin.name}” lexicon has changed since this work was saved (entries that "
        f"differ: {len(differing):,}). The earlier entries are still in use, with your edits. "
        "Scores are worked out by this release’s rules, so some may differ from those you saw."
    )
