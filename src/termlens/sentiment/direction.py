"""Direction times quantity: "profits fell" is bad news, and "losses narrowed" is good."""

import numpy as np

from termlens.core.arrays import Bools, Floats, Ints, flagged
from termlens.sentiment.entries import INTENSIFIER, LATENT
from termlens.sentiment.figures import compare_figures, quantities_in
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.rules import Rule
from termlens.sentiment.word_types import FIGURE

# How many tokens may part a direction word from its quantity.
OBJECT_REACH = 3  # "higher fuel costs", "a rise in sales"
FAR_OBJECT_REACH = 6  # in a report, with no quantity before: "will cut up to 30 jobs"
SUBJECT_REACH, REPORT_SUBJECT_REACH = 4, 25


def score_directions(hits: LexiconHits) -> None:
    if hits.entries.base == "finance":
        _score_report(hits)
        return
    _score_plain(hits, hits.entries.size, "big_is_good", "big_is_bad")
    _score_plain(hits, hits.entries.direction, "more_is_good", "more_is_bad price")


def _score_plain(hits: LexiconHits, values: Floats, good: str, bad: str) -> None:
    """In everyday text the quantity must be close: "high fees", "fees rose", "fees are high"."""
    text, moves = hits.text, _moves(hits, values)
    moves = moves[~text.before("too", hits.at[moves])]
    quantity, found = _quantities(hits, moves, f"{good} {bad}", SUBJECT_REACH)
    at, is_size = hits.at[moves], hits.entries.size[hits.entry[moves]] != 0
    is_verb = (at - quantity == 1) & ~text.has("needs_quantity", at) & ~is_size
    is_subject = is_verb | text.after("copula after_noun", quantity)
    if text.types.grammar.adjective_after_noun:  # "attente longue", "prezzi molto alti"
        graded = hits.joined[moves] & (hits.kind[moves - 1] == INTENSIFIER)
        is_subject |= np.where(graded, hits.at[moves - 1], at) - quantity == 1
    found &= (quantity > at) | (is_subject & (quantity >= text.clauses.start(at)))
    _score_pairs(hits, moves[found], quantity[found], values, bad)


def _score_report(hits: LexiconHits) -> None:
    """In business reports a direction counts even where its quantity is far off or unknown."""
    text, moves = hits.text, _moves(hits, hits.entries.direction)
    at, end = hits.at[moves], hits.end[moves]
    quantity, found = _quantities(
        hits, moves, "more_is_good more_is_bad price", REPORT_SUBJECT_REACH
    )
    found &= text.has("more_is_good more_is_bad", quantity)
    last = text.sentences.end(end)
    measured = (text.written(FIGURE, end + 1) & (end < last)) | text.after("compared by into", end)
    measured |= text.written(FIGURE, at - 1) & text.runs_on(at - 1)
    measured |= text.after("of", end) & text.written(FIGURE, end + 2) & (end + 1 < last)
    sure = (
        ~text.has("needs_quantity", end) | measured | text.before("copula", at) | hits.edited[moves]
    )
    found &= sure | (quantity > at) | (at - quantity <= OBJECT_REACH)
    # In "a loss of 5 million, down from a profit", it is the profit that went down.
    for step in (3, 4):
        profit = np.minimum(end + step, text.clauses.end(end))
        turned = text.after("compared", end) & text.has("bottom_line", profit)
        quantity = np.where(turned & ~text.has("owed", profit), profit, quantity)
    hits.apply(Rule.BOTTOM_LINE, moves[found & text.has("bottom_line", quantity)])
    hits.apply(Rule.DIRECTION_UNCLEAR, moves[~found & ~measured & ~hits.edited[moves]])
    hits.scored[moves[~found & ~sure]] = False
    _score_pairs(hits, moves[found], quantity[found], hits.entries.direction, "more_is_bad")
    compare_figures(hits, moves[hits.scored[moves]])


def _moves(hits: LexiconHits, values: Floats) -> Ints:
    moves = flagged((values != 0).take(hits.entry))
    return moves.compress(hits.rules[moves] == 0)


def _quantities(hits: LexiconHits, moves: Ints, quantities: str, reach: int) -> tuple[Ints, Bools]:
    """The quantity that each direction word is about, and whether there is one."""
    text, at, end = hits.text, hits.at[moves], hits.end[moves]
    heads = quantities_in(text, quantities)
    before = heads[np.searchsorted(heads, at) - 1]
    after = heads[np.searchsorted(heads, end, "right")]
    has_subject = (at - before <= reach) & (before >= text.sentences.start(at))
    linked = text.after("of", end) & ~((at - before == 1) & text.runs_on(before))
    direct = ~text.after("function", end) | text.after("determiner", end)
    has_object = (linked | direct) & (after - end <= OBJECT_REACH + linked)
    has_object &= ~text.written(FIGURE, end + 1)
    has_object |= ~has_subject & (after - end <= FAR_OBJECT_REACH) & (reach > SUBJECT_REACH)
    has_object &= after <= text.clauses.end(end)
    has_object &= ~text.after("to into", end)  # "slipped to a loss" is where it ended up
    return np.where(has_object, after, before), has_object | has_subject


def _score_pairs(hits: LexiconHits, moves: Ints, quantity: Ints, values: Floats, bad: str) -> None:
    """Score directions by their quantities, which join the phrase and are not scored again."""
    hits.silence(hits.between(quantity, quantity))
    built_in = moves[~hits.edited[moves]]
    hits.base[built_in] = values[hits.entry[built_in]]
    hits.scored[moves], hits.kind[moves] = True, LATENT
    unwanted = hits.text.has(bad, quantity)
    hits.apply(Rule.DIRECTION, moves[~unwanted])
    hits.apply(Rule.DIRECTION_REVERSED, moves[unwanted])
    ahead = quantity > hits.end[moves]
    hits.last[moves[ahead]] = quantity[ahead]
    close = hits.at[moves] - quantity == 1
    hits.first[moves[close]] = quantity[close]
