"""Short passages from documents, with links, contact details and account numbers masked."""

import re
from dataclasses import dataclass

import regex

from termlens.text.tokens import AT_SIGN, PAGE_LINK

CONTEXT = 110  # characters on each side
LONGEST_HIT = 320
REACH = 2000  # how far outside a passage a masked item that runs into it can begin or end

_GAP = r"[\s\p{Pd}./()_*·−]{0,3}"
_AT = rf"(?:{AT_SIGN}|＠|&#0*64;|&#x40;|&commat;)"
# Where two overlap, the earlier wins.
_MASKS = {
    "[link]": regex.compile(rf"(?<![\w@.-]){PAGE_LINK}(?:\S*[\w/=])?"),
    "[e-mail]": regex.compile(
        rf"(?i)[\w.+%'-]{{1,100}}(?: ?{_AT} ?(?<!\s@)| ?[\[(]at[\])] ?)[\w-]{{1,100}}"
        r"(?:(?:\.|%2e| ?[\[(]dot[\])] ?)[\w-]{1,63})*"
        r"|[\w.+%-]{1,100} (?:at|@) ?[\w-]{1,63}(?:\.| dot )(?:com|org|net|edu|gov|co)\b"
    ),
    "[number]": regex.compile(
        r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3}\b)?"  # a bank's IBAN
        rf"|[+(]{{0,2}}\w*?\d(?:{_GAP}\d){{6,}}\w*"
        r"|(?<![\p{Sc}\w])(?:[\p{L}-]{0,20}\d){5,}\w*"
        r"|\b1-8\d\d-[A-Z\d-]{7,}"
        r"|(?i:(?<=(?:ending(?: in| with)?|ends (?:in|with)|acc(?:oun)?t|card|[x*•]{2})"
        r"(?: number| no)?[ .:#-]{0,3})\d{4}\b)"
    ),
}
# While a passage is being cut, each masked character is one of these.
_STAND_INS = {"[e-mail]": "\0", "[number]": "\1", "[link]": "\2"}
_SPACES = re.compile(r"\s+")


@dataclass(frozen=True)
class Quote:
    """``hit`` is the part that the passage was chosen for, and ``reason`` says why."""

    before: str
    hit: str
    after: str
    reason: str


def quote(text: str, start: int, end: int, reason: str) -> Quote:
    """``text[start:end]`` in context. Masking comes first, so a cut cannot expose half an item."""
    end = min(end, start + LONGEST_HIT)
    left, right = max(start - CONTEXT, 0), min(end + CONTEXT, len(text))
    origin = max(left - REACH, 0)
    hidden = _hide(text[origin : right + REACH])
    before, hit, after = (
        _reveal(hidden[first - origin : last - origin])
        for first, last in ((left, start), (start, end), (end, right))
    )
    if left:
        before = "…" + before.partition(" ")[2]
    if right < len(text):
        after = after.rpartition(" ")[0] + "…"
    return Quote(before, hit, after, reason)


def _hide(text: str) -> str:
    characters = list(re.sub("[\0-\2]", " ", text))
    for name, pattern in reversed(_MASKS.items()):
        for found in pattern.finditer(text):
            characters[found.start() : found.end()] = _STAND_INS[name] * len(found[0])
    return "".join(characters)


def _reveal(hidden: str) -> str:
    for name, stand_in in _STAND_INS.items():
        hidden = re.sub(f"{stand_in}+", name, hidden)
    return _SPACES.sub(" ", hidden)
