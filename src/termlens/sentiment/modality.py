"""Words that are wished for, supposed or asked about, and so do not say what they seem."""

import numpy as np

from termlens.core.arrays import Ints
from termlens.sentiment.block import PAD
from termlens.sentiment.courtesy import apply_courtesy_rules
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.rules import Rule
from termlens.sentiment.word_types import PICTURE

REACH = 8
THAN_REACH = 2


def apply_modality_rules(hits: LexiconHits) -> None:
    _wishes(hits)
    _conditions(hits)
    apply_courtesy_rules(hits)
    _doubts(hits)


def _following(hits: LexiconHits, cues: Ints, reach: int = REACH) -> Ints:
    """The scored words, but no emoji, that follow some cues closely and in the same clause."""
    found = hits.between(cues + 1, np.minimum(cues + reach, hits.text.clauses.end(cues)))
    return found[~hits.text.written(PICTURE, hits.at[found])]


def _praise(hits: LexiconHits, which: Ints) -> Ints:
    """Those of some hits that are positive, and that no rule here has dealt with."""
    done = Rule.WISH.bit | Rule.CONDITION.bit | Rule.UNSURPASSED.bit
    return which.compress(hits.positive(which) & (hits.rules[which] & done == 0))


def _wishes(hits: LexiconHits) -> None:
    """Praise for what is not so: "I wish it were", "should have been", "would be nice if"."""
    text = hits.text
    ifs, woulds, modals = text.find("if"), text.find("would"), text.find("modal")
    ifs = ifs[~text.has("not_if", ifs)]
    unreal = np.zeros(len(ifs), bool)
    for step in range(1, PAD + 1):
        unreal |= text.has("unreal", ifs + step) & (ifs + step <= text.clauses.end(ifs))
    woulds = woulds[
        text.sentences.hold(ifs[unreal], woulds)
        | (text.sentences.hold(ifs, woulds) & text.after("be", woulds))
    ]
    modals = modals[text.after("comparative", modals) | text.after("comparative", modals + 1)]
    wishes = text.find("wish")
    wishes = np.concatenate([wishes[~text.has("not_wish", wishes)], woulds, modals])
    hoped = _following(hits, text.find("hope"))
    wished = [
        _following(hits, wishes),
        hits.between(woulds, woulds),  # an expression such as "would buy again"
        hoped[text.has("comparative", hits.at[hoped])],
    ]
    hits.apply(Rule.WISH, _praise(hits, np.concatenate(wished)))
    # In "a warmer welcome would have been nice", the subject was missing too.
    missed = text.find("would_have")
    hits.apply(Rule.WISH, _praise(hits, hits.between(text.clauses.start(missed), missed)))


def _conditions(hits: LexiconHits) -> None:
    ifs = hits.text.find("if")
    cues = np.append(ifs[~hits.text.has("not_if", ifs)], hits.text.find("would_have"))
    supposed = _following(hits, cues)
    supposed = supposed[hits.rules[supposed] & (Rule.WISH.bit | Rule.UNSURPASSED.bit) == 0]
    hits.apply(Rule.CONDITION, supposed[~hits.edited[supposed]])
    hits.apply(Rule.OWN_CONDITION, supposed[hits.edited[supposed]])


def _doubts(hits: LexiconHits) -> None:
    text = hits.text
    hits.apply(Rule.HOPE, _praise(hits, _following(hits, text.find("hope"))))
    hits.apply(Rule.EARLIER, _following(hits, text.find("earlier")))
    hits.apply(Rule.TOPIC, _following(hits, text.find("topic")))
    hits.apply(Rule.THAN, _following(hits, text.find("than"), THAN_REACH))
    marks = text.questions
    hits.apply(Rule.QUESTION, _praise(hits, hits.between(text.clauses.start(marks), marks)))
