"""Steps between states, small enough to keep one for every edit."""

from dataclasses import dataclass, fields, replace
from typing import Any

from termlens.engine.cache import same
from termlens.engine.state import SELECTION, State
from termlens.sentiment.lexicon import Lexicon

FEW_EDITS = 2000  # beyond this, comparing whole lexicons is quicker than picking entries out


@dataclass(frozen=True)
class LexiconPatch:
    """What turns one lexicon into another; a whole copy for each edit would be a megabyte."""

    entries: Lexicon
    removed: frozenset[str]

    @staticmethod
    def between(old: Lexicon, new: Lexicon) -> "LexiconPatch":
        if old.base is not None and old.base == new.base:  # they differ only where either is edited
            edited = old.changes.terms | old.removed | new.changes.terms | new.removed
            if len(edited) < FEW_EDITS:
                old, new = _only(old, edited), _only(new, edited)
        entries = Lexicon(
            dict(new.sentiment.items() - old.sentiment.items()),
            dict(new.intensifiers.items() - old.intensifiers.items()),
            new.negators - old.negators,
        )
        return LexiconPatch(entries, frozenset(old.terms - new.terms))

    def apply(self, lexicon: Lexicon) -> Lexicon:
        return (
            lexicon.without(self.removed)
            .with_sentiment(self.entries.sentiment)
            .with_intensifiers(self.entries.intensifiers)
            .with_negators(self.entries.negators)
        )


def _only(lexicon: Lexicon, terms: set[str]) -> Lexicon:
    scores, factors = lexicon.sentiment, lexicon.intensifiers
    return Lexicon(
        {term: scores[term] for term in terms if term in scores},
        {term: factors[term] for term in terms if term in factors},
        lexicon.negators & terms,
    )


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
