"""From texts to topics."""

from __future__ import annotations

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

import termlens
from termlens.core.arrays import Floats
from termlens.core.blas import sparing_cores
from termlens.core.inputs import check_count
from termlens.core.progress import report
from termlens.text.corpus import Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.rules import TermRules, as_rules
from termlens.topics.balance import fit_balance
from termlens.topics.model import TopicModel
from termlens.topics.preprocessing import passage_counts, theme_columns
from termlens.topics.results import Topics
from termlens.topics.rotation import varimax
from termlens.topics.settings import TopicOptions
from termlens.topics.svd import Shifted, decompose, leading_signs, standardise

MOST_TOPICS = 500
FURTHER = 10  # dimensions on the scree past those kept, to show what more topics would add
NEGLIGIBLE = 1e-7  # share of the matrix's size under which a singular value is rounding


def find_topics(
    texts: Texts,
    n: int = 10,
    *,
    vectorizer: termlens.Vectorizer | TermRules | None = None,
    center: bool = True,
    scale: bool = False,
    rotate: bool = True,
    balance: bool | None = None,
) -> Topics:
    """Find the main themes of some texts, by a truncated SVD that is rotated by varimax.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    n : int, default 10
        How many topics, up to 500. If fewer exist, all are returned, with a warning.
    vectorizer : Vectorizer, optional
        What counts as a term. By default, words with their forms combined.
    center : bool, default True
        Subtract each term's mean.
    scale : bool, default False
        Divide each term by its standard deviation.
    rotate : bool, default True
        Turn the dimensions so that each has few strong terms. With False they are the SVD's
        own.
    balance : bool, optional
        Weigh terms so that length, copied text and rare words make no topic, and learn from
        long documents in passages. By default it is on unless a ``vectorizer`` is given, whose
        matrix is then decomposed exactly as it stands.

    Returns
    -------
    Topics
        Its ``summary`` has a row for each topic, and ``documents`` each text's scores.

    Examples
    --------
    >>> from termlens import find_topics, sample_data
    >>> topics = find_topics(sample_data()["text"], 4)
    >>> topics.summary[["name", "share"]].head(3).round(2)
                            name  share
    0        plan, premium, care   0.06
    1  driver, delivery, dropped   0.17
    2      postage, faulty, item   0.13
    """
    options = TopicOptions(
        n, center, scale, rotate, vectorizer is None if balance is None else balance
    )
    topics = fit_topics(count_for_topics(texts, vectorizer), options)
    for note in topics.notes:
        warnings.warn(note, stacklevel=2)
    return topics


def count_for_topics(texts: Texts, vectorizer: Any) -> TermCounts:
    """Terms under a vectorizer's rules, or with the forms of each word combined."""
    if vectorizer is None:
        corpus = as_corpus(texts)
        return count_terms(corpus, TermRules(corpus.language, stemming="combine"))
    rules = as_rules(vectorizer)
    return count_terms(as_corpus(texts, rules.language), rules)


@sparing_cores(with_scipy=False)
def fit_topics(counts: TermCounts, options: TopicOptions) -> Topics:
    """Topics from terms that are already counted."""
    report("Weighing terms…")
    if options.balance:
        counts = counts.take(theme_columns(counts))
        passages = passage_counts(counts)
        balance = fit_balance(passages)
        matrix = balance.weigh(passages)
    else:
        balance, matrix = None, counts.weighted().astype(np.float64, copy=False)
    check_count("n", min(options.n, *matrix.shape), most=MOST_TOPICS)
    shifted, factors = standardise(matrix, options.center, options.scale)
    if options.balance and options.center:
        # A row is compared with the mean row at its own weight, so that length shifts no score.
        masses = matrix.sum(axis=1)
        shifted = replace(shifted, left=masses / masses.mean())
    axes, values, scree = _dimensions(shifted, options)
    loadings = axes * values
    if options.rotate:
        turn = _arranged(varimax(axes if options.balance else loadings), loadings)
        axes, loadings = axes @ turn, loadings @ turn
    total = shifted.sum_of_squares() or 1.0
    model = TopicModel(
        vocabulary=counts.vocabulary,
        balance=balance,
        axes=axes * factors[:, None],
        origin=shifted.right @ axes,
        loadings=loadings,
        singular_values=values,
        variance=(loadings**2).sum(axis=0) / total,
        scree=scree**2 / total,
        notes=() if len(values) == options.n else (_fewer_note(options.n, len(values), counts),),
    )
    report("Scoring documents…")
    if options.balance and options.center:
        # The same centring, now about the mean of whole documents, folded into the axes.
        totals = model.weigh(counts).sum(axis=0)
        centred = model.axes - totals @ model.axes / totals.sum()
        model = replace(model, axes=centred, origin=np.zeros(len(model)))
    return Topics(model, counts, model.score(counts))


def _dimensions(matrix: Shifted, options: TopicOptions) -> tuple[Floats, Floats, Floats]:
    """V and S for the dimensions that are kept, at least one; and S for a few more besides.

    Once centred, k distinct themes span k - 1 dimensions, and one of them shows only as the
    lack of the others. So balanced topics choose their space first, and are centred within it.
    """
    noise = NEGLIGIBLE * np.linalg.norm(matrix.entries.data)
    centred_later = options.balance and options.center
    searched = replace(matrix, right=np.zeros_like(matrix.right)) if centred_later else matrix
    _, scree, vt = decompose(searched, min(options.n + FURTHER, *matrix.entries.shape))
    existing = max(int(np.count_nonzero(scree > noise)), 1)
    axes, scree = vt[:existing].T, scree[:existing]
    kept, values = axes[:, : options.n], scree[: options.n]
    if centred_later:
        triangle: Any = np.linalg.qr(matrix.times(axes), mode="r")
        # Centring all but empties one dimension, which would end the scree with a false drop.
        scree = np.linalg.svd(triangle, compute_uv=False)[: max(existing - 1, len(values))]
        _, values, within = np.linalg.svd(triangle[:, : options.n], full_matrices=False)
        kept = kept @ within.T
        kept *= leading_signs(kept)
    return kept * (values[0] > noise), values * (values > noise), scree * (scree > noise)


def _arranged(turn: Floats, loadings: Floats) -> Floats:
    """A rotation, with the largest topic first and each pointing toward its strongest terms."""
    turned = loadings @ turn
    turn = turn * np.where((turned**3).sum(axis=0) < 0, -1, 1)
    return turn[:, np.argsort(-(turned**2).sum(axis=0), kind="stable")]


def _fewer_note(asked: int, found: int, counts: TermCounts) -> str:
    documents, terms = counts.matrix.shape
    return (
        f"{asked:,} topics were asked for, but these {documents:,} documents and {terms:,} terms "
        f"hold only {found:,}."
    )
