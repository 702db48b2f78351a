"""Tell a line that was wrapped in mid-sentence from one that its writer ended.

Every line break ends a sentence, so those of wrapped lines are turned into spaces first.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, ranges
from termlens.text.strings import cut_up, matching

NARROWEST_WRAP = 35  # bytes
NARROWEST_CASELESS_WRAP = 55  # where capitals do not show whether a sentence goes on
RAGGED = 16  # how much shorter than the longest a full line can be
LEAST_OPENING = 15  # the length of a line that is more than a short answer

_ENDING = r"(?:_x000[dD]_)?\r?\n$"
_LIST_ITEM = r"^\s*(?:[^\pL\pN\s\"'“‘($£€{]|\(?(?:\d{1,2}|[a-z])[.)]\s|\pL+:\s)"
# No item ends with one of the first words, and hardly any with one of the second.
_NEVER_LAST = "the|an?|my|our|your|their|and|or|but|very|und|oder|eine?|et|les?|une?|el|los|una"
_SELDOM_LAST = (
    r"of|to|in|at|for|with|from|by|as|than|that|because|if|so|too|is|are|was|were|be|been|am|has"
    r"|have|had|will|would|could|never|hardly|cannot|\w+n['’]t|\w+ not|(?:is|was|were|had|have) no"
    r"|(?:not|n['’]t) (?:at all|even|really)|nicht|keine?|pas|de|muy|que"
)


def unwrapped(data: NDArray[np.uint8], starts: Ints) -> NDArray[np.uint8]:
    """The bytes of some texts, which begin at ``starts``, with wrapped lines joined by spaces."""
    breaks = np.flatnonzero(data == ord("\n")) + 1
    if not len(breaks):
        return data
    cuts = np.sort(np.concatenate([starts, breaks]), kind="stable")
    rows = np.searchsorted(starts, cuts[:-1], "right") - 1
    sizes = np.diff(cuts)
    # Most breaks are beside an empty line or after a full stop, and end a sentence anyway.
    at = np.flatnonzero((rows[:-1] == rows[1:]) & (sizes[:-1] > 2) & (sizes[1:] > 1))
    at = at[data[cuts[at + 1] - 2] != ord(".")]
    if not len(at):
        return data
    lines = cut_up(data, cuts)
    longest = np.zeros(len(starts), np.int64)
    np.maximum.at(longest, rows, sizes)
    before = pc.replace_substring_regex(lines.take(at), _ENDING, "")
    openings = lines.take(np.searchsorted(cuts, starts[rows[at]], "right") - 1)
    wraps = _wraps(before, lines.take(at + 1), openings, longest[rows[at]], rows[at])
    kept = np.asarray(pc.binary_length(before))[wraps]
    joined = data.copy()
    joined[ranges(cuts[at[wraps]] + kept, sizes[at[wraps]] - kept)] = ord(" ")
    return joined


def _wraps(
    before: pa.Array, after: pa.Array, openings: pa.Array, longest: Ints, rows: Ints
) -> Bools:
    """Whether each line runs on into the next, given the first and longest lines of its text."""
    size = np.asarray(pc.binary_length(before))
    full = (size >= NARROWEST_WRAP) & (size >= longest - RAGGED)
    is_item = matching(after, _LIST_ITEM) | ~matching(after, r"[\pL\pN]")
    in_lower_case = matching(after, r"^\s*\p{Ll}") & ~is_item
    # Someone who starts with a capital would start a new thought with one too.
    capitalised = (size >= LEAST_OPENING) & matching(openings, r"^\PL*\p{Lu}")
    caseless = matching(after, r"^\s*(?:I\b|\p{Lu}{2}|[\p{Lo}\pN\p{Sc}])")
    wraps: Bools = (
        matching(before, rf" (?:{_NEVER_LAST}) *$")
        | in_lower_case & (full | capitalised | matching(before, rf"\S (?:{_SELDOM_LAST}) *$"))
        | in_lower_case & matching(before, r"^\s*(?i:do|did|does|would|will|is|was) not *$")
        | full & np.isin(rows, rows[full & in_lower_case])
        | full & caseless & (size >= NARROWEST_CASELESS_WRAP)
    )
    return wraps & ~is_item
