"""English words that say how long, how much or how good, but not what an answer is about."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from termlens.coding.drafting import is_subject
from termlens.core.arrays import Bools, Floats, Ints
from termlens.text.counts import TermCounts

# The lists were written by a language model. A plural counts as its singular.
_TIME_AND_AMOUNT = """
    time second sec minute min hour hr day week month year yr morning afternoon evening night
    tonight moment today's soon recent already always daily asap high low lot bit little less
    least half whole entire full enough almost plenty couple multiple amount dollar percent pound
    lb inch inches three four five six seven eight nine ten hundred thousand
"""
_GENERIC = """
    us people person guy folk stuff way kind sort type part area place matter issue problem
    situation case reason fact point result attention experience company companies business
    product item use used using look looked looking seem seemed feel felt feeling find found keep
    kept let show showed shown happen happened receive received able due regarding new old usual
    hope add ask asked probably maybe sadly lol omg wow ok okay easy without within near
"""
_EVALUATIVE = """
    good better best great nice fine excellent amazing awesome wonderful fantastic perfect
    beautiful gorgeous pretty cute adorable super favorite favourite love loved liked enjoy
    enjoyed happy happier happiest happiness glad excited bad worse worst poor terrible horrible
    awful useless ridiculous hate suck sad disappointed disappointing
"""
_ADVERB = (
    r"^[a-z]{3,}[^abfiop\W]ly·?( |$)"  # or a phrase that starts with one; not "family" or "supply"
)
# Whichever of these is used most is what all the answers are about.
_TRADES = "airline bank hotel restaurant retailer store shop hospital clinic university insurer"
LEAST_TRADE = 0.025  # of the answers
BARE_WORDS, BARE_SHARE = 3, 0.15  # a word is meant if that share of its answers are so short


def is_specific(counts: TermCounts) -> Bools:
    """The terms that can found a theme. Vague ones can, if no other term recurs."""
    subject = is_subject(counts)
    if counts.corpus.language != "en":
        return subject
    lengths = np.diff(counts.corpus.offsets)
    specific = subject & ~is_vague(counts.vocabulary.labels, counts.matrix > 0, lengths, 1)
    return specific if (counts.n_documents[specific] >= 2).any() else subject


def is_vague(
    terms: pa.Array, present: sparse.csr_array, lengths: Ints, weights: Floats | float
) -> Bools:
    """Which terms have only vague words. ``present`` is answers, of ``lengths`` words, by terms.

    "Time" or "the people" is a subject where it is often the whole answer.
    """
    each = np.ones(len(lengths)) * weights
    documents, bare = each @ present, (each * (lengths <= BARE_WORDS)) @ present
    trades = documents / each.sum() * _made_of(terms, _TRADES)
    vague = _made_of(terms, _TIME_AND_AMOUNT + _GENERIC + _EVALUATIVE)
    vague |= trades >= trades.max(initial=LEAST_TRADE)
    vague |= _matches(terms, _ADVERB) & ~_matches(terms, "friendly|elderly")
    meant: Bools = (bare >= BARE_SHARE * documents) & ~_made_of(terms, _EVALUATIVE)
    return vague & ~meant


def _made_of(terms: pa.Array, words: str) -> Bools:
    word = f"({'|'.join(words.split())})s?·?"
    return _matches(pc.utf8_lower(terms), f"^{word}( {word})*$")


def _matches(terms: pa.Array, pattern: str) -> Bools:
    return np.array(pc.match_substring_regex(terms, pattern), bool)
