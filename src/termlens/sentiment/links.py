"""Which phrases apply to which mention of a feature.

Each token has a length, and clause boundaries are long. A mention takes the nearest phrase and
those that are nearly as near, and the nearer a phrase is, the more it weighs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termlens.core.arrays import Floats, Ints, blocks, in_parallel, ranges
from termlens.sentiment.finding import Found
from termlens.sentiment.passage import PAD, Passage
from termlens.sentiment.rules import Rule
from termlens.sentiment.spellings import spellings_of
from termlens.text.corpus import Corpus
from termlens.text.matching import Matches
from termlens.text.tokens import END, SENTENCE

# Lengths, in words.
COMMA = 3.0
AND = 2.0
CLAUSE_OPENER = 2.0
NEW_SUBJECT = 5.0  # added where a clause begins with "the", "our" and the like
CONTRAST = 10.0
SAME_SUBJECT = 12.0  # of a full stop before "It" or "They"
OTHER_NOUN = 3.0  # added for a phrase that describes the word after it
COPULA = 0.0
BEHIND = 1.0  # added for a phrase that comes earlier, unless it touches the mention
REACH = 30.0
MARGIN = 6.0  # how much farther than the nearest a phrase may be
HALF_WEIGHT = 3.0

NEIGHBOURS = 4  # phrases considered on each side
MENTIONS_AT_A_TIME = 1 << 15


class Links(NamedTuple):
    """Each phrase that applies to a feature, once, in order of feature and then of phrase."""

    feature: Ints
    phrase: Ints
    weight: Floats
    rules: NDArray[np.uint64]


def link(corpus: Corpus, found: Found, mentions: Matches) -> Links:
    phrases = found.phrases
    if not len(phrases) or not len(mentions.starts):
        return Links(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0), phrases.rules[:0])

    def link_some(part: slice) -> tuple[Ints, Ints, Floats]:
        return _link(corpus, found, Matches(*(column[part] for column in mentions)))

    parts = in_parallel(link_some, blocks(len(mentions.starts), MENTIONS_AT_A_TIME))
    feature, phrase, weight = map(np.concatenate, zip(*parts, strict=True))
    keys = feature * len(phrases) + phrase
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    feature, phrase = feature[order[firsts]], phrase[order[firsts]]
    weight = np.maximum.reduceat(weight[order], firsts) * phrases.weight[phrase]
    # Contrast says which clause the writer cares about; it says nothing about either feature.
    rules = phrases.rules[phrase]
    for rule in (Rule.BEFORE_CONTRAST, Rule.AFTER_CONTRAST, Rule.CONCESSION):
        weight[rules & rule.bit != 0] /= rule.weight
        rules &= ~rule.bit
    return Links(feature, phrase, weight, rules)


def _link(corpus: Corpus, found: Found, mentions: Matches) -> tuple[Ints, Ints, Floats]:
    phrases, bounds = found.phrases, found.sentences
    starts = mentions.starts.astype(np.int32)
    sentence = np.searchsorted(bounds, starts, "right") - 1
    following = np.minimum(sentence + 1, len(bounds) - 2)
    read = np.union1d(sentence, following)
    tokens = ranges(bounds[read], bounds[read + 1] - bounds[read])
    text = Passage(corpus, spellings_of(corpus), tokens)
    depth = _depths(text)

    # A row for each mention, and a column for each phrase near it.
    near = np.searchsorted(phrases.at, starts)[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS)
    at = phrases.at.take(near, mode="clip")
    real = (near >= 0) & (near < len(phrases))
    real &= (at >= bounds[sentence, None]) & (at < bounds[following + 1, None])
    rows, phrase = np.nonzero(real)[0], near[real]
    shift = (np.searchsorted(tokens, starts) + PAD - starts)[rows]
    first, last, at = (ends[phrase] + shift for ends in (phrases.first, phrases.last, phrases.at))
    start = starts[rows] + shift
    end = start + mentions.lengths[rows] - 1

    ahead = at > end
    distance = np.where(
        ahead, depth[np.maximum(first, end)] - depth[end], depth[start] - depth[last]
    )
    distance = np.maximum(distance, 0)
    apart = ahead | (distance > 2)
    describes_next = text.runs_on(last) & ~text.has("function", last + 1)
    distance += OTHER_NOUN * (apart & describes_next) + BEHIND * (apart & ~ahead)
    distance[~ahead & (text.sentences.number(at) != text.sentences.number(start))] = np.inf
    nearest = np.full(len(starts), np.inf)
    np.minimum.at(nearest, rows, distance)
    applies = np.flatnonzero(distance <= np.minimum(nearest[rows] + MARGIN, REACH))
    rows, distance = rows[applies], distance[applies]
    weight = 0.5 ** ((distance - nearest[rows]) / HALF_WEIGHT)
    return mentions.which[rows], phrase[applies], weight


def _depths(text: Passage) -> Floats:
    """How far into the passage each token lies."""
    lengths = np.ones(len(text.ids))
    everywhere = np.arange(len(lengths))
    lengths[text.has("copula", everywhere)] = COPULA
    commas = np.flatnonzero(text.marks[:-1]) + 1
    lengths[commas] += COMMA
    lengths[text.find("and")] += AND
    lengths[text.find("clause_opener")] += CLAUSE_OPENER
    lengths[text.find("contrast concession")] += CONTRAST
    openings = np.concatenate([commas, text.find("and contrast") + 1])
    lengths[openings[text.has("determiner", openings)]] += NEW_SUBJECT
    stops = commas[text.marks[commas - 1] & SENTENCE != 0]
    carries_on = text.has("it", stops) & (text.marks[stops - 1] & END == 0)
    lengths[stops] = np.where(carries_on, SAME_SUBJECT, 2 * REACH)
    return np.cumsum(lengths)
