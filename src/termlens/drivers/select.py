"""Which terms are associated with an outcome, and how surely."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

import termlens
from termlens.core.aliases import Column, Columns, Target
from termlens.core.arrays import Bools
from termlens.core.inputs import align, check_weights
from termlens.drivers.fitted import FittedSelection
from termlens.drivers.outcome import NO, YES, as_target, check_varies, read_outcome
from termlens.drivers.settings import HOLDOUT, FitSettings, Method, Tuning
from termlens.drivers.study import Study
from termlens.drivers.variables import as_table
from termlens.tables.scales import label_of
from termlens.tables.strata import strata_of
from termlens.text.corpus import Texts, as_corpus
from termlens.text.repeats import repeats_of
from termlens.text.rules import TermRules, as_rules

VALIDATION = YES | {"validation", "validate", "valid", "test", "holdout", "held out"}
TRAINING = NO | {"training", "train"}


def select_terms(
    texts: Texts,
    outcome: Column,
    *,
    target: Target | None = None,
    vectorizer: termlens.Vectorizer | TermRules | None = None,
    covariates: Columns | None = None,
    check_against: pd.DataFrame | pd.Series | None = None,
    weights: Column | None = None,
    unit: Column | None = None,
    method: Method = "elastic_net",
    tuning: Tuning = "aicc",
    holdout: float | Column | None = None,
    predictors: Columns | Callable[[Bools], Columns] | None = None,
    words: bool = True,
    length: bool = False,
    seed: int = 0,
) -> FittedSelection:
    """Find the terms that go with an outcome, and weigh the evidence for every candidate.

    The results are associations, not causes. The evidence is the same whichever ``method`` and
    ``tuning`` make the predictions. Copies and form letters are not counted as separate
    evidence.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    outcome : Series or list
        Yes/no in any spelling, numbers, a scale in words, or categories. Rows where it is
        missing, or is a code for no answer such as -99, are left out of the fit and still
        predicted.
    target : level, list of levels, or band, optional
        What counts as yes. A band is ``(0, 6)``, "0 to 6" or "top two". By default, numbers and
        longer scales are modelled as numbers; otherwise it is yes, the higher of two numbers,
        the rarer of two other labels, or the commonest of several.
    vectorizer : Vectorizer, optional
        The candidates and their weighting. By default, the presence of the 2,000 commonest
        words that are in at least 5 documents (as few as 2 in a table under 500 rows).
    covariates : DataFrame, Series, dict or array, optional
        Columns to control for: numbers, dates or categories. They are never penalised.
    check_against : DataFrame or Series, optional
        The table's other columns. A term that one of them explains has its name in
        ``explained_by``, and is no driver.
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent or a product. Rows of one unit are not counted
        as separate evidence. They are held out together.
    method : {"elastic_net", "adaptive", "lasso", "ridge", "stepwise"}, default "elastic_net"
        How the model is fitted. Stepwise needs no tuning.
    tuning : {"aicc", "bic", "cv", "cv_1se", "holdout"}, default "aicc"
        How the penalty is chosen. "cv" has five folds, and "cv_1se" takes the simplest model
        within a standard error of their best.
    holdout : float, Series or list, optional
        The share of rows that ``tuning="holdout"`` keeps out (0.25), or a column that marks
        them with True, 1 or "validation". Such a column also gives the rows of ``held_out``.
    predictors : DataFrame or callable, optional
        More candidates, such as codes or topic scores. If they are themselves fitted, give a
        function from a mask of rows to fit them on to the table for all rows.
    words : bool, default True
        With False, ``predictors`` are the only candidates.
    length : bool, default False
        Control for the logarithm of each document's length.
    seed : int, default 0
        Fixes which rows are held out.

    Returns
    -------
    FittedSelection
        Its ``drivers`` has the terms with clear evidence, and ``terms`` every candidate.

    Examples
    --------
    >>> from termlens import sample_data, select_terms
    >>> df = sample_data()
    >>> found = select_terms(df["text"], df["churned"], covariates=df[["region"]])
    >>> found.drivers[["term", "documents", "odds_ratio"]].head(3).round(1)
               term  documents  odds_ratio
    0           fee         42        13.1
    1       chatbot         36         6.3
    2  technicality         29         6.2
    """
    rules = None if vectorizer is None else as_rules(vectorizer)
    marked = holdout is not None and not isinstance(holdout, Real | str)
    share: Any = HOLDOUT if marked or holdout is None else holdout
    settings = FitSettings(as_target(target), method, tuning, share, words, length, seed)
    corpus = as_corpus(texts, rules.language if rules else None)
    pairing = corpus.pairing
    if not len(corpus):
        raise ValueError(
            "texts has no rows, so there is nothing to fit. Give at least a few texts."
        )
    column = align(outcome, pairing, "outcome")
    survey = None if weights is None else check_weights(weights, pairing)
    read = read_outcome(column, settings.target)
    rows = ~np.isnan(read.values) & (True if survey is None else survey > 0)
    check_varies(read, rows)
    refit = predictors if callable(predictors) else None
    table = as_table(refit(np.ones_like(rows)) if refit else predictors, pairing, "predictors")
    study = Study(
        corpus=corpus,
        rules=rules,
        outcome=read,
        covariates=as_table(covariates, pairing, "covariates").copy(),
        predictors=table.copy(),
        refit_predictors=refit,
        weights=survey,
        validation=_read_validation(align(holdout, pairing, "holdout")) if marked else None,
        repeats=repeats_of(corpus, unit),
        settings=settings,
        rows=rows,
        other_columns=tuple(strata_of(check_against, pairing)),
    )
    return FittedSelection(study, column.copy())


def _read_validation(column: pd.Series[Any]) -> Bools:
    codes, distinct = pd.factorize(column)
    keys = [label_of(value).casefold() for value in distinct]
    if unknown := [key for key in keys if key not in VALIDATION | TRAINING]:
        raise ValueError(
            f"holdout holds {unknown[0]!r:.60}. Mark each row 'training' or 'validation', "
            "or use 1 or True for the validation rows and 0 or False for the rest."
        )
    held: Bools = np.array([*(key in VALIDATION for key in keys), False])[codes]
    return held
