"""The difference between two lexicons, for undo and for carrying edits over."""

from dataclasses import dataclass

from termlens.sentiment.built_ins import BuiltIn
from termlens.sentiment.lexicon import Lexicon, assemble
from termlens.sentiment.lists import Lists


@dataclass(frozen=True)
class LexiconPatch:
    """What turns one lexicon into another; a whole copy for each edit would be a megabyte."""

    entries: Lists
    removed: frozenset[str]
    origins: tuple[BuiltIn | None, BuiltIn | None]  # before and after
    dormant: frozenset[str]

    @property
    def terms(self) -> frozenset[str]:
        return self.removed.union(self.entries.terms)

    @staticmethod
    def between(old: Lexicon, new: Lexicon) -> "LexiconPatch":
        origins = old.origin, new.origin
        if old.origin != new.origin:
            old = old.onto(new.origin)
        edited = old.changes.terms | old.removed | new.changes.terms | new.removed
        terms = frozenset(term for term in edited if old.lists.entry(term) != new.lists.entry(term))
        entries = new.lists.only(terms)
        return LexiconPatch(entries, terms - entries.terms, origins, new.dormant)

    def apply(self, lexicon: Lexicon) -> Lexicon:
        before, after = self.origins
        moved = lexicon if before == after else lexicon.onto(after)
        patched = moved.edited(self.entries, self.removed)
        changed = patched.removed.union(patched.changes.terms)
        return assemble(patched.lists, patched.origin, self.dormant - changed, changed)
