"""Negators that follow their verb ("gefällt mir nicht") or come in pairs ("ne ... pas")."""

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.sentiment.block import TextBlock, count_before
from termlens.sentiment.entries import INTENSIFIER, NEGATOR
from termlens.sentiment.hits import LexiconHits

# In tokens.
PAIR_REACH = 5  # from a negator to the word that repeats or completes it
PREDICATE_REACH = 2  # from a negator to the word that it is plainly about


def repeats_of(text: TextBlock, ends: Ints) -> Ints:
    """The word that repeats or completes each negator, as "mai" does "non", or 0."""
    if not len(text.find("concord")):
        return np.zeros_like(ends)
    second = text.next_of("concord", ends + 1)
    return np.where(second <= _pair_limits(text, ends), second, 0)


def _pair_limits(text: TextBlock, ends: Ints) -> Ints:
    limits = np.minimum(text.clauses.end(ends), text.next_of("and", ends))
    near: Ints = np.minimum(limits, ends + PAIR_REACH)
    return near


def without_repeats(hits: LexiconHits, negators: Ints) -> Ints:
    """Some negators, less those that only go with another word.

    Of "ne ... pas" the second is kept, and of "no ... nada" the first. "Ne" negates nothing in
    "ne ... que", nor does any negator before an expression with its own: "ne marche pas".
    """
    text, at, end = hits.text, hits.at[negators], hits.end[negators]
    opener = text.has("negation_opener", end) & (at == end)
    if not len(text.find("concord")) and not opener.any():
        return negators
    second, limit = repeats_of(text, end), _pair_limits(text, end)
    holder = hits.holding(second)
    is_negator = (holder >= 0) & (hits.look(hits.kind, holder) == NEGATOR)
    is_expression = (holder >= 0) & (hits.look(hits.at, holder) < hits.look(hits.end, holder))
    is_expression &= ~is_negator & (hits.look(hits.kind, holder) != INTENSIFIER)
    later = np.minimum(end[:, None] + np.arange(1, PAIR_REACH + 1), limit[:, None])
    idle = opener & (second == 0) & text.has("restrictive", later).any(axis=1)
    # In "no funciona para nada bien" the expression may be a second phrase, after the negated one.
    scored_before = count_before(hits.scored)
    adjoins = hits.look(scored_before, holder) == scored_before[negators]
    idle |= is_expression & (opener | adjoins)
    idle |= opener & is_negator & text.has("negator_after", second)
    return np.setdiff1d(negators[~idle], holder[is_negator & ~idle])


def verbs_before(hits: LexiconHits, negators: Ints) -> Ints:
    """The scored hit before each negator that it may negate, or -1."""
    text, at = hits.text, hits.at[negators]
    found = np.full(len(negators), -1)
    late = np.flatnonzero(
        text.has("negator_after", at) | text.has("negator_after", hits.end[negators])
    )
    if not len(late):
        return found
    at, joins = at[late], np.append(0, text.find("and"))
    start = np.maximum(text.clauses.start(at), joins[np.searchsorted(joins, at) - 1] + 1)
    scored = np.flatnonzero(hits.scored)
    # A word of the user's may be a verb, unless it follows "the".
    unknown = hits.edited[scored] & ~text.before("determiner", hits.first[scored])
    unknown &= text.after("function", hits.end[scored])
    verbs = scored[hits.entries.verb[hits.entry[scored]] | unknown]
    # A word that opens the clause before its verb: "gut ist das nicht", "Probleme gab es keine".
    fronted = scored[text.after("after_noun", hits.end[scored])]
    first = hits.first[fronted]
    first = first - (text.before("function", first) & ~text.before("determiner", first))
    fronted = fronted[text.clauses.start(hits.at[fronted]) >= first]
    closes = text.clauses.end(at) == hits.end[negators[late]]
    for candidates, allowed in ((fronted, closes), (verbs, True)):
        nearest = np.append(-1, candidates)[np.searchsorted(hits.at[candidates], at)]
        near = hits.look(hits.at, nearest) >= start
        near &= (at - hits.look(hits.end, nearest) <= text.types.grammar.verb_reach) & allowed
        found[late[near]] = nearest[near]
    return found


def share_out(
    hits: LexiconHits, negators: Ints, verbs: Ints, targets: Ints, reached: Bools
) -> tuple[Bools, Bools]:
    """Whether each negator negates the verb before it, and whether the target after it.

    Where the two differ in sign it is one of them: the target in "funktioniert nicht schlecht",
    and the verb in "hilft nicht gegen die Schmerzen".
    """
    has_verb = verbs >= 0
    differ = has_verb & reached & (hits.positive(verbs) != hits.positive(targets))
    ends = hits.end[negators]
    direct = hits.first[targets] - ends < PREDICATE_REACH + hits.text.after("copula such", ends)
    return has_verb & ~(differ & direct), reached & ~(differ & ~direct)
