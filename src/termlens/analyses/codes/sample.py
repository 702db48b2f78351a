"""A simple random sample of the answers, which grows as people code it."""

import numpy as np
import pandas as pd

from termlens.analyses.codes.results import answer_keys, without_model
from termlens.coding.assignment import RULE
from termlens.core.arrays import Ints
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot, derived

QUICK_CHECK = 30  # answers


@derived
def sample_order(now: Snapshot) -> Ints:
    """The answers in an order of which every head is a random sample.

    It follows from their texts alone, so it needs no saving and outlasts a reordering of the rows.
    """
    rows = np.flatnonzero(has_text(now))
    texts = pd.Series(pd.util.hash_array(np.asarray(answer_keys(now).hashes.take(rows), object)))
    lots = pd.util.hash_array(texts.to_numpy() + texts.groupby(texts).cumcount().to_numpy("u8"))
    return rows[np.argsort(lots)]


@derived
def checked_rows(now: Snapshot) -> Ints:
    """The order up to its first open answer: those past a skipped one are no longer random."""
    order = sample_order(now)
    settled = without_model(now).source[order] >= RULE  # by a person or a rule
    return order[: np.append(settled, False).argmin()]
