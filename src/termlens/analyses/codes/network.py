"""The network between the explorer's outcome and its codes or terms."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from termlens.analyses.codes.results import assignment
from termlens.core.arrays import Bools
from termlens.core.dependence import Dependence
from termlens.core.labels import factorize_labels
from termlens.core.progress import report
from termlens.engine.basics import column_scale, has_text, repeats, term_counts, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter
from termlens.engine.model import Model
from termlens.engine.scope import Scope
from termlens.engine.stored import Stored
from termlens.tables.scales import as_categories

if TYPE_CHECKING:
    from termlens.coding.network import Network

Source = Literal["codes", "terms"]

NETWORK_TERMS = 200
MOST_NUMBERS = 10  # a numeric outcome with more values than this is split at its median


class _NetworkModel(Model["Network", Stored]):
    """It says nothing of any one document, so it is never stored: another table gets its own."""

    name = "network"

    def fit(self, now: Snapshot) -> "Network":
        return network(now, source_of(now, "codes"))


NETWORK = _NetworkModel()


@dataclass(frozen=True)
class FittedOn(Filter):
    LABEL = "fitted on: {scope.words}"
    scope: Scope

    def applies(self, now: Snapshot) -> bool:
        return self.scope.applies(now)

    def mask(self, now: Snapshot) -> Bools:
        return self.scope.mask(now)


def source_of(now: Snapshot, wanted: Source) -> Source:
    return wanted if now.state.codebook.codes else "terms"


@derived
def _dependence(now: Snapshot) -> tuple[Bools, Dependence]:
    """The answers in scope that have an outcome, and how they depend on each other."""
    outcomes = factorize_labels(categories(now))[0]
    rows: Bools = has_text(now) & (outcomes >= 0)
    if (within := NETWORK.rows(now)) is not None:
        rows &= within
    return rows, repeats(now).take(rows).dependence(outcomes[rows])


@derived
def letter_copies(now: Snapshot) -> Bools:
    """The rows left out so that those that remain are separate evidence."""
    rows, dependence = _dependence(now)
    copies = np.zeros(len(rows), bool)
    copies[rows] = ~dependence.thinned()
    return copies


def network_rows(now: Snapshot, source: Source) -> Bools:
    """The answers that have an outcome, and whose codes are known.

    A rule reads every answer; a code without one is unknown on the answers still uncoded.
    """
    rows = _dependence(now)[0] & ~letter_copies(now)
    if source == "terms" or all(code.rule.strip() for code in now.state.codebook.codes):
        return rows
    return rows & ~assignment(now).uncoded


@derived
def categories(now: Snapshot) -> "pd.Series[Any]":
    """The outcome as categories."""
    if (name := now.state.outcome) is None:
        raise ValueError("Choose an outcome, to see which codes bear on it.")
    scale = column_scale(now, name)
    values = as_categories(now.state.table.column(name), scale)
    if not scale.is_numeric or values.nunique() <= MOST_NUMBERS:
        return values
    values = pd.Series(scale.values, values.index)
    middle = min(values.median(), values[values < values.max()].max())
    halves = [f"{middle:g} or less", f"over {middle:g}"]
    numbers = np.where(values.isna(), -1, values.gt(middle).fillna(False))
    return pd.Series(pd.Categorical.from_codes(numbers, pd.Index(halves)), values.index, name=name)


@derived
def network(now: Snapshot, source: Source) -> "Network":
    report("Learning the network…")
    from termlens.coding.network import fit_network

    outcome = categories(now)
    rows = network_rows(now, source)
    if source == "codes":
        indicators = assignment(now).indicators[rows]
    else:
        counts = term_counts(now)
        matrix = counts.matrix[rows]
        documents = np.bincount(matrix.indices, minlength=matrix.shape[1])
        columns = np.argsort(-documents, kind="stable")[:NETWORK_TERMS]
        present = (matrix[:, columns] > 0).toarray()
        indicators = pd.DataFrame(present, outcome.index[rows], counts.vocabulary.terms[columns])
    weight = weights(now)
    found = fit_network(indicators, outcome[rows], weights=None if weight is None else weight[rows])
    scale = column_scale(now, str(now.state.outcome))
    return replace(found, notes=found.notes + scale.code_notes) if scale.is_numeric else found
