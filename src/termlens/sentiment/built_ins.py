"""The lexicons that ship with termlens, and each language's negators and intensifiers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from termlens.sentiment import wordlists
from termlens.sentiment.grammar import LEXICONS
from termlens.sentiment.lists import Lists

GENERAL = "general"  # the folder of a language's lexicon for everyday text


def _folders() -> dict[str, Path]:
    """Each built-in by name, English first. Another language's general one is named by its code."""
    named = {name: LEXICONS / "en" / name for name in (GENERAL, "finance")}
    others = sorted(set(LEXICONS.glob(f"*/{GENERAL}")) - {*named.values()})
    return named | {folder.parent.name: folder for folder in others}


_FOLDERS = _folders()
# Each built-in with its language. A language's first is its default.
BUILT_IN = {name: folder.parent.name for name, folder in _FOLDERS.items()}

FEWEST_SCORES = 500  # no built-in has under twice as many, so a short list is a copy of none
LEAST_SHARED_WORDS = 0.2  # of those written in a built-in's files, for it to be worth comparing


@dataclass(frozen=True)
class BuiltIn:
    """One version of a built-in lexicon: the installed one, or one saved with some work."""

    name: str
    lists: Lists

    @property
    def language(self) -> str:
        return BUILT_IN[self.name]

    @property
    def is_general(self) -> bool:
        """Whether it is for everyday text, and not for one field."""
        return _FOLDERS[self.name].name == GENERAL

    @property
    def is_installed(self) -> bool:
        return self is installed(self.name)

    def __hash__(self) -> int:
        return hash((self.name, len(self.lists)))

    def __reduce__(self) -> tuple[Any, ...]:
        return version_of, (self.name, self.lists)


@cache
def _read(name: str) -> wordlists.ValuedTerms:
    folder = _FOLDERS[name]
    shared = [LEXICONS / "emoji.csv"] if folder.name == GENERAL else []
    own = [*folder.glob("*.csv"), *folder.glob("*.txt")]
    return wordlists.read_values([*shared, *own], BUILT_IN[name])


def verbs_of(name: str) -> frozenset[str]:
    return _read(name).verbs


@cache
def installed(name: str) -> BuiltIn:
    """The files hold their terms folded, which a test checks."""
    usual, scores = modifiers(BUILT_IN[name]), _read(name).values
    for term in usual.terms:
        scores.pop(term, None)
    return BuiltIn(name, Lists(scores, usual.intensifiers, usual.negators))


def version_of(name: str, lists: Lists) -> BuiltIn:
    """The version of a built-in that has these entries."""
    return installed(name) if lists == installed(name).lists else BuiltIn(name, lists)


def default_for(language: str) -> str | None:
    """The name of a language's default built-in, if it has one."""
    return next((name for name, own in BUILT_IN.items() if own == language), None)


@cache
def modifiers(language: str) -> Lists:
    """A language's usual intensifiers and negators; none if termlens does not list them."""
    negators = frozenset(wordlists.negators(language))
    factors = wordlists.values_in(language, "intensifiers")
    return Lists({}, {term: factors[term] for term in factors if term not in negators}, negators)


def _candidates(lists: Lists) -> Iterator[BuiltIn]:
    """The built-ins that some entries may have come from. A glance saves loading the others."""
    for name, folder in _FOLDERS.items() if len(lists.sentiment) >= FEWEST_SCORES else ():
        text = " ".join(path.read_text(encoding="utf-8") for path in folder.glob("words.txt"))
        words = set(re.findall(r"\w+", text))
        if len(words & lists.sentiment.keys()) >= LEAST_SHARED_WORDS * len(words):
            yield installed(name)


def copied_from(lists: Lists) -> BuiltIn | None:
    """For entries that name no base: the built-in of whose scores they have more than half."""
    for each in _candidates(lists):
        theirs = each.lists.sentiment
        if 2 * len(lists.sentiment.items() & theirs.items()) > len(theirs):
            return each
    return None


def same_terms_as(lists: Lists) -> BuiltIn | None:
    """For a file that names no base: the built-in with nearly the same terms, however scored."""
    for each in _candidates(lists):
        shared = len(lists.sentiment.keys() & each.lists.sentiment.keys())
        if 2 * shared > len(each.lists.sentiment) and shared > 0.9 * len(lists.sentiment):
            return each
    return None
