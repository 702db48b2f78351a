"""The language of a code's rule, read into a tree.

From the loosest binding to the tightest: ``or`` (or a comma), ``and``, ``not``, ``near``.
Words side by side are a phrase, quotes make operators plain words, and ``*`` is any letters.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from termlens.text.queries import (
    DEFAULT_DISTANCE,
    FARTHEST,
    QUOTES,
    And,
    Near,
    Node,
    Not,
    Or,
    Phrase,
    has_places,
)
from termlens.text.tokens import words_of

LONGEST_RULE = 20_000  # characters
DEEPEST_NESTING = 20
OPERATORS = ("and", "or", "not", "near")

_PIECE = re.compile(
    rf"(?P<quoted>[{QUOTES}][^{QUOTES}]*[{QUOTES}]?)|(?P<sign>[(),])"
    rf"|(?P<bare>(?:[^\s(),{QUOTES}]|(?<=\d),(?=\d))+)"
)


class RuleError(ValueError):
    """A rule that cannot be read. ``rule[start:end]`` is the part at fault."""

    def __init__(self, problem: str, start: int = 0, end: int = 0) -> None:
        super().__init__(problem)
        self.problem, self.start, self.end = problem, start, end

    def __str__(self) -> str:
        return f"The rule stops making sense at character {self.start + 1}. {self.problem}"


class _Piece(NamedTuple):
    kind: str  # an operator, a bracket, "bare", "quoted" or "end"
    text: str
    start: int

    def fault(self, problem: str) -> RuleError:
        return RuleError(problem, self.start, self.start + len(self.text))


@lru_cache(maxsize=1024)
def parse(rule: str) -> Node:
    """The tree of a rule. A blank rule is an empty ``Or``, which matches nothing."""
    if len(rule) > LONGEST_RULE:
        raise RuleError(
            f"A rule may have {LONGEST_RULE:,} characters, and this one has {len(rule):,}. "
            "Shorten it with *, or split the code in two.",
            LONGEST_RULE,
            len(rule),
        )
    return _Parser(rule).whole() if rule.strip() else Or(())


def quote(phrase: str) -> str:
    """A word or phrase, written so that a rule reads it literally."""
    plain = re.fullmatch(r"[\w'*-]+·?", phrase) and phrase.lower() not in OPERATORS
    return phrase if plain else '"' + re.sub(f"[{QUOTES}]", " ", phrase) + '"'


def _read_piece(match: re.Match[str]) -> _Piece:
    text, kind = match[0], match.lastgroup or ""
    if kind == "sign":
        kind = "or" if text == "," else text
    elif kind == "bare" and (text.lower() in OPERATORS or text.lower().startswith("near/")):
        kind = text.lower().partition("/")[0]
    piece = _Piece(kind, text, match.start())
    if kind == "quoted" and (len(text) < 2 or text[-1] not in QUOTES):
        raise piece.fault('This quotation is never closed. Add a " after it.')
    if kind in ("bare", "quoted") and "*" not in text and not words_of(text.strip(QUOTES), "en"):
        raise piece.fault(f"{text:.40} is not a word. Join words with and, or, not or near.")
    return piece


class _Parser:
    def __init__(self, rule: str) -> None:
        ahead = [*map(_read_piece, _PIECE.finditer(rule)), _Piece("end", "", len(rule))]
        self.ahead = ahead[::-1]
        self.last = self.ahead[-1]

    @property
    def next(self) -> _Piece:
        return self.ahead[-1]

    def take(self, *kinds: str) -> bool:
        if found := self.next.kind in kinds:
            self.last = self.ahead.pop()
        return found

    def deeper(self, depth: int) -> int:
        if depth >= DEEPEST_NESTING:
            raise self.last.fault(
                f"A rule may nest {DEEPEST_NESTING} levels deep. Simplify it, or split the code."
            )
        return depth + 1

    def whole(self) -> Node:
        node = self.either(0)
        if self.next.kind == ")":
            raise self.next.fault("This ) closes nothing. Remove it, or add a ( before it.")
        return node

    def either(self, depth: int) -> Node:
        parts = [self.both(depth)]
        while self.take("or"):
            parts.append(self.both(depth))
        if self.next.kind not in (")", "end"):
            raise self.next.fault(f"Put and, or, not or near before {self.next.text:.40}.")
        return parts[0] if len(parts) == 1 else Or(tuple(parts))

    def both(self, depth: int) -> Node:
        parts = [self.negated(depth)]
        while self.take("and") or self.next.kind == "not":
            parts.append(self.negated(depth))
        return parts[0] if len(parts) == 1 else And(tuple(parts))

    def negated(self, depth: int) -> Node:
        return Not(self.negated(self.deeper(depth))) if self.take("not") else self.near(depth)

    def near(self, depth: int) -> Node:
        node = self.single(depth)
        while self.take("near"):
            operator, depth = self.last, self.deeper(depth)
            node = Near(node, self.single(depth), _distance(operator))
            if not (has_places(node.left) and has_places(node.right)):
                raise operator.fault(
                    "near joins words, phrases, or lists of them with or. "
                    "Move and or not outside the brackets."
                )
        return node

    def single(self, depth: int) -> Node:
        if self.take("("):
            opening = self.last
            node = self.either(self.deeper(depth))
            if not self.take(")"):
                raise opening.fault("This ( is never closed. Add a ) after it.")
            return node
        if self.take("quoted"):
            return Phrase(self.last.text[1:-1], exact=True)
        words = []
        while self.take("bare"):
            words.append(self.last.text)
        if words:
            return Phrase(" ".join(words))
        at_end = self.next.kind == "end"
        piece = self.last if at_end else self.next
        literal = f' To find the word itself, write "{piece.text}".' if piece.text.isalpha() else ""
        side = "after" if at_end else "before"
        raise piece.fault(f"A word or phrase is missing {side} {piece.text:.40}.{literal}")


def _distance(operator: _Piece) -> int:
    _, slash, number = operator.text.partition("/")
    if not slash:
        return DEFAULT_DISTANCE
    if not re.fullmatch("[0-9]{1,4}", number) or not 1 <= int(number) <= FARTHEST:
        raise operator.fault(f"Give a distance from 1 to {FARTHEST:,} words, as in near/3.")
    return int(number)
