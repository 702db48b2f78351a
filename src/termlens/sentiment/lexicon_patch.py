"""The difference between two lexicons, for undo and for carrying edits over."""

from dataclasses import dataclass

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
