"""Steps between states, small enough to keep one for every edit."""

from dataclasses import dataclass, fields, replace
from typing import Any

from termlens.engine.cache import same
from termlens.engine.merging import Merge
from termlens.engine.model import Fits
from termlens.engine.sections import Key, Sections
from termlens.engine.state import ROLES, SELECTION, State
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.lexicon_patch import LexiconPatch
from termlens.tables.names import same_name


@dataclass(frozen=True)
class Step:
    """The fields that change from one state to another, leaving the selection aside."""

    label: str
    changes: dict[str, Any]
    start: dict[str, Any]  # the same fields as they were, to tell what others have changed since

    @staticmethod
    def between(old: State, new: State, label: str) -> "Step":
        changes = {
            field.name: getattr(new, field.name)
            for field in fields(State)
            if field.name not in (*SELECTION, "sections")
            and not same(getattr(old, field.name), getattr(new, field.name))
        }
        if sections := _changed_sections(old, new):
            changes["sections"] = sections
        if "lexicon" in changes:
            changes["lexicon"] = LexiconPatch.between(old.lexicon, new.lexicon)
        if "table" in changes or "questions" in changes:  # switching questions is not a step
            changes |= {"text": new.text, "questions": new.questions}
        start = {name: getattr(old, name) for name in changes}
        if "lexicon" in changes:
            start["lexicon"] = LexiconPatch.between(new.lexicon, old.lexicon)
        return Step(label, changes, start)

    def apply(self, state: State) -> State:
        """Whatever has been changed since, in another tab, stays as it is."""
        changes, start, merge = dict(self.changes), self.start, Merge(prefer="theirs")
        for name in changes.keys() - {"table", "text", "questions", "lexicon", "sections"}:
            changes[name] = merge(start[name], changes[name], getattr(state, name))
        if "lexicon" in changes:
            changes["lexicon"] = _patched(state.lexicon, changes["lexicon"], start["lexicon"])
        if "sections" in changes:
            sections, defaults = dict(state.sections), _defaults(state)
            for key, value in changes["sections"].items():
                was, now = (
                    each.get(key, defaults[key[0]]) for each in (start["sections"], sections)
                )
                if now is not was and not isinstance(now, Fits):
                    value = merge(was, defaults[key[0]] if value is None else value, now)
                sections[key] = value
            changes["sections"] = {key: each for key, each in sections.items() if each is not None}
        for role in ROLES if "table" in changes else ():
            name = changes.get(role, getattr(state, role))
            changes[role] = name and same_name(name, changes["table"].columns)
        return replace(state, **changes)


def _patched(lexicon: Lexicon, patch: LexiconPatch, reverse: LexiconPatch) -> Lexicon:
    entry = lexicon.lists.entry
    own = patch.terms - {
        term for term in reverse.terms if entry(term) != reverse.entries.entry(term)
    }
    return replace(patch, entries=patch.entries.only(own), removed=patch.removed & own).apply(
        lexicon
    )


def _defaults(state: State) -> dict[str, Any]:
    return {each.name: each.default for one in state.analyses for each in one.all_sections}


def _changed_sections(old: State, new: State) -> Sections:
    """Only those that differ, so that a fit recorded in another is not undone. None removes one."""
    defaults = _defaults(new)

    def value(state: State, key: Key) -> Any:
        return state.sections.get(key, defaults.get(key[0]))

    keys = {**old.sections, **new.sections}
    return {
        key: new.sections.get(key) for key in keys if not same(value(old, key), value(new, key))
    }
