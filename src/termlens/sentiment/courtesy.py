"""Thanks and other polite words, which may be sincere, sarcastic or a mere formula."""

import numpy as np

from termlens.core.arrays import Bools, Ints, flagged, ranges
from termlens.sentiment.block import TextBlock
from termlens.sentiment.entries import NEGATOR, SENTIMENT
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.rules import CLEAR_SCORE, Rule
from termlens.sentiment.word_types import GERUND, PICTURE, TITLE
from termlens.text.tokens import EXCLAIM

# In tokens.
FOR_REACH = 4  # from "thanks" to its "for"
VERB_REACH = 2  # from there to the verb
IRONY_REACH = 6  # and to a fault that is thanked for
DETERMINER_REACH = 3
OBJECT_REACH = 12
WISH_REACH = 6  # from a fault to "as I asked"
MODAL_REACH = 4  # from "would" to "grateful"
REQUEST_REACH = 8
LONGEST_FORMULA = 8


def apply_courtesy_rules(hits: LexiconHits) -> None:
    text = hits.text
    polite = flagged(hits.starts_with("thanks ironic pleasantry"))
    polite = polite[(hits.kind[polite] == SENTIMENT) & (hits.base[polite] >= 0)]
    polite = polite[(hits.factor[polite] > 0) & ~hits.edited[polite]]
    _thanks_for_faults(hits, polite[~text.has("pleasantry", hits.at[polite])])
    _requests(hits)
    polite = polite[text.has("thanks pleasantry", hits.end[polite])]
    _formulas(hits, _built_in_praise(hits, polite))


def _built_in_praise(hits: LexiconHits, which: Ints) -> Ints:
    which = which[hits.scored[which] & hits.positive(which) & ~hits.edited[which]]
    return which[~hits.text.written(PICTURE, hits.at[which])]


def _spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """The tokens from each start up to its stop, and the number of each token's span."""
    lengths = np.maximum(stops - starts, 0)
    return ranges(starts, lengths), np.repeat(np.arange(len(starts)), lengths)


def _any_in(span: Ints, flags: Bools, size: int) -> Bools:
    return np.bincount(span[flags], minlength=size) > 0


def _thanks_for_faults(hits: LexiconHits, thanks: Ints) -> None:
    """Tell "thanks for losing my bag" from "thanks for finding my lost bag".

    Thanks are sarcastic where the fault is the very thing thanked for, and sincere where it is
    the object of some other act.
    """
    text, ends = hits.text, hits.end[thanks]
    starts, limits = ends + 1, text.clauses.end(ends)
    may_mock = text.has("ironic", ends)
    for step in range(FOR_REACH, 0, -1):
        starts = np.where(
            text.has("for", ends + step) & (ends + step < limits), ends + step + 1, starts
        )
    limits = np.where(text.after("circumstance", limits), text.clauses.end(limits + 1), limits)
    limits = np.minimum(limits, starts + OBJECT_REACH)
    hits.apply(Rule.IRONY, thanks[may_mock & text.has("harming", starts) & (starts <= limits)])
    words = hits.between(ends, limits)
    base, factor = hits.base[words], hits.factor[words]
    faults = words[(base * factor <= -CLEAR_SCORE) | ((base > 0) & (factor < 0))]
    places = np.append(hits.at[faults], text.size)
    fault = places[np.searchsorted(places, ends)]
    near = (fault <= limits) & (hits.factor[thanks] > 0)
    thanks, starts, limits, fault = thanks[near], starts[near], limits[near], fault[near]

    eased = hits.between(fault, limits)  # "thanks for making a hard day easier"
    eased = hits.at[eased[hits.positive(eased) & text.has("comparative", hits.at[eased])]]
    sincere = _is_dealt_with(hits, starts, fault) | text.clauses.hold(eased, fault)
    excused = hits.between(fault[sincere], limits[sincere])
    hits.apply(Rule.DEALT_WITH, excused[~hits.positive(excused) & ~hits.edited[excused]])
    ironic = ~sincere & (fault - starts < IRONY_REACH) & may_mock[near]
    hits.apply(Rule.IRONY, thanks[ironic])


def _is_dealt_with(hits: LexiconHits, starts: Ints, faults: Ints) -> Bools:
    """Whether the words from each start up to a fault tell of help with it."""
    text, size = hits.text, len(starts)
    at, span = _spans(starts, faults)
    hit = hits.holding(at)
    verb = text.written(GERUND, at) & (at - starts[span] <= VERB_REACH)
    verb &= ~text.before("determiner", at)
    caused = _any_in(span, verb & text.has("causing", at), size)
    caused |= _any_in(span, text.has("blaming", at), size) | text.has("blaming", faults)
    # "The leak" was there before the act; "a soggy pizza" and "late" are its outcome.
    known = text.has("definite", at) & (faults[span] - at <= DETERMINER_REACH)
    praise = hits.look(hits.scored, hit) & (hits.look(hits.base, hit) > 0)
    handled = _any_in(span, verb, size) & _any_in(span, known, size)
    handled |= _any_in(span, praise | text.has("handled_by", at), size)
    helped = _any_in(span, text.has("remedy circumstance", at), size) | (handled & ~caused)
    helped |= _any_in(span, verb & text.has("helping", at), size)
    later, whose = _spans(faults, np.minimum(faults + WISH_REACH, text.sentences.end(faults)) + 1)
    wished = _any_in(whose, text.has("as_wished", later), size)  # "cancelling it as I asked"
    denied = _any_in(whose, hits.look(hits.kind, hits.holding(later)) == NEGATOR, size)
    helped |= wished & ~denied & ~caused
    fault = hits.starting_at(faults)
    helped |= text.has("remedy", faults) | text.has("remedy", hits.end[fault])
    # "Thanks for not charging me" is sincere, and "thanks for not fixing it" is not.
    spared = _any_in(span, hits.look(hits.scored, hit) & (hits.look(hits.factor, hit) < 0), size)
    refused = _any_in(span, hits.look(hits.kind, hit) == NEGATOR, size)
    return np.where(refused, spared, helped)


def _request_words(text: TextBlock) -> Ints:
    words = text.find("request")
    return words[~text.has("not_request", words)]


def _thanks_ahead(text: TextBlock) -> Ints:
    """Thanks for what is yet to be done: "I would be grateful", "appreciate it if"."""
    words = text.find("thanks")
    words = words[text.has("gratitude", words)]
    starts = text.clauses.start(words)
    ahead = text.after("if", words) | (text.after("it", words) & text.after("if", words + 1))
    ahead |= text.has("any", starts)
    for step in range(1, MODAL_REACH + 1):
        modal = np.maximum(words - step, starts)
        # "Any cook would appreciate it" is praise.
        by_writer = (modal == starts) | text.before("writer", modal) | text.has("writer", modal)
        ahead |= text.has("future", modal) & (by_writer | text.before("copula", words))
        ahead |= text.has("future", modal) & text.after("be", modal)
    return words[ahead & ~(text.has("any", starts) & text.after("determiner", words))]


def _requests(hits: LexiconHits) -> None:
    """Praise for what is only asked for: "please send a working one"."""
    text = hits.text
    cues, ahead = _request_words(text), _thanks_ahead(text)
    asked = hits.between(cues, np.minimum(cues + REQUEST_REACH, text.clauses.end(cues)))
    asked = asked[~text.has("gratitude", hits.at[asked])]  # "I would like to say how grateful"
    wanted = hits.between(text.clauses.start(ahead), text.clauses.end(ahead))
    woulds = text.find("would")  # "an update would be great"
    woulds = woulds[text.after("be", woulds) & text.has("indefinite", text.clauses.start(woulds))]
    welcome = hits.between(woulds, np.minimum(woulds + MODAL_REACH, text.clauses.end(woulds)))
    welcome = welcome[text.clauses.end(hits.at[welcome]) == hits.end[welcome]]
    hits.apply(Rule.COURTESY, _built_in_praise(hits, np.concatenate([asked, wanted, welcome])))


def _formulas(hits: LexiconHits, polite: Ints) -> None:
    """Thanks for nothing in particular, and good wishes, say little beside other words."""
    text, ends = hits.text, hits.end[polite]
    limits = text.clauses.end(ends)
    at, span = _spans(ends + 1, np.minimum(limits, ends + LONGEST_FORMULA) + 1)
    is_name = text.written(TITLE | PICTURE, at)
    bare = ~_any_in(span, ~text.has("formula thanks pleasantry", at) & ~is_name, len(polite))
    bare &= ~text.before("determiner to", hits.first[polite])  # "pass on my thanks"
    bare &= hits.rules[polite] == 0
    starts, limits = hits.at[polite[bare]], limits[bare]
    if not len(starts):
        return
    warm = text.marks[text.sentences.end(starts)] & EXCLAIM != 0
    warm |= text.sentences.hold(hits.at[hits.shape & PICTURE != 0], starts)
    closing = text.follows_text(text.clauses.start(starts))
    empty = text.near(starts, _open_matters) | (text.has("pleasantry", starts) & ~warm)
    for rule, chosen in ((Rule.COURTESY, empty), (Rule.FORMULA, closing & ~empty)):
        hits.apply(rule, _built_in_praise(hits, hits.between(starts[chosen], limits[chosen])))


def _open_matters(text: TextBlock) -> Ints:
    """The tokens that make a request, end a question or say that the writer is waiting."""
    return np.concatenate(
        [_request_words(text), _thanks_ahead(text), text.find("unresolved"), text.questions]
    )
