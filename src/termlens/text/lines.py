"""Tell a line that was wrapped in mid-sentence from one that its writer ended.

Every line break ends a sentence, so those of wrapped lines are turned into spaces first.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termlens.core.arrays import BLOCK, Bools, Ints, blocks, ranges
from termlens.text.strings import LETTER, LOWER, UPPER, cut_up, matching

NARROWEST_WRAP = 35  # bytes
NARROWEST_CASELESS_WRAP = 55  # where capitals do not show whether a sentence goes on
RAGGED = 16  # how much shorter than the longest a full line can be
LEAST_OPENING = 15  # the length of a line that is more than a short answer

_EXCEL_RETURN = "_x000D_"
_NEW_ITEM = rf"^\s*(?:[^{LETTER}\d\s\"'“‘($£€{{]|\(?(?:\d\d?|[a-z])[.)]\s|[{LETTER}]+:\s|$)"
_CASELESS = rf"^\s*(?:I\b|[{UPPER}]{{2}}|[^{UPPER}{LOWER}\s\"'“‘(])"
# No item ends with one of the first words, and hardly any with one of the second.
_NEVER_LAST = " (?:the|an?|my|our|your|their|and|or|but|very|und|oder|eine?|et|les?|une?|el|una)$"
_SELDOM_LAST = (
    r"(?:\S (?:of|to|in|at|for|with|from|by|as|than|that|because|if|so|too|is|are|was|were|be|been"
    r"|am|has|have|had|will|would|could|never|hardly|nicht|keine?|pas|de|muy|que)"
    r"|\b(?i:\w+n['’]t|cannot|(?:do|did|does|would|will|could|can|is|was|are|were|am|have|has|had"
    r"|\w+['’](?:s|m|re|d)) (?:not|no))(?: at all| even| really)?)$"
)


def wrapped_breaks(data: NDArray[np.uint8], starts: Ints) -> Ints:
    """The bytes that end wrapped lines, in some texts that begin at ``starts``."""
    found = [np.flatnonzero(data[part] == 10) + part.start for part in blocks(len(data), 4 * BLOCK)]
    breaks = np.concatenate(found) + 1
    # Most breaks are beside an empty line or after a full stop, and end a sentence anyway.
    last, trailing = data.take(breaks - 2, mode="clip"), data.take(breaks - 3, mode="clip")
    last = np.where((last == ord(" ")) | (last == ord("\r")), trailing, last)
    doubtful = breaks[(last != ord(".")) & (last != 10) & (data.take(breaks, mode="clip") != 10)]
    rows = np.searchsorted(starts, doubtful - 1, "right") - 1
    inside = doubtful < starts[rows + 1]
    doubtful, rows = doubtful[inside], rows[inside]
    if not len(rows):
        return np.empty(0, np.intp)

    cuts = np.sort(np.concatenate([starts, breaks]), kind="stable")
    lines, sizes = cut_up(data, cuts), np.diff(cuts)
    at = np.searchsorted(cuts, doubtful) - 1
    openings, closings = (
        np.searchsorted(cuts, starts[row], "right") - 1 for row in (rows, rows + 1)
    )
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    bounds = np.column_stack([openings[first], closings[first]]).ravel()
    longest = np.maximum.reduceat(np.append(sizes, 0), bounds)[::2][which]
    before = pc.ascii_rtrim_whitespace(lines.take(at))
    escaped = pc.ends_with(before, _EXCEL_RETURN)
    before = pc.if_else(escaped, pc.utf8_slice_codeunits(before, 0, -len(_EXCEL_RETURN)), before)
    capitalised = matching(lines.take(openings[first]), f"^[^{LETTER}]*[{UPPER}]")[which]
    wraps = _wraps(before, lines.take(at + 1), capitalised, longest, rows)
    kept = np.asarray(pc.binary_length(before))[wraps]
    return ranges(cuts[at[wraps]] + kept, sizes[at[wraps]] - kept)


def _wraps(
    before: pa.Array, after: pa.Array, capitalised: Bools, longest: Ints, rows: Ints
) -> Bools:
    """Whether each line runs on into the next, given how its text starts and its longest line."""
    size = np.asarray(pc.binary_length(before))
    full = (size >= NARROWEST_WRAP) & (size >= longest - RAGGED)
    may_go_on = ~matching(after, _NEW_ITEM) & (size > 0)
    in_lower_case = matching(after, rf"^\s*[{LOWER}]") & may_go_on
    # Someone who starts with a capital would start a new thought with one too.
    unfinished = capitalised & (size >= LEAST_OPENING) | matching(before, _SELDOM_LAST)
    wraps: Bools = (
        matching(before, _NEVER_LAST)
        | in_lower_case & (full | unfinished)
        | full & np.isin(rows, rows[full & in_lower_case])
        | full & (size >= NARROWEST_CASELESS_WRAP) & matching(after, _CASELESS)
    )
    return wraps & may_go_on
