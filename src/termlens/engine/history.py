"""Steps between states, small enough to keep one for every edit."""

from dataclasses import dataclass, fields, replace
from typing import Any

from termlens.engine.cache import same
from termlens.engine.sections import Key, Sections
from termlens.engine.state import SELECTION, State
from termlens.sentiment.lexicon_patch import LexiconPatch


@dataclass(frozen=True)
class Step:
    """The fields that change from one state to another, leaving the selection aside."""

    label: str
    changes: dict[str, Any]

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
        return Step(label, changes)

    def apply(self, state: State) -> State:
        changes = dict(self.changes)
        if "lexicon" in changes:
            changes["lexicon"] = changes["lexicon"].apply(state.lexicon)
        if "sections" in changes:
            merged = {**state.sections, **changes["sections"]}
            changes["sections"] = {key: each for key, each in merged.items() if each is not None}
        return replace(state, **changes)


def _changed_sections(old: State, new: State) -> Sections:
    """Only those that differ, so that a fit recorded in another is not undone. None removes one."""
    defaults = {each.name: each.default for one in new.analyses for each in one.all_sections}

    def value(state: State, key: Key) -> Any:
        return state.sections.get(key, defaults.get(key[0]))

    keys = {**old.sections, **new.sections}
    return {
        key: new.sections.get(key) for key in keys if not same(value(old, key), value(new, key))
    }
