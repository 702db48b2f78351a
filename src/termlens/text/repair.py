"""Undo what exports do to text: HTML entities, Excel's escapes and wrongly decoded letters.

No repair looks past a space, so a text and its chunks are repaired alike.
"""

import html
import re
from functools import lru_cache
from itertools import accumulate, chain, compress, pairwise

import numpy as np
import pyarrow as pa

from termlens.core.arrays import Ints, offsets_of
from termlens.text.strings import matching

LONG, PART = 20_000, 500  # characters

# The first two bytes of a UTF-8 character, as a Windows or Mac code page shows them.
_MOJIBAKE = "[Â-ôĂĹđ√‚¬\uf8ffРСв][\x80-ÿŒ-ƒˆ-˝–-≥Ђ-Џђ-џ]|[\x80-\x9f]"
# For both ``re`` and RE2. A text that does not match needs no repair.
SUSPECT = f"&[#a-zA-Z]|_x00|\ufffd|[nN][^ -~’]+[tT]|[?][tT]|Ã |{_MOJIBAKE}"

_AUXILIARY = "do|does|did|is|are|was|were|has|have|had|ca|wo|ai|could|would|should|must|need"
_LOST = "(?:\ufffd|ï¿½){1,3}"
_DAMAGE = re.compile(
    r"(?P<entity>&(?:amp;)*(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});)"
    r"|(?:_x005[fF])?_x(?P<escape>00[01][0-9a-fA-F])_"
    # Where only an apostrophe can stand, it does not matter what became of it.
    rf"|(?i:\b(?P<negated>(?:{_AUXILIARY})n)(?:[^\x00-\x7f’]{{1,9}}|\?{{1,3}})(?=t\b))"
    rf"|(?P<apostrophe>(?i:(?<=[a-z]){_LOST}(?=(?:s|d|m|ll|re|ve)\b)"
    rf"|(?:(?<=\b[cdjl])|(?<=qu)){_LOST}(?=[aeiouh])))"
    r"|(?P<grave>(?<![A-Z])Ã(?= ))"  # the second byte of "à" is a space that rarely survives
    r"|[^\x00-\x7f]{1,1000}"
)
# Two characters, where a wrongly decoded one would be three or four: the end of "café…".
_TOO_SHORT = re.compile("(?!â€)[à-ô][^\x80-\x9f]")
_is_suspect, _is_mojibake = re.compile(SUSPECT).search, re.compile(_MOJIBAKE).search


def repair(text: str) -> str:
    return "".join(_DAMAGE.sub(_repaired, part) if bad else part for part, bad in _parts(text))


def _parts(text: str) -> list[tuple[str, bool]]:
    """A long text cut after spaces, and whether each part may need repair. RE2 finds that fast."""
    if len(text) < LONG:
        return [(text, bool(_is_suspect(text)))]
    cuts = {text.find(" ", at, at + PART) + 1 for at in range(0, len(text), PART)}
    parts = [text[start:stop] for start, stop in pairwise(sorted({0, *cuts, len(text)}))]
    return list(zip(parts, matching(pa.array(parts), SUSPECT).tolist(), strict=True))


def source_positions(text: str) -> Ints:
    """Where each character of ``repair(text)`` starts in ``text``, and where the last one ends."""
    pieces, done, parts = [], 0, _parts(text)
    bounds = pairwise(accumulate((len(part) for part, _ in parts), initial=0))
    suspect = compress(bounds, (bad for _, bad in parts))
    for damage in chain.from_iterable(_DAMAGE.finditer(text, *span) for span in suspect):
        if (repaired := _repaired(damage)) != damage[0]:
            # A wrongly decoded character became one character for each of its bytes.
            sizes = offsets_of(np.array([len(each.encode()) for each in repaired], np.int64))
            inside = sizes[:-1] * len(damage[0]) // max(sizes[-1], 1)
            pieces += [np.arange(done, damage.start()), damage.start() + inside]
            done = damage.end()
    return np.concatenate([*pieces, np.arange(done, len(text) + 1)])


def _repaired(damage: re.Match[str]) -> str:
    match damage.lastgroup:
        case "entity":
            return _unescaped(damage[0])
        case "escape":  # at its old length, as when it ends a wrapped line and becomes spaces
            return chr(int(damage["escape"], 16)).ljust(len(damage[0]))
        case "negated":
            return damage["negated"] + "’"
        case "apostrophe":
            return "’"
        case "grave":
            return "à"
    return _decoded(damage[0]) if _is_mojibake(damage[0]) else damage[0]


@lru_cache(maxsize=1 << 12)
def _unescaped(entity: str) -> str:
    """The character of an entity, which may have been escaped more than once."""
    return html.unescape("&" + (re.sub("^&(?:amp;)*", "", entity) or "amp;"))


@lru_cache(maxsize=1 << 16)
def _decoded(letters: str) -> str:
    if _TOO_SHORT.fullmatch(letters):  # ftfy is slow to import
        return letters
    from ftfy import fix_encoding

    # Windows-1252 has no character for the last byte of a closing quotation mark.
    whole = letters + "\x9d" if letters.endswith("â€") else letters
    return fix_encoding(whole)
