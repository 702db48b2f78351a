"""From the numbers of a drivers model to the documents behind them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from termlens.analyses.drivers.results import DRIVERS, ORDER_SLOT, SLOT, checks, drivers
from termlens.core.arrays import Bools, Floats, Ints
from termlens.drivers.variables import encode, labels_of
from termlens.engine.basics import rows_mask, term_counts
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter, RowFilter
from termlens.engine.search import term_hits
from termlens.engine.selection import TERM, selected

OWN_SLOTS = (TERM, SLOT)

Order = Literal["highest", "lowest", "missed"]
ORDER_NAMES = {
    "highest": "Highest predictions first",
    "lowest": "Lowest predictions first",
    "missed": "Largest misses first",
}


class _DriversFilter(Filter):
    SLOT = SLOT

    def applies(self, now: Snapshot) -> bool:
        return DRIVERS.in_use(now)


@dataclass(frozen=True)
class HasPredictor(_DriversFilter):
    """A predictor other than a word is above 0."""

    LABEL = "{name}"
    name: str

    def mask(self, now: Snapshot) -> Bools:
        terms = drivers(now).terms
        places = np.flatnonzero((terms["term"] == self.name) & (terms["kind"] != "term"))
        rows: Bools = presence(now)[:, places].sum(axis=1) > 0
        return rows


@dataclass(frozen=True)
class InBin(_DriversFilter):
    """One point of the calibration plot."""

    rows: str
    number: int

    @property
    def label(self) -> str:
        return f"{self.rows}, prediction group {self.number + 1}"

    def mask(self, now: Snapshot) -> Bools:
        if (found := checks(now).get(self.rows)) is None:
            return np.zeros(len(now.state.table), bool)
        return rows_mask(now, found.rows[found.bins == self.number])


class PredictedRow(RowFilter):
    SLOT = SLOT


@dataclass(frozen=True)
class ByPrediction(_DriversFilter):
    SLOT = ORDER_SLOT
    order: Order

    @property
    def label(self) -> str:
        return ORDER_NAMES[self.order]

    def mask(self, now: Snapshot) -> Bools:
        return np.ones(len(now.state.table), bool)

    def rank(self, now: Snapshot) -> Floats:
        found = drivers(now)
        predicted: Floats = found.documents["prediction"].to_numpy()
        if self.order == "missed":
            return -abs(predicted - found.actual)
        return predicted if self.order == "lowest" else -predicted


@derived
def term_columns(now: Snapshot) -> Ints:
    """Each candidate's column among the explorer's terms, or -1."""
    terms = drivers(now).terms
    words = np.flatnonzero(terms["kind"] == "term")
    columns = np.full(len(terms), -1)
    if len(words):
        counts, labels = term_counts(now), terms["term"].to_numpy()
        wanted = pa.array(labels[words], pa.large_string())
        columns[words] = pc.index_in(wanted, counts.vocabulary.labels).fill_null(-1)
        for place in words[columns[words] < 0]:  # other rows may have labelled it otherwise
            columns[place] = counts.column(labels[place])
    return columns


@derived
def presence(now: Snapshot) -> sparse.csc_array:
    """Documents by candidates: 1 where a click on the candidate would list the document."""
    found, columns = drivers(now), term_columns(now)
    labels, is_term = found.terms["term"].to_numpy(), found.terms["kind"].to_numpy() == "term"
    counted, uncounted = np.flatnonzero(columns >= 0), np.flatnonzero(is_term & (columns < 0))
    others, variables = np.flatnonzero(~is_term), found.model.predictors
    places = pd.Index(labels_of(variables)).get_indexer(pd.Index(labels[others]))
    parts = [term_counts(now).matrix[:, columns[counted]].tocsc()] if len(counted) else []
    parts += [sparse.csc_array(term_hits(now, labels[at]).rows[:, None]) for at in uncounted]
    parts.append(encode(variables, found.predictors, "predictors")[:, places])
    joined = sparse.hstack([part > 0 for part in parts], format="csc", dtype=np.float32)
    return joined[:, np.argsort(np.concatenate([counted, uncounted, others]))]


@derived
def listed_terms(now: Snapshot) -> pd.DataFrame:
    """The table of terms, with ``documents`` counted among those that are selected."""
    sizes = selected(now, OWN_SLOTS).astype(np.float32) @ presence(now)
    return drivers(now).terms.assign(documents=sizes.astype(np.int64))


def chosen_place(now: Snapshot) -> int | None:
    """Which candidate the reader has chosen, here or in any other panel."""
    terms = drivers(now).terms
    named = [each.name for each in now.state.filters if isinstance(each, HasPredictor)]
    if (term := next(iter(named), now.state.term)) is None:
        return None
    places = np.flatnonzero(terms["term"] == term)
    columns = term_columns(now)
    if not len(places) and columns.max() >= 0 and (column := term_counts(now).column(term)) >= 0:
        places = np.flatnonzero(columns == column)
    return int(places[0]) if len(places) else None
