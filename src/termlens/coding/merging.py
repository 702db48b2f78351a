"""Join two people's work on a codebook, and list where it conflicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from termlens.coding.answers import AnswerKeys
from termlens.coding.codeframe import (
    HASH_LENGTH,
    Book,
    Code,
    Codeframe,
    Decision,
    Example,
    gathered,
)
from termlens.coding.lineage import successors
from termlens.core.inputs import check_choice
from termlens.core.labels import label_key

ABOUT_ANSWER = "An answer's codes"

Side = Literal["ours", "theirs"]
Preference = Side | Mapping[str, Side] | None
Verdicts = dict[str, bool]
Names = dict[str, str | None]


@dataclass(frozen=True)
class Conflict:
    """Something that the two sides changed in different ways, in words for an analyst.

    ``key`` names it in ``prefer``. ``answer`` is the key of the answer, if it is about one.
    """

    key: str
    about: str
    ours: str
    theirs: str
    answer: str | None = None


def merge(
    base: Codeframe | None, ours: Book, theirs: Codeframe, prefer: Preference = None
) -> tuple[Book, list[Conflict]]:
    """Both sides' changes since ``base``, and every conflict, even if ``prefer`` settles it.

    With no ``base``, nothing counts as renamed, deleted or taken back. ``prefer`` is the side that
    wins, or a side for each conflict's key. Otherwise ours does, and a code in use is not deleted.
    """
    if not isinstance(theirs, Codeframe) or not isinstance(base, Codeframe | None):
        raise TypeError("Give codebooks to merge. Open a file with Codebook.read(path).")
    for side in prefer.values() if isinstance(prefer, Mapping) else [prefer or "ours"]:
        check_choice("prefer", side, ["ours", "theirs"])
    joiner = _Joiner(prefer)
    start, mine, other = joiner.aligned(base or Codeframe(), ours, theirs)
    if base is not None:
        multiple = other.multiple if mine.multiple == base.multiple else mine.multiple
    elif ours.codes:
        multiple = ours.multiple or any(len(way.yes) > 1 for way in theirs.decisions)
    else:
        multiple = ours.multiple and theirs.multiple
    codes = joiner.codes(start, mine, other)
    decisions = joiner.decisions(start, mine, other, multiple)
    return replace(ours, codes=codes, decisions=decisions, multiple=multiple), joiner.conflicts


def conflict_table(conflicts: list[Conflict], keys: AnswerKeys) -> pd.DataFrame:
    """A row for each conflict, by its key, with the text of the answer that it is about."""
    rows = [(each.key, each.about, each.ours, each.theirs) for each in conflicts]
    table = pd.DataFrame(rows, columns=["key", "about", "ours", "theirs"]).set_index("key")
    table.insert(1, "text", keys.texts([each.answer for each in conflicts]))
    return table


class _Joiner:
    def __init__(self, prefer: Preference) -> None:
        self.prefer = prefer
        self.conflicts: list[Conflict] = []

    def takes_theirs(self, conflict: Conflict, default: Side = "ours") -> bool:
        self.conflicts.append(conflict)
        side = self.prefer.get(conflict.key) if isinstance(self.prefer, Mapping) else self.prefer
        return (side or default) == "theirs"

    def aligned(self, base: Codeframe, ours: Codeframe, theirs: Codeframe) -> list[Codeframe]:
        """The three with each code under its final name, and without the codes that go."""
        sides = ours, theirs
        later = [successors(base, side) for side in sides]
        final = {name: self._name(name, base, sides, later) for name in base.names}
        for name in final:  # a code that joined another follows it
            final[name] = final.get(final[name] or "", final[name])
        renames: list[Names] = [{}, {}]
        for rename, names in zip(renames, later, strict=True):
            for name, now in names.items():
                if now is not None and (now == name or now not in final):
                    rename.setdefault(now, final[name])
        # Codes that both added, spelled alike but for case or spacing, are one.
        spelled = {label_key(name): name for name in ours.names if name not in theirs.names}
        for name in theirs.names:
            if name not in renames[1] and name not in ours.names:
                same = spelled.pop(label_key(name), name)
                renames[1][name] = renames[0].get(same) or same
        # A code that one side deleted and the other keeps counts as that other's addition.
        deleted = {name: None for names in later for name in names if names[name] is None}
        return [base.recoded(final | deleted), *map(Codeframe.recoded, sides, renames)]

    def _name(
        self, name: str, base: Codeframe, sides: tuple[Codeframe, Codeframe], later: list[Names]
    ) -> str | None:
        mine, other = later[0][name], later[1][name]
        if mine == other:
            return mine
        if mine is not None and other is not None:
            if name in (mine, other):
                return mine if other == name else other
            conflict = Conflict(f"name:{name}", f"The name of “{name}”", mine, other)
            return other if self.takes_theirs(conflict) else mine
        user = 0 if other is None else 1
        change = _change(base, name, sides[user], mine or other or name)
        if not change:
            return None
        said = (change, "Deleted") if user == 0 else ("Deleted", change)
        conflict = Conflict(f"code:{name}", f"The code “{name}”", *said)
        return other if self.takes_theirs(conflict, "theirs" if user else "ours") else mine

    def codes(self, base: Codeframe, ours: Codeframe, theirs: Codeframe) -> tuple[Code, ...]:
        start, mine, other = ({code.name: code for code in b.codes} for b in (base, ours, theirs))
        joined = other | mine
        for name in [name for name in mine if name in other]:
            for part in ("rule", "group", "description"):
                then, own, new = (
                    getattr(codes.get(name) or Code(name), part) for codes in (start, mine, other)
                )
                about = f"The {part} of “{name}”"
                conflict = Conflict(f"{part}:{name}", about, own or "None", new or "None")
                if new.strip() not in (then.strip(), own.strip()) and (
                    own.strip() == then.strip() or self.takes_theirs(conflict)
                ):
                    joined[name] = replace(joined[name], **{part: new})
            if mine[name].prototypes == (start.get(name) or Code(name)).prototypes:
                joined[name] = replace(joined[name], prototypes=other[name].prototypes)
            marks = mine[name].examples, other[name].examples
            examples = _joined_examples((start.get(name) or Code(name)).examples, *marks)
            joined[name] = replace(joined[name], examples=examples)
        order = other if list(mine) == list(start) else mine | other
        return tuple(joined[name] for name in dict.fromkeys([*order, *joined]))

    def decisions(
        self, base: Codeframe, ours: Codeframe, theirs: Codeframe, multiple: bool
    ) -> tuple[Decision, ...]:
        """Answers that the three decided in the same three ways are joined once."""
        books = base, ours, theirs
        ways = [
            {key: number for number, way in enumerate(book.decisions) for key in way.answers}
            for book in books
        ]
        groups: dict[tuple[int, ...], list[str]] = {}
        for key in sorted(ways[1].keys() | ways[2].keys()):
            text = key[-HASH_LENGTH:]  # a decision made with no id holds for every id
            numbers = tuple([way.get(key, way.get(text, -1)) for way in ways])
            groups.setdefault(numbers, []).append(key)
        verdicts = [[*(way.verdicts for way in book.decisions), {}] for book in books]
        decisions = []
        for numbers, keys in groups.items():
            then, mine, other = (each[at] for each, at in zip(verdicts, numbers, strict=True))
            if_ours, if_theirs = _outcomes(then, mine, other, multiple)
            taken = set()
            if if_ours != if_theirs:
                said = _coding(mine, if_theirs), _coding(other, if_ours)
                conflicts = (Conflict(f"answer:{k}", ABOUT_ANSWER, *said, k) for k in keys)
                taken = {each.answer for each in conflicts if self.takes_theirs(each)}
            decisions.append(Decision.of(if_ours, [key for key in keys if key not in taken]))
            decisions.append(Decision.of(if_theirs, [key for key in keys if key in taken]))
        return gathered(decisions)


def _change(base: Codeframe, name: str, side: Codeframe, new_name: str) -> str:
    """The work that a side has put into a code since ``base``, or nothing."""
    if given := len(side.given(new_name) - base.given(name)):
        return f"Given to {given:,} more answer{'s' * (given > 1)}"
    if new_name != name:
        return f"Renamed “{new_name}”"
    return "Edited" if side.code(name) != base.code(name) else ""


def _outcomes(
    base: Verdicts, ours: Verdicts, theirs: Verdicts, multiple: bool
) -> tuple[Verdicts, Verdicts]:
    """An answer's decision if our side wins its conflicts, and if theirs does."""

    def outcome(winner: Verdicts, loser: Verdicts) -> Verdicts:
        verdicts = {
            name: (loser if winner.get(name) == base.get(name) else winner).get(name)
            for name in {*winner, *loser}
        }
        return {name: verdict for name, verdict in verdicts.items() if verdict is not None}

    # With one code an answer, the codes that both sides changed it to cannot be added together.
    mine, other = _given(ours), _given(theirs)
    if not multiple and mine != other and _given(base) not in (mine, other):
        return ours, theirs
    return outcome(ours, theirs), outcome(theirs, ours)


def _coding(verdicts: Verdicts, rival: Verdicts) -> str:
    """The codes given, or else the refusals that the other side disputes."""
    if not verdicts:
        return "Not decided"
    refused = [f"not {name}" for name in sorted(_given(rival)) if verdicts.get(name) is False]
    return ", ".join(sorted(_given(verdicts)) or refused) or "No code"


def _given(verdicts: Verdicts) -> set[str]:
    return {name for name, given in verdicts.items() if given}


def _joined_examples(
    base: Sequence[Example], ours: Sequence[Example], theirs: Sequence[Example]
) -> tuple[Example, ...]:
    """What either added, less what either took back. Ours wins where both marked one passage."""
    gone = set(base) - (set(ours) & set(theirs))
    kept: dict[tuple[str, int], Example] = {}
    for each in (*ours, *theirs):
        if each not in gone:
            kept.setdefault((each.answer, each.passage), each)
    return tuple(kept.values())
