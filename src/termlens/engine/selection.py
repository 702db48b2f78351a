"""Which documents the chosen term, the chosen feature and the filters leave."""

from dataclasses import dataclass

import numpy as np

from termlens.core.arrays import Bools, Ints
from termlens.engine.basics import corpus, has_text
from termlens.engine.cache import Snapshot, derived_many
from termlens.engine.filters import Filter, Highlights
from termlens.engine.search import term_hits

TERM, FEATURE = "term", "feature"  # the slots of the two filters that the state holds as strings


@dataclass(frozen=True)
class HasTerm(Filter):
    SLOT = TERM
    LABEL = "{term}"
    term: str

    def mask(self, now: Snapshot) -> Bools:
        return term_hits(now, self.term).rows

    def highlights(self, now: Snapshot, rows: Ints) -> Highlights:
        return term_hits(now, self.term).runs


def active_filters(now: Snapshot, without: tuple[str, ...] = ()) -> list[Filter]:
    active = list(now.state.filters)
    if TERM not in without and (term := now.state.term):
        active.append(HasTerm(term))
    if FEATURE not in without:
        active += [each for analysis in now.state.analyses for each in analysis.chosen(now)]
    return [each for each in active if each.slot not in without and each.applies(now)]


@derived_many
def passing(now: Snapshot, each: Filter) -> Bools:
    return each.mask(now)


@derived_many
def selected_rows(now: Snapshot, without: tuple[str, ...] = ()) -> Bools:
    """Whether each row passes the filters, other than those in some slots. It may have no text."""
    mask = np.ones(len(now.state.table), bool)
    for each in active_filters(now, without):
        mask &= passing(now, each)
    return mask


def selected(now: Snapshot, without: tuple[str, ...] = ()) -> Bools:
    """The selected rows that have text: the documents.

    A panel leaves out the slots that its own clicks fill, so that it does not filter itself.
    """
    return selected_rows(now, without) & has_text(now)


def listed_rows(now: Snapshot) -> Bools:
    """The rows that the browser lists: the documents, and non-answers if a filter asks for them."""
    if any(each.LISTS_NON_ANSWERS for each in active_filters(now)):
        rows: Bools = selected_rows(now) & (has_text(now) | corpus(now).is_non_answer)
        return rows
    return selected(now)
