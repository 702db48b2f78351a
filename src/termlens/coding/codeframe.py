"""Named codes, their rules, and the decisions that people have made about single answers."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from termlens.coding.prototypes import Prototype
from termlens.coding.syntax import RuleError, parse
from termlens.core.inputs import check_choice
from termlens.core.wording import counted

MOST_CODES = 500
LONGEST_NAME = 200
MOST_SHOWN, SHOWN_WIDTH = 30, 80  # the codes that a codebook's repr lists, and their length
SEPARATOR = "|"  # between the codes of one answer, in a column of text
HASH_LENGTH = 16  # the characters at the end of an answer's key that stand for its text

Choices = Mapping[str, bool | None]  # by code: given, refused or left undecided


@dataclass(frozen=True)
class Example:
    """A person's word on one passage: the hash of its answer's text, and its place in that."""

    answer: str
    passage: int
    applies: bool

    def __post_init__(self) -> None:
        if not 0 <= self.passage < 2**31:
            raise ValueError(f"An example's passage is {self.passage!r:.80}; count from 0.")


@dataclass(frozen=True)
class Code:
    """A category of answer, as ``Codebook.codes`` holds them.

    Parameters
    ----------
    name : str
        Up to 200 characters, without ``|``.
    rule : str, optional
        Which answers get the code. With none, only people and models give it. Rules read the
        words as written, in any case; ``near`` binds tightest, then ``not``, ``and`` and
        ``or``, and brackets override that.

        - ``price``, ``customer service``: that word; those words in a row.
        - ``cost*``, ``delay·``: any letters in place of ``*``; any word with that stem.
        - ``price or cost``, ``price, cost``: either.
        - ``price and high``, ``price not cheap``: both; the first without the second.
        - ``price near high``, ``price near/2 high``: at most 5, or 2, places apart.
        - ``"not happy"``: quotes make ``and``, ``or``, ``not`` and ``near`` plain words.
    group : str, optional
        The net that the code belongs to.
    description : str, optional
        What belongs under it, in plain words. ``meaning`` learns from this.
    prototypes : tuple, optional
        Internal: from ``propose_codebook``, by which a code finds its theme again.
    examples : tuple, optional
        Internal: from ``Codebook.with_example``.

    Examples
    --------
    >>> from termlens import Code, Codebook
    >>> code = Code("Price", "price near/2 high or overpriced", group="Money")
    >>> Codebook([code]).apply(["The price is high", "A fair price"])
       Price
    0      1
    1      0
    """

    name: str
    rule: str = ""
    group: str = ""
    description: str = ""
    prototypes: tuple[Prototype, ...] = field(default=(), repr=False)
    examples: tuple[Example, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "prototypes", tuple(self.prototypes))
        object.__setattr__(self, "examples", tuple(self.examples))
        if not all(isinstance(each, Example) for each in self.examples):
            raise TypeError("A code's examples come from with_example; leave them out.")
        if not all(isinstance(each, Prototype) for each in self.prototypes):
            raise TypeError("A code's prototypes come from propose_codebook; leave them out.")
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
        """Make a code that is named after any text, such as a topic's label.

        Parameters
        ----------
        text : str
            It is cut to 200 characters, ``|`` becomes ``/``, and the dots of merged terms go.
        rule : str
            Which answers get the code.

        Returns
        -------
        Code
            With no group or description.

        Examples
        --------
        >>> from termlens import Code
        >>> Code.named("fee·, charge·", "fee· or charge·")
        Code(name='fee, charge', rule='fee· or charge·', group='', description='')
        """
        return cls(text.replace(SEPARATOR, "/").replace("·", "")[:LONGEST_NAME], rule)


@dataclass(frozen=True)
class Decision:
    """One way in which people decided, and the answers that were decided so.

    ``Codebook.decisions`` holds them. ``Codebook.decide`` and ``Codebook.with_decisions`` make
    them.

    Parameters
    ----------
    yes : tuple of str
        The codes given.
    no : tuple of str
        The codes refused.
    answers : tuple of str
        The answers' keys, from ``answer_keys``.

    Examples
    --------
    >>> from termlens import Codebook, answer_keys
    >>> Codebook(["Price"]).decide(answer_keys(["Too dear"]), {"Price": True}).decisions
    (<Decision: yes=('Price',), no=(), on 1 answer>,)
    """

    yes: tuple[str, ...]
    no: tuple[str, ...]
    answers: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"<Decision: yes={self.yes}, no={self.no}, on {counted(len(self.answers), 'answer')}>"
        )

    @staticmethod
    def of(choices: Choices, answers: Iterable[str]) -> Decision:
        """Make a decision from a choice for each code.

        Parameters
        ----------
        choices : dict of str to bool or None
            True gives a code, False refuses it, and None leaves it undecided.
        answers : list of str
            The answers' keys, from ``answer_keys``.

        Returns
        -------
        Decision
            For the ``decisions`` of a ``Codebook``.

        Examples
        --------
        >>> from termlens import Decision, answer_keys
        >>> Decision.of({"Price": True, "Staff": False, "App": None}, answer_keys(["Too dear"]))
        <Decision: yes=('Price',), no=('Staff',), on 1 answer>
        """
        yes = [name for name, choice in choices.items() if choice]
        no = [name for name, choice in choices.items() if choice is not None and not choice]
        return Decision(tuple(yes), tuple(no), tuple(answers))

    @property
    def verdicts(self) -> dict[str, bool]:
        """The decision, code by code.

        Returns
        -------
        dict of str to bool
            True for each code given, and False for each refused.

        Examples
        --------
        >>> from termlens import Decision
        >>> Decision(yes=("Price",), no=("Staff",), answers=()).verdicts
        {'Staff': False, 'Price': True}
        """
        return dict.fromkeys(self.no, False) | dict.fromkeys(self.yes, True)

    def without(self, keys: Set[str]) -> Decision:
        """Take some answers out of the decision.

        Parameters
        ----------
        keys : set of str
            Their keys.

        Returns
        -------
        Decision
            A copy for the other answers.

        Examples
        --------
        >>> from termlens import Decision, answer_keys
        >>> keys = answer_keys(["Too dear", "Overpriced"])
        >>> Decision.of({"Price": True}, keys).without({keys[0]})
        <Decision: yes=('Price',), no=(), on 1 answer>
        """
        return replace(self, answers=tuple(key for key in self.answers if key not in keys))


@dataclass(frozen=True, init=False, repr=False)
class Codeframe:
    """A codebook's contents and the edits to them. ``Codebook`` adds what needs texts or files."""

    codes: tuple[Code, ...] = ()
    decisions: tuple[Decision, ...] = ()
    multiple: bool = True

    def __init__(
        self,
        codes: Mapping[str, str | Mapping[str, str | None] | None] | Iterable[Code | str] = (),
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
        lines = [
            f"<Codebook: {counted(len(self.codes), 'code')}, "
            f"{counted(decided, 'answer')} coded by hand>"
        ]
        for code in self.codes[:MOST_SHOWN]:
            name = " / ".join(filter(None, [code.group, code.name]))
            line = ": ".join(filter(None, [name, code.rule.strip() or code.description]))
            lines.append(textwrap.shorten(line, SHOWN_WIDTH, placeholder=" …"))
        if len(self.codes) > MOST_SHOWN:
            lines.append(f"and {len(self.codes) - MOST_SHOWN} more in .codes")
        return "\n".join(lines)

    @property
    def names(self) -> list[str]:
        """The codes' names.

        Returns
        -------
        list of str
            In the codebook's order.

        Examples
        --------
        >>> from termlens import Codebook
        >>> Codebook({"Price": "cost*", "Service": {"Staff": "rude", "Speed": "slow"}}).names
        ['Price', 'Staff', 'Speed']
        """
        return [code.name for code in self.codes]

    def code(self, name: str) -> Code:
        """Look up a code.

        Parameters
        ----------
        name : str
            Its exact name. An unknown one raises ValueError.

        Returns
        -------
        Code
            With its rule, group and description.

        Examples
        --------
        >>> from termlens import Codebook
        >>> Codebook({"Service": {"Staff": "rude"}}).code("Staff")
        Code(name='Staff', rule='rude', group='Service', description='')
        """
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
        """Add a code, or change the one with that name.

        Parameters
        ----------
        name : str
            The code.
        rule : str, optional
            Which answers get it; ``help(Code)`` has the syntax. None leaves it as it is.
        group : str, optional
            Its net. None leaves it as it is.
        description : str, optional
            What belongs under it, in plain words. None leaves it as it is.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook
        >>> Codebook({"Price": "cost*"}).with_code("Price", group="Money").codes
        (Code(name='Price', rule='cost*', group='Money', description=''),)
        """
        parts = {"rule": rule, "group": group, "description": description}
        blank = Code(name)
        codes = {code.name: code for code in self.codes}
        given: dict[str, Any] = {part: value for part, value in parts.items() if value is not None}
        codes[blank.name] = replace(codes.get(blank.name, blank), **given)
        return replace(self, codes=tuple(codes.values()))

    def renamed(self, name: str, new_name: str) -> Self:
        """Rename a code, keeping the decisions about it.

        Parameters
        ----------
        name : str
            The code.
        new_name : str
            A name that no other code has. ``combine`` makes two codes one.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook
        >>> Codebook(["Price", "Staff"]).renamed("Price", "Value").names
        ['Value', 'Staff']
        """
        new_name = replace(self.code(name), name=new_name).name
        if new_name != name and new_name in self.names:
            raise ValueError(
                f"There is already a code named {new_name!r}. Choose another name, or combine them."
            )
        return self.recoded({name: new_name})

    def without(self, name: str) -> Self:
        """Remove a code, and the decisions about it.

        Parameters
        ----------
        name : str
            The code.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook
        >>> Codebook(["Price", "Staff"]).without("Price").names
        ['Staff']
        """
        return self.recoded({self.code(name).name: None})

    def given(self, name: str) -> set[str]:
        """Find the answers that a person gave a code.

        Parameters
        ----------
        name : str
            The code.

        Returns
        -------
        set of str
            Their keys, as from ``answer_keys``.

        Examples
        --------
        >>> from termlens import Codebook, answer_keys
        >>> keys = answer_keys(["Too dear", "Low price, rude staff"])
        >>> codebook = Codebook(["Price"]).decide(keys[:1], {"Price": True})
        >>> codebook = codebook.decide(keys[1:], {"Price": False})
        >>> [key in codebook.given("Price") for key in keys]
        [True, False]
        """
        return {key for way in self.decisions if name in way.yes for key in way.answers}

    def n_decisions(self, name: str) -> int:
        """Count the answers on which a person gave or refused a code.

        Parameters
        ----------
        name : str
            The code.

        Returns
        -------
        int
            Answers that share a key count once.

        Examples
        --------
        >>> from termlens import Codebook, answer_keys
        >>> keys = answer_keys(["Too dear", "Low price, rude staff"])
        >>> codebook = Codebook(["Price"]).decide(keys[:1], {"Price": True})
        >>> codebook = codebook.decide(keys[1:], {"Price": False})
        >>> codebook.n_decisions("Price")
        2
        """
        return sum(len(way.answers) for way in self.decisions if name in way.yes or name in way.no)

    def recoded(self, new_names: Mapping[str, str | None]) -> Self:
        """Rename, combine and remove several codes at once.

        A combined code is given wherever a part was, and otherwise refused where a part was.
        Refusing a part that has no rule does not count against the rule of another.

        Parameters
        ----------
        new_names : dict of str to str or None
            ``{old: new}``. None removes a code, and codes that come to share a name become one.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook
        >>> codebook = Codebook({"Fees": "fee*", "Price": "price", "Other": ""})
        >>> codebook.recoded({"Fees": "Money", "Price": "Money", "Other": None}).codes
        (Code(name='Money', rule='fee* or price', group='', description=''),)
        """
        if all(new_names.get(name, name) == name for name in self.names):
            return self
        parts: dict[str, list[Code]] = {}
        for code in self.codes:
            if (name := new_names.get(code.name, code.name)) is not None:
                parts.setdefault(name, []).append(code)
        decisions = []
        for old in self.decisions:
            given, refused = set(old.yes), set(old.no)
            verdicts: dict[str, bool] = {}
            for name, codes in parts.items():
                if any(code.name in given for code in codes):
                    verdicts[name] = True
                elif any(code.name in refused for code in _with_rules(codes) or codes):
                    verdicts[name] = False
            decisions.append(Decision.of(verdicts, old.answers))
        codes = [_combined(name, each) for name, each in parts.items()]
        return replace(self, codes=tuple(codes), decisions=gathered(decisions))

    def decide(self, answers: Iterable[str], choices: Choices) -> Self:
        """Give, refuse or take back some codes on some answers, as a person does.

        Parameters
        ----------
        answers : list of str
            The answers' keys, from ``answer_keys``.
        choices : dict of str to bool or None
            By code: True gives it, False refuses it, and None takes the decision back.
            Decisions about other codes stand.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook, answer_keys
        >>> answers = ["Too dear", "Priceless, at any price"]
        >>> dear, priceless = answer_keys(answers)
        >>> codebook = Codebook({"Price": "price"}).decide([dear], {"Price": True})
        >>> codebook.decide([priceless], {"Price": False}).apply(answers)
           Price
        0      1
        1      0
        """
        return self.decide_each([([answers] if isinstance(answers, str) else answers, choices)])

    def decide_each(self, edits: Sequence[tuple[Iterable[str], Choices]]) -> Self:
        """Make several calls of ``decide`` on different answers, in one pass.

        Parameters
        ----------
        edits : list of (list of str, dict)
            The ``answers`` and ``choices`` of each call.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook, answer_keys
        >>> dear, rude = answer_keys(["Too dear", "Rude"])
        >>> edits = [([dear], {"Price": True}), ([rude], {"Staff": True})]
        >>> Codebook(["Price", "Staff"]).decide_each(edits).apply(["Too dear", "Rude"])
           Price  Staff
        0      1      0
        1      0      1
        """
        edit_of = {key: number for number, (keys, _) in enumerate(edits) for key in keys}
        decisions: list[Decision] = []

        def change(verdicts: dict[str, bool], keys: Iterable[str]) -> None:
            by_edit: dict[int, list[str]] = {}
            for key in sorted(keys):
                by_edit.setdefault(edit_of.pop(key), []).append(key)
            for number, answers in by_edit.items():
                choices = edits[number][1]
                alone = any(choices.values()) and not self.multiple
                before = dict.fromkeys(self.names, False) if alone else verdicts
                decisions.append(Decision.of({**before, **choices}, answers))

        for old in self.decisions:
            if moved := edit_of.keys() & old.answers:
                change(old.verdicts, moved)
                old = old.without(moved)
            decisions.append(old)
        change({}, edit_of)
        return replace(self, decisions=gathered(decisions))

    def overruled(self, decisions: Iterable[Decision]) -> Self:
        """Put some decisions in place of all that was decided about the same answers.

        Parameters
        ----------
        decisions : list of Decision
            Such as another codebook's ``decisions``.

        Returns
        -------
        Codebook
            An edited copy.

        Examples
        --------
        >>> from termlens import Codebook, Decision, answer_keys
        >>> keys = answer_keys(["Too dear"])
        >>> codebook = Codebook(["Price", "Staff"]).decide(keys, {"Staff": True})
        >>> codebook.overruled([Decision.of({"Price": True}, keys)]).decisions
        (<Decision: yes=('Price',), no=(), on 1 answer>,)
        """
        added = list(decisions)
        taken = {key for decision in added for key in decision.answers}
        rest = [old.without(taken) for old in self.decisions]
        return replace(self, decisions=gathered([*rest, *added]))


Book = TypeVar("Book", bound=Codeframe)


def _with_rules(codes: list[Code]) -> list[Code]:
    return [code for code in codes if code.rule.strip()]


def _combined(name: str, codes: list[Code]) -> Code:
    """``or`` binds loosest, so the rules need no brackets."""
    groups = [code.group for code in sorted(codes, key=lambda code: code.name != name)]
    rules = dict.fromkeys(code.rule for code in _with_rules(codes))
    descriptions = dict.fromkeys(code.description for code in codes if code.description)
    prototypes = dict.fromkeys(each for code in codes for each in code.prototypes)
    group = next(filter(None, groups), "")
    marks = sorted((each for code in codes for each in code.examples), key=lambda e: e.applies)
    examples = {(each.answer, each.passage): each for each in marks}  # an example of a part wins
    rule, description = " or ".join(rules), "; ".join(descriptions)
    kept = codes[0].examples if len(codes) == 1 else tuple(examples.values())
    return Code(name, rule, group, description, tuple(prototypes), kept)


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


def gathered(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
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
