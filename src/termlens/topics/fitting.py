"""From texts to topics."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from termlens.core.arrays import Floats
from termlens.core.inputs import check_count
from termlens.core.progress import report
from termlens.text.corpus import Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.rules import TermRules, as_rules
from termlens.topics.balance import fit_balance, passage_counts, theme_columns
from termlens.topics.model import TopicModel
from termlens.topics.results import Topics
from termlens.topics.rotation import varimax
from termlens.topics.settings import TopicOptions
from termlens.topics.svd import decompose, standardise

MOST_TOPICS = 500
NEGLIGIBLE = 1e-7  # share of the matrix's size under which a singular value is rounding


def find_topics(
    texts: Texts,
    n: int = 10,
    *,
    vectorizer: Any = None,
    center: bool = True,
    scale: bool = False,
    rotate: bool = True,
    balance: bool | None = None,
) -> Topics:
    """The ``n`` main themes of some texts: a truncated SVD, turned by varimax if ``rotate``.

    With ``balance``, terms are weighted so that length, copied text and rare words make no topic,
    and long documents are learned from in passages. It is the default unless a ``vectorizer`` is
    given, whose matrix is then decomposed exactly as it stands. If fewer than ``n`` topics exist,
    all are returned, with a warning.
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


def fit_topics(counts: TermCounts, options: TopicOptions, further: int = 0) -> Topics:
    """Topics from terms already counted; the scree runs on for ``further`` more dimensions."""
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
    _, values, vt = decompose(shifted, min(options.n + further, *matrix.shape))
    values[values <= NEGLIGIBLE * np.linalg.norm(shifted.entries.data)] = 0
    existing = max(np.count_nonzero(values), 1)
    n = min(options.n, existing)
    axes = vt[:n].T * (values[:n] > 0)
    loadings = axes * values[:n]
    if options.rotate:
        turn = _rotation(loadings)
        axes, loadings = axes @ turn, loadings @ turn
    total = shifted.sum_of_squares() or 1.0
    model = TopicModel(
        vocabulary=counts.vocabulary,
        balance=balance,
        axes=axes * factors[:, None],
        origin=shifted.right @ axes,
        loadings=loadings,
        singular_values=values[:n],
        variance=(loadings**2).sum(axis=0) / total,
        scree=values[:existing] ** 2 / total,
        notes=() if n == options.n else (_fewer_note(options.n, n, counts),),
    )
    report("Scoring documents…")
    scores = model.score(counts)
    if options.balance and options.center:
        # Whole documents lie off the centre of their passages, and it is they that are compared.
        has_terms = np.diff(counts.matrix.indptr) > 0
        shift = has_terms @ scores / has_terms.sum()
        np.subtract(scores, shift, out=scores, where=has_terms[:, None])
        model = replace(model, origin=model.origin + shift)
    return Topics(model, counts, scores)


def _rotation(loadings: Floats) -> Floats:
    """Varimax, with the largest topic first and each pointing toward its strongest terms."""
    turn = varimax(loadings)
    turned = loadings @ turn
    turn = turn * np.where((turned**3).sum(axis=0) < 0, -1, 1)
    return turn[:, np.argsort(-(turned**2).sum(axis=0), kind="stable")]


def _fewer_note(asked: int, found: int, counts: TermCounts) -> str:
    documents, terms = counts.matrix.shape
    return (
        f"{asked:,} topics were asked for, but these {documents:,} documents and {terms:,} terms "
        f"hold only {found:,}."
    )
