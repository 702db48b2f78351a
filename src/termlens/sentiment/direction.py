"""Direction times quantity: "profits fell" is bad news, and "losses narrowed" is good."""

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.sentiment.entries import LATENT
from termlens.sentiment.hits import Hits
from termlens.sentiment.passage import Passage
from termlens.sentiment.rules import Rule
from termlens.sentiment.spellings import FIGURE

# How many tokens may part a direction word from its quantity.
OBJECT_REACH = 3  # "higher fuel costs", "a rise in sales"
SUBJECT_REACH = {"finance": 25, "general": 3}
FIGURE_REACH = 12
QUANTITIES = "more_is_good more_is_bad price"


def score_directions(hits: Hits) -> None:
    base, text = hits.entries.base, hits.text
    moves = np.flatnonzero(hits.entries.direction.take(hits.entry) != 0)
    moves = moves[(hits.scored[moves] | (hits.kind[moves] == LATENT)) & (hits.rules[moves] == 0)]
    if base != "finance":
        moves = moves[~text.before("too", hits.at[moves])]
    quantity, found = _quantities(hits, moves, SUBJECT_REACH[base or "general"])
    if base == "finance":
        found &= ~text.has("price", quantity) | text.has("more_is_good more_is_bad", quantity)
        unclear = moves[~found & ~hits.own[moves]]
        hits.apply(Rule.DIRECTION_UNCLEAR, unclear)
        hits.scored[unclear[text.has("needs_quantity", hits.end[unclear])]] = False
    moves, quantity = moves[found], quantity[found]
    built_in = moves[~hits.own[moves]]
    hits.base[built_in] = hits.entries.direction[hits.entry[built_in]]
    _absorb(hits, moves, quantity)
    hits.scored[moves] = True
    unwanted = text.has("more_is_bad", quantity) | ~text.has("more_is_good", quantity)
    hits.apply(Rule.DIRECTION, moves[~unwanted])
    hits.apply(Rule.DIRECTION_REVERSED, moves[unwanted])
    if base == "finance":
        _compare_figures(hits, moves)


def _heads(text: Passage) -> Ints:
    """The last word of each quantity: "losses" in "loan losses". The padding stands at each end."""
    words = text.find(QUANTITIES)
    return np.concatenate([[0], words[~text.after(QUANTITIES, words)], [len(text.ids) - 1]])


def _quantities(hits: Hits, moves: Ints, subject_reach: int) -> tuple[Ints, Bools]:
    """The quantity that each direction word is about, and whether there is one."""
    text, at, end = hits.text, hits.at[moves], hits.end[moves]
    heads = _heads(text)
    before = heads[np.searchsorted(heads, at) - 1]
    after = heads[np.searchsorted(heads, end, "right")]
    has_subject = (at - before <= subject_reach) & (before >= text.sentences.start(at))
    in_clause = after <= text.clauses.end(end)
    linked = text.after("of", end) & ~((at - before == 1) & text.runs_on(before))
    direct = ~text.after("function", end) | text.after("determiner", end)
    has_object = in_clause & (linked | direct) & (after - end <= OBJECT_REACH + linked)
    if subject_reach <= OBJECT_REACH:
        has_subject &= before >= text.clauses.start(at)
        has_subject &= (
            ~text.has("needs_quantity", end) | text.before("copula", at) | (at - before == 1)
        )
    return np.where(has_object, after, before), has_object | has_subject


def _absorb(hits: Hits, moves: Ints, quantity: Ints) -> None:
    """Take each quantity into its phrase, so that "losses" is not scored a second time."""
    holders = np.maximum(np.searchsorted(hits.at, quantity, "right") - 1, 0)
    holders = holders[(hits.end[holders] >= quantity) & (hits.at[holders] <= quantity)]
    hits.scored[holders[~hits.own[holders]]] = False
    ahead = quantity > hits.end[moves]
    hits.last[moves[ahead]] = quantity[ahead]
    close = ~ahead & (hits.at[moves] - quantity == 1)
    hits.first[moves[close]] = quantity[close]


def _compare_figures(hits: Hits, moves: Ints) -> None:
    """Score "profit was 5 million, compared to 8 million" where no word gives the direction."""
    text = hits.text
    links = hits.cued("compared")
    links = links[hits.kind[links] == LATENT]
    links = links[~text.sentences.hold(hits.at[moves], hits.at[links])]
    if not len(links):
        return
    figures = np.flatnonzero(text.written(FIGURE, np.arange(len(text.ids))))
    amounts = text.spellings.amounts(text.ids[figures])
    real = ~np.isnan(amounts) & ~text.before("month", figures) & ~text.after("month", figures)
    figures = np.concatenate([[0], figures[real], [len(text.ids) - 1] * 2])
    amounts = np.concatenate([[np.nan], amounts[real], [np.nan] * 2])
    at, heads = hits.at[links], _heads(text)
    old = np.searchsorted(figures, at)
    start, end = text.sentences.start(at), text.sentences.end(at)
    new = np.where(figures[old - 1] >= start, old - 1, old + 1)  # the latter: "from 5 to 8"
    old_quantity = heads[np.searchsorted(heads, figures[old]) - 1]
    new_quantity = heads[np.searchsorted(heads, figures[new]) - 1]
    sound = (figures[old] <= np.minimum(at + FIGURE_REACH, end)) & (figures[new] <= end)
    sound &= new_quantity >= start
    signs = [np.where(text.has("more_is_bad", q), -1, 1) for q in (new_quantity, old_quantity)]
    change = signs[0] * amounts[new] - signs[1] * amounts[old]
    sound &= change != 0
    for quantity in (old_quantity, new_quantity):
        _absorb(hits, links[sound], quantity[sound])
    links, change = links[sound], change[sound]
    hits.scored[links] = True
    hits.first[links] = np.minimum(figures[new[sound]], hits.at[links])
    hits.last[links] = np.maximum(figures[new[sound]], figures[old[sound]])
    hits.apply(Rule.FIGURE_UP, links[change > 0])
    hits.apply(Rule.FIGURE_DOWN, links[change < 0])
