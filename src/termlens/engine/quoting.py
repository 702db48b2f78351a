"""Short passages from documents as they are exported, with what identifies a person masked."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot
from termlens.engine.report import Excerpt
from termlens.text.masking import KINDS, find_private
from termlens.text.repair import repair

CONTEXT = 110  # characters on each side
LONG_HIT, LONGEST_HIT = 40, 320
REACH = 2000  # how far outside a passage a masked item that runs into it can begin or end
# A word used this often, and this often for each document, is a brand or a place and no person.
COMMON_COUNT, COMMON_RATE = 25, 0.002

# While a passage is being cut, each masked character is one of these.
_STAND_INS = {kind: chr(number) for number, kind in enumerate(KINDS)}
_SPACES = re.compile(r"\s+")
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)[.!?]+[\"”)]? |[。！？]")
_ADDRESSEES = re.compile(r"\.?(?:@\w+[\s,:.]+)*")


@dataclass(frozen=True)
class Quote:
    """``hit`` is the part that the passage was chosen for, and ``reason`` says why."""

    before: str
    hit: str
    after: str
    reason: str

    @property
    def text(self) -> str:
        return (self.before + self.hit + self.after).strip()


def quotes_of(now: Snapshot, excerpts: Iterable[Excerpt]) -> list[Quote]:
    texts = corpus(now)
    least = max(COMMON_COUNT, COMMON_RATE * len(texts))

    def is_common(word: str) -> bool:
        return (number := texts.word_id(word)) >= 0 and bool(texts.word_counts[number] >= least)

    return [
        quote(texts.text(each.row), each.start, each.end, each.reason, texts.language, is_common)
        for each in excerpts
    ]


def quote(
    text: str,
    start: int,
    end: int,
    reason: str,
    language: str = "en",
    is_common: Callable[[str], bool] = lambda word: False,
) -> Quote:
    """``text[start:end]`` in context. Masking comes first, so a cut cannot expose half an item."""
    addressees = _ADDRESSEES.match(text)
    opening = addressees.end() if addressees and addressees.end() < end else 0
    start = max(start, opening)
    end = min(end, start + LONGEST_HIT)
    left, right = max(start - CONTEXT, opening), min(end + CONTEXT, len(text))
    origin = max(left - REACH, 0)
    hidden = _hide(text[origin : right + REACH], language, is_common)
    # An item that the hit cuts in two is shown once.
    start, end = (_past_item(hidden, each - origin) + origin for each in (start, end))
    before, hit, after = (
        _reveal(hidden[first - origin : last - origin])
        for first, last in ((left, start), (start, end), (end, right))
    )
    # Context is whole sentences where it can be, and a long hit has only the rest of its own.
    is_long = len(hit) >= LONG_HIT
    if (ends := list(_SENTENCE_END.finditer(before))) and (is_long or left > opening):
        before = before[ends[-1 if is_long else 0].end() :]
    elif left > opening:
        before = "…" + before.partition(" ")[2]
    if (ends := list(_SENTENCE_END.finditer(after))) and (is_long or right < len(text)):
        after = after[: ends[0 if is_long else -1].end()].rstrip()
    elif right < len(text):
        after = after.rpartition(" ")[0] + "…"
    return Quote(before, hit, after, reason)


def _hide(text: str, language: str, is_common: Callable[[str], bool]) -> str:
    characters = list(re.sub("[\0-\x08]", " ", text))
    for kind, start, end in find_private(text, language, is_common):
        characters[start:end] = _STAND_INS[kind] * (end - start)
    return "".join(characters)


def _past_item(hidden: str, at: int) -> int:
    while 0 < at < len(hidden) and hidden[at - 1] == hidden[at] in _STAND_INS.values():
        at += 1
    return at


def _reveal(hidden: str) -> str:
    for kind, stand_in in _STAND_INS.items():
        hidden = re.sub(f"{stand_in}+", kind, hidden)
    return _SPACES.sub(" ", repair(hidden))
