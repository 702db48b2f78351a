"""Quantities in business reports, and the figures that are given for them."""

import numpy as np

from termlens.core.arrays import Floats, Ints
from termlens.sentiment.block import TextBlock
from termlens.sentiment.entries import LATENT
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.rules import Rule
from termlens.sentiment.word_types import FIGURE, MILLIONS_IN_A_BILLION

FIGURE_REACH = 8  # tokens from "compared to" to the earlier figure
OWED_REACH = 3  # from a figure to a later word that makes it negative: "a $5 million loss"


def quantities_in(text: TextBlock, quantities: str) -> Ints:
    """The last word of each quantity: "losses" in "loan losses". The padding stands at each end."""
    words = text.find(quantities)
    words = words[~text.after(quantities, words) & ~text.has("not_quantity", words)]
    return np.concatenate([[0], words, [text.size - 1]])


def compare_figures(hits: LexiconHits, moves: Ints) -> None:
    """Score "profit was 5 million, compared to 8 million" where no word gives the direction."""
    text = hits.text
    links = hits.cued("compared")
    links = links[(hits.kind[links] == LATENT) & ~text.has("not_compared", hits.at[links])]
    at = hits.at[links]
    examples = text.after("currency determiner about owed", at) | text.written(FIGURE, at + 1)
    links = links[examples | (hits.end[links] > at)]
    at = hits.at[links]
    owed = hits.between(at, np.minimum(at + FIGURE_REACH, text.clauses.end(at)))
    hits.silence(owed[text.has("owed", hits.end[owed])])  # "up from a loss" is about the past
    links = links[~text.sentences.hold(hits.at[moves], at)]
    if not len(links):
        return
    at, heads = hits.at[links], quantities_in(text, "more_is_good more_is_bad")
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
    hits.silence(owed[text.has("owed", hits.end[owed])])
    hits.scored[links] = True
    hits.first[links] = np.minimum(figures[new], hits.at[links])
    hits.last[links] = np.maximum(figures[new], figures[old])
    hits.apply(Rule.FIGURE_UP, links[change > 0])
    hits.apply(Rule.FIGURE_DOWN, links[change < 0])


def _figures(text: TextBlock) -> tuple[Ints, Floats]:
    """Where amounts stand, and each one's value, negative for a loss. Padding is at each end."""
    at = np.flatnonzero(text.written(FIGURE, np.arange(text.size)))
    amounts = text.types.amounts(text.ids[at])
    real = ~np.isnan(amounts) & ~text.before("month", at) & ~text.after("month", at)
    at, amounts = at[real], amounts[real]
    # A fraction written apart, as in "5 .25", belongs to the figure before it.
    split = np.flatnonzero((np.diff(at) == 1) & text.runs_on(at[:-1]) & (amounts[1:] < 1))
    amounts[split] += amounts[split + 1]
    amounts[text.after("billion", at + np.isin(np.arange(len(at)), split))] *= MILLIONS_IN_A_BILLION
    at, amounts = np.delete(at, split + 1), np.delete(amounts, split + 1)

    words = np.concatenate([[0], text.find("owed more_is_good"), [text.size - 1]])
    words = words[~text.has("not_quantity", words)]
    nearest = np.searchsorted(words, at)
    before, after = words[nearest - 1], words[nearest]
    named_after = after <= np.minimum(at + OWED_REACH, text.clauses.end(at))
    named_after &= ~text.before("function compared", after)
    named = np.where(named_after, after, before)
    owed = text.has("owed", named) & (named >= text.sentences.start(at))
    owed &= ~text.has("minus", named) | (np.abs(at - named) <= OWED_REACH)
    bracketed = text.has("currency", at - 1) & ~text.runs_on(at - 1)  # "EUR (5)"
    bracketed &= text.sentences.start(at) < at
    amounts[owed | bracketed | text.signed(at)] *= -1
    last = text.size - 1
    return np.concatenate([[0], at, [last, last]]), np.concatenate([[0], amounts, [0, 0]])
