"""Edits of the lexicon and of the sentiment settings."""

from dataclasses import replace
from typing import Any, Literal

from termlens.analyses.sentiment.filters import signed
from termlens.engine.state import State
from termlens.sentiment.lexicon import Lexicon

ListName = Literal["sentiment", "intensifier", "negator"]


def with_settings(state: State, **changes: Any) -> State:
    return replace(state, sentiment=replace(state.sentiment, **changes))


def with_entries(
    lexicon: Lexicon, terms: list[str], name: ListName | None, value: float | None
) -> Lexicon:
    """The terms put in one list, or with no ``name`` removed."""
    if name is None:
        return lexicon.without(terms)
    if name == "negator":
        return lexicon.with_negators(terms)
    if value is None:
        raise ValueError(f"Give a {'score' if name == 'sentiment' else 'factor'} for the term.")
    values = dict.fromkeys(terms, value)
    if name == "sentiment":
        return lexicon.with_sentiment(values)
    return lexicon.with_intensifiers(values)


def describe_entries(terms: list[str], name: ListName | None, value: float | None) -> str:
    """What ``with_entries`` does, for the history."""
    one = len(terms) == 1
    subject = f"“{terms[0][:60]}”" if one else f"{len(terms):,} terms"
    if name == "sentiment":
        return f"{subject} now {'scores' if one else 'score'} {signed(value or 0)}"
    if name == "intensifier":
        return f"{subject} now {'intensifies' if one else 'intensify'} × {value or 0:g}"
    if name == "negator":
        return f"{subject} {'is now a negator' if one else 'are now negators'}"
    return f"{subject} removed from the lexicon"


def restored(lexicon: Lexicon, terms: list[str]) -> Lexicon:
    """The terms as the built-in lexicon has them, or gone if it lacks them."""
    base = Lexicon.builtin(lexicon.base) if lexicon.base else Lexicon()
    wanted = {term: entry for term in terms if (entry := base.entry(term))}

    def values(name: str) -> dict[str, float]:
        return {term: value or 0 for term, (kind, value) in wanted.items() if kind == name}

    scored = lexicon.without(terms).with_sentiment(values("sentiment"))
    return scored.with_intensifiers(values("intensifier")).with_negators(values("negator"))


def rebased(lexicon: Lexicon, base: str | None) -> Lexicon:
    """The user's own changes, on another built-in lexicon or on none."""
    return Lexicon.from_edits(replace(lexicon.edits(), base=base))
