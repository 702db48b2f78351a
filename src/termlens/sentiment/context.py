"""The context rules, in the order in which they apply. None looks beyond its sentence."""

import numpy as np

from termlens.core.arrays import Ints
from termlens.sentiment import direction, negation
from termlens.sentiment.entries import INTENSIFIER, LATENT
from termlens.sentiment.hits import Hits
from termlens.sentiment.rules import DEGREE_FACTOR, Rule
from termlens.sentiment.spellings import CAPITALS, PICTURE, STRETCHED, TITLE
from termlens.text.tokens import EXCLAIM, QUESTION, SENTENCE

CLEAR_SCORE = 30  # the least that a term must score, either way, to count as a plain verdict
WISH_REACH = 8
IRONY_REACH = 5


def apply_basic_rules(hits: Hits) -> None:
    hits.intensify()
    negation.negate_plainly(hits)


def apply_context_rules(hits: Hits) -> None:
    _degree_words(hits)
    _too(hits)
    direction.score_directions(hits)
    hits.intensify()
    negation.negate(hits)
    _wishes(hits)
    _doubts(hits)
    _irony(hits)
    _spelling(hits)
    _contrast(hits)
    scored = np.flatnonzero(hits.scored)
    hits.apply(Rule.FAULT, scored[~hits.positive(scored)])


def _degree_words(hits: Hits) -> None:
    """In "super slow" and "awfully nice", the first word only strengthens the second."""
    words = hits.cued("degree")
    words = words[hits.joined[words + 1] & ~hits.own[words] & (hits.at[words] == hits.end[words])]
    words = words[hits.scored[words] & hits.scored[words + 1]]
    words = words[np.abs(hits.base[words + 1]) >= CLEAR_SCORE]
    hits.kind[words], hits.base[words], hits.scored[words] = INTENSIFIER, DEGREE_FACTOR, False


def _too(hits: Hits) -> None:
    """ "Too" makes a fault of the word after it, whatever that word scores alone."""
    text = hits.text
    toos = text.find("too")
    toos = toos[text.runs_on(toos) & ~text.has("function never_excessive", toos + 1)]
    hit_at = np.full(len(text.ids), -1, np.int32)
    hit_at[hits.at] = np.arange(len(hits.at))
    too, word = hit_at[toos], hit_at[toos + 1]
    is_scored = word >= 0
    is_scored[is_scored] = hits.scored[word[is_scored]]
    is_latent = too >= 0
    is_latent[is_latent] = hits.kind[too[is_latent]] == LATENT
    # A word keeps its own score if that is the user's, or says as much already.
    stands = is_scored.copy()
    stands[is_scored] = hits.own[word[is_scored]] | (hits.base[word[is_scored]] <= -2 * CLEAR_SCORE)
    kept = word[stands & (is_latent | (too < 0))]
    hits.first[kept] -= 1
    hits.apply(Rule.TOO_MUCH, kept[hits.positive(kept)])
    made = is_latent & ~stands
    hits.scored[word[made & is_scored]] = False
    hits.scored[too[made]] = True
    hits.last[too[made]] += 1
    hits.apply(Rule.TOO, too[made])


def _following(hits: Hits, cues: Ints, reach: int = WISH_REACH) -> Ints:
    """The scored words, but no emoji, that follow some cues closely and in the same clause."""
    found = hits.between(cues + 1, np.minimum(cues + reach, hits.text.clauses.end(cues)))
    return found[~hits.text.written(PICTURE, hits.at[found])]


def _wishes(hits: Hits) -> None:
    """Praise for what is not so: "I wish it were", "should have been", "would be nice if"."""
    text = hits.text
    woulds = text.find("would")
    woulds = woulds[text.sentences.hold(text.find("if"), woulds)]
    wished = _following(hits, np.concatenate([text.find("wish"), woulds]))
    hits.apply(Rule.WISH, wished[hits.positive(wished) & ~text.has("wish", hits.at[wished])])


def _doubts(hits: Hits) -> None:
    """Words that are supposed, hoped for, asked about or since overtaken say little."""
    text = hits.text
    ifs = text.find("if")
    supposed = _following(hits, ifs[~text.has("not_if", ifs)])
    hits.apply(Rule.CONDITION, supposed[hits.rules[supposed] & Rule.WISH.bit == 0])
    hoped = _following(hits, text.find("hope"))
    hits.apply(Rule.HOPE, hoped[hits.positive(hoped)])
    hits.apply(Rule.EARLIER, _following(hits, text.find("earlier")))
    marks = np.flatnonzero(text.marks & QUESTION != 0)
    asked = hits.between(text.clauses.start(marks), marks)
    hits.apply(Rule.QUESTION, asked[hits.positive(asked)])


def _irony(hits: Hits) -> None:
    """ "Thanks for losing my bag" thanks nobody."""
    thanks = hits.cued("ironic")
    thanks = thanks[hits.scored[thanks] & hits.positive(thanks) & ~hits.own[thanks]]
    faults = np.flatnonzero(hits.scored & (hits.base * hits.factor <= -CLEAR_SCORE))
    faults = np.append(hits.at[faults], len(hits.text.ids))
    ends = hits.end[thanks]
    limit = np.minimum(ends + IRONY_REACH, hits.text.clauses.end(ends))
    hits.apply(Rule.IRONY, thanks[faults[np.searchsorted(faults, ends)] <= limit])


def _spelling(hits: Hits) -> None:
    """Emphasis by capitals, stretched letters or "!", and capitals that mark a name."""
    text, scored = hits.text, np.flatnonzero(hits.scored)
    at = hits.at[scored]
    shape = text.spellings.shape.take(text.ids.take(at))
    hits.apply(Rule.CAPITALS, scored[shape & (CAPITALS | PICTURE) == CAPITALS])
    hits.apply(Rule.STRETCHED, scored[shape & STRETCHED != 0])
    hits.apply(Rule.EXCLAMATION, scored[text.marks.take(text.sentences.end(at)) & EXCLAIM != 0])
    if text.spellings.english:
        titled = scored[shape & TITLE != 0]
        titled = titled[~hits.own[titled] & (text.marks[hits.at[titled] - 1] & SENTENCE == 0)]
        at, end = hits.at[titled], hits.end[titled]
        beside = text.written(TITLE, end + 1) & text.runs_on(end)
        beside |= text.written(TITLE, at - 1) & text.runs_on(at - 1) & text.runs_on(at - 2)
        hits.apply(Rule.NAME, titled[beside])


def _contrast(hits: Hits) -> None:
    text = hits.text
    buts = text.find("contrast")
    buts = buts[~text.has("not_contrast", buts)]
    buts = buts[~text.sentences.hold(text.find("not_only"), buts)]
    last = buts[np.diff(text.sentences.number(buts), append=-1) != 0]
    hits.apply(Rule.BEFORE_CONTRAST, hits.between(text.sentences.start(last), last - 1))
    hits.apply(Rule.AFTER_CONTRAST, hits.between(last, text.sentences.end(last)))
    thoughs = text.find("concession")
    hits.apply(Rule.CONCESSION, hits.between(thoughs, text.clauses.end(thoughs)))
