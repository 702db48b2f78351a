"""The result of term selection: its findings, applied to some documents."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.core.arrays import Floats
from termlens.core.copying import copied
from termlens.core.matrices import row_sums
from termlens.core.wording import stand_ins_note
from termlens.drivers.impact import completed
from termlens.drivers.model import Findings, is_driver
from termlens.drivers.narrative import describe
from termlens.drivers.variables import labels_of
from termlens.text.cleaning import MERGED
from termlens.text.corpus import Corpus, Texts
from termlens.text.counts import TermCounts
from termlens.text.languages import LANGUAGES, reducer
from termlens.text.tokens import words_of

if TYPE_CHECKING:
    from termlens.sentiment.lexicon import Lexicon

TOP_SCORE = 90
TOP_QUANTILE = 0.95  # of the coefficients' sizes; it gets the top score


class TermSelection:
    """How each term is associated with the outcome, strongest evidence first.

    ``terms`` has one row for each candidate:

    - ``documents`` that have it, among those fitted on, and whether the model ``selected`` it.
    - ``coefficient``: the penalised value that predictions use.
    - ``effect``, ``low``, ``high``: the estimate corrected for shrinkage and selection, and its 95%
      interval, in log-odds or the outcome's units. ``odds_ratio`` is exp(effect), and is missing
      for a numeric outcome.
    - ``logworth`` (-log10 p), and ``q_value`` over all candidates. A driver has q < 0.05.
    - ``explained_by``: the column that the term only stands in for, if any. It is then no driver.
    - ``impact``, ``impact_low``, ``impact_high``: the effect on the documents that have the term,
      in percentage points or the outcome's units.
    - ``mean_with``, ``mean_without``: the raw outcome rate or mean. ``reversed`` marks a term
      whose raw difference points the other way from its effect.
    - ``together_with``: terms that always or nearly always come with it. They share one effect.
    - ``adjusted_terms``: how many other candidates the effect is adjusted for.
    - ``per_unit``: the effect is for one unit more, not for presence.
    - ``kind``: "term", or "predictor".

    ``path`` has a row for each step fitted; ``criterion`` is what chose among them. ``notes`` say
    what a reader must know, such as that nothing was found or that a term gives the outcome away.
    """

    def __init__(
        self,
        findings: Findings,
        corpus: Corpus,
        covariates: pd.DataFrame,
        predictors: pd.DataFrame,
        actual: Floats,
    ) -> None:
        self.findings, self.model = findings, findings.model
        self.notes, self._terms = findings.notes, completed(findings)
        self.explanations: dict[str, str] = {}
        self.corpus, self.actual = corpus, actual
        self.covariates, self.predictors = covariates, predictors

    def __repr__(self) -> str:
        shown = self.drivers.head(10)[["term", "documents", "effect", "low", "high", "q_value"]]
        table = [shown.to_string(index=False, float_format="{:.3g}".format)] * (len(shown) > 0)
        heading = f"<TermSelection: {self.model.subject}; {len(self.drivers):,} with q < 0.05>"
        return "\n".join([heading, *table, *self.stand_ins.values(), *self.notes])

    @property
    def terms(self) -> pd.DataFrame:
        return self._terms.copy()

    @property
    def path(self) -> pd.DataFrame:
        return self.findings.path.copy()

    @property
    def target(self) -> str | None:
        """The level whose probability is modelled; None for a numeric outcome."""
        return self.model.target

    @property
    def drivers(self) -> pd.DataFrame:
        """The rows of ``terms`` with q < 0.05 that no column explains."""
        return self._terms[is_driver(self._terms)]

    @property
    def stand_ins(self) -> dict[str, str]:
        """For each column that explains some terms, a note of them and of what it shows itself."""
        explained = self._terms.groupby("explained_by", sort=False)["term"]
        return {
            str(column): stand_ins_note(
                list(terms), str(column), self.explanations.get(str(column), "")
            )
            for column, terms in explained
        }

    @property
    def summary(self) -> "pd.Series[Any]":
        """The model in figures."""
        return pd.Series(self._figures() | {"notes": " ".join(self.notes)}, name="summary")

    def _figures(self) -> dict[str, Any]:
        return self.findings.figures

    def describe(self, term: str) -> str:
        """One term's association, in plain sentences. Any spelling of a merged term will do."""
        found = self.terms[self.terms["term"].isin([term, f"{term}{MERGED}"])]
        if found.empty:
            found = self._spelled_otherwise(str(term))
        if found.empty:
            raise ValueError(f"term is {term!r:.80}, which is no candidate. Choose from .terms.")
        return " ".join(describe(self.model, found.iloc[0]))

    def _spelled_otherwise(self, term: str) -> pd.DataFrame:
        """The rows of ``terms`` that differ from a term only in case or, if merged, in ending."""
        language, vocabulary = self.model.language, self.model.vocabulary
        lemmas = vocabulary is not None and vocabulary.rules.stemming == "lemma"
        wanted = " ".join(words_of(term.replace(MERGED, ""), language))

        def matches(label: str) -> bool:
            if MERGED not in label:
                return label == wanted
            reduce = reducer(language, lemmas or language not in LANGUAGES)
            return reduce(label.replace(MERGED, "")) == reduce(wanted)

        return self.terms.loc[[matches(label) for label in self.terms["term"]]]

    def predict(
        self, texts: Texts, covariates: Any = None, predictors: Any = None
    ) -> "pd.Series[float]":
        """The probability of the target, or the numeric outcome, for each text."""
        return self.model.predict(texts, covariates, predictors)

    @cached_property
    def counts(self) -> TermCounts | None:
        """Every document counted in the selected terms, if there are any."""
        return self.model.count(self.corpus)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Every document by the columns of ``formula``, the intercept apart."""
        return self.model.matrix(self.corpus, self.counts, self.covariates, self.predictors)

    @property
    def formula(self) -> pd.DataFrame:
        """The ``coefficient`` of the intercept and of each column of ``matrix``."""
        model = self.model
        values = np.append(model.intercept, model.coefficients)
        return pd.DataFrame({"term": ["(intercept)", *model.labels], "coefficient": values})

    @property
    @copied
    def documents(self) -> pd.DataFrame:
        """For every text: ``positive`` and ``negative`` contributions, ``prediction``, ``actual``.

        ``baseline`` is the intercept with the controls. The three add up to the log-odds of the
        prediction, or to the numeric prediction before it is held to the rating's scale.
        """
        model, matrix = self.model, self.matrix
        parts = matrix.data * model.coefficients[matrix.indices]
        control = matrix.indices >= self.n_selectable
        total = partial(row_sums, matrix)
        positive, negative = total(parts.clip(0) * ~control), total(parts.clip(max=0) * ~control)
        baseline = model.intercept + total(parts * control)
        prediction = model.respond(baseline + positive + negative)
        columns = {"positive": positive, "negative": negative, "baseline": baseline}
        columns |= {"prediction": prediction, "actual": self.actual}
        return pd.DataFrame(columns, self.corpus.index)

    @property
    def n_selectable(self) -> int:
        """How many of the matrix's columns come before the controls."""
        return len(self.model.coefficients) - len(labels_of(self.model.controls))

    @property
    @copied
    def contributions(self) -> pd.DataFrame:
        """For each selected term, its ``total`` contribution over all documents, largest first.

        ``share`` is its part of all contributions, whatever their sign.
        """
        width = self.n_selectable
        matrix, coefficients = self.matrix[:, :width], self.model.coefficients[:width]
        sizes = abs(matrix).sum(0) * abs(coefficients)
        table: pd.DataFrame = self.formula.iloc[1 : width + 1].assign(
            documents=(matrix != 0).sum(0),
            total=matrix.sum(0) * coefficients,
            share=sizes / (sizes.sum() or 1),
        )
        return table.loc[table["share"] > 0].sort_values(
            "share", ascending=False, ignore_index=True
        )

    def to_lexicon(self) -> "Lexicon":
        """The selected terms as sentiment scores, positive toward a higher rating or the target.

        Scores are in proportion to the coefficients, and every spelling of a merged term has one.
        """
        from termlens.sentiment.lexicon import Lexicon

        if (counts := self.counts) is None:
            return Lexicon()
        coefficients = self.model.coefficients[: len(counts.vocabulary)]
        top = np.quantile(abs(coefficients), TOP_QUANTILE)
        scores = (TOP_SCORE * coefficients / top).clip(-100, 100).round().tolist()
        return Lexicon(
            {
                form: scores[column]
                for column, term in enumerate(counts.vocabulary.terms)
                if scores[column] and "<start>" not in term and "<end>" not in term
                for form in counts.written(column) or [term.replace(MERGED, "")]
            }
        )
