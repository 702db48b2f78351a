"""What is typed in the search box, read into a tree.

It is read at each keystroke, so nothing is an error: what is unfinished is closed or left out.
From the loosest binding to the tightest: OR, AND (or a space), NOT, NEAR.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from termlens.text.cleaning import MERGED
from termlens.text.merges import Words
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

DEEPEST = 20  # brackets past this depth are ignored

_PIECE = re.compile(
    rf"""(?P<not>(?<![^\s(])[-\u2212\u2013!](?=[^\W\d_]|[(*'{QUOTES}]|\d+[^\W\d]))
    |[{QUOTES}](?P<quoted>[^{QUOTES}]*)[{QUOTES}]?
    |(?<![^\s(-])['\u2018](?P<single>[^\s].*?)['\u2019](?![^\s)])
    |(?P<emoticon>(?<!\S)>?[:;=][-'^]?[()|]+(?!\S))
    |(?P<open>\()|(?P<close>\))|(?P<or>\|+)
    |(?P<word>\w{{1,2}}\ &\ \w\b|[^\s()|{QUOTES}]+)""",
    re.VERBOSE,
)
# "not" and "near" are everyday words in a search, so they are operators only in capitals.
_OPERATORS = re.compile(
    r"(?P<or>(?i:or|and/or))|(?P<and>(?i:and))|(?P<not>NOT)|(?P<near>NEAR|(?i:near/\d{1,4}))"
)

Expand = Callable[[Phrase], Node]


class _Piece(NamedTuple):
    kind: str
    text: str


def parse_search(query: str, language: str, phrases: set[Words], expand: Expand) -> Node:
    """The tree of a search. Words in a row that are one of ``phrases`` stay together, and
    ``expand`` gives what each word or phrase stands for."""
    pieces = _with_phrases(_read(query), language, phrases)
    kinds: list[_Piece] = []
    for piece in pieces:
        if piece.kind == "word" and (operator := _OPERATORS.fullmatch(piece.text)):
            # With nothing to join, it is the word itself: the OR of a hospital.
            follows = bool(kinds) and kinds[-1].kind in ("word", "quoted", "close")
            if follows or (operator.lastgroup == "not" and len(pieces) > 1):
                kinds.append(piece._replace(kind=operator.lastgroup or ""))
                continue
        is_text = piece.kind in ("word", "quoted")
        if not is_text or words_of(piece.text, language) or "*" in piece.text:
            kinds.append(piece)
    return _Parser(kinds, expand).either(0) or Or(())


def is_plain(query: str) -> bool:
    """Whether it is just words: no quotes, wildcard, or operator but a lower-case "and"."""
    return all(
        kind == "word" and "*" not in text and (text == "and" or not _OPERATORS.fullmatch(text))
        for kind, text in _read(query)
    )


def _read(query: str) -> list[_Piece]:
    same = {"single": "quoted", "emoticon": "word"}
    found = ((match.lastgroup or "", match) for match in _PIECE.finditer(query))
    return [_Piece(same.get(kind, kind), match[kind]) for kind, match in found]


def _with_phrases(pieces: list[_Piece], language: str, phrases: set[Words]) -> list[_Piece]:
    """Join the words in a row that make a known phrase, the longest first."""
    longest, joined, at = max(map(len, phrases), default=0), [], 0
    while at < len(pieces):
        piece, stop = pieces[at], at + 1
        for end in range(at + 2, min(at + 2 * longest, len(pieces)) + 1):
            run = pieces[at:end]
            if any(each.kind != "word" or each.text in ("OR", "AND", "NOT") for each in run):
                break
            text = " ".join(each.text for each in run)
            if "*" not in text and words_of(text.replace(MERGED, ""), language) in phrases:
                piece, stop = _Piece("word", text), end
        joined.append(piece)
        at = stop
    return joined


class _Parser:
    def __init__(self, pieces: list[_Piece], expand: Expand) -> None:
        self.ahead, self.expand = pieces[::-1], expand

    def take(self, *kinds: str) -> _Piece | None:
        return self.ahead.pop() if self.ahead and self.ahead[-1].kind in kinds else None

    def either(self, depth: int) -> Node | None:
        """Alternatives. What is excluded at the end is so from all: ``a OR b -c`` has no c."""
        groups: list[list[Node]] = [[]]
        while self.ahead and not (self.take("close") and depth):
            if self.take("or"):
                groups.append([])
            elif not self.take("and", "near") and (part := self.negated(depth)):
                groups[-1].append(part)
        groups = [group for group in groups if group]
        excluded: list[Node] = []
        while groups and len(groups[-1]) > 1 and isinstance(groups[-1][-1], Not):
            excluded.append(groups[-1].pop())
        options = [_all(group) for group in groups]
        if not options:
            return None
        return _all([options[0] if len(options) == 1 else Or(tuple(options)), *excluded])

    def negated(self, depth: int) -> Node | None:
        negations = 0
        while self.take("not"):
            negations += 1
        node = self.single(depth)
        for _ in range(DEEPEST):
            if not node or not (operator := self.take("near")):
                break
            if other := self.single(depth):
                distance = int(operator.text.partition("/")[2] or DEFAULT_DISTANCE)
                near = Near(node, other, min(max(distance, 1), FARTHEST))
                node = near if has_places(node) and has_places(other) else And((node, other))
        return Not(node) if node and negations % 2 else node

    def single(self, depth: int) -> Node | None:
        if self.take("open"):
            return self.either(depth + 1) if depth < DEEPEST else None
        if piece := self.take("word", "quoted"):
            return self.expand(Phrase(piece.text, exact=piece.kind == "quoted"))
        return None


def _all(parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else And(tuple(dict.fromkeys(parts)))
