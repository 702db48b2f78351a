"""Which terms are associated with an outcome, and how surely."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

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
from termlens.text.rules import as_rules

VALIDATION = YES | {"validation", "validate", "valid", "test", "holdout", "held out"}
TRAINING = NO | {"training", "train"}


def select_terms(
    texts: Texts,
    outcome: Any,
    *,
    target: Any = None,
    vectorizer: Any = None,
    covariates: Any = None,
    check_against: Any = None,
    weights: Any = None,
    unit: Any = None,
    method: Method = "elastic_net",
    tuning: Tuning = "aicc",
    holdout: Any = None,
    predictors: Any = None,
    words: bool = True,
    length: bool = False,
    seed: int = 0,
) -> FittedSelection:
    """Select the terms that predict an outcome, and weigh the evidence for every candidate.

    Parameters
    ----------
    outcome : yes/no in any spelling, numbers, a scale in words, or categories. Rows where it is
        missing, or is a code for no answer such as -99, are left out.
    target : the level that counts as yes, a list of levels, or a band of a rating: ``(0, 6)``,
        ``"0 to 6"``, ``"top two"``. The default is yes, the rarer of two other labels, or the
        commonest of several; ``.categories`` of the result has each against the rest.
    vectorizer : the candidates. The default is the presence of each of the 2,000 commonest words.
    covariates : columns to control for, numeric or categorical. They are never penalised.
    check_against : the table's other columns. A term that one of them explains has its name in
        ``explained_by``, and is no driver.
    weights : survey weights.
    unit : whose row each is, such as a respondent, customer or product. Rows of one unit are not
        separate evidence, and are held out together. Nor, by default, are copies and templates.
    method : "elastic_net", "adaptive", "lasso", "ridge" or "stepwise" (which needs no tuning).
    tuning : "aicc", "bic", "cv", "cv_1se" or "holdout".
    holdout : the share of rows that ``tuning="holdout"`` keeps out, or a column that marks them.
        Such a column also gives the rows on which held-out accuracy is measured.
    predictors : more candidates, such as sentiment counts, category counts, codes or SVD scores;
        with ``words=False``, the only ones. If they are themselves fitted, give a function from a
        mask of rows to fit them on to the table for all rows; held-out rows are then kept from it.
    length : control for the logarithm of each document's length.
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


def _read_validation(column: "pd.Series[Any]") -> Bools:
    codes, distinct = pd.factorize(column)
    keys = [label_of(value).casefold() for value in distinct]
    if unknown := [key for key in keys if key not in VALIDATION | TRAINING]:
        raise ValueError(
            f"holdout holds {unknown[0]!r:.60}. Mark each row 'training' or 'validation', "
            "or use 1 or True for the validation rows and 0 or False for the rest."
        )
    held: Bools = np.array([*(key in VALIDATION for key in keys), False])[codes]
    return held
