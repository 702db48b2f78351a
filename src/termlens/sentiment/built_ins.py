"""The lexicons that ship with termlens, and each language's negators and intensifiers."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from termlens.sentiment.lists import Lists, fold_term
from termlens.sentiment.wordlists import LEXICONS, read_values

# Each built-in with its language. A language's first is its default.
BUILT_IN = {"general": "en", "finance": "en"}

FEWEST_SCORES = 500  # no built-in has under twice as many, so a short list is a copy of none


@dataclass(frozen=True)
class BuiltIn:
    """One version of a built-in lexicon: the installed one, or one saved with some work."""

    name: str
    lists: Lists

    @property
    def language(self) -> str:
        return BUILT_IN[self.name]

    @property
    def is_installed(self) -> bool:
        return self is installed(self.name)

    def __hash__(self) -> int:
        return hash((self.name, len(self.lists)))

    def __reduce__(self) -> tuple[Any, ...]:
        return version_of, (self.name, self.lists)


@cache
def installed(name: str) -> BuiltIn:
    usual = modifiers(BUILT_IN[name])
    taken = usual.terms
    scores = {
        fold_term(term): score
        for path in sorted((LEXICONS / name).glob("*.csv"))
        for term, score in read_values(path).items()
        if term not in taken
    }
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
    folder = LEXICONS if language == "en" else LEXICONS / "modifiers" / language
    if not folder.is_dir():
        return Lists()
    negators = (folder / "negators.txt").read_text(encoding="utf-8").splitlines()
    return Lists({}, read_values(folder / "intensifiers.csv"), frozenset(negators))


def copied_from(lists: Lists) -> BuiltIn | None:
    """For entries that name no base: the built-in of whose scores they have more than half."""
    if len(lists.sentiment) >= FEWEST_SCORES:
        for each in map(installed, BUILT_IN):
            theirs = each.lists.sentiment
            if 2 * len(lists.sentiment.items() & theirs.items()) > len(theirs):
                return each
    return None


def same_terms_as(lists: Lists) -> BuiltIn | None:
    """For a file that names no base: the built-in with nearly the same terms, however scored."""
    if len(lists.sentiment) >= FEWEST_SCORES:
        for each in map(installed, BUILT_IN):
            shared = len(lists.sentiment.keys() & each.lists.sentiment.keys())
            if 2 * shared > len(each.lists.sentiment) and shared > 0.9 * len(lists.sentiment):
                return each
    return None
