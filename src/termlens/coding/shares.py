"""Each code's share of all answers, from a random sample of hand codes and a model of the rest.

Counting a model's codes inherits its bias. Prediction-powered inference (Angelopoulos and others,
2023) takes the model's mean over all answers, and corrects it by the model's errors on the sample.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from termlens.coding.labels import Labels, read_labels
from termlens.coding.space import Space
from termlens.coding.training import Training, train_with
from termlens.compare.estimates import wilson_interval
from termlens.compare.grouping import Groups, check_groups, optional_weights
from termlens.core.aliases import Codes, Column
from termlens.core.arrays import Bools, Floats, divide
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.meaning.choice import Meaning, is_on
from termlens.text.meaning.reading import read_meaning

MOST_TRUST = 1.5  # the largest factor on a model's chances, which are often too timid
UNSEEN_ERRORS = 2  # added to those in the sample, which for a rare code may hold none


def estimate_shares(
    texts: Texts,
    codes: Codes,
    *,
    meaning: Meaning = None,
    weights: Column | None = None,
    by: Column | None = None,
) -> pd.DataFrame:
    """Estimate each code's share of all answers, when only a random sample is coded by hand.

    A model codes the rest, and its errors on the sample correct its shares (prediction-powered
    inference).

    Parameters
    ----------
    texts : Series, list of str or Corpus
        Every answer. Rows with no text count only if they are coded.
    codes : Series, list or DataFrame
        As for ``fit_coder``: the hand codes of a *random* sample, and missing elsewhere.
    meaning : bool, str, path or object with ``encode``, optional
        A sentence model, as for ``embed``. True is the default model, which is downloaded once
        and runs on this machine. A better model gives narrower intervals.
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    by : Series or list, optional
        Each row's group. Rows with none form the group "(blank)", and a cell such as "Price;
        Speed" is in both groups.

    Returns
    -------
    DataFrame
        Each ``code``, its ``share`` from 0 to 1, the 95% interval from ``low`` to ``high``, and
        how many answers were ``sampled``. With ``by`` it starts with ``group``; one with no
        sample has NaN.

    Examples
    --------
    >>> from termlens import estimate_shares
    >>> texts = ["too dear", "rude staff", "too dear", "far too dear"] * 50
    >>> codes = ["Price", "Staff", "Price", "Price"] * 10 + [None] * 160
    >>> estimate_shares(texts, codes).round(2)
        code  share   low  high  sampled
    0  Price   0.75  0.66  0.82       40
    1  Staff   0.25  0.18  0.34       40
    """
    corpus = as_corpus(texts)
    labels = read_labels(codes, corpus.pairing)
    if not len(labels.rows):
        raise ValueError("codes has no coded rows. Code a random sample of the answers first.")
    groups, weight = check_groups(by, corpus.pairing), optional_weights(weights, corpus.pairing)
    space = Space(read_meaning(corpus, meaning)) if is_on(meaning) else None
    chances: Floats = np.zeros((len(corpus), len(labels.codes)))
    with suppress(ValueError):  # with too little to learn from, the sample stands alone
        chances = held_out_chances(corpus, train_with(corpus, labels, "blend", space), labels.codes)
    counted = np.diff(corpus.offsets) > 0
    counted[labels.rows] = True
    table = corrected_shares(labels, chances, groups.within(counted), weight)
    return table.drop(columns="group") if by is None else table


def held_out_chances(corpus: Corpus, training: Training, codes: tuple[Any, ...]) -> Floats:
    """Answers by ``codes``. A coded answer's chances come from a model that never saw it."""
    coder = training.coder
    learned = np.nan_to_num(coder.guess(corpus).chances)
    learned[training.labels.rows] = coder.calibration.guess(training.scores).chances
    places = pd.Index(coder.codes).get_indexer(pd.Index(codes))
    chances: Floats = np.pad(learned, ((0, 0), (0, 1)))[:, places]
    return chances


def corrected_shares(
    sample: Labels, chances: Floats, groups: Groups, weights: Floats | None = None
) -> pd.DataFrame:
    """A row for each group and code. ``chances`` has a row for every answer.

    Each group is corrected by its own part of the sample. How far to trust the model, and how
    much precision that gains, are judged on the whole sample, since a group's part may be small.
    """
    weight = np.ones(len(chances)) if weights is None else weights
    everyone = groups.members(len(chances)).multiply(weight).tocsr()
    sampled = everyone[:, sample.rows]
    trust, gain = _usefulness(sample.given, chances[sample.rows], weight[sample.rows])
    errors = sample.given - trust * chances[sample.rows]
    share = (trust * _means(everyone, chances) + _means(sampled, errors)).clip(0, 1)
    # The variance of the correction, and that of a table which was coded throughout.
    n, size = _effective_size(sampled), _effective_size(everyone)
    base = 1 / ((1 - n / size).clip(0) / (n * gain) + 1 / size)
    low, high = wilson_interval(share, base)
    names = np.array(sample.codes, object)
    return pd.DataFrame(
        {
            "group": groups.labels.repeat(len(names)),
            "code": np.tile(names, len(groups)),
            **{
                name: each.ravel()
                for name, each in {"share": share, "low": low, "high": high}.items()
            },
            "sampled": np.repeat((sampled > 0).sum(axis=1), len(names)),
        }
    )


def _usefulness(given: Bools, chances: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """For each code, the factor on its chances that leaves least error, and the precision won."""
    truth, model = (each - np.average(each, 0, weight) for each in (given * 1.0, chances))
    trust = np.nan_to_num(divide(weight @ (truth * model), weight @ model**2)).clip(0, MOST_TRUST)
    alone, left = (weight @ each**2 / weight.mean() for each in (truth, truth - trust * model))
    return trust, np.maximum((alone + UNSEEN_ERRORS) / (left + UNSEEN_ERRORS), 1)


def _means(weighted: sparse.csr_array, values: Floats) -> Floats:
    return divide(weighted @ values, weighted.sum(axis=1)[:, None] * np.ones(values.shape[1]))


def _effective_size(weighted: sparse.csr_array) -> Floats:
    return divide(weighted.sum(axis=1) ** 2, (weighted**2).sum(axis=1))[:, None]
