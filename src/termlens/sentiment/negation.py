"""Which phrases a negator reaches, and what it does to them."""

import numpy as np

from termlens.core.arrays import Bools, Ints, flagged
from termlens.sentiment import negator_order
from termlens.sentiment.block import count_before
from termlens.sentiment.entries import NEGATOR
from termlens.sentiment.hits import LexiconHits
from termlens.sentiment.rules import Rule
from termlens.sentiment.word_types import PICTURE

# How many tokens after a negator a phrase may start.
BASIC_REACH, SHORT_REACH, REACH, LONG_REACH = 3, 3, 4, 10
MOST_IN_A_LIST = 3  # further phrases that one negator covers, as in "not clean or quiet"
LIST_REACH = 5
SUBJECT_REACH = 6
FAINT_PRAISE, HIGH_PRAISE = 20, 75


def negate_plainly(hits: LexiconHits) -> None:
    """Reverse the first phrase after each negator, if it is near and no punctuation parts them."""
    negators = flagged(hits.kind == NEGATOR)
    targets, reached = _targets(hits, hits.end[negators], BASIC_REACH)
    marked = np.cumsum(hits.text.marks != 0)
    reached &= marked[hits.at[targets] - 1] == marked[hits.end[negators] - 1]
    hits.first[targets[reached]] = hits.at[negators[reached]]
    hits.apply(Rule.NEGATION, targets[reached])


def negate(hits: LexiconHits) -> None:
    text = hits.text
    negators: Ints = flagged(hits.kind == NEGATOR)
    negators = negators[hits.edited[negators] | ~text.has("not_negating", hits.end[negators])]
    negators = negator_order.without_repeats(hits, negators)
    ends = hits.end[negators]
    reach = np.where(text.has("short_negator", ends), SHORT_REACH, REACH)
    opinion = text.after("opinion", ends) | text.after("opinion", ends + 1)
    reach[text.has("long_negator", ends) | opinion] = LONG_REACH
    reach += np.maximum(negator_order.repeats_of(text, ends) - ends, 0)
    if not hits.scored.any():
        _score_lone(hits, negators)
        return
    # A negated opinion reaches into the clause that states it: "finde nicht, dass es gut ist".
    that = text.clauses.end(ends) + 1
    carried = (opinion | text.before("opinion", hits.at[negators])) & text.has(
        "complementizer", that
    )
    carried &= text.sentences.end(ends) >= that
    starts = np.where(carried, that, ends)
    targets, within = _targets(hits, starts, LONG_REACH)
    reached = within & ((hits.first[targets] - ends <= reach) | carried)
    # A negator that opens a clause reaches its predicate: "no part of the tour was fun".
    opens = text.clauses.start(ends) == hits.at[negators]
    reached |= within & opens & text.before("copula", hits.first[targets])
    reached &= _in_scope(hits, starts, targets)
    verbs = negator_order.verbs_before(hits, negators)
    backward, reached = negator_order.share_out(hits, negators, verbs, targets, reached)
    backward &= _negatable(hits, verbs)
    verbs = verbs[backward]
    hits.last[verbs] = ends[backward]
    lone = negators.compress(~reached & ~backward)
    negators, targets = negators.compress(reached), targets.compress(reached)

    hits.first[targets[::-1]] = hits.at[negators[::-1]]
    utmost = _is_unsurpassed(hits, negators, targets)
    hits.apply(Rule.UNSURPASSED, targets[utmost])
    # Two negators cancel, as in "not without charm"; "no, never" and "neither ... nor" do not.
    doubled = np.zeros(len(targets), bool)
    doubled[1:] = (targets[1:] == targets[:-1]) & text.has("cancelling", hits.end[negators[1:]])
    spared = np.zeros(len(hits.at), bool)
    spared[targets[utmost | doubled]] = True
    negators, targets = negators[~spared[targets]], targets[~spared[targets]]
    subjects = _harmless_subjects(hits, negators[~hits.positive(targets)])
    _reverse(hits, np.concatenate([_with_their_lists(hits, targets), subjects, verbs]))
    _negate_by_verb(hits)
    _negate_afterwards(hits)
    _score_lone(hits, lone)


def _targets(hits: LexiconHits, ends: Ints, reach: Ints | int) -> tuple[Ints, Bools]:
    """The first scored hit after each of some tokens, and whether it is within reach."""
    scored = flagged(hits.scored)
    if not len(scored):
        return np.zeros_like(ends), np.zeros(len(ends), bool)
    targets = scored.take(count_before(hits.scored).take(hits.before(ends + 1)), mode="clip")
    return targets, (hits.at[targets] > ends) & (hits.first[targets] - ends <= reach)


def _in_scope(hits: LexiconHits, ends: Ints, targets: Ints) -> Bools:
    text, at = hits.text, hits.at[targets]
    limits = np.minimum(text.clauses.end(ends), text.next_of("and", ends))
    return (at <= limits) & _negatable(hits, targets)


def _negatable(hits: LexiconHits, which: Ints) -> Bools:
    at = hits.at[which]
    return ~hits.text.written(PICTURE, at) & ~hits.text.has("never_negated", at)


def _is_unsurpassed(hits: LexiconHits, negators: Ints, targets: Ints) -> Bools:
    """As in "couldn't be happier", "never seen such a mess" and "can't thank you enough"."""
    text, at, end = hits.text, hits.at[targets], hits.end[targets]
    unable = text.has("unable", hits.end[negators])
    never = text.has("never", hits.end[negators])
    compared = text.has("comparative", at) | text.before("comparative", at)
    compared |= text.before("comparative", at - 1) & text.runs_on(at - 1)
    such = text.before("such", at) & never
    enough = text.find("enough more")
    enough = np.append(enough[text.has("enough", enough) | ~text.runs_on(enough)], text.size)
    enough = enough[np.searchsorted(enough, hits.end[negators])]
    return ((unable | never) & compared) | such | (unable & (enough <= text.clauses.end(end)))


def _with_their_lists(hits: LexiconHits, targets: Ints) -> Ints:
    """Some hits, and those of the same sign that carry on from them."""
    text, found = hits.text, [targets]
    for _ in range(MOST_IN_A_LIST):
        if not len(targets):
            break
        ends = hits.end[targets]
        following, near = _targets(hits, ends, LIST_REACH)
        first = hits.first[following]
        listed = text.before("or", first) | (
            text.before("or", first - 1) & text.before("determiner to", first)
        )
        near &= listed | (first - ends <= 1 + text.after("and", ends))
        near &= hits.at[following] <= text.clauses.end(ends)
        near &= hits.positive(following) == hits.positive(targets)
        targets = following[near & _negatable(hits, following)]
        found.append(targets)
    return np.concatenate(found)


def _harmless_subjects(hits: LexiconHits, negators: Ints) -> Ints:
    """The faults that some negators go on to excuse: "the noise wasn't a problem"."""
    text, at = hits.text, hits.at[negators]
    linking = text.has("after_noun", at) | text.before("after_noun", at)
    # A pronoun may stand between: "der Lärm hat uns nicht gestört".
    parted = text.before("function", at) & text.before("auxiliary", at - 1) & ~linking
    parted, linking = parted[(linking | parted) & (negators > 0)], linking | parted
    subjects = negators[linking & (negators > 0)] - 1
    near = hits.at[subjects + 1] - hits.end[subjects] <= 2 + parted
    near &= hits.end[subjects] >= text.clauses.start(hits.at[subjects + 1])
    near &= hits.scored[subjects] & ~hits.edited[subjects]
    return subjects[near & ~hits.positive(subjects)]


def _reverse(hits: LexiconHits, targets: Ints) -> None:
    if not len(targets):
        return
    hits.intensity[targets] = np.minimum(hits.intensity[targets], 1)  # "not very good" is mild
    positive, high = hits.positive(targets), hits.base[targets] >= HIGH_PRAISE
    faint = (hits.base[targets] > 0) & (hits.base[targets] <= FAINT_PRAISE) & ~hits.edited[targets]
    hits.apply(Rule.NEGATED_FAINT_PRAISE, targets[positive & faint])
    hits.apply(Rule.NEGATED_PRAISE, targets[positive & ~high & ~faint])
    hits.apply(Rule.NEGATED_SUPERLATIVE, targets[positive & high])
    hits.apply(Rule.NEGATED_FAULT, targets[~positive])


def _negate_by_verb(hits: LexiconHits) -> None:
    """Verbs that deny what follows: "lacks charm", "solved the problem"."""
    for cues, positive in (("denies_good", True), ("denies_bad", False)):
        ends = hits.text.find(cues)
        ends = ends[~hits.text.has("not_negating", ends)]
        targets, reached = _targets(hits, ends, SHORT_REACH)
        ends, targets = ends.compress(reached), targets.compress(reached)
        reached = _in_scope(hits, ends, targets) & (hits.positive(targets) == positive)
        reached &= hits.rules[targets] == 0
        ends, targets = ends[reached], targets[reached]
        # In "never fails to please" the verb is itself negated, and the praise stands.
        verbs = hits.holding(ends - (hits.text.has("to", ends) & hits.text.runs_on(ends - 1)))
        undone = (hits.look(hits.factor, verbs) < 0) | (
            positive & (hits.look(hits.base, verbs) > 0)
        )
        negated = ~(undone & hits.look(hits.scored, verbs))
        hits.first[targets[negated]] = ends[negated]
        _reverse(hits, targets[negated])


def _negate_afterwards(hits: LexiconHits) -> None:
    """What is gone or out of reach: "the charm is missing", "too thin to be moving"."""
    text = hits.text
    verbs = text.find("gone")
    verbs = verbs[~text.before("gone", verbs) & ~text.after("determiner", verbs)]
    holders = hits.holding(verbs)
    stated = hits.look(hits.factor, holders) >= 0
    starts = np.where(holders >= 0, hits.look(hits.first, holders), verbs)
    near = np.maximum(starts - SUBJECT_REACH, text.clauses.start(verbs))
    subjects = hits.between(near[stated], starts[stated] - 1)
    subjects = subjects[
        (hits.rules[subjects] == 0) & text.after("function gone", hits.end[subjects])
    ]
    subjects = subjects[_negatable(hits, subjects)]
    eased = text.clauses.hold(hits.at[subjects[~hits.positive(subjects)]], verbs) & (holders >= 0)
    hits.silence(holders[eased & (hits.look(hits.base, holders) < 0)])
    _reverse(hits, subjects)

    toos = hits.at[hits.rules & Rule.TOO.bit != 0]
    tos = toos[text.after("to", toos + 1)] + 2
    missed = hits.between(tos, np.minimum(tos + SHORT_REACH, text.clauses.end(tos)))
    _reverse(hits, missed[hits.positive(missed) & (hits.rules[missed] == 0)])


def _score_lone(hits: LexiconHits, lone: Ints) -> None:
    """A negator with nothing to negate mostly reports something missing or refused."""
    if not hits.entries.general:
        return
    text = hits.text
    lone = lone[~text.has("mild_negator", hits.end[lone])]
    # An emoji says how the writer feels about it.
    pictures = hits.at[hits.shape & PICTURE != 0]
    lone = lone[~text.sentences.hold(pictures, hits.at[lone])]
    hits.scored[lone], hits.base[lone] = True, text.types.grammar.lone_negator
    hits.apply(Rule.LONE_NEGATOR, lone)
