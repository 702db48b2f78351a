"""The context rules, in the order in which they apply.

None reads the lexicon's hits in another sentence, so an edit needs only its own sentences redone.
"""

import numpy as np

from termlens.core.arrays import flagged
from termlens.sentiment import direction, modality, negation
from termlens.sentiment.entries import INTENSIFIER, LATENT, NEGATOR, SENTIMENT
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.phrases import Phrases
from termlens.sentiment.rules import (
    CLEAR_SCORE,
    DEGREE_FACTOR,
    MILD_DEGREE_FACTOR,
    STRENGTH_FLAG,
    TOO_SCORE,
    Rule,
    strength,
)
from termlens.sentiment.word_types import CAPITALS, FIGURE, PICTURE, STRETCHED, SUPERLATIVE, TITLE
from termlens.text.tokens import EXCLAIM, SENTENCE

PLAIN_PRAISE = 45
TRAILING_REACH = 4


def apply_basic_rules(hits: LexiconHits) -> None:
    hits.intensify()
    negation.negate_plainly(hits)


def apply_context_rules(hits: LexiconHits) -> None:
    _function_uses(hits)
    _degree_words(hits)
    _too(hits)
    direction.score_directions(hits)
    hits.intensify()
    _trailing_intensifiers(hits)
    negation.negate(hits)
    modality.apply_modality_rules(hits)
    _spelling(hits)
    _contrast(hits)
    _events(hits)


def weigh_by_strength(phrases: Phrases) -> Phrases:
    """The last of the context rules: a strong phrase weighs more, and so does a fault."""
    kinds = phrases.kinds
    fault = kinds.score < 0
    return phrases.with_kinds(
        rules=kinds.rules | fault * Rule.FAULT.bit | np.uint64(STRENGTH_FLAG),
        weight=kinds.weight * np.where(fault, Rule.FAULT.weight, 1) * strength(kinds.score),
    )


def _function_uses(hits: LexiconHits) -> None:
    """Leave out "like" where it is no verb, "well" where it opens a clause, and so on."""
    text = hits.text
    words = hits.cued("verb_only never_first never_adverb never_noun never_counting")
    words = words[hits.scored[words] & ~hits.edited[words] & (hits.at[words] == hits.end[words])]
    at = hits.at[words]
    modified = hits.joined[words] & (hits.kind[words - 1] != SENTIMENT)
    modified &= ~text.before("copula", at - 1) & ~text.has("not_a_verb", at - 1)
    idle = text.has("verb_only", at) & ~(modified | text.before("before_verb", at))
    idle |= text.has("never_first", at) & (text.clauses.start(at) == at) & ~text.after("and", at)
    qualifies = text.runs_on(at) & ~text.has("function", at + 1)
    next_kind = hits.look(hits.kind, np.where(hits.joined[words + 1], words + 1, -1))
    adverb = (text.before("copula subject", at) & ~hits.joined[words + 1]) | (next_kind == LATENT)
    idle |= text.has("never_adverb", at) & qualifies & adverb
    noun = text.before("determiner by", at) & ~qualifies & ~text.after("and", at)
    idle |= text.has("never_noun", at) & noun
    counting = text.runs_on(at) & (text.written(FIGURE, at + 1) | text.has("number", at + 1))
    idle |= text.has("never_counting", at) & counting
    hits.scored[words[idle]] = False
    # "Try the soup" is advice only as a command.
    orders = hits.cued("command")
    orders = orders[~hits.edited[orders] & text.has("command", hits.at[orders])]
    at = hits.at[orders]
    commanded = (text.clauses.start(at) == at) | text.before("before_command", at)
    commanded |= hits.joined[orders] & (hits.kind[orders - 1] == NEGATOR)
    hits.scored[orders[~commanded]] = False


def _degree_words(hits: LexiconHits) -> None:
    """In "super slow" and "awfully nice", the first word only strengthens the second."""
    words = hits.cued("degree mild_degree")
    words = words[
        hits.joined[words + 1] & ~hits.edited[words] & (hits.at[words] == hits.end[words])
    ]
    words = words[np.isin(hits.kind[words], (SENTIMENT, LATENT)) & hits.scored[words + 1]]
    mild = hits.text.has("mild_degree", hits.at[words])
    words = words[mild | (np.abs(hits.base[words + 1]) >= CLEAR_SCORE)]
    mild = hits.text.has("mild_degree", hits.at[words])
    hits.base[words] = np.where(mild, MILD_DEGREE_FACTOR, DEGREE_FACTOR)
    hits.kind[words], hits.scored[words] = INTENSIFIER, False


def _too(hits: LexiconHits) -> None:
    """ "Too" makes a fault of the word after it, whatever that word scores alone."""
    text = hits.text
    toos = text.find("too")
    toos = toos[text.runs_on(toos) & ~text.has("function never_excessive", toos + 1)]
    too, word = hits.starting_at(toos), hits.starting_at(toos + 1)
    free = (too < 0) | (hits.look(hits.kind, too) == LATENT)
    toos, too, word = toos[free], too[free], word[free]
    score = hits.look(hits.base, word) * hits.look(hits.scored, word)
    negated = np.zeros(len(toos), bool)
    for back in (1, 2):
        negator = hits.look(hits.kind, hits.starting_at(toos - back)) == NEGATOR
        negated |= negator & (toos - back >= text.clauses.start(toos))
    only_very = negated & (score >= PLAIN_PRAISE)  # "not too friendly"
    # A word keeps its own score if that is the user's, or says as much already.
    stands = (score != 0) & (hits.look(hits.edited, word) | (score <= TOO_SCORE))
    hits.first[word[stands]] -= 1
    hits.apply(Rule.TOO_MUCH, word[stands & (score > 0) & ~only_very])
    made = (too >= 0) & ~stands & ~only_very
    hits.scored[word[made & (score != 0)]] = False
    hits.scored[too[made]] = True
    hits.last[too[made]] += 1
    hits.apply(Rule.TOO, too[made])


def _trailing_intensifiers(hits: LexiconHits) -> None:
    """As in "I like it very much"."""
    words = hits.cued("trailing")
    words = words[(hits.kind[words] == INTENSIFIER) & (words > 0)]
    end, clauses = hits.end[words], hits.text.clauses
    near = hits.at[words] - hits.end[words - 1] <= TRAILING_REACH
    near &= (clauses.end(hits.end[words - 1]) == end) & hits.scored[words - 1]
    words = words[near]
    hits.intensity[words - 1] *= hits.base[words]
    hits.last[words - 1] = hits.end[words]


def _spelling(hits: LexiconHits) -> None:
    """Emphasis by capitals, stretched letters, an ending or "!", and capitals that mark a name."""
    text, ends = hits.text, hits.text.sentences.ends
    ends = ends.compress(text.marks.take(ends) & EXCLAIM != 0)
    exclaimed = hits.between(text.sentences.start(ends), ends)
    scored = flagged(hits.scored & (hits.shape != 0))
    at, shape = hits.at[scored], hits.shape[scored]
    hits.apply(Rule.CAPITALS, scored[shape & (CAPITALS | PICTURE) == CAPITALS])
    hits.apply(Rule.STRETCHED, scored[shape & STRETCHED != 0])
    raised = scored[(shape & SUPERLATIVE != 0) & (at == hits.end[scored])]
    for index in hits.entries.indexes:  # a listed superlative has its own score
        raised = raised[text.types.read(index).exact.take(text.ids.take(hits.at[raised])) < 0]
    hits.apply(Rule.SUPERLATIVE, raised)
    hits.apply(Rule.EXCLAMATION, exclaimed)
    if text.types.knows_function_words and not text.types.grammar.capitalised_nouns:
        titled = scored[shape & TITLE != 0]
        titled = titled[~hits.edited[titled] & (text.marks[hits.at[titled] - 1] & SENTENCE == 0)]
        at, end = hits.at[titled], hits.end[titled]
        beside = text.written(TITLE, end + 1) & text.runs_on(end)
        beside |= text.written(TITLE, at - 1) & text.runs_on(at - 1)
        # A heading has a capital on every word, and a name stands among words with none.
        start, plain = text.sentences.start(at), np.zeros(len(at), bool)
        for back in (at - 1, at - 2, at - 3):
            plain |= (back >= start) & ~text.written(TITLE, back) & ~text.has("function", back)
        hits.apply(Rule.NAME, titled[beside & plain])


def _events(hits: LexiconHits) -> None:
    """In "a powerful film on grief", the verdict is "powerful"."""
    if hits.entries.general:
        words = flagged(hits.scored & ~hits.edited & hits.starts_with("event"))
        hits.apply(Rule.EVENT, words.compress(hits.at[words] == hits.end[words]))


def _contrast(hits: LexiconHits) -> None:
    text = hits.text
    buts = text.find("contrast")
    buts = buts[~text.has("not_contrast", buts)]
    buts = buts[~text.sentences.hold(text.find("not_only"), buts)]
    last = text.contrast_starts(buts[np.diff(text.sentences.number(buts), append=-1) != 0])
    before = hits.between(text.sentences.start(last), last - 1)
    after = hits.between(last, text.sentences.end(last))
    hits.apply(Rule.AFTER_CONTRAST, after)
    # What follows "but" matters more, even where the lexicon finds nothing in it.
    hits.apply(Rule.OVERRULED, before[~text.sentences.hold(hits.at[after], hits.at[before])])
    answered = hits.between(*text.sentences_before("sentence_contrast"))
    hits.apply(Rule.BEFORE_CONTRAST, np.concatenate([before, answered]))
    whiles = text.find("while")
    thoughs = np.append(text.find("concession"), whiles[text.sentences.start(whiles) == whiles])
    late = text.has("though", thoughs) & (text.sentences.start(thoughs) < thoughs - 1)
    for rule, cues in ((Rule.CONCESSION, thoughs[~late]), (Rule.AFTERTHOUGHT, thoughs[late])):
        hits.apply(rule, hits.between(cues, text.clauses.end(cues)))
