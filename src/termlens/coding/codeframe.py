"""Named codes, their rules, and the decisions that people have made about single answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from termlens.coding.syntax import RuleError, parse
from termlens.core.inputs import check_choice

MOST_CODES = 500
LONGEST_NAME = 200
SEPARATOR = "|"  # between the codes of one answer, in a column of text


@dataclass(frozen=True)
class Code:
    """A category of answer. With a blank ``rule``, only people and the model give it.

    ``description`` says in plain words what belongs under the code.
    """

    name: str
    rule: str = ""
    group: str = ""
    description: str = ""

    def __post_init__(self) -> None:
        for part in ("name", "rule", "group", "description"):
            if not isinstance(value := getattr(self, part), str):
                raise TypeError(f"A code's {part} is {value!r:.80}; give a string.")
            object.__setattr__(self, part, str(value if part == "rule" else value.strip()))
        for part, value in (("name", self.name), ("group", self.group or self.name)):
            if not 0 < len(value) <= LONGEST_NAME or SEPARATOR in value:
                raise ValueError(
                    f"A code's {part} is {value!r:.80}; give 1 to {LONGEST_NAME} characters, "
                    f"without {SEPARATOR}, which separates the codes of one answer."
                )
        try:
            parse(self.rule)
        except RuleError as error:
            problem = f"{error.problem} (The code is {self.name!r}.)"
            raise RuleError(problem, error.start, error.end) from None

    @classmethod
    def named(cls, text: str, rule: str) -> Self:
        """A code named after any text, such as a topic's label."""
        return cls(text.replace(SEPARATOR, "/").replace("·", "")[:LONGEST_NAME], rule)


@dataclass(frozen=True)
class Decision:
    """The codes that a person gave and refused, and the keys of all answers decided that way."""

    yes: tuple[str, ...]
    no: tuple[str, ...]
    answers: tuple[str, ...]


@dataclass(frozen=True, init=False, repr=False)
class Codeframe:
    """A codebook's contents and the edits to them. ``Codebook`` adds what needs texts or files."""

    codes: tuple[Code, ...] = ()
    decisions: tuple[Decision, ...] = ()
    multiple: bool = True

    def __init__(
        self,
        codes: Mapping[str, Any] | Iterable[Code | str] = (),
        decisions: Iterable[Decision] = (),
        multiple: bool = True,
    ) -> None:
        object.__setattr__(self, "codes", tuple(_read_codes(codes)))
        object.__setattr__(self, "decisions", tuple(decisions))
        object.__setattr__(self, "multiple", multiple)
        self.__post_init__()

    def __post_init__(self) -> None:
        check_choice("multiple", self.multiple, [True, False])
        if len(self.codes) > MOST_CODES:
            raise ValueError(
                f"There are {len(self.codes):,} codes, and a codebook holds {MOST_CODES} at most. "
                "Merge the rare ones."
            )
        known = set(self.names)
        if len(known) < len(self.codes):
            twice = next(name for name in self.names if self.names.count(name) > 1)
            raise ValueError(f"There is already a code named {twice!r}. Choose another name.")
        for decision in self.decisions:
            if not isinstance(decision, Decision):
                raise TypeError(f"decisions holds {decision!r:.80}; use with_decisions instead.")
            for name in {*decision.yes, *decision.no} - known:
                self.code(name)

    def __repr__(self) -> str:
        decided = sum(len(decision.answers) for decision in self.decisions)
        return f"<Codebook: {len(self.codes)} codes, {decided:,} answers coded by hand>"

    @property
    def names(self) -> list[str]:
        return [code.name for code in self.codes]

    def code(self, name: str) -> Code:
        for code in self.codes:
            if code.name == name:
                return code
        raise ValueError(
            f"There is no code named {name!r:.80}. Add it, or choose from {self.names!r:.300}."
        )

    def with_code(
        self,
        name: str,
        rule: str | None = None,
        group: str | None = None,
        description: str | None = None,
    ) -> Self:
        """Add a code, or change the rule, group or description of the one with that name."""
        parts = {"rule": rule, "group": group, "description": description}
        blank = Code(name)
        codes = {code.name: code for code in self.codes}
        given = {part: value for part, value in parts.items() if value is not None}
        codes[blank.name] = replace(codes.get(blank.name, blank), **given)
        return replace(self, codes=tuple(codes.values()))

    def renamed(self, name: str, new_name: str) -> Self:
        old = self.code(name)
        new = replace(old, name=new_name)
        codes = [new if code is old else code for code in self.codes]
        return self._recoded(codes, lambda each: new.name if each == name else each)

    def without(self, name: str) -> Self:
        """Remove a code, and the decisions about it."""
        old = self.code(name)
        codes = [code for code in self.codes if code is not old]
        return self._recoded(codes, lambda each: None if each == name else each)

    def _recoded(self, codes: list[Code], rename: Callable[[str], str | None]) -> Self:
        def kept(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(filter(None, map(rename, names)))

        decisions = [Decision(kept(old.yes), kept(old.no), old.answers) for old in self.decisions]
        return replace(self, codes=tuple(codes), decisions=_gathered(decisions))

    def decide(self, answers: Iterable[str], choices: Mapping[str, bool | None]) -> Self:
        """Give (True), refuse (False) or take back (None) some codes on the answers with some keys.

        Earlier decisions about other codes stand. ``answer_keys`` makes the keys.
        """
        given = {name for name, choice in choices.items() if choice}
        refused = {name for name, choice in choices.items() if choice is not None} - given
        if given and not self.multiple:
            refused = set(self.names) - given

        def changed(yes: tuple[str, ...], no: tuple[str, ...], keys: Iterable[str]) -> Decision:
            still_yes = {*yes} - {*choices} - refused
            return Decision((*still_yes, *given), (*{*no} - {*choices} | refused,), (*keys,))

        chosen = {answers} if isinstance(answers, str) else set(answers)
        decisions = []
        for old in self.decisions:
            if moved := chosen.intersection(old.answers):
                chosen -= moved
                decisions.append(changed(old.yes, old.no, sorted(moved)))
                old = replace(old, answers=tuple(key for key in old.answers if key not in moved))
            decisions.append(old)
        decisions.append(changed((), (), sorted(chosen)))
        return replace(self, decisions=_gathered(decisions))

    def overruled(self, decisions: Iterable[Decision]) -> Self:
        """With some decisions in place of all that was decided about the same answers."""
        added = list(decisions)
        taken = {key for decision in added for key in decision.answers}
        kept = [
            replace(old, answers=tuple(key for key in old.answers if key not in taken))
            for old in self.decisions
        ]
        return replace(self, decisions=_gathered([*kept, *added]))


Book = TypeVar("Book", bound=Codeframe)


def _read_codes(codes: object, group: str = "") -> Iterator[Code]:
    if isinstance(codes, Mapping):
        for name, rule in codes.items():
            if isinstance(rule, Mapping) and not group:
                yield from _read_codes(rule, name)
            else:
                yield Code(name, "" if rule is None else rule, group)
    elif isinstance(codes, Iterable) and not isinstance(codes, str | bytes):
        yield from (code if isinstance(code, Code) else Code(code) for code in codes)
    else:
        raise TypeError(
            f"codes is {codes!r:.80}; give names and rules, as in {{'Price': 'price or cost*'}}. "
            "Open a file with Codebook.read(path)."
        )


def _gathered(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    """One entry for each way of deciding, in a fixed order, so that equal work compares equal."""
    ways: dict[tuple[tuple[str, ...], tuple[str, ...]], list[tuple[str, ...]]] = {}
    for decision in decisions:
        if decision.answers and (decision.yes or decision.no):
            way = tuple(sorted(decision.yes)), tuple(sorted(decision.no))
            ways.setdefault(way, []).append(decision.answers)
    return tuple(
        Decision(yes, no, lists[0] if len(lists) == 1 else tuple(sorted(set().union(*lists))))
        for (yes, no), lists in sorted(ways.items())
    )
