"""The terms that mark each group."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

import termlens
from termlens.compare.contrasts import Contrasts, Tally, Tested, contrast, tally
from termlens.compare.estimates import bases
from termlens.compare.grouping import BLANK, Groups, check_groups, optional_weights
from termlens.compare.stand_ins import check_terms
from termlens.core.aliases import Column
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.confounding import StandIns
from termlens.core.dependence import INDEPENDENT, Repeats
from termlens.core.errors import InputError
from termlens.core.matrices import presence
from termlens.core.progress import report
from termlens.core.strata import Strata
from termlens.tables.strata import strata_of
from termlens.text.corpus import Corpus, Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.repeats import repeats_of
from termlens.text.rules import TermRules, as_rules

MAX_TESTS = 20_000_000  # groups times terms
DEFAULT_TESTS = 2_000_000
MIN_DOCUMENTS = 5  # rarer terms can hardly be marked, and each one costs the others power
_DOCUMENTS_PER_STEP = 100  # a small corpus keeps rarer terms: one document for each hundred


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """How each group's terms differ from everyone else's, from ``compare_groups``.

    Attributes
    ----------
    terms : DataFrame
        A row for each ``group`` and ``term``. Within a group, the terms that most mark it come
        first.

        - ``share``, ``share_elsewhere``: the weighted share of the documents with text that
          have the term, in the group and outside it.
        - ``log_ratio``: log2 of their ratio. Half a document stands in for none.
        - ``q_value``, ``logworth``: the false discovery rate over the whole table; -log10 p.
        - ``documents``: the group's documents with the term, unweighted.
        - ``explained_by``: the column, or the length of the texts, that accounts for the
          difference; missing if none does.
        - ``marked``: the term is commoner in the group at q < 0.05, and nothing explains it.
    groups : DataFrame
        Each ``group``, its ``documents`` and its bases, as in ``mean_by_group``.
    n_documents : int
        How many documents were compared.
    n_dropped : int
        How many rows have no text, or a weight of 0.
    notes : tuple of str
        How copies, templates and units were counted.

    Examples
    --------
    >>> from termlens import compare_groups, sample_data
    >>> df = sample_data()
    >>> compare_groups(df["text"], df["region"]).groups[["group", "documents"]]
       group  documents
    0   East        556
    1  North        421
    2  South        629
    3   West        314
    """

    terms: pd.DataFrame
    groups: pd.DataFrame
    n_documents: int
    n_dropped: int  # rows with no text, or a weight of 0
    notes: tuple[str, ...] = ()  # how dependent rows were counted

    @property
    def marked(self) -> pd.DataFrame:
        """The terms that a group uses clearly more than the others do.

        Returns
        -------
        DataFrame
            The rows of ``terms`` that are ``marked``.

        Examples
        --------
        >>> from termlens import compare_groups, sample_data
        >>> df = sample_data()
        >>> marked = compare_groups(df["text"], df["region"]).marked
        >>> marked.groupby("group")["term"].first().to_dict()
        {'East': 'return', 'North': 'delivery', 'South': 'extremely', 'West': 'price'}
        """
        return self.terms[self.terms["marked"]]

    def __repr__(self) -> str:
        return (
            f"<GroupComparison: {len(self.groups):,} groups, {len(self.marked):,} marked terms, "
            f"{self.n_documents:,} documents>"
        )


def compare_groups(
    texts: Texts,
    by: Column,
    *,
    vectorizer: termlens.Vectorizer | TermRules | None = None,
    weights: Column | None = None,
    unit: Column | None = None,
    check_against: pd.DataFrame | pd.Series | None = None,
) -> GroupComparison:
    """Find the terms that each group uses more, or less, than the other groups do.

    Copies and form letters are not counted as separate evidence, and a term is not marked if
    the length of the texts explains it.

    Parameters
    ----------
    texts : Series, list of str or Corpus
        One text for each row.
    by : Series or list
        Each row's group. Rows with none form the group "(blank)", and a cell such as "Price;
        Speed" is in both groups.
    vectorizer : Vectorizer, optional
        What counts as a term. By default, unstemmed words in at least five documents (fewer in
        a corpus of under 500).
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent or a product. Rows of one unit are not counted
        as separate evidence.
    check_against : DataFrame or Series, optional
        The table's other columns. A term that one of them explains is not marked.

    Returns
    -------
    GroupComparison
        Its ``marked`` has the clear differences, and ``terms`` every group and term.

    Examples
    --------
    >>> from termlens import compare_groups, sample_data
    >>> df = sample_data()
    >>> found = compare_groups(df["text"], df["region"])
    >>> north = found.marked.query("group == 'North'")
    >>> north[["term", "share", "share_elsewhere"]].head(3).round(2).reset_index(drop=True)
           term  share  share_elsewhere
    0  delivery   0.28             0.12
    1   courier   0.11             0.03
    2      slow   0.08             0.02
    """
    corpus = corpus_for(texts, vectorizer)
    groups, scaled = check_groups(by, corpus.pairing), optional_weights(weights, corpus.pairing)
    counts = count_for_groups(corpus, vectorizer, len(groups))
    columns = strata_of(check_against, corpus.pairing)
    return compare_counts(counts, groups, scaled, repeats_of(corpus, unit), columns)


def corpus_for(texts: Texts, vectorizer: Any) -> Corpus:
    return as_corpus(texts, None if vectorizer is None else as_rules(vectorizer).language)


def count_for_groups(corpus: Corpus, vectorizer: Any, n_groups: int) -> TermCounts:
    most = DEFAULT_TESTS // max(n_groups, 1)
    least = fewest_documents(int(usable(corpus, None).sum()))
    default = TermRules(corpus.language, min_docs=least, max_terms=most)
    report("Counting terms…")
    return count_terms(corpus, as_rules(vectorizer, default))


def fewest_documents(n_documents: int) -> int:
    """How many of some documents must have a term for it to be worth a test."""
    return int(np.clip(n_documents // _DOCUMENTS_PER_STEP, 1, MIN_DOCUMENTS))


def tally_groups(
    matrix: Any, groups: Groups, weights: Floats | None, effects: Floats | None = None
) -> tuple[Tally, Tally, tuple[Tally, Tally]]:
    """The arguments of ``contrast``. A document in several groups counts once in the whole."""
    entries = groups.spread(matrix)
    having, everyone = tally(
        entries, groups.codes, len(groups), groups.spread(weights), groups.spread(effects)
    )
    if groups.rows is None:
        return having, everyone, (having.total(), everyone.total())
    return having, everyone, tally(matrix, groups.grouped - 1, 1, weights, effects)


def contrast_items(
    matrix: Any, groups: Groups, weights: Floats | None, repeats: Repeats, least: int = 0
) -> tuple[Contrasts, Ints, tuple[str, ...]]:
    """Test the columns that are in ``least`` grouped rows. Also gives those columns, and notes."""
    having, everyone, (all_having, documents) = tally_groups(matrix, groups, weights)
    common = np.flatnonzero(all_having.n[0] >= least)
    tested, notes = tally_dependent(matrix, groups, weights, repeats)
    whole = all_having.columns(common), documents
    found = contrast(having.columns(common), everyone, whole, tested and tested.columns(common))
    return found, common, notes


def tally_dependent(
    matrix: Any, groups: Groups, weights: Floats | None, repeats: Repeats
) -> tuple[Tested | None, tuple[str, ...]]:
    """The tallies to test, or None if the rows are independent; and notes."""
    rows = groups.grouped if weights is None else groups.grouped & (weights > 0)
    dependence = repeats.take(rows).dependence(groups.memberships[rows])
    if dependence.independent:
        return None, dependence.notes
    effects, ratios = np.ones(len(rows)), np.ones(matrix.shape[1])
    effects[rows] = effect = dependence.term_effect
    if dependence.varied:
        present = presence(matrix) if rows.all() else presence(matrix)[rows]
        shared = 1 / effect if weights is None else weights[rows] / effect
        ratios = dependence.variance_ratios(present, shared, effect)
    return Tested(*tally_groups(matrix, groups, weights, effects), ratios), dependence.notes


def contrast_common_terms(
    counts: TermCounts, groups: Groups, weights: Floats | None, repeats: Repeats = INDEPENDENT
) -> tuple[Contrasts, pd.Series[str], tuple[str, ...]]:
    """Test the terms that are common enough among the rows that are in a group, and name them."""
    counts = testable(counts, len(groups))
    least = fewest_documents(int((groups.grouped & usable(counts.corpus, weights)).sum()))
    found, common, notes = contrast_items(counts.matrix, groups, weights, repeats, least)
    return found, counts.table["term"].iloc[common], notes


def testable(counts: TermCounts, n_groups: int) -> TermCounts:
    """The commonest terms, where there are too many to test in every group."""
    if len(counts.vocabulary) <= (most := MAX_TESTS // n_groups):
        return counts
    return counts.take(np.sort(np.argsort(-counts.n_documents, kind="stable")[:most]))


def usable(corpus: Corpus, weights: Floats | None) -> Bools:
    """The rows that a share of documents is a share of."""
    has_text = np.diff(corpus.offsets) > 0
    return has_text if weights is None else has_text & (weights > 0)


def compare_counts(
    counts: TermCounts,
    groups: Groups,
    weights: Floats | None,
    repeats: Repeats = INDEPENDENT,
    columns: Sequence[Strata] = (),
) -> GroupComparison:
    """``compare_groups`` on terms that are already counted."""
    groups = groups.within(usable(counts.corpus, weights))
    _check_size(groups, len(counts.vocabulary))
    report("Comparing groups…")
    found, _, notes = contrast_items(counts.matrix, groups, weights, repeats)
    terms = counts.table["term"]
    stand_ins = check_terms(found, counts, terms, groups, weights, columns)
    return GroupComparison(
        terms_table(found, stand_ins, groups.labels, terms),
        bases_by_group(groups, weights),
        int(groups.grouped.sum()),
        int((~groups.grouped).sum()),
        notes,
    )


def bases_by_group(groups: Groups, weights: Floats | None) -> pd.DataFrame:
    cells = groups.sums(groups.grouped, weights)
    return pd.DataFrame({"group": groups.labels} | bases(cells))


def _check_size(groups: Groups, n_terms: int) -> None:
    if len(groups) < 2:
        named = groups.labels.drop(BLANK, errors="ignore")
        found = f"only one group with text ({named[0]})" if len(named) else "no groups"
        raise InputError(
            f"by has {found}. Give a column with two groups or more.",
            f"That column has {found}. Choose one with two groups or more.",
        )
    if len(groups) * n_terms > MAX_TESTS:
        raise InputError(
            f"by has {len(groups):,} groups and vectorizer gives {n_terms:,} terms; the limit is "
            f"{MAX_TESTS:,} pairs. Merge groups, or set min_docs or max_terms.",
            f"{len(groups):,} groups and {n_terms:,} terms are too many to compare; the limit is "
            f"{MAX_TESTS:,} pairs. Choose a column with fewer groups, or raise “fewest documents” "
            "under Terms.",
        )


def terms_table(
    found: Contrasts, stand_ins: StandIns, groups: pd.Index[Any], terms: pd.Series[str]
) -> pd.DataFrame:
    found, explained = replace(found, q_value=stand_ins.q_value), stand_ins.column >= 0
    order = np.lexsort((found.share_elsewhere - found.share, -found.z * ~explained), axis=1)
    names = ("share", "share_elsewhere", "log_ratio", "q_value", "logworth", "documents")
    columns: dict[str, Any] = {
        name: np.take_along_axis(getattr(found, name), order, 1).ravel() for name in names
    }
    marked = np.take_along_axis(found.marked & ~explained, order, 1).ravel()
    places = np.take_along_axis(stand_ins.column, order, 1).ravel()
    columns["explained_by"] = pd.Categorical.from_codes(
        places, pd.Index(stand_ins.names, dtype=str)
    )
    labels = {"group": groups.repeat(len(terms)), "term": terms.array.take(order.ravel())}
    return pd.DataFrame(labels | columns | {"marked": marked}, copy=False)
