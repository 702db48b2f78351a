"""The result of term selection: its findings, applied to some documents."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

import termlens
from termlens.core.aliases import Columns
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
    pass

TOP_SCORE = 90
TOP_QUANTILE = 0.95  # of the coefficients' sizes; it gets the top score


class TermSelection:
    """How each term goes with an outcome: a model's findings, applied to some documents.

    Start with ``drivers``, ``terms`` and ``describe``. ``select_terms`` gives a
    ``FittedSelection``, which adds measures of accuracy. An explorer gives this class for a
    model that was fitted on another table.

    Attributes
    ----------
    notes : tuple of str
        How the outcome was read, and what a reader must know: that nothing was found, say, or
        that a term gives the outcome away.
    corpus : Corpus
        The texts.
    model
        Internal: the model as plain data, which the charts of ``termlens.charts`` take.

    Examples
    --------
    >>> from termlens import sample_data, select_terms
    >>> df = sample_data()
    >>> found = select_terms(df["text"], df["rating"])
    >>> found.drivers["term"].head(3).tolist()
    ['not', 'never', 'slow']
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
        """Every candidate's effect and evidence, the strongest evidence first.

        Returns
        -------
        DataFrame
            A row for each ``term``.

            - ``documents``: how many of those fitted on have it.
            - ``selected``, ``coefficient``: whether the model uses it, and the penalised value
              that predictions use.
            - ``effect``, ``low``, ``high``: the estimate corrected for shrinkage and selection,
              and its 95% interval, in log-odds or the outcome's units.
            - ``odds_ratio``: exp(effect); NaN for a numeric outcome.
            - ``impact``, ``impact_low``, ``impact_high``: the effect on the documents that have
              the term, in percentage points or the outcome's units.
            - ``logworth``, ``q_value``: -log10 p, and the false discovery rate over all
              candidates.
            - ``explained_by``: the column that the term only stands in for; missing if none.
            - ``mean_with``, ``mean_without``: the raw rate or mean of the outcome.
            - ``reversed``: that raw difference points the other way from the effect.
            - ``together_with``: terms that nearly always come with it. They share one effect.
            - ``adjusted_terms``: how many other candidates the effect is adjusted for.
            - ``per_unit``: the effect is for one unit more, not for presence.
            - ``kind``: "term", or "predictor".

        Examples
        --------
        >>> from termlens import sample_data, select_terms
        >>> df = sample_data()
        >>> found = select_terms(df["text"], df["rating"])
        >>> found.terms[["term", "documents", "mean_with", "mean_without"]].head(3).round(1)
            term  documents  mean_with  mean_without
        0    not        120        4.6           6.7
        1  never         91        4.9           6.6
        2   slow         66        4.7           6.6
        """
        return self._terms.copy()

    @property
    def path(self) -> pd.DataFrame:
        """The models that were tried, from the simplest on.

        Returns
        -------
        DataFrame
            A row for each step: its penalty ``lambda``, its ``terms``, degrees of freedom
            ``df``, ``deviance``, ``aicc`` and ``bic``; the ``criterion`` that chose among them,
            with any standard ``error``; and whether it was ``chosen``. A column that does not
            apply is left out.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> found.path.query("chosen")["terms"].item()
        2
        """
        return self.findings.path.copy()

    @property
    def target(self) -> str | None:
        """The level whose probability is modelled.

        Returns
        -------
        str or None
            None for a numeric outcome.

        Examples
        --------
        >>> from termlens import select_terms
        >>> select_terms(["late", "kind"] * 20, ["left", "stayed", "stayed", "stayed"] * 10).target
        'left'
        """
        return self.model.target

    @property
    def drivers(self) -> pd.DataFrame:
        """The terms with clear evidence.

        Returns
        -------
        DataFrame
            The rows of ``terms`` with q < 0.05 that no column explains.

        Examples
        --------
        >>> from termlens import sample_data, select_terms
        >>> df = sample_data()
        >>> found = select_terms(df["text"], df["rating"])
        >>> found.drivers[["term", "effect", "low", "high"]].head(3).round(1)
            term  effect  low  high
        0    not    -1.6 -2.0  -1.2
        1  never    -1.7 -2.2  -1.2
        2   slow    -1.4 -2.0  -0.9
        """
        return self._terms[is_driver(self._terms)]

    @property
    def stand_ins(self) -> dict[str, str]:
        """Notes on the terms that only stand in for a column of ``check_against``.

        Returns
        -------
        dict of str to str
            For each such column, a sentence on what it shows and on those terms.

        Examples
        --------
        >>> from termlens import sample_data, select_terms
        >>> df = sample_data()
        >>> lost = (df["product"] == "E-bike") & (df.index % 2 == 0)
        >>> found = select_terms(df["text"], lost, check_against=df[["product", "region"]])
        >>> list(found.stand_ins)
        ['product']
        """
        explained = self._terms.groupby("explained_by", sort=False)["term"]
        return {
            str(column): stand_ins_note(
                list(terms), str(column), self.explanations.get(str(column), "")
            )
            for column, terms in explained
        }

    @property
    def summary(self) -> pd.Series:
        """The model in figures.

        Returns
        -------
        Series
            ``outcome``, ``target``, ``method``, ``tuning`` and ``controls``; the counts
            ``rows``, ``missing_outcomes``, ``form_letter_copies``, ``effective_rows``,
            ``candidates``, ``selected`` and ``drivers``; ``lambda``, ``aicc``, ``bic`` and
            ``notes``. A ``FittedSelection`` adds ``training_auc`` and ``held_out_auc``, or the
            same for ``r_squared``. An entry that does not apply is left out.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> found.summary[["method", "rows", "candidates"]].to_dict()
        {'method': 'elastic_net', 'rows': 80, 'candidates': 2}
        """
        return pd.Series(self._figures() | {"notes": " ".join(self.notes)}, name="summary")

    def _figures(self) -> dict[str, Any]:
        return self.findings.figures

    def describe(self, term: str) -> str:
        """Put one term's association into plain sentences.

        Parameters
        ----------
        term : str
            A candidate. Any spelling of a merged term will do.

        Returns
        -------
        str
            Its effect, its interval, and the raw figures.

        Examples
        --------
        >>> import textwrap
        >>> from termlens import sample_data, select_terms
        >>> df = sample_data()
        >>> found = select_terms(df["text"], df["churned"])
        >>> print(textwrap.fill(found.describe("fee")))
        “fee” is associated with a rate of churned = Yes higher by 54.9
        percentage points (95% interval +39.3 to +65.5), adjusted for 88 other
        terms. It is in 42 documents. Unadjusted, the rate is 81% with it and
        20.9% without.
        """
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
        self, texts: Texts, covariates: Columns | None = None, predictors: Columns | None = None
    ) -> pd.Series:
        """Predict the outcome for some texts.

        Parameters
        ----------
        texts : Series, list of str or Corpus
            One text for each row.
        covariates : DataFrame, optional
            The columns that the model controls for, if it has any.
        predictors : DataFrame, optional
            Its further candidates, if it has any.

        Returns
        -------
        Series of float
            The probability of the target, or the numeric outcome, with the texts' index.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> found.predict(["It was late", "So kind"]).round().tolist()
        [2.0, 9.0]
        """
        return self.model.predict(texts, covariates, predictors)

    @cached_property
    def counts(self) -> TermCounts | None:
        """Internal: every document counted in the selected terms, if there are any."""
        return self.model.count(self.corpus)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """The values that the model's coefficients multiply.

        Returns
        -------
        scipy.sparse.csr_array
            Every document by the rows of ``formula``, the intercept apart.

        Examples
        --------
        >>> import numpy as np
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> intercept, *slopes = found.formula["coefficient"]
        >>> np.allclose(intercept + found.matrix @ slopes, found.documents["prediction"])
        True
        """
        return self.model.matrix(self.corpus, self.counts, self.covariates, self.predictors)

    @property
    def formula(self) -> pd.DataFrame:
        """The model's coefficients, for scoring elsewhere.

        Returns
        -------
        DataFrame
            The ``term`` and ``coefficient`` of "(intercept)", and then of each column of
            ``matrix``, in log-odds or the outcome's units.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> found.formula.round()
                  term  coefficient
        0  (intercept)          6.0
        1         kind          3.0
        2         late         -4.0
        """
        model = self.model
        values = np.append(model.intercept, model.coefficients)
        return pd.DataFrame({"term": ["(intercept)", *model.labels], "coefficient": values})

    @property
    @copied
    def documents(self) -> pd.DataFrame:
        """Each text's prediction, and its parts.

        Returns
        -------
        DataFrame
            With the texts' index.

            - ``positive``, ``negative``, ``baseline``: what its terms add and take away, and
              the intercept with the controls. They add up to the log-odds, or to the numeric
              prediction before it is held to the rating's scale.
            - ``prediction``: the probability of the target, or the numeric outcome.
            - ``actual``: the outcome, as 1 or 0 for a target. NaN where it is missing.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> found.documents[["prediction", "actual"]].head(3).round()
           prediction  actual
        0         2.0     1.0
        1         9.0     8.0
        2         5.0     4.0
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
        """How many columns of ``matrix`` are terms and predictors. The controls follow them.

        Returns
        -------
        int
            The number of candidates that the model selected.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> found.n_selectable
        2
        """
        return len(self.model.coefficients) - len(labels_of(self.model.controls))

    @property
    @copied
    def contributions(self) -> pd.DataFrame:
        """How much each selected term moves the predictions, over all documents.

        Returns
        -------
        DataFrame
            Largest first: the ``term``, its ``coefficient``, its ``documents``, its ``total``
            contribution, and its ``share`` of all contributions, whatever their sign.

        Examples
        --------
        >>> from termlens import sample_data, select_terms
        >>> df = sample_data()
        >>> found = select_terms(df["text"], df["rating"])
        >>> found.contributions[["term", "documents", "share"]].head(3).round(2)
            term  documents  share
        0    not        120   0.03
        1  never         91   0.02
        2   good        110   0.02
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

    def to_lexicon(self) -> termlens.Lexicon:
        """Turn the selected terms into sentiment scores.

        Returns
        -------
        Lexicon
            Scores from -100 to 100, in proportion to the coefficients, and positive toward a
            higher rating or the target. Every spelling of a merged term has one.

        Examples
        --------
        >>> from termlens import select_terms
        >>> texts = ["late", "kind", "late but kind", "as it was"] * 20
        >>> found = select_terms(texts, [1, 8, 4, 5, 3, 10, 6, 7] * 10)
        >>> dict(found.to_lexicon().sentiment)
        {'kind': 68.0, 'late': -91.0}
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
