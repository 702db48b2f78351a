"""What importing a file would do to the lexicon, to be shown before it is done."""

from dataclasses import dataclass

from termlens.core.wording import signed
from termlens.engine.state import State
from termlens.sentiment.formats import FORMATS, LexiconFile, some
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.scales import OUR_SCALE, UNGRADED_SCORE, Scale
from termlens.sentiment.wildcards import is_stem

SHOWN_TERMS = 6


@dataclass(frozen=True)
class ImportPreview:
    summary: str
    scale: Scale | None  # none if there is no scale to choose
    terms: list[tuple[str, float]]  # the first, with their scores as they would be
    notes: list[str]
    doubts: list[str]
    replacing: str  # what each of the two ways to import would do
    adding: str


def imported(state: State, file: LexiconFile, add: bool) -> Lexicon:
    start = state.lexicon.with_usual_modifiers(state.language) if add else Lexicon()
    return start.with_file(file)


def summary(file: LexiconFile) -> str:
    return f"Read {_count(len(file.lists), 'term')} as {FORMATS[file.format]}."


def preview(state: State, file: LexiconFile) -> ImportPreview:
    old, alone, added = state.lexicon, imported(state, file, False), imported(state, file, True)
    changed = old.lists.differing(added.lists) & file.lists.terms
    rescored = len(changed & old.terms)
    own = len(old.changes) + len(old.removed)
    lost = f", including your {_count(own, 'change')}" if own and old.base else ""
    return ImportPreview(
        summary(file),
        None if file.is_complete else file.scale,
        [each for each in file.lists.sentiment.items() if each[0] in alone.sentiment][:SHOWN_TERMS],
        _notes(file, alone),
        list(file.doubts),
        f"Takes the place of the {_count(len(old), 'term')} in use{lost}.",
        f"Adds {_count(len(changed) - rescored, 'term')} and changes {rescored:,}.",
    )


def _notes(file: LexiconFile, lexicon: Lexicon) -> list[str]:
    notes = []
    if file.scale is None:
        notes.append(
            f"Positive words score {signed(UNGRADED_SCORE)}, and negative ones the opposite."
        )
    elif file.scale != OUR_SCALE:
        notes.append("Scores are stretched to run from −100 to +100.")
    if stems := sum(map(is_stem, file.lists.sentiment)):
        notes.append(f"A final * stands for any ending, in {_count(stems, 'term')}.")
    if not lexicon.with_usual_modifiers(file.language).negators:
        notes.append("No negators are built in for this language. Add some under Negators.")
    elif not file.is_complete:
        kept = [f"“{term}”" for term in file.lists.sentiment if term in lexicon.negators]
        unscored = f" These stay negators, and get no score: {some(kept)}." if kept else ""
        notes.append(f"The usual negators and intensifiers go on working.{unscored}")
    return notes


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
