"""Steps between states, small enough to keep one for every edit."""

from dataclasses import dataclass, fields, replace
from typing import Any

from termlens.engine.cache import same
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
            if field.name not in SELECTION
            and not same(getattr(old, field.name), getattr(new, field.name))
        }
        if "lexicon" in changes:
            changes["lexicon"] = LexiconPatch.between(old.lexicon, new.lexicon)
        if "table" in changes or "questions" in changes:  # switching questions is not a step
            changes |= {"text": new.text, "questions": new.questions}
        return Step(label, changes)

    def apply(self, state: State) -> State:
        changes = dict(self.changes)
        if "lexicon" in changes:
            changes["lexicon"] = changes["lexicon"].apply(state.lexicon)
        return replace(state, **changes)
