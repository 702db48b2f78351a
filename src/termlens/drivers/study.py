"""What a selection is fitted on: the caller's inputs, checked and in the texts' order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.dependence import Dependence, Repeats
from termlens.core.lazy import lazy
from termlens.core.strata import Strata
from termlens.drivers.outcome import Outcome
from termlens.drivers.settings import FitSettings
from termlens.drivers.variables import as_table
from termlens.text.corpus import Corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.rules import TermRules

MOST_DEFAULT_TERMS = 2000
LARGE = 10_000  # rows


@dataclass(frozen=True, eq=False)
class Study:
    """Every array and table has a row for each text; ``rows`` marks those to fit on.

    ``refit_predictors`` makes the predictors again from some training rows, if they are themselves
    fitted. ``repeats`` says which rows are not separate evidence.
    """

    corpus: Corpus
    rules: TermRules | None
    outcome: Outcome
    covariates: pd.DataFrame
    predictors: pd.DataFrame
    refit_predictors: Callable[[Bools], Any] | None
    weights: Floats | None
    validation: Bools | None
    repeats: Repeats
    settings: FitSettings
    rows: Bools
    other_columns: tuple[Strata, ...] = ()

    @lazy
    def positions(self) -> Ints:
        return np.flatnonzero(self.rows)

    @lazy
    def dependence(self) -> Dependence:
        """Among the rows that are fitted on."""
        return self.repeats.take(self.positions).dependence(self.outcome.values[self.positions])

    @lazy
    def fitted_corpus(self) -> Corpus:
        return self.corpus if self.rows.all() else self.corpus.take(self.positions)

    @lazy
    def counts(self) -> TermCounts | None:
        """The candidate terms, found and counted in the rows that are fitted on."""
        if not self.settings.words:
            return None
        corpus = self.fitted_corpus
        if self.rules is not None:
            return count_terms(corpus, self.rules)
        rules = TermRules(corpus.language, weighting="binary", max_terms=MOST_DEFAULT_TERMS)
        counts = count_terms(corpus, rules)
        common = np.flatnonzero(counts.n_documents >= fewest_documents(len(corpus)))
        return counts.take(common) if 0 < len(common) < len(counts.vocabulary) else counts

    @property
    def is_large(self) -> bool:
        """Whether its fits spend long enough in compiled code to gain from threads."""
        return len(self.positions) >= LARGE

    def of(self, outcome: Outcome, target: tuple[str, ...]) -> "Study":
        """For another reading of the outcome. The terms are not counted again."""
        other = replace(self, outcome=outcome, settings=replace(self.settings, target=target))
        vars(other).update(fitted_corpus=self.fitted_corpus, counts=self.counts)
        return other

    def within(self, rows: Bools) -> "Study":
        """The study as it would be had only these rows been seen."""
        rows, predictors = self.rows & rows, self.predictors
        if self.refit_predictors is not None:
            predictors = as_table(self.refit_predictors(rows), self.corpus.pairing, "predictors")
        return replace(self, rows=rows, predictors=predictors, validation=None)


def fewest_documents(n_documents: int) -> int:
    """How many documents a term needs by default to be a candidate."""
    return min(max(n_documents // 100, 2), 5)
