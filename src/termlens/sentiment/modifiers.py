"""Negators and intensifiers that the user has also scored.

Before a sentiment term such a word does its usual work, as in "no problems" and "super slow".
Anywhere else it has its score.
"""

import numpy as np

from termlens.core.arrays import Ints
from termlens.sentiment.entries import INTENSIFIER, NEGATOR
from termlens.sentiment.hits import LexiconHits

REACH = 4  # how many tokens after a scored negator its term may start


def read_as_modifiers(hits: LexiconHits) -> Ints:
    """Turn the scored words that modify another into what they are there, and return them."""
    if not (hits.entries.negates.any() or hits.entries.boosts.any()):
        return np.empty(0, np.intp)
    negates, factors = hits.entries.negates.take(hits.entry), hits.entries.boosts.take(hits.entry)
    plain = hits.scored & ~negates

    boosters = np.flatnonzero((factors > 0) & hits.joined[1:])
    boosters = boosters[plain[boosters + 1] | (hits.kind[boosters + 1] == INTENSIFIER)]
    hits.kind[boosters], hits.base[boosters] = INTENSIFIER, factors[boosters]

    negators = np.flatnonzero(negates)
    ends, starts = hits.end[negators], np.append(hits.at[plain], np.iinfo(np.intp).max)
    following = starts[np.searchsorted(starts, ends, "right")]
    is_near = following <= np.minimum(ends + REACH, hits.text.clauses.end(ends))
    negators = negators[is_near | (hits.base[negators] == 0)]
    hits.kind[negators], hits.base[negators] = NEGATOR, 0

    modifiers = np.concatenate([boosters, negators])
    hits.scored[modifiers] = hits.edited[modifiers] = False
    return modifiers
