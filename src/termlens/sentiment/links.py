"""The phrases that apply to each mention of a feature, scored and weighted for it."""

from typing import NamedTuple

import numpy as np

from termlens.core.arrays import BLOCK, Bools, Floats, Ints, flagged, in_parallel, row_blocks
from termlens.sentiment.block import TextBlock, count_before
from termlens.sentiment.digests import number_rows
from termlens.sentiment.distances import MARGIN, MentionSpans, Pairs, PhraseSpans, pair_up
from termlens.sentiment.finding import FoundPhrases, sentence_offsets
from termlens.sentiment.lexicon import MAX_SCORE
from termlens.sentiment.phrases import PhraseKinds, Phrases
from termlens.sentiment.rules import STRENGTH_FLAG, Rule, rule_factor, rule_weight, strength
from termlens.sentiment.word_types import word_types_of
from termlens.sentiment.wordlists import cue_bits
from termlens.text.caching import per_corpus
from termlens.text.corpus import Corpus
from termlens.text.trie import Matches

HALF_WEIGHT = 2.0  # a phrase that is this much farther than the nearest weighs half
NEARNESS = 0.5 ** (np.arange(MARGIN + 1) / HALF_WEIGHT)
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
# How a phrase may stand to a mention, and the rule that each way adds.
BESIDE, ELSEWHERE, OUTDONE = range(3)
ADDED_RULES = np.array([0, Rule.ELSEWHERE.bit, Rule.OUTDONE.bit], np.uint64)
MENTIONS_AT_A_TIME = BLOCK // 2


class Links(NamedTuple):
    """Each phrase that applies to a feature, once. Those of one document are in stream order."""

    feature: Ints
    phrase: Ints
    way: Ints
    beyond: Ints  # how much farther it is than the nearest


class Linker:
    """Links mentions to some phrases."""

    def __init__(self, corpus: Corpus, found: FoundPhrases) -> None:
        self.corpus, self.found, self._phrases = corpus, found, found.phrases
        self._kinds, self._strength = _in_each_way(found.phrases.kinds, found.entries.context)
        self._parts = {
            language: Linker(corpus.parts[language][1], own)
            for language, own in found.parts.items()
        }

    def scores(self, links: Links) -> tuple[Floats, Floats]:
        """The score and the weight of each linked phrase."""
        kind = self._kinds_of(links)
        return self._kinds.score.take(kind), self._weights(kind, links.beyond)

    def phrases(self, mentions: Matches) -> Phrases:
        """The phrases about one feature, whose mentions are in stream order."""
        offsets = self.corpus.offsets_among(mentions.starts)
        parts = in_parallel(
            lambda rows: self.link(mentions.take(slice(offsets[rows.start], offsets[rows.stop]))),
            row_blocks(offsets, MENTIONS_AT_A_TIME, max(len(offsets), 1)),
        )
        links = _joined(parts)
        order = np.argsort(links.phrase, kind="stable")
        kind, beyond = self._kinds_of(links).take(order), links.beyond.take(order)
        numbers, examples = number_rows([kind, beyond])
        weight = self._weights(kind[examples], beyond[examples])
        kinds = self._kinds.take(kind[examples])._replace(weight=weight)
        return Phrases(self._phrases.at.take(links.phrase.take(order)), numbers, kinds)

    def _kinds_of(self, links: Links) -> Ints:
        kind = self._phrases.kind.take(links.phrase).astype(np.intp)
        return kind * len(ADDED_RULES) + links.way

    def _weights(self, kind: Ints, beyond: Ints) -> Floats:
        return self._kinds.weight.take(kind) * (NEARNESS.take(beyond) * self._strength.take(kind))

    def link(self, mentions: Matches) -> Links:
        """Those of each feature must be in stream order. A row is read by its own grammar."""
        corpus, linked = self.corpus, []
        for language, linker in self._parts.items():
            rows, part = corpus.parts[language]
            owners = corpus.rows_of(mentions.starts)
            inside = corpus.language_numbers[owners] == corpus.language_numbers[rows[0]]
            some, owners, mentions = mentions.take(inside), owners[inside], mentions.take(~inside)
            shifts = part.offsets[rows.searchsorted(owners)] - corpus.offsets[owners]
            links = linker.link(some._replace(starts=some.starts + shifts))
            at = corpus.positions_from(rows, part, linker._phrases.at[links.phrase])
            linked.append(links._replace(phrase=self._phrases.at.searchsorted(at)))
        return _joined([*linked, self._link(mentions)])

    def _link(self, mentions: Matches) -> Links:
        if not len(mentions.starts):
            return Links(*np.empty((4, 0), np.intp))
        text, spans = self._sentences_with(mentions)
        which, shifts = text.among(self.found.offsets)
        own = self._phrases.take(which)
        at, kind = own.at - shifts, own.kind.astype(np.intp)
        phrases = PhraseSpans(at, at - own.kinds.before.take(kind), at + own.kinds.after.take(kind))
        pairs = pair_up(text, phrases, spans)
        feature, way = mentions.which.take(pairs.mention), _ways(text, at, spans.start, pairs)
        # A phrase near two mentions of one feature counts once, for the one that it suits better.
        keys = feature * np.int64(len(at)) + pairs.phrase
        rank = (way != BESIDE).view(np.uint8) * np.uint8(2) + (pairs.beyond > 0)
        order = np.argsort(keys * 4 + rank, kind="stable")
        order = order.compress(np.diff(keys.take(order), prepend=-1) != 0)
        phrase = which.take(pairs.phrase.take(order))
        return Links(feature.take(order), phrase, way.take(order), pairs.beyond.take(order))

    def _sentences_with(self, mentions: Matches) -> tuple[TextBlock, MentionSpans]:
        """The next sentence is within reach too, if it opens with "It" or the like."""
        corpus = self.corpus
        sentence = corpus.sentences_of(mentions.starts)
        low = sentence.min()
        sentence -= low
        is_read = np.zeros(sentence.max() + 2, bool)
        is_read[sentence] = True
        reaches_on = _carried_on(corpus)[low : low + len(is_read)]
        is_read[1:] |= (is_read & reaches_on)[:-1]
        text = TextBlock(corpus, self.found.entries, flagged(is_read) + low)
        number = count_before(is_read).take(sentence).astype(np.intp)
        start = mentions.starts - text.shifts.take(number)
        limit = text.starts[1:].take(number + reaches_on.take(sentence))
        return text, MentionSpans(
            start, start + (mentions.lengths - 1), text.starts.take(number), limit
        )


def within_reach(corpus: Corpus, sentences: Bools) -> Bools:
    """The sentences whose mentions may take a phrase from any of those that are flagged."""
    reaches_on = _carried_on(corpus)[:-1]
    if corpus.parts:  # which have their own words for "it"
        foreign = np.repeat(corpus.language_numbers != 0, np.diff(sentence_offsets(corpus)))
        reaches_on = reaches_on | foreign
    return np.append(sentences[:-1] | (sentences[1:] & reaches_on), False)


@per_corpus
def _carried_on(corpus: Corpus) -> Bools:
    """Whether the next opens with "It" or the like, for each sentence; and a last False."""
    is_it = word_types_of(corpus).neighbours & cue_bits("it", "neighbours") != 0
    carried = np.zeros(len(corpus.sentences), bool)
    carried[:-2] = is_it.take(corpus.ids.take(corpus.sentences[1:-1]))
    return carried


def _joined(parts: list[Links]) -> Links:
    if len(parts) == 1:
        return parts[0]
    return Links._make(map(np.concatenate, zip(*parts, strict=True)))


def _ways(text: TextBlock, at: Ints, start: Ints, pairs: Pairs) -> Ints:
    """How each pair's phrase stands to its mention."""
    clauses, thans = text.clauses, text.find("outdone")
    elsewhere = clauses.number(at).take(pairs.phrase) != clauses.number(start).take(pairs.mention)
    way: Ints = elsewhere.view(np.uint8) * np.uint8(ELSEWHERE)
    since_than = np.zeros(text.size, np.uint8)
    for step in range(OUTDONE_REACH, 0, -1):
        since_than[thans + step] = step
    compared = flagged((since_than.take(start) != 0).take(pairs.mention))
    mention = start[pairs.mention[compared]]
    earliest = np.maximum(at[pairs.phrase[compared]], clauses.start(mention))
    way[compared[mention - since_than[mention] >= earliest]] = OUTDONE
    return way


def _in_each_way(kinds: PhraseKinds, context: bool) -> tuple[PhraseKinds, Floats]:
    """Each kind as it counts for a feature, in each way in turn, and its strength."""
    size = len(kinds.entry)
    kinds = kinds.take(np.arange(size).repeat(len(ADDED_RULES)))
    if not context:
        return kinds._replace(weight=np.ones(len(kinds.entry))), np.ones(len(kinds.entry))
    rules = kinds.rules & ~(sum(rule.bit for rule in WHOLE_TEXT_RULES) | np.uint64(STRENGTH_FLAG))
    rules |= np.tile(ADDED_RULES, size)
    numbers, examples = number_rows([rules])
    factor = np.array([*map(rule_factor, rules[examples].tolist())]).take(numbers)
    weight = np.array([*map(rule_weight, rules[examples].tolist())]).take(numbers)
    score = (kinds.base * kinds.intensity * factor).clip(-MAX_SCORE, MAX_SCORE) + 0.0
    rules |= np.uint64(STRENGTH_FLAG)
    return kinds._replace(rules=rules, score=score, weight=weight), strength(score)
