"""Topics, clusters and the word network, summed up over the selected documents."""

import numpy as np
import pandas as pd

from termlens.analyses.sentiment.results import scores_or_blank
from termlens.analyses.topics.filters import PICKED
from termlens.analyses.topics.results import fitted
from termlens.compare.estimates import sums
from termlens.core.arrays import Bools, Ints, divide
from termlens.engine.basics import weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter
from termlens.engine.selection import TERM, active_filters, passing, selected
from termlens.topics.network import WordNetwork, word_network
from termlens.topics.settings import Measure

PASSAGES = 2
_OWN = (PICKED, TERM)  # a click on a term must not redraw the network that it was picked from


def listed(now: Snapshot) -> Bools:
    """The selected documents, before any pick in the Topics panel narrows them."""
    return selected(now, (PICKED,)) & fitted(now).placeable


def group_summary(now: Snapshot, members: Ints, n_groups: int) -> pd.DataFrame:
    """For each group, and last for the documents in none: how many are listed, their weighted
    share, their mean sentiment, and how many have a score.
    """
    groups = np.where(listed(now), members % (n_groups + 1), -1)
    sizes = sums(groups >= 0, weights(now), groups, n_groups + 1)
    feeling = sums(scores_or_blank(now), weights(now), groups, n_groups + 1)
    return pd.DataFrame(
        {
            "documents": np.bincount(groups + 1, minlength=n_groups + 2)[1:],
            "share": divide(sizes.w, sizes.w.sum()),
            "sentiment": feeling.mean,
            "scored": feeling.n,
        }
    )


@derived
def shuffled(now: Snapshot) -> Ints:
    """Every row in a fixed random order, whose head is the sample that a map draws."""
    return np.random.default_rng(0).permutation(len(now.state.table))


def passages(now: Snapshot) -> pd.DataFrame:
    return _passages(now, tuple(active_filters(now, (PICKED,))))


def network(now: Snapshot, size: int, window: int, measure: Measure) -> WordNetwork:
    return _network(now, tuple(active_filters(now, _OWN)), size, window, measure)


def network_rows(now: Snapshot) -> Bools:
    return selected(now, _OWN)


# These take the filters as an argument, so that a pick, which is a filter too, finds them cached.


@derived
def _passages(now: Snapshot, rules: tuple[Filter, ...]) -> pd.DataFrame:
    return fitted(now).passages(PASSAGES, _passing_all(now, rules))


@derived
def _network(
    now: Snapshot, rules: tuple[Filter, ...], size: int, window: int, measure: Measure
) -> WordNetwork:
    found = fitted(now)
    importance = found.model.loadings.max(axis=1).clip(min=0)
    return word_network(found.counts, size, window, measure, _passing_all(now, rules), importance)


def _passing_all(now: Snapshot, rules: tuple[Filter, ...]) -> Bools | None:
    return np.all([passing(now, rule) for rule in rules], axis=0) if rules else None
