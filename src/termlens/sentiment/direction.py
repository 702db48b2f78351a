"""Direction times quantity: "profits fell" is bad news, and "losses narrowed" is good."""

import numpy as np

from termlens.core.arrays import Bools, Floats, Ints
from termlens.sentiment.entries import LATENT
from termlens.sentiment.hits import Hits
from termlens.sentiment.passage import Passage
from termlens.sentiment.rules import Rule
from termlens.sentiment.spellings import FIGURE

# How many tokens may part a direction word from its quantity.
OBJECT_REACH = 3  # "higher fuel costs", "a rise in sales"
SUBJECT_REACH, REPORT_SUBJECT_REACH = 4, 25
FIGURE_REACH = 8
OWED_REACH = 3  # from a figure to a later word that makes it negative: "a $5 million loss"


def score_directions(hits: Hits) -> None:
    if hits.entries.base == "finance":
        _score_report(hits)
        return
    for values, good, bad in (
        (hits.entries.size, "big_is_good", "big_is_bad"),
        (hits.entries.direction, "more_is_good", "more_is_bad price"),
    ):
        text, moves = hits.text, _moves(hits, values)
        moves = moves[~text.before("too", hits.at[moves])]
        quantity, found = _quantities(hits, moves, f"{good} {bad}", SUBJECT_REACH)
        at = hits.at[moves]
        # Outside reports the quantity must be the plain subject: "fees rose", "the wait was long".
        plain = (
            (at - quantity == 1)
            & ~text.has("needs_quantity", at)
            & (values is not hits.entries.size)
        )
        plain |= text.after("copula", quantity) | text.after("after_noun", quantity)
        found &= (quantity > at) | (plain & (quantity >= text.clauses.start(at)))
        _score_pairs(hits, moves[found], quantity[found], values, bad)


def _score_report(hits: Hits) -> None:
    """In business reports a direction counts even where its quantity is far off or unknown."""
    text, moves = hits.text, _moves(hits, hits.entries.direction)
    at, end = hits.at[moves], hits.end[moves]
    quantity, found = _quantities(
        hits, moves, "more_is_good more_is_bad price", REPORT_SUBJECT_REACH
    )
    found &= text.has("more_is_good more_is_bad", quantity)
    measured = text.written(FIGURE, end + 1) | text.after("compared by", end)
    sure = ~text.has("needs_quantity", end) | measured | text.before("copula", at) | hits.own[moves]
    found &= sure | (np.abs(quantity - at) <= OBJECT_REACH)
    hits.apply(Rule.DIRECTION_UNCLEAR, moves[~found & ~measured & ~hits.own[moves]])
    hits.scored[moves[~found & ~sure]] = False
    _score_pairs(hits, moves[found], quantity[found], hits.entries.direction, "more_is_bad")
    _compare_figures(hits, moves[hits.scored[moves]])


def _moves(hits: Hits, values: Floats) -> Ints:
    moves = np.flatnonzero((values != 0).take(hits.entry))
    return moves[hits.rules[moves] == 0]


def _heads(text: Passage, quantities: str) -> Ints:
    """The last word of each quantity: "losses" in "loan losses". The padding stands at each end."""
    words = text.find(quantities)
    words = words[~text.after(quantities, words) & ~text.has("not_quantity", words)]
    return np.concatenate([[0], words, [len(text.ids) - 1]])


def _quantities(hits: Hits, moves: Ints, quantities: str, reach: int) -> tuple[Ints, Bools]:
    """The quantity that each direction word is about, and whether there is one."""
    text, at, end = hits.text, hits.at[moves], hits.end[moves]
    heads = _heads(text, quantities)
    before = heads[np.searchsorted(heads, at) - 1]
    after = heads[np.searchsorted(heads, end, "right")]
    has_subject = (at - before <= reach) & (before >= text.sentences.start(at))
    linked = text.after("of", end) & ~((at - before == 1) & text.runs_on(before))
    direct = ~text.after("function", end) | text.after("determiner", end)
    has_object = (linked | direct) & (after - end <= OBJECT_REACH + linked)
    has_object &= (after <= text.clauses.end(end)) & ~text.written(FIGURE, end + 1)
    return np.where(has_object, after, before), has_object | has_subject


def _score_pairs(hits: Hits, moves: Ints, quantity: Ints, values: Floats, bad: str) -> None:
    """Score directions by their quantities, which join the phrase and are not scored again."""
    _silence(hits, hits.between(quantity, quantity))
    built_in = moves[~hits.own[moves]]
    hits.base[built_in] = values[hits.entry[built_in]]
    hits.scored[moves], hits.kind[moves] = True, LATENT
    unwanted = hits.text.has(bad, quantity)
    hits.apply(Rule.DIRECTION, moves[~unwanted])
    hits.apply(Rule.DIRECTION_REVERSED, moves[unwanted])
    ahead = quantity > hits.end[moves]
    hits.last[moves[ahead]] = quantity[ahead]
    close = hits.at[moves] - quantity == 1
    hits.first[moves[close]] = quantity[close]


def _silence(hits: Hits, which: Ints) -> None:
    hits.scored[which[~hits.own[which]]] = False


def _compare_figures(hits: Hits, moves: Ints) -> None:
    """Score "profit was 5 million, compared to 8 million" where no word gives the direction."""
    text = hits.text
    links = hits.cued("compared")
    links = links[(hits.kind[links] == LATENT) & ~text.has("not_compared", hits.at[links])]
    at = hits.at[links]
    owed = hits.between(at, np.minimum(at + FIGURE_REACH, text.clauses.end(at)))
    _silence(hits, owed[text.has("owed", hits.end[owed])])  # "up from a loss" is about the past
    links = links[~text.sentences.hold(hits.at[moves], at)]
    if not len(links):
        return
    at, heads = hits.at[links], _heads(text, "more_is_good more_is_bad")
    start, end = text.sentences.start(at), text.sentences.end(at)
    figures, amounts = _figures(text)
    old = np.searchsorted(figures, at)
    new = np.where(figures[old - 1] >= start, old - 1, old + 1)  # the latter: "from 5 to 8"
    quantity = heads[np.searchsorted(heads, np.maximum(figures[new], at)) - 1]
    sound = (figures[old] <= np.minimum(at + FIGURE_REACH, end)) & (figures[new] <= end)
    sound &= (quantity >= start) & (
        (new < old) | text.before("to", figures[new]) | text.before("to", figures[new] - 1)
    )
    change = amounts[new] - amounts[old]
    change[text.has("more_is_bad", quantity) & ~text.has("owed", quantity)] *= -1
    sound &= change != 0
    links, change, new, old = links[sound], change[sound], new[sound], old[sound]
    owed = hits.between(start[sound], end[sound])
    _silence(hits, owed[text.has("owed", hits.end[owed])])
    hits.scored[links] = True
    hits.first[links] = np.minimum(figures[new], hits.at[links])
    hits.last[links] = np.maximum(figures[new], figures[old])
    hits.apply(Rule.FIGURE_UP, links[change > 0])
    hits.apply(Rule.FIGURE_DOWN, links[change < 0])


def _figures(text: Passage) -> tuple[Ints, Floats]:
    """Where amounts stand, and each one's value, negative for a loss. Padding is at each end."""
    at = np.flatnonzero(text.written(FIGURE, np.arange(len(text.ids))))
    amounts = text.spellings.amounts(text.ids[at])
    real = ~np.isnan(amounts) & ~text.before("month", at) & ~text.after("month", at)
    at, amounts = at[real], amounts[real]
    # A fraction written apart, as in "5 .25", belongs to the figure before it.
    split = np.flatnonzero((np.diff(at) == 1) & text.runs_on(at[:-1]) & (amounts[1:] < 1))
    amounts[split] += amounts[split + 1]
    at, amounts = np.delete(at, split + 1), np.delete(amounts, split + 1)

    words = np.concatenate([[0], text.find("owed more_is_good"), [len(text.ids) - 1]])
    words = words[~text.has("not_quantity", words)]
    nearest = np.searchsorted(words, at)
    before, after = words[nearest - 1], words[nearest]
    named_after = after <= np.minimum(at + OWED_REACH, text.clauses.end(at))
    named_after &= ~text.before("function", after)
    named = np.where(named_after, after, before)
    amounts[text.has("owed", named) & (named >= text.sentences.start(at))] *= -1
    last = len(text.ids) - 1
    return np.concatenate([[0], at, [last, last]]), np.concatenate([[0], amounts, [0, 0]])
