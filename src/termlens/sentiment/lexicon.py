"""The three word lists that sentiment is scored with."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from numbers import Real
from os import PathLike
from types import MappingProxyType
from typing import Any

import pandas as pd

from termlens.core.inputs import check_choice
from termlens.sentiment.wordlists import LEXICONS, read_values
from termlens.text.tokens import fold

BUILT_IN = ("general", "finance")
MAX_SCORE = 100
MAX_FACTOR = 10
MAX_TERM_LENGTH = 200

_ALREADY_FOLDED = re.compile(r"[a-z]++(?:[ '-][a-z]++)*+")


@dataclass(frozen=True)
class LexiconEdits:
    """A lexicon as plain data: a built-in's name and version, and what differs from it.

    With no ``base``, the lists are the whole lexicon.
    """

    base: str | None = None
    version: str | None = None
    sentiment: dict[str, float] = field(default_factory=dict)
    intensifiers: dict[str, float] = field(default_factory=dict)
    negators: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


class Lexicon:
    """Sentiment terms (-100 to 100), intensifiers (a factor) and negators. Immutable.

    A term is a word, several words or an emoji, is held in lower case, and is in one list only.
    A score of 0 hides the words inside an expression, as in "credit card" or "kind regards".
    """

    _sentiment: dict[str, float]
    _intensifiers: dict[str, float]
    _negators: frozenset[str]

    def __init__(
        self,
        sentiment: Mapping[str, float] | None = None,
        intensifiers: Mapping[str, float] | None = None,
        negators: Iterable[str] | None = None,
    ) -> None:
        scores = _checked_values("sentiment", sentiment, -MAX_SCORE, MAX_SCORE)
        factors = _checked_values("intensifiers", intensifiers, 0, MAX_FACTOR)
        denials = _checked_terms("negators", negators)
        if twice := scores.keys() & factors.keys() | denials & (scores.keys() | factors.keys()):
            raise ValueError(
                f"{min(twice)!r} is in more than one of sentiment, intensifiers and negators "
                f"({len(twice):,} in all). Keep each term in one list."
            )
        vars(self).update(_sentiment=scores, _intensifiers=factors, _negators=denials)

    @property
    def sentiment(self) -> Mapping[str, float]:
        return MappingProxyType(self._sentiment)

    @property
    def intensifiers(self) -> Mapping[str, float]:
        return MappingProxyType(self._intensifiers)

    @property
    def negators(self) -> frozenset[str]:
        return self._negators

    @staticmethod
    def builtin(name: str = "general") -> "Lexicon":
        """An English lexicon that ships with termlens: "general" or "finance"."""
        check_choice("name", name, BUILT_IN)
        return _load(name)

    @staticmethod
    def read(path: str | PathLike[str]) -> "Lexicon":
        from termlens.sentiment.formats import read_lexicon

        return read_lexicon(path)

    def write(self, path: str | PathLike[str]) -> None:
        from termlens.sentiment.formats import write_lexicon

        write_lexicon(self, path)

    def with_sentiment(self, sentiment: Mapping[str, float]) -> "Lexicon":
        """A copy with these scores. Like the other edits, it moves a term out of its old list."""
        return self._merged(Lexicon(sentiment=sentiment))

    def with_intensifiers(self, intensifiers: Mapping[str, float]) -> "Lexicon":
        return self._merged(Lexicon(intensifiers=intensifiers))

    def with_negators(self, negators: Iterable[str]) -> "Lexicon":
        return self._merged(Lexicon(negators=negators))

    def without(self, terms: Iterable[str]) -> "Lexicon":
        """A copy with these terms in no list. Terms that it lacks are ignored."""
        return self._edited(Lexicon(), _checked_terms("terms", terms))

    def _merged(self, other: "Lexicon") -> "Lexicon":
        return self._edited(other, frozenset(other.terms))

    def _edited(self, added: "Lexicon", touched: frozenset[str]) -> "Lexicon":
        scores, factors = self._sentiment.copy(), self._intensifiers.copy()
        for term in touched:
            scores.pop(term, None)
            factors.pop(term, None)
        scores.update(added._sentiment)
        edited = _assemble(
            scores, factors | added._intensifiers, (self._negators - touched) | added._negators
        )
        # A few edits cannot change the built-in, and only they need be compared with it.
        if self.base is not None:
            suspects = touched | self.changes.terms | self.removed
            if 2 * len(suspects) < len(_load(self.base)._sentiment):
                vars(edited).update(base=self.base, _suspects=suspects)
        return edited

    @property
    def terms(self) -> set[str]:
        """The terms of all three lists."""
        return {*self._sentiment, *self._intensifiers, *self._negators}

    def entry(self, term: str) -> tuple[str, float | None] | None:
        """The list that has a term ("sentiment", "intensifier" or "negator"), and its value."""
        return self._entry(fold_term(term))

    def _entry(self, term: str) -> tuple[str, float | None] | None:
        if term in self._sentiment:
            return "sentiment", self._sentiment[term]
        if term in self._intensifiers:
            return "intensifier", self._intensifiers[term]
        return ("negator", None) if term in self._negators else None

    @cached_property
    def base(self) -> str | None:
        """The built-in that this came from: the one of whose scores it keeps more than half.

        It is read from the entries, so equal lexicons score alike however they were made.
        """
        for name in BUILT_IN:
            theirs = _load(name)._sentiment
            if 2 * len(self._sentiment.items() & theirs.items()) > len(theirs):
                return name
        return None

    @cached_property
    def version(self) -> str:
        """A digest of the entries, the same on every machine."""
        lists = [self._sentiment, self._intensifiers, sorted(self._negators)]
        return hashlib.sha256(json.dumps(lists, sort_keys=True).encode()).hexdigest()[:16]

    @cached_property
    def changes(self) -> "Lexicon":
        """The entries that the built-in lacks or has otherwise; all of them if there is none."""
        if self.base is None:
            return self
        base = _load(self.base)
        changed = sorted(term for term in self._suspects if self._entry(term) != base._entry(term))
        return _assemble(
            {term: self._sentiment[term] for term in changed if term in self._sentiment},
            {term: self._intensifiers[term] for term in changed if term in self._intensifiers},
            self._negators.intersection(changed),
        )

    @cached_property
    def removed(self) -> frozenset[str]:
        """The built-in's terms that are in none of these lists."""
        if self.base is None:
            return frozenset()
        base = _load(self.base)
        return frozenset(t for t in self._suspects if base._entry(t) and not self._entry(t))

    @cached_property
    def _suspects(self) -> frozenset[str]:
        """Terms that include all those in which this differs from its built-in."""
        base = _load(self.base)
        differing = self._sentiment.items() ^ base._sentiment.items()
        differing |= self._intensifiers.items() ^ base._intensifiers.items()
        return (self._negators ^ base._negators).union(term for term, _ in differing)

    def edits(self) -> LexiconEdits:
        return LexiconEdits(
            self.base,
            _load(self.base).version if self.base else None,
            dict(sorted(self.changes._sentiment.items())),
            dict(sorted(self.changes._intensifiers.items())),
            tuple(sorted(self.changes._negators)),
            tuple(sorted(self.removed)),
        )

    @staticmethod
    def from_edits(edits: LexiconEdits) -> "Lexicon":
        """Today's built-in with the edits made. Its ``version`` may differ from theirs."""
        base = Lexicon() if edits.base is None else Lexicon.builtin(edits.base)
        changes = Lexicon(edits.sentiment, edits.intensifiers, edits.negators)
        return base.without(edits.removed)._merged(changes)

    def differences(self) -> pd.DataFrame:
        """A row for each term that differs from the built-in, in alphabetical order.

        ``list`` is missing for a removed term and ``built_in_list`` for an added one.
        """
        base = _load(self.base) if self.base else Lexicon()
        rows = [
            (term, *(self.entry(term) or (None, None)), *(base.entry(term) or (None, None)))
            for term in sorted(self.changes.terms | self.removed)
        ]
        columns = ["term", "list", "value", "built_in_list", "built_in_value"]
        return pd.DataFrame(rows, columns=columns).astype({"value": float, "built_in_value": float})

    def __len__(self) -> int:
        return len(self._sentiment) + len(self._intensifiers) + len(self._negators)

    def __contains__(self, term: object) -> bool:
        return isinstance(term, str) and self.entry(term) is not None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lexicon) or self._hash != other._hash:
            return False
        return self._lists == other._lists

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.base, len(self), frozenset(self.changes._sentiment.items())))

    @property
    def _lists(self) -> tuple[dict[str, float], dict[str, float], frozenset[str]]:
        return self._sentiment, self._intensifiers, self._negators

    def __reduce__(self) -> tuple[Any, ...]:
        return _assemble, self._lists

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"A Lexicon is immutable, so {name} cannot be set. "
            "with_sentiment, with_intensifiers, with_negators and without give edited copies."
        )

    def __repr__(self) -> str:
        return (
            f"<Lexicon: {len(self._sentiment):,} sentiment terms, "
            f"{len(self._intensifiers):,} intensifiers, {len(self._negators):,} negators>"
        )


def fold_term(term: str) -> str:
    """A term as a lexicon holds it: folded like the text, with single spaces."""
    if _ALREADY_FOLDED.fullmatch(term):
        return term
    return " ".join(" ".join(fold(term.split(), "en")).split())


def _assemble(
    scores: dict[str, float], factors: dict[str, float], negators: frozenset[str]
) -> Lexicon:
    """A lexicon from lists that are already checked and folded."""
    lexicon = Lexicon.__new__(Lexicon)
    vars(lexicon).update(_sentiment=scores, _intensifiers=factors, _negators=negators)
    return lexicon


@cache
def _load(name: str) -> Lexicon:
    factors = read_values(LEXICONS / "intensifiers.csv")
    negators = frozenset((LEXICONS / "negators.txt").read_text(encoding="utf-8").splitlines())
    scores = {
        fold_term(term): score
        for path in sorted((LEXICONS / name).glob("*.csv"))
        for term, score in read_values(path).items()
        if term not in factors and term not in negators
    }
    lexicon = _assemble(scores, factors, negators)
    vars(lexicon).update(base=name, _suspects=frozenset())
    return lexicon


def _checked_term(name: str, term: object) -> str:
    if not isinstance(term, str):
        raise TypeError(f"{name} has the term {term!r:.80}; give every term as a string.")
    folded = fold_term(term) if len(term) <= MAX_TERM_LENGTH else ""
    if not folded:
        raise ValueError(
            f"{name} has the term {term!r:.80}; give a word or expression of 1 to "
            f"{MAX_TERM_LENGTH} characters."
        )
    return folded


def _checked_terms(name: str, terms: Iterable[str] | None) -> frozenset[str]:
    if terms is None:
        return frozenset()
    if isinstance(terms, str | bytes) or not isinstance(terms, Iterable):
        raise TypeError(f"{name} is {terms!r:.80}; give a list of terms, even for one term.")
    return frozenset(_checked_term(name, term) for term in terms)


def _checked_values(name: str, values: Any, least: float, most: float) -> dict[str, float]:
    if values is None:
        return {}
    if not isinstance(values, Mapping | pd.Series):
        raise TypeError(f"{name} is {values!r:.80}; give a dict of terms and their numbers.")
    checked = {}
    for term, value in values.items():
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and least <= value <= most):
            raise (ValueError if is_number else TypeError)(
                f"{name} gives {term!r:.80} the value {value!r:.80}; "
                f"give a number from {least} to {most}."
            )
        checked[_checked_term(name, term)] = float(value)
    return checked
