"""A lexicon's three lists as plain data, and the checks on what goes into them."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import pandas as pd

from termlens.text.tokens import fold

LISTS = ("sentiment", "intensifier", "negator")
MAX_SCORE = 100
MAX_FACTOR = 10
MAX_TERM_LENGTH = 200

_ALREADY_FOLDED = re.compile(r"[0-9a-zß-öø-ÿœ]++(?:[ '-][0-9a-zß-öø-ÿœ]++)*+")

Entry = tuple[str, float | None]  # the name of a list, and a score or a factor


@dataclass(frozen=True, repr=False)
class Lists:
    """Folded terms, each in one list only. Nothing may change the dicts."""

    sentiment: dict[str, float] = field(default_factory=dict)
    intensifiers: dict[str, float] = field(default_factory=dict)
    negators: frozenset[str] = frozenset()

    @staticmethod
    def checked(
        sentiment: Mapping[str, float] | None = None,
        intensifiers: Mapping[str, float] | None = None,
        negators: Iterable[str] | None = None,
    ) -> "Lists":
        scores = _checked_values("sentiment", sentiment, -MAX_SCORE, MAX_SCORE)
        factors = _checked_values("intensifiers", intensifiers, 0, MAX_FACTOR)
        denials = checked_terms("negators", negators)
        if twice := scores.keys() & factors.keys() | denials & (scores.keys() | factors.keys()):
            raise ValueError(
                f"{min(twice)!r} is in more than one of sentiment, intensifiers and negators "
                f"({len(twice):,} in all). Keep each term in one list."
            )
        return Lists(scores, factors, denials)

    def __len__(self) -> int:
        return len(self.sentiment) + len(self.intensifiers) + len(self.negators)

    @property
    def terms(self) -> set[str]:
        return {*self.sentiment, *self.intensifiers, *self.negators}

    def entry(self, term: str) -> Entry | None:
        if term in self.sentiment:
            return "sentiment", self.sentiment[term]
        if term in self.intensifiers:
            return "intensifier", self.intensifiers[term]
        return ("negator", None) if term in self.negators else None

    def only(self, terms: Iterable[str]) -> "Lists":
        """The entries of some terms, in alphabetical order."""
        wanted = sorted(terms)
        return Lists(
            {term: self.sentiment[term] for term in wanted if term in self.sentiment},
            {term: self.intensifiers[term] for term in wanted if term in self.intensifiers},
            self.negators.intersection(wanted),
        )

    def edited(self, added: "Lists", removed: Set[str] = frozenset()) -> "Lists":
        """A copy without the ``removed`` terms, in which the ``added`` entries win."""
        touched = added.terms.union(removed)
        if not touched:
            return self
        scores, factors = self.sentiment.copy(), self.intensifiers.copy()
        for term in touched:
            scores.pop(term, None)
            factors.pop(term, None)
        scores.update(added.sentiment)
        negators = (self.negators - touched) | added.negators
        return Lists(scores, factors | added.intensifiers, negators)

    def differing(self, other: "Lists") -> frozenset[str]:
        """The terms that only one of the two has, or that they have otherwise."""
        pairs = self.sentiment.items() ^ other.sentiment.items()
        pairs |= self.intensifiers.items() ^ other.intensifiers.items()
        return (self.negators ^ other.negators).union(term for term, _ in pairs)

    @cached_property
    def version(self) -> str:
        """A digest of the entries, the same on every machine."""
        lists = [self.sentiment, self.intensifiers, sorted(self.negators)]
        return hashlib.sha256(json.dumps(lists, sort_keys=True).encode()).hexdigest()[:16]


def fold_term(term: str) -> str:
    """A term as a lexicon holds it: folded like the text, with single spaces."""
    if _ALREADY_FOLDED.fullmatch(term):
        return term
    return " ".join(" ".join(fold(term.split(), "en")).split())


def checked_term(name: str, term: object) -> str:
    if not isinstance(term, str):
        raise TypeError(f"{name} has the term {term!r:.80}; give every term as a string.")
    folded = fold_term(term) if len(term) <= MAX_TERM_LENGTH else ""
    if not folded:
        raise ValueError(
            f"{name} has the term {term!r:.80}; give a word or expression of 1 to "
            f"{MAX_TERM_LENGTH} characters."
        )
    return folded


def checked_terms(name: str, terms: Iterable[str] | None) -> frozenset[str]:
    if terms is None:
        return frozenset()
    if isinstance(terms, str | bytes) or not isinstance(terms, Iterable):
        raise TypeError(f"{name} is {terms!r:.80}; give a list of terms, even for one term.")
    return frozenset(checked_term(name, term) for term in terms)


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
        checked[checked_term(name, term)] = float(value)
    return checked
