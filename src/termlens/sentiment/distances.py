"""Which phrases are near enough to a mention of a feature to be about it.

Each token has a length, and clause boundaries are long. A mention takes the nearest phrase and
those that are nearly as near.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from termlens.core.arrays import Bools, Ints, Scalar, flagged
from termlens.sentiment.block import TextBlock, count_before
from termlens.text.tokens import END

# Lengths, in words.
COMMA = 3
AND = 2
CLAUSE_OPENER = 2
NEW_SUBJECT = 8  # added where a clause begins with "the", "our" and the like
CONTRAST = 100  # out of reach
SAME_SUBJECT = 12  # of a full stop before "It" or "They"
OTHER_NOUN = 2  # added for a phrase that describes another word
BEHIND = 3  # added for a phrase that comes earlier, unless it touches the mention
TOUCHING = 2
REACH = 50
MARGIN = 9  # how much farther than the nearest a phrase may be
FAR = REACH + 1  # longer distances are cut to this, so that each fits in a byte

NEIGHBOURS = 4  # phrases considered on each side

Bytes = NDArray[np.uint8]


class PhraseSpans(NamedTuple):
    """The phrases of a block, in order: the first token of each one's term, and its own ends."""

    at: Ints
    first: Ints
    last: Ints


class MentionSpans(NamedTuple):
    """Mentions in a block. Each may take phrases from the token ``earliest`` up to ``limit``."""

    start: Ints
    end: Ints
    earliest: Ints
    limit: Ints


class Pairs(NamedTuple):
    """Mentions with the phrases that they take, in order of mention and then of phrase."""

    mention: Ints
    phrase: Ints
    beyond: Bytes  # how much farther the phrase is than the mention's nearest


class _Side(NamedTuple):
    """Phrases as a mention on one side sees them. The limits are distances from the ``edge``."""

    edge: Ints  # the depth of the nearer end
    describing: Bytes  # from farther off, the phrase seems to describe another word
    own: Bytes  # from farther off, it seems to be about something else for any reason


def pair_up(text: TextBlock, phrases: PhraseSpans, mentions: MentionSpans) -> Pairs:
    is_phrase = np.zeros(text.size, bool)
    is_phrase[phrases.at] = True
    earlier = count_before(is_phrase)
    following = earlier.take(mentions.start).astype(np.intp)
    distance, claimed = _distances(text, phrases, mentions, following)

    steps = np.arange(-NEIGHBOURS, NEIGHBOURS, dtype=np.int32)[:, None]
    low, high = (earlier.take(each) - following for each in (mentions.earliest, mentions.limit))
    barred = (steps < low.astype(np.int32)) | (steps >= high.astype(np.int32))
    # "The delay" and "on hold" name a feature, and say nothing about it.
    opening = np.pad(phrases.at + text.has("preposition", phrases.at), 1)
    for step in (-1, 0):
        same = flagged(opening[step + 1 :].take(following) == mentions.start)
        same = same[phrases.last[following[same] + step] == mentions.end[same]]
        barred[NEIGHBOURS + step, same] = True
    distance += _where(barred, FAR)

    beyond = distance - distance.min(axis=0)
    applies = (distance <= REACH) & (beyond <= _where(~claimed, MARGIN))
    cells = flagged(applies.T)
    mention = cells // (2 * NEIGHBOURS)
    slot = cells - mention * (2 * NEIGHBOURS)
    phrase = (following - NEIGHBOURS).take(mention) + slot
    return Pairs(mention, phrase, beyond.take(slot * len(following) + mention))


def _distances(
    text: TextBlock, phrases: PhraseSpans, mentions: MentionSpans, following: Ints
) -> tuple[Bytes, Bools]:
    """How far each mention is from the phrases around it, and whether each of those seems to be
    about something else. There is a column a mention, with the ``following`` phrase in the middle.
    """

    def around(column: NDArray[Scalar], start: int) -> NDArray[Scalar]:
        rows = sliding_window_view(np.pad(column, NEIGHBOURS)[start:], len(column) + 1)
        found = np.empty((NEIGHBOURS, len(following)), column.dtype)
        for row, out in zip(rows, found, strict=False):
            row.take(following, out=out, mode="wrap")
        return found

    depth = _depths(text)
    behind, ahead = _sides(text, depth, phrases)
    back = _cut(depth.take(mentions.start) - around(behind.edge, 0))
    forward = _cut(around(ahead.edge, NEIGHBOURS) - depth.take(mentions.end))
    distance = np.vstack([back, forward])
    describing = np.vstack([around(behind.describing, 0), around(ahead.describing, NEIGHBOURS)])
    claimed = distance > np.vstack([around(behind.own, 0), around(ahead.own, NEIGHBOURS)])
    distance += _where(distance > describing, OTHER_NOUN)
    distance[:NEIGHBOURS] += _where(back > TOUCHING, BEHIND)
    return distance, claimed


def _sides(text: TextBlock, depth: Ints, phrases: PhraseSpans) -> tuple[_Side, _Side]:
    """The phrases for a mention that they are behind, and for one that they are ahead of."""
    _, first, last = phrases
    start, end = depth.take(first), depth.take(last)
    describes = text.runs_on(last) & ~text.has("function", last + 1)
    takes_object = text.after("determiner by", last)  # "... and hated the soup"
    forward = _where(~(describes | takes_object), FAR)
    if text.types.grammar.adjective_after_noun:  # "une chambre sale"
        noun = first - 1
        follows = text.runs_on(noun) & text.before("determiner", noun)
        follows &= ~text.has("function copula", noun)
        forward = np.minimum(forward, _cut(start - depth.take(noun)) + _where(~follows, FAR))
        describes |= follows
    back = _where(~describes, FAR) + np.uint8(TOUCHING)
    opening = text.clauses.start(first)
    has_subject = (opening < first) & ~text.has("it subject", opening)
    to_subject = _cut(start - depth.take(opening)) + _where(~has_subject, FAR)
    to_clause_end = _cut(depth.take(text.clauses.end(last)) - end)
    return (
        _Side(end, back, np.minimum(back, to_clause_end)),
        _Side(start, forward, np.minimum(forward, to_subject)),
    )


def _depths(text: TextBlock) -> Ints:
    """How far into the block each token lies."""
    marked = text.marks[:-1] != 0
    lengths = np.ones(text.size, np.uint8)
    lengths[1:] += _where(marked, COMMA)
    lengths[text.find("and")] += AND
    lengths[text.find("clause_opener")] += CLAUSE_OPENER
    turns = np.append(text.contrast_starts(text.find("contrast")), text.find("concession"))
    lengths[turns] += CONTRAST
    openings = np.concatenate([flagged(marked), text.find("and contrast")]) + 1
    lengths[openings.compress(text.has("determiner", openings))] += NEW_SUBJECT
    stops = text.starts[:-1]
    carries_on = text.has("it", stops) & (text.marks.take(stops - 1) & END == 0)
    lengths[stops] = SAME_SUBJECT + _where(~carries_on, FAR)
    depths = lengths.astype(np.int32)
    return np.cumsum(depths, out=depths)


def _where(flags: Bools, length: int) -> Bytes:
    """``length`` where flagged and otherwise 0, ten times as fast as by ``np.where``."""
    return flags.view(np.uint8) * np.uint8(length)


def _cut(distances: Ints) -> Bytes:
    return distances.clip(0, FAR).astype(np.uint8)
