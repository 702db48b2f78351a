"""Which phrases apply to which mention of a feature.

Each token has a length, and clause boundaries are long. A mention takes the nearest phrase and
those that are nearly as near, and the nearer a phrase is, the more it weighs.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from termlens.core.arrays import (
    Bools,
    Floats,
    Ints,
    blocks,
    distinct,
    in_parallel,
    offsets_of,
    ranges,
)
from termlens.sentiment.block import PAD, TextBlock
from termlens.sentiment.finding import FoundPhrases
from termlens.sentiment.lexicon import MAX_SCORE
from termlens.sentiment.phrases import Phrases, PhraseStore
from termlens.sentiment.rules import STRENGTH_FLAG, Rule, rule_factor, rule_weight, strength
from termlens.sentiment.word_types import word_types_of
from termlens.sentiment.wordlists import cue_bits
from termlens.text.corpus import Corpus
from termlens.text.tokens import END, SENTENCE
from termlens.text.trie import Matches

# Lengths, in words.
COMMA = 3.0
AND = 2.0
CLAUSE_OPENER = 2.0
NEW_SUBJECT = 8.0  # added where a clause begins with "the", "our" and the like
CONTRAST = 100.0  # out of reach
SAME_SUBJECT = 12.0  # of a full stop before "It" or "They"
OTHER_NOUN = 2.0  # added for a phrase that describes another word
BEHIND = 3.0  # added for a phrase that comes earlier, unless it touches the mention
TOUCHING = 2.0
REACH = 50.0
MARGIN = 9.0  # how much farther than the nearest a phrase may be
HALF_WEIGHT = 2.0

OUTDONE_REACH = 4  # tokens from "than" to the mention
# These say which clause the writer cares about, and nothing about either feature.
WHOLE_TEXT_RULES = (
    Rule.BEFORE_CONTRAST,
    Rule.AFTER_CONTRAST,
    Rule.OVERRULED,
    Rule.CONCESSION,
    Rule.AFTERTHOUGHT,
    Rule.FAULT,
)

NEIGHBOURS = 4  # phrases considered on each side
MENTIONS_AT_A_TIME = 1 << 14


class Links(NamedTuple):
    """Each phrase that applies to a feature, once, in order of feature and then of phrase."""

    feature: Ints
    phrases: Phrases  # scored and weighted for the feature


def link(corpus: Corpus, found: FoundPhrases, mentions: Matches) -> Links:
    if not (parts := _link_by_language(corpus, found, mentions)):
        return Links(np.empty(0, np.intp), found.phrases.take(slice(0)))
    feature, phrase, nearness, added = map(np.concatenate, zip(*parts, strict=True))
    # A phrase near two mentions of one feature counts once, for the one that it suits better.
    keys = feature * np.int64(len(found.phrases)) + phrase
    order = np.argsort(keys * 4 + (added != 0) * 2 + (nearness < 1), kind="stable")
    order = order[np.diff(keys[order], prepend=-1) != 0]
    return Links(feature[order], _rescored(found, phrase[order], nearness[order], added[order]))


def _link_by_language(
    corpus: Corpus, found: FoundPhrases, mentions: Matches
) -> list[tuple[Ints, Ints, Floats, Ints]]:
    """``_link`` a block at a time, with each mention under the grammar of its row."""
    if not len(found.phrases) or not len(mentions.starts):
        return []
    linked = []
    for language, own in found.parts.items():
        rows, part = corpus.parts[language]
        owners = corpus.rows_of(mentions.starts)
        inside = corpus.language_numbers[owners] == corpus.language_numbers[rows[0]]
        some, owners, mentions = mentions.take(inside), owners[inside], mentions.take(~inside)
        shifts = part.offsets[rows.searchsorted(owners)] - corpus.offsets[owners]
        moved = some._replace(starts=some.starts + shifts)
        for feature, phrase, nearness, added in _link_by_language(part, own, moved):
            at = corpus.positions_from(rows, part, own.phrases.at[phrase])
            linked.append((feature, found.phrases.at.searchsorted(at), nearness, added))
    spans = blocks(len(mentions.starts), MENTIONS_AT_A_TIME) if len(mentions.starts) else []
    return linked + in_parallel(lambda span: _link(corpus, found, mentions.take(span)), spans)


def _rescored(found: FoundPhrases, which: Ints, nearness: Floats, added: Ints) -> Phrases:
    phrases, store = found.phrases.take(which), PhraseStore(len(which))
    if not found.entries.context:
        return phrases.copied(store, weight=nearness)
    rules = phrases.rules & ~(sum(rule.bit for rule in WHOLE_TEXT_RULES) | np.uint64(STRENGTH_FLAG))
    rules |= added.astype(np.uint64)
    kind, kinds = pd.factorize(rules)
    factor = np.array([rule_factor(flags) for flags in kinds.tolist()])[kind]
    weight = np.array([rule_weight(flags) for flags in kinds.tolist()])[kind]
    score = (phrases.base * phrases.intensity * factor).clip(-MAX_SCORE, MAX_SCORE) + 0.0
    weight *= nearness * strength(score)
    return phrases.copied(store, rules=rules | np.uint64(STRENGTH_FLAG), score=score, weight=weight)


def _link(
    corpus: Corpus, found: FoundPhrases, mentions: Matches
) -> tuple[Ints, Ints, Floats, Ints]:
    bounds, starts = corpus.sentences, mentions.starts.astype(np.int32)
    sentence = corpus.sentences_of(starts)
    # The next sentence is within reach only if it opens with "It" or the like.
    following = np.minimum(sentence + 1, len(bounds) - 2)
    openings = word_types_of(corpus).neighbours.take(corpus.ids.take(bounds.take(following)))
    following = np.where(openings & cue_bits("it", "neighbours"), following, sentence)
    read = distinct(np.concatenate([sentence, following]))
    lengths = bounds[read + 1] - bounds[read]
    text = TextBlock(corpus, found.entries, ranges(bounds[read], lengths))

    low, high = bounds[sentence], bounds[following + 1]
    skipped, stop = found.phrases.at.searchsorted(np.array([low[0], high.max()]))
    phrases = found.phrases.take(slice(skipped, stop))
    low, near, high = (phrases.at.searchsorted(places) for places in (low, starts, high))
    low, high = np.maximum(low, near - NEIGHBOURS), np.minimum(high, near + NEIGHBOURS)
    # An entry for each mention and each phrase near it.
    rows, phrase = np.repeat(np.arange(len(starts)), high - low), ranges(low, high - low)
    shift = (offsets_of(lengths)[read.searchsorted(sentence)] + PAD - bounds[sentence])[rows]
    nearby = phrases.take(phrase)
    first, last, at = (ends + shift for ends in (nearby.first, nearby.last, nearby.at))
    start = starts[rows] + shift
    end = start + mentions.lengths[rows] - 1

    distance, claimed = _distances(text, first, last, start, end)
    # "The delay" and "on hold" name a feature, and say nothing about it.
    opening = at + text.has("preposition", at)
    distance[(opening == start) & (last == end)] = np.inf
    nearest = np.full(len(starts), np.inf)
    np.minimum.at(nearest, rows, distance)
    beyond = distance - nearest[rows].clip(max=REACH)
    applies = np.flatnonzero((distance <= REACH) & (beyond <= np.where(claimed, 0, MARGIN)))
    added = _added_rules(text, at[applies], start[applies])
    return (
        mentions.which[rows[applies]],
        phrase[applies] + skipped,
        0.5 ** (beyond[applies] / HALF_WEIGHT),
        added,
    )


def _distances(
    text: TextBlock, first: Ints, last: Ints, start: Ints, end: Ints
) -> tuple[Floats, Bools]:
    """How far each phrase is from its mention, and whether it seems to be about something else."""
    depth, clauses = _depths(text), text.clauses
    ahead = first > end
    distance = np.where(ahead, depth[first] - depth[end], depth[start] - depth[last]).clip(min=0)
    apart = ahead | (distance > TOUCHING)
    describes_other = apart & text.runs_on(last) & ~text.has("function", last + 1)
    if text.types.grammar.adjective_after_noun:  # "une chambre sale"
        describes_other |= (
            apart
            & text.runs_on(first - 1)
            & _may_be_noun(text, first - 1)
            & ((first - 1 > end) | ~ahead)
        )
    describes_other |= ahead & text.after("determiner by", last)  # "... and hated the soup"
    distance += OTHER_NOUN * describes_other + BEHIND * (apart & ~ahead)
    distance[text.sentences.number(last) < text.sentences.number(start)] = np.inf
    opening = clauses.start(first)
    has_subject = (opening > end) & (opening < first) & ~text.has("it subject", opening)
    return distance, describes_other | has_subject | (clauses.end(last) < start)


def _may_be_noun(text: TextBlock, at: Ints) -> Bools:
    return text.before("determiner", at) & ~text.has("function copula", at)


def _added_rules(text: TextBlock, at: Ints, start: Ints) -> Ints:
    """The flags of the rules that apply to each phrase for its mention alone."""
    clauses, thans = text.clauses, np.append(0, text.find("outdone"))
    than = thans[np.searchsorted(thans, start) - 1]
    outdone = (start - than <= OUTDONE_REACH) & (than >= np.maximum(at, clauses.start(start)))
    elsewhere = clauses.number(at) != clauses.number(start)
    return np.where(outdone, Rule.OUTDONE.bit, np.where(elsewhere, Rule.ELSEWHERE.bit, 0))


def _depths(text: TextBlock) -> Floats:
    """How far into the block each token lies."""
    lengths = np.ones(len(text.ids))
    commas = np.flatnonzero(text.marks[:-1]) + 1
    lengths[commas] += COMMA
    lengths[text.find("and")] += AND
    lengths[text.find("clause_opener")] += CLAUSE_OPENER
    lengths[np.append(text.contrast_starts(text.find("contrast")), text.find("concession"))] += (
        CONTRAST
    )
    openings = np.concatenate([commas, text.find("and contrast") + 1])
    lengths[openings[text.has("determiner", openings)]] += NEW_SUBJECT
    stops = commas[text.marks[commas - 1] & SENTENCE != 0]
    carries_on = text.has("it", stops) & (text.marks[stops - 1] & END == 0)
    lengths[stops] = np.where(carries_on, SAME_SUBJECT, 2 * REACH)
    return np.cumsum(lengths)
