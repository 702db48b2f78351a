"""Edits of the lexicon and of the sentiment settings."""

from collections.abc import Iterable
from typing import Any, Literal

from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.core.wording import signed
from termlens.engine.state import State
from termlens.sentiment.built_ins import BUILT_IN
from termlens.sentiment.forms import runs_of
from termlens.sentiment.lexicon import Lexicon, unedited
from termlens.sentiment.lists import checked_terms
from termlens.text.languages import name_of

ListName = Literal["sentiment", "intensifier", "negator"]


def with_settings(state: State, **changes: Any) -> State:
    return SENTIMENT.update(state, **changes)


def base_choices() -> list[tuple[str, str]]:
    """Each built-in lexicon's name, and its title on screen."""
    return [
        (name, f"{'General' if name == spoken else name.title()} ({name_of(spoken)})")
        for name, spoken in BUILT_IN.items()
    ]


def with_entries(
    lexicon: Lexicon, terms: list[str], name: ListName, value: float | None
) -> Lexicon:
    """The terms put in one list."""
    if name == "negator":
        return lexicon.with_negators(terms)
    if value is None:
        raise ValueError(f"Give a {'score' if name == 'sentiment' else 'factor'} for the term.")
    values = dict.fromkeys(terms, value)
    if name == "sentiment":
        return lexicon.with_sentiment(values)
    return lexicon.with_intensifiers(values)


def check_unbroken(terms: Iterable[str], lexicon: Lexicon, language: str) -> None:
    """Refuse a new term that could never be found, since no entry is matched across punctuation."""
    for term in terms:
        if term not in lexicon and len(runs := runs_of(term, language)) > 1:
            parts = " and ".join(f"“{' '.join(run)}”" for run in runs)
            raise ValueError(f"A term cannot run across punctuation. Add {parts} separately.")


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
    folded = checked_terms("terms", terms)
    return lexicon.edited(unedited(lexicon.origin).lists.only(folded), folded)
