"""First drafts of rules: from chosen terms, from a set of answers, or from a whole corpus."""

import warnings
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from termlens.coding.codebook import Code, Codebook
from termlens.coding.matching import rule_places
from termlens.coding.syntax import quote
from termlens.core.arrays import Bools, Ints
from termlens.core.inputs import check_count
from termlens.core.progress import report
from termlens.core.tallies import column_counts
from termlens.text.corpus import Texts, as_corpus
from termlens.text.counts import TermCounts, count_terms
from termlens.text.rules import TermRules, as_rules

MOST_RULE_TERMS = 6
MOST_SPELLINGS = 25
SHORTEST_PREFIX = 4
LEAST_GAIN = 0.01  # in F1, for one more term to earn its place in a rule
CANDIDATES = 500
SAMPLE = 5_000
COMMONEST_SHARE = 0.35  # a term in more of the answers than this tells none of them apart
LEAST_LOADING = 0.3  # beside that of a theme's leading term
_LIGHT_WORDS = (
    r"^(not?|never|nothing|cannot|\pL*n'?t|yes|get(s|ting)?|got|go(es|ing)?|went|ma[dk](es?|ing)"
    r"|tak(es?|ing)|took|c[ao]me|say(s|ing)?|said|see|saw|tr(y|ying|ied)|want(s|ed)?|think|know"
    r"|like|really|just|still|even|also|back|sure|one|things?|much|very|well|now)·?$"
)


def code_from_terms(counts: TermCounts, columns: Sequence[int], name: str | None = None) -> Code:
    """A code whose rule finds any of some terms, in each spelling that the corpus has."""
    spellings = [each for column in columns for each in _spellings(counts, column)]
    name = name or " / ".join(counts.vocabulary.terms[list(columns[:2])])
    return Code.named(name, " or ".join(map(quote, dict.fromkeys(spellings))))


def code_from_answers(counts: TermCounts, members: Bools, name: str | None = None) -> Code:
    """A code whose rule comes closest, by F1, to some answers, such as a topic's or a cluster's."""
    inside = column_counts(counts.matrix, np.flatnonzero(members))[1]
    f1 = inside / (members.sum() + counts.n_documents) * _is_wordy(counts)
    candidates = np.argsort(-f1, kind="stable")[: min(CANDIDATES, np.count_nonzero(f1))]
    if not len(candidates):
        raise ValueError("Those answers have no terms to write a rule with. Choose other answers.")
    has_term = sparse.csc_array(counts.matrix[:, candidates] > 0, dtype=np.float32)
    covered, chosen, best = np.zeros(len(members), bool), list[int](), -1.0
    for _ in range(MOST_RULE_TERMS):
        hits = (covered & members).sum() + has_term.T @ (members & ~covered)
        f1 = 2 * hits / (members.sum() + covered.sum() + has_term.T @ ~covered)
        if f1.max() < best + LEAST_GAIN:
            break
        best, column = f1.max(), f1.argmax()
        chosen.append(int(candidates[column]))
        covered[has_term[:, [column]].indices] = True
    return code_from_terms(counts, chosen, name)


def propose_codebook(texts: Texts, n: int = 10, *, vectorizer: Any = None) -> Codebook:
    """Up to ``n`` codes to start from, each a few terms that tend to stand in the same answers."""
    check_count("n", n, 1, 100)
    corpus = as_corpus(texts)
    rules = as_rules(vectorizer, TermRules(corpus.language, stemming="combine"))
    return propose_from_counts(count_terms(corpus, rules), n)


def propose_from_counts(counts: TermCounts, n: int = 10) -> Codebook:
    """Themes are the parts of a non-negative factorisation of tf-idf. No term is in two."""
    report("Looking for themes…")
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import TfidfTransformer

    filled = np.flatnonzero(np.diff(counts.matrix.indptr))
    usable = (counts.n_documents >= 2) & (
        counts.n_documents <= max(COMMONEST_SHARE * len(filled), 10)
    )
    columns = np.flatnonzero(usable & _is_wordy(counts))
    columns = columns[np.argsort(-counts.n_documents[columns], kind="stable")[:CANDIDATES]]
    if not len(columns):
        raise ValueError(
            "texts has no term that recurs, so there are no themes. Write codes yourself."
        )
    rows = np.random.default_rng(0).permutation(filled)[:SAMPLE]
    weighted = TfidfTransformer().fit_transform(counts.matrix[rows][:, columns] > 0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is a draft
        model = NMF(min(n, *weighted.shape), init="nndsvda", tol=1e-3, random_state=0)
        sizes = model.fit_transform(weighted).sum(axis=0)
    loadings = model.components_ * sizes[:, None]
    codes = []
    for theme in np.argsort(-loadings.sum(axis=1), kind="stable"):
        own = loadings[theme] * (loadings.argmax(axis=0) == theme)
        leading = np.argsort(-own, kind="stable")[:MOST_RULE_TERMS]
        if len(leading := leading[own[leading] > LEAST_LOADING * own.max()]):
            codes.append(code_from_terms(counts, columns[leading].tolist()))
    return Codebook({code.name: code.rule for code in codes})


def _is_wordy(counts: TermCounts) -> Bools:
    """Terms that are not numbers, links, handles, markers, or words that name no subject."""
    labels = counts.vocabulary.labels
    wordy = np.asarray(pc.match_substring_regex(labels, r"^\pL[\pL\pM\pN '&·-]+$"))
    if counts.corpus.language == "en":
        wordy = wordy & ~np.asarray(pc.match_substring_regex(labels, _LIGHT_WORDS))
    return wordy


def _spellings(counts: TermCounts, column: int) -> list[str]:
    """The shortest way to find just a term: with * or its label, or else by each spelling."""
    corpus, found = counts.corpus, counts.occurrences(column)
    tally = Counter[str]()
    lengths = found.last - found.first + 1
    for length in np.unique(lengths[lengths > 0]).tolist():
        words: Ints = corpus.fold[
            corpus.ids[found.first[lengths == length, None] + np.arange(length)]
        ]
        rows = np.ascontiguousarray(words).view(f"V{words.itemsize * length}")[:, 0]
        _, leads, times = np.unique(rows, return_index=True, return_counts=True)
        tally.update(
            dict(zip(map(" ".join, corpus.words[words[leads]]), times.tolist(), strict=True))
        )
    spellings = [spelling for spelling, _ in tally.most_common(MOST_SPELLINGS)]
    if len(spellings) > 1:
        prefix = commonprefix(spellings)  # noqa: RUF071 (these are words, not paths)
        for short in [f"{prefix}*"] * (len(prefix) >= SHORTEST_PREFIX) + [
            counts.vocabulary.terms[column]
        ]:
            if np.array_equal(np.sort(rule_places(corpus, quote(short)).first), found.first):
                return [short]
    return spellings
